// What a vertex on creases does, which is the same in Loop's scheme and in Catmull and Clark's. With one sharp edge it
// is smooth, with two it follows them as a cubic B-spline, and with more it stays. An edge loses 1 of its sharpness at
// each level, and a fraction blends the rules before and after (DeRose, Kass and Truong, 1998), as in OpenSubdiv.

#pragma once

#include <tessera/mesh.h>

#include <glm/glm.hpp>

namespace tessera::inline subdivision {

/// One end of an edge that is sharp at this level. A sharp vertex is its own neighbour.
struct SharpSpoke {
    std::uint32_t vertex;
    std::uint32_t neighbour;
    float sharpness;
};

enum class Destination { NextLevel, Limit };

inline float sharpnessAfter(float sharpness, int levels)
{
    return sharpness >= infinitelySharp ? infinitelySharp : sharpness - float(levels);
}

/// `out` has the smooth rule's point for each vertex, and those on creases are replaced.
void applySharpRules(std::vector<SharpSpoke> spokes, std::span<const glm::vec3> in, std::span<glm::vec3> out,
                     Destination destination);

} // namespace tessera::inline subdivision
