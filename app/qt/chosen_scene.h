#pragma once

#include "command.h"
#include "scene/scene_file.h"

namespace tessera::app {

struct ChosenScene {
    std::size_t scene = 0;
    /// Empty for a scene that was named.
    std::string path;

    /// What the file holds, or else the defaults. The flags say which folders may be read.
    [[nodiscard]] ui::SavedScene read(const Arguments& arguments, Report& report) const;
};

/// Removes the scene's name or file from the words. With --help and no scene it prints which there are, and returns
/// nothing.
std::optional<ChosenScene> takeScene(const std::string& command, Words& words);

} // namespace tessera::app
