#pragma once

#include "frame/glyph.h"
#include "scene/command_line.h"
#include "scene/scene.h"

namespace tessera::ui {

/// One of a scene's main actions, which has a button at the top of the left dock and an entry in the menu.
struct SceneAction {
    std::string name;
    /// "Fly down".
    std::string label;
    std::string help;
    /// A capital letter, or 0.
    char key = 0;
    /// Returns what to tell the user. Null if it only asks for a file.
    std::string (*perform)(Settings&) = nullptr;
    /// For one that stays pressed.
    bool (*isOn)(const Settings&) = nullptr;
    /// The setting whose file is asked for first, if any. Without the file, nothing is performed.
    std::string asksFor;
    /// The sections that hold its settings. They unfold, and those of the scene's other actions fold.
    std::vector<std::string> sections;
};

/// All that the window, the files and the commands know of a scene, besides its table of settings.
struct SceneType {
    std::string name;
    std::string title;
    std::string help;
    /// The names of those that --help leads with.
    std::vector<std::string> commonSettings;
    Glyph icon;
    /// What Command::More and Command::Less change: "relief". Empty if nothing.
    std::string moreOf;
    /// What Gesture::Kind::Tilt and Gesture::Kind::Pick do, where that is something of the scene's own.
    std::string tiltHelp;
    std::string pickHelp;
    /// The same for a click and for Gesture::Kind::Focus.
    std::string clickHelp;
    std::string focusHelp;
    /// What the arrow keys do. With none, the scene gets no gestures from the keyboard.
    std::string travelHelp;
    std::vector<SceneAction> actions;
    bool canExport = true;
    /// The command that writes its export, if there is one. Throws Error.
    SceneCommand (*exportCommand)(const Settings&) = nullptr;
    std::unique_ptr<Settings> (*makeSettings)() = nullptr;
    std::unique_ptr<Scene> (*makeScene)(const SceneContext&) = nullptr;
};

// For those last two.

template <class SettingsClass>
std::unique_ptr<Settings> newSettings()
{
    return std::make_unique<SettingsClass>();
}

template <class SceneClass>
std::unique_ptr<Scene> newScene(const SceneContext& context)
{
    return std::make_unique<SceneClass>(context);
}

/// In the order of the toolbar.
const std::vector<SceneType>& sceneTypes();

/// withLabels() for the controls of every scene, also where the text itself names a flag.
std::string describeInWindow(const Diagnostic& diagnostic);
std::string describeInWindow(const std::exception& failure);

/// Why a setting has no effect just now, or nothing if it has one.
std::string whyIdle(const Setting& setting, const Settings& settings);

/// The number of scenes if none has that name.
std::size_t sceneIndexOf(std::string_view name);

/// The scene that a model opens in, unless it is dropped on another that takes one.
std::size_t sceneForModels();

} // namespace tessera::ui
