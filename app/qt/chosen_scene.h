#pragma once

#include "command.h"
#include "document/scene_file.h"

namespace tessera::app {

struct ChosenScene {
    ui::SavedScene saved;
    /// Empty for a scene that was named, which has its defaults.
    std::string path;
};

/// Removes the scene's name or file from the words. With --help and no scene it prints which there are, and returns
/// nothing.
std::optional<ChosenScene> takeScene(const std::string& command, Words& words, Report& report);

} // namespace tessera::app
