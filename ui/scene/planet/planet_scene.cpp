#include "scene/planet/planet_scene.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "scene/planet/export_settings.h"
#include "scene/planet/planet_model.h"

#include <fmt/format.h>

#include <numbers>
#include <utility>

namespace tessera::ui {
namespace {

/// Eroded land with shadows takes twice the library's default.
constexpr PlanetStreamOptions streamOptions{.maxBytes = std::size_t{1} << 30};

std::string toggleFlyDown(Settings& settings)
{
    bool& flyDown = static_cast<PlanetSettings&>(settings).flyDown;
    flyDown = !flyDown;
    return flyDown ? "Flying down. On the ground the arrow keys walk, and Home returns to orbit" : "Stopped";
}

std::string takeNextSeed(Settings& anySettings)
{
    auto& settings = static_cast<PlanetSettings&>(anySettings);
    settings.set("seed", settings.seed == INT32_MAX ? 0.0 : settings.seed + 1.0);
    // From the ground, the new one would be seen from a chance place, and most likely at sea.
    if (settings.camera.z < settings.radius) {
        settings.camera.z = orbitAltitude * settings.radius;
        settings.heading = 0;
        settings.pitch = -90;
    }
    settings.flyDown = false;
    return fmt::format("Seed {}", settings.seed);
}

/// Squares grow more slowly than the error, as the texture blurs with them.
PlanetCamera relaxed(PlanetCamera observer, double factor)
{
    observer.pixelError *= factor;
    observer.cellPixels *= std::sqrt(factor);
    return observer;
}

PlanetLight lightOf(const PlanetSettings& settings, const PlanetSurface& surface, const glm::dvec3& eye, double clock)
{
    const PlanetOptions& options = surface.options();
    PlanetLight light{.eye = eye, .radius = surface.radiusOf(0), .sun = sunDirection(settings, clock)};
    if (settings.shading == Shading::Wireframe)
        return light;
    light.airHeight = settings.atmosphere ? float(std::max(0.0028, options.relief * options.exaggeration / 2)) : 0;
    light.skyColor = glm::vec3(settings.skyColor) / 255.0F;
    // A cloud moves by its own height in a minute.
    const double cloudHeight = std::max(surface.radiusOf(1) / light.radius - 1, 0.001);
    light.clouds = {float(settings.clouds), float(cloudHeight), options.seed,
                    float(std::fmod(cloudHeight * clock / 60, 2 * std::numbers::pi))};
    light.clock = float(std::fmod(clock, 3600));
    return light;
}

void chooseColors(const PlanetSettings& settings, const PlanetSurface& surface, TerrainItem& ground)
{
    ground.coloring = settings.colorBy == PlanetColoring::Depth || settings.shading == Shading::Wireframe
                          ? TerrainItem::Coloring::Depth
                      : !settings.textured                ? TerrainItem::Coloring::Plain
                      : surface.options().colorMap.pixels ? TerrainItem::Coloring::Map
                                                          : TerrainItem::Coloring::Natural;
    ground.mountainSize = surface.mountainSize();
    ground.shallowWater = surface.waterColor(0);
    ground.deepWater = surface.waterColor(1);
    ground.hasShadows = surface.options().shadows;
    ground.altitude = settings.camera.z;
    ground.metre = std::min(surface.mountainSize() / 15'000, 1.0);
}

} // namespace

SceneType PlanetScene::type()
{
    return {.name = "planet",
            .title = "Planet",
            .help = "A quadtree planet, from orbit to the ground",
            .commonSettings = {"preset", "seed", "camera", "fly-down", "shading"},
            .icon = {.ellipses = {{{0, 0}, {9, 9}}},
                     .filledPolygons = {{{-7, -5}, {-2, -8}, {1, -5}, {-2, -2}, {0, 2}, {-2, 7}, {-4, 1}},
                                        {{4, -2}, {8.5, -3}, {8, 4}, {5, 6}}}},
            .moreOf = "relief",
            .tiltHelp = "Tilt and turn",
            .travelHelp = "Fly, or at eye height walk; with Shift, look around",
            .actions = {{.name = "fly-down",
                         .label = "Fly down",
                         .help = "Fly down to the planet's surface, or stop",
                         .key = 'F',
                         .perform = toggleFlyDown,
                         .isOn = [](const Settings& s) { return static_cast<const PlanetSettings&>(s).flyDown; }},
                        {.name = "new-planet",
                         .label = "New planet",
                         .help = "Make another planet with the same settings",
                         .perform = takeNextSeed}},
            .makeSettings = newSettings<PlanetSettings>,
            .makeScene = newScene<PlanetScene>};
}

bool PlanetScene::requestWorld(const PlanetSettings& settings, std::optional<glm::ivec2> size)
{
    return m_world.request(
        m_context.jobContext,
        {settings.options(m_context.jobContext.maxTriangles), settings.adaptive ? 0 : settings.resolution},
        [settings, size, factor = m_governor.factor()](const auto& key, const JobControl& job) {
            World world{PlanetSurface(key.first)};
            world.spot = world.surface->findScenicSpot(subJob(job, 0, 0.1));
            if (key.second > 0) {
                world.uniform = uniformPatches(*world.surface, key.second, subJob(job, 0.1, 1));
            } else {
                // It replaces the old planet whole, and not as six coarse faces.
                world.stream = std::make_unique<PlanetStream>(*world.surface, streamOptions);
                if (size)
                    world.stream->settle(relaxed(cameraOf(settings, *world.surface, *size), factor),
                                         subJob(job, 0.1, 1));
            }
            return world;
        });
}

bool PlanetScene::hasSurfaceFor(const PlanetSettings& settings) const
{
    const auto& surface = m_world.value().surface;
    return surface && surface->options().radius == settings.radius;
}

bool PlanetScene::refine(const PlanetSettings& settings, const FrameInput& input, const PlanetCamera& observer)
{
    PlanetStream& stream = *m_world.value().stream;
    Executor& executor = *m_context.jobContext.executor;
    if (executor.isInline()) {
        stream.settle(observer, {.stop = m_context.jobContext.stop, .threads = m_context.jobContext.threads});
        return true;
    }
    const std::tuple camera(settings.camera, settings.heading, settings.pitch);
    const bool moved = std::exchange(m_lastCamera, camera) != camera;
    const bool adjusted = settings.autoQuality && m_governor.record(input.lastMilliseconds, settings.targetFps, moved);
    // A sixth of a second, but at least two frames.
    const auto morphStep = float(std::clamp(input.lastMilliseconds, 16.0, 80.0) / 160);
    const auto post = [&](std::function<void()> task) { executor.post(std::move(task)); };
    const bool settled = stream.update(relaxed(observer, m_governor.factor()), morphStep, post);
    return settled && !adjusted;
}

Frame PlanetScene::update(const Settings& anySettings, const FrameInput& input)
{
    const auto& settings = static_cast<const PlanetSettings&>(anySettings);
    if (!settings.autoQuality)
        m_governor = {};
    if (!settings.flyDown)
        m_tour.reset();
    Frame frame = emptyFrame(settings, input);
    frame.settled = requestWorld(settings, input.size);
    const World& world = m_world.value();
    if (!hasSurfaceFor(settings)) {
        frame.keepsOldPicture = world.surface.has_value();
        return frame;
    }
    const PlanetSurface& surface = *world.surface;
    PlanetCamera observer = cameraOf(settings, surface, input.size);
    frame.streams = frame.settled && world.stream && !settings.freeze;
    if (frame.streams)
        frame.settled = refine(settings, input, observer);
    frame.animating |= settings.flyDown || (frame.streams && !frame.settled);

    TerrainItem ground{.patches = world.stream ? world.stream->patches() : world.uniform, .style = settings.style()};
    const double unit = ground.patches[0].patch->unit;
    // Coarse triangles may lie above the true ground that the camera stands on.
    const glm::dvec3 up = glm::normalize(observer.eye);
    const double clear = drawnRadius(ground.patches, up) + surface.lowestAltitude() / 2;
    observer.eye = clear > glm::length(observer.eye) ? up * clear : observer.eye;
    const std::size_t patches = ground.patches.size();
    if (world.stream && input.culls) {
        // A frozen mesh is thinned for another place, so no ridge of it is sure to hide anything.
        const double factor = settings.freeze ? 1e6 : m_governor.factor() * world.stream->relaxation();
        cullPatches(ground.patches, surface, relaxed(observer, factor));
    }
    if (!settings.freeze || !m_thinnedFor)
        m_thinnedFor = relaxed(observer, m_governor.factor());
    // Where the triangles themselves show, all are drawn.
    if (world.stream && settings.shading == Shading::Smooth && !settings.wireOverlay)
        ground.thinned = std::make_shared<const ThinnedPatches>(world.stream->thin(ground.patches, *m_thinnedFor));
    describe(settings, ground, patches, frame);
    requireTriangles(double(frame.statistics.triangles), m_context.jobContext.maxTriangles, "This frame");

    ground.light = lightOf(settings, surface, observer.eye, input.clock);
    ground.light.unit = unit;
    chooseColors(settings, surface, ground);
    if (ground.thinned && ground.coloring == TerrainItem::Coloring::Natural)
        ground.cover = std::make_shared<const std::vector<GroundCover>>(
            world.stream->cover(relaxed(observer, m_governor.factor()), ground.light.sun));
    const Camera camera{glm::dmat4(observer.frustum->rotation), settings.fov, surface.lowestAltitude() / 8,
                        2 * (glm::length(observer.eye) + surface.radiusOf(1))};
    const SkyItem sky{ground.light};
    frame.views.push_back({{.size = input.size}, camera});
    frame.views[0].items.emplace_back(std::move(ground));
    if (settings.shading != Shading::Wireframe)
        frame.views[0].items.emplace_back(sky);
    return frame;
}

void PlanetScene::describe(const PlanetSettings& settings, const TerrainItem& ground, std::size_t patches,
                           Frame& frame) const
{
    const std::vector<PlacedPatch>& drawn = ground.patches;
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
    if (ground.thinned) {
        statistics.triangles = ground.thinned->triangles.size();
        statistics.vertices = ground.thinned->vertices.size();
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
    statistics.cautions.assign(world.surface->warnings().begin(), world.surface->warnings().end());
    if (!world.stream) {
        statistics.summary =
            fmt::format("Uniform: {0}×{0} a face, {1} triangles", world.uniform[0].patch->tile.resolution, triangles);
        return;
    }
    const double inForce = settings.pixelError * m_governor.factor() * world.stream->relaxation();
    const bool capped = world.stream->relaxation() > 1;
    const std::string error = fmt::format("{:.{}g} px", inForce, std::max(2, int(std::log10(inForce + 0.5)) + 1));
    statistics.rows.push_back({"Pixel error", settings.freeze ? "frozen" : error});
    statistics.rows.push_back(
        {"Cache", fmt::format("{} of {} MiB", world.stream->bytes() >> 20, streamOptions.maxBytes >> 20)});
    if (capped)
        statistics.cautions.push_back("The cache is full, so the error is relaxed to " + error);
    statistics.summary = fmt::format("{}: depth {}–{}, {}{}, {} triangles", settings.freeze ? "Frozen" : "Adaptive",
                                     lowest, highest, error,
                                     capped                    ? " (cache full)"
                                     : m_governor.factor() > 1 ? " (automatic)"
                                                               : "",
                                     triangles);
}

std::string PlanetScene::handle(const Gesture& gesture, Settings& anySettings, const FrameInput& input)
{
    auto& settings = static_cast<PlanetSettings&>(anySettings);
    if (hasSurfaceFor(settings))
        movePlanetCamera(gesture, settings, *m_world.value().surface, input);
    return {};
}

void PlanetScene::advance(Settings& anySettings, const FrameInput& input, double seconds)
{
    auto& settings = static_cast<PlanetSettings&>(anySettings);
    // A picture of a later moment needs the planet, but the view that the tour starts with only if that is frozen.
    if (settings.flyDown && m_context.jobContext.executor->isInline() && !hasSurfaceFor(settings)) {
        if (settings.freeze)
            update(settings, input);
        else
            requestWorld(settings, std::nullopt);
    }
    if (!settings.flyDown || !hasSurfaceFor(settings))
        return;
    if (!m_tour)
        m_tour.emplace(settings);
    m_tour->advance(settings, m_world.value().spot, input.clock, seconds);
}

Export PlanetScene::prepareExport(const Settings& anySettings, const FrameInput& input) const
{
    const auto& settings = static_cast<const PlanetSettings&>(anySettings);
    const PlanetRequest request = planetRequest(settings, input.size.y, m_context.jobContext.maxTriangles);
    const auto write = [request](const std::filesystem::path& path, const WriteOptions& how, const JobControl& job) {
        request.requireRoomIn(path);
        return writeModel(planetModel(request.build(subJob(job, 0, 0.7)).mesh, path), path, how, subJob(job, 0.7, 1));
    };
    const auto choose = [planet = request.options](const Settings& answers) {
        const auto& chosen = static_cast<const PlanetExportSettings&>(answers);
        return chosen.product == PlanetExportSettings::Product::AsShown ? std::nullopt
                                                                        : std::optional(chosen.prepare(planet));
    };
    const auto choices = std::make_shared<PlanetExportSettings>();
    choices->product = PlanetExportSettings::Product::Mesh;
    choices->budget = {100'000};
    // The ground below the camera, about as wide as it would see.
    const double side = std::clamp(settings.camera.z, settings.radius / 2000, settings.radius / 2);
    choices->region = {settings.camera.x, settings.camera.y, std::pow(10, std::floor(std::log10(side)))};
    if (const std::optional<PlanetRegion> ofElevation = regionOfElevation(request.options))
        choices->takeRegion(*ofElevation);
    return {.suggestedName = "planet.glb",
            .write = write,
            .metresPerUnit = 1,
            .countTriangles = [request](const JobControl& job) { return request.countTriangles(job); },
            .choices = choices,
            .choose = choose};
}

} // namespace tessera::ui
