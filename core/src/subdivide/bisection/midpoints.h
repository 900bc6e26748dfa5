#pragma once

#include <tessera/buffer.h>

#include <cstdint>

namespace tessera::inline subdivision {

/// Which vertex halves the edge between two others. Each is listed at the later made of its ends, which has few edges
/// to earlier vertices and was used a moment ago, so this is much quicker than hashing.
class Midpoints {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// One that will not be looked for. Vertices are numbered in the order in which they are added.
    void addVertex() { m_links.push_back({none, none, none}); }

    /// If there is none, it is added as the next vertex. `earlier` is only compared, so it may be numbered in any way.
    std::uint32_t findOrAdd(std::uint32_t later, std::uint32_t earlier)
    {
        for (std::uint32_t vertex = m_links[later].first; vertex != none; vertex = m_links[vertex].next) {
            if (m_links[vertex].earlierEnd == earlier)
                return vertex;
        }
        const auto added = std::uint32_t(m_links.size());
        m_links.push_back({none, m_links[later].first, earlier});
        return m_links[later].first = added;
    }

    void clear() { m_links.clear(); }

private:
    struct Link {
        /// Of those that are listed at this vertex.
        std::uint32_t first;
        /// In the list that this vertex is in.
        std::uint32_t next;
        std::uint32_t earlierEnd;
    };
    Buffer<Link> m_links;
};

} // namespace tessera::inline subdivision
