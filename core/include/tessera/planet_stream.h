#pragma once

#include <tessera/diagnostic.h>
#include <tessera/planet.h>

#include <optional>

// A planet for a moving camera. Positions are metres from the planet's centre, with the north pole at +Y.

namespace tessera {
namespace planet {
struct PatchNotes;
class Quadtree;
class Terrain;
} // namespace planet

struct ScenicSpot {
    /// Latitude and longitude.
    glm::dvec2 place{0};
    /// Degrees east of north.
    double heading = 0;
};

/// What decides the detail. A pixel is the angle of one at the middle of the picture.
struct PlanetCamera {
    struct Frustum {
        /// From the planet's axes to those of a camera that looks down −Z.
        glm::dmat3 rotation{1};
        /// Of the picture, at distance 1.
        glm::dvec2 halfExtent{1};
    };

    glm::dvec3 eye{0};
    double pixelsPerRadian = 1000;
    /// How far the mesh may lie from the true surface.
    double pixelError = 1;
    /// How wide a square of the mesh may be.
    double cellPixels = 16;
    /// With none, everything counts as seen, even beyond the horizon.
    std::optional<Frustum> frustum;
};

/// A planet's true surface. It is cheap to copy, and may be used from several threads at once.
class PlanetSurface {
public:
    /// Throws OptionError.
    explicit PlanetSurface(const PlanetOptions& options);

    [[nodiscard]] const PlanetOptions& options() const;
    /// From the centre to the ground, or to the sea above it, along a unit vector.
    [[nodiscard]] double radiusAt(const glm::dvec3& direction) const;
    /// The same for ground whose height is that fraction of the relief, from −1 to 1.
    [[nodiscard]] double radiusOf(double height) const;
    /// The nearest that an eye should come to the ground, as there is no finer detail to show.
    [[nodiscard]] double lowestAltitude() const;
    /// The width of the largest mountains.
    [[nodiscard]] double mountainSize() const;
    /// In sRGB, for a depth from 0 to 1 as TerrainPatch::texels has it.
    [[nodiscard]] glm::vec3 waterColor(float depth) const;

    /// One line for each way in which its maps are unlikely to give what was meant.
    [[nodiscard]] const Diagnostics& warnings() const;

    /// A camera at a viewpoint, which sees in all directions. Throws OptionError.
    [[nodiscard]] PlanetCamera cameraAt(const PlanetViewpoint& viewpoint) const;
    /// An open meadow away from the poles, facing high peaks, and beside a river or on a regional map if there is one.
    /// If all is sea, any place.
    [[nodiscard]] ScenicSpot findScenicSpot(const JobControl& job = {}) const;

private:
    friend const std::shared_ptr<const planet::Terrain>& terrainOf(const PlanetSurface& surface);

    std::shared_ptr<const planet::Terrain> m_terrain;
};

/// Squares and vertices along the side of a patch.
inline constexpr int patchCells = 32;
inline constexpr int patchSide = patchCells + 1;

inline constexpr int horizonBearings = 16;
inline constexpr float lowestHorizon = -0.15F;

/// The part of a cube's face that one patch covers. Its edges 0 to 3 are those of low x, high x, low y and high y.
struct TerrainTile {
    /// +X, −X, +Y, −Y, +Z or −Z.
    int face = 0;
    /// Squares along the whole face. In a stream it is `patchCells` times a power of 2.
    std::int64_t resolution = patchCells;
    /// Counted in tiles.
    std::int64_t x = 0;
    std::int64_t y = 0;

    /// Fewer than `patchCells` where the face ends.
    [[nodiscard]] glm::ivec2 cells() const;
    /// Its depth in the quadtree.
    [[nodiscard]] int level() const;
    /// Those of patchTriangles(stitch) that have an area.
    [[nodiscard]] std::size_t triangleCount(int stitch) const;
    /// Which layer of TerrainPatch::horizons, with a fraction, looks towards the sun from each corner: first along x,
    /// then along y. They are within half a turn of each other, so that they can be blended.
    [[nodiscard]] glm::vec4 bearingsOf(const glm::dvec3& sun) const;

    auto operator<=>(const TerrainTile&) const = default;
};

/// A position as a whole number of TerrainPatch::unit and a remainder. Unlike an offset from a patch's own origin, it
/// is the same in every patch that has the vertex, so no pinhole opens between them.
struct PatchVertex {
    /// The last number is the vertex's own in its patch.
    glm::i16vec4 whole;
    glm::vec3 remainder;
    /// To its place on the triangles of the level above.
    glm::vec3 toCoarse;
};

struct OrientedBox {
    glm::dvec3 centre{0};
    glm::dmat3 axes{1};
    glm::dvec3 halfSize{0};
};

/// One tile of terrain, ready to be drawn. It never changes, so a copy on the GPU can be kept for as long as it lives.
struct TerrainPatch {
    TerrainTile tile;
    /// Rows of `patchSide`. Where a face ends early, its last row and column are repeated.
    Buffer<PatchVertex> vertices;
    /// The metres in a unit of PatchVertex. It is a power of 2, and the same all over a planet.
    double unit = 1;

    /// Of each of two square pictures, whose corner texels lie on the patch's corners.
    int textureSide = 0;
    /// First the land's sRGB colour, with the texels to the coast in alpha: 128 on it, and 32 to a texel.
    /// Then the normal less the up vector, 127 to a unit from 128, with the water's depth in alpha. With
    /// `hasRoughness`, on land that alpha is how rough the ground is between texels.
    Buffer<glm::u8vec4> texels;

    /// Holds the triangles at any morph. The last axis is up.
    OrientedBox bounds;
    /// How near to the planet's centre and how far from it the triangles come, how far they may lie from the true
    /// surface, and the longest side of a square.
    double lowest = 0;
    double highest = 0;
    double error = 0;
    double cellSize = 0;

    /// With PlanetOptions::shadows, `horizonBearings` layers of one pair for each vertex: the sine of the skyline's
    /// elevation, 255 to a unit from `lowestHorizon`, and the share of the sky that is open, of 255. Layer 0 looks
    /// along (2, −2) in the grid, and the others go on round that square: (2, −1), (2, 0) and so on. A stream leaves
    /// them out, and the texture coarse, until a patch comes into view.
    Buffer<glm::u8vec2> horizons;

    bool hasRoughness = false;
    /// No texel is on water or near a coast.
    bool isDry = false;

    /// For the library's own use.
    std::shared_ptr<const planet::PatchNotes> notes;
};

/// A patch's triangles, of vertices numbered x + `patchSide` × y. Along each edge whose bit is set in `stitch`, every
/// other vertex is left out, to meet a coarser neighbour. Throws OptionError unless `stitch` is from 0 to 15.
[[nodiscard]] std::span<const glm::u16vec3> patchTriangles(int stitch);

/// A patch as it stands in the mesh at one moment.
struct PlacedPatch {
    std::shared_ptr<const TerrainPatch> patch;
    /// The patch above it, while `morph` is below 1.
    std::shared_ptr<const TerrainPatch> parent;
    /// For patchTriangles().
    int stitch = 0;
    /// 0 gives the shape of the level above, and 1 its own.
    float morph = 1;
    /// For the vertices on each edge, which a neighbour shares.
    glm::vec4 edgeMorph{1};

    /// Morphed, for a vertex below `patchSide` squared. Neighbours give the same bits for a vertex that they share.
    [[nodiscard]] glm::dvec3 position(int vertex) const;
};

/// Patches with only the triangles that one camera needs.
struct ThinnedPatches {
    /// One patch. Its triangles count their vertices from its first.
    struct Part {
        std::size_t firstVertex = 0;
        std::size_t firstTriangle = 0;
        std::size_t triangles = 0;
    };

    std::vector<Part> parts;
    /// Already morphed.
    Buffer<PatchVertex> vertices;
    Buffer<glm::u16vec3> triangles;
};

/// A plant or a stone that stands on the ground. It is no part of the mesh.
struct GroundCover {
    enum class Kind : std::uint8_t { Conifer, Broadleaf, Shrub, Grass, Stone };

    /// Of its foot, in metres.
    glm::vec3 fromEye{0};
    /// It shrinks to nothing in the distance.
    float height = 0;
    /// sRGB, with the share of the sun that the land lets through in alpha.
    glm::u8vec4 color{0};
    Kind kind = Kind::Stone;
    /// A random number that stays with it.
    std::uint8_t variant = 0;
};

struct PlanetStreamOptions {
    /// The most memory for patches; at least 4 MiB. Where that is too little, the error is relaxed.
    std::size_t maxBytes = std::size_t{512} << 20;
    /// The most texels along a square: 1, 2 or 4.
    int textureDensity = 4;
};

/// Patches that follow a camera, and are one closed mesh after every call. Use it from one thread at a time.
/// Its members throw OptionError for values that are out of range.
class PlanetStream {
public:
    /// Hands a task to another thread, or runs it now or later. Tasks do not throw, and may outlive the stream.
    using Post = std::function<void(std::function<void()>)>;

    /// Starts with one patch for each face of the cube.
    explicit PlanetStream(const PlanetSurface& surface, const PlanetStreamOptions& options = {});
    ~PlanetStream();
    PlanetStream(PlanetStream&&) noexcept;
    PlanetStream& operator=(PlanetStream&&) noexcept;

    /// One frame's work: morphs move by `morphStep`, which is above 0, and a few patches are asked for and put in.
    /// With `post` it never waits, and without it builds them itself. Returns whether the mesh has settled.
    bool update(const PlanetCamera& camera, float morphStep = 0.1F, const Post& post = {});

    /// Does it all now, but for the spare detail that update() keeps beside a frustum. For a camera without one, throws
    /// LimitError once the mesh passes the most triangles.
    void settle(const PlanetCamera& camera, const JobControl& job = {});

    /// The whole planet, seen or not.
    [[nodiscard]] std::vector<PlacedPatch> patches() const;
    /// Some or all of patches(), in that order, without the vertices that the camera's error does not call for. They
    /// meet as closely as before, and change smoothly as the camera moves.
    [[nodiscard]] ThinnedPatches thin(std::span<const PlacedPatch> wanted, const PlanetCamera& camera) const;
    /// What a camera sees on the ground of Tectonic, Terran and Desert, nearest first. `sun` is a unit vector.
    [[nodiscard]] std::vector<GroundCover> cover(const PlanetCamera& camera, const glm::dvec3& sun) const;
    /// How many times the camera's error is in force: above 1 while `maxBytes` binds.
    [[nodiscard]] double relaxation() const;
    [[nodiscard]] std::size_t bytes() const;

private:
    std::unique_ptr<planet::Quadtree> m_tree;
};

/// The uniform planet of makePlanet(), as patches. Throws OptionError, or LimitError before allocating.
[[nodiscard]] std::vector<PlacedPatch> uniformPatches(const PlanetSurface& surface, int resolution,
                                                      const JobControl& job = {});

/// Removes those of a stream's patches that lie outside the frustum, beyond the horizon or behind nearer ground.
/// For a camera without a frustum it removes none. Its error should be the one that they are thinned to, times
/// PlanetStream::relaxation(), as a ridge may be drawn that much lower.
void cullPatches(std::vector<PlacedPatch>& patches, const PlanetSurface& surface, const PlanetCamera& camera);

/// How far from the centre the triangles lie along a unit vector; 0 if the patches are elsewhere. Coarse triangles may
/// lie above the true ground, so keep the eye above this.
[[nodiscard]] double drawnRadius(std::span<const PlacedPatch> patches, const glm::dvec3& direction);

} // namespace tessera
