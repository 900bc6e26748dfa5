#include "subdivide/quads/quad_cage.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/faces.h"
#include "subdivide/quads/rules.h"

#include <map>

namespace tessera::inline subdivision {
namespace {

/// Groups the faces that have the same vertices.
Groups findTwinFaces(const Polygons& polygons)
{
    const auto hashOfFace = [&](std::size_t face) {
        std::uint64_t sum = 0;
        for (const std::uint32_t vertex : polygons[face])
            sum += mixHash(mixHash(1, vertex), 1);
        return sum;
    };
    return groupEqual(polygons.size(), hashOfFace, [&](std::size_t a, std::size_t b) {
        return std::ranges::is_permutation(polygons[a], polygons[b]);
    });
}

std::vector<QuadCage::StandIn> findStandIns(const Polygons& polygons, const Groups& twins)
{
    std::vector<QuadCage::StandIn> standIns;
    for (std::size_t face = 0; face < polygons.size(); ++face) {
        const std::uint32_t twin = twins.first[twins.groupOf[face]];
        const std::span<const std::uint32_t> own = polygons[face];
        const std::size_t count = own.size();
        const auto first = std::size_t(std::ranges::find(polygons[twin], own[0]) - polygons[twin].begin());
        const bool isReversed = polygons[twin][(first + 1) % count] != own[1];
        for (std::size_t k = 0; k < count; ++k)
            standIns.push_back(
                {Net::Index(polygons.starts[twin] + (first + (isReversed ? count - k : k)) % count), isReversed});
    }
    return standIns;
}

/// Each repeat of a face gets vertices of its own, so that it crowds no edge.
void partTwinFaces(Polygons& polygons, const Groups& twins, Buffer<std::uint32_t>& placeOf)
{
    std::vector<std::uint32_t> seen(twins.first.size());
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> copies;
    for (std::size_t face = 0; face < polygons.size(); ++face) {
        const std::uint32_t sheet = seen[twins.groupOf[face]]++;
        for (std::size_t corner = polygons.starts[face]; sheet > 0 && corner < polygons.starts[face + 1]; ++corner) {
            const auto [copy, isNew] =
                copies.try_emplace({sheet, polygons.corners[corner]}, std::uint32_t(placeOf.size()));
            if (isNew)
                placeOf.push_back(polygons.corners[corner]);
            polygons.corners[corner] = copy->second;
        }
    }
}

/// Makes borders, non-manifold edges and tagged ones creases, and fixes the vertices that OpenSubdiv does.
class CreaseFinder {
public:
    CreaseFinder(Net& net, const WeldedSurface& welded, std::span<const std::uint32_t> placeOf)
        : m_net(net), m_welded(welded), m_placeOf(placeOf), m_vertices(net.vertices), m_fans(net.corners.size())
    {
    }

    /// `pinned` is for each welded vertex.
    void run(const std::vector<bool>& pinned)
    {
        Buffer<std::uint32_t> uses(m_net.halfEdges.size(), 0);
        for (const Net::Index edge : m_net.edgeOf)
            ++uses[edge];
        for (Net::Index edge = 0; edge < uses.size(); ++edge)
            classify(edge, uses[edge]);
        for (Net::Index corner = 0; corner < m_net.corners.size(); ++corner)
            m_vertices[m_net.corners[corner]].fans += m_fans.leader(corner) == corner ? 1 : 0;
        const std::vector<bool> isDisputed = findDisputed();
        for (Net::Index vertex = 0; vertex < m_net.vertices; ++vertex) {
            const std::uint32_t place = m_placeOf[vertex];
            const bool isFixed = pinned[place] || isDisputed[vertex] || m_vertices[vertex].isNonManifoldCorner();
            if (const float sharpness = isFixed ? infinitelySharp : m_welded.creases.at(place, place); sharpness > 0)
                m_net.sharpVertices.emplace_back(vertex, sharpness);
        }
    }

private:
    struct Vertex {
        std::uint32_t fans = 0;
        std::uint32_t open = 0;
        std::uint32_t nonManifold = 0;
        /// Of its neighbours along creases, and their sharpness.
        std::uint64_t hash = 0;

        /// One along the foot of a fin follows that line.
        [[nodiscard]] bool isNonManifoldCorner() const
        {
            return (fans > 1 || nonManifold > 0) && !(nonManifold == 2 && open == 0 && fans > 2);
        }
    };

    [[nodiscard]] const glm::vec3& positionOf(Net::Index vertex) const { return m_welded.positions[m_placeOf[vertex]]; }

    void classify(Net::Index edge, std::uint32_t uses)
    {
        const auto [first, last] = m_net.halfEdges[edge];
        const std::array<Net::Index, 2> ends = m_net.endsOf(edge);
        const bool isInner =
            uses == 2 && m_net.corners[first] != m_net.corners[last] && m_net.faceOf(first) != m_net.faceOf(last);
        if (isInner) {
            m_fans.join(first, m_net.next(last));
            m_fans.join(last, m_net.next(first));
        }
        const float sharpness = isInner ? m_welded.creases.at(m_placeOf[ends[0]], m_placeOf[ends[1]]) : infinitelySharp;
        if (sharpness == 0)
            return;
        m_net.creases.push_back({edge, sharpness});
        for (int end = 0; end < 2; ++end) {
            Vertex& vertex = m_vertices[ends[end]];
            vertex.open += uses == 1 ? 1 : 0;
            vertex.nonManifold += uses > 1 && !isInner ? 1 : 0;
            vertex.hash += mixFloat(hashOf(positionOf(ends[1 - end])), sharpness);
        }
    }

    /// Parts that follow different bones or morphs are not welded, yet may share a border at rest. It stays shared if
    /// its vertices move only where every part would move them alike.
    [[nodiscard]] std::vector<bool> findDisputed() const
    {
        std::map<std::array<float, 3>, std::vector<Net::Index>> onBorders;
        for (Net::Index vertex = 0; vertex < m_net.vertices; ++vertex) {
            const bool isCopy = m_placeOf[vertex] != vertex;
            if (const glm::vec3& place = positionOf(vertex); m_vertices[vertex].open > 0 && !isCopy)
                onBorders[{place.x, place.y, place.z}].push_back(vertex);
        }
        std::vector<bool> isDisputed(m_net.vertices);
        const auto differ = [&](Net::Index a, Net::Index b) { return m_vertices[a].hash != m_vertices[b].hash; };
        for (const auto& [place, vertices] : onBorders) {
            const bool anyDiffer = std::ranges::adjacent_find(vertices, differ) != vertices.end();
            for (const Net::Index vertex : vertices)
                isDisputed[vertex] = anyDiffer;
        }
        return isDisputed;
    }

    Net& m_net;
    const WeldedSurface& m_welded;
    std::span<const std::uint32_t> m_placeOf;
    std::vector<Vertex> m_vertices;
    /// Of corners.
    DisjointSets m_fans;
};

} // namespace

QuadCage::QuadCage(const MeshGroup& group, const WeldedSurface& welded, int netCount, const JobControl& job)
    : placeOf(identityMap(welded.positions.size()))
{
    Polygons all;
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const Polygons& own = outlines.emplace_back(outlinesOf(*group.meshes[member]));
        firstCorner.push_back(all.corners.size());
        for (const std::uint32_t vertex : own.corners)
            all.corners.push_back(welded.places.groupOf[welded.firstVertex[member] + vertex]);
        for (const std::uint32_t end : std::span(own.starts).subspan(1))
            all.starts.push_back(std::uint32_t(firstCorner.back() + end));
    }
    if (const Groups twins = findTwinFaces(all); twins.first.size() < all.size()) {
        standIns = findStandIns(all, twins);
        partTwinFaces(all, twins, placeOf);
    }
    CreaseFinder(nets.emplace_back(all, placeOf.size()), welded, placeOf).run(welded.marked(group.pinned));
    while (std::ssize(nets) < netCount)
        nets.push_back(nets.back().split(job));
}

QuadCage::StandIn QuadCage::standInFor(Net::Index corner, int level) const
{
    if (standIns.empty())
        return {corner, false};
    if (level == 0)
        return standIns[corner];
    const auto [quad, isReversed] = standInFor(corner / 4, level - 1);
    return {4 * quad + (isReversed ? 0 - corner : corner) % 4, isReversed};
}

Buffer<glm::vec3> QuadCage::refine(std::span<const glm::vec3> values, int level, Rules rules,
                                   const JobControl& job) const
{
    Buffer<glm::vec3> points(placeOf.size());
    std::ranges::transform(placeOf, points.begin(), [&](std::uint32_t place) { return values[place]; });
    for (int step = 0; step < level; ++step) {
        // The last level is three quarters of the work.
        const JobControl part = step + 1 == level ? job : withoutProgress(job);
        points =
            rules == Rules::Smooth ? splitSmoothly(nets[step], points, part) : splitFlatly(nets[step], points, part);
    }
    return points;
}

} // namespace tessera::inline subdivision
