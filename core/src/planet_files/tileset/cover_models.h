#pragma once

#include "planet_files/standing_cover.h"

namespace tessera::planet {

/// Adds a small shape for each kind, in the mean colour of those that are there, and a node with its instances.
void addCover(Model& model, std::span<const StandingCover> standing, const MeshFrame& frame);

} // namespace tessera::planet
