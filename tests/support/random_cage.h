#pragma once

#include "support/peer_subdivider.h"

namespace tessera::test {

/// A bumpy torus of quads, with its texture coordinates cut along two seams and around one face.
PeerCage quadTorus(unsigned seed, std::uint32_t around, std::uint32_t across);

/// The same with triangles, hexagons, holes, and creases of many sharpnesses, or for Loop with triangles alone.
PeerCage randomCage(unsigned seed, Scheme scheme);

/// With a vertex for each texture coordinate.
Mesh meshOfCage(const PeerCage& cage);

} // namespace tessera::test
