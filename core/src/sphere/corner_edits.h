#pragma once

#include "base/parallel.h"

#include <tessera/mesh.h>

#include <glm/glm.hpp>

#include <vector>

namespace tessera::inline spheres {

/// Says that one corner of one triangle needs other texture coordinates than its vertex has.
struct CornerEdit {
    std::size_t triangle;
    int corner;
    glm::vec2 uv;
};

/// Collects, in triangle order, what inspect(triangle, edits) appends for each triangle.
template <class Inspect>
std::vector<CornerEdit> findCornerEdits(const Mesh& mesh, const JobControl& job, const Inspect& inspect)
{
    constexpr std::size_t grain = 32768;
    std::vector<std::vector<CornerEdit>> pieces(chunkCount(mesh.triangles.size(), grain));
    parallelForEach(
        mesh.triangles.size(), job, [&](std::size_t triangle) { inspect(triangle, pieces[triangle / grain]); }, grain);
    std::vector<CornerEdit> edits;
    for (const std::vector<CornerEdit>& piece : pieces)
        edits.insert(edits.end(), piece.begin(), piece.end());
    return edits;
}

/// Copies vertices as the edits need. Equal edits share a copy, and no vertex is left unused.
void applyCornerEdits(Mesh& mesh, std::vector<CornerEdit> edits);

/// Appends a copy of a vertex with all its attributes, and returns its index.
std::uint32_t copyVertex(Mesh& mesh, std::uint32_t vertex);

} // namespace tessera::inline spheres
