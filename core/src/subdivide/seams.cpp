#include "subdivide/seams.h"

#include "base/parallel.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "model/bounds.h"
#include "model/mesh_groups.h"
#include "model/validation.h"

#include <tessera/error.h>

#include <algorithm>
#include <cfloat>
#include <numbers>

namespace tessera {
namespace {

/// An edge is open if an odd number of triangles have it. Neighbours along any other cancel out of these sums.
std::vector<bool> markOpenVertices(std::span<const glm::uvec3> triangles, std::size_t vertices)
{
    const auto markOf = [](std::uint64_t vertex) { return mixHash(mixHash(0, vertex + 1), 0); };
    Buffer<std::uint64_t> neighbours(vertices, 0);
    for (const glm::uvec3& triangle : triangles) {
        if (isCollapsed(triangle))
            continue;
        const std::array marks = {markOf(triangle.x), markOf(triangle.y), markOf(triangle.z)};
        neighbours[triangle.x] ^= marks[1] ^ marks[2];
        neighbours[triangle.y] ^= marks[2] ^ marks[0];
        neighbours[triangle.z] ^= marks[0] ^ marks[1];
    }
    return {neighbours.begin(), neighbours.end()};
}

/// Most models have no gaps, which the few vertices on their meshes' own borders can show without welding the rest.
bool mayHaveGaps(const MeshGroup& group, double distance)
{
    // No wall of a model is likely to stand square to this.
    const glm::dvec3 skew = glm::normalize(glm::dvec3(1, std::numbers::sqrt2, std::numbers::e));
    std::vector<std::array<double, 4>> points;
    std::size_t vertices = 0;
    for (const Mesh* mesh : group.meshes) {
        const std::vector<bool> isOpen = markOpenVertices(mesh->triangles, mesh->positions.size());
        vertices += isOpen.size();
        for (std::size_t vertex = 0; vertex < isOpen.size(); ++vertex) {
            if (!isOpen[vertex])
                continue;
            const glm::dvec3 at = glm::dvec3(mesh->positions[vertex]) * group.scale;
            points.push_back({glm::dot(at, skew), at.x, at.y, at.z});
        }
    }
    if (points.size() > vertices / 4)
        return true;
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    const auto placeOf = [](const std::array<double, 4>& point) { return glm::dvec3(point[1], point[2], point[3]); };
    constexpr std::ptrdiff_t mostToTry = 64;
    for (auto point = points.begin(); point != points.end(); ++point) {
        for (auto later = point + 1; later != points.end() && (*later)[0] - (*point)[0] <= 1.001 * distance; ++later) {
            if (later - point > mostToTry || glm::distance(placeOf(*point), placeOf(*later)) <= 1.001 * distance)
                return true;
        }
    }
    return false;
}

/// Takes the places on open edges in order. Each joins an earlier anchor that is near enough, or becomes an anchor.
/// So no vertex moves further than the distance, however many lie in a row.
class SeamFinder {
public:
    SeamFinder(const MeshGroup& group, const WeldedSurface& surface, double distance)
        : m_group(group), m_surface(surface), m_distance(distance), m_anchorOf(identityMap(surface.positions.size()))
    {
    }

    /// For each place, the one whose position it gets. Empty if that is always itself.
    Buffer<std::uint32_t> run(const JobControl& job)
    {
        const std::vector<bool> isOpen = markOpenVertices(m_surface.triangles, m_anchorOf.size());
        findShortEdges(isOpen);
        bool anyMoves = false;
        for (std::uint32_t place = 0; place < isOpen.size(); ++place) {
            if (!isOpen[place])
                continue;
            checkpoint(job, 0);
            m_anchorOf[place] = findAnchor(place);
            if (m_anchorOf[place] == place)
                m_anchorsByCell.emplace(cellAt(inCells(place)), place);
            else
                anyMoves = true;
        }
        return anyMoves ? m_anchorOf : Buffer<std::uint32_t>();
    }

private:
    /// Only those whose ends could reach one anchor.
    void findShortEdges(const std::vector<bool>& isOpen)
    {
        if (std::ranges::find(isOpen, true) == isOpen.end())
            return;
        for (const glm::uvec3& triangle : m_surface.triangles) {
            for (int k = 0; k < 3; ++k) {
                const std::uint32_t start = triangle[k];
                const std::uint32_t end = triangle[(k + 1) % 3];
                if (start != end && isOpen[start] && isOpen[end] && gap(start, end) <= 2.001 * m_distance)
                    m_earlierNeighbours.emplace(std::max(start, end), std::min(start, end));
            }
        }
    }

    [[nodiscard]] double gap(std::uint32_t a, std::uint32_t b) const
    {
        return glm::length((glm::dvec3(m_surface.positions[a]) - glm::dvec3(m_surface.positions[b])) * m_group.scale);
    }

    /// A cell is twice the distance wide, so all that is near a point is in eight.
    [[nodiscard]] glm::dvec3 inCells(std::uint32_t place) const
    {
        return glm::dvec3(m_surface.positions[place]) * m_group.scale / (2 * m_distance);
    }

    static std::uint64_t cellAt(const glm::dvec3& point)
    {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis)
            hash = mixHash(hash, std::bit_cast<std::uint64_t>(std::floor(point[axis]) + 0.0));
        return hash;
    }

    [[nodiscard]] std::span<const Influence> influencesAt(std::uint32_t place) const
    {
        const auto [mesh, vertex] = m_surface.origin(place);
        return influencesOf(*m_group.meshes[mesh], vertex);
    }

    [[nodiscard]] bool mayJoin(std::uint32_t place, std::uint32_t anchor) const
    {
        if (gap(place, anchor) > m_distance || !std::ranges::equal(influencesAt(place), influencesAt(anchor)))
            return false;
        const auto [first, last] = m_earlierNeighbours.equal_range(place);
        return std::none_of(first, last, [&](const auto& edge) { return m_anchorOf[edge.second] == anchor; });
    }

    /// The nearest that it may join, or else itself.
    [[nodiscard]] std::uint32_t findAnchor(std::uint32_t place) const
    {
        std::pair<double, std::uint32_t> nearest(DBL_MAX, place);
        const glm::dvec3 centre = inCells(place);
        for (int corner = 0; corner < 8; ++corner) {
            auto [entry, last] = m_anchorsByCell.equal_range(cellAt(centre + glm::dvec3(bitsOf(corner)) - 0.5));
            for (; entry != last; ++entry) {
                if (mayJoin(place, entry->second))
                    nearest = std::min(nearest, {gap(place, entry->second), entry->second});
            }
        }
        return nearest.second;
    }

    const MeshGroup& m_group;
    const WeldedSurface& m_surface;
    double m_distance;
    Buffer<std::uint32_t> m_anchorOf;
    std::unordered_multimap<std::uint64_t, std::uint32_t> m_anchorsByCell;
    std::unordered_multimap<std::uint32_t, std::uint32_t> m_earlierNeighbours;
};

} // namespace

std::optional<Model> weldSeams(const Model& model, std::optional<double> distance, const JobControl& job)
{
    validate(model, Validation::Geometry);
    return weldSeamsOfValid(model, distance, job);
}

std::optional<Model> subdivision::weldSeamsOfValid(const Model& model, std::optional<double> distance,
                                                   const JobControl& job)
{
    if (distance && !(*distance >= 0 && *distance <= 1e30))
        throw OptionError("The distance to weld within must be from 0 to 1e30.");
    const double reach = distance ? *distance : 1e-6 * roughBounds(model).longestSide();
    if (!(reach > 0))
        return std::nullopt;
    std::optional<Model> welded;
    for (const MeshGroup& group : findMeshGroups(model)) {
        checkpoint(withoutProgress(job), 0);
        // A part that is scaled to nothing, as some are until a clip shows them, has no distances to go by.
        if (std::min({group.scale.x, group.scale.y, group.scale.z}) < 1e-3 * glm::length(group.scale) ||
            group.scale.x == 0 || !mayHaveGaps(group, reach))
            continue;
        const WeldedSurface surface(group.meshes, WeldedSurface::Key::PositionAndInfluences,
                                    WeldedSurface::Edges::Skip);
        const Buffer<std::uint32_t> anchors = SeamFinder(group, surface, reach).run(withoutProgress(job));
        if (anchors.empty())
            continue;
        if (!welded)
            welded = model;
        for (std::size_t member = 0; member < group.members.size(); ++member) {
            const auto [shape, primitive] = group.members[member];
            Buffer<glm::vec3>& positions = welded->shapes[shape].primitives[primitive].mesh.positions;
            for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
                const std::uint32_t place = surface.places.groupOf[surface.firstVertex[member] + vertex];
                if (anchors[place] != place)
                    positions[vertex] = surface.positions[anchors[place]];
            }
        }
    }
    return welded;
}

} // namespace tessera
