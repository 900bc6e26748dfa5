#include "planet_files/tileset/tileset_json.h"

#include "base/parallel.h"

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

namespace tessera::planet {
namespace {

/// 3D Tiles has Z up, and a viewer turns each glTF so.
glm::dvec3 withZUp(const glm::dvec3& yUp)
{
    return {yUp.x, -yUp.z, yUp.y};
}

glm::dmat4 transformWithin(const MeshFrame& parent, const MeshFrame& own)
{
    const auto axis = [&](const glm::dvec3& onPlanet, double w) {
        return glm::dvec4(withZUp(onPlanet * parent.axes), w);
    };
    return {axis(own.axes[0], 0), axis(-own.axes[2], 0), axis(own.axes[1], 0), axis(own.origin - parent.origin, 1)};
}

struct TilesetWriter {
    /// Of a tile with all that is below it.
    struct Summary {
        double error;
        Box bounds;
    };

    /// Children come before their parent's bounds and error, which depend on theirs.
    Summary write(const TileTree::Place& place, const MeshFrame& frame)
    {
        checkpoint(job, 1);
        const std::optional<TileRecord> record = store.find(next++, place);
        if (!record)
            throw FileError(store.pathOf(place).string() + ": this tile was changed while the others were being made.");
        report.triangles += record->triangles;
        report.vertices += record->vertices;
        report.bytes += record->bytes;
        if (place && place->level() == tree.depth())
            report.maxError = std::max(report.maxError, record->error);
        file.write(fmt::format(R"("content":{{"uri":"{}/{}"}})", folder, store.pathOf(place).filename().string()));

        Summary summary{record->error, record->bounds};
        const std::vector<TerrainTile> children = tree.childrenOf(place);
        report.instances += children.empty() ? record->instances : 0;
        for (const TerrainTile& child : children) {
            const MeshFrame own = frameOf(terrain, child);
            const glm::dmat4 transform = transformWithin(frame, own);
            file.write(fmt::format("{}\n{{\"transform\":{},", child == children[0] ? R"(,"children":[)" : ",",
                                   nlohmann::json(std::span(glm::value_ptr(transform), 16)).dump()));
            const Summary below = write(child, own);
            file.write(child == children.back() ? "}]" : "}");
            summary.error = std::max({summary.error, below.error, errorInTexels * tree.texelAt(child.level() - 1)});
            for (int corner = 0; corner < 8; ++corner)
                summary.bounds.add((own.axes * glm::mix(below.bounds.low, below.bounds.high, bitsOf(corner)) +
                                    (own.origin - frame.origin)) *
                                   frame.axes);
        }
        const glm::dvec3 centre = withZUp(summary.bounds.low + summary.bounds.high) / 2.0;
        const glm::dvec3 half = glm::abs(withZUp(summary.bounds.size())) / 2.0;
        file.write(fmt::format(R"(,"boundingVolume":{{"box":[{},{},{},{},0,0,0,{},0,0,0,{}]}},"geometricError":{})",
                               centre.x, centre.y, centre.z, half.x, half.y, half.z, summary.error));
        return summary;
    }

    AtomicFile& file;
    const Terrain& terrain;
    const TileTree& tree;
    TileStore& store;
    PlanetTilesetReport& report;
    JobControl job;
    /// As a URI.
    std::string folder;
    std::uint64_t next = 0;
};

} // namespace

void writeTileset(AtomicFile& file, const Terrain& terrain, const TileTree& tree, TileStore& store,
                  PlanetTilesetReport& report, const JobControl& job)
{
    const double radius = terrain.options.radius;
    nlohmann::json extras = {{"radius", radius},
                             {"highest", terrain.radiusOf(1)},
                             {"hasAir", terrain.options.preset != PlanetPreset::Moon},
                             {"regions", nlohmann::json::array()}};
    for (const PlanetRegion& region : tree.options().regions)
        extras["regions"].push_back({{"latitude", region.latitude},
                                     {"longitude", region.longitude},
                                     {"sides", {region.sides().x, region.sides().y}}});
    // Without its root the planet is missing altogether.
    file.write(
        fmt::format(R"({{"asset":{{"version":"1.1"}},"geometricError":{},"extras":{},"root":{{"refine":"REPLACE",)",
                    2 * radius, extras.dump()));
    TilesetWriter{file, terrain, tree, store, report, withoutProgress(job), store.uri()}.write({},
                                                                                               frameOf(terrain, {}));
    file.write("}}\n");
}

} // namespace tessera::planet
