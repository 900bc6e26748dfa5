#include "scene/planet/planet_model.h"

#include "base/text.h"

#include <tessera/formats.h>

#include <fmt/format.h>

namespace tessera::ui {
namespace {

/// Three indices, and half a vertex with its normal and colour.
constexpr double bytesPerTriangle = 12 + 36 / 2.0;

} // namespace

std::string PlanetRequest::describe(const JobControl& job) const
{
    const double triangles =
        viewpoint ? double(planetTriangleCount(options, *viewpoint, job)) : 12.0 * resolution * resolution;
    return fmt::format("{} triangles, about {} MB as GLB", groupDigits(triangles),
                       groupDigits(std::ceil(triangles * bytesPerTriangle / 1e6)));
}

void PlanetRequest::requireRoomIn(const std::filesystem::path& path) const
{
    if (!viewpoint)
        requireRoomFor(12.0 * resolution * resolution * bytesPerTriangle, path);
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
