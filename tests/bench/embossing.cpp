#include "bench/contest.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>
#include <tessera/pipeline.h>

#include <QString>
#include <fmt/format.h>

#include <numbers>

namespace tessera::bench {
namespace {

/// In millimetres, with a chamfer and a bore, and with the long thin faces that CAD gives.
Mesh knob()
{
    constexpr std::uint32_t sides = 180;
    constexpr std::array<glm::dvec2, 6> outline{{{3, 0}, {15, 0}, {15, 11}, {14, 12}, {4, 12}, {3, 11}}};
    constexpr auto count = std::uint32_t(outline.size());
    Mesh mesh;
    for (std::uint32_t side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        for (std::uint32_t k = 0; k < count; ++k) {
            const glm::dvec2 at = outline[k];
            mesh.positions.push_back(glm::vec3(at.x * std::sin(angle), at.y, at.x * std::cos(angle)));
            const std::uint32_t here = count * side;
            const std::uint32_t next = count * ((side + 1) % sides);
            mesh.triangles.push_back({here + k, next + k, next + (k + 1) % count});
            mesh.triangles.push_back({here + k, next + (k + 1) % count, here + (k + 1) % count});
        }
    }
    return mesh;
}

} // namespace

void enterEmbossing()
{
    const std::string file = qEnvironmentVariable("TESSERA_BENCH_PART").toStdString();
    const auto part = std::make_shared<const Model>(!file.empty() ? readModel(file).model
                                                                  : Model{.shapes = {{.primitives = {{knob()}}}}});
    const RefineOptions usual{.subdivision = {.displacement = Displacement{makeHeightMap(HeightPattern::Knurl)}},
                              .destination = "knob.stl",
                              .choosesError = true};
    RefineOptions fine = usual;
    fine.subdivision.maxError = suitableError(*part, *usual.subdivision.displacement);
    const auto isCleanAndLighter = [](const RefineResult& ours, const RefineResult& peers) {
        const std::uint64_t triangles = summarize(ours.model).triangles;
        fmt::print("The knob has {} triangles, against {}.\n", triangles, summarize(peers.model).triangles);
        return countCrossings(ours.model) == 0 && triangles < summarize(peers.model).triangles;
    };
    enter({"knurling a knob", "itself, to 2% of the height", 0, keeping([=] { return refine(*part, usual, job()); }),
           keeping([=] { return refine(*part, fine, job()); }), comparing<RefineResult>(isCleanAndLighter), 3});
}

} // namespace tessera::bench
