#pragma once

#include "base/os.h"

#include <tessera/buffer.h>
#include <tessera/job.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace tessera::inline base {

/// Throws FileError, also for a Git LFS pointer, or LimitError if the file is larger than 2 GiB.
std::string readFile(const std::filesystem::path& path);

/// The same for a file that may be large: on every core, into memory that is written only once.
Buffer<char> readLargeFile(const std::filesystem::path& path, const JobControl& job);

/// By default the few that tell its type, of a file of any size. Throws as readFile() does.
std::string firstBytesOf(const std::filesystem::path& path, std::size_t most = 1024);

/// Whether there is a file with just these bytes.
bool hasBytes(const std::filesystem::path& path, std::string_view bytes);

/// ".glb" for "Fox.GLB".
std::string lowerExtension(const std::filesystem::path& path);

/// A relative path as a URI.
std::string uriOf(const std::filesystem::path& path);

/// Whether the path, with every link followed, is in that folder or below it.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Throws FileError at once if the file could not be written.
void requireWritable(const std::filesystem::path& path);

/// For a process that is about to end: removes the temporary file of every AtomicFile, and lets none be made or
/// committed any more. Not for a signal handler.
void abandonAtomicFiles();

/// Writes to a temporary file beside `path`, which replaces it once committed. Otherwise `path` is left as it was.
/// A file that is write-protected is refused. Every member but the destructor throws FileError.
/// Output goes through a FileSet, which decides what may be replaced.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(const void* bytes, std::size_t count);
    void write(std::string_view text) { write(text.data(), text.size()); }
    /// Ends writing. A full disk shows by now.
    void close();
    /// Whether the file that it would replace has the same bytes. It must be closed.
    [[nodiscard]] bool changesNothing() const { return m_changesNothing; }

    /// Puts closed files in their places, in order. If one fails, those before it are taken back.
    static void commit(std::span<AtomicFile* const> files);

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    [[nodiscard]] const std::filesystem::path& temporary() const { return m_temporary; }
    /// Whether there was a file of that name.
    [[nodiscard]] bool replaces() const { return m_replaces; }

private:
    [[noreturn]] void fail(const std::error_code& error) const;

    std::filesystem::path m_path;
    std::filesystem::path m_target;
    std::filesystem::path m_temporary;
    os::File m_file;
    bool m_replaces = false;
    bool m_changesNothing = false;
};

} // namespace tessera::inline base
