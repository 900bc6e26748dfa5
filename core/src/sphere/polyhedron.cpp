#include "sphere/polyhedron.h"

#include <algorithm>
#include <numbers>

namespace tessera {
namespace {

using Corners = std::array<std::uint32_t, 3>;

void joinSides(Polyhedron& solid)
{
    const auto sideAt = [&](std::size_t index) -> Polyhedron::Side& { return solid.faces[index / 3].sides[index % 3]; };
    for (std::size_t here = 0; here < 3 * solid.faces.size(); ++here) {
        for (std::size_t there = 0; there < 3 * solid.faces.size(); ++there) {
            if (there != here && sideAt(there).edge == sideAt(here).edge) {
                sideAt(here).faceThere = there / 3;
                sideAt(here).sideThere = there % 3;
            }
        }
    }
}

Polyhedron assemble(std::vector<glm::dvec3> corners, const std::vector<Corners>& faces)
{
    for (glm::dvec3& corner : corners)
        corner = glm::normalize(corner);
    const auto basis = [&](const Corners& face) {
        return glm::dmat3(corners[face[0]], corners[face[1]], corners[face[2]]);
    };

    Polyhedron solid{.corners = corners};
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (const Corners& face : faces) {
        Polyhedron::Face added{.corners = face, .fromFirst = basis(face) * glm::inverse(basis(faces[0]))};
        for (std::size_t k = 0; k < 3; ++k) {
            const auto opposite = std::ranges::find(edges, std::pair(face[(k + 1) % 3], face[k]));
            added.sides[k] = {std::uint32_t(opposite - edges.begin()), opposite == edges.end()};
            if (added.sides[k].forward)
                edges.emplace_back(face[k], face[(k + 1) % 3]);
        }
        solid.faces.push_back(added);
    }
    solid.edgeCount = std::uint32_t(edges.size());
    joinSides(solid);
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

} // namespace tessera
