#pragma once

#include "subdivide/chosen_parts.h"
#include "subdivide/selection/face_mask.h"

namespace tessera::inline subdivision {

/// Only what says which faces there are, and where their hard edges lie. A selection is made on flat faces.
inline SubdivideOptions flatOptions(const SubdivideOptions& options)
{
    return {.creaseAngle = options.creaseAngle, .only = options.only, .except = options.except};
}

/// All that a selection is made on, for a model that is not being subdivided.
struct SelectedSurface {
    /// The model must outlive it.
    SelectedSurface(const Model& model, const SubdivideOptions& options, const JobControl& job)
        : parts(model, options), faces(model, parts.groups, options, job), surface(faces, options, job),
          regions(surface, job)
    {
    }

    const ChosenParts parts;
    const BaseFaces faces;
    const RestSurface surface;
    const SmoothRegions regions;
};

} // namespace tessera::inline subdivision
