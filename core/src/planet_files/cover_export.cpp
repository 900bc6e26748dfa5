#include "base/file_set.h"
#include "base/globe.h"
#include "base/parallel.h"
#include "planet/patches/tile.h"
#include "planet_files/standing_cover.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using namespace planet;

constexpr std::size_t mostCoverPatches = 100'000;

void gatherPatches(const PlanetRegion& region, double radius, const TerrainTile& tile, int level,
                   std::vector<TerrainTile>& patches)
{
    if (angleTo(region, radius, directionOn(tile, {0, 0})) > widthOf(tile))
        return;
    if (tile.level() == level)
        patches.push_back(tile);
    if (patches.size() > mostCoverPatches)
        throw LimitError(fmt::format("A table of trees and rocks can be of a square of at most about {:.0f} km on this "
                                     "planet. Give a smaller region.",
                                     0.8e-3 * std::sqrt(mostCoverPatches) * widthOf(patches[0]) * radius));
    for (int quadrant = 0; tile.level() < level && quadrant < 4; ++quadrant)
        gatherPatches(region, radius, childOf(tile, quadrant), level, patches);
}

std::string rowsOf(const Terrain& terrain, const PlanetRegion& region, const TerrainTile& patch)
{
    // Millimetres on the Earth, and as much less as trees are smaller.
    const int decimals = 3 - int(std::floor(std::log10(terrain.metre) + 0.5));
    std::string rows;
    for (const auto& [direction, radius, cover] : coverWithin(terrain, patch, patch.level())) {
        const glm::dvec2 flat = projectOnto(region, terrain.options.radius, direction);
        if (glm::any(glm::greaterThan(glm::abs(flat), region.sides() / 2.0)))
            continue;
        const glm::dvec2 place = placeOf(direction);
        fmt::format_to(std::back_inserter(rows), "{1},{2:.{0}f},{3:.{0}f},{4:.{0}f},{5:.8f},{6:.8f},{7:.{0}f}\n",
                       decimals, nameOf(cover.kind), flat.x, flat.y, radius - terrain.options.radius, place.x, place.y,
                       cover.height);
    }
    return rows;
}

} // namespace

void validateCover(const PlanetRegion& region, const PlanetOptions& planet)
{
    checkPlanetOptions(planet);
    checkRegion(region, planet);
    if (!isWeathered(planet.preset) || planet.colorMap.pixels)
        throw OptionError(
            "Only the tectonic, terran and desert presets have trees and rocks, and not under a colour map.");
}

PlanetCoverReport exportPlanetCover(const PlanetOptions& planet, const PlanetRegion& region,
                                    const std::filesystem::path& path, const WriteOptions& options,
                                    const JobControl& job)
{
    validateCover(region, planet);
    if (!path.empty() && lowerExtension(path) != ".csv")
        throw OptionError(path.string() + ": a table of trees and rocks is written as .csv.");
    const Terrain terrain(planet);
    std::vector<TerrainTile> patches;
    for (int face = 0; face < 6; ++face)
        gatherPatches(region, planet.radius, {face}, coverLevelsOf(terrain).at(0), patches);

    PlanetCoverReport report{.written = {.warnings = SheetLayout(terrain, region).warnings()}};
    FileSet files(options);
    AtomicFile* file = path.empty() ? nullptr : &files.addNamed(report.written.files.emplace_back(path));
    if (file)
        file->write("kind,east,north,up,latitude,longitude,size\n");
    parallelInOrder<std::string>(
        patches.size(), job,
        [&](std::size_t patch, std::string& rows) { rows = rowsOf(terrain, region, patches[patch]); },
        [&](std::size_t patch, const std::string& rows) {
            checkpoint(job, double(patch) / double(patches.size()));
            report.rows += std::uint64_t(std::ranges::count(rows, '\n'));
            if (file)
                file->write(rows);
            return true;
        });
    files.commit(job);
    return report;
}

} // namespace tessera
