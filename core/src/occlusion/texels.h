#pragma once

#include "occlusion/sites.h"

#include <functional>

namespace tessera {

/// How an image is laid on some of a stage's meshes.
struct Layout {
    struct Sheet {
        const Cast::Member* member;
        std::span<const glm::vec2> texCoords;
        glm::mat3 transform{1};
        Wrap wrapU = Wrap::Repeat;
        Wrap wrapV = Wrap::Repeat;
    };
    std::vector<Sheet> sheets;
};

struct TexelSite {
    Site site;
    std::uint32_t texel;
    /// Of the surface that it stands for.
    float area;
};

/// Visits the middle of each texel on each triangle, and the middle of each triangle that has none of those. Where the
/// image repeats many times it skips texels, so the work is in proportion to the image and the triangles.
/// `visit` is also told the fraction done. Returns the share of the surface whose texels another place has too.
double forEachTexel(const Stage& stage, const Layout& layout, int size, const JobControl& job,
                    const std::function<void(const TexelSite&, double)>& visit);

} // namespace tessera
