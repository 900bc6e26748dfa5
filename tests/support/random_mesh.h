#pragma once

#include <tessera/model.h>

namespace tessera::test {

/// A bumpy, skinned torus of a few dozen triangles, with normals, tangents, UVs, colours and a morph target.
/// It has UV seams and hard edges, and by its seed also holes, fins, and repeated and collapsed triangles.
Mesh randomMesh(unsigned seed, bool manifold = false);

/// An icosahedron, or with a frequency a finer sphere, stretched and with its vertices shaken. It has positions alone.
Mesh lumpyBall(unsigned seed, int frequency = 1);

/// The edges of a mesh without seams that fold by more than that many degrees.
std::vector<glm::uvec2> edgesFoldingBy(const Mesh& mesh, double degrees);

/// A randomMesh() in two materials, with six bones and a clip that moves and morphs it.
Model randomModel(unsigned seed);

/// Every placement's positions and triangles in one mesh, at a moment of the first clip if there is one.
Mesh posedSurface(const Model& model, double seconds = 0);

} // namespace tessera::test
