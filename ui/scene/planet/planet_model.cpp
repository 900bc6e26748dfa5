#include "scene/planet/planet_model.h"

#include <tessera/formats.h>

namespace tessera::ui {
namespace {

/// Three indices, and half a vertex with its normal and colour.
constexpr double bytesPerPaintedTriangle = 12 + 36 / 2.0;

} // namespace

double PlanetRequest::countTriangles(const JobControl& job) const
{
    return viewpoint ? double(planetTriangleCount(options, *viewpoint, job)) : 12.0 * resolution * resolution;
}

void PlanetRequest::requireRoomIn(const std::filesystem::path& path) const
{
    if (!viewpoint)
        requireRoomFor(12.0 * resolution * resolution * bytesPerPaintedTriangle, path);
}

PlanetMesh PlanetRequest::build(const JobControl& job) const
{
    return viewpoint ? makePlanet(options, *viewpoint, job) : makePlanet(options, resolution, job);
}

PlanetRequest planetRequest(const PlanetSettings& settings, int pictureHeight, std::uint64_t maxTriangles)
{
    return {settings.options(maxTriangles),
            settings.adaptive ? std::optional(settings.viewpoint(pictureHeight)) : std::nullopt, settings.resolution};
}

} // namespace tessera::ui
