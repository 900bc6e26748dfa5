#pragma once

#include <tessera/subdivide.h>

namespace tessera {

/// Throws OptionError if the options are out of range or contradict each other.
void checkSubdivideOptions(const SubdivideOptions& options);

/// The size of what subdivide() would make. Exact for a level, and an estimate for a longest edge.
struct Forecast {
    double triangles = 0;
    double vertices = 0;
    double bytes = 0;
    /// In glTF, where a skinned vertex has at least four weights and their joints.
    double leastFileBytes = 0;
};

/// Takes time in proportion to the input, whatever the output.
Forecast forecast(const Model& model, const SubdivideOptions& options);

/// As the nodes scale it.
double longestEdge(const Model& model);

} // namespace tessera
