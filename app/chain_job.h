#pragma once

#include "model_settings.h"

#include <tessera/lod_chain.h>

namespace tessera::app {

/// What the flags of `tessera lod` come to.
LodChainOptions chainOptionsFrom(const Arguments& arguments, const ModelSettings& read, RefineOptions refining);

/// Nothing for a file each. Throws OptionError if the output cannot hold that layout.
std::optional<LodLayout> layoutFrom(const Arguments& arguments, const std::filesystem::path& output);

/// `written` has a report for each level, one for all, or none.
void reportLodChain(const LodChain& chain, std::span<const WriteReport> written, double size, Report& report);

} // namespace tessera::app
