#pragma once

#include "formats/3mf/package.h"

namespace tessera::threemf {

using ResourceId = std::uint32_t;
inline constexpr ResourceId noResource = UINT32_MAX;

/// A build item or a component.
struct Reference {
    ResourceId object;
    /// Empty for the part that it is in.
    std::string part;
    glm::dmat4 transform;
};

/// A triangle's group of properties, and each corner's entry in it.
struct Paint {
    ResourceId group = noResource;
    glm::uvec3 entries{0};

    bool operator==(const Paint&) const = default;
};

/// The text of one kind of a slicer's painting, by the number of each triangle that has any.
using PaintedTriangles = std::map<std::size_t, std::string>;

struct Object {
    std::string name;
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    /// Up to the last triangle that has any.
    std::vector<Paint> paints;
    std::vector<Reference> components;
    /// Such as "model" or "other".
    std::string type;
    Paint usualPaint;
    /// By the attribute's name, with its prefix.
    std::map<std::string, PaintedTriangles> painting;
    /// In its part: where its tag starts, and its vertices and triangles.
    std::size_t start = 0;
    ByteRange geometry;
};

struct PropertyGroup {
    enum class Kind { BaseMaterials, Colors, TexCoords, Layered };

    Kind kind;
    /// Linear colours, or texture coordinates as in a Mesh.
    std::vector<glm::vec4> values;
    /// Of base materials.
    std::vector<std::string> names;
    ResourceId texture = noResource;
};

struct TextureFile {
    std::string part;
    Wrap wrapU;
    Wrap wrapV;
};

/// One XML file of a package. The indices of its triangles are in range.
struct ModelPart {
    double millimetresPerUnit = 1;
    std::map<ResourceId, Object> objects;
    std::map<ResourceId, PropertyGroup> groups;
    std::map<ResourceId, TextureFile> textures;
    std::vector<Reference> items;
    ResourceId highestId = 0;
    /// Whether anything but triangles refers to the vertices or the triangles of a mesh by their numbers.
    bool numbersMeshes = false;
    /// Whether its meshes are in UTF-8 and in the default namespace, as new ones would be.
    bool hasPlainTags = true;
    bool hasMetadata = false;
    bool hasUnreadColors = false;
    bool hasLattices = false;
};

/// Throws FileError or LimitError.
ModelPart parseModelPart(const Input& input, const Package& package, const std::string& name);

} // namespace tessera::threemf
