#include "sphere/polyhedron.h"

#include <map>
#include <numbers>

namespace tessera::inline spheres {
namespace {

using Corners = std::array<std::uint32_t, 3>;

Polyhedron assemble(std::vector<glm::dvec3> corners, const std::vector<Corners>& faces)
{
    for (glm::dvec3& corner : corners)
        corner = glm::normalize(corner);
    const auto basis = [&](const Corners& face) {
        return glm::dmat3(corners[face[0]], corners[face[1]], corners[face[2]]);
    };

    Polyhedron solid{.corners = corners};
    // By its start and end: the face and the corner of each half-edge that has been met.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<std::size_t, std::size_t>> met;
    for (std::size_t index = 0; index < faces.size(); ++index) {
        const Corners& face = faces[index];
        solid.faces.push_back({.corners = face, .fromFirst = basis(face) * glm::inverse(basis(faces[0]))});
        for (std::size_t k = 0; k < 3; ++k) {
            met[{face[k], face[(k + 1) % 3]}] = {index, k};
            if (const auto found = met.find({face[(k + 1) % 3], face[k]}); found != met.end()) {
                const auto [twinFace, twinCorner] = found->second;
                Polyhedron::HalfEdge& twin = solid.faces[twinFace].halfEdges[twinCorner];
                solid.faces[index].halfEdges[k] = {twin.edge, false, twinFace, twinCorner};
                twin = {twin.edge, true, index, k};
            } else {
                solid.faces[index].halfEdges[k].edge = solid.edgeCount++;
            }
        }
    }
    return solid;
}

Polyhedron octahedron()
{
    return assemble({{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
                    {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}, {5, 2, 1}, {5, 3, 2}, {5, 4, 3}, {5, 1, 4}});
}

Polyhedron icosahedron()
{
    // Ten corners zigzag round the equator, starting north of it at longitude 0; then the poles.
    std::vector<glm::dvec3> corners;
    std::vector<Corners> faces;
    for (std::uint32_t k = 0; k < 10; ++k) {
        const double longitude = k * std::numbers::pi / 5;
        const bool north = k % 2 == 0;
        const std::uint32_t between = (k + 1) % 10;
        const std::uint32_t next = (k + 2) % 10;
        corners.emplace_back(std::sin(longitude), north ? 0.5 : -0.5, std::cos(longitude));
        faces.push_back(north ? Corners{10, k, next} : Corners{11, next, k});
        faces.push_back(north ? Corners{between, next, k} : Corners{between, k, next});
    }
    corners.emplace_back(0, 1, 0);
    corners.emplace_back(0, -1, 0);
    return assemble(corners, faces);
}

// The poles are the middles of two edges, so every even frequency has a vertex at both.
Polyhedron tetrahedron()
{
    return assemble({{1, 1, 1}, {-1, 1, -1}, {-1, -1, 1}, {1, -1, -1}}, {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}});
}

// Each square is two triangles that start at their right angle. The first lies in the +Z face.
Polyhedron cube()
{
    std::vector<glm::dvec3> corners(8);
    for (int bits = 0; bits < 8; ++bits)
        corners[bits] = {bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1};
    const std::array<std::uint32_t, 4> squares[] = {{4, 5, 7, 6}, {1, 0, 2, 3}, {1, 3, 7, 5},
                                                    {4, 6, 2, 0}, {7, 3, 2, 6}, {1, 5, 4, 0}};
    std::vector<Corners> faces;
    for (const auto& [a, b, c, d] : squares) {
        faces.push_back({a, b, d});
        faces.push_back({c, d, b});
    }
    return assemble(corners, faces);
}

} // namespace

const Polyhedron& polyhedron(SphereBase base)
{
    static const std::array solids = {octahedron(), icosahedron(), tetrahedron(), cube()};
    return solids.at(std::size_t(base));
}

} // namespace tessera::inline spheres
