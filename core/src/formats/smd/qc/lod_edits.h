#pragma once

#include "formats/smd/lod_blocks.h"
#include "formats/smd/qc/script.h"

namespace tessera::qc {

/// What takes the place of some bytes of a script.
struct TextEdit {
    Spot spot;
    std::string text;
};

/// The edits that give a script these levels, and turn those that it has into comments. Throws OptionError if a macro
/// makes any of them, or Source takes no more.
std::vector<TextEdit> lodEdits(const Tree& tree, const LodPlace& place, std::span<const smd::LodBlock> blocks);

} // namespace tessera::qc
