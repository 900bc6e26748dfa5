#pragma once

#include "frame/color.h"
#include "frame/loaded_image.h"

#include <tessera/lod.h>
#include <tessera/planet_stream.h>
#include <tessera/pose.h>

#include <optional>
#include <vector>

namespace tessera::ui {

enum class Shading { Wireframe, Flat, Smooth };

/// A figure that takes the place of a surface's colour. Distance and Area are for the unit sphere.
struct HeatMap {
    enum class Kind { None, Distance, Area, Stretch, Weight };
    Kind kind = Kind::None;
    /// The values at the two ends of `heatColors`.
    glm::vec2 range{0, 1};
    /// For Stretch: the lengths that one unit of U and of V would have if the picture were undeformed.
    glm::vec2 textureSpan{1};
};

/// How a surface is coloured and lit.
struct SurfaceStyle {
    Shading shading = Shading::Smooth;
    bool wireOverlay = false;
    Color color{200};
    float shininess = 64;
    ImageRef texture;
    /// The texture appears once, with `color` around it; otherwise it is a world map that wraps from east to west.
    bool decal = false;
    HeatMap heat;
    /// With this, in pixels of a picture 720 high, the wires are strokes of their own in one colour. Without it they
    /// are shaded into the faces, which is much quicker, and they fade as those get small.
    std::optional<float> lineWidth;
    /// For strokes.
    bool dashesHidden = false;

    [[nodiscard]] bool hasWires() const { return shading == Shading::Wireframe || wireOverlay; }
    [[nodiscard]] bool hasStrokes() const { return hasWires() && lineWidth; }
};

inline constexpr float usualLineWidth = 1.5F;

/// What a side of a triangle is drawn as. From 0 up, it is a stroke in that strutColor().
enum SideKind { NoSide = -2, PlainSide = -1 };

/// One mesh with normals, and with texture coordinates if the style has a texture.
struct SurfaceItem {
    std::shared_ptr<const Mesh> mesh;
    glm::dmat4 model{1};
    SurfaceStyle style;
    /// For strokes: the SideKind from each corner of each triangle to the next. Null if all are plain.
    std::shared_ptr<const Buffer<glm::vec3>> sideKinds;
    /// Its inside can be seen.
    bool isOpen = false;
};

struct SphereInstance {
    glm::vec3 centre;
    float morph;
};

/// Many spheres of one level, in one draw.
struct SpheresItem {
    std::shared_ptr<const SphereLod> lod;
    std::vector<SphereInstance> instances;
    float radius = 1;
    SurfaceStyle style;
    glm::mat3 decalFrame{1};
    glm::vec2 decalSpan{1};
    /// The least opacity of the edges that the level below lacks. It rises with each sphere's morph.
    float newEdges = 0;
    glm::dmat4 model{1};
    /// It is one unit sphere at the origin, and the view's subject.
    bool isAlone = false;
};

struct Lines {
    Color color{255};
    float width = 1; ///< In pixels of a picture 720 high.
    bool onTop = false;
    float opacity = 1;
};

/// For a mesh that is drawn as Lines. With both ends alike it is a dot.
inline void addLine(Mesh& mesh, const glm::vec3& from, const glm::vec3& to)
{
    const auto first = std::uint32_t(mesh.positions.size());
    mesh.positions.push_back(from);
    mesh.positions.push_back(to);
    mesh.triangles.push_back({first, first + 1, first + 1});
}

/// In the order of materialMaps.
enum MapSlot : std::size_t {
    BaseColorMap,
    MetalRoughnessMap,
    NormalMap,
    OcclusionMap,
    EmissionMap,
    SpecularMap,
    MapSlots
};

/// A material's pictures, decoded; null where it has none.
using MapImages = std::array<ImageRef, MapSlots>;

/// How the map in a slot is laid on.
inline const TextureMap& mappingOf(const Material& material, std::size_t slot)
{
    return material.*materialMaps[slot];
}

/// One of many copies of a model.
struct ModelInstance {
    glm::vec3 centre;
    /// The number of its pose.
    float pose;
    /// The cosine and the sine of its turn about Y.
    glm::vec2 heading;
    /// It has the pixels whose dither lies in this range, and another level has the rest.
    glm::vec2 fade{0, 1};
};

/// A model's mesh, morphed and skinned as it is drawn.
struct SkinnedItem {
    struct Occlusion {
        /// A byte for each vertex of each frame; null for none.
        std::shared_ptr<const Buffer<std::uint8_t>> frames;
        /// Between two frames, they are blended.
        double frame = 0;
        /// Shown as it is, without light or colour.
        bool alone = false;
        float strength = 1;
        /// In place of the frames and of the material's own map: a grey picture, and how it is laid on.
        ImageRef image;
        TextureMap mapping;
    };

    /// Many copies in one draw.
    struct Instancing {
        /// From near to far.
        std::shared_ptr<const std::vector<ModelInstance>> instances;
        /// Into the unit sphere. With fewer than an instance asks for, it takes the last.
        std::shared_ptr<const std::vector<Deformation>> poses;
        float radius = 1;
    };

    std::shared_ptr<const Mesh> mesh;
    /// Null leaves the mesh in place.
    std::shared_ptr<const Deformation> deformation;
    glm::dmat4 model{1};
    SurfaceStyle style;
    /// With its maps, it takes the place of the style's colour and texture.
    Material material;
    MapImages maps;
    bool vertexColors = false;
    Occlusion occlusion;
    /// The bone of a heat map of weights.
    int weightedBone = -1;
    /// Draws the first side of each triangle, and no surface.
    std::optional<Lines> lines;
    /// In place of `deformation`.
    std::optional<Instancing> instancing;
};

/// A round floor that fades out, with the shadow of the view's models on it.
struct GroundItem {
    glm::dvec3 centre{0};
    double radius = 1;
    /// How far the floor's lines have been left behind by a camera that follows.
    glm::dvec2 travelled{0};
};

struct CloudLayer {
    /// From 0 for none to 1 for overcast.
    float cover = 0;
    /// Above PlanetLight::radius, as a fraction of it. No peak reaches so high.
    float height = 0;
    std::uint32_t seed = 0;
    /// How far the wind has carried it round the poles, in radians.
    float drift = 0;
};

/// Where a planet is seen and lit from. The view's camera then only turns, since floats could not hold its place.
struct PlanetLight {
    glm::dvec3 eye{0};
    /// Of the patches' vertices.
    double unit = 1;
    /// Where the air is thickest.
    double radius = 1;
    glm::vec3 sun{0, 0, 1};
    /// The fraction of the radius over which the air thins by a factor of e; 0 for no air.
    float airHeight = 0;
    /// Of the sky overhead at noon, in sRGB.
    glm::vec3 skyColor{0};
    CloudLayer clouds;
    /// Seconds, for the waves.
    float clock = 0;
};

struct TerrainItem {
    enum class Coloring { Plain, Natural, Map, Depth };

    std::vector<PlacedPatch> patches;
    /// Their triangles, part for patch. With none, each has all its own.
    std::shared_ptr<const ThinnedPatches> thinned;
    std::shared_ptr<const std::vector<GroundCover>> cover;
    PlanetLight light;
    SurfaceStyle style;
    Coloring coloring = Coloring::Natural;
    /// The grain of the ground shows from nearer than this, in metres.
    double mountainSize = 1;
    /// In sRGB.
    glm::vec3 shallowWater{0};
    glm::vec3 deepWater{0};
    /// What stands for a metre in the size of plants, which on a small planet is less.
    double metre = 1;
    /// Of the eye above the ground.
    double altitude = 0;
    bool hasShadows = false;
};

/// The air, the sun and the stars, behind the terrain.
struct SkyItem {
    PlanetLight light;
};

} // namespace tessera::ui
