#pragma once

#include "bake/placed_parts.h"

#include <tessera/bake.h>

namespace tessera::inline maps {

/// How a fine model relates to the coarse one.
enum class FineModel {
    /// The coarse one was simplified from it, so the two have the same shapes.
    Original,
    /// It was refined from the coarse one, and adds only to the shape.
    Refinement,
    /// It was made apart. Shapes belong together only if all the coarse ones' names say so, as "lid_low" and "lid_high"
    /// do.
    Separate,
};

/// bakeMaps() for valid models and options, with `parts` in place of the options' patterns. If it throws, the coarse
/// model is spoilt.
BakeReport bakeOntoParts(Model& coarse, std::vector<PartPlace> parts, const Model& fine, FineModel relation,
                         const BakeOptions& options, const JobControl& job);

} // namespace tessera::inline maps
