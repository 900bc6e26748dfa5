#include "scene/sphere/sphere_scene.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "scene/orbit_camera.h"
#include "scene/sphere/parts_list.h"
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

glm::dmat4 spin(const SphereSettings& settings, const FrameInput& input)
{
    constexpr double degreesPerSecond = 20;
    return glm::rotate(glm::dmat4(1),
                       glm::radians(settings.spins && !settings.evolution ? input.clock * degreesPerSecond : 0),
                       {0, 1, 0});
}

/// In the Compare view: where the plot starts, as a fraction of the picture's height.
constexpr double plotTop = 0.6;

std::vector<Rect> viewRects(const SphereSettings& settings, const glm::ivec2& size)
{
    // The evolution's captions go below the sphere.
    if (!settings.compare)
        return {{.size = {size.x, settings.evolution && settings.captions ? std::max(size.y * 7 / 8, 1) : size.y}}};
    if (const glm::ivec2 half(std::max(size.x / 2, 1), size.y); !settings.captions)
        return {{{0, 0}, half}, {{half.x, 0}, half}};
    // Room is left for the captions below, and for a legend above.
    const int top = settings.colorBy == SphereColoring::None ? 0 : int(size.y * 0.09);
    const glm::ivec2 half = glm::max(glm::ivec2(size.x / 2, size.y * (plotTop - 0.06) - top), 1);
    return {{{0, top}, half}, {{half.x, top}, half}};
}

int levelOf(int frequency)
{
    return int(std::bit_width(unsigned(frequency - 1)));
}

std::string resolutionText(int frequency, int skew)
{
    return skew > 0                                   ? fmt::format("geodesic ({}, {})", frequency, skew)
           : std::has_single_bit(unsigned(frequency)) ? fmt::format("level {}", levelOf(frequency))
                                                      : fmt::format("frequency {}", frequency);
}

std::string facesOf(const MeasuredSphere& sphere)
{
    return fmt::format("{} {}", groupDigits(double(sphere.parts.faces)), sphere.options.dual ? "cells" : "triangles");
}

Legend strutLegend(const std::vector<StrutType>& struts)
{
    Legend legend{struts.size() > levelColors
                      ? fmt::format("{} types of strut, whose colours repeat", groupDigits(double(struts.size())))
                      : "Struts"};
    for (std::size_t type = 0; type < std::min<std::size_t>(struts.size(), levelColors); ++type)
        legend.entries.push_back({strutColor(int(type)), fmt::format("{} ×{}", strutName(type), struts[type].count)});
    return legend;
}

/// Starts the story of the levels, or leaves it. Returns what to tell the user.
std::string toggleEvolution(Settings& settings)
{
    settings.paused = static_cast<SphereSettings&>(settings).evolution.has_value();
    settings.set("evolution", settings.paused ? Value() : Value(0.0));
    return settings.paused ? "Left the evolution" : "The evolution: P pauses it, and M leaves it";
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

SurfaceStyle styleOf(const SphereSettings& settings, std::span<const MeasuredSphere> spheres,
                     const MeasuredSphere& sphere, SurfaceStyle style, Annotations& annotations)
{
    style.heat = heatMap(settings, spheres, sphere, annotations);
    if (settings.colorBy == SphereColoring::Level) {
        int highestLevel = settings.level.value_or(0);
        for (const MeasuredSphere& other : spheres)
            highestLevel = std::max(highestLevel, levelOf(other.options.frequency));
        style.color = levelColor(levelOf(sphere.options.frequency));
        annotations.legend = levelLegend(0, highestLevel);
    } else if (settings.colorBy == SphereColoring::Strut) {
        style.color = rgb(0x4a505c);
        style.wireOverlay = true;
        style.lineWidth = style.lineWidth.value_or(2.5F * usualLineWidth);
        if (spheres.size() == 1 && !sphere.parts.struts.empty())
            annotations.legend = strutLegend(sphere.parts.struts);
    }
    // Only strokes can leave out a polygon's diagonals.
    if (sphere.sideKinds)
        style.lineWidth = style.lineWidth.value_or(usualLineWidth);
    return style;
}

} // namespace

SceneType SphereScene::type()
{
    return {
        .name = "sphere",
        .title = "Sphere",
        .help = "One subdivided, textured sphere",
        .commonSettings = {"base", "level", "texture", "shading", "orbit"},
        .icon = {.ellipses = {{{0, 0}, {9, 9}}, {{0, 0}, {4, 9}}}, .polylines = {{{-9, 0}, {9, 0}}}},
        .pickHelp = "Move the decal",
        .actions = {{.name = "evolve",
                     .label = "Play evolution",
                     .help = "Play the polyhedron becoming a sphere, or leave that",
                     .key = 'M',
                     .perform = toggleEvolution,
                     .isOn =
                         [](const Settings& s) { return static_cast<const SphereSettings&>(s).evolution.has_value(); }},
                    {.name = "picture-on-sphere",
                     .label = "Your picture…",
                     .help = "Put a picture of your own on the sphere",
                     .asksFor = "texture"}},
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

bool SphereScene::request(Side& side, const SphereRequest& wanted, double allowedError, bool showsStruts) const
{
    SphereOptions options = wanted.options;
    if (allowedError > 0 || wanted.maxError) {
        SphereRequest shape = wanted;
        shape.options.mapping = SphereMapping::None;
        shape.options.decal = {};
        shape.options.dual = false; // it has the error of its triangles
        if (!side.lods.request(m_context.jobContext, shape, measureLods))
            return false;
        side.level = chooseLevel(side.lods.value().errors, allowedError, side.level).level;
        options.frequency = side.lods.value().frequencies[side.level];
    } else {
        side.lods.cancel();
    }
    options.radius = 1; // the camera frames any radius alike
    return side.sphere.request(m_context.jobContext, {options, showsStruts}, buildSphere);
}

std::vector<MeasuredSphere> SphereScene::requestAll(const SphereSettings& settings, double allowedError, bool& settled)
{
    const std::uint64_t limit = m_context.jobContext.maxTriangles;
    const bool showsStruts = settings.colorBy == SphereColoring::Strut;
    const bool hasMain = request(m_sides[0], settings.request(limit), allowedError, showsStruts);
    settled = hasMain;
    if (!settings.compare) {
        m_sides[1] = {};
    } else if (hasMain || !settings.compareCounts) {
        const SphereRequest rival = settings.rivalRequest(limit, countTriangles(m_sides[0].sphere.value().options));
        settled &= request(m_sides[1], rival, settings.compareCounts ? 0 : allowedError, showsStruts);
    }
    std::vector<MeasuredSphere> spheres;
    for (const Side& side : m_sides) {
        if (side.sphere.value().mesh)
            spheres.push_back(side.sphere.value());
    }
    return spheres;
}

Frame SphereScene::tellEvolution(const SphereSettings& settings, const FrameInput& input)
{
    Frame frame = emptyFrame(settings, input);
    m_easedLevel.reset();
    const double position = *settings.evolution;
    frame.settled = m_evolution.prepare(m_context.jobContext, settings.sphereOptions(m_context.jobContext.maxTriangles),
                                        int(std::ceil(position)));
    frame.keepsOldPicture = !frame.settled;
    if (!frame.settled)
        return frame;
    std::vector<Item> items = m_evolution.tell(position, settings, settings.texturedStyle(m_context), frame);
    const Rect rect = viewRects(settings, input.size)[0];
    frame.views.push_back({rect, orbitCamera(settings, sphereTarget(settings, rect.size)), std::move(items)});
    return frame;
}

void SphereScene::advance(Settings& anySettings, const FrameInput&, double seconds)
{
    auto& settings = static_cast<SphereSettings&>(anySettings);
    const double end = std::min<double>(settings.lastLevel(), settings.stopsAt);
    if (settings.evolution && !settings.paused && (seconds < 0 || *settings.evolution < end))
        settings.evolution = std::clamp(*settings.evolution + seconds * settings.speed / secondsPerLevel, 0.0, end);
}

void SphereScene::easeLevel(const SphereSettings& settings, const SphereOptions& shown, const FrameInput& input,
                            Frame& frame)
{
    // Between finer levels there is nothing to see.
    constexpr int finestEased = 6;
    constexpr double levelsPerSecond = 3;
    const int level = levelOf(shown.frequency);
    const bool isWholeLevel = shown.frequency == 1 << level && shown.skew == 0 && !shown.dual && shown.dome == 1;
    if (!input.secondsPassed || !isWholeLevel || level > finestEased || settings.compare ||
        settings.colorBy != SphereColoring::None) {
        m_easedLevel.reset();
        return;
    }
    const bool isReady = m_evolution.prepare(m_context.jobContext, shown, level);
    const double from =
        isReady && m_easedLevel && m_evolution.has(int(std::ceil(*m_easedLevel))) ? *m_easedLevel : level;
    const double step = *input.secondsPassed * levelsPerSecond * std::max(1.0, std::abs(level - from));
    m_easedLevel = std::clamp<double>(level, from - step, from + step);
    if (*m_easedLevel == level)
        return;
    SpheresItem onItsWay = m_evolution.morphed(*m_easedLevel, settings, m_style);
    onItsWay.model = spin(settings, input);
    frame.views[0].items = {std::move(onItsWay)};
    frame.settled = false;
    frame.streams = frame.animating = true;
}

Frame SphereScene::update(const Settings& anySettings, const FrameInput& input)
{
    const auto& settings = static_cast<const SphereSettings&>(anySettings);
    m_isTelling = settings.evolution.has_value();
    if (m_isTelling)
        return tellEvolution(settings, input);
    Frame frame = emptyFrame(settings, input);
    const std::vector<Rect> rects = viewRects(settings, input.size);
    const Camera camera = orbitCamera(settings, sphereTarget(settings, rects[0].size));
    const double radiusPixels = Projection(settings.fov, rects[0].size).pixelsPerUnit(camera.view[3], 1);
    const std::vector<MeasuredSphere> spheres =
        requestAll(settings, settings.adaptive ? settings.pixelError / radiusPixels : 0, frame.settled);
    if (frame.settled)
        m_style = settings.colorBy == SphereColoring::None ? settings.texturedStyle(m_context) : settings.style();
    if (spheres.empty())
        return frame;

    for (std::size_t index = 0; index < spheres.size(); ++index) {
        const MeasuredSphere& sphere = spheres[index];
        const SurfaceStyle style = styleOf(settings, spheres, sphere, m_style, frame.annotations);
        frame.views.push_back(
            {rects[index],
             camera,
             {SurfaceItem{sphere.mesh, spin(settings, input), style, sphere.sideKinds, sphere.options.dome < 1}}});
        frame.statistics.triangles += sphere.mesh->triangles.size();
        frame.statistics.vertices += sphere.mesh->positions.size();
    }
    requireTriangles(double(frame.statistics.triangles), m_context.jobContext.maxTriangles, "This frame");
    describe(settings, spheres, radiusPixels, frame);
    if (settings.errorPlot) {
        frame.views.clear();
        frame.annotations = {.plot = errorPlot(spheres), .isOnLight = frame.annotations.isOnLight};
        frame.annotations.plot->top = 0;
    } else if (frame.settled) {
        easeLevel(settings, spheres[0].options, input, frame);
    }
    return frame;
}

void SphereScene::describe(const SphereSettings& settings, std::span<const MeasuredSphere> spheres, double radiusPixels,
                           Frame& frame) const
{
    const MeasuredSphere& main = spheres[0];
    std::string resolution = resolutionText(main.options.frequency, main.options.skew);
    if (const auto& offered = m_sides[0].lods.value().frequencies; settings.adaptive && !offered.empty())
        resolution = settings.level ? fmt::format("Adaptive: {} of {}", resolution, *settings.level)
                                    : fmt::format("Adaptive: {} (up to {})", resolution,
                                                  resolutionText(offered.back(), settings.skew));
    else
        resolution[0] = char(resolution[0] - 'a' + 'A');
    frame.statistics.summary = fmt::format("{}, {}", resolution, facesOf(main));
    if (const std::optional<DomeBase>& base = main.parts.base)
        frame.statistics.summary +=
            fmt::format("; a dome of {:.3f}, whose base is {}", base->depth, describeBase(*base, settings.radius));
    std::vector<Statistics::Row>& rows = frame.statistics.rows;
    rows = describeCounts(main.parts.vertices, main.parts.edges, main.parts.faces);
    rows.push_back({"Error", fmt::format("{:.3g} ({:.2f} px)", main.quality.maxError * settings.radius,
                                         main.quality.maxError * radiusPixels)});
    rows.push_back({"Area, edge ratio", fmt::format("{:.3f}, {:.3f}", main.quality.areaRatio, main.quality.edgeRatio)});
    if (!settings.compare)
        return;

    for (std::size_t index = 0; index < spheres.size(); ++index) {
        const MeasuredSphere& sphere = spheres[index];
        frame.annotations.captions.push_back({{0.25 + 0.5 * double(index), plotTop},
                                              fmt::format("{}: {}", constructionName(sphere.options), facesOf(sphere)),
                                              fmt::format("error {:.3g}, area ratio {:.2f}, edge ratio {:.2f}",
                                                          sphere.quality.maxError * settings.radius,
                                                          sphere.quality.areaRatio, sphere.quality.edgeRatio)});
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
    // Levels that are built only in case are nothing to wait for.
    return m_isTelling ? m_evolution.progress() : std::nullopt;
}

Export SphereScene::prepareExport(const Settings& anySettings, const FrameInput&) const
{
    const auto& settings = static_cast<const SphereSettings&>(anySettings);
    SphereOptions options = settings.request(m_context.jobContext.maxTriangles).options;
    if (!settings.evolution && (progress() || !m_sides[0].sphere.value().mesh))
        throw Error("The sphere is still being built. Export it once it shows.");
    options.frequency =
        settings.evolution ? 1 << std::lround(*settings.evolution) : m_sides[0].sphere.value().options.frequency;
    const SphereFinish finish{settings.color, settings.shininess, settings.texturedStyle(m_context).texture};
    if (!finish.texture)
        options.mapping = SphereMapping::None;
    const auto write = [options, finish](const std::filesystem::path& path, const WriteOptions& how,
                                         const JobControl& job) {
        if (lowerExtension(path) == ".csv") {
            SphereOptions scaled = options;
            scaled.radius *= how.scale.value_or(1);
            writePartsList(listSphereParts(scaled, subJob(job, 0, 0.5)), scaled.radius, path, how, subJob(job, 0.5, 1));
            return WriteReport{.files = {path}};
        }
        WriteReport report = writeModel(makeSphereModel(optionsForFile(options, path), finish, subJob(job, 0, 0.3)),
                                        path, how, subJob(job, 0.3, 1));
        std::ranges::copy(warnOfCutPolygons(options), std::back_inserter(report.warnings));
        return report;
    };
    return {
        .suggestedName = options.dual ? "sphere.obj" : "sphere.glb",
        .description = settings.evolution ? groupDigits(countTriangles(options)) + " triangles"
                                          : facesOf(m_sides[0].sphere.value()),
        .write = write,
        .size = {countTriangles(options), finish.texture ? 0.3 * finish.texture->size.x * finish.texture->size.y : 0},
        .hasPartsList = true};
}

std::string SphereScene::handle(const Gesture& gesture, Settings& anySettings, const FrameInput& input)
{
    auto& settings = static_cast<SphereSettings&>(anySettings);
    const std::vector<Rect> rects = viewRects(settings, input.size);
    const Rect& rect = gesture.position.x >= rects.back().origin.x ? rects.back() : rects.front();
    const OrbitTarget target = sphereTarget(settings, rect.size);
    moveOrbitCamera(gesture, settings, target, rect.size, std::min(1.0, (target.distance - 1) / 2));
    if (gesture.kind == Gesture::Kind::FrameAll)
        settings.orbit = sphereOrbit;
    if (gesture.kind != Gesture::Kind::Pick)
        return {};
    const Ray ray = rayThrough(orbitCamera(settings, target), rect, gesture.position);
    const auto hit = hitSphere(ray, glm::dvec3(0), 1);
    if (!hit)
        return "Ctrl+click the sphere to move the decal";
    return settings.placeDecal((ray.origin + ray.direction * *hit) * glm::dmat3(spin(settings, input)));
}

} // namespace tessera::ui
