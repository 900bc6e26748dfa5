#pragma once

#include "command.h"

#include <functional>

namespace tessera::app {

/// --format.
Option batchFormatOption();

/// Whether there are several files or a folder to read, or a folder to write to.
bool isBatch(const Arguments& arguments);

/// Calls `run` for each model, with that as the only file and its own -o. A failure is reported and stops no other.
/// Throws OptionError, before any work, if two would share an output or one would replace an input.
void runBatch(const Arguments& arguments, Report& report, const std::function<void(const Arguments&, Report&)>& run);

} // namespace tessera::app
