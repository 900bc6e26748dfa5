#include "scene/mesh/error_views.h"

#include "base/attribute_view.h"
#include "base/parallel.h"

#include <tessera/compare.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera::ui {
namespace {

glm::vec3 heatOf(double fraction)
{
    const double along = std::clamp(fraction, 0.0, 1.0) * (heatColors.size() - 1);
    const std::size_t stop = std::min(std::size_t(along), heatColors.size() - 2);
    return toLinear(
        Color(glm::mix(glm::dvec3(heatColors[stop]), glm::dvec3(heatColors[stop + 1]), along - double(stop)) + 0.5));
}

template <class T>
Buffer<T> atEachCorner(const Buffer<T>& values, std::size_t width, std::span<const glm::uvec3> triangles)
{
    Buffer<T> copies(3 * triangles.size() * width);
    for (std::size_t corner = 0; corner < 3 * triangles.size(); ++corner)
        std::copy_n(values.data() + triangles[corner / 3][int(corner % 3)] * width, width,
                    copies.data() + corner * width);
    return copies;
}

Mesh paintedMesh(const Mesh& mesh, std::span<const float> errors, double largest)
{
    const auto copyOf = [&](const Attribute& attribute) {
        return Attribute{attribute.name, attribute.components,
                         atEachCorner(attribute.values, attribute.components, mesh.triangles)};
    };
    Mesh painted{.positions = atEachCorner(mesh.positions, 1, mesh.triangles),
                 .influences = atEachCorner(mesh.influences, mesh.influencesPerVertex, mesh.triangles),
                 .influencesPerVertex = mesh.influencesPerVertex};
    if (const Attribute* normals = mesh.find(attribute::normal))
        painted.attributes.push_back(copyOf(*normals));
    for (const MorphTarget& target : mesh.morphTargets)
        std::ranges::transform(target.deltas, std::back_inserter(painted.morphTargets.emplace_back().deltas), copyOf);
    const std::span<glm::vec3> colors = addAttribute<glm::vec3>(painted, attribute::color);
    for (std::uint32_t triangle = 0; triangle < errors.size(); ++triangle) {
        painted.triangles.push_back(3 * triangle + glm::uvec3(0, 1, 2));
        std::fill_n(&colors[3 * std::size_t(triangle)], 3, heatOf(largest > 0 ? errors[triangle] / largest : 0));
    }
    return painted;
}

/// Logarithmic axes have no place for 0.
void addPoint(std::vector<glm::dvec2>& curve, std::uint64_t triangles, double error)
{
    if (error > 0)
        curve.emplace_back(triangles, error);
}

/// Between a curve's points, and beyond them as if the error halved with each doubling.
double errorAt(std::span<const glm::dvec2> curve, double triangles)
{
    const auto after = std::ranges::lower_bound(curve, triangles, {}, [](const glm::dvec2& point) { return point.x; });
    if (after == curve.begin() || after == curve.end())
        return after == curve.begin() ? curve.front().y : curve.back().y * curve.back().x / triangles;
    const glm::dvec2 before = after[-1];
    return before.y * std::pow(after->y / before.y, std::log(triangles / before.x) / std::log(after->x / before.x));
}

ErrorCurves measureSimplified(const RefineRequest& request, const JobControl& job)
{
    constexpr std::array divisors = {100U, 25U, 6U, 2U};
    RefineOptions options = request.options;
    ErrorCurves curves;
    for (std::size_t step = 0; step < divisors.size(); ++step) {
        options.simplification->budget = request.input->summary.triangles / divisors[step];
        const RefineResult refined =
            refine(request.input->model, options,
                   subJob(job, double(step) / divisors.size(), double(step + 1) / divisors.size()));
        const std::uint64_t triangles = summarize(refined.model).triangles;
        if (curves.simplified.empty() || double(triangles) > curves.simplified.back().x)
            addPoint(curves.simplified, triangles, refined.report.simplification->error.value_or(Distance()).max);
    }
    return curves;
}

/// A curve of the thorough method would take minutes, so its one result is set against the fast one's curve.
std::optional<Plot> plotSimplified(std::span<const glm::dvec2> fast, const Preview& shown)
{
    if (fast.empty())
        return std::nullopt;
    const auto triangles = double(shown.summary.triangles);
    Plot plot{.xLabel = "triangles",
              .yLabel = "Error",
              .keyTitle = "Error at this count",
              .series = {{.label = "Fast", .color = rgb(0xf2705c), .points = {fast.begin(), fast.end()}}}};
    plot.series[0].figure = fmt::format("{:.2g}", errorAt(fast, triangles));
    const double error = shown.refined.report.simplification->error.value_or(Distance()).max;
    if (error == 0)
        return plot;
    if (!shown.request.options.simplification->isFast)
        plot.series.push_back({.label = "Budget", .color = rgb(0x5fd08a), .points = {{triangles, error}}});
    plot.series.back().marked = {triangles, error};
    plot.series.back().figure = fmt::format("{:.2g}", error);
    return plot;
}

} // namespace

ErrorPaint paintErrors(const ErrorPaintRequest& request, const JobControl& job)
{
    const RefineResult& refined = request.preview->refined;
    ErrorPaint paint{request.preview, !request.largestError, request.largestError.value_or(0)};
    std::vector<Buffer<float>> deviations;
    if (paint.isOfDeviation) {
        const RefineRequest& made = request.preview->request;
        paint.largest = request.largestDeviation
                            ? *request.largestDeviation
                            : measureDeviation(made.input->model, refined.model, made.options, subJob(job, 0, 0.3));
        deviations = distancesOfTriangles(refined.model, made.input->model, subJob(job, 0.3, 0.9));
    }
    const std::vector<Buffer<float>>& values = paint.isOfDeviation ? deviations : refined.report.error->ofTriangles;
    const JobControl painting = subJob(job, paint.isOfDeviation ? 0.9 : 0, 1);
    for (const Shape& shape : refined.model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            checkpoint(painting, double(paint.meshes.size()) / double(request.preview->firstOfShape.back()));
            paint.meshes.push_back(
                std::make_shared<const Mesh>(paintedMesh(primitive.mesh, values[paint.meshes.size()], paint.largest)));
        }
    }
    return paint;
}

RefineRequest forErrorCurves(const RefineRequest& request)
{
    SubdivideOptions surface = request.options.subdivision;
    surface.level = 0;
    surface.atLimit = false;
    surface.maxEdge = surface.maxError = std::nullopt;
    surface.budget = std::nullopt;
    std::optional<SimplifyOptions> fast = request.options.simplification;
    if (fast)
        fast = {.isFast = true, .locksBorders = fast->locksBorders, .only = fast->only, .except = fast->except};
    return {request.input,
            {.subdivision = surface,
             .maxInfluences = SIZE_MAX,
             .weld = request.options.weld,
             .measuresError = true,
             .bodies = request.options.bodies,
             .simplification = fast}};
}

ErrorCurves measureErrorCurves(const RefineRequest& request, const JobControl& job)
{
    if (request.options.simplification)
        return measureSimplified(request, job);
    // Level 1 at least, and then as far as is quick.
    constexpr std::uint64_t mostTriangles = 200'000;
    constexpr int highestLevel = 4;
    RefineOptions options = request.options;
    ErrorCurves curves;
    std::uint64_t triangles = 0;
    for (int& level = options.subdivision.level;
         level <= highestLevel && (level <= 1 || 4 * triangles <= mostTriangles); ++level) {
        const RefineResult refined = refine(request.input->model, options, subJob(job, 0.1 * level, 0.1 * (level + 1)));
        triangles = summarize(refined.model).triangles;
        addPoint(curves.uniform, triangles, refined.report.error->maxError);
    }
    options.subdivision.budget = triangles;
    const RefineResult refined = refine(request.input->model, options, subJob(job, 0.5, 1));
    for (const ErrorReport::Step& step : refined.report.error->history)
        addPoint(curves.adaptive, step.triangles, step.maxError);
    return curves;
}

std::optional<Plot> plotErrors(const ErrorCurves& curves, const Preview& shown)
{
    if (shown.refined.report.simplification)
        return plotSimplified(curves.simplified, shown);
    if (curves.uniform.empty() || curves.adaptive.empty())
        return std::nullopt;
    const auto triangles = double(shown.summary.triangles);
    Plot plot{.xLabel = "triangles",
              .yLabel = "Error",
              .keyTitle = "Error at this count",
              .series = {{.label = "Levels", .color = rgb(0xf2705c), .points = curves.uniform},
                         {.label = "Budget", .color = rgb(0x5fd08a), .points = curves.adaptive}}};
    for (Plot::Series& series : plot.series)
        series.figure = fmt::format("{:.2g}", errorAt(series.points, triangles));
    const SubdivideOptions& options = shown.request.options.subdivision;
    const std::optional<ErrorReport>& error = shown.refined.report.error;
    if (!error || error->maxError == 0)
        return plot;
    if (options.maxEdge)
        plot.series.push_back({.label = "Longest edge", .color = rgb(0x5aa2f5)});
    Plot::Series& own = options.maxEdge || options.maxError || options.budget || shown.refined.report.chosenError
                            ? plot.series.back()
                            : plot.series.front();
    own.marked = {triangles, error->maxError};
    own.figure = fmt::format("{:.2g}", error->maxError);
    if (own.points.empty() || triangles > own.points.back().x)
        own.points.push_back(*own.marked);
    return plot;
}

} // namespace tessera::ui
