#include "bench/contest.h"
#include "bench/subjects.h"

#include <tessera/planet.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <fmt/format.h>
#include <malloc.h>

#include <array>
#include <fstream>

namespace tessera::bench {
namespace {

/// A figure that Linux keeps on this process, in bytes.
double statusFigure(const std::string& name)
{
    std::ifstream status("/proc/self/status");
    double kibibytes = 0;
    for (std::string word; status >> word;) {
        if (word == name)
            status >> kibibytes;
    }
    return 1024 * kibibytes;
}

struct Footprint {
    double peak;
    double result;
};

Footprint measureFootprint(const std::function<Mesh()>& make)
{
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5"; // resets the peak
    const double idle = statusFigure("VmRSS:");
    const Mesh mesh = make();
    const double peak = statusFigure("VmHWM:") - idle;
    std::size_t bytes = std::span(mesh.positions).size_bytes() + std::span(mesh.triangles).size_bytes() +
                        std::span(mesh.influences).size_bytes() + std::span(mesh.polygonSizes).size_bytes();
    for (const Attribute& attribute : mesh.attributes)
        bytes += std::span(attribute.values).size_bytes();
    return {peak, double(bytes)};
}

/// `make` is told whether to do the job at ten times its usual size.
void reportPeak(const char* name, double target, const std::function<Mesh(bool)>& make)
{
    const Footprint usual = measureFootprint([&] { return make(false); });
    const Footprint tenfold = measureFootprint([&] { return make(true); });
    const double ratio = usual.peak / usual.result;
    fmt::print("| {} | {:.0f} | {:.0f} | {:.2f} | {:.2f} | {}{} |\n", name, usual.peak / 1e6, usual.result / 1e6, ratio,
               tenfold.peak / tenfold.result, target > 0 ? fmt::format("{}", target) : "",
               target > 0 && ratio > target ? ", missed" : "");
}

} // namespace

void reportMemory()
{
    fmt::print("\n| Work | Peak beyond idle, MB | Result, MB | Ratio | At ten times the size | At most |\n"
               "|---|---|---|---|---|---|\n");
    const auto figure = [](double triangles) { return skinnedFigure(triangles).shapes[0].primitives[0].mesh; };
    const std::array balls{plainBall(64), plainBall(202)};
    const std::array figures{figure(82'000), figure(820'000)};
    const Mesh coarse = figure(2000);
    reportPeak("icosphere, level 9", 1.2, [](bool tenfold) {
        return tenfold ? makeSphere({SphereBase::Icosahedron, SphereMethod::OnePass, 1619})
                       : makeSphere({.base = SphereBase::Icosahedron, .frequency = 512});
    });
    reportPeak("linear, positions", 1.6, [&](bool tenfold) { return subdivide(balls[tenfold], {Scheme::Linear, 3}); });
    reportPeak("loop, positions", 1.6, [&](bool tenfold) { return subdivide(balls[tenfold], {Scheme::Loop, 3}); });
    const std::array tori = {test::meshOfCage(plainTorus(400)), test::meshOfCage(plainTorus(1264))};
    reportPeak("catmull-clark, positions", 1.6, [&](bool tenfold) {
        return subdivide(tori[tenfold], {.scheme = Scheme::CatmullClark, .level = 3, .maxTriangles = 200'000'000});
    });
    reportPeak("linear, skinned with seams", 1.6, [&](bool tenfold) {
        return subdivide(figures[tenfold], {Scheme::Linear, 3});
    });
    reportPeak("curved", 0, [&](bool tenfold) { return subdivide(balls[tenfold], {Scheme::Curved, 3}); });
    reportPeak("max-edge", 0,
               [&](bool tenfold) { return subdivide(coarse, {.maxEdge = 0.006 / std::sqrt(tenfold ? 10 : 1)}); });
    reportPeak("uniform planet", 0, [](bool tenfold) { return makePlanet({}, tenfold ? 1619 : 512).mesh; });
}

} // namespace tessera::bench
