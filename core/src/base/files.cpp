#include "base/files.h"

#include "base/text.h"

#include <tessera/error.h>

#include <cassert>
#include <cerrno>
#include <fstream>
#include <random>
#include <utility>

namespace tessera {

namespace fs = std::filesystem;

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
    return bytes;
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
        m_target = fs::canonical(path, ignored); // a link keeps pointing at the file
    }
    m_temporary = m_target.parent_path() / (".tessera-" + std::to_string(std::random_device()()) + ".tmp");
    m_file = std::fopen(m_temporary.string().c_str(), "wbx");
    if (!m_file)
        fail(errno);
    if (fs::exists(existing))
        fs::permissions(m_temporary, existing.permissions(), ignored);
}

AtomicFile::~AtomicFile()
{
    if (m_file)
        std::fclose(m_file);
    std::error_code ignored;
    fs::remove(m_temporary, ignored);
}

void AtomicFile::write(const void* bytes, std::size_t count)
{
    assert(m_file || count == 0);
    if (count > 0 && std::fwrite(bytes, 1, count, m_file) != count)
        fail(errno);
}

void AtomicFile::close()
{
    if (m_file && std::fclose(std::exchange(m_file, nullptr)) != 0)
        fail(errno);
}

void AtomicFile::commit()
{
    close();
    std::error_code error;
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
