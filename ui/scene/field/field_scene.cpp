#include "scene/field/field_scene.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "scene/field/field_layout.h"
#include "scene/orbit_camera.h"

#include <tessera/lod.h>

#include <fmt/format.h>

#include <numeric>

namespace tessera::ui {
namespace {

constexpr int mostSpheresReported = 1000;

OrbitTarget fieldTarget(const FieldSettings& settings, const glm::ivec2& size)
{
    OrbitTarget target = makeFieldLayout(settings, size)->target();
    target.distance /= settings.zoom;
    return target;
}

/// "41,000" or "2.6 million". Further digits would change with every frame, too quickly to be read.
std::string roughly(double count)
{
    const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(std::max(count, 1.0))) - 1));
    const double rounded = count < 1000 ? count : std::round(count / unit) * unit;
    return rounded >= 1e9   ? fmt::format("{:g} billion", rounded / 1e9)
           : rounded >= 1e6 ? fmt::format("{:g} million", rounded / 1e6)
                            : groupDigits(rounded);
}

/// The levels of a model have no vertices in common to morph by. So the next finer one fades in before it is needed.
LevelChoice chooseFadingLevel(std::span<const double> errors, double allowed, bool fades)
{
    const int level = chooseLevel(errors, allowed).level;
    const double spare = allowed / errors[std::size_t(level)] - 1;
    const double band = levelHysteresis - 1;
    if (!fades || level + 1 == int(errors.size()) || !(spare < band))
        return {level, 1, errors[std::size_t(level)]};
    return {level + 1, 1 - spare / band, errors[std::size_t(level)]};
}

void describe(const FieldSettings& settings, double mostTriangles, Frame& frame)
{
    Statistics& statistics = frame.statistics;
    const char* things = settings.subject() ? "Models" : "Spheres";
    const auto& perLevel = statistics.perLevel;
    const auto used = [](std::uint64_t count) { return count > 0; };
    const auto lowest = std::ranges::find_if(perLevel, used) - perLevel.begin();
    const auto highest = perLevel.rend() - std::find_if(perLevel.rbegin(), perLevel.rend(), used) - 1;
    const auto inView = double(std::accumulate(perLevel.begin(), perLevel.end(), std::uint64_t{0}));
    const auto drawn = double(statistics.triangles);
    const double atHighest = inView * mostTriangles;

    const std::string levels =
        lowest < highest ? fmt::format("levels {}–{}", lowest, highest) : fmt::format("level {}", highest);
    statistics.summary = inView == 0         ? (settings.subject() ? "No model is in view" : "No sphere is in view")
                         : settings.adaptive ? fmt::format("Adaptive: {} of {}, {} triangles", levels,
                                                           perLevel.size() - 1, groupDigits(drawn))
                                             : fmt::format("All at {}, {} triangles", levels, groupDigits(drawn));
    // Two levels are drawn while one fades into the other, which may cost more than it saves.
    const double saved = std::max(0.0, atHighest - drawn);
    const double savedShare = atHighest > 0 ? std::floor(1000 * saved / atHighest) / 10 : 0;
    statistics.rows = {
        {"Triangles drawn", groupDigits(drawn)},
        {"Triangles saved", fmt::format("{} ({:g}%)", groupDigits(saved), savedShare)},
        {fmt::format("{} in view", things), fmt::format("{} of {}", groupDigits(inView), groupDigits(settings.count))}};
    if (inView > 0 && settings.showsSaving)
        frame.annotations.captions.push_back(
            {.title = drawn < atHighest ? fmt::format("{} triangles in place of {}", roughly(drawn), roughly(atHighest))
                                        : fmt::format("{} triangles{}", roughly(drawn),
                                                      drawn == atHighest ? ", all at the highest level" : ""),
             .isHeadline = true});
}

std::string toggleComparison(Settings& settings)
{
    const bool wasOn = static_cast<FieldSettings&>(settings).compares();
    settings.adaptive = true;
    settings.set("compare", !wasOn);
    return {};
}

/// For one of the two sides of a comparison.
FrameInput halved(FrameInput input)
{
    input.size.x = std::max(input.size.x / 2, 1);
    return input;
}

} // namespace

SceneType FieldScene::type()
{
    return {.name = "field",
            .title = "Field",
            .help = "Moving spheres, or a crowd of your own model, with automatic level of detail",
            .commonSettings = {"model", "count", "pixel-error", "color-by", "shading"},
            .icon = {.ellipses = {{{-4, 3.5}, {6, 6}},
                                  {{6, -4.5}, {3.6, 3.6}},
                                  {{-3.5, -7.5}, {1.8, 1.8}},
                                  {{7.5, 6}, {1.8, 1.8}}}},
            .moreOf = "variation",
            .pickHelp = "Move the decal",
            .actions = {{.name = "compare-detail",
                         .label = "Compare adaptive and full detail",
                         .help = "Show the Field at full detail beside the adaptive one",
                         .perform = toggleComparison,
                         .isOn = [](const Settings& s) { return static_cast<const FieldSettings&>(s).compares(); }}},
            .canExport = false,
            .makeSettings = newSettings<FieldSettings>,
            .makeScene = newScene<FieldScene>};
}

Frame FieldScene::update(const Settings& anySettings, const FrameInput& input)
{
    const auto& settings = static_cast<const FieldSettings&>(anySettings);
    if (!settings.compares())
        return drawField(settings, input);
    m_topLevelNeeded = std::max(m_topLevelNeeded, settings.level);
    Frame frame = drawField(settings, halved(input));
    FieldSettings full = settings;
    full.adaptive = false;
    // The adaptive side goes on from the levels that it had.
    std::vector<Placement> placements = m_placements;
    const Frame atFull = drawField(full, halved(input));
    m_placements = std::move(placements);

    frame.size = input.size;
    frame.views[0].rect.origin.x = halved(input).size.x;
    frame.views.push_back(atFull.views[0]);
    frame.annotations.captions = {
        {{0.25, 1}, "Full detail", roughly(double(atFull.statistics.triangles)) + " triangles", true},
        {{0.75, 1}, "Adaptive", roughly(double(frame.statistics.triangles)) + " triangles", true}};
    return frame;
}

Frame FieldScene::drawField(const FieldSettings& settings, const FrameInput& input)
{
    Frame frame = emptyFrame(settings, input);
    frame.views.push_back(
        {.rect = {.size = input.size}, .camera = orbitCamera(settings, fieldTarget(settings, input.size))});

    if (settings.subject()) {
        m_lodChain.cancel();
        frame.settled = m_crowd.request(
            m_context.jobContext, Crowd::chainFor(settings.subject()),
            [](const ChainRequest& chain, const JobControl& job) { return std::make_shared<const Crowd>(chain, job); });
        frame.keepsOldPicture = !m_crowd.isCurrent();
        frame.streams = m_crowd.isCurrent();
        if (frame.keepsOldPicture)
            return frame;
        place(settings, input, frame);
        addModels(settings, input.clock, frame);
    } else {
        m_crowd.cancel();
        frame.settled = requestLodChain(settings);
        if (m_lodChain.value().levels.empty())
            return frame;
        while (place(settings, input, frame) && frame.settled) {
            ++m_topLevelNeeded;
            frame.settled = requestLodChain(settings);
        }
        addSpheres(settings, frame);
    }
    std::ranges::move(makeFieldLayout(settings, input.size)->scenery(input.clock),
                      std::back_inserter(frame.views[0].items));
    requireTriangles(double(frame.statistics.triangles), m_context.jobContext.maxTriangles, "This frame");
    describe(settings, mostTriangles(settings), frame);
    if (settings.colorBy == FieldColoring::Level)
        frame.annotations.legend = levelLegend(0, int(frame.statistics.perLevel.size()) - 1);
    return frame;
}

double FieldScene::mostTriangles(const FieldSettings& settings) const
{
    if (!settings.subject())
        return sphereTriangleCount(settings.base, std::exp2(settings.level));
    const Crowd& crowd = *m_crowd.value();
    return double(crowd.countsAt(std::min(std::size_t(settings.level), crowd.errors().size() - 1)).triangles);
}

bool FieldScene::requestLodChain(const FieldSettings& settings)
{
    const SphereOptions options{.base = settings.base,
                                .method = settings.method,
                                .fit = settings.fit,
                                .maxTriangles = m_context.jobContext.maxTriangles};
    const int topLevel = settings.adaptive ? std::min(settings.level, m_topLevelNeeded) : settings.level;
    return m_lodChain.request(m_context.jobContext, {options, topLevel}, [](const auto& key, const JobControl& job) {
        return makeSphereLodChain(key.first, key.second, job);
    });
}

bool FieldScene::place(const FieldSettings& settings, const FrameInput& input, Frame& frame)
{
    const auto layout = makeFieldLayout(settings, input.size);
    const Projection projection(settings.fov, input.size);
    const glm::dmat4 view = frame.views[0].camera.view;
    const glm::dvec3 eye = glm::inverse(view)[3];
    const Crowd* crowd = settings.subject() ? m_crowd.value().get() : nullptr;
    const Crowd::ClipChoice clip = settings.clipIndex();
    const bool fades = !settings.style().hasStrokes();
    const std::span<const double> built = crowd ? crowd->errors() : m_lodChain.value().errors;
    const auto errors = built.first(std::min(built.size(), std::size_t(settings.level) + 1));
    const int top = int(errors.size()) - 1;
    const double radius = settings.radius;
    const double outerRadiusOfSphere = radius * (settings.fit == SphereFit::Balanced ? 1 + errors[0] : 1);

    m_placements.resize(std::size_t(settings.count));
    auto& reports = frame.statistics.spheres;
    reports.resize(settings.count <= mostSpheresReported ? m_placements.size() : 0);
    std::atomic<bool> wantsMore = false;
    const auto placeOne = [&](std::size_t index) {
        Placement& placement = m_placements[index];
        const glm::dvec3 centre = layout->position(int(index), input.clock);
        const glm::dvec3 inView = view * glm::dvec4(centre, 1);
        const double outerRadius = crowd ? radius * crowd->boundingRadius(index, clip) : outerRadiusOfSphere;
        const auto radiusPixelsAt = [&](const glm::dvec3& place) {
            return radius *
                   (crowd ? projection.mostPixelsPerUnit(place, outerRadius) : projection.pixelsPerUnit(place, radius));
        };
        const double radiusPixels = radiusPixelsAt(inView);
        const bool visible = projection.sees(inView, outerRadius);
        LevelChoice choice{top, 1, errors[top]};
        if (settings.adaptive) {
            double assumedPixels = radiusPixels;
            if (settings.variation != 1) {
                const glm::dvec3 nearest = view * glm::dvec4(layout->nearestPosition(int(index), eye), 1);
                const double largest = std::max(radiusPixels, radiusPixelsAt(nearest));
                assumedPixels = largest * std::pow(radiusPixels / largest, settings.variation);
            }
            const double allowed = settings.pixelError / assumedPixels;
            choice = crowd ? chooseFadingLevel(errors, allowed, fades) : chooseLevel(errors, allowed, placement.level);
            if (visible && errors[top] > allowed && top < settings.level)
                wantsMore = true;
        }
        placement = {centre, float(choice.morph), std::int8_t(choice.level), visible};
        if (!reports.empty())
            reports[index] = {choice.level, glm::length(inView), radiusPixels, choice.error * radiusPixels};
    };
    parallelForEach(m_placements.size(), {.threads = m_context.jobContext.threads}, placeOne, 4096);
    return wantsMore;
}

void FieldScene::addModels(const FieldSettings& settings, double clock, Frame& frame) const
{
    const Crowd& crowd = *m_crowd.value();
    std::vector<std::vector<ModelInstance>> instances(std::min(crowd.errors().size(), std::size_t(settings.level) + 1));
    Statistics& statistics = frame.statistics;
    statistics.perLevel.resize(instances.size());
    for (std::size_t index = 0; index < m_placements.size(); ++index) {
        const auto& [centre, share, level, visible] = m_placements[index];
        if (!visible)
            continue;
        ModelInstance instance = Crowd::instanceAt(index, centre);
        instance.fade = {0, share};
        instances[level].push_back(instance);
        instance.fade = {share, 1};
        if (share < 1)
            instances[level - 1].push_back(instance);
        ++statistics.perLevel[level - (share < 1 ? 1 : 0)];
    }
    const glm::vec3 eye = glm::inverse(frame.views[0].camera.view)[3];
    for (std::size_t level = 0; level < instances.size(); ++level) {
        std::ranges::sort(instances[level], {},
                          [&](const ModelInstance& one) { return glm::dot(one.centre - eye, one.centre - eye); });
        statistics.triangles += instances[level].size() * crowd.countsAt(level).triangles;
        statistics.vertices += instances[level].size() * crowd.countsAt(level).vertices;
    }
    frame.views[0].lighting = Lighting::Studio;
    frame.views[0].items = crowd.itemsFor(std::move(instances), settings, settings.radius, settings.clipIndex(), clock,
                                          settings.colorBy == FieldColoring::Level);
}

void FieldScene::addSpheres(const FieldSettings& settings, Frame& frame) const
{
    const auto& levels = m_lodChain.value().levels;
    std::vector<std::vector<SphereInstance>> instances(levels.size());
    for (const Placement& placement : m_placements) {
        if (placement.visible)
            instances[placement.level].push_back({placement.centre, placement.morph});
    }

    const Decal decal = settings.sphereOptions(0).decal;
    Statistics& statistics = frame.statistics;
    statistics.perLevel.resize(std::size_t(settings.level) + 1);
    // Finest first: those are the nearest, and hide the others before they are shaded.
    for (std::size_t level = levels.size(); level-- > 0;) {
        if (instances[level].empty())
            continue;
        statistics.perLevel[level] = instances[level].size();
        statistics.triangles += instances[level].size() * levels[level]->mesh.triangles.size();
        statistics.vertices += instances[level].size() * levels[level]->mesh.positions.size();
        const bool byLevel = settings.colorBy == FieldColoring::Level;
        SurfaceStyle style = byLevel ? settings.style() : settings.texturedStyle(m_context);
        if (byLevel)
            style.color = levelColor(int(level));
        frame.views[0].items.emplace_back(SpheresItem{levels[level], std::move(instances[level]),
                                                      float(settings.radius), style, decalFrame(decal),
                                                      decalSpan(decal)});
    }
}

Export FieldScene::prepareExport(const Settings&, const FrameInput&) const
{
    throw Error("The Field has no one mesh to export. Export a sphere from the Sphere scene (Ctrl+1).");
}

std::string FieldScene::handle(const Gesture& gesture, Settings& anySettings, const FrameInput& whole)
{
    auto& settings = static_cast<FieldSettings&>(anySettings);
    const FrameInput input = settings.compares() ? halved(whole) : whole;
    const OrbitTarget target = fieldTarget(settings, input.size);
    moveOrbitCamera(gesture, settings, target, input.size);
    if (gesture.kind == Gesture::Kind::FrameAll)
        settings.zoom = makeFieldLayout(settings, input.size)->wholeZoom();
    if (gesture.kind != Gesture::Kind::Pick)
        return {};

    if (settings.subject())
        return "Only spheres have a decal";

    const Ray ray = rayThrough(orbitCamera(settings, target), {.size = input.size},
                               {std::fmod(gesture.position.x, input.size.x), gesture.position.y});
    std::optional<double> nearest;
    glm::dvec3 direction(0);
    for (const Placement& placement : m_placements) {
        const auto hit = hitSphere(ray, placement.centre, settings.radius);
        if (hit && (!nearest || *hit < *nearest)) {
            nearest = hit;
            direction = ray.origin + ray.direction * *hit - glm::dvec3(placement.centre);
        }
    }
    return nearest ? settings.placeDecal(direction) : "Ctrl+click a sphere to move the decal";
}

} // namespace tessera::ui
