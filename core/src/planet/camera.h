#pragma once

#include "planet/patch.h"

namespace tessera::planet {

/// No square may be wider than this many times the pixel error.
inline constexpr double cellPixelsPerError = 16;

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
    double pixelError = 1;
    double cellPixels = cellPixelsPerError;
    /// With none, everything counts as seen, even beyond the horizon.
    std::optional<Frustum> frustum;

    /// Whether any of a patch could show. With a `margin`, whether it or its finer levels are about to.
    [[nodiscard]] bool sees(const TerrainPatch& patch, const Terrain& terrain, bool margin = false) const;
    /// Above 1, the patch is too coarse.
    [[nodiscard]] double need(const TerrainPatch& patch, const Terrain& terrain) const;
};

PlanetCamera cameraAt(const Terrain& terrain, const PlanetViewpoint& viewpoint);

/// The nearest that an eye comes to the ground, in metres.
inline double lowestAltitude(const Terrain& terrain)
{
    return 50 * terrain.finestDetail;
}

} // namespace tessera::planet
