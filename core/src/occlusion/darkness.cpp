#include "occlusion/darkness.h"

#include "base/parallel.h"
#include "occlusion/sites.h"

#include <algorithm>
#include <numbers>

namespace tessera {
namespace {

/// Evenly by area.
std::vector<Site> scatterSites(const Stage& stage, int count)
{
    double total = 0;
    for (std::uint32_t triangle = 0; triangle < stage.triangles.size(); ++triangle)
        total += stage.areaOf(triangle);
    std::vector<Site> sites;
    double passed = 0;
    for (std::uint32_t triangle = 0; triangle < stage.triangles.size(); ++triangle) {
        passed += stage.areaOf(triangle);
        while ((double(sites.size()) + 0.5) * total < passed * count) {
            glm::vec2 at = glm::fract(double(sites.size() + 1) * glm::dvec2(std::numbers::phi, std::numbers::sqrt2));
            at = at.x + at.y > 1 ? 1.0F - at : at;
            sites.push_back({triangle, {1 - at.x - at.y, at.x, at.y}});
        }
    }
    return sites;
}

} // namespace

std::optional<double> distanceAgainstDarkness(const Stage& stage, const JobControl& job)
{
    constexpr int rays = 16;
    // A space that is narrower than this is the inside of a part, and no room.
    constexpr float leastRoom = 0.08F;
    // The outsides of a room's walls are nearly half of its surface.
    constexpr double darkShare = 0.4;

    const std::vector<Site> sites = scatterSites(stage, 256);
    std::vector<std::vector<float>> paths(sites.size());
    const auto probe = [&](std::size_t site) {
        paths[site] = freePaths(stage, sites[site], rays, std::uint32_t(site));
        std::ranges::sort(paths[site]);
    };
    parallelForEach(sites.size(), withoutProgress(job), probe, 32);

    int roomy = 0;
    int dark = 0;
    std::vector<float> inTheDark;
    for (const std::vector<float>& ofSite : paths) {
        if (ofSite[3 * rays / 4] < leastRoom)
            continue;
        ++roomy;
        if (std::isfinite(ofSite[rays - 2])) {
            ++dark;
            inTheDark.insert(inTheDark.end(), ofSite.begin(), ofSite.end());
        }
    }
    if (dark == 0 || dark < darkShare * roomy)
        return std::nullopt;
    // Four rays in five then reach the sky.
    std::ranges::sort(inTheDark);
    return std::max(inTheDark[inTheDark.size() / 5], leastRoom / 4) / stage.scale;
}

} // namespace tessera
