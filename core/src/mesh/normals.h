#pragma once

#include "mesh/weld.h"

#include <glm/glm.hpp>

namespace tessera::inline meshes {

/// Twice the triangle's area, along its normal.
inline glm::dvec3 areaNormal(std::span<const glm::vec3> positions, const glm::uvec3& triangle)
{
    const glm::dvec3 first = positions[triangle.x];
    return glm::cross(glm::dvec3(positions[triangle.y]) - first, glm::dvec3(positions[triangle.z]) - first);
}

inline glm::dvec3 unitOrZero(const glm::dvec3& vector)
{
    const double length = glm::length(vector);
    return length > 0 ? vector / length : glm::dvec3(0);
}

/// In radians.
inline double angleBetween(const glm::dvec3& a, const glm::dvec3& b)
{
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

/// In radians, at the start of a half-edge.
inline double cornerAngle(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles,
                          std::size_t corner)
{
    const glm::dvec3 apex = positions[startOf(triangles, corner)];
    return angleBetween(glm::dvec3(positions[endOf(triangles, corner)]) - apex,
                        glm::dvec3(positions[startOf(triangles, previousHalfEdge(corner))]) - apex);
}

/// 0 for a triangle without area.
Buffer<glm::vec3> findFaceNormals(std::span<const glm::uvec3> triangles, std::span<const glm::vec3> positions,
                                  const JobControl& job);

inline bool hasNormals(const Mesh* mesh)
{
    return mesh->find(attribute::normal) != nullptr;
}

/// In degrees. Below 90, so that boxes and the rims of cylinders stay sharp.
inline constexpr double usualCreaseAngle = 80;

/// For each edge: whether it is an inner one that folds by more than that.
std::vector<bool> findFolds(const WeldedSurface& surface, std::span<const glm::vec3> faceNormals, double degrees);

/// A normal for each corner, from the shape alone: smooth, but for infinitely sharp creases and folds of more than
/// `creaseAngle` degrees.
/// With `morphed`, the same edges are hard and the normals are those of these positions.
Buffer<glm::vec3> guessCornerNormals(const WeldedSurface& surface, double creaseAngle = usualCreaseAngle,
                                     std::span<const glm::vec3> morphed = {}, const JobControl& job = {.threads = 1});

/// The meshes' own for each corner of their surface, with guessed ones for a mesh that has none.
Buffer<glm::vec3> cornerNormalsOf(MeshList meshes, const WeldedSurface& surface, const JobControl& job);

/// The mesh with a normal for each corner, and with vertices copied where those differ.
Mesh withCornerNormals(const Mesh& mesh, std::span<const glm::vec3> normals);

/// The same with guessed ones.
Mesh withGuessedNormals(const Mesh& mesh);

/// Gives normals and tangents length 1, and makes up those that have no direction. Good ones keep their bits.
void repairDirections(Mesh& mesh);

/// The nearest tangent that is perpendicular to a unit normal.
glm::vec4 squaredTangent(const glm::vec4& tangent, const glm::vec3& normal);

/// Does that for any tangents of a mesh whose normals have changed.
void squareTangents(Mesh& mesh);

} // namespace tessera::inline meshes
