// The application's only POSIX calls.

#include "terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

namespace tessera::app {
namespace {

using namespace std::chrono_literals;

volatile std::sig_atomic_t interrupted = 0;

void handleSignals(void (*handler)(int))
{
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
}

} // namespace

bool isTerminal(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0;
}

TerminalJob::TerminalJob(int threads, bool quiet)
    : m_threads(threads), m_showsProgress(!quiet && isTerminal(stderr)),
      m_nextBar(std::chrono::steady_clock::now() + 300ms)
{
    std::signal(SIGXFSZ, SIG_IGN); // a file past the size limit is then an ordinary failure to write
    handleSignals([](int signal) {
        interrupted = 1;
        std::signal(signal, SIG_DFL); // a second one ends the program at once
    });
}

TerminalJob::~TerminalJob()
{
    handleSignals(SIG_DFL);
    if (m_barVisible)
        std::fputs("\r\033[K", stderr);
}

JobControl TerminalJob::phase(const std::string& name)
{
    return {m_stop.get_token(), [this, name](double done) { showProgress(name, done); }, m_threads};
}

void TerminalJob::showProgress(const std::string& name, double done)
{
    if (interrupted)
        m_stop.request_stop();
    if (!m_showsProgress || std::chrono::steady_clock::now() < m_nextBar)
        return;
    m_nextBar = std::chrono::steady_clock::now() + 100ms;
    m_barVisible = true;
    fmt::print(stderr, "\r{:12}[{:30}] {:3.0f}%", name, std::string(std::size_t(done * 30), '#'), done * 100);
}

} // namespace tessera::app
