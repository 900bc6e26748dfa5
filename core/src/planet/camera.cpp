#include "planet/camera.h"

#include "base/globe.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::planet {
namespace {

/// How far a patch lies beyond the horizon or a side of the frustum, in metres or a little more. Below 0 it may show.
double distanceFromSight(const PlanetCamera& camera, const TerrainPatch& patch, const Terrain& terrain, bool margin)
{
    const glm::dvec3& eye = camera.eye;
    const auto& frustum = camera.frustum;
    if (!frustum)
        return 0;
    const double slack = margin ? patch.error : 0;
    const OrientedBox& box = patch.bounds;
    const double distance = distanceTo(box, eye);
    const double cover = margin ? tallestCoverAt(terrain, camera, distance) : 0;
    // No triangle dips into this ball, not even one of the coarsest level between two of the lowest points.
    const double core = 0.999 * terrain.radiusOf(-1);
    const auto toHorizon = [&](double radius) { return std::sqrt(std::max(radius * radius - core * core, 0.0)); };
    double beyond = distance - slack - (toHorizon(glm::length(eye)) + toHorizon(patch.highest + slack + cover));
    for (int side = 0; side < 4; ++side) {
        glm::dvec3 outward(0, 0, frustum->halfExtent[side / 2] * (margin ? 1.15 : 1));
        outward[side / 2] = side % 2 == 0 ? 1 : -1;
        outward = outward * frustum->rotation;
        const glm::dvec3 inBox = outward * box.axes;
        const double inwards = glm::dot(glm::abs(inBox), box.halfSize + slack) - std::min(inBox.z, 0.0) * cover;
        beyond = std::max(beyond, glm::dot(outward, box.centre - eye) - inwards);
    }
    return beyond;
}

} // namespace

bool sees(const PlanetCamera& camera, const TerrainPatch& patch, const Terrain& terrain, bool margin)
{
    return distanceFromSight(camera, patch, terrain, margin) <= 0;
}

double shareInSight(const PlanetCamera& camera, const TerrainPatch& patch, const Terrain& terrain)
{
    const double fade = 0.15 * glm::distance(patch.bounds.centre, camera.eye) + lowestAltitude(terrain);
    return std::clamp(1 - distanceFromSight(camera, patch, terrain, false) / fade, 0.0, 1.0);
}

double errorRatio(const PlanetCamera& camera, const TerrainPatch& patch, const Terrain& terrain)
{
    const double pixelsPerMetre =
        camera.pixelsPerRadian / std::max(distanceTo(patch.bounds, camera.eye) - patch.error, lowestAltitude(terrain));
    return std::max(patch.error / camera.pixelError, patch.cellSize / camera.cellPixels) * pixelsPerMetre;
}

PlanetCamera cameraAt(const Terrain& terrain, const PlanetViewpoint& viewpoint)
{
    if (!(std::abs(viewpoint.latitude) <= 90 && std::isfinite(viewpoint.longitude) && viewpoint.altitude >= 0 &&
          viewpoint.altitude <= 1e15 && viewpoint.fov > 0 && viewpoint.fov < 180 && viewpoint.pixels > 0 &&
          viewpoint.pixelError > 0))
        throw OptionError("A viewpoint needs a latitude within 90, an altitude of 0 or more, a field of view below "
                          "180, and pixels and an error above 0.");
    const glm::dvec3 up = directionOf({viewpoint.latitude, viewpoint.longitude});
    return {up * (terrain.radiusAt(up) + std::max(viewpoint.altitude, lowestAltitude(terrain))),
            viewpoint.pixels / 2.0 / std::tan(glm::radians(viewpoint.fov) / 2), viewpoint.pixelError,
            PlanetCamera().cellPixels * viewpoint.pixelError};
}

} // namespace tessera::planet
