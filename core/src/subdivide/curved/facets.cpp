#include "subdivide/curved/facets.h"

#include "base/parallel.h"
#include "mesh/normals.h"
#include "model/bounds.h"

namespace tessera::inline subdivision {
namespace {

/// How far a vertex may be off its plane. Text formats often keep only six digits.
double noiseOf(std::span<const glm::vec3> positions)
{
    Box box;
    for (const glm::vec3& position : positions)
        box.add(position);
    return 4 * FLT_EPSILON * glm::length(glm::max(-box.low, box.high)) + 4e-6 * box.longestSide();
}

} // namespace

Facets::Facets(const WeldedSurface& welded, const JobControl& job, Borders wanted)
    : surface(welded), ofTriangles(welded.triangles.size(), none)
{
    // The largest triangle has the surest plane, so it goes first.
    Buffer<std::uint64_t> seeds(ofTriangles.size());
    parallelForEach(seeds.size(), job, [&](std::size_t triangle) {
        const auto size = float(std::sqrt(glm::length(areaNormal(surface.positions, surface.triangles[triangle]))));
        seeds[triangle] = std::uint64_t(~std::bit_cast<std::uint32_t>(size) >> 22) << 32 | triangle;
    });
    std::ranges::stable_sort(seeds, {}, [](std::uint64_t seed) { return seed >> 32; });
    const double noise = noiseOf(surface.positions);
    std::vector<std::uint32_t> members;
    for (const std::uint64_t seed : seeds) {
        if (ofTriangles[std::uint32_t(seed)] == none)
            grow(std::uint32_t(seed), noise, members);
    }
    if (wanted == Borders::Skip)
        return;
    ofHalfEdges = Buffer<std::uint32_t>(3 * ofTriangles.size(), none);
    borders.reserve(std::min(3 * members.size(), 8 * size()));
    std::span<const std::uint32_t> rest = members;
    for (std::size_t facet = 0; facet < size(); ++facet) {
        if (facet % 4096 == 0)
            checkpoint(job, 0);
        addBorders(rest.first(triangleCounts[facet]));
        rest = rest.subspan(triangleCounts[facet]);
    }
}

std::uint32_t Facets::twinOf(std::uint32_t halfEdge) const
{
    const EdgeUse& use = surface.uses[surface.edges.groupOf[halfEdge]];
    return use.isInner(surface.triangles) && !isCollapsed(surface.triangles[halfEdge / 3])
               ? use.halfEdges[0] ^ use.halfEdges[1] ^ halfEdge
               : none;
}

glm::dvec3 Facets::directionOf(const Border& border) const
{
    return unitOrZero(startOf(nextHalfEdge(border.halfEdge)) - startOf(border.halfEdge));
}

glm::dvec3 Facets::outwardOf(const Border& border) const
{
    return glm::cross(directionOf(border), glm::dvec3(normals[facetOf(border)]));
}

/// Makes a facet of the seed and all that lies in its plane, and adds its triangles to `members`.
void Facets::grow(std::uint32_t seed, double noise, std::vector<std::uint32_t>& members)
{
    constexpr double unseenSlope = 1e-3;
    const auto facet = std::uint32_t(size());
    const std::size_t first = members.size();
    const glm::dvec3 origin = startOf(3 * std::size_t(seed));
    glm::dvec3 area = areaNormal(surface.positions, surface.triangles[seed]);
    members.push_back(seed);
    ofTriangles[seed] = facet;
    for (std::size_t next = first; next < members.size() && area != glm::dvec3(0); ++next) {
        const glm::dvec3 normal = glm::normalize(area);
        for (std::uint32_t k = 0; k < 3; ++k) {
            const std::uint32_t twin = twinOf(3 * members[next] + k);
            if (twin == none || ofTriangles[twin / 3] != none)
                continue;
            const double off = std::abs(glm::dot(startOf(previousHalfEdge(twin)) - origin, normal));
            if (off > 8 * noise)
                continue;
            const glm::dvec3 own = areaNormal(surface.positions, surface.triangles[twin / 3]);
            const double facing = glm::dot(own, normal);
            const double base = glm::distance(startOf(twin), startOf(nextHalfEdge(twin)));
            if (facing < -noise * base || (off > noise && glm::length(glm::cross(own, normal)) > unseenSlope * facing))
                continue;
            ofTriangles[twin / 3] = facet;
            members.push_back(twin / 3);
            area += own;
        }
    }
    normals.push_back(unitOrZero(area));
    triangleCounts.push_back(std::uint32_t(members.size() - first));
}

void Facets::addBorders(std::span<const std::uint32_t> members)
{
    const std::uint32_t facet = ofTriangles[members[0]];
    const glm::dvec3 normal = normals[facet];
    thread_local std::vector<std::pair<std::uint32_t, std::uint32_t>> outline;
    outline.clear();
    for (const std::uint32_t triangle : members) {
        for (std::uint32_t halfEdge = 3 * triangle; halfEdge < 3 * triangle + 3; ++halfEdge) {
            const std::uint32_t twin = twinOf(halfEdge);
            if (const std::uint32_t other = twin == none ? none : ofTriangles[twin / 3]; other != facet)
                outline.emplace_back(other, halfEdge);
        }
    }
    std::ranges::sort(outline);

    // The corners that lie furthest out in eight directions stand for a long outline.
    std::array<glm::dvec3, 8> extremes{};
    const std::size_t corners = std::min(outline.size(), extremes.size());
    for (std::size_t k = 0; k < corners; ++k) {
        extremes[k] = startOf(outline[k].second);
        if (outline.size() == corners)
            continue;
        const glm::dvec3 axis =
            unitOrZero(startOf(3 * std::size_t(members[0]) + 1) - startOf(3 * std::size_t(members[0])));
        constexpr std::array<double, 8> steps = {1, 1, 0, -1, -1, -1, 0, 1};
        const glm::dvec3 direction = axis * steps[k] + glm::cross(normal, axis) * steps[(k + 6) % 8];
        for (const auto& [other, halfEdge] : outline) {
            if (glm::dot(startOf(halfEdge) - extremes[k], direction) > 0)
                extremes[k] = startOf(halfEdge);
        }
    }

    const std::size_t first = borders.size();
    float longest = 0;
    for (const auto& [other, halfEdge] : outline) {
        const auto length = float(glm::distance(startOf(halfEdge), startOf(nextHalfEdge(halfEdge))));
        if (borders.size() == first || other == none || borders.end()[-1].other != other) {
            borders.push_back({other, halfEdge, 0, 0, 0});
            longest = 0;
        }
        Border& border = borders.end()[-1];
        border.halfEdge = length > longest ? halfEdge : border.halfEdge;
        border.length += length;
        longest = std::max(longest, length);
        ofHalfEdges[halfEdge] = std::uint32_t(borders.size() - 1);
    }
    for (Border& border : std::span(borders).subspan(first)) {
        const glm::dvec3 outward = outwardOf(border);
        double beyond = 0;
        for (const glm::dvec3& corner : std::span(extremes).first(corners)) {
            const double inward = glm::dot(startOf(border.halfEdge) - corner, outward);
            border.width = std::max(border.width, float(inward));
            beyond = std::max(beyond, -inward);
        }
        hasConcaveOutlines |= outline.size() > 4 && beyond > border.width;
        if (border.other != none)
            border.fold = float(std::atan2(glm::dot(glm::dvec3(normals[border.other]), outward),
                                           glm::dot(glm::dvec3(normals[border.other]), normal)));
    }
    m_firstBorder.push_back(std::uint32_t(borders.size()));
}

} // namespace tessera::inline subdivision
