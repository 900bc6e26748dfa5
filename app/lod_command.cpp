#include "batch.h"
#include "commands.h"
#include "mesh_output.h"
#include "model_settings.h"
#include "scene/mesh/mesh_settings.h"
#include "scene_flags.h"

#include <tessera/lod_chain.h>

namespace tessera::app {

static std::vector<Option> chainOptions(const ui::MeshSettings& defaults)
{
    ui::Setting budget = *defaults.table().find("budget");
    budget.help = "The triangles of each level, or percentages of the input's. Those above it refine the model";
    budget.placeholder = "N,N[,N...]";
    const LodChainOptions usual;
    return {{budget, "chosen by --levels"},
            {{.name = "levels",
              .help = "Without budgets: how many levels, of which the first is the input",
              .range = {2, mostLevels},
              .group = "Model",
              .kind = ui::SettingKind::Integer},
             std::to_string(usual.levels)},
            {{.name = "pixel-error",
              .help = "How far a switch of levels may move the surface on the screen",
              .placeholder = "PX",
              .range = {0.01, 1000},
              .group = "Model",
              .kind = ui::SettingKind::Number},
             "1"},
            {{.name = "lod-layout",
              .help = "One glTF with MSFT_lod, one with nodes named NAME_LOD0 and so on, or a file for each level",
              .choices = {"msft", "nodes", "files"},
              .group = "Output",
              .kind = ui::SettingKind::Choice},
             "msft for glTF, and otherwise files"},
            {*defaults.table().find("scheme"), "curved"}};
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
                             "tessera lod scans/ --budget 8000,2000,500 --bake 2048 --format glb -o build/"},
                .common = {"output", "budget", "levels", "lod-layout"}};
    const ui::MeshSettings defaults;
    usage.options.push_back(batchFormatOption());
    usage.options.push_back(recipeOption());
    std::ranges::copy(chainOptions(defaults), std::back_inserter(usage.options));
    std::vector<std::string> flags =
        flagsOfGroups({"Simplify", "Maps", "Parts", "Input", "Occlusion"}, {"from", "fit-limits"});
    flags.emplace_back("crease-angle");
    addSettingOptions(usage, defaults, flags);
    const auto arguments = parseCommand(usage, words);
    if (!arguments)
        return false;
    runOnModels(usage, *arguments, report, ModelJob::Lod);
    return true;
}

} // namespace tessera::app
