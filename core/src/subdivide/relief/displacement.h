#pragma once

#include <tessera/displace.h>

namespace tessera::inline subdivision {

/// In degrees. Where no normals say, a fold up to this is a facet of something round, as on a cylinder of twelve sides.
/// A chamfer is more.
inline constexpr double facetAngle = 35;

/// Reads no texel. Throws OptionError.
void validate(const Displacement& displacement);

/// As given, or the default for that model.
double heightOf(const Displacement& displacement, const Model& model);

// Of the map and the stamps together: from the lowest value to the highest, and the furthest from not moving.
double spanOfValues(const Displacement& displacement);
double furthestValueOf(const Displacement& displacement);

/// How small a texel needs to be, in the model's units. It may be 0.
inline double finestTexelOf(const Displacement& displacement)
{
    return displacement.finestDetail.value_or(0) / 4;
}

/// With each texel the mean of those that it covers. The size is no larger than the map's.
HeightMap shrunk(const HeightMap& map, const glm::ivec2& size);

/// The least value and the greatest. Throws OptionError if any is not finite.
glm::dvec2 rangeOf(const HeightMap& map);

} // namespace tessera::inline subdivision
