#include "scene/sphere/comparison.h"

#include "scene/sphere/round_settings.h"

#include <fmt/format.h>

#include <numbers>

namespace tessera::ui {
namespace {

/// Best first.
std::vector<Plot::Series> measureAll(SphereFit fit)
{
    constexpr Color baseColors[] = {rgb(0x5aa2f5), rgb(0x5fd08a), rgb(0xf2705c), rgb(0xf0c548), rgb(0xc08cf0)};
    std::vector<std::pair<double, Plot::Series>> ranked;
    for (std::size_t base = 0; base < baseNames.size(); ++base) {
        for (std::size_t method = 0; method < (SphereBase(base) == SphereBase::Uv ? 1 : methodNames.size()); ++method) {
            SphereOptions options{.base = SphereBase(base), .method = SphereMethod(method), .fit = fit};
            Plot::Series series{.label = constructionName(options), .color = baseColors[base], .dashes = int(method)};
            for (options.frequency = 1; options.frequency <= 32; options.frequency *= 2)
                series.points.emplace_back(sphereTriangleCount(options.base, options.frequency),
                                           measureSphere(options).maxError);
            const double product = series.points.back().x * series.points.back().y;
            series.figure = fmt::format("{:.2f}", product);
            ranked.emplace_back(std::round(product * 1e6), series);
        }
    }
    // Equal equilateral triangles would give this.
    const double limit = 8 * std::numbers::pi / (3 * std::numbers::sqrt3) / (fit == SphereFit::Balanced ? 2 : 1);
    std::vector<Plot::Series> all = {{"Limit for fine meshes",
                                      fmt::format("{:.2f}", limit),
                                      rgb(0xffffff),
                                      0,
                                      {{10, limit / 10}, {2e4, limit / 2e4}}}};
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    for (const auto& entry : ranked)
        all.push_back(entry.second);
    return all;
}

} // namespace

std::string constructionName(const SphereOptions& options)
{
    if (options.base == SphereBase::Uv)
        return "UV sphere";
    std::string name = baseNames[std::size_t(options.base)] + ", " + methodNames[std::size_t(options.method)];
    name[0] = char(name[0] - 'a' + 'A');
    return name;
}

Plot errorPlot(std::span<const MeasuredSphere> marked)
{
    static const std::array byFit = {measureAll(SphereFit::Inscribed), measureAll(SphereFit::Balanced)};
    Plot plot{.xLabel = "triangles",
              .yLabel = "Error / radius",
              .keyTitle = "Error × triangles",
              .series = byFit[std::size_t(marked[0].options.fit)]};
    for (const MeasuredSphere& sphere : marked) {
        const glm::dvec2 point(countTriangles(sphere.options), sphere.quality.maxError);
        Plot::Series& series = *std::ranges::find(plot.series, constructionName(sphere.options), &Plot::Series::label);
        series.marked = point;
        if (point.x > series.points.back().x)
            series.points.push_back(point);
        if (glm::dvec2& end = plot.series[0].points.back(); point.x > end.x)
            end = {point.x, end.x * end.y / point.x};
    }
    return plot;
}

} // namespace tessera::ui
