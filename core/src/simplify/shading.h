#pragma once

#include <tessera/mesh.h>

namespace tessera::inline simplifying {

/// How a mesh's normals relate to its faces.
enum class Shading {
    /// Each face has its own.
    Flat,
    /// They are near the mean of the faces that share them.
    Smooth,
    /// They were set by hand, as for foliage, or there are none.
    Custom,
};

Shading shadingOf(const Mesh& mesh);

/// Makes the normals of a simplified mesh relate to its faces as its input's did.
void restoreShading(Mesh& mesh, Shading shading);

} // namespace tessera::inline simplifying
