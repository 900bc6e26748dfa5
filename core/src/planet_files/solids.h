#pragma once

#include "model/bounds.h"
#include "planet_files/sheet_mesh.h"

// Closed meshes for a printer, in millimetres.

namespace tessera::planet {

/// Under a printed tile, each edge of its border gets two of wall and one of floor.
inline constexpr std::uint64_t trianglesBelowAnEdge = 3;

/// For each piece: a globe of that diameter, or tiles that stand on one level at Y = 0.
std::vector<Mesh> solidGround(const SheetLayout& layout, const SheetMeshes& level, const PlanetPrint& print,
                              const JobControl& job);

/// `resolution` is the steps along a quarter of the equator. Throws OptionError if the wall or the opening does not
/// fit.
Mesh hollowGlobe(const Terrain& terrain, int resolution, const PlanetPrint& print, const JobControl& job);

inline bool isHollow(const PlanetPrint& print)
{
    return print.wall > 0 || print.lithophane.y > 0;
}

Box boundsOf(std::span<const glm::vec3> positions);

} // namespace tessera::planet
