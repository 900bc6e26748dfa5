#pragma once

#include "subdivide/prepared_model.h"

namespace tessera::inline subdivision {

/// Makes anew the normals of the chosen meshes that point into the surface or disagree wildly with it, and returns how
/// many. Foliage is often given such normals on purpose. With `sparesFoliage`, if they are most of a cut-out's, or all
/// point one way, they go on shading it, and are replaced only for its shape.
std::uint64_t repairNormals(PreparedModel& prepared, bool sparesFoliage, const JobControl& job);

/// Calls keepShading() for each chosen mesh that has a normal map, which first gets tangents if it has none.
void keepShadingUnderMaps(PreparedModel& prepared, const HasGuessedNormals& hasGuessedNormals);

} // namespace tessera::inline subdivision
