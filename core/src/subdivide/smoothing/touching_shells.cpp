// Files split vertices at seams or share them between solids, so their numbering does not tell the shells. The faces
// are therefore joined across the welded edges. Where an edge has more than two, those that enclose a wedge of solid
// between them are joined.

#include "subdivide/smoothing/touching_shells.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/faces.h"
#include "mesh/normals.h"

#include <map>
#include <numbers>
#include <set>

namespace tessera::inline subdivision {
namespace {

class ShellFinder {
public:
    ShellFinder(MeshList meshes, const WeldedSurface& surface)
        : m_meshes(meshes), m_surface(surface), m_pieces(m_surface.triangles.size()),
          m_isJoined(3 * m_surface.triangles.size())
    {
    }

    std::vector<std::uint32_t> run(const JobControl& job)
    {
        std::map<std::uint32_t, std::vector<std::size_t>> crowded;
        for (std::size_t halfEdge = 0; halfEdge < m_isJoined.size(); ++halfEdge) {
            const EdgeUse& use = m_surface.uses[m_surface.edges.groupOf[halfEdge]];
            if (isCollapsed(m_surface.triangles[halfEdge / 3]))
                m_isJoined[halfEdge] = true;
            else if (use.count > 2)
                crowded[m_surface.edges.groupOf[halfEdge]].push_back(halfEdge);
            else if (use.isInner(m_surface.triangles))
                join(use.halfEdges[0], use.halfEdges[1]);
        }
        for (const auto& [edge, halfEdges] : crowded) {
            checkpoint(job, 0);
            // Flat faces of two solids can share their vertices too, so those decide only if they pair every face.
            const Pairs own = pairByOwnVertices(halfEdges);
            const Pairs wedges = 2 * own.size() == halfEdges.size() ? Pairs() : pairAroundEdge(halfEdges);
            for (const auto& [a, b] : wedges.empty() ? own : wedges)
                join(a, b);
        }
        // Most inputs are one piece, which spares measuring volumes.
        for (std::size_t face = 1; face < m_surface.triangles.size(); ++face) {
            if (m_pieces.leader(face) != m_pieces.leader(0))
                return numberShells();
        }
        return {};
    }

private:
    using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

    void join(std::size_t a, std::size_t b)
    {
        m_pieces.join(a / 3, b / 3);
        m_isJoined[a] = m_isJoined[b] = true;
    }

    [[nodiscard]] bool runsForward(std::size_t halfEdge) const
    {
        return startOf(m_surface.triangles, halfEdge) < endOf(m_surface.triangles, halfEdge);
    }

    /// The half-edges that alone share both vertices in their mesh.
    [[nodiscard]] Pairs pairByOwnVertices(const std::vector<std::size_t>& halfEdges) const
    {
        std::map<std::array<std::size_t, 3>, std::vector<std::size_t>> byVertices;
        for (const std::size_t halfEdge : halfEdges) {
            const auto mesh = std::size_t(std::ranges::upper_bound(m_surface.firstFace, halfEdge / 3) -
                                          m_surface.firstFace.begin() - 1);
            const auto [start, end] = endsOf(m_meshes[mesh]->triangles, halfEdge - 3 * m_surface.firstFace[mesh]);
            byVertices[{mesh, std::min(start, end), std::max(start, end)}].push_back(halfEdge);
        }
        Pairs pairs;
        for (const auto& [vertices, own] : byVertices) {
            if (own.size() == 2 && runsForward(own[0]) != runsForward(own[1]))
                pairs.emplace_back(own[0], own[1]);
        }
        return pairs;
    }

    /// Going round the edge, each wedge starts at a half-edge that runs backward, and ends at one that runs forward.
    [[nodiscard]] Pairs pairAroundEdge(const std::vector<std::size_t>& halfEdges) const
    {
        if (halfEdges.size() % 2 != 0)
            return {};
        const auto positionAt = [&](std::size_t halfEdge) {
            return glm::dvec3(m_surface.positions[startOf(m_surface.triangles, halfEdge)]);
        };
        const glm::dvec3 origin = positionAt(halfEdges[0]);
        const glm::dvec3 axis =
            unitOrZero(positionAt(nextHalfEdge(halfEdges[0])) - origin) * (runsForward(halfEdges[0]) ? 1.0 : -1.0);
        const auto inwardOf = [&](std::size_t halfEdge) {
            return unitOrZero(glm::cross(axis, glm::cross(positionAt(previousHalfEdge(halfEdge)) - origin, axis)));
        };
        // Of two faces that lie on each other, the one that ends a wedge comes first.
        constexpr double tieBreak = 1e-4;
        constexpr double turn = 2 * std::numbers::pi;
        const glm::dvec3 first = inwardOf(halfEdges[0]);
        std::vector<std::pair<double, std::size_t>> around;
        for (const std::size_t halfEdge : halfEdges) {
            const glm::dvec3 inward = inwardOf(halfEdge);
            const double angle = std::atan2(glm::dot(glm::cross(first, inward), axis), glm::dot(first, inward));
            around.emplace_back(std::fmod(angle + turn + (runsForward(halfEdge) ? -tieBreak : tieBreak), turn),
                                halfEdge);
        }
        std::ranges::sort(around);
        const auto halfEdgeAt = [&](std::size_t place) { return around[place % around.size()].second; };
        for (std::size_t place = 0; place < around.size(); ++place) {
            if (runsForward(halfEdgeAt(place)) == runsForward(halfEdgeAt(place + 1)))
                return {};
        }
        Pairs pairs;
        for (std::size_t place = runsForward(halfEdgeAt(0)) ? 1 : 0; place < around.size(); place += 2)
            pairs.emplace_back(halfEdgeAt(place), halfEdgeAt(place + 1));
        return pairs;
    }

    /// By the leading face of each piece: whether it is closed and has a volume, as a two-sided leaf has not.
    std::vector<bool> findSolids()
    {
        const std::size_t faces = m_surface.triangles.size();
        std::vector<bool> isSolid(faces, true);
        std::vector<glm::dvec2> volumesAndAreas(faces, glm::dvec2(0));
        for (std::size_t face = 0; face < faces; ++face) {
            const std::uint32_t leader = m_pieces.leader(face);
            const glm::dvec3 area = areaNormal(m_surface.positions, m_surface.triangles[face]);
            const glm::dvec3 offset = glm::dvec3(m_surface.positions[m_surface.triangles[face].x]) -
                                      glm::dvec3(m_surface.positions[m_surface.triangles[leader].x]);
            volumesAndAreas[leader] += glm::dvec2(glm::dot(area, offset), glm::length(area));
            if (!m_isJoined[3 * face] || !m_isJoined[3 * face + 1] || !m_isJoined[3 * face + 2])
                isSolid[leader] = false;
        }
        for (std::size_t face = 0; face < faces; ++face) {
            const glm::dvec2 sums = volumesAndAreas[face];
            isSolid[face] = isSolid[face] && std::abs(sums.x) > 1e-6 * sums.y * std::sqrt(sums.y);
        }
        return isSolid;
    }

    /// Most get 0, as does all that is no solid. So a fin stays on the shell that it grows from.
    std::vector<std::uint32_t> numberShells()
    {
        constexpr std::uint32_t none = UINT32_MAX;
        const std::vector<bool> isSolid = findSolids();
        Buffer<std::uint32_t> firstShellAt(m_surface.positions.size(), none);
        std::map<std::uint32_t, std::set<std::uint32_t>> sharedVerticesOf;
        for (std::size_t corner = 0; corner < m_isJoined.size(); ++corner) {
            const std::uint32_t shell = m_pieces.leader(corner / 3);
            const std::uint32_t vertex = startOf(m_surface.triangles, corner);
            if (!isSolid[shell] || firstShellAt[vertex] == shell)
                continue;
            if (firstShellAt[vertex] == none) {
                firstShellAt[vertex] = shell;
            } else {
                sharedVerticesOf[shell].insert(vertex);
                sharedVerticesOf[firstShellAt[vertex]].insert(vertex);
            }
        }
        if (sharedVerticesOf.empty())
            return {};
        std::vector<std::uint32_t> numbers(m_surface.triangles.size(), 0);
        // For each vertex: the lowest number above those of the shells that are there so far.
        Buffer<std::uint32_t> nextAt(m_surface.positions.size(), 0);
        for (const auto& [shell, vertices] : sharedVerticesOf) {
            for (const std::uint32_t vertex : vertices)
                numbers[shell] = std::max(numbers[shell], nextAt[vertex]);
            for (const std::uint32_t vertex : vertices)
                nextAt[vertex] = numbers[shell] + 1;
        }
        for (std::size_t face = 0; face < numbers.size(); ++face)
            numbers[face] = numbers[m_pieces.leader(face)];
        return numbers;
    }

    MeshList m_meshes;
    const WeldedSurface& m_surface;
    DisjointSets m_pieces;
    std::vector<bool> m_isJoined;
};

} // namespace

std::vector<std::uint32_t> findTouchingShells(MeshList meshes, const WeldedSurface& welded, const JobControl& job)
{
    return ShellFinder(meshes, welded).run(job);
}

std::optional<Model> withShellsApart(const Model& model, std::span<const MeshGroup> groups,
                                     std::span<const WeldedSurface> welded, const JobControl& job)
{
    std::optional<Model> apart;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        checkpoint(job, 0);
        const MeshGroup& group = groups[index];
        const std::vector<std::uint32_t> numbers = findTouchingShells(group.meshes, welded[index], job);
        std::span<const std::uint32_t> rest = numbers;
        for (std::size_t member = 0; !rest.empty(); ++member) {
            const auto [shape, primitive] = group.members[member];
            Mesh& mesh = (apart ? *apart : apart.emplace(model)).shapes[shape].primitives[primitive].mesh;
            Buffer<float> shells =
                splitVertices(mesh, -1.0F, [&](std::size_t corner) { return float(rest[corner / 3]); });
            mesh.attributes.push_back({std::string(shellAttribute), 1, std::move(shells), true});
            rest = rest.subspan(mesh.triangles.size());
        }
    }
    return apart;
}

} // namespace tessera::inline subdivision
