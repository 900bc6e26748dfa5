#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace tessera {

/// Throws FileError, or LimitError if the file is larger than 2 GiB.
std::string readFile(const std::filesystem::path& path);

/// ".glb" for "Fox.GLB".
std::string lowerExtension(const std::filesystem::path& path);

/// Writes to a temporary file beside `path`, which replaces it on commit(). Otherwise `path` is left as it was.
/// Every member but the destructor throws FileError.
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

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path m_path;
    std::filesystem::path m_target;
    std::filesystem::path m_temporary;
    std::FILE* m_file = nullptr;
};

} // namespace tessera
