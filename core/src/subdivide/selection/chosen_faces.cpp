#include "subdivide/selection/chosen_faces.h"

#include "base/parallel.h"
#include "base/text.h"
#include "mesh/normals.h"
#include "subdivide/selection/enclosure.h"

#include <tessera/error.h>

namespace tessera::inline subdivision {
namespace {

/// For each region.
std::vector<bool> regionsAt(const SmoothRegions& regions, std::span<const FaceSample> places)
{
    std::vector<bool> isMet(regions.surface.size());
    for (const FaceSample& place : places)
        isMet[regions.regionOf(place.face)] = true;
    return isMet;
}

std::vector<FaceSample> onSurface(const SmoothRegions& regions, std::span<const glm::dvec3> places)
{
    std::vector<FaceSample> found;
    for (const glm::dvec3& place : places) {
        if (const std::optional<FaceSample> nearest = regions.nearestTo(place))
            found.push_back(*nearest);
    }
    return found;
}

/// For each region: whether it is narrower than that everywhere.
std::vector<bool> findNarrow(const SmoothRegions& regions, const std::vector<bool>& faces, double width, double spacing,
                             const JobControl& job)
{
    const RestSurface& surface = regions.surface;
    std::vector<double> areas(surface.size());
    std::vector<double> outlines(surface.size());
    Buffer<glm::vec3> ends;
    Buffer<glm::uvec3> edges;
    std::vector<std::uint32_t> regionOfEdge;
    for (std::size_t side = 0; side < 3 * surface.size(); ++side) {
        const RestSurface::Face& face = surface[side / 3];
        const std::uint32_t region = regions.regionOf(side / 3);
        areas[region] += face.area / 3;
        if (face.isSmooth[side % 3] || face.area == 0)
            continue;
        edges.push_back(std::uint32_t(ends.size()) + glm::uvec3(0, 1, 1));
        ends.push_back(face.corners[int(side % 3)]);
        ends.push_back(face.corners[int((side + 1) % 3)]);
        outlines[region] += glm::distance(ends.end()[-2], ends.end()[-1]);
        regionOfEdge.push_back(region);
    }
    // This is the width of a strip. Any other shape may have a wider place, which the samples look for.
    std::vector<bool> isNarrow(surface.size());
    std::vector<bool> isInDoubt(surface.size());
    for (std::size_t region = 0; region < surface.size(); ++region)
        isNarrow[region] = 2 * areas[region] < width * outlines[region];
    for (std::size_t face = 0; face < surface.size(); ++face)
        isInDoubt[face] =
            faces[face] && isNarrow[regions.regionOf(face)] && areas[regions.regionOf(face)] > 0.75 * width * width;
    if (edges.empty())
        return isNarrow;
    const TriangleTree tree(ends, edges, job);
    std::size_t done = 0;
    for (const FaceSample& sample : regions.samplesOn(isInDoubt, spacing)) {
        if (++done % 4096 == 0)
            checkpoint(job, 0);
        const std::uint32_t region = regions.regionOf(sample.face);
        const auto isOwn = [&](std::uint32_t edge) { return regionOfEdge[edge] == region; };
        if (isNarrow[region])
            isNarrow[region] =
                tree.nearest(regions.positionOf(sample.face, sample.weights), 0, 0, isOwn, width / 2).distance <
                width / 2;
    }
    return isNarrow;
}

} // namespace

void validate(const Selection& selection)
{
    if (std::max({selection.picks.size(), selection.skips.size(), selection.facing.size(), selection.dabs.size()}) >
        mostSelectionSteps)
        throw LimitError("The selection passes the limit of " + groupDigits(mostSelectionSteps) +
                         " steps of one kind. Start it again.");
    const auto isPlace = [](const glm::dvec3& place) { return glm::length(place) < 1e30; };
    const auto isDirection = [&](const Selection::Direction& one) {
        return isPlace(one.towards) && one.towards != glm::dvec3(0) && one.degrees >= 0 && one.degrees <= 180;
    };
    const auto isDab = [&](const Selection::Dab& dab) {
        return isPlace(dab.centre) && dab.radius > 0 && dab.radius < 1e30;
    };
    if (!std::ranges::all_of(selection.picks, isPlace) || !std::ranges::all_of(selection.skips, isPlace))
        throw OptionError("A place to pick or to skip must be finite.");
    if (!std::ranges::all_of(selection.facing, isDirection))
        throw OptionError("A direction to face must have a length, and an angle from 0 to 180 degrees.");
    if (!std::ranges::all_of(selection.dabs, isDab))
        throw OptionError("A dab of the brush must have a finite place, and a radius above 0.");
}

ChosenFaces chooseFaces(const SmoothRegions& regions, const Selection& selection, const JobControl& job)
{
    const RestSurface& surface = regions.surface;
    ChosenFaces chosen{.isChosen = std::vector<bool>(surface.size()), .picks = onSurface(regions, selection.picks)};
    const std::vector<bool> isPicked = regionsAt(regions, chosen.picks);
    const std::vector<bool> isSkipped = regionsAt(regions, onSurface(regions, selection.skips));
    const bool startsWhole = selection.picks.empty() && (selection.dabs.empty() || selection.dabs[0].erases ||
                                                         !selection.facing.empty() || !selection.skips.empty());
    std::vector<std::pair<glm::dvec3, double>> cones;
    cones.reserve(selection.facing.size());
    for (const auto& [towards, degrees] : selection.facing)
        cones.emplace_back(glm::normalize(glm::dmat3(surface.frame()) * towards),
                           std::cos(glm::radians(degrees)) - 1e-6);
    for (std::size_t face = 0; face < surface.size(); ++face) {
        if (face % 4096 == 0)
            checkpoint(job, 0);
        const auto facesIt = [&](const auto& cone) {
            return glm::dot(regions.flatNormalOf(face), cone.first) >= cone.second;
        };
        const std::uint32_t region = regions.regionOf(face);
        chosen.isChosen[face] = selection.isInverted != ((startsWhole || isPicked[region]) && !isSkipped[region] &&
                                                         (cones.empty() || std::ranges::any_of(cones, facesIt)));
    }
    for (const auto& [centre, radius, erases] : selection.dabs) {
        if (const std::optional<FaceSample> at = regions.nearestTo(centre))
            chosen.dabs.push_back({regions.positionOf(at->face, at->weights), surface.normalAt(at->face, at->weights),
                                   float(std::min(radius / surface.unit(), 4.0)), erases != selection.isInverted});
    }
    if (selection.isInverted)
        chosen.picks.clear();
    return chosen;
}

void keepOutside(const SmoothRegions& regions, const OutsideRule& rule, ChosenFaces& chosen, const JobControl& job)
{
    const std::size_t faces = regions.surface.size();
    const std::vector<bool> isPicked = regionsAt(regions, chosen.picks);
    const std::vector<bool> isNarrow =
        findNarrow(regions, chosen.isChosen, rule.leastWidth, rule.spacing, withoutProgress(job));
    for (std::size_t face = 0; face < faces; ++face)
        chosen.isChosen[face] =
            chosen.isChosen[face] && (isPicked[regions.regionOf(face)] || !isNarrow[regions.regionOf(face)]);

    Enclosure enclosure = findEnclosure(regions, chosen.isChosen, rule.spacing, rule.gap, job);
    std::vector<FaceSample> inside = chosen.picks;
    std::erase_if(inside, [&](const FaceSample& pick) { return !enclosure.isEnclosed[pick.face]; });
    const std::vector<bool> staysWhole = regionsAt(regions, inside);
    for (std::size_t face = 0; face < faces; ++face)
        chosen.isChosen[face] =
            chosen.isChosen[face] && (staysWhole[regions.regionOf(face)] || !enclosure.isEnclosed[face]);
    std::erase_if(enclosure.samples,
                  [&](const FaceSample& sample) { return staysWhole[regions.regionOf(sample.face)]; });
    chosen.holes = std::move(enclosure.samples);
}

} // namespace tessera::inline subdivision
