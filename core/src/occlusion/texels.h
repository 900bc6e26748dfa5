#pragma once

#include "occlusion/sample_points.h"

#include <functional>

namespace tessera {

/// How an image is laid on some of a posed scene's meshes.
struct ImageMapping {
    struct Sheet {
        const BakeSet::Member* member;
        std::span<const glm::vec2> texCoords;
        glm::mat3 transform{1};
        Wrap wrapU = Wrap::Repeat;
        Wrap wrapV = Wrap::Repeat;
    };
    std::vector<Sheet> sheets;
};

struct TexelSample {
    SamplePoint samplePoint;
    std::uint32_t texel;
    /// Of the surface that it stands for.
    float area;
};

/// Visits the middle of each texel on each triangle, and the middle of each triangle that has none of those. Where the
/// image repeats many times it skips texels, so the work is in proportion to the image and the triangles.
/// `visit` is also told the fraction done. Returns the share of the surface whose texels another place has too.
double forEachTexel(const PosedScene& posedScene, const ImageMapping& imageMapping, int size, const JobControl& job,
                    const std::function<void(const TexelSample&, double)>& visit);

} // namespace tessera
