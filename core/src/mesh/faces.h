#pragma once

#include "mesh/edges.h"
#include "mesh/vertices.h"

#include <tessera/job.h>
#include <tessera/mesh.h>

// A mesh's polygons and creases, which lie over its triangles.

namespace tessera::inline meshes {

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

/// Makes each half-edge at least as sharp as its edge is in `creases`, whose numbers `placeOf` gives for the vertices.
void addCreases(Mesh& mesh, const EdgeValues& creases, std::span<const std::uint32_t> placeOf);

/// Copies each vertex for every further value that its corners have, and returns each vertex's value. A corner whose
/// value is `unset` keeps its vertex.
template <class Value, class ValueAt>
Buffer<Value> splitVertices(Mesh& mesh, const Value& unset, const ValueAt& valueAt)
{
    Buffer<std::uint32_t> sources = identityMap(mesh.positions.size());
    Buffer<Value> values(sources.size(), unset);
    Buffer<std::uint32_t> nextCopy(sources.size(), 0);
    for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
        std::uint32_t& vertex = mesh.triangles[corner / 3][int(corner % 3)];
        const Value value = valueAt(corner);
        if (value == unset)
            continue;
        while (values[vertex] != unset && values[vertex] != value) {
            if (nextCopy[vertex] == 0) {
                nextCopy[vertex] = std::uint32_t(sources.size());
                sources.push_back(std::uint32_t(sources[vertex]));
                values.push_back(unset);
                nextCopy.push_back(0);
            }
            vertex = nextCopy[vertex];
        }
        values[vertex] = value;
    }
    if (sources.size() > mesh.positions.size()) {
        Mesh split = gatherVertices(mesh, sources);
        split.triangles = std::move(mesh.triangles);
        copyFaceMarks(mesh, split);
        mesh = std::move(split);
    }
    return values;
}

} // namespace tessera::inline meshes
