#include "subdivide/relief/relief_layout.h"

#include "base/parallel.h"
#include "mesh/normals.h"
#include "subdivide/options.h"
#include "subdivide/relief/displacement.h"
#include "subdivide/relief/headroom.h"

#include <tessera/error.h>

namespace tessera::inline subdivision {
namespace {

/// Of heights from the first to the second.
ReliefExtent extentOf(const glm::dvec2& heights)
{
    return {std::max({heights.x, heights.y, 0.0}), std::max({-heights.x, -heights.y, 0.0})};
}

/// Adds the places that a negative volume cuts away to the holes.
void keepHolesOpen(const SmoothRegions& regions, const Mesh* negatives, double spacing, ChosenFaces& chosen,
                   const JobControl& job)
{
    if (!negatives || negatives->triangles.empty())
        return;
    Buffer<glm::vec3> positions;
    for (const glm::vec3& position : negatives->positions)
        positions.push_back(regions.surface.frame() * glm::dvec4(position, 1));
    const TriangleTree tree(positions, negatives->triangles, job);
    const std::vector<FaceSample> samples = regions.samplesOn(chosen.isChosen, spacing);
    Buffer<std::uint8_t> isCut(samples.size());
    const auto look = [&](std::size_t index) {
        // From a little below, as one may end flush with the surface. A ray from within first meets a back.
        const glm::dvec3 normal = regions.flatNormalOf(samples[index].face);
        const glm::dvec3 from = regions.positionOf(samples[index].face, samples[index].weights) - 1e-4 * normal;
        const auto hit = tree.firstHit({from, normal, 0, 100}, TriangleTree::Sides::Both);
        isCut[index] = hit && glm::dot(areaNormal(positions, negatives->triangles[hit->triangle]), normal) > 0 ? 1 : 0;
    };
    parallelForEach(samples.size(), withoutProgress(job), look, 256);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (isCut[index] != 0)
            chosen.holes.push_back(samples[index]);
    }
}

} // namespace

ReliefLayout::ReliefLayout(const SmoothRegions& regions, const SubdivideOptions& options, const JobControl& job)
{
    const Displacement& displacement = *options.displacement;
    const double unit = regions.surface.unit();
    height = heightOf(displacement, regions.surface.faces.model) / unit;
    const double reach = std::abs(height) * furthestValueOf(displacement);
    if (!(reach <= 1e6 && reach * unit < 1e30))
        throw LimitError("The relief would be over a million times the model's size. Give a lower height.");

    constexpr double mostSamples = 2e5;
    const double usualWidth = std::max(marginPerHeight * reach, 1e-4);
    const double width = displacement.margin > 0 ? std::max(*displacement.margin / unit, 1e-5) : usualWidth;
    const FaceMask::Margins margins{width,
                                    std::max(0.5 * std::min(usualWidth, 0.05), std::sqrt(regions.area() / mostSamples)),
                                    displacement.margin != 0.0};
    margin = margins.stopsAtEdges ? width : 0;
    untangles = !isSmoothing(options.scheme) || displacement.finestDetail;
    const bool staysOutside = displacement.faces ? displacement.faces == FaceSet::Outside : regions.isSolid();
    // Half of one of a built-in pattern's repeats, or else what it takes to rise to the full height and fall again.
    const double tile = displacement.tile ? std::min(*displacement.tile / unit, 1.0) : 1.0;
    const OutsideRule rule{margins.spacing, 3 * reach, std::max(2 * std::min(width, 0.05), tile / 32)};

    const auto narrow = [&](ChosenFaces chosen) {
        if (staysOutside)
            keepOutside(regions, rule, chosen, job);
        keepHolesOpen(regions, displacement.negativeVolumes.get(), margins.spacing, chosen, job);
        return chosen;
    };
    double lowered = 0;
    if (displacement.map.pixels) {
        const ChosenFaces chosen = narrow(chooseFaces(regions, options.selection, job));
        lowered += lowerToFit(
            regions, extentOf(height * (rangeOf(displacement.map) - displacement.mid)), margins,
            [](const FaceSample&) { return true; }, pattern.emplace(regions, chosen, margins, job), job);
    }
    for (const Stamp& stamp : displacement.stamps) {
        PlacedStamp& placed = stamps.emplace_back(regions, stamp, width, finestTexelOf(displacement) / unit, job);
        const ChosenFaces chosen = narrow(placed.faces());
        lowered += lowerToFit(regions, extentOf(height * rangeOf(placed.map())), margins,
                              std::bind_front(&PlacedStamp::isRaisedAt, &placed),
                              placed.mask.emplace(regions, chosen, margins, job), job);
    }
    loweredShare = lowered > 0 ? std::min(1.0, lowered / regions.area()) : 0;
}

bool ReliefLayout::movesFace(std::size_t face) const
{
    return (pattern && pattern->activeFaces()[face]) || std::ranges::any_of(stamps, [&](const PlacedStamp& stamp) {
               return stamp.reaches({std::uint32_t(face), faceCorners});
           });
}

bool ReliefLayout::stopsAt(std::size_t halfEdge) const
{
    return (!pattern || pattern->stopsAt(halfEdge)) &&
           std::ranges::all_of(stamps, [&](const PlacedStamp& stamp) { return stamp.mask->stopsAt(halfEdge); });
}

} // namespace tessera::inline subdivision
