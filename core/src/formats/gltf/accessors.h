#pragma once

#include "formats/gltf/container.h"

namespace tessera::gltf {

/// An accessor's elements, tightly packed and with any sparse ones in place.
struct AccessorData {
    ComponentType type = Float;
    bool normalized = false;
    std::size_t components = 0;
    std::size_t count = 0;
    std::string bytes;
    /// The first element that holds a NaN or an infinity.
    std::optional<std::size_t> notFinite;

    /// One component, as it is stored.
    [[nodiscard]] double raw(std::size_t element, std::size_t component) const;
    /// The same, normalised if the accessor says so.
    [[nodiscard]] float value(std::size_t element, std::size_t component) const;
    [[nodiscard]] std::vector<float> values() const;
};

/// Reads accessors, each only once. They lie within their views.
class Accessors {
public:
    Accessors(JsonCursor root, const Container& container);

    /// The accessor whose index is at `reference`, with between `fewest` and `most` components, all finite.
    const AccessorData& get(const JsonCursor& reference, std::size_t fewest, std::size_t most);
    /// The same for normals and tangents, which need not be finite, as they can be made anew.
    const AccessorData& getDirections(const JsonCursor& reference, std::size_t components);

    /// Counts numbers as taken out of accessors. A small file can refer to one again and again, or make one up from
    /// nothing, so this throws FileError once that is out of all proportion to the file.
    void spend(const JsonCursor& place, double numbers);

private:
    const AccessorData& find(const JsonCursor& reference, std::size_t fewest, std::size_t most);
    AccessorData read(const JsonCursor& accessor);
    [[nodiscard]] std::string gather(const JsonCursor& owner, std::size_t elementSize, std::size_t count) const;

    JsonCursor m_root;
    const Container& m_container;
    std::map<std::size_t, AccessorData> m_read;
    double m_budget;
};

} // namespace tessera::gltf
