#include "occlusion/vertex_bake.h"

#include "base/parallel.h"
#include "occlusion/sample_points.h"
#include "occlusion/vertex_fit.h"

#include <algorithm>

namespace tessera::inline occlusion {
namespace {

/// The middles of the side × side equal triangles that one is made of.
void spreadSamples(std::uint32_t triangle, int side, std::vector<SamplePoint>& samplePoints)
{
    const auto add = [&](int column, int row, float inset) {
        const glm::vec2 at = (glm::vec2(column, row) + inset) / float(side);
        samplePoints.push_back({triangle, {1 - at.x - at.y, at.x, at.y}});
    };
    samplePoints.clear();
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side - row; ++column) {
            add(column, row, 1.0F / 3);
            if (column + row + 1 < side)
                add(column, row, 2.0F / 3);
        }
    }
}

class TriangleSampler {
public:
    TriangleSampler(const PosedScene& posedScene, std::uint32_t seed) : m_posedScene(posedScene), m_seed(seed) {}

    TriangleSamples sample(std::uint32_t triangle, double rays)
    {
        // Directions are best spread in powers of 2. There are at least four sample points, with 8 to 16 rays each if
        // there are enough.
        const int doublings = int(std::clamp(std::round(std::log2(rays)), 2.0, 30.0));
        const int side = 1 << std::clamp((doublings - 3) / 2, 1, 7);
        spreadSamples(triangle, side, m_samplePoints);
        m_exposures.resize(m_samplePoints.size());
        const auto count = float(m_samplePoints.size());
        expose(m_posedScene, m_samplePoints, (1 << doublings) / (side * side), m_seed + triangle, m_exposures,
               m_lastIsBuried);
        m_lastIsBuried = m_exposures.back().isBuried;

        TriangleSamples samples;
        const float area = m_posedScene.areaOf(triangle) / count;
        for (std::size_t samplePoint = 0; samplePoint < m_samplePoints.size(); ++samplePoint) {

            if (!m_exposures[samplePoint].isBuried)
                samples.add(m_samplePoints[samplePoint].weights, area, 1 - m_exposures[samplePoint].open);
        }
        return samples;
    }

private:
    const PosedScene& m_posedScene;
    std::uint32_t m_seed;
    std::vector<SamplePoint> m_samplePoints;
    std::vector<Exposure> m_exposures;
    std::optional<bool> m_lastIsBuried;
};

} // namespace

std::vector<Buffer<float>> bakeVertices(const PosedScene& posedScene, int rays, const JobControl& job,
                                        const std::vector<bool>& wanted, std::uint32_t seed)
{
    const Wedges wedges(posedScene);
    const std::size_t count = posedScene.triangles.size();
    double area = 0;
    for (std::uint32_t triangle = 0; triangle < count; ++triangle)
        area += posedScene.areaOf(triangle);
    // Half the rays are shared equally, which keeps small triangles from noise. The others go by area, which finds
    // small shadows on large triangles. A model of a few of those still needs many.
    const double half = rays * std::max<double>(wedges.size(), 2048) / 2;

    std::vector<TriangleSamples> samples(count);
    const auto sampleRange = [&](std::size_t begin, std::size_t end) {
        TriangleSampler sampler(posedScene, seed * posedScene.bakeSet.triangleCount);
        for (auto triangle = std::uint32_t(begin); triangle < end; ++triangle) {
            const float own = posedScene.areaOf(triangle);
            if (own > 0 && (wanted.empty() || wanted[posedScene.bakeSet.memberOf(triangle).number]))
                samples[triangle] = sampler.sample(triangle, half / double(count) + half * own / area);
        }
    };
    constexpr double raysInAChunk = 16384;
    parallelFor(count, 1 + std::size_t(raysInAChunk * double(count) / (2 * half)), subJob(job, 0, 0.97), sampleRange);
    return posedScene.bakeSet.meanOfMembers(fitVertices(posedScene, wedges, samples, subJob(job, 0.97, 1)));
}

} // namespace tessera::inline occlusion
