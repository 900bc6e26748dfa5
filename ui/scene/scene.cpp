#include "scene/scene.h"

#include "scene/field/field_scene.h"
#include "scene/sphere/sphere_scene.h"

namespace tessera::ui {
namespace {

template <class SceneClass, class SettingsClass>
SceneType sceneType(const char* name, const char* title, const char* help)
{
    return {
        name, title, help, []() -> std::unique_ptr<Settings> { return std::make_unique<SettingsClass>(); },
        [](const SceneContext& context) -> std::unique_ptr<Scene> { return std::make_unique<SceneClass>(context); }};
}

} // namespace

const std::vector<SceneType>& sceneTypes()
{
    static const std::vector<SceneType> types = {
        sceneType<SphereScene, SphereSettings>("sphere", "Sphere", "One subdivided, textured sphere"),
        sceneType<FieldScene, FieldSettings>("field", "Field", "Moving spheres with automatic level of detail"),
    };
    return types;
}

} // namespace tessera::ui
