#pragma once

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// limitInfluences() for a model that is known to be valid. It also drops each weight below `least`, unless it is its
/// vertex's largest.
InfluenceReport limitInfluencesOfValid(Model& model, std::size_t most, float least, const JobControl& job);

} // namespace tessera::inline subdivision
