#pragma once

#include <tessera/buffer.h>

#include <cstdint>

namespace tessera::inline subdivision {

/// Triangles by error, in a heap that knows where each one is, so that an error can change in place.
class ErrorQueue {
public:
    struct Entry {
        float error;
        std::uint32_t triangle;
    };

    /// Its error is 0 if there is none.
    [[nodiscard]] Entry worst() const { return m_heap.empty() ? Entry{0, 0} : m_heap[0]; }

    /// A new triangle must have the next number.
    void set(std::uint32_t triangle, float error)
    {
        if (triangle == m_slots.size()) {
            m_slots.push_back(triangle);
            m_heap.push_back({});
        }
        std::size_t slot = m_slots[triangle];
        for (; slot > 0 && m_heap[(slot - 1) / branches].error < error; slot = (slot - 1) / branches)
            put(slot, m_heap[(slot - 1) / branches]);
        for (std::size_t child = 0; (child = worstChild(slot)) != slot && m_heap[child].error > error; slot = child)
            put(slot, m_heap[child]);
        put(slot, {error, triangle});
    }

private:
    /// A slot's children then share a line of the cache.
    static constexpr std::size_t branches = 4;

    /// The slot itself if it has none.
    [[nodiscard]] std::size_t worstChild(std::size_t slot) const
    {
        std::size_t worst = slot;
        for (std::size_t child = branches * slot + 1; child <= branches * (slot + 1) && child < m_heap.size();
             ++child) {
            if (worst == slot || m_heap[child].error > m_heap[worst].error)
                worst = child;
        }
        return worst;
    }

    void put(std::size_t slot, Entry entry)
    {
        m_heap[slot] = entry;
        m_slots[entry.triangle] = std::uint32_t(slot);
    }

    Buffer<Entry> m_heap;
    Buffer<std::uint32_t> m_slots;
};

} // namespace tessera::inline subdivision
