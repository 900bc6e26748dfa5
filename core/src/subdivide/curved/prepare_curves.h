#pragma once

#include "subdivide/prepared_model.h"

namespace tessera::inline subdivision {

/// Finds the planes of each group, shades them flat, and sets MeshGroup::shapeNormals.
void prepareCurves(PreparedModel& prepared, const SubdivideOptions& options, const HasGuessedNormals& hasGuessedNormals,
                   const JobControl& job);

} // namespace tessera::inline subdivision
