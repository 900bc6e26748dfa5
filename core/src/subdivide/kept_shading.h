// A normal map is made for the normals and tangents under it, so those must come through as they were, whatever the
// surface does. They travel as attributes that no scheme knows, and so are interpolated linearly.

#pragma once

#include <tessera/mesh.h>

namespace tessera::inline subdivision {

inline constexpr std::string_view keptNormal = "tessera kept normal";
inline constexpr std::string_view keptTangent = "tessera kept tangent";

/// Copies the mesh's normals and tangents, and those of its morph targets, to the attributes above.
void keepShading(Mesh& mesh);

inline bool keepsShading(const Mesh& mesh)
{
    return mesh.find(keptNormal) != nullptr;
}

/// Puts any that a refined mesh has in the place of the scheme's.
void restoreShading(Mesh& mesh);

} // namespace tessera::inline subdivision
