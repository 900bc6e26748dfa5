#pragma once

#include "planet/tectonic/river_block.h"

namespace tessera::planet {

/// The new channels of a block, still straight.
struct Tributaries {
    std::vector<Reach> own;
    /// Other blocks' are not known, but their springs are. These are the ways from those that might join one of its
    /// own at a narrow angle.
    std::vector<Reach> rivals;
};

/// Grows one into each of a block's cells that has no channel. `older` are the reaches of the level above around it.
void growTributaries(const RiverBlock& block, std::span<const Reach* const> older, Tributaries& grown);

} // namespace tessera::planet
