#include "base/file_set.h"
#include "base/parallel.h"
#include "base/text.h"
#include "planet_files/standing_cover.h"
#include "planet_files/tileset/tileset_json.h"
#include "viewer_files.h"

#include <fmt/format.h>

#include <atomic>

namespace tessera {
namespace {

using namespace planet;

/// The tileset's own file is then about 130 MB, which is all that a browser will take.
constexpr std::uint64_t mostTiles = 250'000;

/// Returns how many were there already.
std::uint64_t makeMissingTiles(const Terrain& terrain, const TileTree& tree, std::uint64_t count, TileStore& store,
                               const JobControl& job)
{
    constexpr std::size_t batchSize = 1024;
    std::vector<TileTree::Place> batch;
    std::uint64_t first = 0;
    std::atomic<std::uint64_t> reused = 0;
    // One thread to a tile, so that no more are in memory than there are threads.
    const JobControl alone{.stop = job.stop, .threads = 1};
    const auto make = [&](std::size_t index) {
        if (store.find(first + index, batch[index]))
            ++reused;
        else
            store.put(first + index, batch[index], makeContent(terrain, tree, batch[index], alone), alone);
    };
    tree.forEach([&](const TileTree::Place& place) {
        batch.push_back(place);
        const std::uint64_t end = first + batch.size();
        if (batch.size() < batchSize && end < count)
            return;
        parallelForEach(batch.size(), subJob(job, double(first) / double(count), double(end) / double(count)), make, 1);
        first = end;
        batch.clear();
    });
    return reused;
}

Diagnostics warningsOf(const Terrain& terrain, const TileTree& tree)
{
    Diagnostics warnings = terrain.warnings();
    for (const PlanetRegion& region : tree.options().regions) {
        for (const Diagnostic& warning : SheetLayout(terrain, region).warnings()) {
            if (std::ranges::count(warnings, warning) == 0)
                warnings.push_back(warning);
        }
    }
    const std::vector<int> levels = coverLevelsOf(terrain);
    if (!tree.options().regions.empty() && !levels.empty() && !carriesCover(tree, levels[0]))
        warnings.emplace_back(
            DiagnosticCode::OutputNotice,
            fmt::format(
                "the tiles are too large to carry trees and rocks, which need a ground error of at most {:.2g} m.",
                0.95 * 2 * errorInTexels * tree.texelAt(levels[0] - 1)));
    return warnings;
}

/// Users edit these, and a folder may have its own, so none is ever replaced.
void addViewer(FileSet& files, const std::filesystem::path& tileset, WriteReport& written)
{
    constexpr std::string_view usual = "tileset.json";
    std::string page(viewerPage);
    page.replace(page.find(usual), usual.size(), uriOf(tileset.filename()));
    for (const auto& [name, bytes] :
         {std::pair<const char*, std::string_view>("index.html", page), {"package.json", viewerPackage}}) {
        const std::filesystem::path path = tileset.parent_path() / name;
        if (std::error_code unknown; exists(symlink_status(path, unknown)) && !hasBytes(path, bytes)) {
            written.warnings.emplace_back(
                DiagnosticCode::OutputNotice,
                path.string() + " is there already, and was left as it is. Remove it to get the viewer's own.");
            continue;
        }
        files.put(written.files.emplace_back(path), bytes);
    }
}

} // namespace

PlanetTilesetForecast forecastPlanetTileset(const PlanetOptions& planet, const PlanetTilesetOptions& tileset)
{
    const TileTree tree(planet, tileset);
    PlanetTilesetForecast forecast{.depth = tree.depth(), .groundError = tree.groundError()};
    const double texels = double(tileset.tileSize) * tileset.tileSize;
    tree.forEach([&](const TileTree::Place& place) {
        if (++forecast.tiles > mostTiles)
            throw LimitError("That tileset passes the limit of " + groupDigits(mostTiles) +
                             " tiles. Allow a larger ground error, or give smaller regions.");
        // The globe's own tiles are mostly sea, which packs well.
        forecast.bytes += 6000 + texels * (place && place->level() > tileset.globeDepth ? 3 : 1);
    });
    return forecast;
}

PlanetTilesetReport exportPlanetTileset(const PlanetOptions& planet, const PlanetTilesetOptions& tileset,
                                        const std::filesystem::path& path, const WriteOptions& options,
                                        const JobControl& job)
{
    const std::uint64_t count = forecastPlanetTileset(planet, tileset).tiles;
    if (lowerExtension(path) != ".json" || lowerCase(path.filename().string()) == "package.json")
        throw OptionError(path.string() + ": a tileset is written as .json, and not as package.json.");
    FileSet files(options);
    files.requireNotInUse(path);
    const Terrain terrain(planet);
    const TileTree tree(planet, tileset);
    TileStore store(path, planet, tree.options());
    requireWritable(path);

    PlanetTilesetReport report{.written = {{path, store.folder()}, warningsOf(terrain, tree)}};
    report.reusedTiles = makeMissingTiles(terrain, tree, count, store, job);
    writeTileset(files.addNamed(path), terrain, tree, store, report, job);
    if (report.maxError > tree.groundError().value_or(HUGE_VAL))
        report.written.warnings.emplace_back(
            DiagnosticCode::ErrorNotReached,
            fmt::format("the finest tiles are up to {:.3g} m from the ground, and not {:.3g} m, where it is too steep "
                        "for them. Ask for a smaller error.",
                        report.maxError, *tree.groundError()));
    addViewer(files, path, report.written);
    const std::vector<std::filesystem::path> replaced = store.foldersNamedBy(path);
    files.commit(job);
    store.removeUnlessNamed(replaced, path.parent_path());
    return report;
}

} // namespace tessera
