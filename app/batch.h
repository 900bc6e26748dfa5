#pragma once

#include "base/file_set.h"
#include "command.h"

#include <functional>

namespace tessera::app {

/// --format.
Option batchFormatOption();

/// Whether there are several files or a folder to read, or a folder to write to.
bool isBatch(const Arguments& arguments);

/// What the rest of a batch means for one of its models.
struct BatchContext {
    /// The folders that were given to search.
    std::vector<std::filesystem::path> folders;
    /// The batch's inputs, and all that it has read and written so far. Null outside a batch.
    const KnownFiles* inUse = nullptr;
    /// The output folder holds the model, so what lies there is not from an earlier run.
    bool keepsExisting = false;
};

using BatchStep = std::function<void(const Arguments&, Report&, const BatchContext&)>;

/// Calls `run` for each model, with that as the only file and its own -o. A failure is reported and stops no other.
/// Throws OptionError, before any work, if two would share an output or one would replace an input.
void runBatch(const Arguments& arguments, Report& report, const BatchStep& run);

} // namespace tessera::app
