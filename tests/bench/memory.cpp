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

struct MemoryCase {
    const char* name;
    /// The most that its peak may be, over its result. 0 is no limit.
    double limit;
    /// Is told whether to do the job at ten times its usual size.
    std::function<Mesh(bool)> make;
};

/// False if it is over its limit three times running.
bool reportPeak(const MemoryCase& subject)
{
    const Footprint tenfold = measureFootprint([&] { return subject.make(true); });
    for (int attempt = 0; attempt < 3; ++attempt) {
        const Footprint usual = measureFootprint([&] { return subject.make(false); });
        const double ratio = usual.peak / usual.result;
        const bool misses = subject.limit > 0 && ratio > subject.limit;
        fmt::print("| {} | {:.0f} | {:.0f} | {:.2f} | {:.2f} | {}{} |\n", subject.name, usual.peak / 1e6,
                   usual.result / 1e6, ratio, tenfold.peak / tenfold.result,
                   subject.limit > 0 ? fmt::format("{}", subject.limit) : "", misses ? ", missed" : "");
        if (!misses)
            return true;
    }
    return false;
}

} // namespace

bool reportMemory()
{
    fmt::print("\n| Work | Peak beyond idle, MB | Result, MB | Ratio | At ten times the size | At most |\n"
               "|---|---|---|---|---|---|\n");
    const auto figure = [](double triangles) { return skinnedFigure(triangles).shapes[0].primitives[0].mesh; };
    const std::array balls{plainBall(64), plainBall(202)};
    const std::array figures{figure(82'000), figure(820'000)};
    const Mesh coarse = figure(2000);
    const std::array tori = {test::meshOfCage(plainTorus(400)), test::meshOfCage(plainTorus(1264))};
    const auto sphere = [](bool tenfold) {
        return tenfold ? makeSphere({SphereBase::Icosahedron, SphereMethod::OnePass, 1619})
                       : makeSphere({.base = SphereBase::Icosahedron, .frequency = 512});
    };
    const auto atLevel3 = [](const std::array<Mesh, 2>& meshes, Scheme scheme) {
        return [&meshes, scheme](bool tenfold) {
            return subdivide(meshes[tenfold], {.scheme = scheme, .level = 3, .maxTriangles = 200'000'000});
        };
    };
    const std::vector<MemoryCase> cases = {
        {"icosphere, level 9", 1.2, sphere},
        {"linear, positions", 1.6, atLevel3(balls, Scheme::Linear)},
        {"loop, positions", 1.6, atLevel3(balls, Scheme::Loop)},
        {"catmull-clark, positions", 1.6, atLevel3(tori, Scheme::CatmullClark)},
        {"linear, skinned with seams", 1.6, atLevel3(figures, Scheme::Linear)},
        {"curved", 0, atLevel3(balls, Scheme::Curved)},
        {"max-edge", 0,
         [&](bool tenfold) { return subdivide(coarse, {.maxEdge = 0.006 / std::sqrt(tenfold ? 10 : 1)}); }},
        {"uniform planet", 0, [](bool tenfold) { return makePlanet({}, tenfold ? 1619 : 512).mesh; }},
    };
    bool allFit = true;
    for (const MemoryCase& subject : cases)
        allFit = reportPeak(subject) && allFit;
    return allFit;
}

} // namespace tessera::bench
