#pragma once

#include <tessera/mesh.h>

#include <optional>

namespace tessera::inline meshes {

bool indicesAreBelow(std::span<const glm::uvec3> triangles, std::size_t vertices);

bool areFinite(std::span<const float> values);

/// How many bones a skin needs for these influences.
std::size_t bonesNeeded(const Mesh& mesh);

// Each of these gives the first fault, as a clause that starts with the member's name: "triangles has an index...".

/// Reads no vertex and no triangle.
std::optional<std::string> findSizeFault(const Mesh& mesh);
std::optional<std::string> findValueFault(const Mesh& mesh);
/// Texture coordinates and colours may have any number of components until they are written.
std::optional<std::string> findConventionFault(const Mesh& mesh);

} // namespace tessera::inline meshes
