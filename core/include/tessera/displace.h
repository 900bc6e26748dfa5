#pragma once

#include <tessera/model.h>

// For SubdivideOptions::displacement.

namespace tessera {

/// Plain numbers, which are usually from 0 to 1, and must be finite. See readHeightMap().
using HeightMap = Image<float>;

enum class HeightPattern {
    Studs,
    Knurl,
    Bricks,
    Waves,
    Ribs,
    Wood,
    Hexagons,
    Scales,
    Weave,
    Cobbles,
    Leather,
    Dimples,
    Tread,
    Sand
};

/// Returns a built-in height map, which repeats without a seam.
[[nodiscard]] HeightMap makeHeightMap(HeightPattern pattern);

enum class HeightMapping {
    /// As the part's texture is laid on. A part without texture coordinates is triplanar.
    Uv,
    /// From six sides, blended where they meet.
    Triplanar,
    /// Round the axis about which the parts are roundest, and flat on their ends.
    Cylindrical,
    /// By longitude and latitude.
    Spherical,
};

/// Which faces take a relief.
enum class FaceSet {
    /// Not the bores, slots and sockets of a solid, nor where it touches another, nor faces that are too narrow for the
    /// pattern, such as chamfers and threads.
    Outside,
    All,
};

/// One image that is laid on once, follows a curved surface, and ends at hard edges. One that is bright at its border
/// is inverted, so that the picture is raised and not what surrounds it. A pattern gives way to the whole image.
struct Stamp {
    HeightMap map;
    /// Its middle is at the nearest point of the surface to this, in the model's world. By default it is on top.
    std::optional<glm::dvec3> at;
    /// Its width. By default that is 40% of the model's longest side.
    std::optional<double> size;
    /// Anticlockwise from upright, as seen from outside.
    double degrees = 0;

    bool operator==(const Stamp&) const = default;
};

/// As shares of the model's longest side.
inline constexpr double usualReliefHeight = 0.02;
inline constexpr double usualStampSize = 0.4;
inline constexpr std::size_t mostStamps = 100;
/// The default margin, for each unit of the relief's height.
inline constexpr double marginPerHeight = 1.5;

/// Moves a surface along its normal by `height` × (value − `mid`). Lengths are as the nodes scale the model at rest.
struct Displacement {
    /// It may have no pixels if there are stamps.
    HeightMap map;
    /// By default 2% of the model's longest side.
    std::optional<double> height;
    double mid = 0;
    HeightMapping mapping = HeightMapping::Uv;
    /// How wide the image is on the surface. By default it is laid on once.
    std::optional<double> tile;
    /// The faces that the model stands on stay where they are, and nothing moves below them.
    bool keepsBase = false;
    /// By default Y.
    std::optional<UpAxis> up;
    /// By default the outside of a closed solid, and all of anything else. The selection limits that further.
    std::optional<FaceSet> faces;
    /// The relief fades out over this length, at hard edges and wherever it ends, but not at open borders. With 0, it
    /// goes on over hard edges, where the faces meet in a mitre.
    std::optional<double> margin;
    std::vector<Stamp> stamps;
    /// The images are blurred until they have no detail much finer than this.
    std::optional<double> finestDetail;
    /// Closed shapes in the model's world that will be cut out of it later. No relief goes on the surface within them,
    /// where it would roof the hole over. refine() takes those of a slicer's project.
    std::shared_ptr<const Mesh> negativeVolumes;

    bool operator==(const Displacement&) const = default;
};

/// Returns a SubdivideOptions::maxError at which the relief looks as its image does, which is about 2% of its depth.
/// Throws OptionError if the model or the displacement is not valid.
[[nodiscard]] double suitableError(const Model& model, const Displacement& displacement);

} // namespace tessera
