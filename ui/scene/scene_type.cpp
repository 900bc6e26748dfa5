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
    return withLabels(diagnostic, sceneTables());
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
