#pragma once

#include "scene/settings.h"

// From settings back to the command that has them.

namespace tessera::ui {

struct SceneCommand {
    /// What follows "tessera".
    std::vector<std::string> words;
    /// What it does without flags.
    std::unique_ptr<Settings> defaults;
    /// The names of the settings that it takes.
    std::vector<std::string> flags;
    /// Whether it takes a folder of models and a recipe.
    bool takesBatches = false;
};

/// The fewest flags that give the command these settings, as words.
std::vector<std::string> flagsFor(const SceneCommand& command, const Settings& settings);

/// A name may come from someone else's file, and the user is about to paste it into a command.
std::string quotedForShell(const std::string& word);

/// When a command takes a flag: files first, then what brings defaults, then the rest, and percentages last, as other
/// flags may set what they are of.
int turnOf(const Setting& setting, const Value& given);
inline constexpr int flagTurns = 4;

} // namespace tessera::ui
