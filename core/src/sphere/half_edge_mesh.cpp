#include "sphere/half_edge_mesh.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/polygon.h"
#include "sphere/construction.h"

#include <algorithm>
#include <utility>

namespace tessera::inline spheres {
namespace {

SphereFaces makeSphereTriangles(const SphereOptions& options, const JobControl& job)
{
    SphereOptions plain = options;
    plain.dual = false;
    plain.radius = 1;
    const auto construction = makeConstruction(plain, subJob(job, 0, 0.3));
    const double scale = construction->measure(withoutProgress(job)).scale(plain);
    Buffer<glm::vec3> directions(construction->vertexCount());
    construction->writeVertices(1, directions, directions, subJob(job, 0.3, 0.7));
    Buffer<glm::uvec3> triangles(std::size_t(countTriangles(plain)));
    construction->writeTriangles(triangles, subJob(job, 0.7, 1));

    SphereFaces sphere;
    sphere.points.reserve(directions.size());
    // Rounding leaves each a little off the sphere, which would tilt a small triangle's plane.
    for (const glm::vec3& direction : directions)
        sphere.points.push_back(glm::normalize(glm::dvec3(direction)) * scale);
    for (const glm::uvec3& triangle : triangles) {
        for (int k = 0; k < 3; ++k)
            sphere.faces.corners.push_back(triangle[k]);
        sphere.faces.starts.push_back(std::uint32_t(sphere.faces.corners.size()));
    }
    return sphere;
}

} // namespace

std::uint32_t HalfEdgeMesh::next(std::uint32_t halfEdge) const
{
    return halfEdge + 1 == faces.starts[faceOf[halfEdge] + 1] ? faces.starts[faceOf[halfEdge]] : halfEdge + 1;
}

HalfEdgeMesh::HalfEdgeMesh(SphereFaces sphere, const JobControl& job) : SphereFaces(std::move(sphere))
{
    const auto halfEdges = std::uint32_t(faces.corners.size());
    faceOf.resize(halfEdges);
    for (std::uint32_t face = 0; face < faces.size(); ++face)
        std::fill_n(&faceOf[faces.starts[face]], faces[face].size(), face);
    // The half-edges that leave each point are a linked list.
    Buffer<std::uint32_t> firstFrom(points.size(), none);
    Buffer<std::uint32_t> later(halfEdges);
    for (std::uint32_t halfEdge = 0; halfEdge < halfEdges; ++halfEdge)
        later[halfEdge] = std::exchange(firstFrom[faces.corners[halfEdge]], halfEdge);
    twins.resize(halfEdges);
    parallelForEach(halfEdges, job, [&](std::size_t halfEdge) {
        std::uint32_t back = firstFrom[faces.corners[next(std::uint32_t(halfEdge))]];
        while (back != none && faces.corners[next(back)] != faces.corners[halfEdge])
            back = later[back];
        twins[halfEdge] = back;
    });
}

SphereFaces makeSphereFaces(const SphereOptions& options, const JobControl& job)
{
    validate(options);
    SphereFaces sphere = makeSphereTriangles(options, subJob(job, 0, 0.3));
    if (options.dual)
        sphere = dualOf({std::move(sphere), subJob(job, 0.3, 0.5)}, subJob(job, 0.5, 0.7));
    if (options.dome < 1)
        sphere = cutAt({std::move(sphere), subJob(job, 0.7, 0.85)}, 1 - 2 * options.dome, subJob(job, 0.85, 1));
    return sphere;
}

Mesh meshOf(const SphereFaces& sphere, double radius, bool hasPolygons)
{
    Mesh mesh;
    mesh.positions.resize(sphere.points.size());
    const auto normals = addAttribute<glm::vec3>(mesh, attribute::normal);
    for (std::size_t point = 0; point < normals.size(); ++point) {
        mesh.positions[point] = sphere.points[point] * radius;
        normals[point] = glm::normalize(sphere.points[point]);
    }
    for (std::size_t face = 0; face < sphere.faces.size(); ++face) {
        addFan(sphere.faces[face], mesh.triangles);
        if (hasPolygons)
            mesh.polygonSizes.push_back(std::uint32_t(sphere.faces[face].size()));
    }
    return mesh;
}

} // namespace tessera::inline spheres
