#include "formats/3mf/package.h"

#include "base/parallel.h"
#include "base/text.h"
#include "images/shared_library.h"

#include <zip.h>

namespace tessera::threemf {
namespace {

const SharedLibrary& libzip()
{
    static const SharedLibrary library(TESSERA_LIBZIP, "for 3MF");
    return library;
}

#define TESSERA_ZIP(name) TESSERA_FUNCTION_OF(libzip(), zip_##name)

constexpr std::uint64_t mostUnpacked = std::uint64_t{2} << 30;

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// The bytes must outlive it.
Source sourceOf(std::string_view bytes)
{
    return {TESSERA_ZIP(source_buffer_create)(bytes.data(), bytes.size(), 0, nullptr), TESSERA_ZIP(source_free)};
}

/// Null if it cannot be opened.
Archive openArchive(const Source& source, int flags)
{
    Archive archive(TESSERA_ZIP(open_from_source)(source.get(), flags, nullptr), TESSERA_ZIP(discard));
    // The archive has taken the source over, and frees it when it is closed.
    if (archive)
        TESSERA_ZIP(source_keep)(source.get());
    return archive;
}

void addPart(zip_t* archive, const PackedPart& part)
{
    Source source = sourceOf(part.bytes);
    const zip_int64_t index = TESSERA_ZIP(file_add)(archive, part.name.c_str(), source.get(), 0);
    if (index < 0)
        throw std::bad_alloc();
    static_cast<void>(source.release()); // the archive has it now
    constexpr zip_uint16_t newYear1980 = 1 << 5 | 1;
    // The usual level, 9, takes ten times as long to save a tenth.
    constexpr zip_uint32_t level = 3;
    TESSERA_ZIP(file_set_dostime)(archive, index, 0, newYear1980, 0);
    TESSERA_ZIP(set_file_compression)(archive, index, part.isCompressedAlready ? ZIP_CM_STORE : ZIP_CM_DEFLATE, level);
}

/// No exception may pass through libzip, so one that the job throws is kept until it has returned.
struct Watcher {
    static void report(zip_t*, double done, void* state)
    {
        Watcher& watcher = *static_cast<Watcher*>(state);
        try {
            checkpoint(watcher.job, done);
        } catch (...) {
            watcher.interruption = std::current_exception();
        }
    }
    static int cancels(zip_t*, void* state) { return static_cast<Watcher*>(state)->interruption ? 1 : 0; }

    const JobControl& job;
    std::exception_ptr interruption;
};

} // namespace

std::string entryOf(std::string_view name)
{
    return lowerCase(name.substr(name.starts_with("./") ? 2 : name.starts_with('/') ? 1 : 0));
}

void Package::refuseDamaged() const
{
    throw FileError(Diagnostic(
        DiagnosticCode::File,
        m_path.string() + ": its ZIP archive is damaged or was cut short. Export or copy it again.", m_path));
}

std::vector<std::string> Package::names() const
{
    std::vector<std::string> names;
    for (zip_int64_t index = 0; index < TESSERA_ZIP(get_num_entries)(m_archive.get(), 0); ++index) {
        const char* name = TESSERA_ZIP(get_name)(m_archive.get(), zip_uint64_t(index), 0);
        if (name && *name != 0 && !std::string_view(name).ends_with('/') &&
            TESSERA_ZIP(name_locate)(m_archive.get(), name, ZIP_FL_NOCASE) == index)
            names.emplace_back(name);
    }
    return names;
}

bool Package::has(std::string_view name) const
{
    return TESSERA_ZIP(name_locate)(m_archive.get(), entryOf(name).c_str(), ZIP_FL_NOCASE) >= 0;
}

Package::Package(std::string_view bytes, std::filesystem::path path, JobControl job)
    : m_path(std::move(path)), m_job(std::move(job)), m_archive(openArchive(sourceOf(bytes), ZIP_RDONLY))
{
    if (!m_archive)
        refuseDamaged();
}

bool Package::stream(std::string_view name, const std::function<void(std::string_view)>& take) const
{
    const zip_int64_t index = TESSERA_ZIP(name_locate)(m_archive.get(), entryOf(name).c_str(), ZIP_FL_NOCASE);
    if (index < 0)
        return false;
    zip_stat_t stated{};
    if (TESSERA_ZIP(stat_index)(m_archive.get(), index, 0, &stated) < 0)
        refuseDamaged();
    if (stated.size > mostUnpacked - m_unpacked)
        throw LimitError(m_path.string() + ": unpacked, it passes the limit of 2 GiB. Split it up.");
    m_unpacked += stated.size;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(TESSERA_ZIP(fopen_index)(m_archive.get(), index, 0),
                                                                  TESSERA_ZIP(fclose));
    Buffer<char> block(1 << 18);
    for (std::uint64_t unpacked = 0;;) {
        checkpoint(m_job, 0);
        const zip_int64_t got = file ? TESSERA_ZIP(fread)(file.get(), block.data(), block.size()) : -1;
        if (got < 0 || (unpacked += std::uint64_t(got)) > stated.size)
            refuseDamaged();
        if (got == 0)
            return true;
        take({block.data(), std::size_t(got)});
    }
}

std::string pack(std::span<const PackedPart> parts, const JobControl& job)
{
    Watcher watcher{job};
    const Source packed = sourceOf({});
    Archive archive = openArchive(packed, ZIP_TRUNCATE);
    if (!archive)
        throw std::bad_alloc();
    for (const PackedPart& part : parts)
        addPart(archive.get(), part);
    TESSERA_ZIP(register_progress_callback_with_state)(archive.get(), 0.001, Watcher::report, nullptr, &watcher);
    TESSERA_ZIP(register_cancel_callback_with_state)(archive.get(), Watcher::cancels, nullptr, &watcher);
    if (TESSERA_ZIP(close)(archive.get()) == 0)
        static_cast<void>(archive.release()); // closing has freed it
    if (watcher.interruption)
        std::rethrow_exception(watcher.interruption);
    zip_stat_t status{};
    if (archive || TESSERA_ZIP(source_stat)(packed.get(), &status) < 0 || TESSERA_ZIP(source_open)(packed.get()) < 0)
        throw std::bad_alloc();
    std::string bytes(status.size, '\0');
    TESSERA_ZIP(source_read)(packed.get(), bytes.data(), bytes.size());
    return bytes;
}

} // namespace tessera::threemf
