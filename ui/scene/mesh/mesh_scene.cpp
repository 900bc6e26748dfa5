#include "scene/mesh/mesh_scene.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "scene/orbit_camera.h"

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include <utility>

namespace tessera::ui {
namespace {

std::vector<Rect> viewRects(const MeshSettings& settings, const glm::ivec2& size)
{
    const glm::ivec2 half(std::max(size.x / 2, 1), size.y);
    return settings.compare ? std::vector<Rect>{{{0, 0}, half}, {{half.x, 0}, half}}
                            : std::vector<Rect>{{.size = size}};
}

OrbitTarget meshTarget(const MeshSettings& settings, const glm::ivec2& size)
{
    const double slope = narrowHalfView(settings, viewRects(settings, size)[0].size);
    return {.distance = std::sqrt(1 + 1 / (slope * slope)) / settings.zoom, .reach = 1.6};
}

/// A clip repeats, but its very end is not yet its next start.
double timeInClip(double clock, double length)
{
    return clock >= 0 && clock <= length * (1 + 1e-6) ? clock
           : length > 0                               ? clock - length * std::floor(clock / length)
                                                      : 0;
}

std::string megabytes(double bytes)
{
    return bytes < 1e6     ? fmt::format("{:.0f} kB", std::ceil(bytes / 1e3))
           : bytes < 999e6 ? fmt::format("{:.3g} MB", bytes / 1e6)
                           : fmt::format("{:.1f} GB", bytes / 1e9);
}

ModelRef withEncodedTexture(LoadedModel sample, const SceneContext& context)
{
    sample.model.images[0].bytes = context.encodePng(*sample.textures[0]);
    return std::make_shared<const LoadedModel>(std::move(sample));
}

/// The input as it is, to compare the result with.
RefineRequest unrefined(const RefineRequest& wanted)
{
    return {wanted.input,
            {.subdivision = {.level = 0},
             .maxInfluences = SIZE_MAX,
             .fps = wanted.options.fps,
             .weld = wanted.options.weld}};
}

std::string detailOf(const SubdivideOptions& options)
{
    const std::string& scheme = MeshSettings().table().find("scheme")->choices[std::size_t(options.scheme)];
    return options.maxEdge ? fmt::format("Adaptive: edges up to {:.3g}, {}", *options.maxEdge, scheme)
                           : fmt::format("Level {}, {}", options.level, scheme);
}

} // namespace

SceneType MeshScene::type()
{
    return {
        .name = "mesh",
        .title = "Mesh",
        .help = "Your own rigged model, tessellated with nothing lost",
        .icon = {.ellipses = {{{0, -7}, {2.6, 2.6}}},
                 .polylines = {{{-8, -5}, {-4, -1}, {4, -1}, {8, 3}}, {{-5, 10}, {0, 3}, {5, 10}}, {{0, -4}, {0, 3}}}},
        .moreOf = "detail",
        .makeSettings = newSettings<MeshSettings>,
        .makeScene = newScene<MeshScene>};
}

MeshScene::SizeForecast MeshScene::forecastSize(const RefineRequest& request, const JobControl&)
{
    SubdivideOptions finer = request.options.subdivision;
    ++finer.level;
    if (finer.maxEdge)
        *finer.maxEdge *= 0.7;
    return {forecastRefinement(request.input->model, request.options), forecast(request.input->model, finer)};
}

PosedPreview MeshScene::request(Side& side, const RefineRequest& wanted, const MeshSettings& settings,
                                bool& settled) const
{
    const JobContext& jobContext = m_context.jobContext;
    const bool built = side.preview.request(jobContext, wanted, makePreview);
    PosedPreview view{side.preview.value()};
    settled &= built;
    if (!built) {
        side.bake.cancel();
        side.faults.cancel();
    }
    if (auto options = settings.refineOptions(jobContext.maxTriangles).occlusion; !options) {
        side.bake = {};
    } else if (built) {
        const bool everyFrame = settings.aoClip && settings.clipIndex() >= 0;
        if (everyFrame)
            *options = {options->rays, options->distance, settings.clipIndex()};
        settled &= side.bake.request(jobContext, {view.preview, *options, everyFrame}, bake);
    }
    if (view.preview && side.bake.value().request.preview == view.preview)
        view.bake = &side.bake.value();

    if (!settings.edgeFaults)
        side.faults = {};
    else if (built && side.faults.request(jobContext, view.preview, makeEdgeOverlay))
        view.faults = &side.faults.value();
    else
        settled = false;
    return view;
}

Frame MeshScene::update(const Settings& anySettings, const FrameInput& input)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    RefineRequest wanted{settings.input(), settings.refineOptions(m_context.jobContext.maxTriangles)};
    wanted.options.occlusion.reset();
    Frame frame = emptyFrame(settings, input);
    frame.settled = m_forecast.request(m_context.jobContext, wanted, forecastSize);
    std::vector<PosedPreview> shown = {request(m_after, wanted, settings, frame.settled)};
    if (settings.compare)
        shown.insert(shown.begin(), request(m_before, unrefined(wanted), settings, frame.settled));
    else
        m_before = {};

    // While another model is built, the settings name clips and bones that the one on show does not have.
    const auto isStale = [&](const PosedPreview& view) {
        return !view.preview || view.preview->request.input != wanted.input;
    };
    if (std::ranges::any_of(shown, isStale)) {
        describe(settings, {}, frame);
        frame.keepsOldPicture = true;
        return frame;
    }
    const Model& model = shown.back().preview->refined.model;
    const int clip = settings.clipIndex();
    if (std::exchange(m_framed, {wanted.input, clip}) != m_framed)
        m_bounds = findBounds(wanted.input->model, clip);
    frame.timeline.length = clip < 0 ? 0 : duration(model.clips[clip]);
    frame.timeline.seconds = timeInClip(input.clock, frame.timeline.length);
    frame.animating &= frame.timeline.length > 0;

    const std::vector<Rect> rects = viewRects(settings, input.size);
    for (std::size_t index = 0; index < shown.size(); ++index) {
        PosedPreview& view = shown[index];
        view.clip = clip;
        view.seconds = frame.timeline.seconds;
        view.framing = glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(1 / m_bounds.radius)), -m_bounds.centre);
        frame.views.push_back(
            {rects[index], orbitCamera(settings, meshTarget(settings, input.size)), makeItems(view, settings)});
        for (const Item& item : frame.views.back().items) {
            if (const auto& drawn = std::get<SkinnedItem>(item); !drawn.lines) {
                frame.statistics.triangles += drawn.mesh->triangles.size();
                frame.statistics.vertices += drawn.mesh->positions.size();
            }
        }
    }
    requireTriangles(double(frame.statistics.triangles), m_context.jobContext.maxTriangles, "This frame");
    describe(settings, shown, frame);
    return frame;
}

void MeshScene::describe(const MeshSettings& settings, std::span<const PosedPreview> shown, Frame& frame) const
{
    const SizeForecast& expected = m_forecast.value();
    const bool coming = m_after.preview.progress().has_value();
    const auto trianglesOf = [](const PosedPreview& view) {
        return groupDigits(double(view.preview->summary.triangles));
    };
    const char* about = settings.adaptive ? "about " : "";
    std::vector<Statistics::Row>& rows = frame.statistics.rows;
    rows = {{coming ? "Triangles to come" : "Triangles",
             coming || shown.empty() ? about + groupDigits(expected.asked.size.triangles) : trianglesOf(shown.back())},
            {coming ? "Vertices to come" : "Vertices", about + groupDigits(expected.asked.size.vertices)},
            {coming ? "Memory to come" : "Memory", megabytes(expected.asked.size.bytes)},
            {"One step finer",
             fmt::format("{}, {}", groupDigits(expected.finer.triangles), megabytes(expected.finer.bytes))}};
    if (!shown.empty() && !settings.input()->summary.joints.empty()) {
        const InfluenceReport& influences = shown.back().preview->refined.report.influences;
        rows.push_back(
            {"Influences", fmt::format("{}, pose error {:.2g}", influences.maxInfluences, influences.poseError)});
    }
    frame.statistics.cautions = expected.asked.passedLimits;
    if (shown.empty())
        return;
    frame.statistics.summary = fmt::format(
        "{}, {} triangles", detailOf(shown.back().preview->request.options.subdivision), trianglesOf(shown.back()));
    if (settings.compare) {
        frame.annotations.captions = {{{0.25, 1}, "Before", trianglesOf(shown[0]) + " triangles"},
                                      {{0.75, 1}, "After", trianglesOf(shown[1]) + " triangles"}};
    }
    if (settings.colorBy == MeshColoring::Weights) {
        const int node = settings.boneNode();
        frame.annotations.legend =
            heatLegend(fmt::format("Weight of {}", settings.input()->model.nodes[node].name), 0, 1);
    } else if (const EdgeOverlay* faults = shown.back().faults) {
        frame.annotations.legend = {"Edges",
                                    {{faultColors[0], groupDigits(double(faults->counts[0])) + " open"},
                                     {faultColors[1], groupDigits(double(faults->counts[1])) + " non-manifold"}}};
    }
}

std::optional<double> MeshScene::progress() const
{
    for (const Side* side : {&m_after, &m_before}) {
        for (const std::optional<double>& running :
             {side->preview.progress(), side->bake.progress(), side->faults.progress()}) {
            if (running)
                return running;
        }
    }
    return std::nullopt;
}

std::string MeshScene::handle(const Gesture& gesture, Settings& anySettings, const FrameInput& input)
{
    auto& settings = static_cast<MeshSettings&>(anySettings);
    moveOrbitCamera(gesture, settings, meshTarget(settings, input.size), input.size);
    if (gesture.kind == Gesture::Kind::FrameAll)
        settings.orbit = meshOrbit;
    return {};
}

Export MeshScene::prepareExport(const Settings& anySettings, const FrameInput&) const
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    const RefineOptions options = settings.refineOptions(m_context.jobContext.maxTriangles);
    const ModelRef input = settings.model ? settings.model : withEncodedTexture(*sampleModel(), m_context);
    const std::string stem = input->path.empty() ? "figure" : std::filesystem::path(input->path).stem().string();
    const auto write = [=](const std::filesystem::path& file, const WriteOptions& how, const JobControl& job) {
        RefineOptions forFile = options;
        forFile.destination = file;
        const RefineResult refined = refine(input->model, forFile, subJob(job, 0, 0.6));
        WriteReport report = writeModel(refined.model, file, settings.writeOptions(how), subJob(job, 0.6, 1));
        report.warnings.insert(report.warnings.begin(), refined.report.warnings.begin(), refined.report.warnings.end());
        return report;
    };
    return {fmt::format("{}_fine{}", stem, usualFormat(input->model).extension), detailOf(options.subdivision), write};
}

} // namespace tessera::ui
