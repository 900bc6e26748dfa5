#include "commands.h"
#include "mesh_output.h"
#include "models/model_job.h"
#include "scene/mesh/mesh_settings.h"

namespace tessera::app {

/// With their help in the words of this command.
static std::vector<Option> goalOptions(const ui::MeshSettings& defaults)
{
    ui::Setting budget = *defaults.table().find("budget");
    budget.help = "The most triangles in all, or a percentage of the input's";
    budget.placeholder = "N";
    ui::Setting maxError = *defaults.table().find("max-error");
    maxError.help = "Remove as many triangles as keep the result this near the input, in motion too";
    return {{budget, "50%, unless there is a largest error"}, {maxError, "none"}};
}

bool runSimplify(const Words& words, Report& report)
{
    Usage usage{
        .name = "tessera simplify",
        .synopsis = "FILE... [options] [-o MESH | -o DIR/]",
        .summary =
            "Removes triangles from a model, keeps its skin, morph targets, animations and materials, and measures how "
            "far it has moved. Several files, or folders to search, go to the folder that -o names.",
        .options = MeshOutput::options(),
        .mostFiles = SIZE_MAX,
        .examples = {"tessera simplify scan.obj --budget 5000 -o light.glb",
                     "tessera simplify scan.glb --budget 500 --bake 512 -o asset.glb",
                     "tessera simplify hero.glb --budget 20% --except \"*face*\" -o hero_far.glb",
                     "tessera simplify parts/ --max-error 0.1% -o light/"},
        .common = {"output", "budget", "max-error", "bake"}};
    const ui::MeshSettings defaults;
    std::ranges::copy(goalOptions(defaults), std::back_inserter(usage.options));
    addModelOptions(usage, ModelJob::Simplify);
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    runOnModels(usage, *arguments, report, ModelJob::Simplify);
    return true;
}

} // namespace tessera::app
