#include "sphere/network.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "sphere/construction.h"

#include <algorithm>
#include <utility>

namespace tessera {
namespace {

Network triangleNetwork(const SphereOptions& options, const JobControl& job)
{
    SphereOptions plain = options;
    plain.dual = false;
    plain.radius = 1;
    const auto construction = makeConstruction(plain, subJob(job, 0, 0.2));
    const double scale = construction->measure(withoutProgress(job)).scale(plain);
    Buffer<glm::vec3> directions(construction->vertexCount());
    construction->writeVertices(1, directions, directions, subJob(job, 0.2, 0.4));
    Buffer<glm::uvec3> triangles(std::size_t(countTriangles(plain)));
    construction->writeTriangles(triangles, subJob(job, 0.4, 0.6));

    Network network;
    network.points.reserve(directions.size());
    // Rounding leaves each a little off the sphere, which would tilt a small triangle's plane.
    for (const glm::vec3& direction : directions)
        network.points.push_back(glm::normalize(glm::dvec3(direction)) * scale);
    for (const glm::uvec3& triangle : triangles) {
        for (int k = 0; k < 3; ++k)
            network.faces.corners.push_back(triangle[k]);
        network.faces.starts.push_back(std::uint32_t(network.faces.corners.size()));
    }
    network.connect(subJob(job, 0.6, 1));
    return network;
}

} // namespace

std::uint32_t Network::next(std::uint32_t side) const
{
    return side + 1 == faces.starts[faceOf[side] + 1] ? faces.starts[faceOf[side]] : side + 1;
}

void Network::connect(const JobControl& job)
{
    const auto sides = std::uint32_t(faces.corners.size());
    faceOf.resize(sides);
    for (std::uint32_t face = 0; face < faces.size(); ++face)
        std::fill_n(&faceOf[faces.starts[face]], faces[face].size(), face);
    // The sides that leave each point are a linked list.
    Buffer<std::uint32_t> firstFrom(points.size(), none);
    Buffer<std::uint32_t> later(sides);
    for (std::uint32_t side = 0; side < sides; ++side)
        later[side] = std::exchange(firstFrom[faces.corners[side]], side);
    twins.resize(sides);
    parallelForEach(sides, job, [&](std::size_t side) {
        std::uint32_t back = firstFrom[faces.corners[next(std::uint32_t(side))]];
        while (back != none && faces.corners[next(back)] != faces.corners[side])
            back = later[back];
        twins[side] = back;
    });
}

Network makeNetwork(const SphereOptions& options, const JobControl& job)
{
    validate(options);
    Network network = triangleNetwork(options, subJob(job, 0, 0.4));
    if (options.dual)
        network = dualOf(network, subJob(job, 0.4, 0.7));
    return options.dome < 1 ? cutAt(network, 1 - 2 * options.dome, subJob(job, 0.7, 1)) : network;
}

Mesh meshOf(const Network& network, double radius, bool hasPolygons)
{
    Mesh mesh;
    mesh.positions.resize(network.points.size());
    const auto normals = addAttribute<glm::vec3>(mesh, attribute::normal);
    for (std::size_t point = 0; point < normals.size(); ++point) {
        mesh.positions[point] = network.points[point] * radius;
        normals[point] = glm::normalize(network.points[point]);
    }
    for (std::size_t face = 0; face < network.faces.size(); ++face) {
        const std::span<const std::uint32_t> corners = network.faces[face];
        for (std::size_t k = 2; k < corners.size(); ++k)
            mesh.triangles.push_back({corners[0], corners[k - 1], corners[k]});
        if (hasPolygons)
            mesh.polygonSizes.push_back(std::uint32_t(corners.size()));
    }
    return mesh;
}

} // namespace tessera
