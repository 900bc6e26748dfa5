#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "subdivide/surfaces/loop_limit.h"
#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/peer_subdivider.h"
#include "support/random_mesh.h"
#include "support/surface_distance.h"

#include <tessera/error.h>
#include <tessera/inspect.h>
#include <tessera/pose.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

namespace {

using Stop = ErrorReport::Stop;

Model modelOfOne(Mesh mesh)
{
    return {.shapes = {{.primitives = {{std::move(mesh)}}}}};
}

const Mesh& meshOf(const Model& model)
{
    return model.shapes[0].primitives[0].mesh;
}

/// A square tube along X with rings at 0, 1, 2 and 3. Between 1 and 2 it goes from its first bone to its last, which
/// the second of two clips bends. The bones between never move, and have a share of every vertex of those two rings.
Model elbow(std::uint32_t bones)
{
    Mesh tube{.influencesPerVertex = bones};
    for (std::uint32_t ring = 0; ring < 4; ++ring) {
        for (std::uint32_t k = 0; k < 4; ++k) {
            tube.positions.push_back({ring, k == 1 || k == 2 ? 0.3 : -0.3, k < 2 ? 0.3 : -0.3});
            for (std::uint32_t bone = 0; bone < bones; ++bone) {
                const bool isLast = bone + 1 == bones;
                const bool hasShare = ring < 2 ? !isLast && bone % 2 == 0 : isLast || bone % 2 == 1;
                tube.influences.push_back({bone, hasShare ? (isLast ? 0.5F : 1) : 0});
            }
            const std::uint32_t here = 4 * ring + k;
            const std::uint32_t next = 4 * ring + (k + 1) % 4;
            if (ring < 3) {
                tube.triangles.push_back({here, here + 4, next + 4});
                tube.triangles.push_back({here, next + 4, next});
            }
        }
    }
    normalizeInfluences(tube);
    Model model = modelOfOne(tube);
    model.nodes.resize(bones + 1);
    model.nodes[bones] = {.shape = 0, .skin = 0};
    Skin& skin = model.skins.emplace_back();
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        skin.joints.push_back(int(bone));
        skin.inverseBindMatrices.emplace_back(1);
    }
    for (const float sine : {0.01F, 0.5F}) {
        model.clips.push_back({.channels = {{.node = int(bones) - 1,
                                             .property = Channel::Property::Rotation,
                                             .times = {0, 1},
                                             .values = {0, 0, 0, 1, 0, 0, sine, std::sqrt(1 - sine * sine)}}}});
    }
    return model;
}

/// Through the last clip, if there is one.
double furthestInMotion(const Model& dense, const Model& model)
{
    const int clip = int(model.clips.size()) - 1;
    double furthest = 0;
    for (int quarters = clip < 0 ? 4 : 1; quarters <= 4; ++quarters)
        furthest = std::max(furthest, furthestVertex(dense, model, clip, quarters / 4.0));
    return furthest;
}

} // namespace

class AdaptiveTest : public QObject {
    Q_OBJECT

    static void addSchemes()
    {
        QTest::addColumn<Scheme>("scheme");
        QTest::newRow("linear") << Scheme::Linear;
        QTest::newRow("curved") << Scheme::Curved;
        QTest::newRow("loop") << Scheme::Loop;
    }

private slots:
    void loopLimitIsOpenSubdivs()
    {
        for (unsigned seed = 0; seed < 6; ++seed) {
            Mesh cage = lumpyBall(seed, seed < 3 ? 1 : 2);
            if (seed % 3 == 1)
                cage.triangles.resize(cage.triangles.size() - 2);
            const std::optional<double> angle = seed % 3 == 2 ? std::optional(50.0) : std::nullopt;
            WeldedSurface surface(std::array<const Mesh*, 1>{&cage});
            for (const glm::uvec2& edge : edgesFoldingBy(cage, angle.value_or(180)))
                surface.creases.raise(edge.x, edge.y, infinitelySharp);
            const LoopRules rules(surface, std::vector<bool>(cage.positions.size()));
            const LoopLimit limit(surface, rules, surface.positions, {});
            std::vector<glm::vec3> ours;
            for (std::size_t face = 0; face < cage.triangles.size(); ++face) {
                for (int j = 0; j <= 8; ++j) {
                    for (int i = 0; i + j <= 8; ++i)
                        ours.emplace_back(limit.valueAt(face, FacePoint(i, j) / 8.0F));
                }
            }
            // Where a crease ends, OpenSubdiv's limit is itself only near, and gets nearer with each level.
            VERIFY_BELOW(furthestFromAny(ours, loopPointsOfPeer(cage, angle ? 5 : 3,
                                                                edgesFoldingBy(cage, angle.value_or(180)), true)),
                         angle ? 1e-3 : 3e-6);
        }
    }

    void opensNoCrackAndLosesNothing_data() { addSchemes(); }
    void opensNoCrackAndLosesNothing()
    {
        QFETCH(Scheme, scheme);
        for (unsigned seed = 0; seed < 12; ++seed) {
            const Model coarse = randomModel(seed);
            const Model fine = subdivide(coarse, {.scheme = scheme, .budget = 700});
            validate(fine);
            VERIFY_AT_MOST(summarize(fine).triangles, 700);
            VERIFY_AT_MOST(690, summarize(fine).triangles);
            for (const double seconds : {0.0, 0.6}) {
                const Mesh before = posedSurface(coarse, seconds);
                const Mesh after = posedSurface(fine, seconds);
                // Each piece of a repeated triangle would count twice.
                if (seed % 5 != 0)
                    QCOMPARE(topologyByPosition(after).eulerCharacteristic,
                             topologyByPosition(before).eulerCharacteristic);
                QCOMPARE(topologyByPosition(after).openEdges == 0, topologyByPosition(before).openEdges == 0);
            }
            QCOMPARE(meshOf(fine).attributes.size(), meshOf(coarse).attributes.size());
            QCOMPARE(meshOf(fine).morphTargets.size(), meshOf(coarse).morphTargets.size());
            QVERIFY(meshOf(subdivide(coarse, {.scheme = scheme, .budget = 700}, {.threads = 1})) == meshOf(fine));
        }
    }

    void anyNumberOfThreadsGivesTheSameBytes()
    {
        // Large enough for a round of splits to be shared out.
        const Mesh ball = lumpyBall(5, 4);
        for (const Scheme scheme : {Scheme::Curved, Scheme::Loop, Scheme::CatmullClark}) {
            for (const SubdivideOptions& options :
                 {SubdivideOptions{.scheme = scheme, .budget = 4000}, {.scheme = scheme, .maxError = 0.01}}) {
                const Mesh alone = subdivide(ball, options, {.threads = 1});
                VERIFY_BELOW(2 * ball.triangles.size(), alone.triangles.size());
                for (const int threads : {2, 3})
                    QVERIFY(subdivide(ball, options, {.threads = threads}) == alone);
            }
        }
    }

    void newVerticesInheritFromTheirPlace()
    {
        Mesh ball = lumpyBall(1);
        std::ranges::copy(ball.positions, addAttribute<glm::vec3>(ball, "_FLAT").begin());
        const Mesh fine = subdivide(ball, {.scheme = Scheme::Loop, .budget = 500, .strength = 0.5});
        const Mesh full = subdivide(ball, {.scheme = Scheme::Loop, .level = 6});
        Mesh restored = fine;
        const auto flat = viewAs<glm::vec3>(fine.find("_FLAT"));
        for (std::size_t vertex = 0; vertex < flat.size(); ++vertex)
            restored.positions[vertex] = 2.0F * fine.positions[vertex] - flat[vertex];
        VERIFY_BELOW(furthestVertex(restored, full), 1e-3);
    }

    void reportedErrorIsTheDenseOne_data() { addSchemes(); }
    void reportedErrorIsTheDenseOne()
    {
        QFETCH(Scheme, scheme);
        for (unsigned seed = 0; seed < 3; ++seed) {
            const Model coarse = scheme == Scheme::Linear ? elbow(2 + 2 * seed) : modelOfOne(lumpyBall(seed, 2));

            const Model dense = subdivide(coarse, {.scheme = scheme, .level = 5});
            const Subdivision fine = subdivideAndMeasure(coarse, {.scheme = scheme, .maxError = 0.006});
            QCOMPARE(fine.error.stop, Stop::MaxError);
            VERIFY_AT_MOST(fine.error.maxError, 0.006);
            VERIFY_NEAR(furthestInMotion(dense, fine.model) / fine.error.maxError, 1.0, 0.15);

            // Loop's levels have their vertices off the surface, so the distance is taken both ways.
            const Subdivision level = subdivideAndMeasure(coarse, {.scheme = scheme, .level = 2});
            const double bothWays =
                std::max(furthestInMotion(dense, level.model), furthestInMotion(level.model, dense));
            VERIFY_NEAR(bothWays / level.error.maxError, 1.0, 0.15);
        }
    }

    void beatsLevelsAndKeepsItsAngles()
    {
        for (unsigned seed = 0; seed < 3; ++seed) {
            const Model coarse = modelOfOne(lumpyBall(seed, 2));
            const SubdivideOptions curved{.scheme = Scheme::Curved, .level = 2};
            const Model dense = subdivide(coarse, {.scheme = Scheme::Curved, .level = 5});
            const Model fine = subdivide(coarse, {.scheme = Scheme::Curved, .budget = 16 * 80});
            VERIFY_BELOW(1.5 * furthestVertex(dense, fine), furthestVertex(dense, subdivide(coarse, curved)));
            VERIFY_BELOW(firstPercentileAngle(coarse) / 2, firstPercentileAngle(fine));
        }
    }

    void linearRefinesOnlyTheJoint()
    {
        Model model = elbow(2);
        model.shapes.push_back(modelOfOne(lumpyBall(0)).shapes[0]);
        model.nodes.push_back({.parent = 1, .shape = 1});
        const Model fine = subdivide(model, {.budget = 320});
        QVERIFY(fine.shapes[1].primitives[0].mesh == lumpyBall(0));
        VERIFY_AT_MOST(298, meshOf(fine).triangles.size());
        // The triangles beside the joint are cut too, where they would otherwise become slivers.
        const auto added = std::span(meshOf(fine).positions).subspan(16);
        const auto isOffTheJoint = [](const glm::vec3& position) { return position.x < 1 || position.x > 2; };
        VERIFY_BELOW(std::ranges::count_if(added, isOffTheJoint), double(added.size()) / 10);
    }

    void aMorphTargetCountsAtFullWeight()
    {
        // A flat sheet, and a target that folds it.
        Mesh sheet{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.5, 0.5, 0}},
                   .triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}};
        const SubdivideOptions options{.scheme = Scheme::Loop, .maxError = 0.01};
        const std::size_t whenFlat = subdivide(sheet, options).triangles.size();
        sheet.morphTargets = {{{{"POSITION", 3, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2}}}}};
        const Deformation full{.morphWeights = {1}};
        const Mesh fine = subdivide(sheet, options);
        VERIFY_BELOW(2 * whenFlat, fine.triangles.size());
        VERIFY_BELOW(furthestVertex(deformed(subdivide(sheet, {.scheme = Scheme::Loop, .level = 6}), full),
                                    deformed(fine, full)),
                     0.0115);
    }

    void partsThatMeetAreCutAlike()
    {
        // The halves of a ball, each with an origin of its own.
        Model whole = modelOfOne(lumpyBall(2, 2));
        addMissingNormals(whole);
        const std::span<const glm::uvec3> triangles = meshOf(whole).triangles;
        Model halves{.shapes = {{.primitives = {{extractTriangles(meshOf(whole), triangles.first(33))}}},
                                {.primitives = {{extractTriangles(meshOf(whole), triangles.subspan(33))}}}},
                     .nodes = {{.shape = 0}, {.scale = glm::dvec3(2), .shape = 1}}};
        for (glm::vec3& position : halves.shapes[1].primitives[0].mesh.positions)
            position /= 2;
        for (const Scheme scheme : {Scheme::Curved, Scheme::Loop})
            QVERIFY(topologyByPosition(posedSurface(subdivide(halves, {.scheme = scheme, .budget = 900}))).isSphere());
    }

    void saysWhatStoppedIt()
    {
        const Model ball = modelOfOne(lumpyBall(0));
        const auto stopOf = [&](const SubdivideOptions& options) {
            return subdivideAndMeasure(ball, options).error.stop;
        };
        QCOMPARE(stopOf({.scheme = Scheme::Loop, .maxError = 0.1, .budget = 5000}), Stop::MaxError);
        QCOMPARE(stopOf({.scheme = Scheme::Loop, .maxError = 0.001, .budget = 100}), Stop::Budget);
        QCOMPARE(stopOf({.budget = 5000}), Stop::NoErrorLeft);
        QCOMPARE(summarize(subdivide(ball, {.budget = 5000})).triangles, 20);
    }

    void refusesEarlyAndCanBeCancelled()
    {
        const Model ball = modelOfOne(lumpyBall(0));
        VERIFY_CONTAINS(thrown<OptionError>([&] { return subdivide(ball, {.budget = 19}); }), "the 20 triangles");
        VERIFY_CONTAINS(thrown<LimitError>([&] { return subdivide(ball, {.maxTriangles = 99, .budget = 100}); }),
                        "limit is 99");
        VERIFY_CONTAINS(thrown<LimitError>([&] { return subdivide(ball, {.scheme = Scheme::Loop, .maxError = 1e-9}); }),
                        "precision");
        double progress = 0;
        const JobControl watched{.progress = [&](double done) { progress = done; }};
        VERIFY_CONTAINS(thrown<LimitError>([&] {
                            return subdivide(ball, {.scheme = Scheme::Loop, .maxTriangles = 100'000, .maxError = 1e-5},
                                             watched);
                        }),
                        "limit");
        VERIFY_BELOW(progress, 0.25);

        std::stop_source stop;
        const JobControl stopping{stop.get_token(), [&](double done) {
                                      progress = done;
                                      static_cast<void>(done > 0.16 && stop.request_stop());
                                  }};
        QCOMPARE(
            thrown<Cancelled>([&] { return subdivide(ball, {.scheme = Scheme::Loop, .budget = 200'000}, stopping); }),
            "Cancelled");
        VERIFY_BELOW(progress, 0.2);
    }

    void forecastsAnError()
    {
        const Model ball = modelOfOne(lumpyBall(0));
        const SubdivideOptions options{.scheme = Scheme::Curved, .maxError = 2e-4};
        VERIFY_NEAR(forecast(ball, options).triangles / double(summarize(subdivide(ball, options)).triangles), 1.0,
                    0.3);
    }
};

TESSERA_TEST(AdaptiveTest)
#include "adaptive_test.moc"
