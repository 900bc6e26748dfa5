#pragma once

#include "mesh/edges.h"

#include <tessera/job.h>
#include <tessera/mesh.h>

// A mesh's polygons and creases, which lie over its triangles.

namespace tessera {

/// Whether it has any, and they fit its triangles.
bool hasPolygons(const Mesh& mesh);
bool hasCreases(const Mesh& mesh);

/// polygonsOf() for a mesh that is known to be valid.
Polygons outlinesOf(const Mesh& mesh);

/// Appends a face's triangles, and notes its size once any face has more than three corners.
void addFace(Mesh& mesh, std::span<const std::uint32_t> corners, const JobControl& job);

/// The same for many, whose corners follow each other.
void addFaces(Mesh& mesh, std::span<const std::uint32_t> corners, std::span<const std::uint32_t> sizes,
              const JobControl& job);

/// For a mesh that has been given the other's triangles, one for one.
void copyFaceMarks(const Mesh& from, Mesh& to);

/// Turns a triangle over, with its creases.
void flipTriangle(Mesh& mesh, std::size_t triangle);

/// By the mesh's own vertices.
EdgeValues creasesOf(const Mesh& mesh);

/// Makes each side at least as sharp as its edge is in `creases`, whose numbers `placeOf` gives for the vertices.
void addCreases(Mesh& mesh, const EdgeValues& creases, std::span<const std::uint32_t> placeOf);

} // namespace tessera
