#pragma once

#include <tessera/job.h>

#include <span>
#include <vector>

namespace tessera::inline occlusion {

/// The mean of some vectors, and the directions in which they differ most from it.
struct PrincipalComponents {
    using Vector = std::vector<float>;

    /// There is at least one sample. A direction whose root-mean-square part in the values is under `negligible` is
    /// left out, as is one that does not stand out from the noise. The time goes as the square of the number of
    /// samples.
    PrincipalComponents(std::vector<Vector> samples, std::size_t most, double negligible, const JobControl& job);

    /// How much of each direction brings the mean nearest to a vector.
    [[nodiscard]] std::vector<float> project(Vector vector) const;

    Vector mean;
    /// Orthonormal, and the most important first.
    std::vector<Vector> directions;
};

} // namespace tessera::inline occlusion
