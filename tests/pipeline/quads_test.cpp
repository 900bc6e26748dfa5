// Polygons, Catmull and Clark's scheme, and what it shares with Loop's.

#include "base/attribute_view.h"
#include "mesh/faces.h"
#include "mesh/normals.h"
#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/plain_occlusion.h"
#include "support/random_cage.h"
#include "support/random_mesh.h"
#include "support/surface_distance.h"

#include <tessera/error.h>
#include <tessera/inspect.h>
#include <tessera/pipeline.h>
#include <tessera/pose.h>

#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <random>
#include <set>

using namespace tessera;
using namespace tessera::test;

namespace {

constexpr Scheme catmullClark = Scheme::CatmullClark;

Model holding(Mesh mesh)
{
    return {.shapes = {{"cage", {{std::move(mesh)}}}}};
}

const Mesh& firstMesh(const Model& model)
{
    return model.shapes[0].primitives[0].mesh;
}

/// Each corner of each face as its position, then a third value, and then the middle of the face.
using CornerKey = std::array<glm::vec3, 3>;

template <class ValueAt>
std::vector<CornerKey> keysOf(std::span<const glm::vec3> positions, const Polygons& faces, const ValueAt& valueAt)
{
    std::vector<CornerKey> keys;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        glm::vec3 middle(0);
        for (const std::uint32_t vertex : faces[face])
            middle += positions[vertex] / float(faces[face].size());
        for (const std::uint32_t vertex : faces[face])
            keys.push_back({positions[vertex], valueAt(keys.size(), vertex), middle});
    }
    return keys;
}

/// The largest differences in position and in value between corners that correspond.
glm::vec2 compareCorners(const std::vector<CornerKey>& ours, std::vector<CornerKey> peers)
{
    const auto alongX = [](const CornerKey& key) { return key[2].x; };
    std::ranges::sort(peers, {}, alongX);
    glm::vec2 worst(ours.size() == peers.size() ? 0 : 1);
    for (const CornerKey& key : ours) {
        glm::vec2 nearest(1);
        for (auto other = std::ranges::lower_bound(peers, key[2].x - 1e-3F, {}, alongX);
             other != peers.end() && alongX(*other) < key[2].x + 1e-3F; ++other) {
            if (const float apart = std::max(glm::distance(key[0], (*other)[0]), glm::distance(key[2], (*other)[2]));
                apart < nearest.x)
                nearest = {apart, glm::distance(key[1], (*other)[1])};
        }
        worst = glm::max(worst, nearest);
    }
    return worst;
}

std::multiset<std::vector<std::array<float, 3>>> outlinesByPlace(const Mesh& mesh)
{
    std::multiset<std::vector<std::array<float, 3>>> outlines;
    const Polygons faces = polygonsOf(mesh);
    for (std::size_t face = 0; face < faces.size(); ++face) {
        std::vector<std::array<float, 3>> outline;
        for (const std::uint32_t vertex : faces[face])
            outline.push_back({mesh.positions[vertex].x, mesh.positions[vertex].y, mesh.positions[vertex].z});
        std::rotate(outline.begin(), std::ranges::min_element(outline), outline.end());
        outlines.insert(outline);
    }
    return outlines;
}

void giveEachFaceTheWholeImage(PeerCage& cage)
{
    cage.texCoords.clear();
    for (std::size_t face = 0; face < cage.faces.size(); ++face) {
        for (std::size_t k = 0; k < cage.faces[face].size(); ++k) {
            const auto angle = float((k + face) % cage.faces[face].size());
            cage.texCoordOfCorner[cage.texCoords.size()] = std::uint32_t(cage.texCoords.size());
            cage.texCoords.push_back({std::cos(angle), std::sin(angle)});
        }
    }
}

Mesh quadCube()
{
    Mesh cube = boxBetween(glm::vec3(-1), glm::vec3(1));
    cube.polygonSizes = Buffer<std::uint32_t>(6, 4);
    return cube;
}

} // namespace

class QuadsTest : public QObject {
    Q_OBJECT

    static void addSmoothingSchemes()
    {
        QTest::addColumn<Scheme>("scheme");
        QTest::newRow("catmull-clark") << catmullClark;
        QTest::newRow("loop") << Scheme::Loop;
    }

    [[nodiscard]] std::filesystem::path file(const char* name) const { return m_folder.filePath(name).toStdString(); }

    QTemporaryDir m_folder;

private slots:
    void positionsAndSmoothedUvsAreOpenSubdivs_data() { addSmoothingSchemes(); }
    void positionsAndSmoothedUvsAreOpenSubdivs()
    {
        QFETCH(Scheme, scheme);
        for (unsigned seed = 0; seed < 18; ++seed) {
            PeerCage cage = randomCage(seed, scheme);
            if (seed % 6 == 4)
                giveEachFaceTheWholeImage(cage);
            const int level = 1 + int(seed / 6);
            const PeerResult peer = smoothWithPeer(cage, scheme, level);
            const SubdivideOptions options{
                .scheme = scheme, .level = level, .smoothsTexCoords = true, .joinsTriangles = false};
            const Mesh ours = subdivide(meshOfCage(cage), options);
            const auto texCoords = viewAs<glm::vec2>(ours.find(attribute::texCoord));
            const glm::vec2 worst =
                compareCorners(keysOf(ours.positions, polygonsOf(ours),
                                      [&](std::size_t, std::size_t vertex) { return glm::vec3(texCoords[vertex], 0); }),
                               keysOf(peer.positions, peer.faces, [&](std::size_t corner, std::size_t) {
                                   return glm::vec3(peer.texCoords[corner], 0);
                               }));
            QVERIFY2(worst.x < 1e-5 && worst.y < 1e-5,
                     qPrintable(QString("seed %1: %2, %3").arg(seed).arg(worst.x).arg(worst.y)));
            QCOMPARE(forecast(holding(meshOfCage(cage)), options).triangles, double(ours.triangles.size()));
            QVERIFY(subdivide(meshOfCage(cage), options, {.threads = 1}) == ours);
        }
    }

    void limitPointsAreOpenSubdivs_data() { addSmoothingSchemes(); }
    void limitPointsAreOpenSubdivs()
    {
        QFETCH(Scheme, scheme);
        for (unsigned seed = 0; seed < 6; ++seed) {
            const PeerCage cage = randomCage(seed, scheme);
            const Buffer<glm::vec3> peers = smoothWithPeer(cage, scheme, 2, true).positions;
            const auto limitAt = [&](int level) {
                const Mesh mesh = subdivide(
                    meshOfCage(cage), {.scheme = scheme, .level = level, .atLimit = true, .joinsTriangles = false});
                return extractTriangles(mesh, mesh.triangles).positions;
            };
            VERIFY_BELOW(furthestFromAny(limitAt(2), peers), 1e-5);
            if (cage.creases.empty())
                VERIFY_BELOW(furthestFromAny(limitAt(0), peers), 1e-5);
        }
    }

    void normalsAreTheLimitSurfaces()
    {
        for (const unsigned seed : {0, 6, 12}) {
            PeerCage cage = randomCage(seed, catmullClark);
            // One hole gives borders, and no corner, at which there is no one normal.
            cage.faces.starts.resize(cage.faces.size());
            cage.faces.corners.resize(cage.faces.starts[cage.faces.size()]);
            cage.texCoords = {};
            const PeerResult peer = smoothWithPeer(cage, catmullClark, 1, true);
            const Mesh ours =
                subdivide(withGuessedNormals(meshOfCage(cage)), {.scheme = catmullClark, .atLimit = true});
            const auto normals = viewAs<glm::vec3>(ours.find(attribute::normal));
            const glm::vec2 worst =
                compareCorners(keysOf(ours.positions, polygonsOf(ours),
                                      [&](std::size_t, std::size_t vertex) { return normals[vertex]; }),
                               keysOf(peer.positions, peer.faces,
                                      [&](std::size_t, std::size_t vertex) { return peer.normals[vertex]; }));
            VERIFY_BELOW(worst.x, 1e-5);
            VERIFY_BELOW(worst.y, 1e-4);
        }
    }

    void finsAndTouchingCornersFollowOpenSubdiv()
    {
        PeerCage cage = quadTorus(1, 6, 4);
        cage.texCoords = {};
        for (const glm::vec3 position : {glm::vec3(5, 0, 1), {4, 4, 1}, {-2, 4, 1}, {0, 0, 4}, {1, 0, 4}})
            cage.positions.push_back(position);
        for (const std::vector<std::uint32_t>& face :
             {std::vector<std::uint32_t>{0, 1, 25, 24}, {1, 2, 26, 25}, {15, 27, 28}}) {
            std::ranges::for_each(face, [&](std::uint32_t vertex) { cage.faces.corners.push_back(vertex); });
            cage.faces.starts.push_back(std::uint32_t(cage.faces.corners.size()));
        }
        VERIFY_BELOW(furthestFromAny(subdivide(meshOfCage(cage), {.scheme = catmullClark, .level = 2}).positions,
                                     smoothWithPeer(cage, catmullClark, 2).positions),
                     1e-5);
    }

    void aCreaseAngleSharpensACubeByDegrees()
    {
        const auto reach = [](std::optional<double> angle, double sharpness) {
            const Mesh fine = subdivide(
                quadCube(), {.scheme = catmullClark, .level = 3, .creaseAngle = angle, .creaseSharpness = sharpness});
            return glm::length(
                std::ranges::max(fine.positions, {}, [](const glm::vec3& position) { return glm::length(position); }));
        };
        QCOMPARE(reach(45, infinitelySharp), std::sqrt(3.0F));
        QCOMPARE(reach(45, 0), reach(std::nullopt, infinitelySharp));
        QVERIFY(reach(45, 0) < reach(45, 0.5) && reach(45, 0.5) < reach(45, 2) && reach(45, 2) < std::sqrt(3.0F));
        const Mesh hard = subdivide(quadCube(), {.scheme = catmullClark, .level = 2, .creaseAngle = 45});
        for (const glm::vec3& normal : viewAs<glm::vec3>(hard.find(attribute::normal)))
            VERIFY_NEAR(std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z), 1.0F, 1e-5);
    }

    void opensNoCrackInAnyPoseAndLosesNothing()
    {
        for (unsigned seed = 0; seed < 12; ++seed) {
            const Model coarse = randomModel(seed);
            for (const SubdivideOptions& options :
                 {SubdivideOptions{.scheme = catmullClark, .level = 2, .smoothsTexCoords = true},
                  SubdivideOptions{.scheme = catmullClark, .budget = 400, .smoothsTexCoords = seed % 2 == 0}}) {
                const Model fine = subdivide(coarse, options);
                validate(fine);
                QCOMPARE(firstMesh(fine).attributes.size(), firstMesh(coarse).attributes.size());
                QCOMPARE(firstMesh(fine).morphTargets.size(), firstMesh(coarse).morphTargets.size());
                // A repeated triangle becomes a sheet of its own.
                for (const double seconds : {0.0, 0.6}) {
                    if (seed % 5 != 0)
                        QCOMPARE(topologyByPosition(posedSurface(fine, seconds)).eulerCharacteristic,
                                 topologyByPosition(posedSurface(coarse, seconds)).eulerCharacteristic);
                }
            }
        }
    }

    void attributesAndWeightsAreBilinearAndMorphsAreSmoothed()
    {
        Mesh cage = meshOfCage(randomCage(0, catmullClark));
        std::ranges::copy(cage.positions, addAttribute<glm::vec3>(cage, "_FLAT").begin());
        cage.morphTargets = {{{{"POSITION", 3, cage.find("_FLAT")->values}}}};
        cage.influencesPerVertex = 2;
        for (const glm::vec3& position : cage.positions) {
            cage.influences.push_back({0, 0.5F + position.x / 8});
            cage.influences.push_back({1, 0.5F - position.x / 8});
        }
        const Mesh fine = subdivide(cage, {.scheme = catmullClark, .level = 2});
        const Mesh flat = subdivide(cage, {.scheme = catmullClark, .level = 2, .strength = 0});
        for (std::size_t vertex = 0; vertex < fine.positions.size(); ++vertex) {
            VERIFY_NEAR(viewAs<glm::vec3>(fine.find("_FLAT"))[vertex], flat.positions[vertex], 1e-5);
            VERIFY_NEAR(fine.influences[2 * vertex].weight, 0.5F + flat.positions[vertex].x / 8, 1e-5);
            QVERIFY(morphOffset(fine, 0, vertex) == fine.positions[vertex]);
        }
    }

    void anErrorIsMetOnTheLimitSurface_data() { addSmoothingSchemes(); }
    void anErrorIsMetOnTheLimitSurface()
    {
        QFETCH(Scheme, scheme);
        for (const unsigned seed : {0, 1}) {
            const Model coarse = holding(meshOfCage(randomCage(seed, scheme)));
            const Model dense = subdivide(coarse, {.scheme = scheme, .level = 5, .atLimit = true});
            const Subdivision fine = subdivideAndMeasure(coarse, {.scheme = scheme, .maxError = 0.02});
            VERIFY_NEAR(furthestVertex(dense, fine.model) / fine.error.maxError, 1.0, 0.15);
            VERIFY_AT_MOST(fine.error.maxError, 0.02);
            VERIFY_BELOW(furthestVertex(extractTriangles(firstMesh(fine.model), firstMesh(fine.model).triangles),
                                        firstMesh(dense)),
                         0.003);
        }
    }

    void aLevelsErrorIsMeasuredToo()
    {
        const Model coarse = holding(meshOfCage(randomCage(0, catmullClark)));
        const Subdivision level = subdivideAndMeasure(coarse, {.scheme = catmullClark, .level = 2, .atLimit = true});
        VERIFY_NEAR(
            furthestVertex(subdivide(coarse, {.scheme = catmullClark, .level = 5, .atLimit = true}), level.model) /
                level.error.maxError,
            1.0, 0.2);
    }

    void aRepeatedOrTwoSidedFaceLiesOnTheSameSurface()
    {
        const SubdivideOptions options{.scheme = catmullClark, .level = 3, .atLimit = true};
        const Mesh plain = subdivide(quadCube(), options);
        for (const std::array<std::uint32_t, 4> again : {std::array{1U, 2U, 3U, 0U}, std::array{3U, 2U, 1U, 0U}}) {
            Mesh cube = quadCube();
            addFace(cube, again, {});
            const Subdivision fine = subdivideAndMeasure(holding(cube), options);
            QCOMPARE(furthestFromAny(firstMesh(fine.model).positions, plain.positions), 0);
            VERIFY_BELOW(fine.error.maxError, 0.03);
        }
    }

    void anUntouchedPartKeepsItsFacesAndItsBorderClosed()
    {
        const Mesh cube = quadCube();
        const std::span<const glm::uvec3> triangles = cube.triangles;
        Model model{.shapes = {{"lid", {{extractTriangles(cube, triangles.first(2))}}},
                               {"pot", {{extractTriangles(cube, triangles.subspan(2))}}}}};
        for (const SubdivideOptions& options :
             {SubdivideOptions{.scheme = catmullClark, .level = 3, .except = {"lid"}},
              SubdivideOptions{.scheme = catmullClark, .budget = 300, .except = {"lid"}}}) {
            const Model fine = subdivide(model, options);
            QVERIFY(firstMesh(fine) == firstMesh(model));
            QVERIFY(topologyByPosition(posedSurface(fine)).isSphere());
            if (!options.budget)
                QCOMPARE(forecast(model, options).triangles, double(summarize(fine).triangles));
            SubdivideOptions flat = options;
            flat.strength = 0;
            VERIFY_BELOW(subdivideAndMeasure(model, flat).error.maxError, 1e-5);
        }
    }

    void trianglesGetTheirQuadsBackInOrderOrShuffled()
    {
        const Mesh quads = subdivide(meshOfCage(randomCage(0, catmullClark)), {.scheme = catmullClark, .level = 2});
        Mesh triangles = quads;
        triangles.polygonSizes = {};
        const auto sharedWithQuads = [&] {
            const RefineResult joined =
                refine(holding(triangles), {.subdivision = {.scheme = catmullClark, .level = 0}});
            const auto original = outlinesByPlace(quads);
            const auto found = std::ranges::count_if(outlinesByPlace(firstMesh(joined.model)),
                                                     [&](const auto& outline) { return original.contains(outline); });
            return std::pair(double(found) / double(original.size()), joined.report.pairedTriangles);
        };
        QCOMPARE(sharedWithQuads(), std::pair(1.0, std::uint64_t{quads.triangles.size()}));
        std::ranges::shuffle(triangles.triangles, std::mt19937(1));
        VERIFY_BELOW(0.8, sharedWithQuads().first);
    }

    void trianglesAreNotJoinedAcrossASeamOrAHardEdge()
    {
        const auto paired = [](const Mesh& mesh) {
            return refine(holding(mesh), {.subdivision = {.scheme = catmullClark, .level = 0}}).report.pairedTriangles;
        };
        QCOMPARE(paired({{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 2, 3}}}), 2U);
        QCOMPARE(paired({{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {1, 1, 0}}, {{0, 1, 2}, {0, 4, 3}}}), 0U);
        QCOMPARE(paired({{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0.5, 0.5, 1}}, {{0, 1, 2}, {0, 2, 3}}}), 0U);
    }

    void concaveOutlinesSurviveTheirTrianglesAndAMirror()
    {
        Mesh comb{{{0, 0, 0}, {5, 0, 0}, {5, 2, 0}, {4, 2, 0}, {3, 1, 0}, {2, 2, 0}, {1, 1, 0}, {0, 2, 0}}};
        setPolygons(comb, {{4, 5, 6, 7, 0, 1, 2, 3}, {0, 8}});
        const auto stepsBy = [](const Mesh& mesh, std::uint32_t step) {
            const Polygons faces = polygonsOf(mesh);
            const auto skips = [&](std::uint32_t a, std::uint32_t b) { return b != (a + step) % 8; };
            return faces.size() == 1 && std::ranges::adjacent_find(faces.corners, skips) == faces.corners.end();
        };
        QVERIFY(stepsBy(comb, 1));
        QVERIFY(stepsBy(deformed(comb, {.world = glm::dmat4(glm::dmat3(-1))}), 7));
        // A program that knows nothing of polygons may change the triangles.
        comb.triangles.resize(4);
        QCOMPARE(polygonsOf(comb).size(), 4U);
        VERIFY_CONTAINS(thrown<OptionError>([&] { setPolygons(comb, {{0, 1, 9}, {0, 3}}); }), "out of range");
    }

    void objAndPlyKeepPolygonsForThisSchemeAlone()
    {
        const Model cage = holding(meshOfCage(randomCage(1, catmullClark)));
        for (const char* name : {"cage.obj", "cage.ply"}) {
            const auto through = [&](Scheme scheme) {
                writeModel(refine(cage, {.subdivision = {.scheme = scheme, .level = 0}}).model, file(name));
                return firstMesh(readModel(file(name)).model);
            };
            QVERIFY(outlinesByPlace(through(catmullClark)) == outlinesByPlace(firstMesh(cage)));
            QVERIFY(through(Scheme::Linear).polygonSizes.empty());
        }
        VERIFY_CONTAINS(writeModel(cage, file("cage.ply")).warnings.at(0).text().c_str(), "crease tags");
        writeModel(cage, file("cage.obj"));
        const SubdivideOptions options{.scheme = catmullClark, .level = 2};
        VERIFY_BELOW(furthestFromAny(firstMesh(subdivide(readModel(file("cage.obj")).model, options)).positions,
                                     firstMesh(subdivide(cage, options)).positions),
                     1e-5);
    }

    void aBadCreaseTagIsRefusedWithItsLineOrWarnedOf()
    {
        const auto readWith = [&](const char* tag) {
            std::ofstream(file("tag.obj")) << "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nt crease " << tag << "\n";
            return readModel(file("tag.obj"));
        };
        VERIFY_CONTAINS(readWith("2/1/0 1 3 1").warnings.at(0).text().c_str(), "on no edge are left out: 1 3");
        for (const char* tag : {"2/1/0 0 -1 1", "3/1/0 0 1 2 1", "2/1/0 0 1", "4000000000/1/0 0 1 1", "x"}) {
            VERIFY_CONTAINS(thrown<FileError>([&] { return readWith(tag); }).replace(m_folder.path(), ""), "5");
        }
    }
};

TESSERA_TEST(QuadsTest)
#include "quads_test.moc"
