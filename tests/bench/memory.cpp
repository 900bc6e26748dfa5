#include "bench/contest.h"
#include "bench/subjects.h"

#include <tessera/planet.h>
#include <tessera/simplify.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <QProcess>
#include <fmt/format.h>
#include <malloc.h>

#include <fstream>
#include <sstream>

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

using Make = std::function<Mesh()>;

struct MemoryCase {
    const char* name;
    /// The most that its peak may be, over its result. 0 is no limit.
    double limit;
    /// Makes the input, for the usual job or for one of ten times the size.
    std::function<Make(bool tenfold)> prepare;
};

/// Its peak is set against the triangles of its input, and not against its result.
const MemoryCase simplifying{"simplify", 250, nullptr};

/// It has no result in memory, so its peak is set against that of a tenth of the tiles.
const MemoryCase tiling{"tileset", 1.2, nullptr};

Make makingFiner(const Mesh& mesh, SubdivideOptions options)
{
    options.maxTriangles = 200'000'000;
    return [=] { return subdivide(mesh, options); };
}

Mesh figure(double triangles)
{
    return skinnedFigure(triangles).shapes[0].primitives[0].mesh;
}

std::vector<MemoryCase> memoryCases()
{
    const auto sphere = [](bool tenfold) -> Make {
        const SphereOptions usual{.base = SphereBase::Icosahedron, .frequency = 512};
        return [=] { return makeSphere(tenfold ? SphereOptions{usual.base, SphereMethod::OnePass, 1619} : usual); };
    };
    const auto ball = [](Scheme scheme) {
        return [=](bool tenfold) { return makingFiner(plainBall(tenfold ? 202 : 64), {scheme, 3}); };
    };
    const auto torus = [](bool tenfold) {
        return makingFiner(test::meshOfCage(plainTorus(tenfold ? 1264 : 400)), {Scheme::CatmullClark, 3});
    };
    const auto skinned = [](bool tenfold) { return makingFiner(figure(tenfold ? 820'000 : 82'000), {.level = 3}); };
    const auto longEdges = [](bool tenfold) {
        return makingFiner(figure(2000), {.maxEdge = 0.006 / std::sqrt(tenfold ? 10 : 1)});
    };
    const auto planet = [](bool tenfold) -> Make { return [=] { return makePlanet({}, tenfold ? 1619 : 512).mesh; }; };
    return {{"icosphere, level 9", 1.2, sphere},
            {"linear, positions", 1.6, ball(Scheme::Linear)},
            {"loop, positions", 1.6, ball(Scheme::Loop)},
            {"catmull-clark, positions", 1.6, torus},
            {"linear, skinned with seams", 1.6, skinned},
            {"curved", 0, ball(Scheme::Curved)},
            {"max-edge", 0, longEdges},
            {"uniform planet", 0, planet}};
}

/// In a process of its own, as a command's job is. Otherwise the figure would depend on which jobs came before it.
Footprint measureApart(const MemoryCase& subject, bool tenfold)
{
    QProcess process;
    process.start("/proc/self/exe", {"--footprint", subject.name, tenfold ? "tenfold" : "usual"});
    Footprint footprint{};
    if (!process.waitForFinished(-1) ||
        !(std::istringstream(process.readAll().toStdString()) >> footprint.peak >> footprint.result))
        throw Error(fmt::format("The memory of {} could not be measured.", subject.name));
    return footprint;
}

/// False if it is over its limit three times running.
bool reportPeak(const MemoryCase& subject)
{
    const Footprint tenfold = measureApart(subject, true);
    for (int attempt = 0; attempt < 3; ++attempt) {
        const Footprint usual = measureApart(subject, false);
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

void printFootprint(std::string_view name, bool tenfold)
{
    if (name == simplifying.name) {
        const Model ball{.shapes = {{.primitives = {{hillyBall(500)}}}}};
        const Footprint footprint =
            measureFootprint([&] { return simplify(ball, {.budget = 2000}).model.shapes[0].primitives[0].mesh; });
        fmt::print("{} {}\n", footprint.peak, ball.shapes[0].primitives[0].mesh.triangles.size());
    }
    if (name == tiling.name) {
        std::uint64_t tiles = 0;
        const Footprint footprint = measureFootprint([&] {
            tiles = writeToyTileset(tenfold);
            return Mesh();
        });
        fmt::print("{} {}\n", footprint.peak, tiles);
    }
    for (const MemoryCase& subject : memoryCases()) {
        if (subject.name != name)
            continue;
        const Footprint footprint = measureFootprint(subject.prepare(tenfold));
        fmt::print("{} {}\n", footprint.peak, footprint.result);
    }
}

bool reportMemory()
{
    fmt::print("\n| Work | Peak beyond idle, MB | Result, MB | Ratio | At ten times the size | At most |\n"
               "|---|---|---|---|---|---|\n");
    bool allFit = true;
    for (const MemoryCase& subject : memoryCases())
        allFit = reportPeak(subject) && allFit;
    const auto [peak, triangles] = measureApart(simplifying, false);
    fmt::print("\nSimplifying takes {:.0f} bytes for each of {} triangles, and may take {}.\n", peak / triangles,
               triangles, simplifying.limit);
    const Footprint few = measureApart(tiling, false);
    const Footprint many = measureApart(tiling, true);
    fmt::print("A tileset takes {:.1f} MB for {} tiles and {:.1f} MB for {}, which may be {} times as much.\n",
               few.peak / 1e6, few.result, many.peak / 1e6, many.result, tiling.limit);
    return allFit && peak / triangles <= simplifying.limit && many.peak <= tiling.limit * few.peak;
}

} // namespace tessera::bench
