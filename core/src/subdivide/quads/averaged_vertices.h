#pragma once

#include "subdivide/quads/net.h"

namespace tessera::inline subdivision {

/// The vertices of a net's next level, each with the mean of the attributes, morph offsets and influences of its edge
/// or face. `coarse` has those of this level. Neither has positions or triangles.
Mesh averageVertices(const Mesh& coarse, const Net& net, const JobControl& job);

} // namespace tessera::inline subdivision
