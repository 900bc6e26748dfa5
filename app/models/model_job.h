#pragma once

#include "command.h"
#include "scene/mesh/mesh_commands.h"

namespace tessera::app {

using ui::ModelJob;

/// Those for batches, and the settings that the command takes and has not put in its own words.
void addModelOptions(Usage& usage, ModelJob job);

/// Reads, works on, writes and reports each model that the arguments name.
void runOnModels(const Usage& usage, const Arguments& arguments, Report& report, ModelJob job);

} // namespace tessera::app
