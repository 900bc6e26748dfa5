#pragma once

#include "command.h"
#include "document/model_file.h"
#include "document/scene_file.h"
#include "scene/scene.h"

namespace tessera::app {

struct ChosenScene {
    ui::SavedScene saved;
    /// Empty for a scene that was named, which has its defaults.
    std::string path;
};

/// Removes the scene's name or file from the words. With --help and no scene it prints which there are, and returns
/// nothing.
std::optional<ChosenScene> takeScene(const std::string& command, Words& words, Report& report);

/// A flag for each setting, or for each one in `only` if that is not empty.
void addSettingOptions(Usage& usage, const ui::Settings& defaults, const std::vector<std::string>& only = {});

/// Applies the flags that affect reading. A model that the flags do not replace keeps its animations and folders.
ReadOptions readOptionsFrom(const Arguments& arguments, ui::Settings& settings);

struct Loading {
    ui::LoadedModel::Use use = ui::LoadedModel::Use::Viewing;
    JobControl job;
};

/// Applies the flags in the table's order, loading the files that they name, and checks the result.
void applyArguments(const Arguments& arguments, ui::Settings& settings, Report& report, const Loading& loading = {});

} // namespace tessera::app
