#include "base/files.h"

#include "base/text.h"

#include <tessera/error.h>

#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>
#include <set>
#include <utility>

namespace tessera {

namespace fs = std::filesystem;

namespace {

struct Temporaries {
    std::mutex mutex;
    std::set<fs::path> paths;
};

/// Never destroyed, as a signal may come while the program ends.
Temporaries& temporaries()
{
    static auto* const all = new Temporaries;
    return *all;
}

/// The bits count too, because access() lets root write anything.
bool isWriteProtected(const fs::path& path, fs::perms permissions)
{
    constexpr fs::perms anyWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    return (permissions & anyWrite) == fs::perms::none || (access(path.c_str(), W_OK) != 0 && errno == EACCES);
}

} // namespace

std::string readFile(const fs::path& path)
{
    const auto unreadable = [&](const std::error_code& error) {
        return FileError(path.string() + ": cannot be read: " + error.message() + ". Check the name and permissions.");
    };
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error)
        throw unreadable(error);
    if (size > std::uintmax_t{2} << 30)
        throw LimitError(path.string() + ": the file is larger than the limit of 2 GiB. Split it up.");
    std::string bytes(size, '\0');
    errno = EIO;
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(size)))
        throw unreadable({errno, std::generic_category()});
    if (bytes.starts_with("version https://git-lfs.github.com/spec/"))
        throw FileError(path.string() + ": this is a Git LFS pointer, and not the file itself. Run 'git lfs pull'.");
    return bytes;
}

std::string firstBytesOf(const std::filesystem::path& path)
{
    // A Git LFS pointer is smaller than this.
    if (std::error_code failure; std::filesystem::file_size(path, failure) < 1024 || failure)
        return readFile(path);
    std::string bytes(16, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        return readFile(path); // which says why
    return bytes;
}

void requireWritable(const std::filesystem::path& path)
{
    const AtomicFile trial(path);
}

bool hasBytes(const fs::path& path, std::string_view bytes)
{
    std::error_code absent;
    return fs::file_size(path, absent) == bytes.size() && readFile(path) == bytes;
}

bool isWithin(const fs::path& path, const fs::path& folder)
{
    std::error_code error;
    const fs::path root = fs::canonical(folder.empty() ? "." : folder, error);
    if (error)
        return false;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
    return !error && std::ranges::mismatch(root, resolved).in1 == root.end();
}

void abandonAtomicFiles()
{
    temporaries().mutex.lock(); // for good
    for (const fs::path& path : temporaries().paths) {
        std::error_code ignored;
        fs::remove(path, ignored);
    }
}

std::string lowerExtension(const fs::path& path)
{
    return lowerCase(path.extension().string());
}

AtomicFile::AtomicFile(const fs::path& path) : m_path(path), m_target(path)
{
    std::error_code ignored;
    const fs::file_status existing = fs::status(path, ignored);
    if (fs::exists(existing)) {
        if (!fs::is_regular_file(existing))
            throw FileError(path.string() + ": cannot be written: it is a folder or a device. Choose another name.");
        if (isWriteProtected(path, existing.permissions()))
            throw FileError(path.string() +
                            ": cannot be written: it is write-protected. Choose another name, or allow writing to it.");
        m_replaces = true;
        m_target = fs::canonical(path, ignored); // a link keeps pointing at the file
    }
    m_temporary = m_target.parent_path() / (".tessera-" + std::to_string(std::random_device()()) + ".tmp");
    const std::lock_guard lock(temporaries().mutex);
    m_file = std::fopen(m_temporary.string().c_str(), "wbx");
    if (!m_file)
        fail(errno);
    temporaries().paths.insert(m_temporary);
    if (m_replaces)
        fs::permissions(m_temporary, existing.permissions(), ignored);
}

AtomicFile::~AtomicFile()
{
    if (m_file)
        std::fclose(m_file);
    std::error_code ignored;
    const std::lock_guard lock(temporaries().mutex);
    fs::remove(m_temporary, ignored);
    temporaries().paths.erase(m_temporary);
}

void AtomicFile::write(const void* bytes, std::size_t count)
{
    assert(m_file || count == 0);
    if (count > 0 && std::fwrite(bytes, 1, count, m_file) != count)
        fail(errno);
}

void AtomicFile::close()
{
    // Or after a power cut the name could lead to bytes that never reached the disk, with the old ones gone too.
    // EINVAL is a file system that cannot sync.
    if (m_file && m_replaces && (std::fflush(m_file) != 0 || (fsync(fileno(m_file)) != 0 && errno != EINVAL)))
        fail(errno);
    if (m_file && std::fclose(std::exchange(m_file, nullptr)) != 0)
        fail(errno);
}

void AtomicFile::commit()
{
    close();
    std::error_code error;
    const std::lock_guard lock(temporaries().mutex);
    fs::rename(m_temporary, m_target, error);
    if (error)
        fail(error.value());
}

void AtomicFile::fail(int error) const
{
    throw FileError(m_path.string() + ": cannot be written: " + std::generic_category().message(error) +
                    ". Check the folder, or choose another.");
}

} // namespace tessera
