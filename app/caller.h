#pragma once

#include "arguments.h"
#include "models/model_outcome.h"

#include <stop_token>

namespace tessera::app {

/// A program that runs a command in its own process, and takes the place of the terminal and of the models' files.
struct Caller {
    std::stop_token stop;
    /// Called from any thread.
    std::function<void(const std::string& phase, double done)> progress;
    /// By the words that stand for them on the command line.
    std::map<std::string, ui::ModelRef> models;
    /// Without -o, the result is made for a file of this name.
    std::filesystem::path destination;
    /// What the command has made. A command for models that finds one here writes that, and does not make it again.
    ModelOutcome outcome;
    /// What --help gives.
    Usage usage;
};

} // namespace tessera::app
