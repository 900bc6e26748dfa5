#pragma once

#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// A model's meshes, divided as `only` and `except` say.
struct ChosenParts {
    /// Throws OptionError.
    ChosenParts(const Model& model, const SubdivideOptions& options);

    [[nodiscard]] std::uint64_t untouchedTriangles() const;

    /// Those to refine. Where they meet the others, vertices are pinned and edges held.
    std::vector<MeshGroup> groups;
    std::vector<const Mesh*> untouched;
};

} // namespace tessera::inline subdivision
