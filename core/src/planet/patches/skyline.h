#pragma once

#include <tessera/planet_stream.h>

namespace tessera::planet {

/// For each leaf of a stream: whether nearer ones hide it, which from a valley is most of them.
/// With a `margin`, whether they hide its finer levels too.
std::vector<bool> findHidden(std::span<const TerrainPatch* const> patches, const glm::dvec3& eye, bool margin);

} // namespace tessera::planet
