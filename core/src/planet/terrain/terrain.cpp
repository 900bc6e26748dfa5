#include "planet/terrain/terrain.h"

#include "mesh/grouping.h"
#include "planet/noise_land/noise_land.h"
#include "planet/tectonic/tectonic_land.h"

#include <algorithm>

namespace tessera::planet {
namespace {

/// Past a certain steepness, higher mountains are also wider, or they would be needles.
double mountainFrequencyOf(const PlanetOptions& options)
{
    const double usual = std::array{150.0, 25.0, 4.5, 330.0, 200.0, 330.0}[std::size_t(options.preset)];
    return std::clamp(0.45 / std::max(options.relief, 1e-9), 2.0, usual);
}

std::optional<HeightSampler> heightSamplerFor(const PlanetOptions& options)
{
    checkPlanetOptions(options);
    if (!options.heightMap.pixels && !options.elevation.metres.pixels)
        return std::nullopt;
    return HeightSampler(options);
}

/// The preset's own land, with the same metres to a unit of height as `inForce`.
PlanetOptions surroundingsOf(const PlanetOptions& inForce)
{
    PlanetOptions around = inForce;
    around.elevation = {};
    around.colorMap = {};
    around.relief = std::min(around.relief / around.exaggeration, 0.5);
    around.exaggeration = 1;
    around.erosion = std::max(around.erosion, planetOptions(around.preset).erosion);
    return around;
}

Ground blend(Ground from, const Ground& to, double share)
{
    // A flat sea deepens outwards, or the land around would start in a straight line.
    from.height = glm::mix(from.height, to.height - 0.15 * to.openSea * (1 - share), share);
    for (const auto member : {&Ground::moisture, &Ground::grain, &Ground::openSea, &Ground::woods, &Ground::crowns,
                              &Ground::speckle, &Ground::ridge, &Ground::rugged, &Ground::dunes, &Ground::steepness})
        from.*member = glm::mix(from.*member, to.*member, float(share));
    return from;
}

} // namespace

Terrain::Terrain(const PlanetOptions& planet, NoiseKernel noise)
    : m_map(heightSamplerFor(planet)), given(planet), options(optionsInForce(planet, m_map)),
      mountainFrequency(mountainFrequencyOf(planet)), finestDetail(finestDetailOf(planet)),
      metre(std::min(planet.radius / mountainFrequency / 15'000, 1.0)), palette(paletteOf(options)),
      m_warnings(warningsAbout(planet, m_map))
{
    if (options.colorMap.pixels)
        m_colors.emplace(options.colorMap);
    if (options.elevation.isRegional())
        m_surroundings = std::make_unique<const Terrain>(surroundingsOf(options), noise);
    if (options.preset == PlanetPreset::Tectonic)
        m_land = std::make_unique<const TectonicLand>(*this);
    else
        m_land = std::make_unique<const NoiseLand>(*this, m_map, noise);
}

void Terrain::sampleRegion(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const
{
    std::array<double, blockSize> shares{};
    for (std::size_t at = 0; at < directions.size(); ++at)
        shares[at] = m_map->shareAt(directions[at]);
    const auto [least, most] = std::ranges::minmax(std::span(shares).first(directions.size()));
    if (most > 0)
        m_land->sample(directions, ground, finest);
    if (least == 1)
        return;
    std::array<Ground, blockSize> around{};
    m_surroundings->m_land->sample(directions, around, finest);
    for (std::size_t at = 0; at < directions.size(); ++at)
        ground[at] = shares[at] > 0 ? blend(around[at], ground[at], shares[at]) : around[at];
}

void Terrain::sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const
{
    for (std::size_t first = 0; first < directions.size(); first += blockSize) {
        const std::size_t count = std::min(blockSize, directions.size() - first);
        if (m_surroundings)
            sampleRegion(directions.subspan(first, count), ground.subspan(first, count), finest);
        else
            m_land->sample(directions.subspan(first, count), ground.subspan(first, count), finest);
    }
}

void Terrain::sampleShared(std::span<const glm::dvec3> directions, std::span<double> heights) const
{
    const auto slotOf = [&](const glm::vec3& direction) -> glm::dvec4& {
        return m_shared[mixFloat(mixFloat(mixFloat(0, direction.x), direction.y), direction.z) % m_shared.size()];
    };
    std::vector<std::size_t> places;
    std::vector<glm::dvec3> missing;
    std::unique_lock lock(m_sharing);
    m_shared.resize(1 << 16, glm::dvec4(0));
    for (std::size_t at = 0; at < directions.size(); ++at) {
        const glm::dvec4& slot = slotOf(directions[at]);
        heights[at] = slot.w;
        if (glm::dvec3(slot) != directions[at]) {
            places.push_back(at);
            missing.push_back(directions[at]);
        }
    }
    lock.unlock();
    std::vector<Ground> ground(missing.size());
    sample(missing, ground);
    lock.lock();
    for (std::size_t at = 0; at < missing.size(); ++at) {
        heights[places[at]] = ground[at].height;
        slotOf(missing[at]) = {missing[at], ground[at].height};
    }
}

double Terrain::radiusAt(const glm::dvec3& direction) const
{
    Ground ground{};
    sample({&direction, 1}, {&ground, 1});
    return radiusOf(ground.height);
}

} // namespace tessera::planet
