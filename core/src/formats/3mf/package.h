// A 3MF file is a ZIP archive of parts. Their names may start with a slash, and letter case does not count.

#pragma once

#include "formats/io/input.h"

#include <functional>

struct zip;

namespace tessera::threemf {

class Package {
public:
    /// Throws FileError.
    explicit Package(const Input& input);

    /// Gives `take` a part's bytes, a block at a time. False if there is no such part. Throws FileError,
    /// or LimitError once all that has been unpacked would pass the limit.
    bool stream(std::string_view name, const std::function<void(std::string_view)>& take) const;

private:
    const Input& m_input;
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
