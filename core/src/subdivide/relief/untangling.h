#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

namespace tessera::inline subdivision {

/// A welded mesh whose vertices have been moved by offsets.
struct DisplacedMesh {
    std::span<const glm::vec3> rest;
    std::span<glm::vec3> offsets;
    std::span<const glm::uvec3> triangles;
    /// For each triangle. Two may not cross if they have the same, and it is not `mayCross`.
    std::span<const std::uint32_t> pieces;

    /// With false, the crossings are only counted.
    bool mayChange = true;

    static constexpr std::uint32_t mayCross = UINT32_MAX;
};

/// Changes the offsets around triangles that pass through each other, by as little as parts them. Such are slivers that
/// have folded over on a curved surface. An offset of 0 stays. Returns how many triangles still cross another.
std::size_t untangle(const DisplacedMesh& mesh, const JobControl& job);

} // namespace tessera::inline subdivision
