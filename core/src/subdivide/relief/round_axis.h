#pragma once

#include "subdivide/relief/rest_surface.h"

namespace tessera::inline subdivision {

struct RoundAxis {
    /// Turns the axis to +Y.
    glm::dmat3 turn{1};
    glm::dvec3 centre{0};
};

/// The line along X, Y or Z that the faces' normals point at most nearly, as all do on something made on a lathe.
/// It is upright unless another is clearly better.
RoundAxis findRoundAxis(const RestSurface& surface);

} // namespace tessera::inline subdivision
