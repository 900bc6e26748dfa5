#pragma once

#include "bake/texel_walk.h"
#include "occlusion/posed_scene.h"

namespace tessera::inline occlusion {

/// Collects the visible samples of an image.
class TexelAccumulator {
public:
    /// The scene must outlive it.
    TexelAccumulator(const PosedScene& posedScene, int size)
        : m_posedScene(posedScene), m_size(size), m_sums(std::size_t(size) * size, glm::vec2(0))
    {
    }

    void add(const TexelSample& texel, double done, const JobControl& job);
    /// For a place that nothing shades.
    void addOpen(const TexelSample& texel) { m_sums[texel.texel] += texel.area; }
    Buffer<std::uint8_t> develop(const JobControl& job);

private:
    void traceBatch(const JobControl& job);
    [[nodiscard]] float filtered(std::uint32_t texel) const;

    const PosedScene& m_posedScene;
    int m_size;
    /// For each texel: the open area and the whole.
    Buffer<glm::vec2> m_sums;
    std::vector<SamplePoint> m_samplePoints;
    std::vector<TexelSample> m_texels;
};

/// At a strength from 0 to 1.
SharedImageFile encodeOcclusion(const Image<std::uint8_t>& open, std::string name, float strength);

} // namespace tessera::inline occlusion
