#pragma once

#include "formats/smd/parser.h"
#include "formats/smd/qc/script.h"

namespace tessera::qc {

/// By file of the tree.
using ParsedFiles = std::map<std::size_t, smd::Parsed>;

/// Where `$origin` and `$upaxis`, or a sequence's own options, put the model, with Z up and before `$scale`. The
/// quarter turn that the compilers give every model is left out, so that it faces as its SMD files do.
glm::dmat4 placingOf(const Script& script, const Playback& playback = {});

/// One for each animation of each sequence, for the bones of `skeleton`. Throws LimitError.
std::vector<Clip> makeClips(const Script& script, const ParsedFiles& files, const smd::SmdSource& skeleton,
                            const SourceTree& tree);

} // namespace tessera::qc
