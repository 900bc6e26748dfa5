#pragma once

#include <tessera/model.h>

// For SubdivideOptions::displacement.

namespace tessera {

/// Plain numbers, which are usually from 0 to 1, and must be finite. See readHeightMap().
using HeightMap = Image<float>;

enum class HeightPattern { Studs, Knurl, Bricks, Waves };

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

/// Moves a surface along its normal by `height` × (value − `mid`). Lengths are as the nodes scale the model at rest.
struct Displacement {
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

    bool operator==(const Displacement&) const = default;
};

/// Returns a SubdivideOptions::maxError at which the relief looks as its image does, which is about 2% of its depth.
/// Throws OptionError if the model or the displacement is not valid.
[[nodiscard]] double suitableError(const Model& model, const Displacement& displacement);

} // namespace tessera
