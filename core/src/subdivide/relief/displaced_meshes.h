#pragma once

#include "subdivide/relief/relief.h"

namespace tessera::inline subdivision {

/// How fine meshes were made. The refiner's vertices are exactly where it measured them. Those of a level have their
/// own positions and texture coordinates, and triangles so even that no edge is made hard.
enum class MadeBy { Level, Refiner };

/// Moves the vertices of each mesh of each group in turn, which come with their corners. Normals, tangents and morph
/// targets follow. Copies of vertices may be added at the end.
void displace(const Relief& relief, MadeBy madeBy, std::span<FineMesh> meshes, const JobControl& job);

} // namespace tessera::inline subdivision
