#include "planet_files/layout.h"

#include "base/globe.h"
#include "planet/tile.h"

#include <fmt/format.h>

#include <numbers>

namespace tessera::planet {

void checkRegion(const PlanetRegion& region, const PlanetOptions& planet)
{
    if (!(std::abs(region.latitude) <= 90 && std::isfinite(region.longitude)))
        throw OptionError("A region needs a latitude within 90 degrees, and a longitude.");
    if (!(region.side >= 1e-8 * planet.radius && region.side <= 2 * planet.radius))
        throw OptionError(
            fmt::format("On this planet, a region's side must be from {:g} m to its diameter of {:.10g} m.",
                        1e-8 * planet.radius, 2 * planet.radius));
    if (std::min(region.tiles.x, region.tiles.y) < 1 || std::max(region.tiles.x, region.tiles.y) > 64)
        throw OptionError("A region can be cut into 1 to 64 tiles each way.");
}

Layout::Layout(const Terrain& land, const std::optional<PlanetRegion>& part)
    : terrain(land), region(part), m_frame(part ? frameAt({part->latitude, part->longitude}) : glm::dmat3(1))
{
}

std::string Layout::suffixOf(int piece) const
{
    return pieces() > 1 ? fmt::format("_x{}_y{}", piece % region->tiles.x, piece / region->tiles.x) : "";
}

std::vector<std::string> Layout::warnings() const
{
    std::vector<std::string> all = terrain.warnings();
    for (int corner = 0; region && corner < 4 * sheets(); ++corner) {
        if (terrain.isOffRegion(direction(corner / 4, {corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1}))) {
            const ElevationMap& map = terrain.options.elevation;
            all.push_back(fmt::format("the region reaches past the elevation, into invented land. The file covers "
                                      "latitudes {:.6g} to {:.6g} and longitudes {:.6g} to {:.6g}.",
                                      map.south, map.north, map.west, map.east));
            break;
        }
    }
    return all;
}

glm::dvec2 Layout::span() const
{
    return region ? region->side / terrain.options.radius / glm::dvec2(region->tiles)
                  : glm::dvec2(std::numbers::pi / 2);
}

glm::dvec2 Layout::onPlane(int sheet, const glm::dvec2& point) const
{
    const glm::ivec2 tiles = region->tiles;
    const glm::ivec2 middle(2 * (sheet % tiles.x) + 1 - tiles.x, tiles.y - 1 - 2 * (sheet / tiles.x));
    return (glm::dvec2(middle) + point) / glm::dvec2(tiles) * (region->side / 2);
}

glm::dvec3 Layout::direction(int sheet, const glm::dvec2& point) const
{
    if (!region)
        return glm::normalize(onCube(sheet, equalAngle(point.x), equalAngle(point.y), 1.0));
    const glm::dvec2 away = onPlane(sheet, point) / terrain.options.radius;
    const double angle = glm::length(away);
    const glm::dvec2 level = angle > 0 ? away * (std::sin(angle) / angle) : away;
    return m_frame * glm::dvec3(level.x, std::cos(angle), -level.y);
}

glm::dvec3 Layout::position(int sheet, const glm::dvec2& point, double radius) const
{
    if (!region)
        return direction(sheet, point) * radius;
    const glm::dvec2 place = onPlane(sheet, point);
    return {place.x, radius - terrain.options.radius, -place.y};
}

glm::dmat3 Layout::frameOnPlanet(int sheet, const glm::dvec2& point) const
{
    const glm::dvec2 step(region ? 0.01 : 1e-5, 0);
    const glm::dvec3 up = direction(sheet, point);
    const glm::dvec3 bitangent =
        glm::normalize(glm::cross(up, direction(sheet, point + step) - direction(sheet, point - step)));
    return {glm::cross(bitangent, up), bitangent, up};
}

glm::dmat3 Layout::frameInMesh(int sheet, const glm::dvec2& point) const
{
    return region ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : frameOnPlanet(sheet, point);
}

} // namespace tessera::planet
