#include "mesh/polygon.h"

#include "mesh/normals.h"

#include <algorithm>
#include <cassert>

namespace tessera {

void triangulate(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions,
                 Buffer<glm::uvec3>& triangles)
{
    assert(corners.size() >= 3);
    if (corners.size() == 3) {
        triangles.push_back({corners[0], corners[1], corners[2]});
        return;
    }
    glm::dvec3 normal(0);
    for (std::size_t k = 2; k < corners.size(); ++k)
        normal += areaNormal(positions, {corners[0], corners[k - 1], corners[k]});
    const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        return glm::dot(areaNormal(positions, {a, b, c}), normal);
    };
    std::vector<std::uint32_t> ring(corners.begin(), corners.end());
    const auto cornerAt = [&](std::size_t k) {
        return glm::uvec3(ring[(k + ring.size() - 1) % ring.size()], ring[k], ring[(k + 1) % ring.size()]);
    };
    // Only a corner that does not turn outwards can lie in an ear.
    std::vector<std::uint32_t> dents;
    for (std::size_t k = 0; k < ring.size(); ++k) {
        if (const glm::uvec3 at = cornerAt(k); turn(at.x, at.y, at.z) <= 0)
            dents.push_back(at.y);
    }
    const auto isEar = [&](const glm::uvec3& at) {
        return turn(at.x, at.y, at.z) > 0 && std::ranges::none_of(dents, [&](std::uint32_t dent) {
                   const glm::vec3 point = positions[dent];
                   return point != positions[at.x] && point != positions[at.y] && point != positions[at.z] &&
                          turn(at.x, at.y, dent) >= 0 && turn(at.y, at.z, dent) >= 0 && turn(at.z, at.x, dent) >= 0;
               });
    };
    // A polygon that crosses itself may run out of ears, and the rest of it then becomes a fan too.
    for (std::size_t k = 1, misses = 0; !dents.empty() && ring.size() > 3 && misses < ring.size(); k %= ring.size()) {
        if (isEar(cornerAt(k))) {
            triangles.push_back(cornerAt(k));
            ring.erase(ring.begin() + std::ptrdiff_t(k));
            misses = 0;
        } else {
            ++misses;
            ++k;
        }
    }
    for (std::size_t k = 2; k < ring.size(); ++k)
        triangles.push_back({ring[0], ring[k - 1], ring[k]});
}

} // namespace tessera
