// The land is made in five steps:
// 1. On a grid of 39 km, plates give continents and shelves, with ranges, plateaus, trenches and island arcs where they
//    meet, and rifts where they part.
// 2. Rain follows the latitude, the distance from the sea and the ranges that lie upwind.
// 3. Every cell drains to the sea, through level lakes where the land is hollow. A larger river has a gentler slope.
// 4. Four finer levels, down to 2.4 km, keep those rivers and grow tributaries uphill from them. Where one touches
//    another before they join, the lower captures it.
// 5. Slopes rise from the banks of every channel, and the erosion filter cuts gullies into them.
//
// The land around the highest peaks of seeds 1 to 5 was compared with the Alps, from NOAA's ETOPO5 for the widest
// square and NASA's SRTM for the others, all averaged to 9 km, 200 m and 100 m. Drainage density is the length of the
// channels that drain more than 500, 1 and 0.25 km², in km for each km².
//
//     Square   Median slope   In the Alps   Drainage density   In the Alps
//     500 km   1.4° to 2.2°   1.4°          0.028 to 0.031     0.030
//     50 km    32° to 35°     24°           0.53 to 0.55       0.55
//     5 km     32° to 38°     19° to 27°    0.84 to 1.14       1.00 to 1.44

#include "planet/tectonic/tectonic_land.h"

#include "base/parallel.h"
#include "planet/tectonic/dice.h"

#include <numeric>

namespace tessera::planet {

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
    for (const auto& [size, reach] : {std::pair(1300.0, 115.0), {290.0, 23.0}, {24.0, 1.2}})
        std::ranges::copy(layers(size, 0.9 * size, reach / m_metresPerRadian, 1), std::back_inserter(m_detail.bends));
    if (m_options.erosion > 0)
        m_detail.gullies = layers(1250, 70, 0.56 * m_options.erosion, 0.85);
    // Dunes, smaller ones on their backs, and ripples.
    for (const auto& [size, steepness] : {std::pair(600.0, 0.11), {80.0, 0.035}, {0.28, 0.06}})
        std::ranges::copy(layers(size, 0.9 * size, size * steepness, 1), std::back_inserter(m_detail.dunes));
    const double rough = 2 * m_options.roughness;
    m_detail.bumps = {layers(240'000, 2500, 1, 0.9), layers(1750, 25, 9 * rough, 0.55),
                      layers(25, 3, 0.22 * rough, 0.5), layers(3, 1e-4, 0.03 * rough, 0.48)};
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

glm::dvec3 TectonicLand::placeOnLand(const glm::dvec3& point) const
{
    glm::dvec3 place = point;
    for (int step = 0; step < 24; ++step)
        place = glm::normalize(place + 0.7 * (point - pointAt(onNetwork(blockOf({&place, 1}), m_detail), 0)));
    return place;
}

double TectonicLand::catchmentAt(const glm::dvec3& direction) const
{
    const glm::dvec3 point = pointAt(onNetwork(blockOf({&direction, 1}), m_detail), 0);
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

void TectonicLand::sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const
{
    sampleLand(*m_rivers, m_detail, directions, ground, finest);
}

} // namespace tessera::planet
