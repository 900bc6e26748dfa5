#pragma once

#include "formats/gltf/container.h"

#include <limits>

namespace tessera::gltf {

/// An accessor's elements, tightly packed and with any sparse ones in place.
struct AccessorData {
    ComponentType type = Float;
    bool normalized = false;
    std::size_t components = 0;
    std::size_t count = 0;
    /// In the file itself if they lie so there, or else in `gathered`. Aligned for their type.
    std::string_view bytes;
    Buffer<char> gathered;
    /// The first element that holds a NaN or an infinity.
    std::optional<std::size_t> notFinite;

    /// Every component, decoded.
    [[nodiscard]] std::vector<float> values() const;

    /// Calls visit(components) with a span of the type that they are stored as.
    template <class Visit>
    auto visitStored(const Visit& visit) const
    {
        switch (type) {
        case Int8:
            return visit(storedAs<std::int8_t>());
        case UInt8:
            return visit(storedAs<std::uint8_t>());
        case Int16:
            return visit(storedAs<std::int16_t>());
        case UInt16:
            return visit(storedAs<std::uint16_t>());
        case UInt32:
            return visit(storedAs<std::uint32_t>());
        default:
            return visit(storedAs<float>());
        }
    }

    template <class Number>
    [[nodiscard]] std::span<const Number> storedAs() const
    {
        return {reinterpret_cast<const Number*>(bytes.data()), count * components};
    }

    /// A stored component, normalised if the accessor says so.
    template <class Number>
    [[nodiscard]] float decode(Number stored) const
    {
        if constexpr (sizeof stored < 4) {
            if (normalized)
                return float(std::max(double(stored) / std::numeric_limits<Number>::max(), -1.0));
        }
        return float(stored);
    }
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
    /// Gives `data` its bytes from the view that `owner` names.
    void locate(const JsonCursor& owner, AccessorData& data) const;
    void applySparse(const JsonCursor& sparse, AccessorData& data) const;

    JsonCursor m_root;
    const Container& m_container;
    std::map<std::size_t, AccessorData> m_read;
    double m_budget;
};

} // namespace tessera::gltf
