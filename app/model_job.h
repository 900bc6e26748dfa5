#pragma once

#include "command.h"

namespace tessera::app {

enum class ModelJob { Subdivide, Simplify, Bake };

/// Reads, works on, writes and reports each model that the arguments name.
void runOnModels(const Usage& usage, const Arguments& arguments, Report& report, ModelJob job);

} // namespace tessera::app
