#include "formats/gltf/references.h"

#include <charconv>

namespace tessera::gltf {
namespace {

struct Reference {
    std::string_view array;
    /// Steps from the root. `*` is every element or member, and `*Texture` every member whose name ends so.
    /// A step that starts with `!` is what is removed when the entry has gone.
    std::string_view path;
};

/// A string such as "/nodes/3/rotation", which refers to whichever array it names.
constexpr std::string_view pointerPath = "animations/*/channels/!*/target/extensions/KHR_animation_pointer/pointer";

constexpr Reference references[] = {
    {"nodes", "scenes/*/nodes/!*"},
    {"nodes", "nodes/*/children/!*"},
    {"nodes", "nodes/*/extensions/!MSFT_lod/ids/*"},
    {"nodes", "skins/*/joints/!*"},
    {"nodes", "skins/*/!skeleton"},
    {"nodes", "animations/*/channels/!*/target/node"},
    {"nodes", pointerPath},
    {"meshes", "nodes/*/!mesh"},
    {"meshes", pointerPath},
    {"skins", "nodes/*/!skin"},
    {"materials", "meshes/*/primitives/*/!material"},
    {"materials", "meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/!*/material"},
    {"materials", "materials/*/extensions/!MSFT_lod/ids/*"},
    {"materials", pointerPath},
    {"materials", "extensions/VRMC_vrm/expressions/*/*/*Binds/!*/material"},
    {"textures", "extensions/VRM/meta/!texture"},
    {"textures", "extensions/VRM/materialProperties/*/textureProperties/!*"},
    {"textures", "materials/*/!*Texture/index"},
    {"textures", "materials/*/pbrMetallicRoughness/!*Texture/index"},
    {"textures", "materials/*/extensions/*/!*Texture/index"},
    {"samplers", "textures/*/!sampler"},
    {"images", "extensions/VRMC_vrm/meta/!thumbnailImage"},
    {"images", "textures/*/!source"},
    {"images", "textures/*/extensions/!*/source"},
    {"images", "extensions/EXT_lights_image_based/lights/*/specularImages/*/!*"},
    {"accessors", "meshes/*/primitives/*/attributes/!*"},
    {"accessors", "meshes/*/primitives/*/!indices"},
    {"accessors", "meshes/*/primitives/*/targets/*/!*"},
    {"accessors", "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/!*"},
    {"accessors", "skins/*/!inverseBindMatrices"},
    {"accessors", "animations/*/samplers/*/!input"},
    {"accessors", "animations/*/samplers/*/!output"},
};

/// Gives an entry's new number, or nothing if it has gone.
using Renumber = std::function<std::optional<std::size_t>(std::size_t)>;

/// Walks every reference to one array. No reader has checked most of them, so a value of the wrong kind is passed over.
class ReferenceWalk {
public:
    ReferenceWalk(std::string_view array, Renumber renumber) : m_array(array), m_renumber(std::move(renumber)) {}

    void run(Json& tree) const
    {
        for (const Reference& reference : references) {
            if (reference.array == m_array)
                visit(tree, reference.path);
        }
    }

private:
    enum class Outcome {
        Kept,
        /// It holds a reference to an entry that has gone.
        Dangling,
        /// Its last element or member has just been removed. glTF allows no empty array.
        Emptied
    };

    Outcome visit(Json& value, std::string_view path) const
    {
        if (path.empty())
            return value.is_string() ? visitPointer(value) : visitIndex(value);
        if (!value.is_structured() || value.empty())
            return Outcome::Kept;
        const std::size_t slash = std::min(path.find('/'), path.size());
        const bool removesHere = path.starts_with('!');
        const std::string_view step = path.substr(0, slash).substr(removesHere ? 1 : 0);
        const std::string_view rest = path.substr(std::min(slash + 1, path.size()));

        bool dangling = false;
        const auto mustGo = [&](Json& child) {
            const Outcome outcome = visit(child, rest);
            dangling |= outcome == Outcome::Dangling && !removesHere;
            // An element of an array has a number, which others may refer to, so it stays when it is emptied.
            return (outcome == Outcome::Dangling && removesHere) || (outcome == Outcome::Emptied && value.is_object());
        };
        if (value.is_object()) {
            for (auto member = value.begin(); member != value.end();)
                member = matches(step, member.key()) && mustGo(*member) ? value.erase(member) : std::next(member);
        } else if (step == "*") {
            Json::array_t kept;
            for (Json& element : value) {
                if (!mustGo(element))
                    kept.push_back(std::move(element));
            }
            value = std::move(kept);
        }
        return dangling ? Outcome::Dangling : value.empty() ? Outcome::Emptied : Outcome::Kept;
    }

    static bool matches(std::string_view step, std::string_view name)
    {
        return step.starts_with('*') ? name.ends_with(step.substr(1)) : name == step;
    }

    Outcome visitIndex(Json& index) const
    {
        if (!index.is_number() || index.get<double>() < 0 || index.get<double>() > INT32_MAX)
            return Outcome::Kept;
        const std::optional<std::size_t> number = m_renumber(index.get<std::size_t>());
        if (number && *number != index.get<std::size_t>())
            index = *number;
        return number ? Outcome::Kept : Outcome::Dangling;
    }

    Outcome visitPointer(Json& pointer) const
    {
        const std::string text = pointer;
        const std::string start = fmt::format("/{}/", m_array);
        if (!text.starts_with(start))
            return Outcome::Kept;
        std::size_t index = 0;
        const auto [end, error] = std::from_chars(text.data() + start.size(), text.data() + text.size(), index);
        if (error != std::errc())
            return Outcome::Kept;
        const std::optional<std::size_t> number = m_renumber(index);
        if (number && *number != index)
            pointer = fmt::format("{}{}{}", start, *number, end);
        return number ? Outcome::Kept : Outcome::Dangling;
    }

    std::string_view m_array;
    Renumber m_renumber;
};

} // namespace

std::set<std::size_t> referencedEntries(Json& tree, std::string_view array)
{
    std::set<std::size_t> entries;
    ReferenceWalk(array, [&](std::size_t entry) { return *entries.insert(entry).first; }).run(tree);
    return entries;
}

void renumberReferences(Json& tree, std::string_view array, std::span<const int> numbers)
{
    const auto renumber = [&](std::size_t entry) -> std::optional<std::size_t> {
        if (entry >= numbers.size() || numbers[entry] < 0)
            return std::nullopt;
        return numbers[entry];
    };
    ReferenceWalk(array, renumber).run(tree);
}

bool hasKnownReferences(std::string_view extension, std::string_view array)
{
    const bool isOfLooks = array == "materials" || array == "textures" || array == "samplers" || array == "images";
    return (isOfLooks && (extension == "VRM" || extension.starts_with("VRMC_"))) || passesThrough(extension) ||
           extension == "MSFT_lod";
}

} // namespace tessera::gltf
