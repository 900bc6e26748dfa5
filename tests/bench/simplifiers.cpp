// Sets the simplifier against other tools, on the models that are named or the built-in figure.
// scripts/bench-simplify prepares its folder.

#include "bench/cgal_simplifier.h"
#include "bench/peer_programs.h"
#include "model/bounds.h"
#include "scene/loaded_model.h"
#include "scene/mesh/sample/sample_model.h"

#include <tessera/inspect.h>
#include <tessera/pipeline.h>
#include <tessera/pose.h>

#include <fmt/format.h>

namespace tessera::bench {
namespace {

std::string errorOf(const Model& input, const Model& result)
{
    const Distance error = compare(input, result).posed;
    const double percent = roughBounds(input).longestSide() / 100;
    return fmt::format("{:.3f} / {:.3f}", error.max / percent, error.rms / percent);
}

void compareOnScan(const Model& given, std::uint64_t budget = 2000)
{
    const Model scan = writeScan(given);
    const Mesh& mesh = scan.shapes[0].primitives[0].mesh;
    Model result;
    const auto printOwn = [&](const std::function<Model()>& work) {
        const double seconds = secondsOf([&] { result = work(); });
        fmt::print(" {}, {:.3f} s |", errorOf(scan, result), seconds);
    };
    const auto printPeer = [&](const QString& program, const QString& arguments) {
        const double seconds = reportedSeconds(run(program, arguments + QString(" %1").arg(budget)));
        fmt::print(" {}, {:.3f} s |", errorOf(scan, readModel("made.obj").model), seconds);
    };
    printOwn([&] { return simplify(scan, {.budget = budget}).model; });
    printPeer("node", "meshoptimizer.mjs simplifyWithUpdate");
    printPeer("blender", blenderFlags + "blender_decimate.py --");
    printOwn([&] { return Model{.shapes = {{.primitives = {{simplifyByCgal(mesh, budget)}}}}}; });
    printOwn([&] {
        return simplify(scan, {.budget = budget, .isFast = true, .measuresError = false}, {.threads = 1}).model;
    });
    printPeer("node", "meshoptimizer.mjs simplify");
}

void compareInMotion(const Model& character, const QString& path)
{
    const Model ours = simplify(character, {.share = 0.1, .measuresError = false}).model;
    const std::uint64_t budget = summarize(ours).triangles;
    std::pair<double, Model> best(HUGE_VAL, {});
    for (const char* flags :
         {"-sa", "-sp -se 0.05", "-sp -sv -se 0.02", "-sp -sv -se 0.05", "-sp -sv -se 0.1", "-sp -sv -se 1"}) {
        run("node", "node_modules/gltfpack/cli.js -noq -af 0 -ac -kn -si 0.1 -o made.glb -i \"" + path + "\" " + flags);
        Model packed = readModel("made.glb").model;
        if (const std::uint64_t triangles = summarize(packed).triangles;
            triangles == 0 || triangles > budget + budget / 20)
            continue;
        if (const double error = compare(character, packed).posed.max; error < best.first)
            best = {error, std::move(packed)};
    }
    fmt::print(" {} at {} | gltfpack {} at {} |", errorOf(character, ours), budget,
               best.first < HUGE_VAL ? errorOf(character, best.second) : "none", summarize(best.second).triangles);
}

/// At rest and as one mesh, with half of its triangles.
void compareOnFigure()
{
    const Model& figure = ui::sampleModel()->model;
    Model whole{.shapes = {Shape()}};
    for (const Shape& shape : posed(figure, poseAt(figure)).shapes)
        std::ranges::copy(shape.primitives, std::back_inserter(whole.shapes[0].primitives));
    const std::uint64_t triangles = ui::sampleModel()->summary.triangles;
    fmt::print("| the built-in figure | {} |", triangles);
    compareOnScan(whole, triangles / 2);
    fmt::print("\n\nRefined to {} triangles, it is this far from the curved surface:\n", 4 * triangles);
    RefineOptions options{.subdivision = {.scheme = Scheme::Curved, .level = 1}, .measuresError = true};
    for (const char* way : {"evenly", "to a budget"}) {
        const double error = refine(figure, options).report.error.value_or(ErrorReport()).maxError;
        fmt::print("{}: {:.3f}\n", way, 100 * error / ui::sampleModel()->longestSide);
        options.subdivision.budget = 4 * triangles;
    }
}

} // namespace
} // namespace tessera::bench

int main(int argc, char** argv)
try {
    using namespace tessera;
    fmt::print("Errors are the worst and the root mean square, in percent of the longest side.\n\n"
               "| Model | Triangles | Tessera | simplifyWithUpdate | Blender | CGAL | --fast | simplify |\n");
    if (argc == 1)
        bench::compareOnFigure();
    for (const char* name : std::span(argv, std::size_t(argc)).subspan(1)) {
        const std::filesystem::path path = name;
        const Model model = readModel(path).model;
        fmt::print("| {} | {} |", path.stem().string(), summarize(model).triangles);
        if (model.clips.empty())
            bench::compareOnScan(model);
        else
            bench::compareInMotion(model, QString::fromStdString(path.string()));
        fmt::print("\n");
        static_cast<void>(std::fflush(stdout));
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
