#include "formats/3mf/package.h"

#include "images/shared_library.h"

#include <zip.h>

#include <array>
#include <memory>

namespace tessera {
namespace {

constexpr std::string_view relationshipsName = "_rels/.rels";

/// Returns whether there were any.
bool eraseThumbnails(std::string& relationships)
{
    const std::size_t before = relationships.size();
    for (std::size_t at = 0; (at = relationships.find("/relationships/metadata/thumbnail")) != std::string::npos;) {
        const std::size_t start = relationships.rfind('<', at);
        const std::size_t end = relationships.find('>', at);
        if (start == std::string::npos || end == std::string::npos || relationships[end - 1] != '/')
            break;
        relationships.erase(start, end + 1 - start);
    }
    return relationships.size() < before;
}

const SharedLibrary& libzip()
{
    static const SharedLibrary library(TESSERA_LIBZIP, "for 3MF");
    return library;
}

#define TESSERA_ZIP(name) TESSERA_FUNCTION_OF(libzip(), zip_##name)

/// The bytes must outlive it.
zip_source_t* sourceOf(std::string_view bytes)
{
    return TESSERA_ZIP(source_buffer_create)(bytes.data(), bytes.size(), 0, nullptr);
}

class ZipInMemory {
public:
    /// With no bytes it is a new one.
    explicit ZipInMemory(std::string_view bytes)
        : m_source(sourceOf(bytes), TESSERA_ZIP(source_free)),
          m_archive(TESSERA_ZIP(open_from_source)(m_source.get(), bytes.empty() ? ZIP_TRUNCATE : 0, nullptr),
                    TESSERA_ZIP(discard))
    {
        // The archive has taken the source over, and frees it when it is closed.
        if (m_archive)
            TESSERA_ZIP(source_keep)(m_source.get());
    }

    /// Null if the bytes are no archive.
    [[nodiscard]] zip_t* get() const { return m_archive.get(); }

    /// With all changes made; empty if they cannot be.
    std::string close()
    {
        if (TESSERA_ZIP(close)(get()) < 0)
            return {};
        static_cast<void>(m_archive.release()); // closing has freed it
        std::string bytes;
        std::array<char, 16384> block{};
        TESSERA_ZIP(source_open)(m_source.get());
        for (zip_int64_t got = 0; (got = TESSERA_ZIP(source_read)(m_source.get(), block.data(), block.size())) > 0;)
            bytes.append(block.data(), std::size_t(got));
        return bytes;
    }

private:
    std::unique_ptr<zip_source_t, decltype(&zip_source_free)> m_source;
    std::unique_ptr<zip_t, decltype(&zip_discard)> m_archive;
};

/// A new archive of the same compressed bytes, but for the package's relationships if others are given. Empty if the
/// old one is damaged. Changing that in place will not do, as libzip would then free its bytes.
std::string copyOf(const ZipInMemory& from, std::string_view relationships = {})
{
    ZipInMemory to({});
    if (!from.get() || !to.get())
        return {};
    constexpr zip_uint16_t newYear1980 = 1 << 5 | 1;
    for (zip_uint64_t index = 0; zip_int64_t(index) < TESSERA_ZIP(get_num_entries)(from.get(), 0); ++index) {
        const char* name = TESSERA_ZIP(get_name)(from.get(), index, 0);
        if (!name)
            return {};
        zip_source_t* entry = !relationships.empty() && name == relationshipsName
                                  ? sourceOf(relationships)
                                  : TESSERA_ZIP(source_zip)(to.get(), from.get(), index, 0, 0, -1);
        if (TESSERA_ZIP(file_add)(to.get(), name, entry, 0) < 0) {
            TESSERA_ZIP(source_free)(entry);
            return {};
        }
        TESSERA_ZIP(file_set_dostime)(to.get(), index, 0, newYear1980, 0);
    }
    return to.close();
}

} // namespace

std::string withoutThumbnails(const std::string& archive)
{
    const ZipInMemory zip(archive);
    zip_file_t* file = zip.get() ? TESSERA_ZIP(fopen)(zip.get(), relationshipsName.data(), 0) : nullptr;
    if (!file)
        return archive;
    constexpr zip_int64_t longestList = 65536;
    std::string relationships(longestList, '\0');
    const zip_int64_t length = TESSERA_ZIP(fread)(file, relationships.data(), longestList);
    TESSERA_ZIP(fclose)(file);
    relationships.resize(length < 0 || length == longestList ? 0 : std::size_t(length));
    const std::string edited = eraseThumbnails(relationships) ? copyOf(zip, relationships) : "";
    return edited.empty() ? archive : edited;
}

std::string repacked(const std::string& archive)
{
    std::string bytes = copyOf(ZipInMemory(archive));
    if (bytes.empty())
        throw std::bad_alloc();
    return bytes;
}

} // namespace tessera
