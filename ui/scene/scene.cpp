#include "scene/scene.h"

#include "scene/field/field_scene.h"
#include "scene/mesh/mesh_scene.h"
#include "scene/planet/planet_scene.h"
#include "scene/sphere/sphere_scene.h"

#include <fmt/format.h>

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

Frame settledFrame(Scene& scene, const Settings& settings, const FrameInput& input)
{
    Frame frame = scene.update(settings, input);
    while (!frame.settled)
        frame = scene.update(settings, input);
    return frame;
}

Frame emptyFrame(const Settings& settings, const FrameInput& input)
{
    return {.size = input.size,
            .background = settings.background,
            .samples = settings.samples,
            .animating = !settings.paused && settings.speed > 0};
}

Legend levelLegend(int lowest, int highest)
{
    Legend legend{.title = "Level"};
    for (int level = lowest; level <= highest; ++level)
        legend.entries.push_back({levelColor(level), std::to_string(level)});
    return legend;
}

Legend heatLegend(const std::string& title, double low, double high)
{
    Legend legend{.title = title, .continuous = true};
    for (std::size_t stop = 0; stop < heatColors.size(); ++stop)
        legend.entries.push_back(
            {heatColors[stop], fmt::format("{:.3g}", std::lerp(low, high, double(stop) / (heatColors.size() - 1)))});
    return legend;
}

const std::vector<SceneType>& sceneTypes()
{
    static const std::vector<SceneType> types = {
        sceneType<SphereScene, SphereSettings>("sphere", "Sphere", "One subdivided, textured sphere"),
        sceneType<FieldScene, FieldSettings>("field", "Field", "Moving spheres with automatic level of detail"),
        sceneType<MeshScene, MeshSettings>("mesh", "Mesh", "Your own rigged model, tessellated with nothing lost"),
        sceneType<PlanetScene, PlanetSettings>("planet", "Planet", "A quadtree planet, from orbit to the ground"),
    };
    return types;
}

std::size_t sceneIndexOf(std::string_view name)
{
    return std::size_t(std::ranges::find(sceneTypes(), name, &SceneType::name) - sceneTypes().begin());
}

} // namespace tessera::ui
