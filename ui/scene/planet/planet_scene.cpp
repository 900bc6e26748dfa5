#include "scene/planet/planet_scene.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "formats/file_format.h"
#include "planet/assembly.h"
#include "planet/skyline.h"
#include "scene/planet/planet_model.h"

#include <fmt/format.h>

#include <utility>

namespace tessera::ui {
namespace {

using namespace planet;

std::vector<PlacedPatch> makeUniform(const Terrain& terrain, int resolution, const JobControl& job)
{
    const std::vector<StitchedTile> tiles = uniformTiles(terrain.options, resolution);
    const int density = resolution <= 128 ? densestTexture : resolution <= 512 ? 2 : 1;
    std::vector<PlacedPatch> patches(tiles.size());
    parallelForEach(
        tiles.size(), job,
        [&](std::size_t index) {
            patches[index].patch = std::make_shared<const TerrainPatch>(makePatch(terrain, tiles[index].tile, density));
        },
        4);
    return patches;
}

/// Squares grow more slowly than the error, as the texture blurs with them.
PlanetCamera relaxed(PlanetCamera viewer, double factor)
{
    viewer.pixelError *= factor;
    viewer.cellPixels *= std::sqrt(factor);
    return viewer;
}

} // namespace

bool PlanetScene::requestWorld(const PlanetSettings& settings, const FrameInput& input)
{
    return m_world.request(
        m_context.jobContext,
        {settings.options(m_context.jobContext.maxTriangles), settings.adaptive ? 0 : settings.resolution},
        [settings, size = input.size, factor = m_governor.factor()](const auto& key, const JobControl& job) {
            World world{std::make_shared<const Terrain>(key.first)};
            world.spot = findScenicSpot(*world.terrain, subJob(job, 0, 0.1));
            if (key.second > 0) {
                world.uniform = makeUniform(*world.terrain, key.second, subJob(job, 0.1, 1));
            } else {
                // It replaces the old planet whole, and not as six coarse faces.
                world.tree = std::make_unique<Quadtree>(world.terrain, Quadtree::Options());
                world.tree->settle(relaxed(cameraOf(settings, *world.terrain, size), factor), subJob(job, 0.1, 1));
            }
            return world;
        });
}

bool PlanetScene::refine(const PlanetSettings& settings, const FrameInput& input, const PlanetCamera& viewer)
{
    Quadtree& tree = *m_world.value().tree;
    Executor& executor = *m_context.jobContext.executor;
    if (executor.isInline()) {
        tree.settle(viewer, {.stop = m_context.jobContext.stop, .threads = m_context.jobContext.threads});
        return true;
    }
    const bool moved = std::exchange(m_lastCamera, {settings.camera, settings.heading, settings.pitch}) != m_lastCamera;
    const bool adjusted = settings.autoQuality &&
                          m_governor.record(input.lastMilliseconds, settings.targetFps, moved || !settings.paused);
    // A sixth of a second, but at least two frames.
    const auto morphStep = float(std::clamp(input.lastMilliseconds, 16.0, 80.0) / 160);
    return tree.update(relaxed(viewer, m_governor.factor()), morphStep, [&](std::function<void()> task) {
        executor.post(std::move(task));
    }) && !adjusted;
}

Frame PlanetScene::update(const Settings& anySettings, const FrameInput& input)
{
    const auto& settings = static_cast<const PlanetSettings&>(anySettings);
    if (!settings.autoQuality)
        m_governor = {};
    if (!settings.flyDown)
        m_tour.reset();
    Frame frame = emptyFrame(settings, input);
    frame.settled = requestWorld(settings, input);
    const World& world = m_world.value();
    if (!world.terrain || world.terrain->options.radius != settings.radius) {
        frame.keepsOldPicture = world.terrain != nullptr;
        return frame;
    }
    const Terrain& terrain = *world.terrain;
    PlanetCamera viewer = cameraOf(settings, terrain, input.size);
    frame.streams = frame.settled && world.tree && !settings.freeze;
    if (frame.streams)
        frame.settled = refine(settings, input, viewer);
    frame.animating |= settings.flyDown || (frame.streams && !frame.settled);

    TerrainItem ground{
        world.tree ? world.tree->leaves() : world.uniform, {.unit = vertexUnit(terrain.options)}, settings.style()};
    // Coarse triangles may lie above the true ground that the camera stands on.
    const glm::dvec3 up = glm::normalize(viewer.eye);
    const double clear = drawnRadius(ground.patches, up) * ground.light.unit + lowestAltitude(terrain) / 2;
    viewer.eye = clear > glm::length(viewer.eye) ? up * clear : viewer.eye;
    const std::size_t patches = ground.patches.size();
    if (world.tree && input.culls) {
        std::erase_if(ground.patches, [&](const PlacedPatch& placed) { return !viewer.sees(*placed.patch, terrain); });
        cullBehindSkyline(ground.patches, viewer.eye);
    }
    describe(settings, ground.patches, patches, frame);
    requireTriangles(double(frame.statistics.triangles), m_context.jobContext.maxTriangles, "This frame");

    const bool air = settings.atmosphere && settings.shading != Shading::Wireframe;
    ground.light = {viewer.eye, ground.light.unit, terrain.radiusOf(0), sunDirection(settings, input.clock),
                    air ? float(std::max(0.004, terrain.options.relief / 2)) : 0};
    ground.coloring = settings.colorBy == PlanetColoring::Depth || settings.shading == Shading::Wireframe
                          ? TerrainItem::Coloring::Depth
                      : !settings.textured              ? TerrainItem::Coloring::Plain
                      : terrain.options.colorMap.pixels ? TerrainItem::Coloring::Map
                                                        : TerrainItem::Coloring::Natural;
    ground.mountainSize = terrain.options.radius / terrain.mountainFrequency;
    const Camera camera{glm::dmat4(viewer.frustum->rotation), settings.fov, lowestAltitude(terrain) / 8,
                        2 * (glm::length(viewer.eye) + terrain.radiusOf(1))};
    const SkyItem sky{ground.light};
    frame.views.push_back({{.size = input.size}, camera});
    frame.views[0].items.emplace_back(std::move(ground));
    if (settings.shading != Shading::Wireframe)
        frame.views[0].items.emplace_back(sky);
    return frame;
}

void PlanetScene::describe(const PlanetSettings& settings, std::span<const PlacedPatch> drawn, std::size_t patches,
                           Frame& frame) const
{
    Statistics& statistics = frame.statistics;
    int lowest = drawn.empty() ? 0 : INT_MAX;
    int highest = 0;
    for (const PlacedPatch& placed : drawn) {
        const TerrainTile& tile = placed.patch->tile;
        statistics.triangles += tile.triangleCount(placed.stitch);
        statistics.vertices += std::uint64_t((tile.cells().x + 1) * (tile.cells().y + 1));
        lowest = std::min(lowest, tile.level());
        highest = std::max(highest, tile.level());
    }
    const std::string triangles = groupDigits(double(statistics.triangles));
    statistics.location = describeLocation(settings.camera);
    statistics.rows = {
        {"Triangles drawn", triangles},
        {"Patches drawn", fmt::format("{} of {}", groupDigits(double(drawn.size())), groupDigits(double(patches)))}};
    if (settings.colorBy == PlanetColoring::Depth || settings.shading == Shading::Wireframe) {
        frame.annotations.legend = levelLegend(lowest, highest);
        frame.annotations.legend->title = "Depth";
    }
    const World& world = m_world.value();
    if (!world.tree) {
        statistics.summary =
            fmt::format("Uniform: {0}×{0} a face, {1} triangles", world.uniform[0].patch->tile.resolution, triangles);
        return;
    }
    const double inForce = settings.pixelError * m_governor.factor() * world.tree->relaxation();
    const bool capped = world.tree->relaxation() > 1;
    const std::string error = fmt::format("{:.{}g} px", inForce, std::max(2, int(std::log10(inForce + 0.5)) + 1));
    statistics.rows.push_back({"Error in force", settings.freeze ? "frozen" : error});
    statistics.rows.push_back(
        {"Cache", fmt::format("{} of {} MiB", world.tree->bytes() >> 20, Quadtree::Options().byteCap >> 20)});
    if (capped)
        statistics.cautions.push_back("The cache is full, so the error is relaxed to " + error);
    statistics.summary = fmt::format("{}: depth {}–{}, {}{}, {} triangles", settings.freeze ? "Frozen" : "Adaptive",
                                     lowest, highest, error,
                                     capped                    ? " (cache full)"
                                     : m_governor.factor() > 1 ? " (automatic)"
                                                               : "",
                                     triangles);
}

std::string PlanetScene::handle(const Gesture& gesture, Settings& settings, const FrameInput& input)
{
    if (const auto& terrain = m_world.value().terrain)
        movePlanetCamera(gesture, static_cast<PlanetSettings&>(settings), *terrain, input);
    return {};
}

void PlanetScene::advance(Settings& anySettings, double clock, double seconds)
{
    auto& settings = static_cast<PlanetSettings&>(anySettings);
    if (!settings.flyDown || !m_world.value().terrain)
        return;
    if (!m_tour)
        m_tour.emplace(settings);
    m_tour->advance(settings, m_world.value().spot, clock, seconds);
}

Export PlanetScene::prepareExport(const Settings& anySettings, const FrameInput& input) const
{
    const auto& settings = static_cast<const PlanetSettings&>(anySettings);
    const PlanetRequest request = planetRequest(settings, input.size.y, m_context.jobContext.maxTriangles);
    return {"planet.glb",
            {},
            [request](const std::filesystem::path& path, const WriteOptions& how, const JobControl& job) {
                request.requireRoomIn(path);
                return writeModel(planetModel(request.build(subJob(job, 0, 0.7)).mesh), path, how, subJob(job, 0.7, 1));
            },
            [request](const JobControl& job) { return request.describe(job); }};
}

} // namespace tessera::ui
