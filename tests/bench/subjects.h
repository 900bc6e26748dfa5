#pragma once

#include "support/random_cage.h"

#include <tessera/model.h>

namespace tessera::bench {

/// An icosphere of 20 × frequency² triangles, with positions alone.
Mesh plainBall(int frequency);

/// The same with hills, large and small, as a scan has.
Mesh hillyBall(int frequency);

/// A torus of around² / 2 quads, with positions alone.
test::PeerCage plainTorus(std::uint32_t around);

/// The built-in figure, cut unevenly into about that many triangles, with normals, UVs, seams and four weights.
Model skinnedFigure(double triangles);

/// Whether two meshes have as many triangles, and the same area and sum of squared coordinates, in any order.
bool sameSurface(const Mesh& a, const Mesh& b);

/// The longest edge that gives about so many.
double maxEdgeFor(const Model& model, double triangles);

/// Of a region with about 500 tiles, or ten times as many, in a folder that is removed again. Returns how many.
std::uint64_t writeToyTileset(bool tenfold);

} // namespace tessera::bench
