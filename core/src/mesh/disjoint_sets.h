#pragma once

#include <tessera/buffer.h>

#include <cstdint>
#include <numeric>

namespace tessera::inline meshes {

/// Sets of numbers, joined two at a time.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : m_parent(count) { std::iota(m_parent.begin(), m_parent.end(), 0U); }

    std::uint32_t leader(std::size_t item)
    {
        while (m_parent[item] != item)
            item = m_parent[item] = m_parent[m_parent[item]];
        return std::uint32_t(item);
    }
    void join(std::size_t a, std::size_t b) { m_parent[leader(a)] = leader(b); }

private:
    Buffer<std::uint32_t> m_parent;
};

} // namespace tessera::inline meshes
