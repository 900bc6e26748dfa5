#pragma once

#include "arguments.h"

#include <tessera/job.h>

#include <chrono>
#include <string>

namespace tessera::app {

/// From now on, a signal that ends the program first removes the files that are half written.
void removeTemporariesOnSignals();

/// Whether Ctrl+C has been pressed during a TerminalJob.
bool wasInterrupted();

/// Slow work at the command line. While it lives, Ctrl+C cancels the work so that it can tidy up, and a terminal is
/// shown a progress bar. A Caller does both in its own way.
class TerminalJob {
public:
    explicit TerminalJob(const Arguments& arguments);
    ~TerminalJob();

    /// For the next phase, whose name the bar shows.
    JobControl phase(const std::string& name);

private:
    void showProgress(const std::string& name, double done);

    int m_threads;
    const Caller* m_caller;
    bool m_printsLines;
    bool m_showsBar;
    bool m_barVisible = false;
    std::chrono::steady_clock::time_point m_nextBar;
};

} // namespace tessera::app
