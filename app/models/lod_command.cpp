#include "commands.h"
#include "mesh_output.h"
#include "models/model_job.h"
#include "scene/mesh/mesh_settings.h"

namespace tessera::app {

static std::vector<Option> chainOptions(const ui::MeshSettings& defaults)
{
    ui::Setting budget = *defaults.table().find("budget");
    budget.help = "The triangles of each level, or percentages of the input's. Those above it refine the model. One "
                  "alone is the finest of --levels";
    budget.placeholder = "N[,N...]";
    return {{budget, "chosen by --levels"}, {*defaults.table().find("scheme"), "curved"}};
}

bool runLod(const Words& words, Report& report)
{
    Usage usage{.name = "tessera lod",
                .synopsis = "FILE... [options] [-o MESH | -o DIR/]",
                .summary = "Makes a chain of levels of detail, above and below the input, each with its error and the "
                           "size on the screen at which it may be drawn.",
                .options = MeshOutput::options(),
                .mostFiles = SIZE_MAX,
                .examples = {"tessera lod hero.glb -o hero_chain.glb",
                             "tessera lod hero.glb --budget 200%,100%,25%,5% --lod-layout nodes -o hero_unity.glb",
                             "tessera lod guard.qc -o lods/",
                             "tessera lod props/ --recipe game.tessera --contact-sheet review.png -o build/",
                             "tessera lod scans/ --budget 2000,500 --bake 512 --format glb -o build/"},
                .common = {"output", "budget", "levels", "lod-layout"}};
    const ui::MeshSettings defaults;
    std::ranges::copy(chainOptions(defaults), std::back_inserter(usage.options));
    addModelOptions(usage, ModelJob::Lod);
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    runOnModels(usage, *arguments, report, ModelJob::Lod);
    return true;
}

} // namespace tessera::app
