#pragma once

#include "command.h"

#include "document/model_file.h"
#include "scene/scene.h"

namespace tessera::app {

/// Removes the scene's name from the words, and returns its index in sceneTypes(). With --help and no scene it prints
/// which there are, and returns nothing.
std::optional<std::size_t> takeScene(const std::string& command, Words& words);

/// A flag for each setting, or for each one in `only` if that is not empty.
void addSettingOptions(Usage& usage, const ui::Settings& defaults, const std::vector<std::string>& only = {});

struct Loading {
    ui::Textures textures = ui::Textures::Decode;
    JobControl job;
};

/// Applies the flags in the table's order, loading the files that they name, and checks the result.
void applyArguments(const Arguments& arguments, ui::Settings& settings, Report& report, const Loading& loading = {});

} // namespace tessera::app
