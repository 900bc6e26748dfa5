#pragma once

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

} // namespace tessera::inline measuring
