#include "planet/scenic_spot.h"

#include "base/globe.h"
#include "base/parallel.h"
#include "planet/tectonic/riverside.h"
#include "planet/terrain/biome.h"
#include "planet/terrain/paint.h"

#include <algorithm>
#include <numbers>

namespace tessera::planet {
namespace {

constexpr int headings = 8;
constexpr int distances = 16;
constexpr std::size_t candidates = 40000;

/// Evenly spread, and rounded so that the spot can be typed.
glm::dvec2 candidatePlace(const ElevationMap& map, std::size_t index)
{
    const glm::dvec2 place(84.0 * double(index) / candidates - 42,
                           std::remainder(double(index) * 360 / std::numbers::phi, 360));
    if (!map.isRegional())
        return glm::round(place * 100.0) / 100.0;
    const glm::dvec2 inside = glm::mix(glm::dvec2(map.south, map.west), glm::dvec2(map.north, map.east),
                                       0.5 + 0.7 * place / glm::dvec2(84, 360));
    return glm::round(glm::dvec2(inside.x, std::remainder(inside.y, 360)) * 1e5) / 1e5;
}

/// How good the best view from a place is, and which way that faces.
std::pair<double, double> bestView(const Terrain& terrain, const glm::dvec2& place, const Ground& here)
{
    const glm::dvec3 up = directionOf(place);
    std::array<glm::dvec3, headings * distances> directions{};
    std::array<Ground, headings * distances> ground{};
    const auto angleTo = [&](int step) {
        return std::min(0.9 / terrain.mountainFrequency, 0.4) * std::pow(0.72, step) *
               (step < 12 ? 1 : std::pow(0.25, step - 11));
    };
    for (int at = 0; at < headings * distances; ++at) {
        const int heading = at / distances * 360 / headings;
        directions[at] = glm::normalize(up + bearingAt(place, heading) * angleTo(at % distances));
    }
    terrain.sample(directions, ground, 3000 * terrain.mountainFrequency);

    std::pair best(-HUGE_VAL, 0.0);
    for (int heading = 0; heading < headings; ++heading) {
        double skyline = -1;
        double foreground = -1;
        double peak = -1;
        for (int step = 0; step < distances; ++step) {
            const double height = ground[heading * distances + step].height;
            const double rise =
                (terrain.radiusOf(height) / terrain.radiusOf(here.height) - 1) / angleTo(step) - angleTo(step) / 2;
            if (step < 5 && rise > skyline) {
                skyline = rise;
                peak = height;
            } else if (step >= 6) {
                foreground = std::max(foreground, step < 12 ? rise : std::abs(rise));
            }
        }
        // Ground that falls away in front opens the view, and ground that leans to one side spoils it.
        const auto beside = [&](int turn) {
            return terrain.radiusOf(ground[(heading + turn) % headings * distances + distances - 1].height);
        };
        foreground =
            std::max(foreground, 0.5 * std::abs(beside(2) / beside(headings - 2) - 1) / angleTo(distances - 1));
        best = std::max(best, {2 * std::min(skyline, 0.36 - skyline) - 1.5 * std::max(foreground, 0.02) +
                                   0.5 * std::min(peak, 0.65),
                               heading * 360.0 / headings});
    }
    return best;
}

/// Whether the ground is open and pleasant to stand on. Where all is alike, a sample of it will do.
bool isInviting(const Terrain& terrain, const glm::dvec3& direction, Ground ground, bool inSample)
{
    const PlanetOptions& options = terrain.options;
    const double altitude = ground.height - std::max(options.seaLevel, 0.0);
    if (altitude <= 0.03 || altitude >= 0.19)
        return false;
    if (options.preset == PlanetPreset::Moon || options.colorMap.pixels)
        return inSample;
    if (options.preset == PlanetPreset::Desert)
        return ground.rugged > 0.15F;
    if (options.preset == PlanetPreset::Tectonic)
        return inSample && ground.rugged > 0.3F;
    if (options.preset == PlanetPreset::Terran) {
        ground.woods += 0.25F; // to keep clear of a forest's edge
        const Biome biome = biomeAt(terrain, direction, ground, 0.1F);
        return biome.green > 0.8F && biome.forest == 0 && biome.cold < 0.5F;
    }
    const glm::vec3 color = paint(terrain, direction, ground, 0, 1).land;
    return color.g > 0.41F && color.g > 1.1F * color.r;
}

} // namespace

ScenicSpot findScenicSpot(const Terrain& terrain, const JobControl& job)
{
    const auto* tectonic = dynamic_cast<const TectonicLand*>(&terrain.land());
    if (const auto riverside = tectonic ? findRiverside(terrain, *tectonic, job) : std::nullopt)
        return *riverside;
    std::vector<glm::dvec2> places;
    std::vector<glm::dvec3> directions;
    for (std::size_t index = 0; index < candidates; ++index)
        directions.push_back(directionOf(places.emplace_back(candidatePlace(terrain.options.elevation, index))));
    std::vector<Ground> ground(candidates);
    // So many points that are far apart would each need a network of their own.
    terrain.sample(directions, ground, (tectonic ? 1 : 3000) * terrain.mountainFrequency);

    const double sea = terrain.options.seaLevel;
    std::vector<std::pair<double, double>> views(candidates);
    parallelForEach(
        candidates, job,
        [&](std::size_t index) {
            const double height = ground[index].height;
            const bool inviting = isInviting(terrain, directions[index], ground[index], index % 8 == 0);
            views[index] = inviting ? bestView(terrain, places[index], ground[index])
                                    : std::pair(height > sea ? -1e8 - height : -1e9, 0.0);
        },
        256);
    const auto best = std::ranges::max_element(views);
    return {places[std::size_t(best - views.begin())], best->second};
}

} // namespace tessera::planet
