// Files split vertices at seams or share them between solids, so their numbering does not tell the shells. The faces
// are therefore joined across the welded edges. Where an edge has more than two, those that enclose a wedge of solid
// between them are joined.

#include "subdivide/smoothing/touching_shells.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/faces.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"

#include <map>
#include <numbers>
#include <set>

namespace tessera {
namespace {

class ShellFinder {
public:
    explicit ShellFinder(MeshList meshes)
        : m_meshes(meshes), m_surface(meshes), m_pieces(m_surface.triangles.size()),
          m_isJoined(3 * m_surface.triangles.size())
    {
    }

    /// For each face, a number that differs between shells that touch. Empty if none do.
    std::vector<std::uint32_t> run(const JobControl& job)
    {
        std::map<std::uint32_t, std::vector<std::size_t>> crowded;
        for (std::size_t side = 0; side < m_isJoined.size(); ++side) {
            const EdgeUse& use = m_surface.uses[m_surface.edges.groupOf[side]];
            if (isCollapsed(m_surface.triangles[side / 3]))
                m_isJoined[side] = true;
            else if (use.count > 2)
                crowded[m_surface.edges.groupOf[side]].push_back(side);
            else if (use.isInner(m_surface.triangles))
                join(use.sides[0], use.sides[1]);
        }
        for (const auto& [edge, sides] : crowded) {
            checkpoint(job, 0);
            // Flat faces of two solids can share their vertices too, so those decide only if they pair every face.
            const Pairs own = pairByOwnVertices(sides);
            const Pairs wedges = 2 * own.size() == sides.size() ? Pairs() : pairAroundEdge(sides);
            for (const auto& [a, b] : wedges.empty() ? own : wedges)
                join(a, b);
        }
        return numberShells();
    }

private:
    using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

    void join(std::size_t a, std::size_t b)
    {
        m_pieces.join(a / 3, b / 3);
        m_isJoined[a] = m_isJoined[b] = true;
    }

    [[nodiscard]] bool runsForward(std::size_t side) const
    {
        return startOf(m_surface.triangles, side) < endOf(m_surface.triangles, side);
    }

    /// The sides that alone share both vertices in their mesh.
    [[nodiscard]] Pairs pairByOwnVertices(const std::vector<std::size_t>& sides) const
    {
        std::map<std::array<std::size_t, 3>, std::vector<std::size_t>> byVertices;
        for (const std::size_t side : sides) {
            const auto mesh =
                std::size_t(std::ranges::upper_bound(m_surface.firstFace, side / 3) - m_surface.firstFace.begin() - 1);
            const std::uint32_t start = startOf(m_meshes[mesh]->triangles, side - 3 * m_surface.firstFace[mesh]);
            const std::uint32_t end = endOf(m_meshes[mesh]->triangles, side - 3 * m_surface.firstFace[mesh]);
            byVertices[{mesh, std::min(start, end), std::max(start, end)}].push_back(side);
        }
        Pairs pairs;
        for (const auto& [vertices, own] : byVertices) {
            if (own.size() == 2 && runsForward(own[0]) != runsForward(own[1]))
                pairs.emplace_back(own[0], own[1]);
        }
        return pairs;
    }

    /// Going round the edge, each wedge starts at a face whose side runs backward, and ends at one that runs forward.
    [[nodiscard]] Pairs pairAroundEdge(const std::vector<std::size_t>& sides) const
    {
        if (sides.size() % 2 != 0)
            return {};
        const auto positionAt = [&](std::size_t side) {
            return glm::dvec3(m_surface.positions[startOf(m_surface.triangles, side)]);
        };
        const glm::dvec3 origin = positionAt(sides[0]);
        const glm::dvec3 axis =
            unitOrZero(positionAt(nextSide(sides[0])) - origin) * (runsForward(sides[0]) ? 1.0 : -1.0);
        const auto inwardOf = [&](std::size_t side) {
            return unitOrZero(glm::cross(axis, glm::cross(positionAt(nextSide(nextSide(side))) - origin, axis)));
        };
        // Of two faces that lie on each other, the one that ends a wedge comes first.
        constexpr double tieBreak = 1e-4;
        constexpr double turn = 2 * std::numbers::pi;
        const glm::dvec3 first = inwardOf(sides[0]);
        std::vector<std::pair<double, std::size_t>> around;
        for (const std::size_t side : sides) {
            const glm::dvec3 inward = inwardOf(side);
            const double angle = std::atan2(glm::dot(glm::cross(first, inward), axis), glm::dot(first, inward));
            around.emplace_back(std::fmod(angle + turn + (runsForward(side) ? -tieBreak : tieBreak), turn), side);
        }
        std::ranges::sort(around);
        const auto sideAt = [&](std::size_t place) { return around[place % around.size()].second; };
        for (std::size_t place = 0; place < around.size(); ++place) {
            if (runsForward(sideAt(place)) == runsForward(sideAt(place + 1)))
                return {};
        }
        Pairs pairs;
        for (std::size_t place = runsForward(sideAt(0)) ? 1 : 0; place < around.size(); place += 2)
            pairs.emplace_back(sideAt(place), sideAt(place + 1));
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
    const WeldedSurface m_surface;
    DisjointSets m_pieces;
    std::vector<bool> m_isJoined;
};

/// A vertex that faces of several numbers have is copied for each further one.
Mesh withShellNumbers(const Mesh& mesh, std::span<const std::uint32_t> ofFaces)
{
    constexpr float unused = -1;
    Buffer<std::uint32_t> sources(mesh.positions.size());
    std::iota(sources.begin(), sources.end(), 0U);
    Buffer<float> numbers(mesh.positions.size(), unused);
    std::map<std::pair<std::uint32_t, float>, std::uint32_t> copies;
    Buffer<glm::uvec3> triangles = mesh.triangles;
    for (std::size_t corner = 0; corner < 3 * triangles.size(); ++corner) {
        std::uint32_t& vertex = triangles[corner / 3][int(corner % 3)];
        const auto number = float(ofFaces[corner / 3]);
        if (numbers[vertex] == unused)
            numbers[vertex] = number;
        if (numbers[vertex] == number)
            continue;
        const auto [copy, isNew] = copies.try_emplace({vertex, number}, std::uint32_t(sources.size()));
        if (isNew) {
            sources.push_back(vertex);
            numbers.push_back(number);
        }
        vertex = copy->second;
    }
    Mesh result = gatherVertices(mesh, sources);
    result.triangles = std::move(triangles);
    copyFaceMarks(mesh, result);
    result.attributes.push_back({std::string(shellAttribute), 1, std::move(numbers), true});
    return result;
}

} // namespace

std::optional<Model> withShellsApart(const Model& model, std::span<const MeshGroup> groups, const JobControl& job)
{
    std::optional<Model> apart;
    for (const MeshGroup& group : groups) {
        checkpoint(job, 0);
        const std::vector<std::uint32_t> numbers = ShellFinder(group.meshes).run(job);
        std::span<const std::uint32_t> rest = numbers;
        for (std::size_t member = 0; !rest.empty(); ++member) {
            const auto [shape, primitive] = group.members[member];
            const Mesh& mesh = *group.meshes[member];
            (apart ? *apart : apart.emplace(model)).shapes[shape].primitives[primitive].mesh =
                withShellNumbers(mesh, rest);
            rest = rest.subspan(mesh.triangles.size());
        }
    }
    return apart;
}

} // namespace tessera
