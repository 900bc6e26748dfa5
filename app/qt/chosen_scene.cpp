#include "qt/chosen_scene.h"

#include "base/limits.h"
#include "scene/scene_type.h"
#include "scene_flags.h"

#include <fmt/format.h>

namespace tessera::app {

ui::SavedScene ChosenScene::read(const Arguments& arguments, Report& report) const
{
    std::unique_ptr<ui::Settings> defaults = ui::sceneTypes()[scene].makeSettings();
    if (path.empty())
        return {scene, std::move(defaults)};
    ReadOptions given = readOptionsFrom(arguments, *defaults);
    given.maxTriangles = addressableTriangles; // the limit is checked once the flags have had their say
    ui::SavedScene saved = report.timed("read", [&] { return ui::readScene(path, given, {}, report.warnings); });
    report.noteInputs({path});
    report.noteInputs(saved.settings->inputs());
    return saved;
}

std::optional<ChosenScene> takeScene(const std::string& command, Words& words)
{
    const auto& types = ui::sceneTypes();
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (const auto type = std::ranges::find(types, *word, &ui::SceneType::name); type != types.end()) {
            words.erase(word);
            return ChosenScene{std::size_t(type - types.begin())};
        }
        if (const std::string path = *word;
            ui::isSceneFile(path) && (word == words.begin() || (word[-1] != "-o" && word[-1] != "--output"))) {
            words.erase(word);
            return ChosenScene{ui::sceneOfFile(path), path};
        }
    }
    if (contains(words, "--help") || contains(words, "-h")) {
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
