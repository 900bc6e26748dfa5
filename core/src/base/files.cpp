#include "base/files.h"

#include "base/parallel.h"
#include "base/text.h"

#include <tessera/error.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <mutex>
#include <random>
#include <set>

namespace tessera::inline base {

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

/// The bits count too, because root may write anything.
bool isWriteProtected(const fs::path& path, fs::perms permissions)
{
    constexpr fs::perms anyWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    return (permissions & anyWrite) == fs::perms::none || os::deniesWriting(path);
}

std::error_code lastFailure()
{
    return {errno, std::generic_category()};
}

[[noreturn]] void refuseUnreadable(const fs::path& path, const std::error_code& error)
{
    throw FileError(path.string() + ": cannot be read: " + error.message() + ". Check the name and permissions.");
}

/// No more than its first `most` bytes.
template <class Container>
Container readStart(const fs::path& path, std::uintmax_t most, const JobControl& job)
{
    std::error_code error;
    const std::uintmax_t size = std::min(fs::file_size(path, error), most);
    if (error)
        refuseUnreadable(path, error);
    if (size > std::uintmax_t{2} << 30)
        throw LimitError(path.string() + ": the file is larger than the limit of 2 GiB. Split it up.");
    const os::File file = os::openToRead(path);
    if (!file)
        refuseUnreadable(path, lastFailure());
    Container bytes;
    bytes.resize(size);
    parallelFor(size, 4 << 20, job, [&](std::size_t begin, std::size_t end) {
        if (!os::readAt(file.get(), begin, {bytes.data() + begin, end - begin}))
            refuseUnreadable(path, lastFailure());
    });
    if (std::string_view(bytes.data(), size).starts_with("version https://git-lfs.github.com/spec/"))
        throw FileError(path.string() + ": this is a Git LFS pointer, and not the file itself. Run 'git lfs pull'.");
    return bytes;
}

bool haveSameBytes(const fs::path& a, const fs::path& b)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(a, error);
    if (error || fs::file_size(b, error) != size)
        return false;
    const os::File first = os::openToRead(a);
    const os::File second = os::openToRead(b);
    std::string ofFirst;
    std::string ofSecond;
    for (std::uintmax_t offset = 0; offset < size; offset += ofFirst.size()) {
        ofFirst.resize(std::min<std::uintmax_t>(size - offset, 1 << 18));
        ofSecond.resize(ofFirst.size());
        if (!first || !second || !os::readAt(first.get(), offset, ofFirst) ||
            !os::readAt(second.get(), offset, ofSecond) || ofFirst != ofSecond)
            return false;
    }
    return true;
}

} // namespace

std::string readFile(const fs::path& path)
{
    return readStart<std::string>(path, UINTMAX_MAX, {.threads = 1});
}

Buffer<char> readLargeFile(const fs::path& path, const JobControl& job)
{
    return readStart<Buffer<char>>(path, UINTMAX_MAX, withoutProgress(job));
}

std::string firstBytesOf(const fs::path& path, std::size_t most)
{
    return readStart<std::string>(path, most, {});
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

std::string uriOf(const std::filesystem::path& path)
{
    std::string uri;
    for (const char c : path.generic_string()) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                           std::string_view("._-/").find(c) != std::string_view::npos;
        constexpr const char* digits = "0123456789ABCDEF";
        uri += plain ? std::string{c} : std::string{'%', digits[std::uint8_t(c) / 16], digits[std::uint8_t(c) % 16]};
    }
    return uri;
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
    m_file = os::createFile(m_temporary);
    if (!m_file)
        fail(lastFailure());
    temporaries().paths.insert(m_temporary);
    if (m_replaces)
        fs::permissions(m_temporary, existing.permissions(), ignored);
}

AtomicFile::~AtomicFile()
{
    m_file.reset();
    std::error_code ignored;
    const std::lock_guard lock(temporaries().mutex);
    fs::remove(m_temporary, ignored);
    temporaries().paths.erase(m_temporary);
}

void AtomicFile::write(const void* bytes, std::size_t count)
{
    assert(m_file || count == 0);
    if (count > 0 && std::fwrite(bytes, 1, count, m_file.get()) != count)
        fail(lastFailure());
}

void AtomicFile::close()
{
    if (!m_file)
        return;
    if (std::fflush(m_file.get()) != 0)
        fail(lastFailure());
    m_changesNothing = m_replaces && haveSameBytes(m_temporary, m_target);
    // Or after a power cut the name could lead to bytes that never reached the disk, with the old ones gone too.
    if (m_replaces && !m_changesNothing && !os::syncToDisk(m_file.get()))
        fail(lastFailure());
    if (std::fclose(m_file.release()) != 0)
        fail(lastFailure());
}

void AtomicFile::commit(std::span<AtomicFile* const> files)
{
    // A signal that ends the program waits for this lock, and so finds all the files in place or none.
    const std::lock_guard lock(temporaries().mutex);
    const auto backupOf = [](const AtomicFile* file) { return fs::path(file->m_temporary).replace_extension(".old"); };
    std::vector<std::pair<fs::path, fs::path>> renamed;
    const auto rename = [&](const AtomicFile* file, const fs::path& from, const fs::path& to) {
        if (const std::error_code error = os::replaceFile(from, to)) {
            for (auto step = renamed.rbegin(); step != renamed.rend(); ++step)
                os::replaceFile(step->second, step->first);
            file->fail(error);
        }
        renamed.emplace_back(from, to);
    };
    for (const AtomicFile* file : files) {
        assert(!file->m_file);
        if (file->m_replaces && file != files.back())
            rename(file, file->m_target, backupOf(file));
        rename(file, file->m_temporary, file->m_target);
    }
    std::error_code ignored;
    for (const AtomicFile* file : files)
        fs::remove(backupOf(file), ignored);
}

void AtomicFile::fail(const std::error_code& error) const
{
    throw FileError(m_path.string() + ": cannot be written: " + error.message() +
                    ". Check the folder, or choose another.");
}

} // namespace tessera::inline base
