#pragma once

#include <tessera/buffer.h>

#include <glm/vec3.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// Attributes take glTF's names and conventions: V runs down the image, and a tangent's w is its handedness.
namespace attribute {
inline constexpr std::string_view normal = "NORMAL";
inline constexpr std::string_view tangent = "TANGENT";
inline constexpr std::string_view texCoord = "TEXCOORD_0";
} // namespace attribute

/// `components` floats for each vertex.
struct Attribute {
    std::string name;
    std::size_t components = 0;
    Buffer<float> values;

    bool operator==(const Attribute&) const = default;
};

/// Indexed triangles. Front faces are counter-clockwise.
struct Mesh {
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    std::vector<Attribute> attributes;

    /// The attribute of that name, or null.
    [[nodiscard]] const Attribute* find(std::string_view name) const;
    [[nodiscard]] Attribute* find(std::string_view name);

    bool operator==(const Mesh&) const = default;
};

} // namespace tessera
