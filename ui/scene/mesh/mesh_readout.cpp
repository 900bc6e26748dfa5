// The Mesh scene's statistics and captions.

#include "base/text.h"
#include "scene/failure.h"
#include "scene/mesh/mesh_scene.h"
#include "scene/mesh/mesh_views.h"

#include <fmt/format.h>

#include <utility>

namespace tessera::ui {
namespace {

std::string megabytes(double bytes)
{
    return bytes < 1e6     ? fmt::format("{:.0f} kB", std::ceil(bytes / 1e3))
           : bytes < 999e6 ? fmt::format("{:.3g} MB", bytes / 1e6)
                           : fmt::format("{:.1f} GB", bytes / 1e9);
}

std::string trianglesOf(const PosedPreview& view)
{
    return groupDigits(double(view.preview->summary.triangles));
}

/// Short forms of the warnings about the shape and the error.
std::vector<std::string> cautionsOf(const Preview& preview)
{
    const RefineReport& report = preview.refined.report;
    const SubdivideOptions& options = preview.request.options.subdivision;
    std::vector<std::string> cautions;
    if (std::ranges::count(report.warnings, DiagnosticCode::ShapeUnchanged, &Diagnostic::code) > 0)
        cautions.push_back(fmt::format("No shape changes here. Try {}.", options.scheme == Scheme::Linear
                                                                             ? "the Curved scheme"
                                                                         : options.strength == 0 ? "more Strength"
                                                                         : options.creaseAngle ? "a larger Crease angle"
                                                                                               : "a Crease angle"));
    if (report.simplification && report.simplification->stop == ErrorReport::Stop::Blocked)
        cautions.emplace_back("No more triangles can go.");

    for (const Diagnostic& warning : report.warnings) {
        if (warning.code() == DiagnosticCode::Relief)
            cautions.push_back(char(std::toupper(warning.cause()[0])) + warning.cause().substr(1));
    }
    if (report.keptJointsWhole && report.error->stop == ErrorReport::Stop::Blocked &&
        (options.maxError || report.chosenError))
        cautions.emplace_back("Edges between bones stay whole, which keeps the error higher.");
    if (report.error && report.influences.poseError > report.error->maxError && report.subModels.empty())
        cautions.emplace_back("The pose error is the larger one. Allow more bones per vertex.");
    return cautions;
}

/// The result's own counts take the place of those that were forecast.
void describeLimits(const RefineReport& report, Statistics& statistics)
{
    constexpr std::size_t mostShown = 3;
    statistics.cautions = report.passedLimits;
    statistics.cautions.resize(std::min(statistics.cautions.size(), mostShown));
    const auto shareOf = [](const SubModelUse& use) { return double(use.count) / double(use.limit); };
    if (const auto fullest = std::ranges::max_element(report.subModels, {}, shareOf); fullest != report.subModels.end())
        statistics.rows.push_back(
            {"Engine limit", fmt::format("{:.0f}% of its {}", std::floor(100 * shareOf(*fullest)), fullest->tightest)});
}

void describeMaps(const RefineReport& report, Statistics& statistics)
{
    if (report.atlas)
        statistics.rows.push_back({"Charts", fmt::format("{}, using {:.0f}%", groupDigits(double(report.atlas->charts)),
                                                         100 * report.atlas->usedShare)});
    if (!report.bake)
        return;
    statistics.rows.push_back({"Texels missed", fmt::format("{:.2f}%", 100 * report.bake->missedShare)});
    for (const Diagnostic& warning : report.bake->warnings)
        statistics.cautions.push_back(warning.cause());
}

void describeOcclusion(const PosedPreview& view, const Settings& settings, Statistics& statistics)
{
    if (const std::optional<double> error = view.preview->refined.report.occlusionError)
        statistics.rows.push_back({"Occlusion error", fmt::format("{:.2g}", *error)});
    if (!view.bake)
        return;
    if (view.bake->inMotion)
        statistics.rows.push_back({"Error in motion", fmt::format("{:.2g}", *view.bake->inMotion->motionError)});
    constexpr std::size_t mostShown = 2;
    const std::array tables{&settings.table()};
    for (std::size_t index = 0; index < std::min(view.bake->warnings.size(), mostShown); ++index) {
        const Diagnostic& warning = view.bake->warnings[index];
        std::string& caution =
            statistics.cautions.emplace_back(settings.namesFlags ? withFlags(warning) : withLabels(warning, tables));
        caution[0] = char(std::toupper(caution[0]));
    }
}

} // namespace

std::string MeshScene::detailOf(const RefineOptions& refining, std::optional<double> chosen)
{
    const SubdivideOptions& options = refining.subdivision;
    const std::string& scheme = MeshSettings().table().find("scheme")->choices[std::size_t(options.scheme)];
    if (RefineOptions unbaked = refining; std::exchange(unbaked.mapSize, std::nullopt))
        return fmt::format("{}, baked at {} px", refining.fineModel ? "From the fine model" : detailOf(unbaked, chosen),
                           *refining.mapSize);
    if (const std::optional<SimplifyOptions>& fewer = refining.simplification)
        return fewer->maxError ? fmt::format("Simplified, within {:.3g}", *fewer->maxError) : "Simplified";
    if (refining.fitsLimits)
        return fmt::format("Fitted to the engine, {}", scheme);
    if (options.budget && options.maxError)
        return fmt::format("Within {:.3g}, or a count of {}, {}", *options.maxError,
                           groupDigits(double(*options.budget)), scheme);
    if (options.budget)
        return fmt::format("A count of {}, {}", groupDigits(double(*options.budget)), scheme);
    if (const std::optional<double> error = chosen ? chosen : options.maxError)
        return fmt::format("Accurate to {:.3g}, {}", *error, scheme);
    if (refining.occlusion && refining.occlusion->maxError)
        return fmt::format("Occlusion error up to {:.3g}, {}", *refining.occlusion->maxError, scheme);
    return options.maxEdge ? fmt::format("Adaptive: edges up to {:.3g}, {}", *options.maxEdge, scheme)
                           : fmt::format("Level {}, {}", options.level, scheme);
}

void MeshScene::describe(const MeshSettings& settings, std::span<const PosedPreview> shown, Frame& frame) const
{
    const SizeForecast& expected = m_forecast.value();
    const bool coming = m_after.preview.progress().has_value();
    const char* about = settings.adaptive || settings.followsError() ? "about " : "";
    std::vector<Statistics::Row>& rows = frame.statistics.rows;
    rows = {{coming ? "Triangles to come" : "Triangles",
             coming || shown.empty() ? about + groupDigits(expected.asked.size.triangles) : trianglesOf(shown.back())},
            {coming ? "Vertices to come" : "Vertices", about + groupDigits(expected.asked.size.vertices)},
            {coming ? "Memory to come" : "Memory", megabytes(expected.asked.size.bytes)},
            {"One step finer",
             fmt::format("{}, {}", groupDigits(expected.finer.triangles), megabytes(expected.finer.bytes))}};
    if (!shown.empty() && !settings.input()->summary.joints.empty()) {
        const InfluenceReport& influences = shown.back().preview->refined.report.influences;
        const std::string error =
            settings.input()->clipNames.empty() ? "" : fmt::format(", pose error {:.2g}", influences.poseError);
        rows.push_back({"Bones per vertex", fmt::format("{}{}", influences.maxInfluences, error)});
    }
    const glm::dvec3& size = settings.input()->size;
    rows.push_back(
        {"Size", fmt::format("{:.4g} × {:.4g} × {:.4g}{}", size.x, size.y, size.z, settings.lengthSuffix())});
    frame.statistics.cautions = expected.asked.passedLimits;
    if (shown.empty())
        return;
    const Preview& result = *shown.back().preview;
    if (result.refined.report.error)
        rows.insert(rows.begin() + 1, {"Error", fmt::format("{:.3g}", result.refined.report.error->maxError)});
    if (const std::optional<SimplifyReport>& simplified = result.refined.report.simplification;
        simplified && simplified->error)
        rows.insert(rows.begin() + 1, {"Error", fmt::format("{:.3g}", simplified->error->max)});
    if (const ErrorPaint* paint = shown.back().errors; paint && paint->isOfDeviation)
        rows.insert(rows.begin() + 1, {"Deviation", fmt::format("{:.3g}", paint->largest)});
    if (!coming)
        describeLimits(result.refined.report, frame.statistics);
    std::ranges::copy(cautionsOf(result), std::back_inserter(frame.statistics.cautions));
    if (settings.simplifies() && (settings.subdivision.scheme != Scheme::Linear || settings.displaces()))
        frame.statistics.cautions.emplace_back("This budget removes triangles, so nothing is rounded or displaced.");
    if (const std::uint64_t paired = result.refined.report.pairedTriangles; paired > 0)
        rows.push_back({"Paired triangles", groupDigits(double(paired))});
    describeMaps(result.refined.report, frame.statistics);
    describeOcclusion(shown.back(), settings, frame.statistics);
    for (const Part& part : settings.input()->parts)
        frame.statistics.perPart.push_back(
            result.refined.model.shapes[part.shape].primitives[part.primitive].mesh.triangles.size());
    frame.statistics.summary =
        fmt::format("{}, {} triangles", detailOf(result.request.options, result.refined.report.chosenError),
                    trianglesOf(shown.back()));
    annotate(settings, shown, frame);
}

void MeshScene::annotate(const MeshSettings& settings, std::span<const PosedPreview> shown, Frame& frame) const
{
    const double bottom = bottomOfViews(settings);
    if (settings.errorPlot && (frame.annotations.plot = plotErrors(m_curves.value(), *shown.back().preview)))
        frame.annotations.plot->top = bottom;
    if (settings.showsInput()) {
        // A side that is too narrow for its caption has none.
        constexpr double narrowest = 0.15;
        const double right = rightOfViews(settings);
        const double line = settings.compare ? 0.5 : *settings.split;
        const std::optional<SimplifyReport>& simplified = shown[1].preview->refined.report.simplification;
        const auto& [measured, deviation] = m_deviation.value();
        const double distance = simplified && simplified->error ? simplified->error->max
                                : measured == shown[1].preview  ? deviation
                                                                : 0;
        const std::string moved =
            distance > 0 ? fmt::format("\nMoved by up to {:.2g}{}, or {:.2g}% of its size", distance,
                                       settings.lengthSuffix(), 100 * distance / settings.input()->longestSide)
                         : "";
        std::vector<Caption>& captions = frame.annotations.captions;
        if (line > narrowest)
            captions.push_back({{right * line / 2, bottom}, "Before", trianglesOf(shown[0]) + " triangles"});
        if (1 - line > narrowest)
            captions.push_back(
                {{right * (1 + line) / 2, bottom}, "After", trianglesOf(shown[1]) + " triangles" + moved});
        if (!settings.compare)
            frame.annotations.divider = {right * line, bottom};
    }
    addLegend(settings, shown.back(), frame);
}

void MeshScene::addLegend(const MeshSettings& settings, const PosedPreview& shown, Frame& frame)
{
    if (settings.colorBy == MeshColoring::Weights) {
        const int node = settings.boneNode();
        frame.annotations.legend =
            heatLegend(fmt::format("Weight of {}", settings.input()->model.nodes[node].name), 0, 1);
    } else if (const ErrorPaint* paint = shown.errors) {
        frame.annotations.legend = heatLegend(paint->isOfDeviation ? "Deviation" : "Error", 0, paint->largest);
    } else if (const EdgeOverlay* faults = shown.faults) {
        frame.annotations.legend = {"Edges",
                                    {{faultColors[0], groupDigits(double(faults->counts[0])) + " open"},
                                     {faultColors[1], groupDigits(double(faults->counts[1])) + " non-manifold"}}};
    }
}

} // namespace tessera::ui
