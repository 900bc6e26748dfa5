#include "scene_flags.h"

#include "document/image_file.h"

#include <fmt/format.h>

namespace tessera::app {

std::optional<std::size_t> takeScene(const std::string& command, Words& words)
{
    const auto& types = ui::sceneTypes();
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (const auto type = std::ranges::find(types, *word, &ui::SceneType::name); type != types.end()) {
            words.erase(word);
            return std::size_t(type - types.begin());
        }
    }
    if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
        fmt::print("Usage: tessera {} SCENE [FILE] [options]\n\nScenes:\n", command);
        for (const ui::SceneType& type : types)
            fmt::print("  {:10}{}\n", type.name, type.help);
        fmt::print("\n'tessera {} SCENE --help' lists a scene's options.\n", command);
        return std::nullopt;
    }
    ui::Setting scene{.kind = ui::SettingKind::Choice};
    for (const ui::SceneType& type : types)
        scene.choices.push_back(type.name);
    const std::string given = words.empty() || words[0].starts_with('-') ? "" : ", not '" + words[0] + "'";
    throw OptionError(fmt::format("tessera {} needs a scene: {}{}.", command, ui::allowedValues(scene), given));
}

void addSettingOptions(Usage& usage, const ui::Settings& defaults, const std::vector<std::string>& only)
{
    for (const ui::Setting& setting : defaults.table()) {
        if (!only.empty() && std::ranges::count(only, setting.name) == 0)
            continue;
        const ui::Value value = setting.get(defaults);
        const bool unset = std::holds_alternative<std::monostate>(value) || setting.kind == ui::SettingKind::Image;
        usage.options.push_back(
            {.setting = setting, .defaultText = unset ? "" : ui::formatValue(value), .negatable = true});
    }
}

void applyArguments(const Arguments& arguments, ui::Settings& settings, Report& report)
{
    const auto setImage = [&](const std::string& name, const std::string& path) {
        settings.set(name, report.timed("read", [&] { return ui::loadImage(path, report.warnings); }));
    };
    if (!arguments.files().empty()) {
        if (arguments.has("texture"))
            throw OptionError("Both FILE and --texture name a texture. Give one of them.");
        setImage("texture", arguments.files()[0]);
    }
    // Files go first, because they bring defaults that other flags override.
    for (const ui::Setting& setting : settings.table()) {
        if (arguments.has(setting.name) && setting.kind == ui::SettingKind::Image)
            setImage(setting.name, arguments.get<std::string>(setting.name));
    }
    for (const ui::Setting& setting : settings.table()) {
        if (arguments.has(setting.name) && setting.kind != ui::SettingKind::Image)
            settings.set(setting.name, arguments.all(setting.name).back());
    }
    settings.check(limitsFrom(arguments).maxTriangles);
}

} // namespace tessera::app
