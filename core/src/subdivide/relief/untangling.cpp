#include "subdivide/relief/untangling.h"

#include "base/parallel.h"
#include "measure/crossings.h"
#include "measure/placed_surface.h"
#include "mesh/triangle_tree.h"

#include <climits>
#include <numeric>

namespace tessera::inline subdivision {
namespace {

using Indices = std::vector<std::uint32_t>;

void sortAndDropRepeats(Indices& indices)
{
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

class Untangler {
public:
    Untangler(const DisplacedMesh& mesh, const JobControl& job)
        : m_mesh(mesh), m_job(job), m_positions(displaced(mesh)), m_tree(m_positions, mesh.triangles, job),
          // Stricter than countCrossings(), which may see the positions after another rounding.
          m_tolerance(0.5 * roundingOf(m_positions))
    {
        for (const glm::vec3& offset : mesh.offsets)
            m_reach = std::max(m_reach, glm::length(offset));
    }

    std::size_t run()
    {
        Indices suspects(m_mesh.triangles.size());
        std::iota(suspects.begin(), suspects.end(), 0U);
        Indices crossed = crossedAmong(suspects);
        if (!crossed.empty())
            listTrianglesOfVertices();
        // A pass that lowers takes the mesh towards the input, which does not cross itself.
        constexpr int mostPasses = 30;
        for (int pass = 0; m_mesh.mayChange && pass < mostPasses && !crossed.empty(); ++pass) {
            Indices vertices;
            for (const std::uint32_t triangle : crossed)
                vertices.insert(vertices.end(), &m_mesh.triangles[triangle].x, &m_mesh.triangles[triangle].x + 3);
            sortAndDropRepeats(vertices);
            suspects = crossed;
            for (const std::uint32_t vertex : vertices) {
                checkpoint(m_job, 0);
                if (m_mesh.offsets[vertex] == glm::vec3(0))
                    continue;
                if (pass % 3 == 2)
                    moveTo(vertex, m_mesh.rest[vertex] + m_mesh.offsets[vertex] * (pass < 9    ? 0.8F
                                                                                   : pass < 20 ? 0.5F
                                                                                               : 0));
                else
                    nudge(vertex);
                std::ranges::copy(trianglesAt(vertex), std::back_inserter(suspects));
            }
            m_tree.refit(m_positions, m_job);
            sortAndDropRepeats(suspects);
            crossed = crossedAmong(suspects);
        }
        return crossed.size();
    }

private:
    static Buffer<glm::vec3> displaced(const DisplacedMesh& mesh)
    {
        Buffer<glm::vec3> positions(mesh.rest.size());
        std::ranges::transform(mesh.rest, mesh.offsets, positions.begin(), std::plus());
        return positions;
    }

    [[nodiscard]] bool cross(std::uint32_t a, const glm::dmat3& cornersOfA, std::uint32_t b) const
    {
        return a != b && m_mesh.pieces[a] == m_mesh.pieces[b] && m_mesh.pieces[a] != DisplacedMesh::mayCross &&
               trianglesCross(cornersOfA, m_tree.cornersOf(b), m_tolerance);
    }

    /// Those that cross another, and the others.
    [[nodiscard]] Indices crossedAmong(const Indices& triangles) const
    {
        constexpr std::size_t grain = 256;
        const bool takesAll = triangles.size() == m_mesh.triangles.size();
        std::vector<Indices> ofChunks(chunkCount(triangles.size(), grain));
        parallelFor(triangles.size(), grain, m_job, [&](std::size_t begin, std::size_t end) {
            for (const std::uint32_t triangle : std::span(triangles).subspan(begin, end - begin)) {
                const glm::dmat3 corners = m_tree.cornersOf(triangle);
                m_tree.forEachNear(triangle, [&](std::uint32_t other) {
                    if ((other > triangle || !takesAll) && cross(triangle, corners, other))
                        ofChunks[begin / grain].insert(ofChunks[begin / grain].end(), {triangle, other});
                    return true;
                });
            }
        });
        Indices crossed;
        for (const Indices& more : ofChunks)
            crossed.insert(crossed.end(), more.begin(), more.end());
        sortAndDropRepeats(crossed);
        return crossed;
    }

    void listTrianglesOfVertices()
    {
        m_starts.assign(m_positions.size() + 2, 0);
        for (std::size_t corner = 0; corner < 3 * m_mesh.triangles.size(); ++corner)
            ++m_starts[m_mesh.triangles[corner / 3][int(corner % 3)] + 2];
        std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
        m_around.resize(3 * m_mesh.triangles.size());
        for (std::size_t corner = 0; corner < m_around.size(); ++corner)
            m_around[m_starts[m_mesh.triangles[corner / 3][int(corner % 3)] + 1]++] = std::uint32_t(corner / 3);
    }

    [[nodiscard]] std::span<const std::uint32_t> trianglesAt(std::uint32_t vertex) const
    {
        return std::span(m_around).subspan(m_starts[vertex], m_starts[vertex + 1] - m_starts[vertex]);
    }

    /// The position is made again from the offset, so that it is the very one that will be written.
    void moveTo(std::uint32_t vertex, const glm::vec3& position)
    {
        m_mesh.offsets[vertex] = position - m_mesh.rest[vertex];
        m_positions[vertex] = m_mesh.rest[vertex] + m_mesh.offsets[vertex];
    }

    /// Takes the shortest of a few moves that leaves the vertex's triangles with fewer crossings.
    void nudge(std::uint32_t vertex)
    {
        const float furthest = m_reach / 4;
        std::vector<std::pair<std::uint32_t, Indices>> near;
        const glm::vec3 start = m_positions[vertex];
        std::vector<glm::vec3> ways = {glm::vec3(0), -m_mesh.offsets[vertex], m_mesh.offsets[vertex]};
        for (const std::uint32_t triangle : trianglesAt(vertex)) {
            const glm::mat3 corners = m_tree.cornersOf(triangle);
            Indices& others = near.emplace_back(triangle, Indices()).second;
            m_tree.forEachInBox(glm::min(glm::min(corners[0], corners[1]), corners[2]) - furthest,
                                glm::max(glm::max(corners[0], corners[1]), corners[2]) + furthest,
                                [&](std::uint32_t other) {
                                    others.push_back(other);
                                    return true;
                                });
            ways.push_back(corners * glm::vec3(1.0F / 3) - start);
            ways[0] += ways.back() / float(trianglesAt(vertex).size());
        }
        const auto countUpTo = [&](int most) {
            int count = 0;
            for (const auto& [triangle, others] : near) {
                const glm::dmat3 corners = m_tree.cornersOf(triangle);
                for (std::size_t index = 0; index < others.size() && count < most; ++index)
                    count += cross(triangle, corners, others[index]) ? 1 : 0;
            }
            return count;
        };
        const glm::vec3 offset = m_mesh.offsets[vertex];
        const int before = countUpTo(INT_MAX);
        for (int halvings = 4; before > 0 && halvings >= 0; halvings -= 2) {
            for (const glm::vec3& way : ways) {
                moveTo(vertex, start + way * std::min(1.0F, std::ldexp(furthest, -halvings) /
                                                                std::max(glm::length(way), 1e-30F)));
                if (countUpTo(before) < before)
                    return;
            }
        }
        m_mesh.offsets[vertex] = offset;
        m_positions[vertex] = start;
    }

    const DisplacedMesh& m_mesh;
    const JobControl& m_job;
    Buffer<glm::vec3> m_positions;
    TriangleTree m_tree;
    double m_tolerance;
    float m_reach = 0;
    /// The triangles of each vertex.
    Indices m_starts;
    Indices m_around;
};

} // namespace

std::size_t untangle(const DisplacedMesh& mesh, const JobControl& job)
{
    return Untangler(mesh, job).run();
}

} // namespace tessera::inline subdivision
