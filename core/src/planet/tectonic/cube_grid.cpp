#include "planet/tectonic/cube_grid.h"

#include "base/parallel.h"

#include <numbers>

namespace tessera::planet {

void CubeGrid::blur(std::vector<float>& values, int passes) const
{
    std::vector<float> blurred(values.size());
    for (int pass = 0; pass < passes; ++pass) {
        parallelForEach(values.size(), {}, [&](std::size_t index) {
            float sum = 0;
            float count = 0;
            forEachAround(index, [&](std::uint32_t other) {
                sum += values[other];
                ++count;
            });
            blurred[index] = sum / count;
        });
        values.swap(blurred);
    }
}

std::vector<float> CubeGrid::areas() const
{
    std::vector<float> shares(size());
    const std::size_t onFace = size() / 6;
    for (std::size_t index = 0; index < onFace; ++index) {
        const auto corner = [&](double x, double y) { return directionAt(pointIn(cellOf(index), side, {x, y})); };
        const double area = glm::length(glm::cross(corner(1, 1) - corner(0, 0), corner(0, 1) - corner(1, 0))) / 2;
        for (std::size_t face = 0; face < 6; ++face)
            shares[face * onFace + index] = float(area / (4 * std::numbers::pi));
    }
    return shares;
}

} // namespace tessera::planet
