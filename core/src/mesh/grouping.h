#pragma once

#include <tessera/buffer.h>
#include <tessera/error.h>
#include <tessera/job.h>

#include <glm/vec3.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <numeric>

namespace tessera::inline meshes {

/// Equal items, numbered in the order in which they first appear.
struct Groups {
    Buffer<std::uint32_t> groupOf;
    /// Each group's first item.
    Buffer<std::uint32_t> first;
};

/// The numbers below `count`, in order.
inline Buffer<std::uint32_t> identityMap(std::size_t count)
{
    Buffer<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0U);
    return numbers;
}

inline std::uint64_t mixHash(std::uint64_t hash, std::uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

/// −0 and 0 hash alike, as they compare equal.
inline std::uint64_t mixFloat(std::uint64_t hash, float value)
{
    return mixHash(hash, std::bit_cast<std::uint32_t>(value + 0.0F));
}

/// Give it the hash so far. Mixing two finished hashes would give 0 wherever they are equal, as on a unit sphere.
inline std::uint64_t hashOf(const glm::vec3& vector, std::uint64_t hash = 0)
{
    return mixFloat(mixFloat(mixFloat(hash, vector.x), vector.y), vector.z);
}

namespace detail {

/// An open-addressed table of each group's first item. The bits that an item leaves free in its slot hold some of its
/// hash, which spares most comparisons with other groups, and the cache misses of those.
template <class Equal>
class GroupTable {
public:
    GroupTable(std::size_t count, std::size_t capacity, const Equal& equal)
        : groups{.groupOf = Buffer<std::uint32_t>(count)}, m_slots(capacity, empty),
          m_itemBits(std::uint32_t(std::bit_ceil(count + 1) - 1)), m_equal(equal)
    {
        assert(count < empty && std::has_single_bit(capacity));
        groups.first.reserve(std::min(count, capacity));
    }

    [[nodiscard]] const std::uint32_t* slotAt(std::uint64_t place) const
    {
        return &m_slots[place & (m_slots.size() - 1)];
    }

    /// False if the slot is another group's. Items must come in order, and equal ones must have the same `tag`.
    bool tryAt(std::uint64_t place, std::uint32_t item, std::uint32_t tag = 0)
    {
        std::uint32_t& slot = m_slots[place & (m_slots.size() - 1)];
        tag &= ~m_itemBits;
        if (slot == empty) {
            slot = tag | item;
            groups.groupOf[item] = std::uint32_t(groups.first.size());
            groups.first.push_back(item);
            return true;
        }
        const std::uint32_t first = slot & m_itemBits;
        if (slot != (tag | first) || !m_equal(first, item))
            return false;
        groups.groupOf[item] = groups.groupOf[first];
        return true;
    }

    Groups groups;

private:
    static constexpr std::uint32_t empty = UINT32_MAX;
    Buffer<std::uint32_t> m_slots;
    /// No item has all of them set, so no slot looks empty.
    std::uint32_t m_itemBits;
    const Equal& m_equal;
};

} // namespace detail

/// Groups the items below `count`, by hash(item) and equal(item, item), in one flat table.
template <class Hash, class Equal>
Groups groupEqual(std::size_t count, const Hash& hash, const Equal& equal, const JobControl& job = {})
{
    detail::GroupTable table(count, std::bit_ceil(2 * count + 1), equal);
    // The table is too large for the cache, so its slots are asked for some items ahead.
    std::array<std::uint64_t, 64> hashes{};
    for (std::size_t first = 0; first < count; first += hashes.size()) {
        if (job.stop.stop_requested())
            throw Cancelled();
        const std::size_t batch = std::min(hashes.size(), count - first);
        for (std::size_t k = 0; k < batch; ++k) {
            hashes[k] = hash(first + k);
            __builtin_prefetch(table.slotAt(hashes[k]));
        }
        for (std::size_t k = 0; k < batch; ++k) {
            const auto tag = std::uint32_t(hashes[k] >> 32);
            while (!table.tryAt(hashes[k], std::uint32_t(first + k), tag))
                ++hashes[k];
        }
    }
    return std::move(table.groups);
}

/// The same for items that belong to vertices, such as edges and corners. Those of one vertex are tried side by side,
/// so a mesh that is in some order goes through the table in that order. vertexOf(item) is the same for equal items,
/// and is below `vertices`. A smaller table is tried first, for the number of groups that a vertex usually has.
template <class VertexOf, class Hash, class Equal>
Groups groupEqualAtVertices(std::size_t count, std::size_t vertices, std::size_t usualGroups, const VertexOf& vertexOf,
                            const Hash& hash, const Equal& equal)
{
    constexpr std::uint64_t slotsBeside = 8;
    const std::size_t capacity = std::bit_ceil(std::min(count + count / 2, 2 * usualGroups * vertices) + 2);
    const std::uint64_t slotsPer65536 = (std::uint64_t{capacity} << 16) / std::max<std::size_t>(vertices, 1);
    detail::GroupTable table(count, capacity, equal);
    for (std::uint32_t item = 0; item < count; ++item) {
        if (capacity <= count && 4 * table.groups.first.size() >= 3 * capacity)
            return groupEqualAtVertices(count, vertices, count, vertexOf, hash, equal);
        const std::uint64_t home = vertexOf(item) * slotsPer65536 >> 16;
        std::uint64_t place = home;
        while (place < home + slotsBeside && !table.tryAt(place, item))
            ++place;
        if (place < home + slotsBeside)
            continue;
        // Double hashing, since stretches of the table may be full.
        place = hash(item);
        for (const std::uint64_t stride = place >> 32 | 1; !table.tryAt(place, item);)
            place += stride;
    }
    return std::move(table.groups);
}

} // namespace tessera::inline meshes
