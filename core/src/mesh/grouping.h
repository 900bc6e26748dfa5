#pragma once

#include <tessera/buffer.h>

#include <glm/vec3.hpp>

#include <bit>
#include <cassert>
#include <cstdint>

namespace tessera {

/// Equal items, numbered in the order in which they first appear.
struct Groups {
    Buffer<std::uint32_t> groupOf;
    /// Each group's first item.
    Buffer<std::uint32_t> first;
};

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

inline std::uint64_t hashOf(const glm::vec3& vector)
{
    return mixFloat(mixFloat(mixFloat(0, vector.x), vector.y), vector.z);
}

/// Groups the items below `count`, by hash(item) and equal(item, item), in one flat table.
template <class Hash, class Equal>
Groups groupEqual(std::size_t count, const Hash& hash, const Equal& equal)
{
    constexpr std::uint32_t empty = UINT32_MAX;
    assert(count < empty);
    Buffer<std::uint32_t> table(std::bit_ceil(count + count / 2 + 1), empty);
    Groups groups{.groupOf = Buffer<std::uint32_t>(count)};
    for (std::uint32_t item = 0; item < count; ++item) {
        std::size_t slot = hash(item) & (table.size() - 1);
        while (table[slot] != empty && !equal(table[slot], item))
            slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == empty) {
            table[slot] = item;
            groups.groupOf[item] = std::uint32_t(groups.first.size());
            groups.first.push_back(item);
        } else {
            groups.groupOf[item] = groups.groupOf[table[slot]];
        }
    }
    return groups;
}

} // namespace tessera
