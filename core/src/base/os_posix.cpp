#include "base/os.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>
#include <vector>

namespace tessera::os {
namespace {

Endings handlers;
/// A signal handler may do next to nothing, so it passes the signal through this to a thread that may.
std::array<int, 2> signalPipe;

void onSignal(int signal)
{
    [[maybe_unused]] const auto written = write(signalPipe[1], &signal, sizeof signal);
}

void endWhenSignalled()
{
    int signal = 0;
    do {
        while (read(signalPipe[0], &signal, sizeof signal) < 0 && errno == EINTR) {
        }
    } while ((signal == SIGINT || signal == SIGTERM) && handlers.interrupt());
    handlers.tidyUp();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

void adviseHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes)
{
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

std::filesystem::path pathOf(std::string_view text)
{
    return text;
}

std::filesystem::path storedName(const std::filesystem::path& path)
{
    return path.filename();
}

File openToRead(const std::filesystem::path& path)
{
    return File(std::fopen(path.c_str(), "rb"));
}

File createFile(const std::filesystem::path& path)
{
    return File(std::fopen(path.c_str(), "wbx"));
}

bool readAt(std::FILE* file, std::uint64_t offset, std::span<char> bytes)
{
    while (!bytes.empty()) {
        errno = EIO; // for a file that has become shorter
        const ssize_t got = pread(fileno(file), bytes.data(), bytes.size(), off_t(offset));
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return false;
        bytes = bytes.subspan(std::size_t(got));
        offset += std::uint64_t(got);
    }
    return true;
}

bool syncToDisk(std::FILE* file)
{
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

bool deniesWriting(const std::filesystem::path& path)
{
    return access(path.c_str(), W_OK) != 0 && errno == EACCES;
}

std::optional<FileId> fileId(const std::filesystem::path& path)
{
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? std::optional(FileId(status.st_dev, status.st_ino)) : std::nullopt;
}

std::filesystem::path homeFolder()
{
    const char* const home = std::getenv("HOME");
    return home ? home : "";
}

std::error_code replaceFile(const std::filesystem::path& from, const std::filesystem::path& to)
{
    std::error_code error;
    std::filesystem::rename(from, to, error);
    return error;
}

void* loadLibrary(const char* name, std::string& cause)
{
    void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        cause = dlerror();
    return library;
}

void* findFunction(void* library, const char* name)
{
    return dlsym(library, name);
}

#ifdef __linux__
std::error_code becomeProgramBeside(const char* name, std::span<const std::string> arguments)
{
    std::error_code error;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error).parent_path() / name;
    if (error)
        return error;
    std::vector<const char*> words = {program.c_str()};
    for (const std::string& argument : arguments)
        words.push_back(argument.c_str());
    words.push_back(nullptr);
    execv(program.c_str(), const_cast<char**>(words.data()));
    return {errno, std::generic_category()};
}
#endif

bool isTerminal(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0;
}

void handleEndings(const Endings& endings)
{
    handlers = endings;
    std::signal(SIGXFSZ, SIG_IGN); // a file past the size limit is then an ordinary failure to write
    if (pipe(signalPipe.data()) != 0)
        return;
    // Were a standard stream closed, the pipe would have taken its number and be written to in its place.
    for (int& end : signalPipe) {
        const int moved = fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(std::exchange(end, moved));
    }
    std::thread(endWhenSignalled).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2})
        std::signal(signal, onSignal);
    if (std::signal(SIGHUP, onSignal) == SIG_IGN)
        std::signal(SIGHUP, SIG_IGN); // as nohup asked
}

} // namespace tessera::os

#endif
