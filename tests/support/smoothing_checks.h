#pragma once

#include "support/mesh_checks.h"

#include <algorithm>

namespace tessera::test {

inline double degreesApart(const glm::dvec3& a, const glm::dvec3& b)
{
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

inline std::span<const glm::vec3> shadingNormals(const Mesh& mesh)
{
    return viewAs<glm::vec3>(mesh.find(attribute::normal));
}

/// The largest of `value(position)` over the vertices.
template <class Function>
double largestOver(const Mesh& mesh, const Function& value)
{
    double largest = -HUGE_VAL;
    for (const glm::vec3& position : mesh.positions)
        largest = std::max<double>(largest, value(glm::dvec3(position)));
    return largest;
}

inline glm::dvec3 extentOf(const Mesh& mesh)
{
    glm::dvec3 extent(0);
    for (int axis = 0; axis < 3; ++axis)
        extent[axis] = largestOver(mesh, [&](const glm::dvec3& at) { return at[axis]; }) +
                       largestOver(mesh, [&](const glm::dvec3& at) { return -at[axis]; });
    return extent;
}

/// How far a point in the XY plane is outside a rectangle with round corners; below 0 inside it.
inline double outsideRoundedRectangle(const glm::dvec2& point, const glm::dvec2& halfSize, double radius)
{
    const glm::dvec2 beyond = glm::abs(point) - halfSize + radius;
    return glm::length(glm::max(beyond, 0.0)) + std::min(std::max(beyond.x, beyond.y), 0.0) - radius;
}

template <class Vector>
Vector blendAt(std::span<const Vector> values, const glm::uvec3& triangle, const glm::vec3& weights)
{
    return values[triangle.x] * weights.x + values[triangle.y] * weights.y + values[triangle.z] * weights.z;
}

/// What a shader makes of a texel that leans along both the tangent and the bitangent.
inline glm::vec3 mappedNormalAt(const Mesh& mesh, const glm::uvec3& triangle, const glm::vec3& weights)
{
    const glm::vec3 normal = glm::normalize(blendAt(shadingNormals(mesh), triangle, weights));
    const glm::vec4 tangent = blendAt(viewAs<glm::vec4>(mesh.find(attribute::tangent)), triangle, weights);
    const glm::vec3 along = glm::normalize(glm::vec3(tangent));
    return 0.4F * along + 0.3F * glm::sign(tangent.w) * glm::cross(normal, along) + 0.87F * normal;
}

/// In degrees: the most that the mapped normal at those weights of every `step`th triangle of `fine` differs from that
/// of `coarse` at the same texel. Where a texel is used twice, the nearer place counts.
inline double largestMappedTurn(const Mesh& coarse, const Mesh& fine, std::size_t step = 1,
                                const glm::vec3& at = glm::vec3(1.0F / 3))
{
    const auto texCoords = viewAs<glm::vec2>(coarse.find(attribute::texCoord));
    std::vector<glm::dmat3> toWeights;
    for (const glm::uvec3& corners : coarse.triangles)
        toWeights.push_back(
            glm::inverse(glm::dmat3(glm::dvec3(texCoords[corners.x], 1), glm::dvec3(texCoords[corners.y], 1),
                                    glm::dvec3(texCoords[corners.z], 1))));
    double largest = 0;
    for (std::size_t index = 0; index < fine.triangles.size(); index += step) {
        const glm::uvec3& triangle = fine.triangles[index];
        const glm::dvec3 texel(blendAt(viewAs<glm::vec2>(fine.find(attribute::texCoord)), triangle, at), 1);
        const glm::vec3 place = blendAt<glm::vec3>(fine.positions, triangle, at);
        std::pair<double, double> nearest(HUGE_VAL, 180);
        for (std::size_t face = 0; face < toWeights.size(); ++face) {
            const glm::vec3 weights = toWeights[face] * texel;
            if (weights.x > -1e-4F && weights.y > -1e-4F && weights.z > -1e-4F)
                nearest = std::min(nearest, {glm::distance(place, blendAt<glm::vec3>(coarse.positions,
                                                                                     coarse.triangles[face], weights)),
                                             degreesApart(mappedNormalAt(coarse, coarse.triangles[face], weights),
                                                          mappedNormalAt(fine, triangle, at))});
        }
        largest = std::max(largest, nearest.second);
    }
    return largest;
}

/// In degrees: the most that a corner's normal differs from its face's, over the triangles whose middle passes a test.
/// It is 180 if there are no normals or no such triangles.
template <class Predicate>
double largestTiltFromFlat(const Mesh& mesh, const Predicate& counts)
{
    const auto normals = shadingNormals(mesh);
    double largest = -1;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const Triangle corners = cornersOf(mesh, triangle);
        for (int k = 0; k < 3 && !normals.empty() && counts((corners[0] + corners[1] + corners[2]) / 3.0); ++k)
            largest = std::max(largest, degreesApart(normals[triangle[k]], areaVector(corners)));
    }
    return largest < 0 ? 180 : largest;
}

} // namespace tessera::test
