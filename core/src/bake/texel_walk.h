#pragma once

#include "bake/sample_point.h"

#include <tessera/job.h>
#include <tessera/model.h>

#include <functional>

namespace tessera::inline baking {

/// Meshes that are laid end to end as one, which is about 1 across.
struct BakedSurface {
    std::span<const glm::vec3> positions;
    std::span<const glm::uvec3> triangles;
    /// A triangle for which it gives 0 is passed over.
    std::function<float(std::uint32_t)> areaOf;
};

/// How an image is laid on one of those meshes.
struct MappedMesh {
    /// The mesh's own, and the number of the first in the surface.
    std::span<const glm::uvec3> triangles;
    std::uint32_t firstTriangle;
    std::span<const glm::vec2> texCoords;
    glm::mat3 transform{1};
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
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
double forEachTexel(const BakedSurface& surface, std::span<const MappedMesh> meshes, int size, const JobControl& job,
                    const std::function<void(const TexelSample&, double)>& visit);

} // namespace tessera::inline baking
