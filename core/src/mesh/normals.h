#pragma once

#include "mesh/weld.h"

#include <tessera/model.h>

#include <glm/glm.hpp>

namespace tessera {

/// Twice the triangle's area, along its normal.
inline glm::dvec3 areaNormal(std::span<const glm::vec3> positions, const glm::uvec3& triangle)
{
    const glm::dvec3 first = positions[triangle.x];
    return glm::cross(glm::dvec3(positions[triangle.y]) - first, glm::dvec3(positions[triangle.z]) - first);
}

/// A normal for the start of each side, from the shape alone: smooth, but for edges that fold by more than 80°.
Buffer<glm::vec3> guessCornerNormals(const WeldedSurface& surface);

/// The mesh with those normals, and with vertices copied where they differ.
Mesh withGuessedNormals(const Mesh& mesh);

bool lacksNormals(const Model& model);

/// The same for each mesh that has no normals, smooth across the borders between meshes too.
void addGuessedNormals(Model& model);

/// Gives normals and tangents length 1, and makes up those that have no direction. Good ones keep their bits.
void repairDirections(Mesh& mesh);

/// The nearest tangent that is perpendicular to a unit normal.
glm::vec4 squaredTangent(const glm::vec4& tangent, const glm::vec3& normal);

} // namespace tessera
