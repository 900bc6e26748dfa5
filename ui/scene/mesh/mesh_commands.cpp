#include "scene/mesh/mesh_commands.h"

#include "scene/mesh/mesh_settings.h"

#include <tessera/error.h>

namespace tessera::ui {
namespace {

bool isAmong(const std::string& name, std::initializer_list<std::string_view> names)
{
    return std::ranges::count(names, name) > 0;
}

bool takes(ModelJob job, const Setting& setting)
{
    if (setting.affectsResult != true || isAmong(setting.name, {"model", "lod"}))
        return false;
    if (setting.name == "from")
        return job == ModelJob::Bake;
    if (job == ModelJob::Subdivide)
        return !isAmong(setting.group, {"Simplifying", "Levels of detail"});
    if (job == ModelJob::Lod)
        return !isAmong(setting.name, {"level", "max-error", "max-edge", "fit-limits", "ao-error", "limit",
                                       "displace-auto-error", "nozzle"});
    if (job == ModelJob::Simplify &&
        (setting.group == "Selection" ||
         isAmong(setting.name, {"budget", "max-error", "fast", "lock-borders", "fit-limits"})))
        return true;
    return isAmong(setting.name, {"animation", "clip", "fps"}) ||
           (isAmong(setting.group, {"Baked maps", "Parts", "Import", "Ambient occlusion"}) &&
            !isAmong(setting.name, {"fit-limits", "ao-error"}));
}

} // namespace

std::vector<std::string> flagsOf(ModelJob job)
{
    std::vector<std::string> flags;
    for (const Setting& setting : MeshSettings().table()) {
        if (takes(job, setting))
            flags.push_back(setting.name);
    }
    return flags;
}

SceneCommand exportCommand(const Settings& anySettings)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    const ModelJob job = settings.makesChain     ? ModelJob::Lod
                         : settings.simplifies() ? ModelJob::Simplify
                         : settings.fineModel    ? ModelJob::Bake
                                                 : ModelJob::Subdivide;
    if (settings.fineModel &&
        (job != ModelJob::Bake || settings.followsError() || settings.adaptive || settings.subdivision.level > 0))
        throw Error("No command both changes the triangles and bakes from a fine model. Save the scene, and give that "
                    "to tessera subdivide.");
    auto defaults = std::make_unique<MeshSettings>();
    defaults->set("model", settings.model);
    defaults->makesChain = settings.makesChain;
    defaults->subdivision.scheme = settings.makesChain ? Scheme::Curved : Scheme::Linear;
    defaults->maxEdge = 0; // it has no default in a command
    return {.words = {std::array{"subdivide", "simplify", "bake", "lod"}[std::size_t(job)]},
            .defaults = std::move(defaults),
            .flags = flagsOf(job),
            .takesBatches = job != ModelJob::Bake};
}

} // namespace tessera::ui
