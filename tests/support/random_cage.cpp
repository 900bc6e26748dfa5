#include "support/random_cage.h"

#include "base/attribute_view.h"
#include "mesh/faces.h"

#include <numbers>
#include <random>

namespace tessera::test {

PeerCage quadTorus(unsigned seed, std::uint32_t around, std::uint32_t across)
{
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> shake(-0.6F / float(around), 0.6F / float(around));
    PeerCage cage;
    for (std::uint32_t vertex = 0; vertex < around * across; ++vertex) {
        const glm::vec2 angle = glm::vec2(glm::uvec2(vertex % around, vertex / around)) / glm::vec2(around, across) *
                                2.0F * std::numbers::pi_v<float>;
        const glm::vec3 spoke(std::cos(angle.x), std::sin(angle.x), 0);
        cage.positions.push_back(spoke * (2 + std::cos(angle.y)) +
                                 glm::vec3{shake(random), shake(random), std::sin(angle.y) + shake(random)});
    }
    for (std::uint32_t value = 0; value < (around + 1) * (across + 1); ++value)
        cage.texCoords.push_back(glm::vec2(glm::uvec2(value % (around + 1), value / (around + 1))) /
                                     glm::vec2(around, across) +
                                 shake(random) / 9);
    for (std::uint32_t face = 0; face < around * across; ++face) {
        for (const glm::uvec2 step : {glm::uvec2(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
            const glm::uvec2 at = glm::uvec2(face % around, face / around) + step;
            cage.faces.corners.push_back(at.x % around + at.y % across * around);
            const bool isIsland = face == around + 1;
            cage.texCoordOfCorner.push_back(isIsland ? std::uint32_t(cage.texCoords.size())
                                                     : at.x + at.y * (around + 1));
            if (isIsland)
                cage.texCoords.push_back(glm::vec2(step) / 8.0F + 1.5F);
        }
        cage.faces.starts.push_back(4 * face + 4);
    }
    return cage;
}

PeerCage randomCage(unsigned seed, Scheme scheme)
{
    constexpr std::uint32_t around = 7;
    const PeerCage quads = quadTorus(seed, around, 5);
    std::mt19937 random(seed);
    PeerCage cage{.positions = quads.positions, .texCoords = quads.texCoords};
    for (std::uint32_t face = 0; face < quads.faces.size(); ++face) {
        const auto add = [&](std::initializer_list<std::uint32_t> corners) {
            for (const std::uint32_t corner : corners) {
                cage.faces.corners.push_back(quads.faces.corners[4 * face + corner]);
                cage.texCoordOfCorner.push_back(quads.texCoordOfCorner[4 * face + corner]);
            }
            cage.faces.starts.push_back(std::uint32_t(cage.faces.corners.size()));
            if (seed % 3 > 0 && random() % 3 == 0) {
                const std::span<const std::uint32_t> added = cage.faces[cage.faces.size() - 1];
                const std::size_t side = random() % added.size();
                const glm::uvec2 edge(added[side], added[(side + 1) % added.size()]);
                if (std::ranges::count(cage.creases, glm::uvec2(edge.y, edge.x)) > 0)
                    return;
                cage.creases.push_back(edge);
                cage.sharpness.push_back(std::array{0.3F, 1.0F, 1.6F, 2.0F, infinitelySharp}[random() % 5]);
            }
        };
        const auto kind = random() % 10;
        if (kind == 0 && seed % 2 == 1)
            continue;
        if (kind < 3 || scheme == Scheme::Loop) {
            add({0, 1, 2});
            add({0, 2, 3});
        } else if (kind < 5 && face >= 2 * around && face / around % 2 == 0 && face % around + 1 < around) {
            // In every other row only. Two that met would leave a valence of 2, whose limit OpenSubdiv only guesses.
            add({0, 1, 5, 6, 2, 3});
            ++face;
        } else {
            add({0, 1, 2, 3});
        }
    }
    return cage;
}

Mesh meshOfCage(const PeerCage& cage)
{
    Mesh mesh{cage.positions};
    Polygons faces = cage.faces;
    std::vector<std::uint32_t> placeOf(cage.texCoords.empty() ? cage.positions.size() : cage.texCoords.size());
    if (!cage.texCoords.empty())
        faces.corners = cage.texCoordOfCorner;
    for (std::size_t corner = 0; corner < faces.corners.size(); ++corner)
        placeOf[faces.corners[corner]] = cage.faces.corners[corner];
    mesh.positions.resize(placeOf.size());
    std::ranges::transform(placeOf, mesh.positions.begin(), [&](std::uint32_t place) { return cage.positions[place]; });
    if (!cage.texCoords.empty())
        std::ranges::copy(cage.texCoords, addAttribute<glm::vec2>(mesh, attribute::texCoord).begin());
    setPolygons(mesh, faces);
    EdgeValues creases;
    for (std::size_t crease = 0; crease < cage.creases.size(); ++crease)
        creases.raise(cage.creases[crease].x, cage.creases[crease].y, cage.sharpness[crease]);
    addCreases(mesh, creases, placeOf);
    return mesh;
}

} // namespace tessera::test
