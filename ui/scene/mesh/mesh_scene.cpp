#include "scene/mesh/mesh_scene.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "scene/mesh/mesh_actions.h"
#include "scene/mesh/mesh_commands.h"
#include "scene/mesh/mesh_export.h"
#include "scene/mesh/mesh_requests.h"
#include "scene/mesh/mesh_views.h"

#include <fmt/format.h>

#include <set>

#include <utility>

namespace tessera::ui {
namespace {

/// A clip repeats, but its very end is not yet its next start.
double timeInClip(double clock, double length)
{
    return clock >= 0 && clock <= length * (1 + 1e-6) ? clock
           : length > 0                               ? clock - length * std::floor(clock / length)
                                                      : 0;
}

/// The constructor leaves this out, or every command on a model would wait for the sample to be built.
std::unique_ptr<Settings> settingsForSample()
{
    auto settings = std::make_unique<MeshSettings>();
    settings->maxEdge = sampleModel()->longestEdge / 2;
    return settings;
}

/// Of what is made from a model, as a GLB would hold it.
Export::Size roughSizeOf(const LoadedModel& input, double triangles, std::optional<int> mapSize)
{
    Export::Size size{triangles, mapSize ? 2.5 * *mapSize * *mapSize : 0};
    std::set<const EncodedImage*> images;
    for (const Material& material : input.model.materials) {
        for (const auto map : materialMaps) {
            if (const SharedImageFile& image = (material.*map).image;
                image && !mapSize && images.insert(image.get()).second)
                size.imageBytes += double(image->bytes.size());
        }
    }
    constexpr double weightBytesPerTriangle = 15;
    constexpr double jsonBytesPerChannel = 250;
    size.motionBytes = input.summary.joints.empty() ? 0 : weightBytesPerTriangle * triangles;
    for (const Clip& clip : input.model.clips) {
        for (const Channel& channel : clip.channels)
            size.motionBytes +=
                jsonBytesPerChannel + double(sizeof(float) * (channel.times.size() + channel.values.size()));
    }
    return size;
}

} // namespace

SceneType MeshScene::type()
{
    return {
        .name = "mesh",
        .title = "Mesh",
        .help = "Smooth, simplify, bake or emboss a model of your own",
        .commonSettings = {"scheme", "level", "budget", "compare", "lighting", "shading", "orbit"},
        .icon = {.ellipses = {{{0, -7}, {2.6, 2.6}}},
                 .polylines = {{{-8, -5}, {-4, -1}, {4, -1}, {8, 3}}, {{-5, 10}, {0, 3}, {5, 10}}, {{0, -4}, {0, 3}}}},
        .moreOf = "detail",
        .clickHelp = "Select a part",
        .focusHelp = "Orbit about that point",
        .actions = meshActions(),
        .exportCommand = exportCommand,
        .makeSettings = settingsForSample,
        .makeScene = newScene<MeshScene>};
}

MeshScene::SizeForecast MeshScene::forecastSize(const RefineRequest& request, const JobControl&)
{
    if (request.options.simplification) {
        RefineOptions finer = request.options;
        *finer.simplification->budget *= 2;
        return {forecastRefinement(request.input->model, request.options),
                forecastRefinement(request.input->model, finer).size};
    }
    SubdivideOptions finer = request.options.subdivision;
    ++finer.level;
    if (finer.maxEdge)
        *finer.maxEdge *= 0.7;
    if (finer.budget)
        *finer.budget *= 2;
    return {forecastRefinement(request.input->model, request.options), forecast(request.input->model, finer)};
}

bool MeshScene::requestForecast(RefineRequest wanted)
{
    // What an error takes, or whether a budget is spent, is known only from a result.
    SubdivideOptions& options = wanted.options.subdivision;
    const bool isOpenEnded = followsError(wanted.options);
    if (const PreviewRef& made = m_after.preview.value(); isOpenEnded && made && made->request == wanted)
        options.budget = made->summary.triangles;
    else if (isOpenEnded && !options.budget && !wanted.options.mapSize)
        return false;
    options.maxError.reset();
    wanted.options.occlusion.reset();
    return m_forecast.request(m_context.jobContext, wanted, forecastSize);
}

void MeshScene::addOverlays(Side& side, PosedPreview& view, bool isBuilt, const MeshSettings& settings, bool& settled,
                            std::optional<double> chainError) const
{
    if (!settings.edgeFaults)
        side.faults = {};
    else if (isBuilt && side.faults.request(m_context.jobContext, view.preview, makeEdgeOverlay))
        view.faults = &side.faults.value();
    else
        settled = false;

    const PreviewRef& result = m_after.preview.value();
    // The error of a simplified model is its distance from the input.
    const bool isOfDeviation =
        settings.colorBy == MeshColoring::Deviation ||
        (settings.colorBy == MeshColoring::Error && (chainError || (result && result->refined.report.simplification)));
    if (settings.colorBy != MeshColoring::Error && !isOfDeviation) {
        side.errors = {};
    } else if (view.preview &&
               (isOfDeviation || (view.preview->refined.report.error && result && result->refined.report.error))) {
        const auto largest = isOfDeviation ? std::nullopt : std::optional(result->refined.report.error->maxError);
        settled &= side.errors.follow(m_context.jobContext, {view.preview, largest, chainError}, paintErrors);
        // The last colours stay, with their own mesh, until the next are ready.
        if (const ErrorPaint& ready = side.errors.value(); ready.preview && ready.isOfDeviation == isOfDeviation &&
                                                           ready.preview->request.input == view.preview->request.input)
            view = {.preview = ready.preview,
                    .faults = ready.preview == view.preview ? view.faults : nullptr,
                    .errors = &ready};
    }
}

bool MeshScene::sharpenBake(Side& side, const BakeRequest& wanted) const
{
    const JobContext& jobContext = m_context.jobContext;
    const BakeRequest pass = nextPass(wanted, side.bake.value().request);
    const bool wasRunning = side.bake.progress().has_value();
    const bool isDone = side.bake.request(jobContext, pass, bake);
    if (!isDone || pass == wanted)
        return isDone;
    // A pass that ends as it starts was waited for, as for a still picture, and nobody would see those in between.
    const BakeRequest next = wasRunning ? nextPass(wanted, pass) : wanted;
    return side.bake.request(jobContext, next, bake) && (next == wanted || sharpenBake(side, wanted));
}

PosedPreview MeshScene::request(Side& side, const RefineRequest& wanted, const MeshSettings& settings,
                                bool& settled) const
{
    const JobContext& jobContext = m_context.jobContext;
    const std::optional<RefineRequest>& running = side.preview.pendingKey();
    const auto build = [&](const RefineRequest& next) {
        return running && isDragged(*running, next) ? side.preview.follow(jobContext, next, makePreview)
                                                    : side.preview.request(jobContext, next, makePreview);
    };
    const std::optional<RefineRequest> draft = draftBefore(wanted, side.preview.value());
    const bool built = (!draft || build(*draft)) && build(wanted);
    PosedPreview view{side.preview.value()};
    settled &= built;
    if (!built) {
        side.bake.cancel();
        side.faults.cancel();
    }
    if (auto options = settings.refineOptions(jobContext.maxTriangles).occlusion;
        !options || tracesWithMaps(wanted.options)) {
        side.bake = {};
    } else if (built) {
        settled &= sharpenBake(side, bakeFor(view.preview, *options, settings));
    }
    if (view.preview && side.bake.value().request.preview == view.preview)
        view.bake = &side.bake.value();

    addOverlays(side, view, built, settings, settled);
    return view;
}

void MeshScene::frameModel(const MeshSettings& settings)
{
    if (std::exchange(m_framed, {settings.input(), settings.clipIndex(), settings.followsRoot}) != m_framed)
        m_framing = findFraming(settings.input()->model, settings.clipIndex(), settings.followsRoot);
}

void MeshScene::pose(const MeshSettings& settings, const FrameInput& input, std::span<PosedPreview> shown,
                     Frame& frame) const
{
    const Model& model = shown.back().preview->refined.model;
    const int clip = settings.clipIndex();
    frame.timeline.length = clip < 0 ? 0 : duration(model.clips[clip]);
    frame.timeline.seconds = timeInClip(input.clock, frame.timeline.length);
    frame.animating &= frame.timeline.length > 0;

    for (std::size_t index = 0; index < shown.size(); ++index) {
        PosedPreview& view = shown[index];
        view.clip = clip;
        view.seconds = frame.timeline.seconds;
        view.framing = m_framing;
        frame.views[index].items = makeItems(view, settings);
        for (const Item& item : frame.views[index].items) {
            if (const auto* drawn = std::get_if<SkinnedItem>(&item); drawn && !drawn->lines) {
                frame.statistics.triangles += drawn->mesh->triangles.size();
                frame.statistics.vertices += drawn->mesh->positions.size();
            }
        }
    }
    requireTriangles(double(frame.statistics.triangles), m_context.jobContext.maxTriangles, "This frame");
}

static std::pair<PreviewRef, double> measureMove(const PreviewRef& result, const JobControl& job)
{
    return {result,
            measureDeviation(result->request.input->model, result->refined.model, result->request.options, job)};
}

Frame MeshScene::update(const Settings& anySettings, const FrameInput& input)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    if (settings.showsSelection())
        return updateSelection(settings, input);
    m_selection = {};
    if (settings.showsChain())
        return updateChain(settings, input);
    m_chain.cancel();
    m_levels.clear();
    RefineRequest wanted{settings.input(), withoutBake(settings.refineOptions(m_context.jobContext.maxTriangles))};
    wanted.options.measuresError =
        !settings.followsError() && (settings.colorBy == MeshColoring::Error || settings.errorPlot);
    Frame frame = emptyFrame(settings, input);
    std::vector<PosedPreview> shown = {request(m_after, wanted, settings, frame.settled)};
    frame.settled &= requestForecast(wanted);
    if (settings.errorPlot)
        frame.settled &= m_curves.request(m_context.jobContext, forErrorCurves(wanted), measureErrorCurves);
    else
        m_curves = {};
    if (!settings.cage)
        m_cage = {};
    else if (m_cage.request(m_context.jobContext, cageOf(wanted), makeCageOverlay))
        shown[0].cage = &m_cage.value();
    else
        frame.settled = false;
    if (settings.atlas == AtlasView::None)
        m_atlas = {};
    else
        frame.settled &= shown[0].preview && m_atlas.request(m_context.jobContext, shown[0].preview, makeAtlasOverlay);
    if (!settings.showsInput() || !settings.captions || wanted.options.simplification)
        m_deviation = {};
    else
        frame.settled &= shown[0].preview && shown[0].preview->request == wanted &&
                         m_deviation.request(m_context.jobContext, shown[0].preview, measureMove);
    if (settings.showsInput())
        shown.insert(shown.begin(), request(m_before, unrefined(wanted, settings), settings, frame.settled));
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
    frameModel(settings);
    frame.views = layOutViews(settings, input.size);
    pose(settings, input, shown, frame);
    describe(settings, shown, frame);
    if (const AtlasOverlay& atlas = m_atlas.value(); atlas.preview)
        addAtlasView(atlas, atlas.preview == shown.back().preview ? shown.back().bake : nullptr, settings.atlas,
                     atlasRect(settings, input.size), frame);
    return frame;
}

std::optional<double> MeshScene::progress() const
{
    std::vector sides = {&m_after, &m_before};
    for (const Side& level : m_levels)
        sides.push_back(&level);
    for (const Side* side : sides) {
        for (const std::optional<double>& running :
             {side->preview.progress(), side->bake.progress(), side->faults.progress(), side->errors.progress()}) {
            if (running)
                return running;
        }
    }
    for (const std::optional<double>& running :
         {m_chain.progress(), m_selection.progress(), m_cage.progress(), m_deviation.progress()}) {
        if (running)
            return running;
    }
    return m_curves.progress();
}

std::optional<std::pair<SurfaceHit, Ray>> MeshScene::hitAt(const glm::dvec2& pixel, const MeshSettings& settings,
                                                           const FrameInput& input) const
{
    const int clip = settings.clipIndex();
    if (m_framed != std::tuple(settings.input(), clip, settings.followsRoot))
        return std::nullopt;
    std::vector<PreviewRef> previews;
    if (settings.showsChain()) {
        for (const std::size_t level : levelsOnShow(settings, input.size))
            previews.push_back(m_chain.value().levels[level]);
    } else if (settings.showsInput()) {
        previews = {m_before.preview.value(), m_after.preview.value()};
    } else {
        previews = {(settings.showsSelection() ? m_before : m_after).preview.value()};
    }
    if (previews.empty())
        return std::nullopt;
    const std::vector<View> views =
        settings.showsChain() ? layOutLevels(settings, input.size, previews.size()) : layOutViews(settings, input.size);
    const auto view = std::ranges::find_if(views, [&](const View& one) {
        const Rect rect = one.crop.value_or(one.rect);
        return glm::all(glm::lessThan(pixel, glm::dvec2(rect.origin + rect.size)));
    });
    const PreviewRef preview = view == views.end() ? nullptr : previews[std::size_t(view - views.begin())];
    if (!preview || preview->request.input != settings.input())
        return std::nullopt;
    const double seconds = timeInClip(input.clock, clip < 0 ? 0 : duration(preview->refined.model.clips[clip]));

    const Ray ray = rayThrough(view->camera, view->rect, pixel);
    const auto hit =
        hitSurface({.preview = preview, .clip = clip, .seconds = seconds, .framing = m_framing}, settings, ray);
    return hit ? std::optional(std::pair(*hit, ray)) : std::nullopt;
}

std::optional<std::size_t> MeshScene::partAt(const glm::dvec2& pixel, const Settings& anySettings,
                                             const FrameInput& input) const
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    const std::vector<Part>& parts = settings.input()->parts;
    const auto seen = hitAt(pixel, settings, input);
    for (std::size_t part = 0; seen && part < parts.size(); ++part) {
        if (parts[part].shape == seen->first.shape && parts[part].primitive == seen->first.primitive)
            return part;
    }
    return std::nullopt;
}

std::string MeshScene::focus(const glm::dvec2& pixel, MeshSettings& settings, const FrameInput& input) const
{
    const auto seen = hitAt(pixel, settings, input);
    if (!seen)
        return "Double-click the model to orbit about a point of it";
    // The point comes to the middle, and stays as far away as it was.
    const auto& [hit, ray] = *seen;
    settings.placeCamera(ray.origin + ray.direction * hit.distance, glm::dvec2(0),
                         settings.zoom * meshTarget(settings, input.size).distance / hit.distance);
    return "Orbiting about that point";
}

std::string MeshScene::handle(const Gesture& gesture, Settings& anySettings, const FrameInput& input)
{
    auto& settings = static_cast<MeshSettings&>(anySettings);
    if (gesture.kind == Gesture::Kind::Focus)
        return focus(gesture.position, settings, input);
    if (gesture.kind == Gesture::Kind::Stroke)
        return stroke(gesture, settings, input);
    if (gesture.kind == Gesture::Kind::Divide && settings.split)
        settings.split =
            std::clamp(std::round(1000 * gesture.position.x / input.size.x / rightOfViews(settings)) / 1000, 0.0, 1.0);
    moveOrbitCamera(gesture, settings, meshTarget(settings, input.size), input.size);
    if (gesture.kind == Gesture::Kind::FrameAll) {
        settings.orbit = meshOrbit;
        settings.pivot = glm::dvec3(0);
    }
    return {};
}

Export MeshScene::prepareExport(const Settings& anySettings, const FrameInput&) const
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    const RefineOptions options = settings.refineOptions(m_context.jobContext.maxTriangles);
    const ModelRef input = settings.model ? settings.model : encodedSampleModel();
    const std::string stem = input->path.empty() ? "figure" : std::filesystem::path(input->path).stem().string();
    const auto write = [=](const std::filesystem::path& file, const WriteOptions& how, const JobControl& job) {
        RefineOptions forFile = options;
        forFile.destination = file;
        forFile.writtenScale = how.scale.value_or(1);
        const LodChain made = makeLevels(input->model, settings, forFile, subJob(job, 0, 0.6));
        const std::vector<WriteReport> written = writeLevels(made, settings, file, how, subJob(job, 0.6, 1));
        WriteReport report{.warnings = warningsOfChain(made.levels, written)};
        for (const WriteReport& ofLevel : written)
            std::ranges::copy(ofLevel.files, std::back_inserter(report.files));
        return report;
    };
    const std::string chain =
        settings.budget.size() > 1 ? fmt::format(", as _LOD0 to _LOD{}", settings.budget.size() - 1) : "";
    // Maps, occlusion and levels need a format that holds them.
    const FileFormat* own = findFormat(input->path);
    const bool keepsFormat = std::ranges::count(fileFormats(FileAccess::Write), own) > 0 && !options.mapSize &&
                             !options.occlusion && !settings.makesChain;
    const FileFormat& usual = keepsFormat ? *own : usualFormat(input->model);
    const PreviewRef& made = m_after.preview.value();
    const bool isMade = made && !m_after.preview.progress() && made->request.input == settings.input() &&
                        !settings.showsChain() && !settings.showsSelection();
    const double triangles = isMade ? double(made->summary.triangles) : m_forecast.value().asked.size.triangles;
    return {
        fmt::format("{}{}{}", stem,
                    usual.isScript           ? ""
                    : settings.makesChain    ? "_lods"
                    : options.mapSize        ? "_baked"
                    : options.simplification ? "_light"
                                             : "_fine",
                    usual.extension),
        (settings.makesChain ? "Levels of detail" : groupDigits(triangles) + " triangles" + chain) +
            (usual.isScript ? ". A QC needs a folder of its own" : ""),
        write,
        roughSizeOf(*input, settings.makesChain ? 2 * double(input->summary.triangles) : triangles, options.mapSize),
        own ? metresPerUnit(*own) : 1,
        {input, &input->model}};
}

} // namespace tessera::ui
