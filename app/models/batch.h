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
    /// Whether any of its models reads a file, or it has been written already. Empty outside a batch.
    std::function<bool(const std::filesystem::path&)> isInUse;
    /// The output folder holds the model, so what lies there is not from an earlier run.
    bool keepsExisting = false;
    /// Models are read and made side by side. This waits until all the earlier ones are done, which it must before
    /// anything is written or `isInUse` is called, and should before much memory is taken. Throws FileError.
    std::function<void()> awaitTurn = [] {};
    /// What a job becomes while other models are being made too.
    std::function<JobControl(JobControl)> share = std::identity();
};

using BatchStep = std::function<void(const Arguments&, Report&, const BatchContext&)>;
/// The files that reading the model takes.
using InputLister = std::function<std::vector<std::filesystem::path>(const Arguments&, const BatchContext&)>;

/// Calls `run` for each model, on several threads, with that as the only file and its own -o. A failure is reported and
/// stops no other. Throws OptionError, before any work, if two would share an output or one would replace an input.
void runBatch(const Arguments& arguments, Report& report, const BatchStep& run, const InputLister& listInputs);

} // namespace tessera::app
