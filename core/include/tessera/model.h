#pragma once

#include <tessera/mesh.h>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <memory>
#include <optional>

namespace tessera {

// A Model follows glTF: +Y is up, and an index of −1 means none.

/// An image file as it is stored.
struct EncodedImage {
    std::string name;
    std::string bytes;
};

enum class Wrap { Repeat, Clamp, Mirror };

/// The part of a material that all formats share. The rest is kept in Model::source.
struct Material {
    std::string name;
    glm::vec4 color{1}; ///< Linear, and multiplied by the image.
    int image = -1;
    /// Otherwise the image is opaque, whatever it stores.
    bool imageHasAlpha = false;
    int texCoordSet = 0;
    glm::mat3 uvTransform{1};
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    float roughness = 0.8F;
};

struct Primitive {
    Mesh mesh;
    int material = -1;
};

/// What glTF calls a mesh: surfaces that are placed, skinned and morphed together.
struct Shape {
    std::string name;
    std::vector<Primitive> primitives;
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
};

struct Skin {
    std::vector<int> joints; ///< Nodes.
    std::vector<glm::dmat4> inverseBindMatrices;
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
};

class ModelSource;

struct Model {
    std::vector<Shape> shapes;
    /// With no nodes, each shape appears once, as it is.
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<Material> materials;
    std::vector<EncodedImage> images;
    /// The file that this was read from. When it is written in the same format, everything but the meshes comes from
    /// here, so that nothing is lost. Reset it after changing anything but the meshes' contents.
    std::shared_ptr<const ModelSource> source;
};

} // namespace tessera
