#include "formats/edits.h"

#include <algorithm>
#include <unordered_map>

namespace tessera::inline formats {
namespace {

struct Identity {
    SourceId id;
    std::string name;
};

template <class Item>
std::vector<Identity> identitiesOf(const std::vector<Item>& items)
{
    std::vector<Identity> identities;
    identities.reserve(items.size());
    for (const Item& item : items) {
        if constexpr (requires { item.name; })
            identities.push_back({item.sourceId, item.name});
        else
            identities.push_back({item.sourceId});
    }
    return identities;
}

/// A primitive has no name, and is known by its material.
std::vector<Identity> identitiesOfPrimitives(const Model& model)
{
    std::vector<Identity> identities;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives)
            identities.push_back({primitive.sourceId, std::to_string(primitive.material)});
    }
    return identities;
}

Matching match(const std::vector<Identity>& items, const std::vector<Identity>& entries)
{
    std::unordered_map<SourceId, int> entryById;
    for (std::size_t entry = 0; entry < entries.size(); ++entry)
        entryById.emplace(entries[entry].id, int(entry));
    Matching matching{std::vector<int>(items.size(), -1), std::vector<int>(entries.size(), -1)};
    for (std::size_t item = 0; item < items.size(); ++item) {
        const auto found = entryById.find(items[item].id);
        if (found == entryById.end())
            continue;
        matching.entryOf[item] = found->second;
        // Of several copies, the one that still has the name is the original.
        int& heir = matching.itemOf[found->second];
        const std::string& name = entries[found->second].name;
        if (heir < 0 || (items[item].name == name && items[heir].name != name))
            heir = int(item);
    }
    // A program may build an item anew to change it. That has no id, but has the old one's place and name.
    for (std::size_t place = 0; place < std::min(items.size(), entries.size()); ++place) {
        if (items[place].id == 0 && matching.itemOf[place] < 0 && !items[place].name.empty() &&
            items[place].name == entries[place].name)
            matching.entryOf[place] = matching.itemOf[place] = int(place);
    }
    return matching;
}

template <class Item>
Matching match(const std::vector<Item>& items, const std::vector<Item>& entries)
{
    return match(identitiesOf(items), identitiesOf(entries));
}

const Model& originalOf(const ModelSource* source)
{
    static const Model nothing;
    return source ? source->original : nothing;
}

} // namespace

bool Matching::isIdentity() const
{
    for (std::size_t item = 0; item < entryOf.size(); ++item) {
        if (entryOf[item] != int(item))
            return false;
    }
    return entryOf.size() == itemOf.size();
}

Edits::Edits(const Model& edited, const ModelSource* source)
    : model(edited), original(originalOf(source)), shapes(match(model.shapes, original.shapes)),
      nodes(match(model.nodes, original.nodes)), skins(match(model.skins, original.skins)),
      clips(match(model.clips, original.clips)), materials(match(model.materials, original.materials)),

      m_primitives(match(identitiesOfPrimitives(model), identitiesOfPrimitives(original)))
{
    std::size_t primitives = 0;
    for (const Shape& shape : model.shapes) {
        m_firstPrimitive.push_back(primitives);
        primitives += shape.primitives.size();
    }
}

bool Edits::keepsJointsAndMatrices(std::size_t skin) const
{
    const Skin* before = asRead(original.skins, skins, skin);
    const auto isSameNode = [&](int now, int then) { return nodes.refersAlike(now, then); };
    return before && std::ranges::equal(model.skins[skin].joints, before->joints, isSameNode) &&
           model.skins[skin].inverseBindMatrices == before->inverseBindMatrices;
}

bool Edits::keepsChannels(std::size_t clip) const
{
    const Clip* before = asRead(original.clips, clips, clip);
    const auto isSameChannel = [&](const Channel& now, const Channel& then) {
        return nodes.refersAlike(now.node, then.node) && haveSameKeys(now, then);
    };
    return before && std::ranges::equal(model.clips[clip].channels, before->channels, isSameChannel);
}

bool haveSameTransform(const Node& a, const Node& b)
{
    return a.translation == b.translation && a.rotation == b.rotation && a.scale == b.scale && a.matrix == b.matrix;
}

bool haveSameKeys(const Channel& a, const Channel& b)
{
    return a.property == b.property && a.interpolation == b.interpolation && a.times == b.times && a.values == b.values;
}

} // namespace tessera::inline formats
