#include "planet/camera.h"

#include "planet/globe.h"

#include <algorithm>

namespace tessera::planet {

bool PlanetCamera::sees(const TerrainPatch& patch, const Terrain& terrain, bool margin) const
{
    if (!frustum)
        return true;
    const double slack = margin ? patch.error : 0;
    // No triangle dips into this ball, not even one of the coarsest level between two of the lowest points.
    const double core = 0.999 * terrain.radiusOf(-1);
    const auto toHorizon = [&](double radius) { return std::sqrt(std::max(radius * radius - core * core, 0.0)); };
    const OrientedBox& box = patch.bounds;
    if (box.distanceTo(eye) - slack > toHorizon(glm::length(eye)) + toHorizon(patch.highest + slack))
        return false;
    for (int side = 0; side < 4; ++side) {
        glm::dvec3 outward(0, 0, frustum->halfExtent[side / 2] * (margin ? 1.15 : 1));
        outward[side / 2] = side % 2 == 0 ? 1 : -1;
        outward = outward * frustum->rotation;
        if (glm::dot(outward, box.centre - eye) > glm::dot(glm::abs(outward * box.axes), box.halfSize + slack))
            return false;
    }
    return true;
}

double PlanetCamera::need(const TerrainPatch& patch, const Terrain& terrain) const
{
    // What is out of sight keeps some detail, for when the camera turns.
    constexpr double unseenShare = 0.15;
    const double pixelsPerMetre =
        pixelsPerRadian / std::max(patch.bounds.distanceTo(eye) - patch.error, lowestAltitude(terrain));
    return std::max(patch.error / pixelError, patch.cellSize / cellPixels) * pixelsPerMetre *
           (sees(patch, terrain, true) ? 1 : unseenShare);
}

PlanetCamera cameraAt(const Terrain& terrain, const PlanetViewpoint& viewpoint)
{
    const glm::dvec3 up = directionOf({viewpoint.latitude, viewpoint.longitude});
    return {up * (terrain.radiusAt(up) + std::max(viewpoint.altitude, lowestAltitude(terrain))),
            viewpoint.pixels / 2.0 / std::tan(glm::radians(viewpoint.fov) / 2), viewpoint.pixelError,
            cellPixelsPerError * viewpoint.pixelError};
}

} // namespace tessera::planet
