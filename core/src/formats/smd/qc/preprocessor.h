#pragma once

#include "formats/smd/qc/source_tree.h"

namespace tessera::qc {

/// The script's words, with includes, macros and variables replaced by what they stand for.
std::vector<Token> preprocess(SourceTree& tree);

} // namespace tessera::qc
