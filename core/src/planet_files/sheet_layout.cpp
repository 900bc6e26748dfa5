#include "planet_files/sheet_layout.h"

#include "base/globe.h"
#include "mesh/normals.h"
#include "planet/options.h"
#include "planet/patches/tile.h"

#include <fmt/format.h>

namespace tessera {
namespace {

/// The azimuthal equidistant projection, from radians east and north of its centre to east, up and south there.
glm::dvec3 directionFromCentre(const glm::dvec2& away)
{
    const double angle = glm::length(away);
    const glm::dvec2 level = angle > 0 ? away * (std::sin(angle) / angle) : away;
    return {level.x, std::cos(angle), -level.y};
}

/// Half the sides, in radians, of a rectangle in the middle of a map that does not go round.
glm::dvec2 halfSidesWithin(const ElevationMap& map, const glm::dvec2& centre)
{
    const glm::dvec2 halfDegrees = glm::dvec2(map.east - map.west, map.north - map.south) / 2.0;
    const glm::dmat3 frame = frameAt({centre.x, 0});
    glm::dvec2 half = glm::radians(halfDegrees) * glm::dvec2(std::cos(glm::radians(centre.x)), 1);
    // Meridians converge and parallels bend, so each side shrinks until the corners and the middles are inside.
    for (glm::bvec2 isOver(true); glm::any(isOver);) {
        half *= glm::mix(glm::dvec2(1), glm::dvec2(0.9999), isOver);
        isOver = glm::bvec2(false);
        for (const glm::dvec2 point : {glm::dvec2(1, 1), {1, 0}, {1, -1}, {0, 1}, {0, -1}}) {
            const glm::dvec2 place = placeOf(frame * directionFromCentre(point * half));
            isOver.x |= std::abs(place.y) > halfDegrees.x;
            isOver.y |= std::abs(place.x - centre.x) > halfDegrees.y;
        }
    }
    return half;
}

} // namespace

std::optional<PlanetRegion> regionOfElevation(const PlanetOptions& planet)
{
    planet::checkPlanetOptions(planet);
    const ElevationMap& map = planet.elevation;
    if (!map.isRegional() || (map.goesRound() && map.south > -90 && map.north < 90))
        return std::nullopt;
    glm::dvec2 centre((map.south + map.north) / 2, std::remainder((map.west + map.east) / 2, 360));
    glm::dvec2 half(0);
    if (map.goesRound()) {
        centre = {map.north >= 90 ? 90 : -90, 0};
        half = glm::dvec2(glm::radians(map.north >= 90 ? 90 - map.south : map.north + 90) / std::numbers::sqrt2);
    } else if (std::abs(centre.x) < 90) {
        half = halfSidesWithin(map, centre);
    }
    if (std::max(half.x, half.y) > 1 || std::min(half.x, half.y) < 1e-8)
        return std::nullopt;
    return PlanetRegion{centre.x, centre.y, 2 * half.x * planet.radius, glm::ivec2(1), 2 * half.y * planet.radius};
}

} // namespace tessera

namespace tessera::planet {

void checkRegion(const PlanetRegion& region, const PlanetOptions& planet)
{
    if (!(std::abs(region.latitude) <= 90 && std::isfinite(region.longitude)))
        throw OptionError("A region needs a latitude within 90 degrees, and a longitude.");
    const auto fits = [&](double side) { return side >= 1e-8 * planet.radius && side <= 2 * planet.radius; };
    if (!fits(region.sides().x) || !fits(region.sides().y))
        throw OptionError(
            fmt::format("On this planet, a region's side must be from {:g} m to its diameter of {:.10g} m.",
                        1e-8 * planet.radius, 2 * planet.radius));
    if (std::min(region.tiles.x, region.tiles.y) < 1 || std::max(region.tiles.x, region.tiles.y) > 64)
        throw OptionError("A region can be cut into 1 to 64 tiles each way.");
}

glm::dvec3 directionOn(const TerrainTile& tile, const glm::dvec2& point)
{
    const glm::dvec2 onFace =
        (2.0 * glm::dvec2(tile.x, tile.y) + 1.0 + point) * (patchCells / double(tile.resolution)) - 1.0;
    return glm::normalize(onCube(tile.face, equalAngle(onFace.x), equalAngle(onFace.y), 1.0));
}

glm::dvec2 projectOnto(const PlanetRegion& region, double radius, const glm::dvec3& direction)
{
    const glm::dvec3 local = direction * frameAt({region.latitude, region.longitude});
    const glm::dvec2 level(local.x, -local.z);
    const double sine = glm::length(level);
    return (sine > 0 ? level / sine : glm::dvec2(1, 0)) * (radius * std::atan2(sine, local.y));
}

double angleTo(const PlanetRegion& region, double radius, const glm::dvec3& direction)
{
    const glm::dvec2 nearest =
        glm::clamp(projectOnto(region, radius, direction), -region.sides() / 2.0, region.sides() / 2.0);
    return angleBetween(direction,
                        frameAt({region.latitude, region.longitude}) * directionFromCentre(nearest / radius));
}

SheetLayout::SheetLayout(const Terrain& land, const std::optional<PlanetRegion>& part)
    : terrain(land), region(part), m_frame(part ? frameAt({part->latitude, part->longitude}) : glm::dmat3(1))
{
}

SheetLayout::SheetLayout(const Terrain& land, const TerrainTile& ofQuadtree, const MeshFrame& frame)
    : terrain(land), tile(ofQuadtree), m_frame(frame.axes), m_centre(-frame.origin * frame.axes)
{
}

std::string SheetLayout::suffixOf(int piece) const
{
    return pieces() > 1 ? fmt::format("_x{}_y{}", piece % region->tiles.x, piece / region->tiles.x) : "";
}

Diagnostics SheetLayout::warnings() const
{
    Diagnostics all = terrain.warnings();
    for (int corner = 0; region && corner < 4 * sheets(); ++corner) {
        if (terrain.isOffRegion(direction(corner / 4, {corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1}))) {
            const ElevationMap& map = terrain.options.elevation;
            all.emplace_back(DiagnosticCode::PlanetMaps,
                             fmt::format("the region reaches past the elevation, into invented land. The file covers "
                                         "latitudes {:.6g} to {:.6g} and longitudes {:.6g} to {:.6g}.",
                                         map.south, map.north, map.west, map.east));
            break;
        }
    }
    return all;
}

glm::dvec2 SheetLayout::span() const
{
    return region ? region->sides() / terrain.options.radius / glm::dvec2(region->tiles)
                  : glm::dvec2(widthOf(tile.value_or(TerrainTile())));
}

glm::dvec2 SheetLayout::onPlane(int sheet, const glm::dvec2& point) const
{
    const glm::ivec2 tiles = region->tiles;
    const glm::ivec2 middle(2 * (sheet % tiles.x) + 1 - tiles.x, tiles.y - 1 - 2 * (sheet / tiles.x));
    return (glm::dvec2(middle) + point) / glm::dvec2(tiles) * (region->sides() / 2.0);
}

glm::dvec3 SheetLayout::direction(int sheet, const glm::dvec2& point) const
{
    if (tile)
        return directionOn(*tile, point);
    if (!region)
        return glm::normalize(onCube(sheet, equalAngle(point.x), equalAngle(point.y), 1.0));
    return m_frame * directionFromCentre(onPlane(sheet, point) / terrain.options.radius);
}

glm::dvec3 SheetLayout::position(int sheet, const glm::dvec2& point, double radius) const
{
    if (tile)
        return direction(sheet, point) * radius * m_frame + m_centre;
    if (!region)
        return direction(sheet, point) * radius;
    const glm::dvec2 place = onPlane(sheet, point);
    return {place.x, radius - terrain.options.radius, -place.y};
}

glm::dmat3 SheetLayout::frameOnPlanet(int sheet, const glm::dvec2& point) const
{
    const glm::dvec2 step(isWholeGlobe() ? 1e-5 : 0.01, 0);
    const glm::dvec3 up = direction(sheet, point);
    const glm::dvec3 bitangent =
        glm::normalize(glm::cross(up, direction(sheet, point + step) - direction(sheet, point - step)));
    return {glm::cross(bitangent, up), bitangent, up};
}

glm::dmat3 SheetLayout::frameInMesh(int sheet, const glm::dvec2& point) const
{
    if (tile)
        return glm::transpose(m_frame) * frameOnPlanet(sheet, point);
    return region ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : frameOnPlanet(sheet, point);
}

} // namespace tessera::planet
