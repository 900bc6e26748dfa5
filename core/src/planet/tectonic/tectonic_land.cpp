// The land is made in five steps:
// 1. On a grid of 39 km, plates give continents and shelves, with ranges, plateaus, trenches and island arcs where they
//    meet, and rifts where they part.
// 2. Rain follows the latitude, the distance from the sea and the ranges that lie upwind.
// 3. Every cell drains to the sea, through level lakes where the land is hollow. A larger river has a gentler slope.
// 4. Four finer levels, down to 2.4 km, keep those rivers and grow tributaries uphill from them. At about one point in
//    50,000 along the rivers, one touches another just before they join, and dips into it.
// 5. Slopes rise from the banks of every channel, and the erosion filter cuts gullies into them.
//
// The land around the highest peaks of seeds 1 to 5 was compared with the Alps, from NOAA's ETOPO5 for the widest
// square and NASA's SRTM for the others, both smoothed alike. Drainage density is the length of the channels that drain
// more than 500, 1 and 0.25 km², in km for each km².
//
//     Square   Median slope   In the Alps   Drainage density   In the Alps
//     500 km   2.2° to 4.6°   1.4°          0.030 to 0.035     0.030
//     50 km    32° to 37°     27°           0.53 to 0.61       0.55
//     5 km     33° to 38°     25°           0.74 to 1.11       1.17

#include "planet/tectonic/tectonic_land.h"

#include "base/parallel.h"
#include "planet/tectonic/dice.h"
#include "planet/tectonic/valleys.h"
#include "planet/terrain/gullies.h"
#include "planet/terrain/shapes.h"

#include <numeric>

namespace tessera::planet {
namespace {

/// How far the levels after each one raise land of steepness 1, on the whole. Without it, land that is seen from afar
/// would be lower, and so have other coasts and less snow.
constexpr std::array<float, finestRiverLevel + 1> riseToCome = {2000, 1250, 680, 205, 0};

/// The sea is deeper than any drowned valley from the first depth to the second, where no channel is left.
double openWater(const Region& region)
{
    return ease(-200.0, -600.0, double(region.height));
}

} // namespace

/// Points that are worked on together, and what is known of them so far. Heights are in metres.
struct TectonicLand::Block {
    using Floats = Valleys::Floats;

    PointBlock points;
    std::size_t count;
    double finest;
    std::array<Region, blockSize> regions{};
    Valleys valleys{};
    /// As Ground has them.
    Floats grain{};
    std::array<Floats, 4> patterns{};
    Floats ridge{};
    Floats dunes{};
    Floats steepness{};
    int level = finestRiverLevel;
};

TectonicLand::TectonicLand(const Terrain& terrain)
    : m_options(terrain.options), m_rivers(std::in_place, m_options),
      m_metresPerRadian(m_rivers->geography.metresPerRadian())
{
    Series series(std::uint64_t(PlanetPreset::Tectonic) << 48 | std::uint64_t{m_options.seed} << 16 | 1 << 15);
    // Of cells from the first size down to the second, in metres.
    const auto layers = [&](double largest, double smallest, double amplitude, double gain) {
        return series(m_metresPerRadian / largest, std::min(m_metresPerRadian / smallest, terrain.finestFrequency()),
                      amplitude, gain);
    };
    for (std::vector<Layer>& axis : m_bends) {
        axis = layers(1300, 1200, 125 / m_metresPerRadian, 1);
        for (const auto& [size, reach] : {std::pair(290.0, 26.0), {24.0, 1.5}})
            std::ranges::copy(layers(size, 0.9 * size, reach / m_metresPerRadian, 1), std::back_inserter(axis));
    }
    if (m_options.erosion > 0)
        m_gullies = layers(1250, 70, 0.56 * m_options.erosion, 0.85);
    // Dunes, smaller ones on their backs, and ripples.
    for (const auto& [size, steepness] : {std::pair(600.0, 0.11), {80.0, 0.035}, {0.28, 0.06}})
        std::ranges::copy(layers(size, 0.9 * size, size * steepness, 1), std::back_inserter(m_dunes));
    const double rough = 2 * m_options.roughness;
    m_bumps = {layers(240'000, 2500, 1, 0.9), layers(1750, 25, 9 * rough, 0.55), layers(25, 3, 0.22 * rough, 0.5),
               layers(3, 1e-4, 0.03 * rough, 0.48)};
    // On a finer grid, the coasts are already within a third of a point of the share.
    if (m_rivers->geography.grid.side < 96 && !m_options.sketch.pixels)
        meetOceanShare();
}

/// The sea enters the valleys of the coast, which are cut only afterwards. So its share is measured, and the coast
/// moved.
void TectonicLand::meetOceanShare()
{
    const CubeGrid probes{44};
    const std::vector<float> areas = probes.areas();
    std::vector<float> flooded(probes.size());
    const auto flood = [&](std::size_t first, std::size_t end) {
        std::array<glm::dvec3, blockSize> directions{};
        std::array<Ground, blockSize> ground{};
        for (std::size_t cell = first; cell < end; ++cell) {
            // At the middles, they could all fall on the same place in the cells of the land.
            Dice dice{cell};
            directions[cell - first] =
                directionAt(pointIn(probes.cellOf(cell), probes.side, {dice.roll(), dice.roll()}));
        }
        sample(std::span(directions).first(end - first), ground, m_metresPerRadian / 1000);
        for (std::size_t cell = first; cell < end; ++cell)
            flooded[cell] = ground[cell - first].height < 0 ? areas[cell] : 0;
    };
    PlanetOptions corrected = m_options;
    double least = 0;
    double most = 1;
    for (int round = 0; round < 14; ++round) {
        parallelFor(probes.size(), blockSize, {}, flood);
        const double excess = std::accumulate(flooded.begin(), flooded.end(), -m_options.ocean);
        if (std::abs(excess) < 0.003)
            return;
        (excess > 0 ? most : least) = corrected.ocean;
        // One cell of a very coarse grid can be a continent, so steps may overshoot, and then it bisects.
        const double stepped = corrected.ocean - excess;
        corrected.ocean = round < 3 && stepped > least && stepped < most ? stepped : (least + most) / 2;
        m_rivers.emplace(corrected);
    }
}

glm::dvec3 TectonicLand::placeOnLand(const glm::dvec3& onNetwork) const
{
    glm::dvec3 place = onNetwork;
    for (int step = 0; step < 24; ++step)
        place = glm::normalize(place + 0.7 * (onNetwork - pointAt(warped(blockOf({&place, 1}), m_bends), 0)));
    return place;
}

double TectonicLand::catchmentAt(const glm::dvec3& direction) const
{
    const glm::dvec3 point = pointAt(warped(blockOf({&direction, 1}), m_bends), 0);
    const int blocks = m_rivers->blocksAcross(finestRiverLevel);
    const GridCell own = facePointOf(point).cellOf(blocks);
    double least = HUGE_VAL;
    double flow = 0;
    forEachCellFrom({own.face, own.x - 1, own.y - 1}, 3, blocks, [&](const GridCell& block) {
        for (const Reach& reach : m_rivers->reachesOf(finestRiverLevel, block)) {
            const glm::dvec3 chord = reach.to - reach.from;
            const glm::dvec3 offset = point - glm::dvec3(reach.from);
            const double along = std::clamp(glm::dot(offset, chord) / (glm::dot(chord, chord) + 1e-30), 0.0, 1.0);
            const double toBank = glm::distance(offset, along * chord) * m_metresPerRadian - reach.channel();
            flow = toBank < least ? reach.flowAtTop : flow;
            least = std::min(least, toBank);
        }
    });
    // A flow counts the rain that runs off. That of the usual climate stands in for all the land upstream.
    return 1e6 * flow / runoffOf(std::max(float(m_options.rainfall), 1.0F)) / (m_metresPerRadian * m_metresPerRadian);
}

void TectonicLand::shapeValleys(Block& block) const
{
    int& level = block.level;
    while (level > 0 && m_metresPerRadian / cellMetres(level) > 0.75 * block.finest)
        --level;
    const PointBlock bent = warped(block.points, m_bends, block.finest);
    std::array<FacePoint, blockSize> places;
    Valleys::Floats steepness{};
    for (std::size_t at = 0; at < block.count; ++at) {
        places[at] = facePointOf(pointAt(bent, at));
        block.regions[at] = m_rivers->geography.regionAt(places[at]);
        steepness[at] = block.regions[at].steepness + 0.004F;
    }
    // Coarse levels stand for the finer ones too, and get the slopes that the next would have.
    constexpr std::array<float, finestRiverLevel + 1> flattening = {0.05F, 0.14F, 0.36F, 0.68F, 1};
    for (float& value : steepness)
        value *= flattening[std::size_t(level)];

    Valleys& valleys = block.valleys;
    const float furthest = furthestBank * cellMetres(level);
    valleys.toWater.fill(furthest);
    valleys.toChannel.fill(furthest);
    for (std::size_t first = 0; first < block.count;) {
        std::size_t end = first;
        while (end < block.count && openWater(block.regions[end]) < 1)
            ++end;
        cutValleys(*m_rivers, level, bent, places, steepness, first, end, valleys);
        first = end + 1;
    }
    for (std::size_t at = 0; at < block.count; ++at) {
        const Region& region = block.regions[at];
        const float away = std::max(valleys.toChannel[at], 0.0F);
        const float toCome = riseToCome[std::size_t(level)] * region.steepness * away / (away + 0.12F * furthest);
        valleys.above[at] += toCome;
        valleys.height[at] = glm::mix(valleys.height[at] + toCome, double(region.height), openWater(region));
        const glm::vec3 slope(valleys.slope.x[at], valleys.slope.y[at], valleys.slope.z[at]);
        block.steepness[at] = glm::length(slope) / flattening[std::size_t(level)];
    }
}

void TectonicLand::cutGullies(Block& block) const
{
    if (m_gullies.empty() || m_gullies[0].octave.frequency > block.finest)
        return;
    Valleys& valleys = block.valleys;
    const auto metres = float(m_metresPerRadian);
    Gullies gullies;
    gullies.bluntness = 0.5F;
    for (std::size_t at = 0; at < blockSize; ++at) {
        const Region& region = block.regions[at];
        const float usual = hillslope * region.steepness + 1e-4F;
        // They are never deeper than the land stands above its channel, so none leaves a hollow.
        const float room = valleys.above[at] / (valleys.above[at] + 260 * usual);
        setVector(gullies.up, at, glm::vec3(pointAt(block.points, at)));
        setVector(gullies.slope, at, glm::vec3(valleys.slope.x[at], valleys.slope.y[at], valleys.slope.z[at]) * metres);
        gullies.scale[at] = usual * room * metres * float(1 - openWater(region));
        gullies.mask[at] = gullies.onset(1.15F * block.steepness[at] / usual + 1e-3F);
        gullies.crest[at] = 1.1F * ease(0.05F, 0.7F, room) - 0.6F;
    }
    for (const Layer& layer : m_gullies) {
        if (layer.octave.frequency <= block.finest)
            gullies.cut(layer.octave, block.points, float(layer.amplitude));
    }
    for (std::size_t at = 0; at < blockSize; ++at) {
        valleys.height[at] += gullies.height[at];
        block.ridge[at] = gullies.crest[at];
    }
}

void TectonicLand::addBumps(Block& block, std::size_t band) const
{
    NoiseBlock bumps{};
    NoiseBlock noise;
    const float weight = std::array{0.34F, 0.42F, 0.9F, 0.7F}[band];
    for (const Layer& layer : m_bumps[band]) {
        if (layer.octave.frequency > block.finest)
            break;
        simplexNoise(layer.octave, Precision::Float, block.points, noise);
        const double amplitude = layer.amplitude;
        for (std::size_t at = 0; at < blockSize; ++at) {
            bumps[at] += noise[at] * amplitude;
            block.grain[at] += 0.35F * float(noise[at]);
            block.patterns[band][at] += weight * float(noise[at]);
        }
    }
    if (band == 0 || m_bumps[band].empty() || m_bumps[band][0].octave.frequency > block.finest) {
        // The largest break up the sea's floor, and from so far off that no valley shows, stand for the massifs.
        const double massifs = 500 * ease(2.0, 1.0, block.finest * cellMetres(1) / m_metresPerRadian);
        for (std::size_t at = 0; band == 0 && at < blockSize; ++at)
            block.valleys.height[at] +=
                bumps[at] * (200 * openWater(block.regions[at]) +
                             massifs * block.regions[at].steepness * ease(0, 500, block.regions[at].height));
        return;
    }
    // A river's bed stays as it is, and large bumps keep further from it than small ones.
    const auto clearance = float(0.15 * m_metresPerRadian / m_bumps[band][0].octave.frequency);
    for (std::size_t at = 0; at < blockSize; ++at) {
        const float crags = ease(0.3F, 0.7F, block.steepness[at]);
        const float fromWater = std::max(block.valleys.toWater[at], 0.0F);
        const float strength =
            band == 1
                ? 0.14F + 0.25F * block.regions[at].steepness * ease(0, 60, block.valleys.above[at]) + 0.9F * crags
                : (1 - 0.8F * block.dunes[at]) * (0.7F + 1.5F * crags);
        block.valleys.height[at] += bumps[at] * (strength * fromWater / (fromWater + clearance));
    }
}

/// Each of these raises higher land to a higher place than lower land, so water still finds its way down.
void TectonicLand::cutCliffs(Block& block)
{
    for (std::size_t at = 0; at < block.count; ++at) {
        const Region& region = block.regions[at];
        double& height = block.valleys.height[at];
        const float fromWater = std::max(block.valleys.toWater[at], 0.0F);
        if (region.mesas > 0) {
            const double over = height - region.caprock;
            const double capped = height - 0.49 * (over + std::sqrt(over * over + 400));
            double onRiser = 0;
            const double stepped = terraced(capped, 210, onRiser);
            const float share = ease(0.0F, 0.3F, region.mesas) * ease(0, 250, fromWater);
            const auto top = float(ease(-30.0, 30.0, over));
            height += share * (stepped - height);
            block.steepness[at] *= 1 + share * (float(2 * onRiser - 0.5) * (1 - top) - top);
            block.ridge[at] *= 1 - share * top;
        }
        // The sea cuts into headlands, and leaves a beach at their foot.
        const float headland = ease(0.025F, 0.12F, region.steepness) *
                               ease(0.15F, 0.7F, block.steepness[at] / (hillslope * region.steepness + 1e-4F)) *
                               ease(0, 200, fromWater);
        const double foot = 1.5 + 12 * region.steepness * ease(-1.0F, 1.0F, block.patterns[1][at]);
        const double bluff = ease(foot, foot + 20 * region.steepness + 1, height);
        const float tallest = 14 + 46 * ease(-0.9F, 0.9F, block.patterns[0][at]);
        height += tallest * headland * bluff * ease(300.0, 0.0, height);
        block.steepness[at] += float(4 * headland * bluff * (1 - bluff));
        // A river's banks are the higher the wider it is.
        const float bank = 0.25F + std::min(0.035F * block.valleys.waterWidth[at], 1.3F);
        height += bank * ease(0.0F, 3.5F * bank, fromWater) * ease(200, 10, fromWater) * ease(0.0, 3.0, height);
    }
}

void TectonicLand::heapDunes(Block& block) const
{
    for (std::size_t at = 0; at < block.count; ++at)
        block.dunes[at] = ease(0.1F, 0.9F, block.regions[at].dunes * (0.8F + 0.7F * block.patterns[0][at])) *
                          ease(100, 800, block.valleys.toWater[at]) *
                          ease(3.0F, 40.0F, float(block.valleys.height[at]));
    if (std::ranges::max(block.dunes) == 0)
        return;
    VectorBlock wind;
    for (std::size_t at = 0; at < blockSize; ++at)
        setVector(wind, at, duneWind(pointAt(block.points, at), 0.4F));
    PhaseBlock phases;
    for (const Layer& layer : m_dunes) {
        const double amplitude = layer.amplitude * layer.shareAt(block.finest);
        if (amplitude == 0)
            return;
        stripeNoise(layer.octave, block.points, wind, phases);
        for (std::size_t at = 0; at < blockSize; ++at)
            block.valleys.height[at] += amplitude * block.dunes[at] * duneProfile(phases, at);
    }
}

void TectonicLand::sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const
{
    Block block{.points = blockOf(directions), .count = directions.size(), .finest = finest};
    shapeValleys(block);
    cutGullies(block);
    addBumps(block, 0);
    addBumps(block, 1);
    cutCliffs(block);
    heapDunes(block);
    addBumps(block, 2);
    addBumps(block, 3);
    const auto toRadians = float(1 / m_metresPerRadian);
    for (std::size_t at = 0; at < block.count; ++at) {
        const Region& region = block.regions[at];
        // A river waters a strip of dry land. Where that is narrower than the samples are apart, it would be dots.
        const float strip = 12 * block.valleys.waterWidth[at];
        const float watered = ease(strip + 6, 0, block.valleys.toWater[at]) * ease(0, 70, strip) *
                              ease(0.2F, 0.7F, float(std::min(finest, 1e9) * strip * toRadians));
        ground[at] = {.height = softLimit(block.valleys.height[at] / reliefMetres),
                      .moisture = glm::mix(region.rain, std::max(region.rain, 0.7F), watered),
                      .grain = block.grain[at],
                      .woods = block.patterns[0][at] + block.patterns[1][at],
                      .crowns = block.patterns[2][at],
                      .speckle = block.patterns[3][at],
                      .ridge = block.ridge[at],
                      .rugged = region.steepness * (1 - region.mesas),
                      .dunes = block.dunes[at],
                      .steepness = block.steepness[at],
                      .toWater = block.valleys.toWater[at] * toRadians,
                      .waterWidth = block.valleys.waterWidth[at] * toRadians,
                      .leftOut =
                          (0.6F * riseToCome[std::size_t(block.level)] + 250) * region.steepness / float(reliefMetres)};
    }
}

} // namespace tessera::planet
