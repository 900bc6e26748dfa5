#include "commands.h"
#include "mesh_output.h"
#include "models/model_job.h"
#include "scene/mesh/mesh_settings.h"

namespace tessera::app {

bool runBake(const Words& words, Report& report)
{
    Usage usage{.name = "tessera bake",
                .synopsis = "FILE --from FINE [options] [-o MESH]",
                .summary = "Bakes the shape and the look of a fine model into maps on a coarse one in the same place. "
                           "It needs no cage.",
                .options = MeshOutput::options(),
                .mostFiles = 1,
                .examples = {"tessera bake low.glb --from high.obj -o asset.glb",
                             "tessera bake low.fbx --from high.fbx --bake 512 --ao -o asset.glb"},
                .common = {"output", "from", "bake", "unwrap", "ao"}};
    const ui::MeshSettings defaults;
    ui::Setting size = *defaults.table().find("bake");
    size.help = "The side of the maps";
    usage.options.push_back({size, std::to_string(BakeOptions().size)});
    addModelOptions(usage, ModelJob::Bake);
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    runOnModels(usage, *arguments, report, ModelJob::Bake);
    return true;
}

} // namespace tessera::app
