#include "mesh/normals.h"
#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/peer_subdivider.h"
#include "support/random_mesh.h"
#include "support/surface_distance.h"

#include <tessera/error.h>
#include <tessera/inspect.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

namespace {

Mesh flatShaded(const Mesh& mesh)
{
    Buffer<glm::vec3> normals;
    for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side)
        normals.push_back(glm::normalize(areaVector(cornersOf(mesh, mesh.triangles[side / 3]))));
    return withCornerNormals(mesh, normals);
}

/// A cube whose normals point away from its centre.
Mesh smoothShadedCube()
{
    Mesh cube{.triangles = {{0, 2, 1},
                            {1, 2, 3},
                            {4, 5, 6},
                            {5, 7, 6},
                            {0, 1, 4},
                            {1, 5, 4},
                            {2, 6, 3},
                            {3, 6, 7},
                            {0, 4, 2},
                            {2, 4, 6},
                            {1, 3, 5},
                            {3, 7, 5}}};
    for (int corner = 0; corner < 8; ++corner)
        cube.positions.push_back(glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0F - 1.0F);
    std::ranges::transform(cube.positions, addAttribute<glm::vec3>(cube, attribute::normal).begin(),
                           [](const glm::vec3& position) { return glm::normalize(position); });
    return cube;
}

/// A closed ball in three parts, of which the last has an origin of its own.
Model ballInParts(unsigned seed)
{
    const Mesh ball = withGuessedNormals(lumpyBall(seed, 2));
    const std::span<const glm::uvec3> triangles = ball.triangles;
    Model model{.shapes = {{"Torso",
                            {{extractTriangles(ball, triangles.first(25)), 0},
                             {extractTriangles(ball, triangles.subspan(25, 30)), 1}}},
                           {"Sphere.001", {{extractTriangles(ball, triangles.subspan(55)), 1}}}},
                .nodes = {{.name = "Body", .shape = 0}, {.name = "Héad", .scale = glm::dvec3(2), .shape = 1}},
                .materials = {{"steel"}, {"skin"}}};
    for (glm::vec3& position : model.shapes[1].primitives[0].mesh.positions)
        position /= 2;
    return model;
}

std::vector<SubdivideOptions> everyWayOfRefining(const SubdivideOptions& common)
{
    std::vector<SubdivideOptions> ways;
    for (const Scheme scheme : {Scheme::Curved, Scheme::Loop}) {
        SubdivideOptions options = common;
        options.scheme = scheme;
        for (options.level = 1; options.level <= 3; ++options.level)
            ways.push_back(options);
        ways.emplace_back(options).budget = 600;
        if (scheme != Scheme::Loop)
            ways.emplace_back(options).maxEdge = 0.15;
    }
    return ways;
}

} // namespace

class ArtistControlsTest : public QObject {
    Q_OBJECT

private slots:
    void aCreaseAngleRoundsWhatIsFlatShaded()
    {
        const Mesh ball = lumpyBall(0, 2);
        const Mesh faceted = flatShaded(ball);
        VERIFY_BELOW(furthestVertex(subdivide(faceted, {.scheme = Scheme::Curved, .level = 2}), ball), 1e-6);
        const Mesh rounded = subdivide(faceted, {.scheme = Scheme::Curved, .level = 2, .creaseAngle = 179});
        VERIFY_BELOW(0.03, furthestVertex(rounded, ball));
        QVERIFY(topologyByIndex(rounded.triangles, rounded.positions.size()).isSphere());
    }

    void aCreaseAngleKeepsTheEdgesOfWhatIsSmoothShaded()
    {
        const Mesh cube = smoothShadedCube();
        for (SubdivideOptions options : everyWayOfRefining({})) {
            VERIFY_BELOW(0.1, furthestVertex(subdivide(cube, options), cube));
            options.creaseAngle = 60;
            const Mesh kept = subdivide(cube, options);
            VERIFY_BELOW(furthestVertex(kept, cube), 1e-6);
            QVERIFY(topologyByPosition(kept).isSphere());
            for (const glm::vec3& normal : viewAs<glm::vec3>(kept.find(attribute::normal)))
                VERIFY_NEAR(std::abs(normal.x + normal.y + normal.z), 1.0F, 1e-3);
        }
    }

    void loopsCreasesAreOpenSubdivs()
    {
        for (unsigned seed = 0; seed < 8; ++seed) {
            Mesh cage = lumpyBall(seed, 2);
            cage.triangles.resize(cage.triangles.size() - seed % 2);
            const double angle = 25 + 4 * seed;
            const std::vector<glm::uvec2> creases = edgesFoldingBy(cage, angle);
            QVERIFY(!creases.empty());
            const Mesh fine = subdivide(cage, {.scheme = Scheme::Loop, .level = 2, .creaseAngle = angle});
            VERIFY_BELOW(furthestFromAny(fine.positions, loopPointsOfPeer(cage, 2, creases, false)), 2e-6);
        }
    }

    void strengthBlendsFromFlatToTheSurface()
    {
        const Mesh coarse = randomMesh(3);
        const Mesh flat = subdivide(coarse, {.level = 2});
        for (const Scheme scheme : {Scheme::Curved, Scheme::Loop}) {
            const Mesh full = subdivide(coarse, {.scheme = scheme, .level = 2});
            for (const float strength : {0.0F, 0.25F, 1.5F}) {
                const Mesh part = subdivide(coarse, {.scheme = scheme, .level = 2, .strength = strength});
                for (std::size_t vertex = 0; vertex < part.positions.size(); ++vertex)
                    VERIFY_NEAR(part.positions[vertex],
                                glm::mix(flat.positions[vertex], full.positions[vertex], strength), 1e-5);
            }
        }
    }

    void patternsMatchNodesMeshesAndMaterials()
    {
        const Model model = ballInParts(0);
        const auto chosen = [&](const std::vector<std::string>& only, const std::vector<std::string>& except) {
            QString marks;
            for (const bool isChosen : chooseParts(model, only, except))
                marks += isChosen ? 'x' : '-';
            return marks;
        };
        QCOMPARE(chosen({"body"}, {}), "xx-");
        QCOMPARE(chosen({"*.0?1", "STEEL"}, {}), "x-x");
        QCOMPARE(chosen({"skin"}, {"H?ad"}), "-x-");
        QCOMPARE(chosen({}, {"#2"}), "x-x");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return chosen({}, {"bod"}); }),
                        "Body, Torso, steel, skin, Héad, Sphere.001");
        const std::vector<Part> parts = listParts(model);
        QCOMPARE(chosen({parts[0].pattern}, {}) + chosen({parts[1].pattern}, {}) + chosen({parts[2].pattern}, {}),
                 "x---x---x");
    }

    void untouchedPartsStayAsTheyAreAndClosed()
    {
        for (unsigned seed = 0; seed < 6; ++seed) {
            const Model coarse = ballInParts(seed);
            const Part spared = listParts(coarse)[seed % 3];
            const auto meshIn = [&](const Model& model) {
                return model.shapes[spared.shape].primitives[spared.primitive].mesh;
            };
            for (const SubdivideOptions& options : everyWayOfRefining(
                     {.creaseAngle = seed < 3 ? std::nullopt : std::optional(40.0), .except = {spared.pattern}})) {
                const Model fine = subdivide(coarse, options);
                QVERIFY(meshIn(fine) == meshIn(coarse));
                VERIFY_BELOW(150, summarize(fine).triangles);
                QVERIFY(topologyByPosition(posedSurface(fine)).isSphere());
                if (!options.budget && !options.maxEdge)
                    QCOMPARE(forecast(coarse, options).triangles, double(summarize(fine).triangles));
            }
        }
    }
};

TESSERA_TEST(ArtistControlsTest)
#include "artist_controls_test.moc"
