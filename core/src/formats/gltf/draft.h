#pragma once

#include "formats/gltf/constants.h"
#include "formats/io/output.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>

namespace tessera::gltf {

using Json = nlohmann::json;

/// The bytes of a buffer view. They lie ready, or are made as they are written.
struct ViewData {
    std::size_t size = 0;
    std::string_view ready;
    /// Puts the bytes from `begin` to `end`, from any thread. It is asked for whole `grain`s, but at the end.
    std::function<void(Bytes&, std::size_t begin, std::size_t end)> make;
    std::size_t grain = 1 << 22;
    std::shared_ptr<const std::string> owned;

    /// The bytes must outlive the result.
    static ViewData borrowing(std::string_view bytes);
    static ViewData owning(std::string bytes);

    template <class Values>
    static std::string_view bytesOf(const Values& values)
    {
        return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])};
    }
};

/// A glTF that is being put together: its JSON tree, and the data of each of its buffer views.
/// New views and accessors take the places of discarded ones, so that no index in the tree has to change.
struct Draft {
    std::size_t addView(ViewData data, ViewTarget target = NoTarget);
    /// `count` elements of `components` numbers each.
    std::size_t addAccessor(ViewData data, ViewTarget target, ComponentType type, std::size_t components,
                            std::size_t count);
    /// The same for a copy of keys or matrices.
    std::size_t addFloats(std::span<const float> values, std::size_t components);
    /// Notes the smallest and largest value of each component.
    void addBounds(std::size_t accessor, std::span<const float> values, std::size_t components);
    /// Call last. Removes discarded entries that were not used again, or where that would renumber others, empties
    /// them.
    void closeGaps();

    Json tree = Json::object();
    std::vector<ViewData> views;
    std::deque<std::size_t> discardedViews;
    std::deque<std::size_t> discardedAccessors;
};

/// Adds it to "extensionsUsed" or "extensionsRequired".
inline void declare(Json& list, std::string_view extension)
{
    if (std::ranges::none_of(list, [&](const std::string& name) { return name == extension; }))
        list.push_back(extension);
}

/// Removes one extension of an entry, and `extensions` with the last.
inline void eraseExtension(Json& entry, const char* name)
{
    if (entry.contains("extensions") && entry["extensions"].contains(name) && entry["extensions"].erase(name) > 0 &&
        entry["extensions"].empty())
        entry.erase("extensions");
}

/// Gives a primitive of the tree a mesh's attributes, indices and morph targets. The mesh must outlive the draft.
/// With `sparseTargets`, a target lists only the vertices that it moves, where that is smaller.
void setGeometry(Draft& draft, Json& primitive, const Mesh& mesh, bool sparseTargets, Output& output);

} // namespace tessera::gltf
