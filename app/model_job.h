#pragma once

#include "command.h"

namespace tessera::app {

enum class ModelJob { Subdivide, Simplify, Bake, Lod };

/// The flags of a command that adds no triangles for shadows: those of some groups of the Mesh scene's settings but for
/// a few, and those about clips.
std::vector<std::string> flagsOfGroups(const std::vector<std::string>& groups,
                                       const std::vector<std::string>& leftOut = {});

/// Reads, works on, writes and reports each model that the arguments name.
void runOnModels(const Usage& usage, const Arguments& arguments, Report& report, ModelJob job);

} // namespace tessera::app
