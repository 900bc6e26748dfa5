#pragma once

#include "subdivide/relief/relief.h"

namespace tessera::inline subdivision {

/// How fine meshes were made. The refiner's vertices are exactly where it measured them. Those of a level have their
/// own positions and texture coordinates, and triangles so even that no edge is made hard.
enum class MadeBy { Level, Refiner };

/// Moves the vertices of each mesh of each group in turn, which come with their corners. Normals, tangents and morph
/// targets follow. Copies of vertices may be added at the end.
void displace(const Relief& relief, MadeBy madeBy, std::span<FineMesh> meshes, const JobControl& job);

struct ReliefReport {
    double loweredShare = 0;
    std::size_t crossedTriangles = 0;
    /// Whether the pattern has found no face, and the number from 1 of the first stamp that has found none.
    bool lacksFaces = false;
    std::size_t lostStamp = 0;
    /// The vertices that must stay where they are for the edges and the bores to keep their size.
    std::vector<glm::vec3> unmoved;
};

/// Of meshes that have been displaced.
ReliefReport reportOn(const Relief& relief, std::span<const FineMesh> meshes);

} // namespace tessera::inline subdivision
