#include "formats/gltf/channel_target.h"

#include <charconv>

namespace tessera::gltf {
namespace {

std::optional<Channel::Property> propertyNamed(std::string_view name)
{
    const auto* path = std::ranges::find(channelPaths, name);
    return path == std::end(channelPaths) ? std::nullopt : std::optional(Channel::Property(path - channelPaths));
}

/// Takes `prefix` and a number off the front of the text, if they are there.
std::optional<std::size_t> takeNumberAfter(std::string_view prefix, std::string_view& text)
{
    if (!text.starts_with(prefix))
        return std::nullopt;
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
    if (error != std::errc())
        return std::nullopt;
    text.remove_prefix(std::size_t(end - text.data()));
    return number;
}

std::optional<ChannelTarget> followPointer(std::string_view pointer)
{
    const std::optional<std::size_t> node = takeNumberAfter("/nodes/", pointer);
    if (!node || !pointer.starts_with('/'))
        return std::nullopt;
    if (const std::optional<std::size_t> weight = takeNumberAfter("/weights/", pointer))
        return ChannelTarget{*node, Channel::Property::MorphWeights, weight};
    const std::optional<Channel::Property> property = propertyNamed(pointer.substr(1));
    return property ? std::optional(ChannelTarget{*node, *property}) : std::nullopt;
}

} // namespace

std::optional<ChannelTarget> findTarget(const Json& channel)
{
    const auto memberAt = [&](const std::string& path) {
        const Json::json_pointer place("/target/" + path);
        return channel.contains(place) ? channel[place] : Json();
    };
    const Json path = memberAt("path");
    const Json pointer = memberAt(fmt::format("extensions/{}/pointer", pointerExtension));
    if (path == "pointer" && pointer.is_string())
        return followPointer(pointer.get<std::string>());
    const auto property = path.is_string() ? propertyNamed(path.get<std::string>()) : std::nullopt;
    const Json node = memberAt("node");
    return property && node.is_number() && node >= 0 && node <= INT32_MAX
               ? std::optional(ChannelTarget{node.get<std::size_t>(), *property})
               : std::nullopt;
}

} // namespace tessera::gltf
