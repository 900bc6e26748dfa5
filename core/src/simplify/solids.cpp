#include "simplify/solids.h"

#include "base/parallel.h"
#include "measure/crossings.h"
#include "mesh/triangle_tree.h"

#include <atomic>
#include <utility>

namespace tessera::inline simplifying {

Solids::Solids(const InputSurface& input) : m_input(input), m_isSolid(input.pieces.size(), true)
{
    for (const Index vertex : input.onBorders)
        m_isSolid[m_input.pieces[vertex]] = false;
}

void Solids::searchInput(const JobControl& job)
{
    if (!std::exchange(m_hasSearchedInput, true))
        m_isSolid = findApart(m_input.mesh, job);
}

bool Solids::areApartIn(const EditableMesh& edited, const JobControl& job)
{
    if (findApart(edited, job) == m_isSolid)
        return true;
    if (m_hasSearchedInput)
        return false;
    searchInput(job);
    return findApart(edited, job) == m_isSolid;
}

std::vector<bool> Solids::findApart(const EditableMesh& mesh, const JobControl& job) const
{
    Buffer<glm::vec3> positions(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, positions.begin(), &EditVertex::position);
    Buffer<glm::uvec3> triangles;
    for (const EditFace& face : mesh.faces) {
        if (has(mesh.vertices[face.vertices.x]))
            triangles.push_back(face.vertices);
    }
    std::vector<std::atomic<bool>> hasCrossings(m_input.pieces.size());

    // A heap of triangles in one place would take a time that grows with the square of their number.
    const std::size_t mostTried = 1000 + 1'000'000'000 / (triangles.size() + 1);
    constexpr double rounding = 3e-7;
    const TriangleTree tree(positions, triangles, job);
    const auto checkTriangle = [&](std::size_t triangle) {
        std::atomic<bool>& crosses = hasCrossings[m_input.pieces[mesh.vertices[triangles[triangle].x].source]];
        if (crosses)
            return;
        const glm::dmat3 own = tree.cornersOf(Index(triangle));
        std::size_t tried = 0;
        tree.forEachNear(Index(triangle), [&](std::uint32_t other) {
            if (++tried > mostTried || (other != triangle && trianglesCross(own, tree.cornersOf(other), rounding)))
                crosses = true;
            return !crosses;
        });
    };
    parallelForEach(triangles.size(), job, checkTriangle, 256);
    std::vector<bool> isApart = m_isSolid;
    for (std::size_t piece = 0; piece < isApart.size(); ++piece) {
        if (hasCrossings[piece])
            isApart[piece] = false;
    }
    return isApart;
}

} // namespace tessera::inline simplifying
