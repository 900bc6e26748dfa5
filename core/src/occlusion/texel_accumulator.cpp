#include "occlusion/texel_accumulator.h"

#include "bake/gutters.h"
#include "occlusion/sample_points.h"

#include <tessera/image_codec.h>

namespace tessera::inline occlusion {

void TexelAccumulator::add(const TexelSample& texel, double done, const JobControl& job)
{
    constexpr std::size_t batchSize = 1 << 14;
    m_samplePoints.push_back(texel.samplePoint);
    m_texels.push_back(texel);
    if (m_samplePoints.size() < batchSize)
        return;
    traceBatch(withoutProgress(job));
    checkpoint(job, done);
}

Buffer<std::uint8_t> TexelAccumulator::develop(const JobControl& job)
{
    traceBatch(job);
    Buffer<std::uint8_t> open(m_sums.size(), 255);
    std::vector<std::uint32_t> baked;
    for (std::uint32_t texel = 0; texel < open.size(); ++texel) {
        if (texel % 65536 == 0)
            checkpoint(job, 0);
        if (m_sums[texel].y > 0) {
            open[texel] = std::uint8_t(std::lround(255 * filtered(texel)));
            baked.push_back(texel);
        }
    }
    fillGutters(std::span(open), m_size, std::move(baked), job);
    return open;
}

/// The filter takes a texel's rays and its neighbours' together, which makes up the number asked for.
void TexelAccumulator::traceBatch(const JobControl& job)
{
    const int rays = std::max(1, m_posedScene.bakeSet.options.rays / 4);
    std::vector<Exposure> exposures(m_samplePoints.size());
    parallelFor(m_samplePoints.size(), 64, job, [&](std::size_t begin, std::size_t end) {
        expose(m_posedScene, std::span(m_samplePoints).subspan(begin, end - begin), rays, m_texels[begin].texel,
               std::span(exposures).subspan(begin));
    });
    for (std::size_t samplePoint = 0; samplePoint < m_samplePoints.size(); ++samplePoint) {
        if (!exposures[samplePoint].isBuried)
            m_sums[m_texels[samplePoint].texel] +=
                glm::vec2(exposures[samplePoint].open, 1) * m_texels[samplePoint].area;
    }
    m_samplePoints.clear();
    m_texels.clear();
}

float TexelAccumulator::filtered(std::uint32_t texel) const
{
    glm::vec2 sum(0);
    forEachNear(texel, m_size, [&](std::uint32_t near, float weight) {
        if (m_sums[near].y > 0)
            sum += glm::vec2(m_sums[near].x / m_sums[near].y, 1) * weight;
    });
    return sum.x / sum.y;
}

SharedImageFile encodeOcclusion(const Image<std::uint8_t>& open, std::string name, float strength)
{
    const auto weakened = [&](float value) { return std::lround(std::lerp(255.0F, value, strength)); };
    return shareImageFile(std::move(name), encodePng(transformImage<std::uint8_t>(open, weakened)));
}

} // namespace tessera::inline occlusion
