#include "bench/subjects.h"

#include "mesh/normals.h"
#include "model/counts.h"
#include "support/block_figure.h"

#include <tessera/inspect.h>
#include <tessera/planet_tileset.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <QTemporaryDir>

namespace tessera::bench {

Mesh plainBall(int frequency)
{
    Mesh mesh = makeSphere({.base = SphereBase::Icosahedron, .method = SphereMethod::OnePass, .frequency = frequency});
    mesh.attributes.clear();
    return mesh;
}

Mesh hillyBall(int frequency)
{
    Mesh mesh = plainBall(frequency);
    for (glm::vec3& position : mesh.positions) {
        float height = 1;
        for (const float waves : {3.0F, 11.0F, 41.0F})
            height += 0.5F / waves * std::sin(waves * position.x + 1) * std::sin(waves * position.y) *
                      std::cos(waves * position.z);
        position *= height;
    }
    return mesh;
}

test::PeerCage plainTorus(std::uint32_t around)
{
    test::PeerCage cage = test::quadTorus(0, around, around / 2);
    return {std::move(cage.positions), std::move(cage.faces)};
}

Model skinnedFigure(double triangles)
{
    Model coarse = test::blockFigure();
    coarse.clips.clear();
    coarse.shapes[0].primitives[0].mesh.morphTargets.clear();
    double longest = 0.05;
    Model model;
    for (int attempt = 0; attempt < 5; ++attempt) {
        model = subdivide(coarse, {.scheme = Scheme::Curved, .maxEdge = longest});
        longest *= std::sqrt(double(countMeshes(model).triangles) / triangles);
    }
    limitInfluences(model, 4);
    return model;
}

double maxEdgeFor(const Model& model, double triangles)
{
    double longest = longestEdge(model) / 4;
    for (int attempt = 0; attempt < 6; ++attempt)
        longest *= std::sqrt(forecast(model, {.maxEdge = longest}).triangles / triangles);
    return longest;
}

bool sameSurface(const Mesh& a, const Mesh& b)
{
    const auto sums = [](const Mesh& mesh) {
        glm::dvec2 sum(0);
        for (const glm::uvec3& triangle : mesh.triangles) {
            const glm::dvec3 middle =
                mesh.positions[triangle.x] + mesh.positions[triangle.y] + mesh.positions[triangle.z];
            sum += glm::dvec2(glm::length(areaNormal(mesh.positions, triangle)), glm::dot(middle, middle));
        }
        return sum;
    };
    return a.triangles.size() == b.triangles.size() && glm::distance(sums(a) / sums(b), glm::dvec2(1)) < 1e-5;
}

std::uint64_t writeToyTileset(bool tenfold)
{
    const PlanetOptions toy = planetOptions(PlanetPreset::Toy);
    const PlanetTilesetOptions tileset{{{20, 10, tenfold ? 1200.0 : 200.0}}, 0.2, 0, 64};
    const QTemporaryDir folder;
    exportPlanetTileset(toy, tileset, folder.filePath("tileset.json").toStdString());
    return forecastPlanetTileset(toy, tileset).tiles;
}

} // namespace tessera::bench
