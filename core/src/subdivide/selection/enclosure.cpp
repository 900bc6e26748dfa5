// A wall of a bore or a slot looks straight at another wall. A floor has walls on two opposite sides of it. Rays find
// both. A facet is then decided as a whole where that can be, so that the relief has no stray holes or specks.

#include "subdivide/selection/enclosure.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/normals.h"

#include <map>
#include <numbers>
#include <utility>

namespace tessera::inline subdivision {
namespace {

enum class Sight : std::uint8_t { Open, BetweenWalls, Opposed };

/// How far from its face a ray starts. The model's longest side is 1.
constexpr double rayOffset = 2e-5;
constexpr float rayLength = 2;

class Looker {
public:
    Looker(const SmoothRegions& regions, double gap) : m_regions(regions), m_gap(gap) {}

    /// `tilt` is that of the rays that look for walls to the sides, from the normal.
    [[nodiscard]] Sight from(const FaceSample& sample, double tilt) const
    {
        const glm::dvec3 normal = m_regions.flatNormalOf(sample.face);
        const glm::dvec3 position = m_regions.positionOf(sample.face, sample.weights);
        if (isOpposed(sample.face, position, normal))
            return Sight::Opposed;
        const glm::dvec3 first =
            unitOrZero(glm::cross(normal, std::abs(normal.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1)));
        const glm::dvec3 second = glm::cross(normal, first);
        for (const glm::dvec3& side :
             {first, second, (first + second) / std::numbers::sqrt2, (first - second) / std::numbers::sqrt2}) {
            const auto meetsWall = [&](double way) {
                const glm::dvec3 direction = normal * std::cos(tilt) + side * (way * std::sin(tilt));
                const auto hit =
                    firstHit(sample.face, position + normal * rayOffset, direction, TriangleTree::Sides::Front);
                return hit && glm::dot(m_regions.flatNormalOf(hit->triangle), side) * way < -0.5;
            };
            if (meetsWall(1) && meetsWall(-1))
                return Sight::BetweenWalls;
        }
        return Sight::Open;
    }

private:
    [[nodiscard]] bool isOpposed(std::uint32_t face, const glm::dvec3& position, const glm::dvec3& normal) const
    {
        // From just behind its own face, the ray meets one that touches it too.
        const auto wall = firstHit(face, position - normal * rayOffset, normal, TriangleTree::Sides::Front);
        if (wall && glm::dot(m_regions.flatNormalOf(wall->triangle), normal) < -0.7)
            return true;
        // One that leaves a solid has started inside it.
        const auto any =
            m_regions.tree().firstHit({position + normal * rayOffset, normal, 0, rayLength}, TriangleTree::Sides::Both);
        return any && glm::dot(m_regions.flatNormalOf(any->triangle), normal) > 0.01;
    }

    /// It passes through the other objects on a plate.
    [[nodiscard]] std::optional<TriangleTree::Hit>
    firstHit(std::uint32_t face, const glm::dvec3& origin, const glm::dvec3& direction, TriangleTree::Sides sides) const
    {
        constexpr int mostPassed = 3;
        TriangleTree::Segment segment{origin, direction, 0, rayLength};
        for (int passed = 0; passed < mostPassed; ++passed) {
            const auto hit = m_regions.tree().firstHit(segment, sides);
            if (!hit || hit->along <= m_gap || m_regions.pieceOf(hit->triangle) == m_regions.pieceOf(face))
                return hit;
            segment.from = hit->along + float(rayOffset);
        }
        return std::nullopt;
    }

    const SmoothRegions& m_regions;
    double m_gap;
};

bool isHollowAt(const SmoothRegions& regions, std::size_t side)
{
    const glm::dvec3 across = regions.positionOf(regions.surface.around(side) / 3, glm::dvec3(1.0 / 3)) -
                              glm::dvec3(regions.surface[side / 3].corners[int(side % 3)]);
    return glm::dot(across, regions.flatNormalOf(side / 3)) > 0;
}

struct FacetTally {
    double area = 0;
    double opposed = 0;
    double betweenWalls = 0;
    int faces = 0;
    bool isEnclosed = false;
};

/// For each face: the band of facets that hollow edges join it to.
Buffer<std::uint32_t> findBands(const SmoothRegions& regions)
{
    const RestSurface& surface = regions.surface;
    DisjointSets joined(surface.size());
    for (std::size_t side = 0; side < 3 * surface.size(); ++side) {
        if (surface[side / 3].isSmooth[side % 3] && isHollowAt(regions, side))
            joined.join(regions.facetOf(side / 3), regions.facetOf(surface.around(side) / 3));
    }
    Buffer<std::uint32_t> bands;
    for (std::size_t face = 0; face < surface.size(); ++face)
        bands.push_back(joined.leader(regions.facetOf(face)));
    return bands;
}

/// A countersink is too open for rays. It is a band that is hollow all over, and turns by half a circle or more.
void encloseCones(const SmoothRegions& regions, std::vector<FacetTally>& facets)
{
    struct Bends {
        double hollow = 0;
        double bulging = 0;
        double area = 0;
        double largestFacet = 0;
    };
    const RestSurface& surface = regions.surface;
    double machined = 0;
    for (const FacetTally& facet : facets)
        machined += facet.faces > 1 ? facet.area : 0;
    // A scan is full of dents that are hollow all over.
    if (machined < 0.3 * regions.area())
        return;
    const Buffer<std::uint32_t> bands = findBands(regions);
    std::vector<Bends> ofBands(surface.size());
    for (std::size_t side = 0; side < 3 * surface.size(); ++side) {
        const std::size_t face = side / 3;
        Bends& bends = ofBands[bands[face]];
        bends.area += surface[face].area / 3;
        bends.largestFacet = std::max(bends.largestFacet, facets[regions.facetOf(face)].area);
        if (const std::size_t other = surface.around(side) / 3;
            surface[face].isSmooth[side % 3] && other > face && bands[other] == bands[face])
            (isHollowAt(regions, side) ? bends.hollow : bends.bulging) +=
                angleBetween(regions.flatNormalOf(face), regions.flatNormalOf(other));
    }
    for (std::size_t face = 0; face < surface.size(); ++face) {
        const Bends& bends = ofBands[bands[face]];
        facets[regions.facetOf(face)].isEnclosed |=
            bends.hollow > 3 && bends.bulging < 0.2 * bends.hollow && bends.largestFacet < 0.25 * bends.area;
    }
}

/// A seat that is only half a bore is open at its lips, but is one hollow with the facets that are enclosed. Only CAD
/// has facets of several faces, so this does not run on over a scan.
void spreadOverHollows(const SmoothRegions& regions, std::vector<FacetTally>& facets)
{
    const RestSurface& surface = regions.surface;
    std::multimap<std::uint32_t, std::uint32_t> hollowNeighbours;
    for (std::size_t side = 0; side < 3 * surface.size(); ++side) {
        const std::size_t other = surface.around(side) / 3;
        const std::uint32_t from = regions.facetOf(side / 3);
        const std::uint32_t to = regions.facetOf(other);
        if (from == to || !surface[side / 3].isSmooth[side % 3] || facets[from].faces < 2 || facets[to].faces < 2 ||
            facets[to].area > 2 * facets[from].area)
            continue;
        if (isHollowAt(regions, side))
            hollowNeighbours.emplace(from, to);
    }
    std::vector<std::uint32_t> pending;
    for (std::uint32_t facet = 0; facet < facets.size(); ++facet) {
        if (facets[facet].isEnclosed)
            pending.push_back(facet);
    }
    while (!pending.empty()) {
        const auto [first, end] = hollowNeighbours.equal_range(pending.back());
        pending.pop_back();
        for (auto next = first; next != end; ++next) {
            if (!std::exchange(facets[next->second].isEnclosed, true))
                pending.push_back(next->second);
        }
    }
}

} // namespace

Enclosure findEnclosure(const SmoothRegions& regions, const std::vector<bool>& faces, double spacing, double gap,
                        const JobControl& job)
{
    const std::size_t count = regions.surface.size();
    std::vector<FacetTally> facets(count);
    for (std::size_t face = 0; face < count; ++face) {
        facets[regions.facetOf(face)].area += regions.surface[face].area;
        ++facets[regions.facetOf(face)].faces;
    }
    const std::vector<FaceSample> samples = regions.samplesOn(faces, spacing);
    const Looker looker(regions, gap);
    Buffer<Sight> sights(samples.size());
    const auto look = [&](std::size_t index) {
        // A shallow pocket is made on purpose, while a sculpture is full of folds.
        const bool isMachined = facets[regions.facetOf(samples[index].face)].faces > 1;
        sights[index] = looker.from(samples[index], glm::radians(isMachined ? 72.0 : 40.0));
    };
    parallelForEach(samples.size(), job, look, 256);

    for (std::size_t index = 0; index < samples.size(); ++index) {
        FacetTally& facet = facets[regions.facetOf(samples[index].face)];
        facet.opposed += sights[index] == Sight::Opposed ? samples[index].area : 0;
        facet.betweenWalls += sights[index] == Sight::BetweenWalls ? samples[index].area : 0;
    }
    for (FacetTally& facet : facets)
        facet.isEnclosed = facet.opposed > 0.3 * facet.area || facet.opposed + facet.betweenWalls > 0.5 * facet.area;
    encloseCones(regions, facets);
    spreadOverHollows(regions, facets);

    Enclosure enclosure{std::vector<bool>(count)};
    for (std::size_t face = 0; face < count; ++face)
        enclosure.isEnclosed[face] = facets[regions.facetOf(face)].isEnclosed;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (sights[index] == Sight::Opposed && !enclosure.isEnclosed[samples[index].face])
            enclosure.samples.push_back(samples[index]);
    }
    return enclosure;
}

} // namespace tessera::inline subdivision
