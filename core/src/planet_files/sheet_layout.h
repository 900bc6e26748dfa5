#pragma once

#include "planet/terrain/terrain.h"

#include <tessera/planet_files.h>
#include <tessera/planet_stream.h>

#include <numbers>

namespace tessera::planet {

/// A mesh's origin and axes, in those of the planet.
struct MeshFrame {
    glm::dvec3 origin{0};
    glm::dmat3 axes{1};
};

/// What is exported, as square sheets: the six faces of the cube, one tile of its quadtree, or the tiles of a region,
/// row by row from the north. A point of a sheet is within ±1, with x to the right and y up as seen from above. Sheets
/// that share a point give the same bits for it.
class SheetLayout {
public:
    /// The terrain must outlive it.
    SheetLayout(const Terrain& land, const std::optional<PlanetRegion>& part);
    SheetLayout(const Terrain& land, const TerrainTile& ofQuadtree, const MeshFrame& frame);

    [[nodiscard]] int sheets() const { return region ? region->tiles.x * region->tiles.y : tile ? 1 : 6; }
    [[nodiscard]] bool isWholeGlobe() const { return !region && !tile; }
    /// The files that it makes, and the end of the name of each.
    [[nodiscard]] int pieces() const { return region ? sheets() : 1; }
    [[nodiscard]] std::string suffixOf(int piece) const;
    /// Those of the terrain, and of a region that reaches past its elevation.
    [[nodiscard]] Diagnostics warnings() const;
    /// Of a sheet, in radians.
    [[nodiscard]] glm::dvec2 span() const;

    /// From the planet's centre. The point may lie a little off the sheet.
    [[nodiscard]] glm::dvec3 direction(int sheet, const glm::dvec2& point) const;
    /// In the mesh, so far from the planet's centre.
    [[nodiscard]] glm::dvec3 position(int sheet, const glm::dvec2& point, double radius) const;
    /// Of a position in the mesh, above a level that is the same everywhere.
    [[nodiscard]] double heightOf(const glm::dvec3& position) const
    {
        return region ? position.y : glm::length(position - m_centre);
    }

    /// Tangent, bitangent and normal of the smooth ball, as the planet's axes have them.
    [[nodiscard]] glm::dmat3 frameOnPlanet(int sheet, const glm::dvec2& point) const;
    [[nodiscard]] glm::dmat3 frameInMesh(int sheet, const glm::dvec2& point) const;

    const Terrain& terrain;
    const std::optional<PlanetRegion> region;
    const std::optional<TerrainTile> tile;

private:
    /// Metres east and north of the region's centre.
    [[nodiscard]] glm::dvec2 onPlane(int sheet, const glm::dvec2& point) const;

    glm::dmat3 m_frame;
    /// Of the planet, in a mesh that is not laid flat.
    glm::dvec3 m_centre{0};
};

/// The direction of a point of a quadtree's tile, which is within ±1.
glm::dvec3 directionOn(const TerrainTile& tile, const glm::dvec2& point);

/// The angle across a tile, in radians. Away from the middle of a face it is a little less.
inline double widthOf(const TerrainTile& tile)
{
    return std::numbers::pi / 2 * patchCells / double(tile.resolution);
}

/// Metres east and north of a region's centre, on its plane.
glm::dvec2 projectOnto(const PlanetRegion& region, double radius, const glm::dvec3& direction);

/// From a direction to the nearest part of a region, in radians.
double angleTo(const PlanetRegion& region, double radius, const glm::dvec3& direction);

/// Of point `index` of those that cut ±1 into so many steps. It is exactly the opposite from the other end.
inline double stepAcross(int index, int steps)
{
    return double(2 * index - steps) / steps;
}

/// Throws OptionError or LimitError.
void checkRegion(const PlanetRegion& region, const PlanetOptions& planet);

} // namespace tessera::planet
