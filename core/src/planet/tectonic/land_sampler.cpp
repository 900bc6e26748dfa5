#include "planet/tectonic/land_sampler.h"

#include "planet/tectonic/valleys.h"
#include "planet/terrain/gullies.h"
#include "planet/terrain/shapes.h"

#include <numeric>

// The loops here have no branches, so that the compiler vectorises them. Highway includes this file again for each
// instruction set, and as in noise.cpp, nothing may give other bits on another.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "planet/tectonic/land_sampler.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::planet::HWY_NAMESPACE {

/// How far the levels after each one raise land of steepness 1, on the whole. Without it, land that is seen from afar
/// would be lower, and so have other coasts and less snow.
constexpr std::array<float, finestRiverLevel + 1> riseToCome = {2000, 1250, 680, 205, 0};
/// Coarse levels stand for the finer ones too, and get the slopes that the next would have.
constexpr std::array<float, finestRiverLevel + 1> flattening = {0.05F, 0.14F, 0.36F, 0.68F, 1};

/// The regions at points of the network, and the valleys at the first `count` of them.
struct Landform {
    Landform(const RiverNetwork& rivers, int level, const PointBlock& points, std::size_t count)
    {
        const FacePoints places(points);
        const CubeGrid& grid = rivers.geography.grid;
        places.forEachRun(
            grid.side, 0, blockSize, [&](const GridCell& corner, std::size_t first, std::size_t end) HWY_ATTR {
                const CellsAround<Region> cells = grid.cellsAround<Region>(rivers.geography.regions, corner);
                for (std::size_t at = first; at < end; ++at)
                    setRegion(at, cells.blend({places.x[at] * grid.side + 0.5 - corner.x,
                                               places.y[at] * grid.side + 0.5 - corner.y}));
            });
        FloatBlock flattened;
        for (std::size_t at = 0; at < blockSize; ++at) {
            openWater[at] = ease(-200, -600, height[at]);
            flattened[at] = (steepness[at] + 0.004F) * flattening[std::size_t(level)];
        }
        valleys.toWater.fill(furthestBank * cellMetres(level));
        valleys.toChannel = valleys.toWater;
        for (std::size_t first = 0; first < count;) {
            std::size_t end = first;
            while (end < count && openWater[end] < 1)
                ++end;
            cutValleys(rivers, level, points, places, flattened, first, end, valleys);
            first = end + 1;
        }
    }

    void setRegion(std::size_t at, const Region& region)
    {
        height[at] = region.height;
        steepness[at] = region.steepness;
        rain[at] = region.rain;
        mesas[at] = region.mesas;
        caprock[at] = region.caprock;
        dunes[at] = region.dunes;
    }

    [[nodiscard]] float waterLevelAt(std::size_t at) const
    {
        return glm::mix(valleys.waterLevel[at], height[at], openWater[at]);
    }

    /// As Region has them.
    FloatBlock height;
    FloatBlock steepness;
    FloatBlock rain;
    FloatBlock mesas;
    FloatBlock caprock;
    FloatBlock dunes;
    /// From 0 where the sea is no deeper than a drowned valley to 1 where no channel is left.
    FloatBlock openWater;
    Valleys valleys;
};

/// Points that are worked on together, and what is known of them so far. Heights are in metres.
class LandBlock {
public:
    LandBlock(const RiverNetwork& rivers, const LandDetail& detail, std::span<const glm::dvec3> directions,
              double finest)
        : m_rivers(rivers), m_detail(detail), m_metresPerRadian(rivers.geography.metresPerRadian()), m_finest(finest),
          m_level(levelFor(m_metresPerRadian, finest)), m_count(directions.size()), m_points(blockOf(directions)),
          m_onNetwork(onNetwork(m_points, detail, finest)), m_origins(groupByNeighbourhood()),
          m_land(rivers, m_level, m_onNetwork, hasValleys() ? m_count : 0)
    {
    }

    void sample(std::span<Ground> ground)
    {
        raiseValleySides();
        cutGullies();
        addHills();
        addBumps(1);
        capMesas();
        cutCliffsAndBanks();
        heapDunes();
        addBumps(2);
        addBumps(3);
        dryCapturedRivers();
        describe(ground);
    }

private:
    static int levelFor(double metresPerRadian, double finest)
    {
        int level = finestRiverLevel;
        while (level > 0 && metresPerRadian / cellMetres(level) > 0.75 * finest)
            --level;
        return level;
    }

    /// Between points that are far wider apart than even the largest valleys, the mean height says more.
    [[nodiscard]] bool hasValleys() const { return m_finest * baseCellMetres > 0.3 * m_metresPerRadian; }

    /// Valleys are cut a run of points at a time, and starting a run costs as much as many points do.
    std::array<std::uint8_t, blockSize> groupByNeighbourhood()
    {
        struct Run {
            GridCell corner;
            std::size_t first;
            std::size_t end;
        };
        std::array<std::uint8_t, blockSize> origins;
        std::iota(origins.begin(), origins.end(), std::uint8_t{0});
        if (!hasValleys())
            return origins;
        std::array<Run, blockSize> runs;
        std::size_t count = 0;
        FacePoints(m_onNetwork)
            .forEachRun(m_rivers.blocksAcross(m_level), 0, m_count,
                        [&](const GridCell& corner, std::size_t first, std::size_t end) HWY_ATTR {
                            runs[count++] = {corner, first, end};
                        });
        if (count < 3)
            return origins;
        std::sort(runs.begin(), runs.begin() + std::ptrdiff_t(count),
                  [](const Run& a, const Run& b) { return a.corner < b.corner; });
        std::size_t next = 0;
        for (const Run& run : std::span(runs).first(count)) {
            for (std::size_t at = run.first; at < run.end; ++at)
                origins[next++] = std::uint8_t(at);
        }
        for (PointBlock* points : {&m_points, &m_onNetwork}) {
            const PointBlock before = *points;
            for (std::size_t at = 0; at < m_count; ++at)
                setVector(*points, at, pointAt(before, origins[at]));
        }
        return origins;
    }

    [[nodiscard]] bool shows(std::span<const Layer> layers) const
    {
        return !layers.empty() && layers[0].octave.frequency <= m_finest;
    }

    [[nodiscard]] float fromWater(std::size_t at) const { return std::max(m_land.valleys.toWater[at], 0.0F); }

    void raiseValleySides()
    {
        Valleys& valleys = m_land.valleys;
        const float foot = 0.12F * furthestBank * cellMetres(m_level);
        const float rise = riseToCome[std::size_t(m_level)];
        const float steepening = 1 / flattening[std::size_t(m_level)];
        const float leastMean = hasValleys() ? 0 : 1;
        for (std::size_t at = 0; at < blockSize; ++at) {
            const float away = std::max(valleys.toChannel[at], 0.0F);
            const float toCome = rise * m_land.steepness[at] * away / (away + foot);
            valleys.above[at] += toCome;
            m_height[at] = glm::mix(double(valleys.datum[at]) + valleys.overDatum[at] + toCome,
                                    double(m_land.height[at]), double(std::max(m_land.openWater[at], leastMean)));
            m_steepness[at] =
                glm::length(glm::vec3(valleys.slope.x[at], valleys.slope.y[at], valleys.slope.z[at])) * steepening;
        }
    }

    void cutGullies()
    {
        if (!shows(m_detail.gullies))
            return;
        const Valleys& valleys = m_land.valleys;
        const auto metres = float(m_metresPerRadian);
        Gullies gullies;
        gullies.bluntness = 0.5F;
        for (std::size_t at = 0; at < blockSize; ++at) {
            const float usual = hillslope * m_land.steepness[at] + 1e-4F;
            // They are never deeper than the land stands above its channel, so none leaves a hollow.
            const float room = valleys.above[at] / (valleys.above[at] + 260 * usual);
            setVector(gullies.up, at, glm::vec3(pointAt(m_points, at)));
            setVector(gullies.slope, at,
                      glm::vec3(valleys.slope.x[at], valleys.slope.y[at], valleys.slope.z[at]) * metres);
            gullies.scale[at] = usual * room * metres * (1 - m_land.openWater[at]);
            gullies.mask[at] = gullies.onset(1.15F * m_steepness[at] / usual + 1e-3F);
            gullies.crest[at] = 1.1F * ease(0.05F, 0.7F, room) - 0.6F;
        }
        for (const Layer& layer : m_detail.gullies) {
            if (layer.octave.frequency <= m_finest)
                gullies.cut(layer.octave, m_points, float(layer.amplitude));
        }
        for (std::size_t at = 0; at < blockSize; ++at)
            m_height[at] += gullies.height[at];
        m_ridge = gullies.crest;
    }

    /// The sum of one band of bumps, which also goes into the patterns for colouring.
    FloatBlock sumBumps(std::size_t band)
    {
        FloatBlock bumps{};
        FloatBlock pattern{};
        FloatBlock noise;
        for (const Layer& layer : m_detail.bumps[band]) {
            if (layer.octave.frequency > m_finest)
                break;
            floatNoise(layer.octave, m_points, noise);
            const auto amplitude = float(layer.amplitude);
            for (std::size_t at = 0; at < blockSize; ++at) {
                bumps[at] += noise[at] * amplitude;
                pattern[at] += noise[at];
            }
        }
        const float weight = std::array{0.34F, 0.42F, 0.9F, 0.7F}[band];
        for (std::size_t at = 0; at < blockSize; ++at) {
            m_grain[at] += 0.35F * pattern[at];
            m_patterns[band][at] = weight * pattern[at];
        }
        return bumps;
    }

    /// The largest bumps break up the sea's floor, and from so far off that no valley shows, stand for the massifs.
    void addHills()
    {
        const FloatBlock bumps = sumBumps(0);
        const auto massifs = float(500 * ease(2.0, 1.0, m_finest * cellMetres(1) / m_metresPerRadian));
        for (std::size_t at = 0; at < blockSize; ++at)
            m_height[at] += bumps[at] * (200 * m_land.openWater[at] * ease(0, -400, float(m_height[at])) +
                                         massifs * m_land.steepness[at] * ease(0, 500, m_land.height[at]));
    }

    void addBumps(std::size_t band)
    {
        if (!shows(m_detail.bumps[band]))
            return;
        const FloatBlock bumps = sumBumps(band);
        // A river's bed stays as it is, and large bumps keep further from it than small ones.
        const auto clearance = float(0.15 * m_metresPerRadian / m_detail.bumps[band][0].octave.frequency);
        for (std::size_t at = 0; at < blockSize; ++at) {
            const float crags = ease(0.3F, 0.7F, m_steepness[at]);
            const float ofLarge =
                0.14F + 0.25F * m_land.steepness[at] * ease(0, 60, m_land.valleys.above[at]) + 0.9F * crags;
            const float ofSmall = (1 - 0.8F * m_dunes[at]) * (0.7F + 1.5F * crags);
            m_height[at] += bumps[at] * ((band == 1 ? ofLarge : ofSmall) * fromWater(at) / (fromWater(at) + clearance));
        }
    }

    // Mesas, cliffs and banks raise higher land to a higher place than lower land, so water still finds its way down.

    void capMesas()
    {
        if (std::ranges::count(m_land.mesas, 0.0F) == blockSize)
            return;
        for (std::size_t at = 0; at < blockSize; ++at) {
            const double over = m_height[at] - m_land.caprock[at];
            const double capped = m_height[at] - 0.49 * (over + std::sqrt(over * over + 400));
            double onRiser = 0;
            const double stepped = terraced(capped, 210, onRiser);
            const float share = ease(0.0F, 0.3F, m_land.mesas[at]) * ease(0, 250, fromWater(at));
            const float top = ease(-30, 30, float(over));
            m_height[at] += share * (stepped - m_height[at]);
            m_steepness[at] *= 1 + share * (float(2 * onRiser - 0.5) * (1 - top) - top);
            m_ridge[at] *= 1 - share * top;
        }
    }

    void cutCliffsAndBanks()
    {
        for (std::size_t at = 0; at < blockSize; ++at) {
            const float rugged = m_land.steepness[at];
            const auto height = float(m_height[at]);
            // The sea cuts into headlands, and leaves a beach at their foot.
            const float headland = ease(0.025F, 0.12F, rugged) *
                                   ease(0.15F, 0.7F, m_steepness[at] / (hillslope * rugged + 1e-4F)) *
                                   ease(0, 200, fromWater(at));
            const float foot = 1.5F + 12 * rugged * ease(-1, 1, m_patterns[1][at]);
            const float bluff = ease(foot, foot + 20 * rugged + 1, height);
            const float tallest = 14 + 46 * ease(-0.9F, 0.9F, m_patterns[0][at]);
            const float cliff = tallest * headland * bluff * ease(300, 0, height);
            m_steepness[at] += 4 * headland * bluff * (1 - bluff);
            // A river's banks are the higher the wider it is.
            const float bank = 0.25F + std::min(0.035F * m_land.valleys.waterWidth[at], 1.3F);
            m_height[at] += cliff + bank * ease(0, 3.5F * bank, fromWater(at)) * ease(200, 10, fromWater(at)) *
                                        ease(0, 3, height + cliff);
        }
    }

    void heapDunes()
    {
        for (std::size_t at = 0; at < blockSize; ++at)
            m_dunes[at] = ease(0.1F, 0.9F, m_land.dunes[at] * (0.8F + 0.7F * m_patterns[0][at])) *
                          ease(100, 800, m_land.valleys.toWater[at]) * ease(3, 40, float(m_height[at]));
        if (std::ranges::count(m_dunes, 0.0F) == blockSize)
            return;
        VectorBlock wind;
        for (std::size_t at = 0; at < blockSize; ++at)
            setVector(wind, at, duneWind(pointAt(m_points, at), 0.4F));
        PhaseBlock phases;
        for (const Layer& layer : m_detail.dunes) {
            const double amplitude = layer.amplitude * layer.shareAt(m_finest);
            if (amplitude == 0)
                return;
            stripeNoise(layer.octave, m_points, wind, phases);
            for (std::size_t at = 0; at < blockSize; ++at)
                m_height[at] += amplitude * m_dunes[at] * duneProfile(phases, at);
        }
    }

    /// A river that meets the gorge of another, or an inlet, falls into it. Its old bed is dry where it climbs out.
    void dryCapturedRivers()
    {
        if (m_level < finestRiverLevel)
            return;
        Valleys& valleys = m_land.valleys;
        std::array<int, blockSize> isLowered{};
        for (std::size_t at = 0; at < blockSize; ++at) {
            const float lowered = valleys.undercut[at] + 1e3F * m_land.openWater[at];
            isLowered[at] = int(valleys.toWater[at] < bankWidth) & int(lowered > 0.1F);
        }
        if (std::ranges::count(isLowered, 1) == 0)
            return;
        PointBlock further;
        for (std::size_t at = 0; at < blockSize; ++at) {
            const glm::dvec3 metre =
                glm::dvec3(valleys.downstream.x[at], valleys.downstream.y[at], valleys.downstream.z[at]) /
                m_metresPerRadian;
            setVector(further, at, pointAt(m_onNetwork, at) + metre);
        }
        const Landform ahead(m_rivers, m_level, further, m_count);
        for (std::size_t at = 0; at < m_count; ++at) {
            const float level = m_land.waterLevelAt(at);
            // A drowned channel has no river, even where a bump of the sea's floor lifts it out.
            const bool isDrowned = m_land.openWater[at] > 0 && level < -100;
            if (isLowered[at] == 1 && (isDrowned || ahead.waterLevelAt(at) > level + 2e-3F))
                valleys.toWater[at] = bankWidth;
        }
    }

    void describe(std::span<Ground> ground) const
    {
        const Valleys& valleys = m_land.valleys;
        const auto toRadians = float(1 / m_metresPerRadian);
        const auto samplesPerMetre = float(std::min(m_finest, 1e9) / m_metresPerRadian);
        const float leftOut = (0.9F * riseToCome[std::size_t(m_level)] + 400) / float(reliefMetres);
        FloatBlock moisture;
        for (std::size_t at = 0; at < blockSize; ++at) {
            // A river waters a strip of dry land. Where that is narrower than the samples are apart, it would be dots.
            const float strip = 12 * valleys.waterWidth[at];
            const float watered = ease(strip + 6, 0, valleys.toWater[at]) * ease(0, 70, strip) *
                                  ease(0.2F, 0.7F, strip * samplesPerMetre);
            moisture[at] = glm::mix(m_land.rain[at], std::max(m_land.rain[at], 0.7F), watered);
        }
        for (std::size_t at = 0; at < m_count; ++at)
            ground[m_origins[at]] = {.height = softLimit(m_height[at] * (1 / reliefMetres)),
                                     .moisture = moisture[at],
                                     .grain = m_grain[at],
                                     .woods = m_patterns[0][at] + m_patterns[1][at],
                                     .crowns = m_patterns[2][at],
                                     .speckle = m_patterns[3][at],
                                     .ridge = m_ridge[at],
                                     .rugged = m_land.steepness[at] * (1 - m_land.mesas[at]),
                                     .dunes = m_dunes[at],
                                     .steepness = m_steepness[at],
                                     .toWater = valleys.toWater[at] * toRadians,
                                     .waterWidth = valleys.waterWidth[at] * toRadians,
                                     .leftOut = leftOut * m_land.steepness[at]};
    }

    const RiverNetwork& m_rivers;
    const LandDetail& m_detail;
    double m_metresPerRadian;
    double m_finest;
    int m_level;
    std::size_t m_count;
    PointBlock m_points;
    PointBlock m_onNetwork;
    /// Which of the directions each point is.
    std::array<std::uint8_t, blockSize> m_origins;
    Landform m_land;
    std::array<double, blockSize> m_height{};
    /// As Ground has them.
    FloatBlock m_grain{};
    std::array<FloatBlock, 4> m_patterns{};
    FloatBlock m_ridge{};
    FloatBlock m_dunes{};
    FloatBlock m_steepness{};
};

// What is inlined is compiled for this instruction set too.
HWY_FLATTEN void sampleBlock(const RiverNetwork& rivers, const LandDetail& detail,
                             std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest)
{
    LandBlock(rivers, detail, directions, finest).sample(ground);
}

} // namespace tessera::planet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::planet {

HWY_EXPORT(sampleBlock);

void sampleLand(const RiverNetwork& rivers, const LandDetail& detail, std::span<const glm::dvec3> directions,
                std::span<Ground> ground, double finest)
{
    HWY_DYNAMIC_DISPATCH(sampleBlock)(rivers, detail, directions, ground, finest);
}

} // namespace tessera::planet
#endif
