#include "scene/scene_type.h"

#include "scene/failure.h"
#include "scene/field/field_scene.h"
#include "scene/mesh/mesh_scene.h"
#include "scene/planet/planet_scene.h"
#include "scene/sphere/sphere_scene.h"

#include <algorithm>

namespace tessera::ui {

const std::vector<SceneType>& sceneTypes()
{
    static const std::vector<SceneType> types = {SphereScene::type(), FieldScene::type(), MeshScene::type(),
                                                 PlanetScene::type()};
    return types;
}

/// Kept, since a table is reached through settings, and those of the Mesh scene build its sample.
static const std::vector<const SettingTable*>& sceneTables()
{
    static const auto tables = [] {
        std::vector<const SettingTable*> found;
        for (const SceneType& type : sceneTypes())
            found.push_back(&type.makeSettings()->table());
        return found;
    }();
    return tables;
}

std::string describeInWindow(const Diagnostic& diagnostic)
{
    std::string text = withLabels(diagnostic, sceneTables());
    for (std::size_t at = 0; (at = text.find("--", at)) != std::string::npos; ++at) {
        const std::size_t end = std::min(text.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", at), text.size());
        const std::string name = text.substr(at + 2, end - at - 2);
        const auto table =
            std::ranges::find_if(sceneTables(), [&](const SettingTable* one) { return one->find(name); });
        if (table != sceneTables().end() && (at == 0 || text[at - 1] == ' '))
            text.replace(at, end - at, "“" + (*table)->find(name)->label + "”");
    }
    return text;
}

std::string whyIdle(const Setting& setting, const Settings& settings)
{
    const auto need = std::ranges::find_if(setting.needs, [&](const Need& one) { return !one.isMet(settings); });
    if (need == setting.needs.end())
        return {};
    std::string reason = need->reason.empty() ? need->advice : need->reason;
    if (const std::size_t gap = reason.find("{}"); gap != std::string::npos)
        reason.replace(gap, 2, "“" + settings.table().find(nameOf(need->option))->label + "”");
    return reason;
}

std::string describeInWindow(const std::exception& failure)
{
    return describeInWindow(diagnosticOf(failure));
}

std::size_t sceneIndexOf(std::string_view name)
{
    return std::size_t(std::ranges::find(sceneTypes(), name, &SceneType::name) - sceneTypes().begin());
}

std::size_t sceneForModels()
{
    return sceneIndexOf(MeshScene::type().name);
}

} // namespace tessera::ui
