#pragma once

#include "command.h"
#include "python/model_handle.h"

#include <pybind11/pybind11.h>

namespace tessera::python {

/// What a command gave.
struct Run {
    /// As `--json` prints it, also for a failure.
    std::string report;
    app::ModelOutcome outcome;
    std::vector<ModelHandle> levels;
};

/// The words start with the command's name, which may also be "read". `earlier` has made what is to be written.
/// Throws what a signal's handler or `progress` raises, once the command has stopped.
Run run(app::Words words, const std::map<std::string, ModelHandle>& models, const std::string& destination,
        const Run* earlier, const pybind11::object& progress);

/// The summary and the options of a command, as JSON.
std::string describe(const std::string& command);

} // namespace tessera::python
