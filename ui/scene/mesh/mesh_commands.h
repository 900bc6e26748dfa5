#pragma once

#include "scene/command_line.h"

namespace tessera::ui {

/// The commands that take the Mesh scene's settings.
enum class ModelJob { Subdivide, Simplify, Bake, Lod };

/// The names of the settings that are its flags.
std::vector<std::string> flagsOf(ModelJob job);

/// The command that writes what the scene's export would. Throws Error if there is none.
SceneCommand exportCommand(const Settings& settings);

} // namespace tessera::ui
