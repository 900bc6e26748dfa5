#pragma once

#include "formats/gltf/draft.h"

namespace tessera::gltf {

/// The property of a node that a channel of the tree animates.
struct ChannelTarget {
    std::size_t node = 0;
    Channel::Property property = Channel::Property::Translation;
    /// For a pointer to one of the node's morph weights.
    std::optional<std::size_t> weight;
};

/// Whether the channel names it by its node and path, or by KHR_animation_pointer. Nothing if it animates anything
/// else. The node may be out of range.
std::optional<ChannelTarget> findTarget(const Json& channel);

} // namespace tessera::gltf
