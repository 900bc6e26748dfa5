#pragma once

#include "formats/source.h"

namespace tessera::inline formats {

/// Which item of one of a model's lists is which entry of the same list as it was read.
struct Matching {
    /// For each item: its entry, or −1 if it is new. Copies of an item have the same.
    std::vector<int> entryOf;
    /// For each entry: the item that it became, or −1 if it has been removed.
    std::vector<int> itemOf;

    /// Whether an index into the list means the same item as it did when read. Either may be −1.
    [[nodiscard]] bool refersAlike(int now, int asRead) const
    {
        return asRead < 0 ? now < 0 : now >= 0 && itemOf[asRead] == now;
    }
    /// Whether no item has been added, removed or moved.
    [[nodiscard]] bool isIdentity() const;
};

/// A model beside what it was when it was read, for a writer that starts from the source. It refers to both.
class Edits {
public:
    /// With no source, every item is new.
    Edits(const Model& edited, const ModelSource* source);

    /// The entry of a primitive, among those of all shapes in turn, or −1.
    [[nodiscard]] int entryOfPrimitive(std::size_t shape, std::size_t primitive) const
    {
        return m_primitives.entryOf[m_firstPrimitive[shape] + primitive];
    }

    // Each of these is false for an item that is new.
    [[nodiscard]] bool keepsJointsAndMatrices(std::size_t skin) const;
    [[nodiscard]] bool keepsChannels(std::size_t clip) const;

    const Model& model;
    const Model& original;
    const Matching shapes;
    const Matching nodes;
    const Matching skins;
    const Matching clips;
    const Matching materials;

private:
    Matching m_primitives;
    std::vector<std::size_t> m_firstPrimitive;
};

/// The entry that an item was, or null.
template <class Item>
const Item* asRead(const std::vector<Item>& original, const Matching& matching, std::size_t item)
{
    return matching.entryOf[item] < 0 ? nullptr : &original[matching.entryOf[item]];
}

bool haveSameTransform(const Node& a, const Node& b);
bool haveSameKeys(const Channel& a, const Channel& b);

} // namespace tessera::inline formats
