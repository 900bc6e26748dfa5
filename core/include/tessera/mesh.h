#pragma once

#include <tessera/buffer.h>
#include <tessera/error.h>

#include <glm/vec3.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// Attributes take glTF's names and conventions: V runs down the image, and a tangent's w is its handedness.
namespace attribute {
inline constexpr std::string_view normal = "NORMAL";
inline constexpr std::string_view tangent = "TANGENT";
inline constexpr std::string_view texCoord = "TEXCOORD_0";
inline constexpr std::string_view color = "COLOR_0";     ///< Linear RGB or RGBA.
inline constexpr std::string_view position = "POSITION"; ///< In morph targets only.
/// One number: for how many levels the smoothing schemes hold a vertex as a corner. Refining uses it up.
inline constexpr std::string_view vertexSharpness = "_SHARPNESS";
} // namespace attribute

/// `components` floats for each vertex.
struct Attribute {
    std::string name;
    std::size_t components = 0;
    Buffer<float> values;
    /// The values are ids, which are never blended: a new vertex takes those of the nearest corner.
    bool isDiscrete = false;

    bool operator==(const Attribute&) const = default;
};

/// Offsets to add to the positions and attributes of the same names, times the target's weight.
struct MorphTarget {
    std::vector<Attribute> deltas;
    /// May be empty. In a Shape, the first primitive that names a target counts.
    std::string name;

    [[nodiscard]] const Attribute* find(std::string_view name) const;
    [[nodiscard]] Attribute* find(std::string_view name);

    bool operator==(const MorphTarget&) const = default;
};

struct Influence {
    std::uint32_t bone; ///< An index into Skin::joints.
    float weight;

    bool operator==(const Influence&) const = default;
};

/// A crease that is at least this sharp stays sharp at every level.
inline constexpr float infinitelySharp = 10;

/// Indexed triangles. Front faces are counter-clockwise.
struct Mesh {
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    std::vector<Attribute> attributes;
    std::vector<MorphTarget> morphTargets;
    /// `influencesPerVertex` for each vertex: those it has in order of bone, summing to 1, and then {0, 0}.
    Buffer<Influence> influences;
    std::size_t influencesPerVertex = 0;
    /// If triangles make up larger polygons: the number of corners of each face in turn. One of n corners is the next
    /// n − 2 triangles, each of which shares a side with a later one, as in a fan. See polygonsOf().
    /// This and `sharpness` are ignored if they do not fit the triangles, so you can edit those and leave these.
    Buffer<std::uint32_t> polygonSizes;
    /// If any edge is a crease for the smoothing schemes: for each triangle, the sharpness of the side from each
    /// corner to the next. It is the number of levels that the edge stays sharp for.
    Buffer<glm::vec3> sharpness;

    /// The attribute of that name, or null.
    [[nodiscard]] const Attribute* find(std::string_view name) const;
    [[nodiscard]] Attribute* find(std::string_view name);

    bool operator==(const Mesh&) const = default;
};

/// Throws OptionError, naming the fault, unless the arrays have matching sizes, the indices are in range and the
/// positions are finite. Every function that takes a Mesh checks it in this way.
void validate(const Mesh& mesh);

/// Returns a mesh of these triangles, with only the vertices that they use, in the order that those had.
[[nodiscard]] Mesh extractTriangles(const Mesh& mesh, std::span<const glm::uvec3> triangles);

/// Faces of any number of corners.
struct Polygons {
    /// The vertices of each in turn.
    Buffer<std::uint32_t> corners;
    /// Where each starts in `corners`, and then where the last one ends.
    Buffer<std::uint32_t> starts{0};

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t face) const
    {
        return std::span(corners).subspan(starts[face], starts[face + 1] - starts[face]);
    }
};

/// Returns the outlines of a mesh's faces, in the order of its triangles. Triangles that do not join up are faces of
/// their own.
[[nodiscard]] Polygons polygonsOf(const Mesh& mesh);

/// Replaces a mesh's triangles by those of these faces, and removes its creases. Throws OptionError.
void setPolygons(Mesh& mesh, const Polygons& polygons);

/// Puts influences that are in any order and at any scale into the form that Mesh describes.
/// A vertex with no weight above 0 follows bone 0.
void normalizeInfluences(Mesh& mesh);

} // namespace tessera
