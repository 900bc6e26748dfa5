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

/// The least value and the greatest. Throws OptionError if any is not finite.
glm::dvec2 rangeOf(const HeightMap& map);

} // namespace tessera::inline subdivision
