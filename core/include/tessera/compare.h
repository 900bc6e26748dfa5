#pragma once

#include <tessera/diagnostic.h>
#include <tessera/job.h>
#include <tessera/model.h>

// How far surfaces are apart, as the nodes place and scale them. Hidden nodes are left out.

namespace tessera {

/// Both figures are two-sided: they count the way from each point of either surface to the nearest of the other.
struct Distance {
    /// The Hausdorff distance. It is that of a real point, and no other is more than 0.5% further, or a
    /// hundred-thousandth of the models' size.
    double max = 0;
    /// The root mean square, over points that are spread evenly on both surfaces.
    double rms = 0;
};

struct Comparison {
    Distance rest;
    /// At rest, through the clips that both models have, and with each morph target that both have at full weight.
    Distance posed;
    /// How many poses that was.
    std::size_t poses = 1;
    /// The pose of `posed.max`, such as "Run at 0.25 s" or "Smile". It is empty for the rest pose.
    std::string worstPose;
    /// They name the clips and morph targets that only one of the models has.
    Diagnostics warnings;
};

/// Returns how far two models are apart. Clips and morph targets are matched by name, or without one by their order.
/// Throws OptionError if a model is not valid or shows no triangle, and LimitError if one shows more than
/// `maxTriangles`.
[[nodiscard]] Comparison compare(const Model& a, const Model& b, const JobControl& job = {},
                                 std::uint64_t maxTriangles = defaultMaxTriangles);

/// Returns how far each triangle of a model is from another model at rest, judged by its corners and its middle. There
/// is a list for each primitive of each shape in turn. A shape counts where it shows largest, and is all 0 if it is
/// hidden. Throws OptionError if a model is not valid.
[[nodiscard]] std::vector<Buffer<float>> distancesOfTriangles(const Model& model, const Model& from,
                                                              const JobControl& job = {});

} // namespace tessera
