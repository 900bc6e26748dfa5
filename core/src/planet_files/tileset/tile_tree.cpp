#include "planet_files/tileset/tile_tree.h"

#include "planet/patches/tile.h"

#include <fmt/format.h>

#include <bit>

namespace tessera::planet {

TileTree::TileTree(const PlanetOptions& planet, PlanetTilesetOptions tileset)
    : m_options(std::move(tileset)), m_radius(planet.radius)
{
    checkPlanetOptions(planet);
    if (m_options.tileSize < 16 || m_options.tileSize > 1024 || !std::has_single_bit(unsigned(m_options.tileSize)))
        throw OptionError("A tile's size must be a power of 2 from 16 to 1,024.");
    if (m_options.globeDepth < 0 || m_options.globeDepth > 7)
        throw OptionError("The globe's depth must be from 0 to 7.");
    if (m_options.regions.size() > 100)
        throw LimitError("A tileset can have at most 100 regions.");
    if (m_options.regions.empty() && m_options.groundError)
        throw OptionError("A ground error needs a region in which to hold.");
    m_depth = m_options.globeDepth;
    const double least = 2 * finestDetailOf(planet);
    for (const PlanetRegion& region : m_options.regions) {
        checkRegion(region, planet);
        const double error =
            m_options.groundError.value_or(std::max({region.sides().x / 5000, region.sides().y / 5000, least}));
        if (!(error >= least && std::isfinite(error)))
            throw OptionError(
                fmt::format("The ground error must be at least {:g} m, as this planet has no finer detail.", least));
        int& depth = m_depths.emplace_back(0);
        while (errorInTexels * texelAt(depth) > error)
            ++depth;
        m_depth = std::max(m_depth, depth);
        m_groundError = std::min(m_groundError.value_or(error), error);
    }
}

double TileTree::texelAt(int level) const
{
    return std::ldexp(m_radius * std::numbers::pi / 2 / (m_options.tileSize - 1), -level);
}

bool TileTree::isSplit(const TerrainTile& tile) const
{
    // In widths, from the middle. With this much, tiles that touch differ by at most one level.
    constexpr double reach = 1.6;
    for (std::size_t region = 0; region < m_depths.size(); ++region) {
        if (tile.level() < m_depths[region] &&
            angleTo(m_options.regions[region], m_radius, directionOn(tile, {0, 0})) < reach * widthOf(tile))
            return true;
    }
    return tile.level() < m_options.globeDepth;
}

std::vector<TerrainTile> TileTree::childrenOf(const Place& place) const
{
    if (!place)
        return {{0}, {1}, {2}, {3}, {4}, {5}};
    if (!isSplit(*place))
        return {};
    return {childOf(*place, 0), childOf(*place, 1), childOf(*place, 2), childOf(*place, 3)};
}

void TileTree::forEach(const std::function<void(const Place&)>& visit, const Place& from) const
{
    visit(from);
    for (const TerrainTile& child : childrenOf(from))
        forEach(visit, child);
}

} // namespace tessera::planet
