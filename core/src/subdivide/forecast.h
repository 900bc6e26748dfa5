#pragma once

#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// Of one mesh of a group, for a level or a longest edge.
double forecastTriangles(const MeshGroup& group, std::size_t member, const SubdivideOptions& options);

struct DetailedForecast {
    Forecast size;
    /// In a binary file that holds every attribute, and for a skinned vertex at least four weights and their joints.
    double leastFileBytes = 0;
};

/// For a model and options that are known to be valid.
DetailedForecast forecastInDetail(const Model& model, const SubdivideOptions& options);

} // namespace tessera::inline subdivision
