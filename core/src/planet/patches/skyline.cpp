#include "planet/patches/skyline.h"

#include "planet/patches/bintree.h"

#include <algorithm>
#include <numbers>

namespace tessera::planet {
namespace {

constexpr int bins = 4096;
constexpr double binsPerRadian = bins / (2 * std::numbers::pi);

/// A patch by its bearing from the eye and its angle from the eye at the planet's centre.
struct Footprint {
    /// The angles between which all of it lies.
    double nearest = 0;
    double furthest = 0;
    /// In bins. Every bearing between the first and the last crosses it.
    double first = 0;
    double last = -1;
    /// A line of sight whose slope is below the floor must pass under it, and none above the ceiling can meet it.
    double floor = 0;
    double ceiling = 0;
};

Footprint footprintOf(const TerrainPatch& patch, const glm::dvec3& eye, const glm::dmat3& frame, bool margin)
{
    const glm::dvec3 middle = glm::normalize(patch.bounds.centre) * frame;
    const double bearing = std::atan2(middle.y, middle.x);
    const double angle = std::atan2(glm::length(glm::dvec2(middle)), middle.z);
    double reach = 0;
    glm::dvec2 turns(0);
    // Its sides are great circles, so its corners bound its bearings.
    for (const int corner : patchCorners) {
        const PatchVertex& vertex = patch.vertices[corner];
        const glm::dvec3 direction = glm::normalize(glm::dvec3(vertex.whole) + glm::dvec3(vertex.remainder)) * frame;
        const double turn = std::remainder(std::atan2(direction.y, direction.x) - bearing, 2 * std::numbers::pi);
        turns = {std::min(turns.x, turn), std::max(turns.y, turn)};
        reach = std::max(reach, 1.01 * glm::distance(direction, middle));
    }
    if (reach > 0.1 || angle < 1.5 * reach || angle > 1)
        return {};
    const double height = glm::length(eye);
    const auto slope = [&](double radius, double at) {
        return (radius * std::cos(at) - height) / (radius * std::sin(at));
    };
    const double highest = patch.highest + (margin ? 2 * patch.error : 0);
    // From above a sphere, the slope is greatest on its horizon.
    const double crest = std::clamp(std::acos(std::min(highest / height, 1.0)), angle - reach, angle + reach);
    return {angle - reach,
            angle + reach,
            (bearing + turns.x) * binsPerRadian + bins,
            (bearing + turns.y) * binsPerRadian + bins,
            std::min(slope(patch.lowest, angle - reach), slope(patch.lowest, angle + reach)),
            slope(highest, crest)};
}

} // namespace

std::vector<bool> findHidden(std::span<const TerrainPatch* const> patches, const glm::dvec3& eye, bool margin)
{
    const glm::dvec3 up = glm::normalize(eye);
    const glm::dvec3 side =
        glm::normalize(glm::cross(up, std::abs(up.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0)));
    const glm::dmat3 frame(side, glm::cross(up, side), up);
    std::vector<Footprint> footprints;
    footprints.reserve(patches.size());
    // Going outwards, a patch is tested where it starts, and raises the skyline once it has ended.
    std::vector<std::tuple<double, bool, std::size_t>> events;
    for (const TerrainPatch* patch : patches) {
        if (const Footprint& footprint = footprints.emplace_back(footprintOf(*patch, eye, frame, margin));
            footprint.last > 0) {
            events.emplace_back(footprint.nearest, false, footprints.size() - 1);
            events.emplace_back(footprint.furthest, true, footprints.size() - 1);
        }
    }
    std::ranges::sort(events);
    std::vector<bool> found(patches.size());
    std::vector<double> skyline(bins, -HUGE_VAL);
    for (const auto& [angle, ended, index] : events) {
        const Footprint& footprint = footprints[index];
        bool hidden = !ended;
        for (int bin = int(footprint.first) + ended; bin <= int(footprint.last) - ended; ++bin) {
            double& slope = skyline[bin % bins];
            hidden = hidden && slope > footprint.ceiling;
            slope = ended ? std::max(slope, footprint.floor) : slope;
        }
        if (hidden)
            found[index] = true;
    }
    return found;
}

} // namespace tessera::planet
