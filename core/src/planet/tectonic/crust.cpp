#include "planet/tectonic/crust.h"

#include "base/parallel.h"
#include "planet/tectonic/plates.h"
#include "planet/tectonic/sketch.h"
#include "planet/terrain/ease.h"
#include "planet/terrain/octaves.h"

namespace tessera::planet {
namespace {

/// All that is known of a cell before the sea has its level.
struct Survey {
    Tectonics young;
    /// Worn down, from plates that have long since joined.
    float oldRange = 0;
    /// Higher is further inland.
    float continent = 0;
    /// Patterns, about ±1: of countries, of massifs, of basins and of weather.
    float variety = 0;
    float massifs = 0;
    float basins = 0;
    float dampness = 0;
};

void followSketch(const Sketch& sketch, const CubeGrid& grid, const FacePoint& point, float roughness, Survey& survey)
{
    const float land = grid.interpolate<float>(sketch.land, point);
    // Far from a painted coast, the plates' own continents give the land its slopes, but cannot drown it.
    survey.continent = 0.5F * land + roughness + ease(0.7F, 1.0F, land) * 0.5F * ease(-1.2F, 1.2F, survey.continent);
    survey.young.arc = 0;
    if (sketch.mountains.empty())
        return;
    const float painted = grid.interpolate<float>(sketch.mountains, point);
    survey.oldRange = std::max(0.5F * survey.oldRange, 0.6F * survey.young.range);
    survey.young.range = 0.9F * ease(0.03F, 0.8F, painted);
    survey.young.plateau = 0;
    survey.young.rift *= 1 - painted;
}

class Surveyor {
public:
    Surveyor(const CubeGrid& grid, std::uint32_t seed)
        : m_grid(grid), m_seed(std::uint64_t(PlanetPreset::Tectonic) << 48 | std::uint64_t{seed} << 16),
          m_young(m_seed + 1, 16, widening()), m_old(m_seed + 2, 9, widening())
    {
        Series series(m_seed);
        const double finest = grid.side / 3.0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            m_bends[axis] = series(1.1, 30, 0.17, 0.4);
            m_wobbles[axis] = series(3.5, 40, 0.032, 0.55);
        }
        m_continents = series(0.9, 5, 0.62, 0.6);
        m_patterns = {series(7.4, finest + 8, 0.125, 0.58), series(3.5, 20, 0.8, 0.6),
                      series(finest / 6, finest, 0.6, 0.9), series(finest / 24, finest, 0.7, 0.62),
                      series(2.5, 45, 0.9, 0.6)};
    }

    /// `front` is the level unit vector that comes to lie at longitude 0.
    [[nodiscard]] std::vector<Survey> survey(const CubeGrid& grid, const glm::dvec3& front,
                                             const std::optional<Sketch>& sketch) const
    {
        const glm::dmat3 turn({front.z, 0, -front.x}, {0, 1, 0}, front);
        std::vector<Survey> surveys(grid.size());
        parallelFor(grid.size(), blockSize, {}, [&](std::size_t first, std::size_t end) {
            PointBlock points;
            for (std::size_t at = 0; at < blockSize; ++at)
                setVector(points, at, turn * grid.centreOf(std::min(first + at, end - 1)));
            const PointBlock bent = warped(points, m_bends);
            const PointBlock wobbled = sketch ? warped(points, m_wobbles) : points;
            const NoiseBlock continents = sumOf(m_continents, bent);
            std::array<NoiseBlock, std::tuple_size_v<decltype(m_patterns)>> patterns{};
            std::ranges::transform(m_patterns, patterns.begin(),
                                   [&](const auto& layers) { return sumOf(layers, points); });
            const auto& [coasts, variety, massifs, basins, weather] = patterns;
            for (std::size_t at = 0; at < end - first; ++at) {
                const Tectonics plates = m_young.at(pointAt(bent, at));
                const float continent = float(continents[at] + coasts[at]) + 0.6F * plates.buoyancy +
                                        0.2F * plates.range + 0.15F * plates.plateau - 0.2F * plates.trench -
                                        0.12F * plates.rift;
                surveys[first + at] = {plates,
                                       m_old.at(pointAt(bent, at)).range,
                                       continent,
                                       float(variety[at]),
                                       float(massifs[at]),
                                       float(basins[at]),
                                       float(weather[at])};
                if (sketch)
                    followSketch(*sketch, m_grid, facePointOf(pointAt(wobbled, at)), float(coasts[at]),
                                 surveys[first + at]);
            }
        });
        return surveys;
    }

    /// The side with the most land and mountains, which a planet should show first.
    [[nodiscard]] glm::dvec3 bestFront() const
    {
        const CubeGrid coarse{12};
        const std::vector<Survey> surveys = survey(coarse, {0, 0, 1}, std::nullopt);
        glm::dvec3 sum(0, 0, 1e-9);
        for (std::size_t cell = 0; cell < coarse.size(); ++cell)
            sum += coarse.centreOf(cell) *
                   double(ease(0.1F, 0.4F, surveys[cell].continent) * (1 + 3 * surveys[cell].young.range));
        return glm::normalize(glm::dvec3(sum.x, 0, sum.z));
    }

private:
    /// No feature may be narrower than a few cells.
    [[nodiscard]] double widening() const { return std::clamp(128.0 / m_grid.side, 1.0, 7.0); }

    CubeGrid m_grid;
    std::uint64_t m_seed;
    Plates m_young;
    Plates m_old;
    std::array<std::vector<Layer>, 3> m_bends;
    std::array<std::vector<Layer>, 3> m_wobbles;
    std::vector<Layer> m_continents;
    std::array<std::vector<Layer>, 5> m_patterns;
};

/// The value of `continent` below which that share of the sphere lies.
float levelFor(std::span<const Survey> surveys, std::span<const float> areas, double ocean)
{
    constexpr float span = 4;
    constexpr int bins = 1 << 16;
    std::vector<double> histogram(bins);
    for (std::size_t cell = 0; cell < surveys.size(); ++cell)
        histogram[std::size_t(std::clamp((surveys[cell].continent / span + 1) / 2 * bins, 0.0F, bins - 1.0F))] +=
            areas[cell];
    // Rivers need some sea to end in.
    double left = std::max(ocean, 0.002);
    int bin = 0;
    for (; bin < bins && left > 0; ++bin)
        left -= histogram[std::size_t(bin)];
    return (2 * float(bin) / bins - 1) * span;
}

/// `inland` is 0 on the coast.
void shapeCell(const Survey& survey, float inland, std::size_t cell, Crust& crust)
{
    const Tectonics& plates = survey.young;
    const float range = plates.range * (0.92F + 0.2F * survey.massifs + 0.12F * survey.variety);
    const float upland = ease(0.05F, 0.8F, survey.variety);
    const float worn = 0.42F * survey.oldRange * (1 + 0.4F * survey.massifs);
    const float hills = 0.022F + 0.17F * upland * ease(-0.9F, 0.7F, survey.massifs + survey.basins);
    const float shoulders = 0.4F * plates.swell * plates.swell * (1 + 0.4F * survey.massifs);
    const float behind = plates.plateau * (0.12F + 0.22F * ease(-0.1F, 0.8F, survey.massifs));
    const float steepness = std::min(std::max({range, worn, shoulders, behind}) + hills * (1 - range), 1.1F) *
                            (1 - 0.93F * ease(0.0F, 0.7F, plates.rift)) * ease(-0.09F, 0.03F, inland);

    const float ashore = ease(0.0F, 0.22F, inland);
    const float plains = std::max(inland, 0.0F) / (std::max(inland, 0.0F) + 0.7F) * (520 + 330 * survey.basins);
    const float uplift = std::max(1300 * range * range, plates.plateau * (2200 + 450 * survey.basins)) + 520 * upland +
                         900 * plates.swell * (1 - 1.25F * plates.rift) + 500 * worn;
    // A shelf, and then a slope down to the abyss.
    const float offshore = std::max(-inland, 0.0F);
    const float depth =
        130 * std::min(offshore / 0.07F, 1.0F) +
        ease(0.06F, 0.3F, offshore) * (4300 + 300 * survey.basins - 2100 * plates.swell + 3500 * plates.trench);
    // On the coast the land's mean height is 0, so that the sea enters its valleys.
    const float sunk = meanRise * steepness * std::clamp(1 - inland / 0.05F, 0.0F, 1.0F);

    crust.floor[cell] = plains + ashore * uplift - depth - sunk;
    crust.steepness[cell] = steepness;
    crust.tableland[cell] = ashore * std::max(upland, plates.plateau) * ease(0.55F, 0.2F, range);
    crust.variety[cell] = survey.variety;
    crust.dampness[cell] = std::clamp(survey.dampness, -1.5F, 1.5F);
    crust.isSea[cell] = inland < 0;
}

} // namespace

Crust makeCrust(const CubeGrid& grid, const PlanetOptions& options)
{
    const std::optional<Sketch> sketch =
        options.sketch.pixels ? std::optional(Sketch(options.sketch, grid)) : std::nullopt;
    const double ocean = sketch ? sketch->ocean : options.ocean;
    const Surveyor surveyor(grid, options.seed);
    std::vector<Survey> surveys = surveyor.survey(grid, sketch ? glm::dvec3(0, 0, 1) : surveyor.bestFront(), sketch);
    const std::vector<float> areas = grid.areas();

    const float beforeIslands = levelFor(surveys, areas, ocean);
    for (Survey& survey : surveys) {
        const float summit = beforeIslands + 0.05F + 0.13F * survey.massifs + 0.05F * survey.variety;
        survey.continent += std::max(summit - survey.continent, 0.0F) * ease(0.0F, 0.75F, survey.young.arc);
    }
    // The sea goes on into the valleys of the coast, and across part of its cells, by about this much.
    const float drowned = 0.0065F + 0.38F / float(grid.side);
    // With no land wanted, it also covers the peaks that stand off a coast.
    const float lastPeaks = ease(0.995F, 1.0F, float(ocean));
    const float level = std::max(levelFor(surveys, areas, ocean) - drowned, levelFor(surveys, areas, 0)) + lastPeaks;

    const std::vector<float> zeros(grid.size());
    Crust crust{zeros, zeros, zeros, zeros, zeros, std::vector<std::uint8_t>(grid.size())};
    parallelForEach(grid.size(), {},
                    [&](std::size_t cell) { shapeCell(surveys[cell], surveys[cell].continent - level, cell, crust); });
    return crust;
}

} // namespace tessera::planet
