#include "bench/contest.h"

#include "bench/subjects.h"
#include <fmt/format.h>
#include <fstream>
#include <malloc.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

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

void reportPeak(const char* name, double target, const std::function<Mesh()>& make)
{
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5"; // resets the peak
    const double idle = statusFigure("VmRSS:");
    const Mesh mesh = make();
    const double peak = statusFigure("VmHWM:") - idle;
    std::size_t bytes = std::span(mesh.positions).size_bytes() + std::span(mesh.triangles).size_bytes() +
                        std::span(mesh.influences).size_bytes();
    for (const Attribute& attribute : mesh.attributes)
        bytes += std::span(attribute.values).size_bytes();
    const double ratio = peak / double(bytes);
    fmt::print("| {} | {:.0f} | {:.0f} | {:.2f} | {}{} |\n", name, peak / 1e6, double(bytes) / 1e6, ratio, target,
               ratio > target ? ", missed" : "");
}

} // namespace

void reportMemory()
{
    fmt::print("\n| Work | Peak beyond idle, MB | Result, MB | Ratio | At most |\n|---|---|---|---|---|\n");
    const Mesh ball = plainBall(64);
    const Mesh figure = skinnedFigure(82'000).shapes[0].primitives[0].mesh;
    reportPeak("icosphere, level 9", 1.2,
               [] { return makeSphere({.base = SphereBase::Icosahedron, .frequency = 512}); });
    reportPeak("linear, positions", 1.6, [&] { return subdivide(ball, {Scheme::Linear, 3}); });
    reportPeak("loop, positions", 1.6, [&] { return subdivide(ball, {Scheme::Loop, 3}); });
    reportPeak("linear, skinned with seams", 1.6, [&] { return subdivide(figure, {Scheme::Linear, 3}); });
}

} // namespace tessera::bench
