// Every call to the operating system, which os_posix.cpp and os_windows.cpp each make in their own way.

#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace tessera::os {

/// For memory that has not been touched yet. It is only a hint.
void adviseHugePages(void* memory, std::size_t bytes);

/// Text becomes a path only through this. On Windows it is taken as UTF-8, which path's own constructor does not do in
/// every C++ library.
std::filesystem::path pathOf(std::string_view text);

/// The last part of a path that exists, in the case that it has on disk. Windows finds a file by any case.
std::filesystem::path storedName(const std::filesystem::path& path);

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// These four set errno if they fail. Files are binary.

File openToRead(const std::filesystem::path& path);
/// Fails if there is such a file.
File createFile(const std::filesystem::path& path);
/// Fills all of `bytes`. Several threads may read one file at once.
bool readAt(std::FILE* file, std::uint64_t offset, std::span<char> bytes);
/// Waits until what has been flushed is on the disk, if its file system can tell.
bool syncToDisk(std::FILE* file);

/// Whether this user is forbidden to write to a file that exists.
bool deniesWriting(const std::filesystem::path& path);

/// What tells a file from every other, by whichever name or link it is reached. Nothing if there is no such file.
using FileId = std::pair<std::uint64_t, std::uint64_t>;
std::optional<FileId> fileId(const std::filesystem::path& path);

/// Empty if it is not known.
std::filesystem::path homeFolder();

/// Renames `from` in one step, over any file that is there.
std::error_code replaceFile(const std::filesystem::path& from, const std::filesystem::path& to);

/// Null if it cannot be loaded, and then `cause` says why. It is never unloaded.
void* loadLibrary(const char* name, std::string& cause);
/// Null if there is none.
void* findFunction(void* library, const char* name);

#ifdef __linux__
/// Replaces this process by a program in its own program's folder. It returns only if that fails.
std::error_code becomeProgramBeside(const char* name, std::span<const std::string> arguments);
#endif

/// Whether the stream shows to a person, and understands ANSI's escape codes.
bool isTerminal(std::FILE* stream);

#ifdef _WIN32
/// Makes the console show what is printed as UTF-8, until the program ends.
void printUtf8();
#endif

/// Both are called on a thread of their own, and never in a signal handler.
struct Endings {
    /// Asked on Ctrl+C or a polite request to end. True if the program will stop by itself.
    bool (*interrupt)();
    /// Called just before the system's request ends the program.
    void (*tidyUp)();
};
/// Once in a program.
void handleEndings(const Endings& endings);

} // namespace tessera::os
