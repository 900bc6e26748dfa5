#pragma once

#include "mesh/weld.h"

#include <glm/glm.hpp>

#include <optional>

namespace tessera::inline subdivision {

/// The normals that the curved scheme goes by, for each corner of some meshes laid end to end. A plane has its own at
/// every corner, and a long face gives its normal to the bevel beside it.
struct ShapeNormals {
    /// With `makesAnew`, the meshes' own normals are passed over.
    ShapeNormals(MeshList meshes, bool makesAnew, std::optional<double> creaseAngle, const JobControl& job);

    Buffer<glm::vec3> ofCorners;
    /// Whether a corner should be shaded by its normal here, and not by the model's own.
    std::vector<bool> shades;
    /// For each triangle, a number that it shares with all of its facet, if that has an edge that may curve. It is
    /// UINT32_MAX for the others.
    Buffer<std::uint32_t> curvedFacets;
};

} // namespace tessera::inline subdivision
