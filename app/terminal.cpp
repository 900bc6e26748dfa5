#include "terminal.h"

#include "base/files.h"
#include "base/os.h"
#include "caller.h"
#include "command.h"

#include <fmt/format.h>

#include <atomic>

namespace tessera::app {
namespace {

using namespace std::chrono_literals;

std::atomic<int> runningJobs = 0;

/// Never destroyed, as a signal may come while the program ends.
std::stop_source& interruption()
{
    static auto* const source = new std::stop_source;
    return *source;
}

bool takeInterruption()
{
    return runningJobs > 0 && interruption().request_stop();
}

} // namespace

void removeTemporariesOnSignals()
{
    os::handleEndings({.interrupt = takeInterruption, .tidyUp = abandonAtomicFiles});
}

TerminalJob::TerminalJob(const Arguments& arguments)
    : m_threads(limitsFrom(arguments).threads), m_caller(arguments.caller), m_printsLines(arguments.has("progress")),
      m_showsBar(!arguments.has("quiet") && os::isTerminal(stderr)),
      m_nextBar(std::chrono::steady_clock::now() + (m_printsLines ? 0ms : 300ms))
{
    ++runningJobs; // a second signal ends the program at once
}

TerminalJob::~TerminalJob()
{
    --runningJobs;
    if (m_barVisible)
        std::fputs("\r\033[K", stderr);
}

bool wasInterrupted()
{
    return interruption().stop_requested();
}

JobControl TerminalJob::phase(const std::string& name)
{
    if (m_caller)
        return {m_caller->stop, std::bind_front(m_caller->progress, name), m_threads};
    return {interruption().get_token(), [this, name](double done) { showProgress(name, done); }, m_threads};
}

void TerminalJob::showProgress(const std::string& name, double done)
{
    if (!(m_showsBar || m_printsLines) || std::chrono::steady_clock::now() < m_nextBar)
        return;
    m_nextBar = std::chrono::steady_clock::now() + 100ms;
    if (m_printsLines) {
        fmt::print(stderr, "{} {:.0f}%\n", name, done * 100);
        std::fflush(stderr); // Windows buffers it in a pipe
        return;
    }
    m_barVisible = true;
    fmt::print(stderr, "\r{:12}[{:30}] {:3.0f}%", name, std::string(std::size_t(done * 30), '#'), done * 100);
}

} // namespace tessera::app
