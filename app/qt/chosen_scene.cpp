#include "qt/chosen_scene.h"

#include "base/limits.h"
#include "scene/scene_type.h"

#include <fmt/format.h>

namespace tessera::app {

std::optional<ChosenScene> takeScene(const std::string& command, Words& words, Report& report)
{
    const auto& types = ui::sceneTypes();
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (const auto type = std::ranges::find(types, *word, &ui::SceneType::name); type != types.end()) {
            words.erase(word);
            return ChosenScene{{std::size_t(type - types.begin()), type->makeSettings()}};
        }
        if (const std::string path = *word;
            ui::isSceneFile(path) && (word == words.begin() || (word[-1] != "-o" && word[-1] != "--output"))) {
            words.erase(word);
            report.inputs.push_back(path);
            // The triangle limit is checked once the flags have had their say.
            return ChosenScene{
                report.timed("read", [&] { return ui::readScene(path, addressableTriangles, {}, report.warnings); }),
                path};
        }
    }
    if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
        fmt::print("Usage: tessera {} SCENE [FILE] [options]\n\nScenes:\n", command);
        for (const ui::SceneType& type : types)
            fmt::print("  {:10}{}\n", type.name, type.help);
        fmt::print("or a .tessera file, which further options override.\n\n'tessera {} SCENE --help' lists a scene's "
                   "options.\n",
                   command);
        return std::nullopt;
    }
    ui::Setting scene{.kind = ui::SettingKind::Choice};
    for (const ui::SceneType& type : types)
        scene.choices.push_back(type.name);
    scene.choices.emplace_back("a .tessera file");
    const std::string given = words.empty() || words[0].starts_with('-') ? "" : ", not '" + words[0] + "'";
    throw OptionError(fmt::format("tessera {} needs a scene: {}{}.", command, ui::allowedValues(scene), given));
}

} // namespace tessera::app
