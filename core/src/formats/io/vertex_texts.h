#pragma once

#include "formats/io/bytes.h"

#include <array>

namespace tessera::inline formats {

/// Text formats repeat a vertex for each of its faces. This remembers where in one Bytes recent ones were printed.
class VertexTexts {
public:
    /// Calls print(out, vertex), unless it can copy what that gave before.
    template <class Print>
    void put(Bytes& out, std::uint32_t vertex, const Print& print)
    {
        Entry& entry = m_entries[vertex % m_entries.size()];
        if (entry.vertex == vertex)
            return out.repeat(entry.offset, entry.length);
        const std::size_t offset = out.size();
        print(out, vertex);
        entry = {vertex, std::uint32_t(out.size() - offset), offset};
    }

private:
    struct Entry {
        std::uint32_t vertex = UINT32_MAX;
        std::uint32_t length = 0;
        std::size_t offset = 0;
    };
    std::array<Entry, 4096> m_entries;
};

} // namespace tessera::inline formats
