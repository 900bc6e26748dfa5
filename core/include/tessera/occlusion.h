#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

// Link with Tessera::occlusion.

namespace tessera {

struct OcclusionOptions {
    /// From each vertex.
    int rays = 256;
    /// Anything further away casts no shadow.
    std::optional<double> distance;
    /// The pose to bake in: a moment of one of the model's clips, or with −1 the bind pose.
    int clip = -1;
    double seconds = 0;

    bool operator==(const OcclusionOptions&) const = default;
};

/// Multiplies each vertex's colour, white if it has none, by the cosine-weighted fraction of its sky that is open.
/// A shape that is placed several times gets the mean. Throws OptionError.
void bakeOcclusion(Model& model, const OcclusionOptions& options = {}, const JobControl& job = {});

/// What bakeOcclusion() multiplies by: for each primitive of each shape in turn, a value for each vertex.
[[nodiscard]] std::vector<Buffer<float>> computeOcclusion(const Model& model, const OcclusionOptions& options = {},
                                                          const JobControl& job = {});

} // namespace tessera
