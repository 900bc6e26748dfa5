#pragma once

#include "planet/terrain/terrain.h"

#include <tessera/planet_files.h>

namespace tessera::planet {

/// What is exported, as square sheets: the six faces of the cube, or the tiles of a region, row by row from the north.
/// A point of a sheet is within ±1, with x to the right and y up as seen from above. Sheets that share a point give the
/// same bits for it.
class SheetLayout {
public:
    /// The terrain must outlive it.
    SheetLayout(const Terrain& land, const std::optional<PlanetRegion>& part);

    [[nodiscard]] int sheets() const { return region ? region->tiles.x * region->tiles.y : 6; }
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
        return region ? position.y : glm::length(position);
    }

    /// Tangent, bitangent and normal of the smooth ball, as the planet's axes have them.
    [[nodiscard]] glm::dmat3 frameOnPlanet(int sheet, const glm::dvec2& point) const;
    [[nodiscard]] glm::dmat3 frameInMesh(int sheet, const glm::dvec2& point) const;

    const Terrain& terrain;
    const std::optional<PlanetRegion> region;

private:
    /// Metres east and north of the region's centre.
    [[nodiscard]] glm::dvec2 onPlane(int sheet, const glm::dvec2& point) const;

    glm::dmat3 m_frame;
};

/// Of point `index` of those that cut ±1 into so many steps. It is exactly the opposite from the other end.
inline double stepAcross(int index, int steps)
{
    return double(2 * index - steps) / steps;
}

/// Throws OptionError or LimitError.
void checkRegion(const PlanetRegion& region, const PlanetOptions& planet);

} // namespace tessera::planet
