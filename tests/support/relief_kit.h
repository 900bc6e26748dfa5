#pragma once

#include "base/attribute_view.h"
#include "mesh/vertices.h"

#include <tessera/displace.h>

#include <functional>
#include <numbers>
#include <numeric>
#include <utility>

namespace tessera::test {

inline HeightMap heightMapOf(const glm::ivec2& size, const std::function<double(int x, int y)>& valueAt)
{
    return generateImage<float>(size, [&](const glm::ivec2& at) { return valueAt(at.x, at.y); });
}

/// From (0, 0) to (1, 1), facing +Z, with the image upright on it.
inline Mesh texturedSquare()
{
    return {.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
            .triangles = {{0, 1, 2}, {0, 2, 3}},
            .attributes = {{"TEXCOORD_0", 2, {0, 1, 1, 1, 1, 0, 0, 0}},
                           {"NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}},
                           {"TANGENT", 4, {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}}}};
}

/// From the origin to `size`, with positions alone.
inline Mesh plainBox(const glm::vec3& size)
{
    Mesh box;
    for (int corner = 0; corner < 8; ++corner)
        box.positions.push_back(glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) * size);
    for (const glm::uvec4 quad :
         {glm::uvec4(0, 2, 3, 1), {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}) {
        box.triangles.push_back({quad.x, quad.y, quad.z});
        box.triangles.push_back({quad.x, quad.z, quad.w});
    }
    return box;
}

/// Of radius 1, from 0 to `length` along Y, with positions alone.
inline Mesh plainCylinder(std::uint32_t sides, float length)
{
    Mesh cylinder{.positions = {{0, 0, 0}, {0, length, 0}}};
    for (std::uint32_t side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        cylinder.positions.push_back({std::sin(angle), 0, std::cos(angle)});
        cylinder.positions.push_back({std::sin(angle), length, std::cos(angle)});
        const std::uint32_t here = 2 + 2 * side;
        const std::uint32_t next = 2 + 2 * ((side + 1) % sides);
        for (const glm::uvec3 triangle :
             {glm::uvec3(here, next, next + 1), {here, next + 1, here + 1}, {0, next, here}, {1, here + 1, next + 1}})
            cylinder.triangles.push_back(triangle);
    }
    return cylinder;
}

/// Every fourth triangle gets corners of its own, with other normals and texture coordinates.
inline Mesh withSeams(const Mesh& mesh)
{
    std::vector<std::uint32_t> sources(mesh.positions.size());
    std::iota(sources.begin(), sources.end(), 0U);
    Buffer<glm::uvec3> triangles = mesh.triangles;
    for (std::size_t side = 0; side < 3 * triangles.size(); side += side % 3 == 2 ? 10 : 1)
        sources.push_back(std::exchange(triangles[side / 3][int(side % 3)], std::uint32_t(sources.size())));
    Mesh cut = gatherVertices(mesh, sources);
    cut.triangles = triangles;
    for (glm::vec3& normal : editAs<glm::vec3>(*cut.find(attribute::normal)).subspan(mesh.positions.size()))
        normal = glm::normalize(normal + glm::vec3(0.3F, -0.2F, 0.1F));
    for (glm::vec2& texCoord : editAs<glm::vec2>(*cut.find(attribute::texCoord)).subspan(mesh.positions.size()))
        texCoord += 0.37F;
    return cut;
}

inline Model modelOf(Mesh mesh)
{
    return {.shapes = {{.name = "part", .primitives = {{std::move(mesh)}}}}};
}

} // namespace tessera::test
