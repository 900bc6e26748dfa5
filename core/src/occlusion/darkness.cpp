#include "occlusion/darkness.h"

#include "base/parallel.h"
#include "occlusion/sample_points.h"

#include <algorithm>
#include <numbers>

namespace tessera::inline occlusion {
namespace {

/// Evenly by area.
std::vector<SamplePoint> scatterSamples(const PosedScene& posedScene, int count)
{
    double total = 0;
    for (std::uint32_t triangle = 0; triangle < posedScene.triangles.size(); ++triangle)
        total += posedScene.areaOf(triangle);
    std::vector<SamplePoint> samplePoints;
    double passed = 0;
    for (std::uint32_t triangle = 0; triangle < posedScene.triangles.size(); ++triangle) {
        passed += posedScene.areaOf(triangle);
        while ((double(samplePoints.size()) + 0.5) * total < passed * count) {
            glm::vec2 at =
                glm::fract(double(samplePoints.size() + 1) * glm::dvec2(std::numbers::phi, std::numbers::sqrt2));
            at = at.x + at.y > 1 ? 1.0F - at : at;
            samplePoints.push_back({triangle, {1 - at.x - at.y, at.x, at.y}});
        }
    }
    return samplePoints;
}

} // namespace

std::optional<double> distanceAgainstDarkness(const PosedScene& posedScene, const JobControl& job)
{
    constexpr int rays = 16;
    // A space that is narrower than this is the inside of a part, and no room.
    constexpr float leastRoom = 0.08F;
    // The outsides of a room's walls are nearly half of its surface.
    constexpr double darkShare = 0.4;

    const std::vector<SamplePoint> samplePoints = scatterSamples(posedScene, 256);
    std::vector<std::vector<float>> paths(samplePoints.size());
    const auto probe = [&](std::size_t samplePoint) {
        paths[samplePoint] = freePaths(posedScene, samplePoints[samplePoint], rays, std::uint32_t(samplePoint));
        std::ranges::sort(paths[samplePoint]);
    };
    parallelForEach(samplePoints.size(), withoutProgress(job), probe, 32);

    int roomy = 0;
    int dark = 0;
    std::vector<float> inTheDark;
    for (const std::vector<float>& ofSample : paths) {
        if (ofSample[3 * rays / 4] < leastRoom)
            continue;
        ++roomy;
        if (std::isfinite(ofSample[rays - 2])) {
            ++dark;
            inTheDark.insert(inTheDark.end(), ofSample.begin(), ofSample.end());
        }
    }
    if (dark == 0 || dark < darkShare * roomy)
        return std::nullopt;
    // Four rays in five then reach the sky.
    std::ranges::sort(inTheDark);
    return std::max(inTheDark[inTheDark.size() / 5], leastRoom / 4) / posedScene.scale;
}

} // namespace tessera::inline occlusion
