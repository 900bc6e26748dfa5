#include "scene/scene_type.h"

#include "scene/failure.h"
#include "scene/field/field_scene.h"
#include "scene/mesh/mesh_scene.h"
#include "scene/planet/planet_scene.h"
#include "scene/sphere/sphere_scene.h"

#include <algorithm>
#include <cassert>

namespace tessera::ui {

const std::vector<SceneType>& sceneTypes()
{
    static const std::vector<SceneType> types = {SphereScene::type(), FieldScene::type(), MeshScene::type(),
                                                 PlanetScene::type()};
    return types;
}

std::string describeInWindow(const Diagnostic& diagnostic)
{
    std::vector<const SettingTable*> tables;
    for (const SceneType& type : sceneTypes())
        tables.push_back(&type.makeSettings()->table());
    return withLabels(diagnostic, tables);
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
    const auto takesModels = [](const SceneType& type) { return type.makeSettings()->table().model() != nullptr; };
    const auto found = std::ranges::find_if(sceneTypes(), takesModels);
    assert(found != sceneTypes().end());
    return std::size_t(found - sceneTypes().begin());
}

} // namespace tessera::ui
