#pragma once

#include "base/os.h"

#include <tessera/buffer.h>
#include <tessera/job.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace tessera {

/// Throws FileError, also for a Git LFS pointer, or LimitError if the file is larger than 2 GiB.
std::string readFile(const std::filesystem::path& path);

/// The same for a file that may be large: on every core, into memory that is written only once.
Buffer<char> readLargeFile(const std::filesystem::path& path, const JobControl& job);

/// The few that tell its type, of a file of any size. Throws as readFile() does.
std::string firstBytesOf(const std::filesystem::path& path);

/// Whether there is a file with just these bytes.
bool hasBytes(const std::filesystem::path& path, std::string_view bytes);

/// ".glb" for "Fox.GLB".
std::string lowerExtension(const std::filesystem::path& path);

/// Whether the path, with every link followed, is in that folder or below it.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Throws FileError at once if the file could not be written.
void requireWritable(const std::filesystem::path& path);

/// For a process that is about to end: removes the temporary file of every AtomicFile, and lets none be made or
/// committed any more. Not for a signal handler.
void abandonAtomicFiles();

/// Writes to a temporary file beside `path`, which replaces it on commit(). Otherwise `path` is left as it was.
/// A file that is write-protected is refused. Every member but the destructor throws FileError.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(const void* bytes, std::size_t count);
    void write(std::string_view text) { write(text.data(), text.size()); }
    /// Ends writing. A full disk shows by now, so close every file of a set before committing any.
    void close();
    void commit();

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    /// Whether there was a file of that name.
    [[nodiscard]] bool replaces() const { return m_replaces; }

private:
    [[noreturn]] void fail(const std::error_code& error) const;

    std::filesystem::path m_path;
    std::filesystem::path m_target;
    std::filesystem::path m_temporary;
    os::File m_file;
    bool m_replaces = false;
};

} // namespace tessera
