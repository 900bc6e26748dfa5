// The application's only POSIX calls.

#include "terminal.h"

#include "base/files.h"

#include <fmt/format.h>
#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace tessera::app {
namespace {

using namespace std::chrono_literals;

volatile std::sig_atomic_t interrupted = 0;

volatile std::sig_atomic_t cancelsFirst = 0;
volatile std::sig_atomic_t endingSignal = 0;
sem_t ending;

/// A handler may do next to nothing, so it wakes a thread that may.
void onSignal(int signal)
{
    if (cancelsFirst && !interrupted && (signal == SIGINT || signal == SIGTERM)) {
        interrupted = 1;
        return;
    }
    endingSignal = signal;
    sem_post(&ending);
}

void endWhenSignalled()
{
    while (sem_wait(&ending) != 0) {
    }
    abandonAtomicFiles();
    std::signal(endingSignal, SIG_DFL);
    std::raise(endingSignal);
}

} // namespace

void removeTemporariesOnSignals()
{
    sem_init(&ending, 0, 0);
    std::thread(endWhenSignalled).detach();
    std::signal(SIGXFSZ, SIG_IGN); // a file past the size limit is then an ordinary failure to write
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2})
        std::signal(signal, onSignal);
    if (std::signal(SIGHUP, onSignal) == SIG_IGN)
        std::signal(SIGHUP, SIG_IGN); // as nohup asked
}

bool isTerminal(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0;
}

TerminalJob::TerminalJob(int threads, bool quiet)
    : m_threads(threads), m_showsProgress(!quiet && isTerminal(stderr)),
      m_nextBar(std::chrono::steady_clock::now() + 300ms)
{
    cancelsFirst = 1; // a second signal ends the program at once
}

TerminalJob::~TerminalJob()
{
    cancelsFirst = 0;
    if (m_barVisible)
        std::fputs("\r\033[K", stderr);
}

bool wasInterrupted()
{
    return interrupted != 0;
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
