#pragma once

#include "command.h"

#include <tessera/formats.h>

#include <functional>

namespace tessera::app {

/// --format.
Option batchFormatOption();

/// Whether there are several files or a folder to read, or a folder to write to.
bool isBatch(const Arguments& arguments);

using MayReplace = decltype(WriteOptions::mayReplace);
using BatchStep = std::function<void(const Arguments&, Report&, const MayReplace&)>;

/// Calls `run` for each model, with that as the only file and its own -o. A failure is reported and stops no other.
/// Throws OptionError, before any work, if two would share an output or one would replace an input.
void runBatch(const Arguments& arguments, Report& report, const BatchStep& run);

} // namespace tessera::app
