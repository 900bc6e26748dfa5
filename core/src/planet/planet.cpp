#include "base/globe.h"
#include "base/parallel.h"
#include "planet/patches/assembly.h"

#include <tessera/planet.h>

namespace tessera {

PlanetOptions planetOptions(PlanetPreset preset)
{
    if (preset == PlanetPreset::Moon)
        return {.preset = preset, .radius = 1'737'400, .relief = 0.006, .seaLevel = -1};
    if (preset == PlanetPreset::Toy)
        return {.preset = preset, .radius = 1000, .relief = 0.08};
    if (preset == PlanetPreset::Terran)
        return {.preset = preset, .relief = 0.001, .erosion = 1, .shadows = true};
    if (preset == PlanetPreset::Desert)
        return {.preset = preset, .radius = 3'390'000, .relief = 0.0016, .erosion = 1, .shadows = true};
    if (preset == PlanetPreset::Tectonic)
        return {.preset = preset, .erosion = 1, .shadows = true};
    return {};
}

PlanetMesh makePlanet(const PlanetOptions& options, int resolution, const JobControl& job)
{
    PlanetMesh result;
    planet::assemble(planet::Terrain(options), planet::uniformTiles(options, resolution), result, job);
    return result;
}

PlanetMesh makePlanet(const PlanetOptions& options, const PlanetViewpoint& viewpoint, const JobControl& job)
{
    const auto terrain = std::make_shared<const planet::Terrain>(options);
    const auto tiles = planet::tilesAround(terrain, viewpoint, subJob(job, 0, 0.6));
    const glm::dmat3 frame = frameAt({viewpoint.latitude, viewpoint.longitude});
    PlanetMesh result{.origin = frame[1] * terrain->radiusAt(frame[1]), .rotation = glm::quat_cast(frame)};
    planet::assemble(*terrain, tiles, result, subJob(job, 0.6, 1));
    return result;
}

std::uint64_t planetTriangleCount(const PlanetOptions& options, const PlanetViewpoint& viewpoint, const JobControl& job)
{
    std::uint64_t triangles = 0;
    for (const auto& [tile, stitch] :
         planet::tilesAround(std::make_shared<const planet::Terrain>(options), viewpoint, job))
        triangles += tile.triangleCount(stitch);
    return triangles;
}

} // namespace tessera
