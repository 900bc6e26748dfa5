#include "planet/tectonic/climate.h"

#include "base/parallel.h"
#include "planet/terrain/ease.h"

namespace tessera::planet {
namespace {

/// Air rises at the equator and along the polar front, and sinks over the subtropics and the poles.
float rainOfLatitude(float sine)
{
    return 0.36F + 1.5F * ease(0.38F, 0.08F, sine) + 1.05F * ease(0.47F, 0.72F, sine) * ease(1.05F, 0.8F, sine);
}

/// The share of the sea's moisture that falls on a cell, from the land that lies upwind of it.
float catchFrom(const CubeGrid& grid, std::span<const float> heights, const glm::dvec3& here, const glm::dvec3& upwind)
{
    const float own = heights[grid.indexAt(here)];
    float barrier = 0;
    float lift = 0;
    float overland = 0;
    double angle = 1.6 / grid.side;
    for (int step = 0; angle < 0.7; ++step, angle = 1.42 * angle + 0.8 / grid.side) {
        const float height = heights[grid.indexAt(here + upwind * angle)];
        barrier = std::max(barrier, (height - own) * ease(0.5F, 0.0F, float(angle)));
        lift += step < 3 ? std::max(own - height, 0.0F) / 3 : 0;
        overland += height > 0 ? float(0.3 * angle) : 0;
    }
    const float shadow = 1 + barrier / 2000;
    return (1.25F + std::min(lift / 900, 1.0F)) / (shadow * shadow * (1 + 1.5F * overland) * (1 + own / 6000));
}

} // namespace

std::vector<float> findRain(const CubeGrid& grid, const Crust& crust, double rainfall)
{
    std::vector<float> heights(grid.size());
    for (std::size_t cell = 0; cell < grid.size(); ++cell)
        heights[cell] = crust.isSea[cell] ? 0 : std::max(crust.meanHeight(cell), 1.0F);
    std::vector<float> rain(grid.size());
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        const glm::dvec3 here = grid.centreOf(cell);
        const float sine = float(std::abs(here.y)) + 0.09F * crust.variety[cell];
        float caught = 1.25F;
        if (!crust.isSea[cell]) {
            // The trade winds come from the east and the pole, and the westerlies from the west and the equator.
            const glm::dvec3 east = glm::normalize(glm::dvec3(here.z, 0, -here.x));
            const glm::dvec3 trades = east + glm::cross(here, east) * std::clamp(2 * here.y, -0.35, 0.35);
            const float westerly = ease(0.42F, 0.58F, sine);
            caught = (westerly < 1 ? (1 - westerly) * catchFrom(grid, heights, here, trades) : 0) +
                     (westerly > 0 ? westerly * catchFrom(grid, heights, here, -trades) : 0);
        }
        rain[cell] = float(rainfall) * rainOfLatitude(sine) * caught * (1.05F + 0.4F * crust.dampness[cell]);
    });
    grid.blur(rain, 2);
    return rain;
}

} // namespace tessera::planet
