#pragma once

#include <tessera/image.h>
#include <tessera/mesh.h>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <array>
#include <memory>
#include <optional>

namespace tessera {

// A Model follows glTF: +Y is up, and an index of −1 means none.

/// Tells which entry of Model::source an item was read from, wherever it is moved and however it is changed, so that it
/// keeps what only the file knows of it. A copy gets the same. It is 0 in an item that you make.
using SourceId = std::uint64_t;

enum class UpAxis { Y, Z };

enum class Wrap { Repeat, Clamp, Mirror };

/// One of a material's images, and how it is laid on. To change the bytes, give it another image.
struct TextureMap {
    /// Null for none.
    SharedImageFile image;
    int texCoordSet = 0;
    glm::mat3 uvTransform{1};
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    /// Enlarged, its texels are squares.
    bool isPixelated = false;

    /// Returns whether each place of a mesh has the same coordinates in both images.
    [[nodiscard]] bool liesAs(const TextureMap& other) const
    {
        return texCoordSet == other.texCoordSet && uvTransform == other.uvTransform;
    }

    bool operator==(const TextureMap&) const = default;
};

/// glTF's metallic-roughness material, in which each map multiplies its factor. The rest is kept in Model::source.
struct Material {
    std::string name;
    glm::vec4 color{1}; ///< Linear.
    TextureMap baseColorMap;
    /// Otherwise that image is opaque, whatever it stores.
    bool imageHasAlpha = false;
    /// With `imageHasAlpha` and no cutoff: the image's alpha is blended. Otherwise it is cut at a half.
    bool blendsAlpha = false;
    /// Makes the image a cut-out: opaque where its alpha is at least this, and absent elsewhere.
    std::optional<float> alphaCutoff;
    /// The share of the light that passes through, as through glass.
    float transmission = 0;
    float roughness = 0.8F;
    float metalness = 0;
    /// Linear: roughness in green and metalness in blue.
    TextureMap metalRoughnessMap;
    /// In tangent space, with green pointing up the image.
    TextureMap normalMap;
    float normalScale = 1;
    /// Linear, in red.
    TextureMap occlusionMap;
    float occlusionStrength = 1;
    /// What bakeOcclusion() traced, which multiplies `occlusionMap` when it is written.
    TextureMap bakedOcclusionMap;
    /// Linear, and may pass 1.
    glm::vec3 emission{0};
    TextureMap emissionMap;
    /// Multiplies the 4% that a surface reflects where it is no metal.
    glm::vec3 specular{1};
    TextureMap specularMap;
    /// Whether the backs of faces show. None if the file does not say.
    std::optional<bool> isDoubleSided;
    bool isUnlit = false;
    SourceId sourceId = 0;
};

/// Every map of a Material.
inline constexpr std::array materialMaps = {
    &Material::baseColorMap, &Material::metalRoughnessMap, &Material::normalMap,        &Material::occlusionMap,
    &Material::emissionMap,  &Material::specularMap,       &Material::bakedOcclusionMap};

/// Points and lines that a glTF holds are primitives with empty meshes.
struct Primitive {
    Mesh mesh;
    int material = -1;
    SourceId sourceId = 0;
    /// Of a group of faces in an OBJ. It is only for choosing parts, and is not written.
    std::string name;
};

/// What glTF calls a mesh: surfaces that are placed, skinned and morphed together.
struct Shape {
    std::string name;
    std::vector<Primitive> primitives;
    SourceId sourceId = 0;
};

/// One copy of a node's shape, in that node's coordinates.
struct Instance {
    glm::vec3 translation{0};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 scale{1};

    bool operator==(const Instance&) const = default;
};

/// How levels of detail are written. The first two are for one glTF.
enum class LodLayout {
    /// By the extension MSFT_lod, so that a viewer without it shows the finest alone.
    Msft,
    /// All in the scene, where their names end in _LOD0, _LOD1 and so on, as Unity takes them.
    Nodes,
    /// A file for each. A Source QC names them in `$lod` blocks.
    Files,
};

/// Makes a node a coarser level of detail of another, with the same parent. It is not visible.
struct NodeLod {
    int finest = 0;
    /// From 1.
    int level = 1;
    /// It may take that one's place where its longest side has no more pixels than this. 0 if that is not known.
    double pixels = 0;
    LodLayout layout = LodLayout::Msft;

    bool operator==(const NodeLod&) const = default;
};

struct Node {
    std::string name;
    int parent = -1;
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};
    /// Stands in for the three above, in a node that is not animated.
    std::optional<glm::dmat4> matrix;
    int shape = -1;
    int skin = -1;
    std::vector<float> morphWeights;
    SourceId sourceId = 0;
    /// False hides the nodes below it too.
    bool visible = true;
    /// With any, the shape appears once for each, as in EXT_mesh_gpu_instancing. The nodes below are not repeated.
    std::vector<Instance> instances;
    std::optional<NodeLod> lod;
};

struct Skin {
    std::vector<int> joints; ///< Nodes.
    std::vector<glm::dmat4> inverseBindMatrices;
    SourceId sourceId = 0;
};

/// The keyframes of one property of one node, laid out as in glTF.
struct Channel {
    enum class Property { Translation, Rotation, Scale, MorphWeights };
    enum class Interpolation { Linear, Step, CubicSpline };

    int node = 0;
    Property property = Property::Translation;
    Interpolation interpolation = Interpolation::Linear;
    std::vector<float> times; ///< Seconds, rising.
    std::vector<float> values;
};

struct Clip {
    std::string name;
    std::vector<Channel> channels;
    SourceId sourceId = 0;
};

class ModelSource;

struct Model {
    std::vector<Shape> shapes;
    /// If none has a shape, each shape appears once, as it is.
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<Material> materials;
    /// What the file that this was read from holds beyond a Model. A writer of the same format writes the model as it
    /// is now, with all your changes, and adds the rest from here. Reset it to leave the rest out.
    std::shared_ptr<const ModelSource> source;
};

/// Throws OptionError, naming the fault, unless every mesh is valid, every index is in range, no node is its own
/// ancestor, and skins and channels have as many values as they need.
/// Every function that takes a Model checks it in this way, as far as it reads it.
void validate(const Model& model);

/// Gives normals to each mesh that has none: smooth, also across the borders between meshes, but for edges that fold by
/// more than 80°. Vertices on those edges are copied.
void addMissingNormals(Model& model);

} // namespace tessera
