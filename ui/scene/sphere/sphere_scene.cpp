#include "scene/sphere/sphere_scene.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "scene/orbit_camera.h"
#include "scene/sphere/sphere_model.h"

#include <tessera/lod.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include <bit>
#include <numbers>

namespace tessera::ui {
namespace {

/// Zoom scales the sphere's size on screen, so the camera comes ever closer to the surface but never passes it.
OrbitTarget sphereTarget(const SphereSettings& settings, const glm::ivec2& size)
{
    const double outlineSlope = 0.84 * narrowHalfView(settings, size) * settings.zoom;
    return {.distance = std::sqrt(1 + 1 / (outlineSlope * outlineSlope))};
}

glm::dmat4 spin(const FrameInput& input)
{
    constexpr double degreesPerSecond = 20;
    return glm::rotate(glm::dmat4(1), glm::radians(input.clock * degreesPerSecond), {0, 1, 0});
}

/// In the Compare view: where the plot starts, as a fraction of the picture's height.
constexpr double plotTop = 0.6;

std::vector<Rect> viewRects(const SphereSettings& settings, const glm::ivec2& size)
{
    if (!settings.compare)
        return {{.size = size}};
    // Room is left for the captions below, and for a legend above.
    const int top = settings.colorBy == SphereColoring::None ? 0 : int(size.y * 0.09);
    const glm::ivec2 half = glm::max(glm::ivec2(size.x / 2, size.y * (plotTop - 0.06) - top), 1);
    return {{{0, top}, half}, {{half.x, top}, half}};
}

MeasuredSphere buildSphere(const SphereOptions& options, const JobControl& job)
{
    const SphereQuality quality = measureSphere(options, subJob(job, 0, 0.1));
    return {options, std::make_shared<const Mesh>(makeSphere(options, subJob(job, 0.1, 1))), quality};
}

int levelOf(int frequency)
{
    return int(std::bit_width(unsigned(frequency - 1)));
}

std::string resolutionText(int frequency)
{
    return std::has_single_bit(unsigned(frequency)) ? fmt::format("level {}", levelOf(frequency))
                                                    : fmt::format("frequency {}", frequency);
}

/// The heat map for one of the spheres. All share one legend.
HeatMap heatMap(const SphereSettings& settings, std::span<const MeasuredSphere> spheres, const MeasuredSphere& sphere,
                Annotations& annotations)
{
    double largestError = 0;
    double largestRatio = 1.01;
    for (const MeasuredSphere& other : spheres) {
        largestError = std::max(largestError, other.quality.maxError);
        largestRatio = std::max(largestRatio, other.quality.areaRatio);
    }
    switch (settings.colorBy) {
    case SphereColoring::Error:
        annotations.legend = heatLegend("Distance from the sphere", 0, largestError * settings.radius);
        return {HeatMap::Kind::Distance, {0, largestError}};
    case SphereColoring::Area:
        annotations.legend = heatLegend("Triangle area over the smallest", 1, largestRatio);
        return {HeatMap::Kind::Area, glm::dvec2(1, largestRatio) * sphere.quality.smallestArea};
    case SphereColoring::Stretch:
        annotations.legend = heatLegend("Texture stretch (long axis / short)", 1, 3);
        return {HeatMap::Kind::Stretch,
                {1, 3},
                sphere.options.mapping == SphereMapping::Decal ? decalSpan(sphere.options.decal)
                                                               : glm::dvec2(2, 1) * std::numbers::pi};
    default:
        return {};
    }
}

} // namespace

SceneType SphereScene::type()
{
    return {.name = "sphere",
            .title = "Sphere",
            .help = "One subdivided, textured sphere",
            .icon = {.ellipses = {{{0, 0}, {9, 9}}, {{0, 0}, {4, 9}}}, .polylines = {{{-9, 0}, {9, 0}}}},
            .pickHelp = "Move the decal",
            .makeSettings = newSettings<SphereSettings>,
            .makeScene = newScene<SphereScene>};
}

SphereScene::LodErrors SphereScene::measureLods(const SphereRequest& request, const JobControl& job)
{
    SphereOptions options = request.resolve(job);
    options.radius = 1;
    LodErrors lods;
    for (int frequency = 1; frequency < options.frequency; frequency *= 2)
        lods.frequencies.push_back(frequency);
    lods.frequencies.push_back(options.frequency);
    for (const int frequency : lods.frequencies) {
        options.frequency = frequency;
        lods.errors.push_back(measureSphere(options, withoutProgress(job)).maxError);
    }
    return lods;
}

bool SphereScene::request(Side& side, const SphereRequest& wanted, double allowedError) const
{
    SphereOptions options = wanted.options;
    if (allowedError > 0 || wanted.maxError) {
        SphereRequest shape = wanted;
        shape.options.mapping = SphereMapping::None;
        shape.options.decal = {};
        if (!side.lods.request(m_context.jobContext, shape, measureLods))
            return false;
        side.level = chooseLevel(side.lods.value().errors, allowedError, side.level).level;
        options.frequency = side.lods.value().frequencies[side.level];
    } else {
        side.lods.cancel();
    }
    options.radius = 1; // the camera frames any radius alike
    return side.sphere.request(m_context.jobContext, options, buildSphere);
}

Frame SphereScene::update(const Settings& anySettings, const FrameInput& input)
{
    const auto& settings = static_cast<const SphereSettings&>(anySettings);
    Frame frame = emptyFrame(settings, input);
    const std::vector<Rect> rects = viewRects(settings, input.size);
    const Camera camera = orbitCamera(settings, sphereTarget(settings, rects[0].size));
    const double radiusPixels = Projection(settings.fov, rects[0].size).pixelsPerUnit(camera.view[3], 1);
    const double allowedError = settings.adaptive ? settings.pixelError / radiusPixels : 0;
    const std::uint64_t limit = m_context.jobContext.maxTriangles;

    if (!settings.compare)
        m_sides[1] = {};
    std::vector<MeasuredSphere> spheres;
    for (std::size_t index = 0; index < rects.size(); ++index) {
        frame.settled &=
            request(m_sides[index], index == 0 ? settings.request(limit) : settings.rivalRequest(limit), allowedError);
        if (m_sides[index].sphere.value().mesh)
            spheres.push_back(m_sides[index].sphere.value());
    }
    if (frame.settled)
        m_style = settings.colorBy == SphereColoring::None ? settings.texturedStyle(m_context) : settings.style();

    int highestLevel = settings.level.value_or(0);
    for (std::size_t index = 0; index < spheres.size(); ++index) {
        const MeasuredSphere& sphere = spheres[index];
        SurfaceStyle style = m_style;
        style.heat = heatMap(settings, spheres, sphere, frame.annotations);
        if (settings.colorBy == SphereColoring::Level) {
            style.color = levelColor(levelOf(sphere.options.frequency));
            highestLevel = std::max(highestLevel, levelOf(sphere.options.frequency));
            frame.annotations.legend = levelLegend(0, highestLevel);
        }
        frame.views.push_back({rects[index], camera, {SurfaceItem{sphere.mesh, spin(input), style}}});
        frame.statistics.triangles += sphere.mesh->triangles.size();
        frame.statistics.vertices += sphere.mesh->positions.size();
    }
    requireTriangles(double(frame.statistics.triangles), limit, "This frame");
    if (!spheres.empty())
        describe(settings, spheres, radiusPixels, frame);
    return frame;
}

void SphereScene::describe(const SphereSettings& settings, std::span<const MeasuredSphere> spheres, double radiusPixels,
                           Frame& frame) const
{
    const auto trianglesOf = [](const MeasuredSphere& sphere) {
        return groupDigits(double(sphere.mesh->triangles.size()));
    };
    const MeasuredSphere& main = spheres[0];
    std::string resolution = resolutionText(main.options.frequency);
    if (const auto& offered = m_sides[0].lods.value().frequencies; settings.adaptive && !offered.empty())
        resolution = fmt::format("Adaptive: {} of {}", resolution,
                                 settings.level ? std::to_string(*settings.level) : resolutionText(offered.back()));
    else
        resolution[0] = char(resolution[0] - 'a' + 'A');
    frame.statistics.summary = fmt::format("{}, {} triangles", resolution, trianglesOf(main));
    frame.statistics.rows = {{"Triangles", trianglesOf(main)},
                             {"Vertices", groupDigits(double(main.mesh->positions.size()))},
                             {"Error", fmt::format("{:.3g} ({:.2f} px)", main.quality.maxError * settings.radius,
                                                   main.quality.maxError * radiusPixels)},
                             {"Area ratio", fmt::format("{:.3f}", main.quality.areaRatio)},
                             {"Edge ratio", fmt::format("{:.3f}", main.quality.edgeRatio)}};
    if (!settings.compare)
        return;

    for (std::size_t index = 0; index < spheres.size(); ++index) {
        const MeasuredSphere& sphere = spheres[index];
        frame.annotations.captions.push_back(
            {{0.25 + 0.5 * double(index), plotTop},
             fmt::format("{}: {} triangles", constructionName(sphere.options), trianglesOf(sphere)),
             fmt::format("error {:.3g}, area ratio {:.2f}, edge ratio {:.2f}",
                         sphere.quality.maxError * settings.radius, sphere.quality.areaRatio,
                         sphere.quality.edgeRatio)});
    }
    frame.annotations.plot = errorPlot(spheres);
    frame.annotations.plot->top = plotTop;
}

std::optional<double> SphereScene::progress() const
{
    for (const Side& side : m_sides) {
        if (side.lods.progress() || side.sphere.progress())
            return side.sphere.progress().value_or(0);
    }
    return std::nullopt;
}

Export SphereScene::prepareExport(const Settings& anySettings, const FrameInput&) const
{
    const auto& settings = static_cast<const SphereSettings&>(anySettings);
    if (progress() || !m_sides[0].sphere.value().mesh)
        throw Error("The sphere is still being built. Export it once it shows.");
    SphereOptions options = settings.sphereOptions(m_context.jobContext.maxTriangles);
    options.frequency = m_sides[0].sphere.value().options.frequency;
    const SphereFinish finish{settings.color, settings.shininess, settings.texturedStyle(m_context).texture};
    if (!finish.texture)
        options.mapping = SphereMapping::None;
    return {"sphere.glb", groupDigits(sphereTriangleCount(options.base, options.frequency)) + " triangles",
            [options, finish, context = m_context](const std::filesystem::path& path, const WriteOptions& how,
                                                   const JobControl& job) {
                return writeModel(makeSphereModel(optionsForFile(options, path), finish, context, subJob(job, 0, 0.3)),
                                  path, how, subJob(job, 0.3, 1));
            }};
}

std::string SphereScene::handle(const Gesture& gesture, Settings& anySettings, const FrameInput& input)
{
    auto& settings = static_cast<SphereSettings&>(anySettings);
    const std::vector<Rect> rects = viewRects(settings, input.size);
    const Rect& rect = gesture.position.x >= rects.back().origin.x ? rects.back() : rects.front();
    const OrbitTarget target = sphereTarget(settings, rect.size);
    moveOrbitCamera(gesture, settings, target, rect.size, std::min(1.0, (target.distance - 1) / 2));
    if (gesture.kind != Gesture::Kind::Pick)
        return {};
    const Ray ray = rayThrough(orbitCamera(settings, target), rect, gesture.position);
    const auto hit = hitSphere(ray, glm::dvec3(0), 1);
    if (!hit)
        return "Ctrl+click the sphere to move the decal";
    return settings.placeDecal((ray.origin + ray.direction * *hit) * glm::dmat3(spin(input)));
}

} // namespace tessera::ui
