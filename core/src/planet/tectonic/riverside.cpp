#include "planet/tectonic/riverside.h"

#include "base/globe.h"
#include "base/parallel.h"
#include "planet/tectonic/climate.h"
#include "planet/terrain/biome.h"
#include "planet/terrain/ease.h"
#include "planet/terrain/weather.h"

namespace tessera::planet {
namespace {

struct RatedSpot {
    double score = -HUGE_VAL;
    ScenicSpot spot;
};

/// The cells whose large river runs through the steepest land that is mild, green and sunny.
std::vector<std::size_t> bestValleys(const Geography& geography, const PlanetOptions& options, float leastFlow)
{
    constexpr std::size_t most = 12;
    std::vector<std::pair<float, std::size_t>> rated;
    for (std::size_t cell = 0; cell < geography.nodes.size(); ++cell) {
        const RiverNode& node = geography.nodes[cell];
        const Region& region = geography.regions[cell];
        if (node.flow < leastFlow || node.isLake || node.height < 10 ||
            node.height < options.seaLevel * reliefMetres + 10)
            continue;
        const float degrees = temperatureAt(options.temperature, node.place.y, node.height);
        rated.emplace_back(0.045F * std::abs(degrees - 5) + 0.5F * ease(0.8F, 0.3F, region.rain) +
                               0.2F * ease(1e4F, 1e5F, node.flow) - region.steepness,
                           cell);
    }
    const auto keepBest = [&](std::size_t count) {
        count = std::min(count, rated.size());
        std::ranges::partial_sort(rated, rated.begin() + std::ptrdiff_t(count));
        rated.resize(count);
    };
    keepBest(blockSize);
    // A few clouds should be above, and none of the land around lost under them on the way down.
    std::vector<PointBlock> around(9);
    for (std::size_t at = 0; at < rated.size(); ++at) {
        const glm::dmat3 frame = frameAt(placeOf(geography.nodes[rated[at].second].place));
        for (int step = 0; step < 9; ++step) {
            const glm::dvec2 away = 0.04 * glm::dvec2(glm::ivec2(step % 3, step / 3) - 1);
            setVector(around[step], at, glm::normalize(frame * glm::dvec3(away.x, 1, away.y)));
        }
    }
    for (const NoiseBlock& cloudy : cloudinessAt(options.seed, around)) {
        for (std::size_t at = 0; at < rated.size(); ++at)
            rated[at].first += float(std::abs(cloudy[at] + 0.45)) / 6;
    }
    keepBest(most);
    std::vector<std::size_t> cells;
    std::transform(rated.begin(), rated.end(), std::back_inserter(cells), [](const auto& pair) { return pair.second; });
    return cells;
}

/// Far mountains should fill the lower half of the sky, with water and no wood or bank in front.
double rateView(const Terrain& terrain, const ScenicSpot& spot, double metres)
{
    constexpr std::size_t rays = 3;
    constexpr std::size_t steps = 20;
    std::array<glm::dvec3, rays * steps + 1> directions{};
    std::array<Ground, directions.size()> ground{};
    const auto distanceAt = [](std::size_t step) { return 15 * std::pow(1.44, double(step)); };
    const glm::dvec3 up = directions.back() = directionOf(spot.place);
    for (std::size_t ray = 0; ray < rays; ++ray) {
        const glm::dvec3 ahead = bearingAt(spot.place, spot.heading + 22 * (double(ray) - 1));
        for (std::size_t step = 0; step < steps; ++step)
            directions[ray * steps + step] = glm::normalize(up + ahead * (distanceAt(step) / metres));
    }
    terrain.sample(directions, ground, metres / 20);
    const Ground& here = ground.back();
    if (here.toWater * metres < 1 || here.height <= terrain.options.seaLevel)
        return -HUGE_VAL;

    double score = 0;
    for (std::size_t ray = 0; ray < rays; ++ray) {
        double skyline = 0;
        double peak = 0;
        for (std::size_t step = 0; step < steps; ++step) {
            const Ground& there = ground[ray * steps + step];
            const double height = (there.height - here.height) * reliefMetres;
            if (height / distanceAt(step) > skyline) {
                skyline = height / distanceAt(step);
                peak = height;
            }
            const float forest = biomeAt(terrain, up, there, 0.05F).forest;
            score += step < 7 ? (there.toWater < 0 ? 0.03 : -0.12 * forest) : step < 12 ? 0.02 * forest : 0;
        }
        score += (ray == 1 ? 2 : 1) * (3 * std::min(skyline, 0.56 - skyline) + peak / 2500);
    }
    return score;
}

RatedSpot bestBankOf(const Terrain& terrain, const TectonicLand& land, const Reach& reach)
{
    const double metres = land.rivers().geography.metresPerRadian();
    const glm::dvec3 middle = glm::normalize(glm::dvec3(reach.from) + glm::dvec3(reach.to));
    const glm::dvec3 along = glm::normalize(glm::dvec3(reach.to - reach.from));
    const glm::dvec3 onRiver = land.placeOnLand(middle);
    RatedSpot best;
    for (const double side : {-1.0, 1.0}) {
        const glm::dvec3 bank = land.placeOnLand(
            glm::normalize(middle + glm::cross(middle, along) * (side * (reach.channel() + 4) / metres)));
        // Rounded, so that the spot can be typed.
        const glm::dvec2 place = glm::round(placeOf(bank) * 1e5) / 1e5;
        const glm::dvec3 toRiver = (onRiver - bank) * frameAt(place);
        for (const double turn : {-85.0, -65.0, 65.0, 85.0}) {
            const ScenicSpot spot{
                place, std::round(std::remainder(glm::degrees(std::atan2(toRiver.x, -toRiver.z)) + turn, 360))};
            if (const double score = rateView(terrain, spot, metres); score > best.score)
                best = {score, spot};
        }
    }
    return best;
}

} // namespace

std::optional<ScenicSpot> findRiverside(const Terrain& terrain, const TectonicLand& land, const JobControl& job)
{
    const RiverNetwork& rivers = land.rivers();
    std::vector<Reach> reaches;
    // On a dry planet, a stream or an empty bed has to do.
    const float leastFlow =
        std::min(400.0F, 0.01F * std::ranges::max(rivers.geography.nodes, {}, &RiverNode::flow).flow);
    for (const std::size_t cell : bestValleys(rivers.geography, terrain.options, leastFlow)) {
        const auto reachesAt = [&](int level, const glm::vec3& place) {
            return rivers.reachesOf(level, facePointOf(place).cellOf(rivers.blocksAcross(level)));
        };
        const auto isWide = [&](const Reach& reach) { return reach.flowAtTop >= 0.42F * leastFlow && reach.lake == 0; };
        // The ends of a coarse reach stay on the river at every level.
        std::vector<Reach> coarse;
        std::ranges::copy_if(reachesAt(1, rivers.geography.nodes[cell].place), std::back_inserter(coarse), isWide);
        for (const Reach& above : coarse) {
            for (const Reach& reach : reachesAt(finestRiverLevel, above.to)) {
                if (isWide(reach) && reach.to == above.to && reach.flowAtBottom == above.flowAtBottom)
                    reaches.push_back(reach);
            }
        }
    }
    std::vector<RatedSpot> rated(reaches.size() + 1);
    parallelForEach(
        reaches.size(), job, [&](std::size_t index) { rated[index] = bestBankOf(terrain, land, reaches[index]); }, 4);
    const RatedSpot best = std::ranges::max(rated, {}, &RatedSpot::score);
    return best.score > -HUGE_VAL ? std::optional(best.spot) : std::nullopt;
}

} // namespace tessera::planet
