#pragma once

#include <tessera/compare.h>
#include <tessera/job.h>
#include <tessera/model.h>

namespace tessera::inline measuring {

enum class Search {
    Whole,
    /// Some thousands of points, and all around the furthest of those. It takes about one pass over the triangles.
    Sampled,
};

/// The Hausdorff distance at rest between two valid models that have the same shapes, each where it shows largest.
/// It is 0 if either shows nothing.
double deviationOf(const Model& input, const Model& result, Search search, const JobControl& job);

/// compare(), through no more of the clips' moments than that.
Comparison compareInPoses(const Model& a, const Model& b, std::size_t mostMoments, std::uint64_t maxTriangles,
                          const JobControl& job);

inline constexpr std::size_t usualMoments = 8192;

} // namespace tessera::inline measuring
