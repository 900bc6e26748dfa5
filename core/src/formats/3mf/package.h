// A 3MF file is a ZIP archive of parts. Their names may start with a slash, and letter case does not count.

#pragma once

#include "formats/io/input.h"

#include <functional>

struct zip;

namespace tessera::threemf {

/// One spelling of a part's name: in lower case, and without a slash in front.
std::string entryOf(std::string_view name);

/// Of a part, as it is unpacked.
struct ByteRange {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// For a tag: whether it ends in "/>".
    bool isEmptyElement = false;
};

class Package {
public:
    /// The bytes must outlive it. The path is for messages. Throws FileError.
    Package(std::string_view bytes, std::filesystem::path path, JobControl job);

    /// Of every part, in the archive's order.
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] bool has(std::string_view name) const;

    /// Gives `take` a part's bytes, a block at a time. False if there is no such part. Throws FileError,
    /// or LimitError once all that has been unpacked would pass the limit.
    bool stream(std::string_view name, const std::function<void(std::string_view)>& take) const;

private:
    [[noreturn]] void refuseDamaged() const;

    std::filesystem::path m_path;
    JobControl m_job;
    std::shared_ptr<zip> m_archive;
    mutable std::uint64_t m_unpacked = 0;
};

struct PackedPart {
    std::string name;
    std::string_view bytes;
    bool isCompressedAlready = false;
};

/// The same parts always give the same bytes.
std::string pack(std::span<const PackedPart> parts, const JobControl& job);

} // namespace tessera::threemf
