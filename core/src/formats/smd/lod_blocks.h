#pragma once

#include "formats/engine.h"

namespace tessera::smd {

/// A level of detail below the finest, as a script has it.
struct LodBlock {
    int level = 1;
    /// The number after `$lod`.
    double switchPoint = 0;
    /// For each shape of the finest level, the one that takes its place.
    std::map<int, int> shapes;
    /// The `replacemodel` lines, which the caller adds.
    std::string lines;

    /// Both are files, as the script names them.
    void replace(const std::string& reference, const std::string& coarser, bool isReversed = false);
};

/// From fine to coarse. Levels that do not say when to switch are left out, and so are all for GoldSrc, which has none.
/// Throws OptionError if that leaves none of a chain that was made for a script.
std::vector<LodBlock> lodBlocksOf(const Model& model, Engine engine);

std::string textOf(std::span<const LodBlock> blocks);

} // namespace tessera::smd
