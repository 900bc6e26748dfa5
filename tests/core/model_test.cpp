#include "base/attribute_view.h"
#include "mesh/grouping.h"
#include "support/broken_models.h"
#include "support/check.h"
#include "support/mesh_checks.h"

#include <tessera/inspect.h>
#include <tessera/lod.h>
#include <tessera/pose.h>
#include <tessera/subdivide.h>

using namespace tessera;
using namespace tessera::test;

class ModelTest : public QObject {
    Q_OBJECT

private slots:
    void everyFunctionRefusesABrokenModel_data() { addBrokenModelRows(); }

    void everyFunctionRefusesABrokenModel()
    {
        QFETCH(Model, model);
        QFETCH(QString, place);
        QFETCH(FoundBy, foundBy);
        const Pose pose = poseAt(randomModel(6));
        const QString fault = thrown<OptionError>([&] { validate(model); });
        VERIFY_CONTAINS(fault, place);
        // What a function does not read, it lets pass.
        const QString message = foundBy <= FoundBy::Readers ? fault : QString();
        QCOMPARE(thrown<OptionError>([&] { return subdivide(model, {}); }), message);
        QCOMPARE(thrown<OptionError>([&] { return forecast(model, {}); }), message);
        QCOMPARE(thrown<OptionError>([&] { return limitInfluences(model, 1); }), message);
        QCOMPARE(thrown<OptionError>([&] { addMissingNormals(model); }), message);
        QCOMPARE(thrown<OptionError>([&] { return longestEdge(model); }), message);
        QCOMPARE(thrown<OptionError>([&] { return findEdgeFaults(model); }), message);
        QCOMPARE(thrown<OptionError>([&] { return posed(model, pose); }), message);
        const QString ofStructure = foundBy == FoundBy::All ? fault : QString();
        QCOMPARE(thrown<OptionError>([&] { return summarize(model); }), ofStructure);
        QCOMPARE(thrown<OptionError>([&] { return poseAt(model, 0, 0.5); }), ofStructure);
        QCOMPARE(thrown<OptionError>([&] { return poseShapes(model, pose); }), ofStructure);
    }

    void argumentsThatDoNotFitAreRefused()
    {
        const Model model = randomModel(6);
        Mesh mesh = model.shapes[0].primitives[0].mesh;
        VERIFY_CONTAINS(thrown<OptionError>([&] { return poseAt(model, 1); }), "no clip 1");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return poseAt(model, 0, NAN); }), "not a number");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return posed(model, Pose()); }), "each node");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return deformed(mesh, {.bones = {glm::dmat4(1)}}); }), "bone");
        VERIFY_CONTAINS(thrown<OptionError>([&] {
                            return extractTriangles(mesh, Buffer<glm::uvec3>{{0, 1, 999}});
                        }),
                        "range");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return chooseLevel({}, 1); }), "no levels");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return makeSphereLodChain({}, 31); }), "top level");
        mesh.influences.resize(1);
        VERIFY_CONTAINS(thrown<OptionError>([&] { return subdivide(mesh, {}); }), "influences");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return deformed(mesh, {}); }), "influences");
        VERIFY_CONTAINS(thrown<OptionError>([&] { normalizeInfluences(mesh); }), "influences");
    }

    void anArmPosesAsWorkedOutByHand()
    {
        // The elbow is at x = 1, and turns by a right angle about Z in two seconds. The morph lifts the hand along Z.
        const Mesh arm{.positions = {{0, 0, 0}, {2, 0, 0}, {3, 0, 0}},
                       .triangles = {{0, 1, 2}},
                       .morphTargets = {{{{"POSITION", 3, {0, 0, 0, 0, 0, 0, 0, 0, 4}}}}},
                       .influences = {{0, 1}, {0, 0}, {0, 0.5F}, {1, 0.5F}, {1, 1}, {0, 0}},
                       .influencesPerVertex = 2};
        glm::dmat4 fromElbow(1);
        fromElbow[3].x = -1;
        const float half = std::sqrt(0.5F);
        const Model model{.shapes = {{"arm", {{arm}}}},
                          .nodes = {{.translation = {0, 10, 0}},
                                    {.parent = 0, .translation = {1, 0, 0}},
                                    {.shape = 0, .skin = 0, .morphWeights = {0.25F}}},
                          .skins = {{{0, 1}, {glm::dmat4(1), fromElbow}}},
                          .clips = {{"bend",
                                     {{.node = 1,
                                       .property = Channel::Property::Rotation,
                                       .times = {0, 2},
                                       .values = {0, 0, 0, 1, 0, 0, half, half}}}}}};
        QCOMPARE(duration(model.clips[0]), 2.0);
        for (const double seconds : {-1.0, 0.5, 2.0, 9.0}) {
            const double angle = glm::radians(45 * std::clamp(seconds, 0.0, 2.0));
            const glm::vec3 forearm(std::cos(angle), std::sin(angle), 0);
            const Model statue = posed(model, poseAt(model, 0, seconds));
            const Mesh& mesh = statue.shapes.at(0).primitives.at(0).mesh;
            VERIFY_NEAR(mesh.positions[0], glm::vec3(0, 10, 0), 1e-6);
            VERIFY_NEAR(mesh.positions[1], glm::vec3(1.5, 10, 0) + 0.5F * forearm, 1e-6);
            VERIFY_NEAR(mesh.positions[2], glm::vec3(1, 10, 1) + 2.0F * forearm, 1e-6);
            QVERIFY(statue.nodes.empty() && statue.skins.empty() && statue.clips.empty());
            QVERIFY(mesh.influences.empty() && mesh.morphTargets.empty());
        }
    }

    void forecastOfALevelIsExact()
    {
        for (unsigned seed = 0; seed < 12; ++seed) {
            const Model model = randomModel(seed);
            const SubdivideOptions options{Scheme(seed % 3), int(seed % 4)};
            const ModelSummary made = summarize(subdivide(model, options));
            QCOMPARE(forecast(model, options).triangles, double(made.triangles));
            QCOMPARE(forecast(model, options).vertices, double(made.vertices));
        }
    }

    void edgeFaultsAreThoseOfTheJoinedSurface()
    {
        for (unsigned seed = 1; seed < 5; ++seed) {
            const Model model = randomModel(seed);
            const Topology expected = topologyByPosition(posedSurface({.shapes = model.shapes}));
            std::size_t open = 0;
            std::size_t nonManifold = 0;
            for (const EdgeFaults& faults : findEdgeFaults(model)) {
                open += faults.open.size();
                nonManifold += faults.nonManifold.size();
            }
            VERIFY_BELOW(0, open);
            QCOMPARE(open, expected.openEdges);
            QCOMPARE(nonManifold, expected.nonManifoldEdges);
        }
    }

    void groupsAreThoseOfAMapWhateverTheHash()
    {
        std::mt19937 engine(3);
        for (const std::size_t count : {0, 1, 2, 255, 256, 257, 1000}) {
            std::vector<std::uint64_t> keys(count);
            std::ranges::generate(keys, [&] { return engine() % (count + 1); });
            // The first gives every item one slot, and a tag of all ones.
            for (const std::uint64_t spread : {0ULL, 1ULL << 60, 0x9e3779b97f4a7c15ULL}) {
                const auto hash = [&](std::size_t item) { return ~(keys[item] * spread); };
                const Groups groups =
                    groupEqual(count, hash, [&](std::size_t a, std::size_t b) { return keys[a] == keys[b]; });
                std::map<std::uint64_t, std::uint32_t> numbers;
                for (std::size_t item = 0; item < count; ++item)
                    QCOMPARE(groups.groupOf[item], numbers.try_emplace(keys[item], numbers.size()).first->second);
            }
        }
    }

    void influencesAreSortedMergedAndScaled()
    {
        Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}},
                  .influences = {{7, 1}, {2, 2}, {7, 5}, {3, 0}, {4, -1}, {5, 0}},
                  .influencesPerVertex = 3};
        normalizeInfluences(mesh);
        QCOMPARE(mesh.influencesPerVertex, 2U);
        QVERIFY((mesh.influences == Buffer<Influence>{{2, 0.25F}, {7, 0.75F}, {0, 1}, {0, 0}}));
    }

    void missingNormalsAreAddedAndOthersKept()
    {
        const Mesh ball = makeSphere({.frequency = 16});
        Mesh bare = ball;
        bare.attributes.clear();
        Model model{.shapes = {{"bare", {{bare}}}, {"given", {{randomMesh(1)}}}}};
        addMissingNormals(model);
        const Mesh& shaded = model.shapes[0].primitives[0].mesh;
        QCOMPARE(shaded.positions.size(), ball.positions.size());
        for (std::size_t vertex = 0; vertex < shaded.positions.size(); ++vertex)
            VERIFY_NEAR(viewAs<glm::vec3>(shaded.find(attribute::normal))[vertex], shaded.positions[vertex], 0.02);
        QVERIFY(model.shapes[1].primitives[0].mesh == randomMesh(1));
    }
};

TESSERA_TEST(ModelTest)
#include "model_test.moc"
