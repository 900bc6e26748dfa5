#include "measure/deviation.h"
#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"
#include "support/relief_kit.h"
#include "support/surface_distance.h"

#include <tessera/compare.h>
#include <tessera/inspect.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

class CompareTest : public QObject {
    Q_OBJECT

    /// From the origin to (width, 1), at that height.
    static Model sheet(float width = 1, float z = 0)
    {
        Model model = modelOf({{{0, 0, z}, {width, 0, z}, {width, 1, z}, {0, 1, z}}, {{0, 1, 2}, {0, 2, 3}}});
        model.nodes = {{.shape = 0}};
        return model;
    }

    static Model rising(const std::string& clip, float height)
    {
        Model model = sheet();
        model.clips = {{clip, {{.times = {0, 0.5F, 1}, .values = {0, 0, 0, 0, 0, height, 0, 0, 0}}}}};
        return model;
    }

    static void addLift(Model& model, const std::string& name, float height)
    {
        model.shapes[0].primitives[0].mesh.morphTargets.push_back(
            {{{"POSITION", 3, {0, 0, height, 0, 0, height, 0, 0, height, 0, 0, height}}}, name});
    }

    static Model loose(const std::vector<glm::vec3>& corners)
    {
        Mesh mesh;
        for (const glm::vec3& corner : corners)
            mesh.positions.push_back(corner);
        for (std::uint32_t first = 0; first < corners.size(); first += 3)
            mesh.triangles.push_back({first, first + 1, first + 2});
        return modelOf(mesh);
    }

    static int crossingsOf(const Model& model) { return int(countCrossings(model).value_or(9999)); }

    static int crossingsWithFloor(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c)
    {
        return crossingsOf(loose({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, a, b, c}));
    }

private slots:
    void parallelSheetsAreTheirGapApart()
    {
        const Comparison found = compare(sheet(), sheet(1, 0.25F));
        VERIFY_NEAR(found.rest.max, 0.25, 1e-6);
        VERIFY_NEAR(found.rest.rms, 0.25, 1e-6);
        QCOMPARE(found.posed.max, found.rest.max);
        QCOMPARE(found.poses, 1U);
        QVERIFY(found.worstPose.empty() && found.warnings.empty());
    }

    void whatEitherModelLacksCounts()
    {
        // A quarter of the points lie on the overhang, where the mean square is a third.
        for (const Distance& found : {compare(sheet(), sheet(2)).rest, compare(sheet(2), sheet()).rest}) {
            VERIFY_NEAR(found.max, 1.0, 0.005);
            VERIFY_NEAR(found.rms, std::sqrt(1.0 / 12), 0.003);
        }
    }

    void theFurthestPointMayBeInsideAFace()
    {
        // Only the tips of an acute triangle, whose furthest point is then the centre of the circle through them.
        const std::vector<glm::vec3> corners = {{5, 0, 0}, {-3, 4, 0}, {0, -5, 0}};
        std::vector<glm::vec3> tips;
        for (const glm::vec3& tip : corners) {
            for (const glm::vec3& corner : corners)
                tips.push_back(glm::mix(tip, corner, 1e-4F));
        }
        const double found = compare(loose(corners), loose(tips)).rest.max;
        VERIFY_BELOW(found, 5);
        VERIFY_BELOW(4.998 / 1.005, found);
    }

    void randomBallsAgreeWithAPlainSearchEitherWayRound()
    {
        for (unsigned seed = 1; seed <= 2; ++seed) {
            const Mesh a = lumpyBall(seed);
            const Mesh b = lumpyBall(seed + 10, 2);
            const double plain =
                std::max(furthestVertex(subdivide(a, {.level = 5}), b), furthestVertex(subdivide(b, {.level = 4}), a));
            const Distance found = compare(modelOf(a), modelOf(b)).rest;
            VERIFY_BELOW(plain, 1.0051 * found.max);
            VERIFY_BELOW(found.max, 1.05 * plain);
            const Distance reversed = compare(modelOf(b), modelOf(a)).rest;
            VERIFY_NEAR(reversed.max, found.max, 0.005 * found.max);
            VERIFY_NEAR(reversed.rms, found.rms, 0.005 * found.rms);
        }
    }

    void oneSurfaceCutInTwoWaysIsNoDistanceApart()
    {
        const Model ball = modelOf(lumpyBall(3));
        VERIFY_BELOW(compare(subdivide(ball, {.level = 2}), subdivide(ball, {.maxEdge = 0.4})).rest.max, 1e-5);
    }

    void nodesPlaceAndHideFarFromTheOriginToo()
    {
        Model a = sheet();
        Model b = sheet(1, 0.001F);
        a.nodes[0].translation = b.nodes[0].translation = {6e6, -3e7, 1e8};
        a.nodes[0].scale = b.nodes[0].scale = glm::dvec3(2);
        b.nodes.push_back({.shape = 0, .visible = false});
        VERIFY_NEAR(compare(a, b).rest.max, 0.002, 1e-6);
    }

    void clipsAreMatchedByName()
    {
        Model higher = rising("Idle", 9);
        higher.clips.push_back(rising("Jump", 3).clips[0]);
        const Comparison found = compare(rising("Jump", 1), higher);
        VERIFY_BELOW(found.rest.max, 1e-6);
        VERIFY_NEAR(found.posed.max, 2.0, 1e-5);
        QCOMPARE(found.worstPose, "Jump at 0.50 s");
        QCOMPARE(found.warnings.size(), 1U);
        VERIFY_CONTAINS(found.warnings[0].text().c_str(), QRegularExpression("second model.*clips.*Idle"));
        VERIFY_NEAR(compare(rising("", 1), rising("", 1.5F)).posed.max, 0.5, 1e-5);
    }

    void morphTargetsAreMatchedByName()
    {
        Model a = sheet();
        Model b = sheet();
        addLift(a, "Blink", 9);
        addLift(a, "Smile", 1);
        addLift(b, "Smile", 1.75F);
        const Comparison found = compare(a, b);
        VERIFY_NEAR(found.posed.max, 0.75, 1e-5);
        QCOMPARE(found.poses, 2U);
        QCOMPARE(found.worstPose, "Smile");
        QCOMPARE(found.warnings.size(), 1U);
        VERIFY_CONTAINS(found.warnings[0].text().c_str(), QRegularExpression("first model.*morph targets.*Blink"));
    }

    void skinnedFiguresDoNotDependOnTheThreads()
    {
        const Model coarse = randomModel(6);
        const Model fine = subdivide(coarse, {Scheme::Curved, 1});
        const Comparison one = compare(coarse, fine, {.threads = 1});
        const Comparison three = compare(coarse, fine, {.threads = 3});
        QVERIFY(one.rest.max == three.rest.max && one.rest.rms == three.rest.rms);
        QVERIFY(one.posed.max == three.posed.max && one.posed.rms == three.posed.rms);
        QCOMPARE(one.worstPose, three.worstPose);
        VERIFY_BELOW(furthestVertex(fine, coarse, 0, 0), 1.0051 * one.posed.max);
    }

    void itCanBeCancelledAndRefusesWhatItCannotMeasure()
    {
        std::stop_source stop;
        const JobControl job{stop.get_token(), [&](double) { stop.request_stop(); }};
        QCOMPARE(thrown<Cancelled>([&] { return compare(rising("", 1), rising("", 2), job); }), "Cancelled");
        Model hidden = sheet();
        hidden.nodes[0].visible = false;
        VERIFY_CONTAINS(thrown<OptionError>([&] { return compare({}, sheet()); }), "first model shows no triangle");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return compare(sheet(), hidden); }), "second model shows no");
        VERIFY_CONTAINS(thrown<LimitError>([&] { return compare(sheet(), sheet(), {}, 1); }), "first model");
    }

    void eachTriangleHasTheDistanceOfItsFurthestCorner()
    {
        const Model model = loose({{0, 0, 1}, {1, 0, 2}, {0, 1, 1}, {0, 0, 0}, {1, 0, 0}, {0, 1, -0.5F}});
        const std::vector<Buffer<float>> distances = distancesOfTriangles(model, sheet());
        QCOMPARE(distances.size(), 1U);
        VERIFY_NEAR(distances[0][0], 2.0F, 1e-6);
        VERIFY_NEAR(distances[0][1], 0.5F, 1e-6);
    }

    void aSampledDeviationIsCloseToTheWhole()
    {
        for (const Scheme scheme : {Scheme::Curved, Scheme::Loop}) {
            const Model coarse = modelOf(lumpyBall(4, 4));
            const Model fine = subdivide(coarse, {scheme, 3});
            VERIFY_BELOW(10'000, summarize(fine).triangles);
            const double whole = deviationOf(coarse, fine, Search::Whole, {});
            const double sampled = deviationOf(coarse, fine, Search::Sampled, {});
            VERIFY_BELOW(0.95 * whole, sampled);
            VERIFY_BELOW(sampled, 1.0051 * whole);
        }
    }

    void theDeviationOfAShapeIsWhereItIsLargest()
    {
        Model low = sheet();
        Model high = sheet(1, 0.25F);
        for (const glm::dvec2 scales : {glm::dvec2(1, 10), {10, 1}}) {
            low.nodes =
                high.nodes = {{.scale = glm::dvec3(scales.x), .shape = 0}, {.scale = glm::dvec3(scales.y), .shape = 0}};
            VERIFY_NEAR(deviationOf(low, high, Search::Whole, {}), 2.5, 1e-5);
        }
    }

    void everyRoundingSchemeKeepsWithinTheLargestDeviation()
    {
        const Mesh ball = lumpyBall(2);
        constexpr double limit = 0.02;
        for (const Scheme scheme : {Scheme::Curved, Scheme::Loop, Scheme::CatmullClark}) {
            for (SubdivideOptions options : {SubdivideOptions{scheme, 2}, {.scheme = scheme, .budget = 400}}) {
                VERIFY_BELOW(2 * limit, furthestVertex(subdivide(ball, options), ball));
                options.maxDeviation = limit;
                const Mesh fine = subdivide(ball, options);
                const double found =
                    std::max(furthestVertex(fine, ball), furthestVertex(subdivide(ball, {.level = 3}), fine));
                VERIFY_AT_MOST(found, limit);
                VERIFY_BELOW(limit / 2, found);
            }
        }
    }

    void aSpikeIsHeldWhileTheRestIsSmoothedInFull()
    {
        Mesh ball = makeSphere({.base = SphereBase::Icosahedron, .frequency = 8});
        *std::ranges::max_element(ball.positions, {}, [](const glm::vec3& at) { return at.z; }) *= 2.0F;
        constexpr double limit = 0.05;
        const Mesh full = subdivide(ball, {Scheme::Loop, 1});
        const Mesh held = subdivide(ball, {.scheme = Scheme::Loop, .level = 1, .maxDeviation = limit});
        VERIFY_BELOW(2 * limit, furthestVertex(ball, full));
        VERIFY_AT_MOST(std::max(furthestVertex(ball, held), furthestVertex(held, ball)), limit);
        QCOMPARE(held.positions.size(), full.positions.size());
        for (std::size_t vertex = 0; vertex < full.positions.size(); ++vertex) {
            if (full.positions[vertex].z < 0)
                VERIFY_NEAR(held.positions[vertex], full.positions[vertex], 1e-6);
        }
    }

    void partsThatShareAnOpenBorderStayClosedWhenOneIsHeldMore()
    {
        const std::vector<glm::vec3> rim = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
        std::vector<glm::vec3> tall;
        std::vector<glm::vec3> shallow;
        for (std::size_t k = 0; k < 4; ++k) {
            tall.insert(tall.end(), {rim[k], rim[(k + 1) % 4], {0, 0, 5}});
            shallow.insert(shallow.end(), {rim[(k + 1) % 4], rim[k], {0, 0, -0.2F}});
        }
        const Model halves{.shapes = {loose(tall).shapes[0], loose(shallow).shapes[0]}};
        std::vector<glm::vec3> corners;
        for (const Shape& shape : subdivide(halves, {.scheme = Scheme::Loop, .level = 2, .maxDeviation = 0.1}).shapes) {
            const Mesh& mesh = shape.primitives[0].mesh;
            for (const glm::uvec3& triangle : mesh.triangles)
                corners.insert(corners.end(),
                               {mesh.positions[triangle.x], mesh.positions[triangle.y], mesh.positions[triangle.z]});
        }
        QVERIFY(topologyByPosition(loose(corners).shapes[0].primitives[0].mesh).isSphere());
    }

    void onlyTrianglesThatPassThroughEachOtherCross()
    {
        QCOMPARE(crossingsWithFloor({1, 1, -1}, {1, 1, 1}, {2, 1, 1}), 1);
        QCOMPARE(crossingsWithFloor({0, 0, 0}, {1, 1, 1}, {1, 1, -1}), 1);   // from a shared corner
        QCOMPARE(crossingsWithFloor({3, 3, -1}, {3, 3, 1}, {4, 3, 1}), 0);   // beside it
        QCOMPARE(crossingsWithFloor({1, 1, 0}, {1, 1, 1}, {2, 1, 1}), 0);    // on a tip
        QCOMPARE(crossingsWithFloor({1, 1, 0}, {2, 1, 0}, {2, 1, 1}), 0);    // on a side
        QCOMPARE(crossingsWithFloor({1, 1, 0}, {5, 1, 0}, {1, 5, 0}), 0);    // in its plane
        QCOMPARE(crossingsWithFloor({4, 0, 0}, {0, 0, 0}, {1, 1, 0.1F}), 0); // on a shared edge
        QCOMPARE(crossingsOf(subdivide(modelOf(lumpyBall(1, 2)), {.level = 2})), 0);
    }

    void everyBladeOfOneCombCrossesEveryBladeOfAnother()
    {
        std::vector<glm::vec3> corners;
        for (int blade = 0; blade < 12; ++blade) {
            corners.insert(corners.end(), {{blade, -50, -1}, {blade, 50, -1}, {blade, 0, 9}});
            corners.insert(corners.end(), {{-50, blade, -2}, {50, blade, -2}, {0, blade, 8}});
        }
        Model combs = loose(corners);
        QCOMPARE(crossingsOf(combs), 144);
        combs.nodes = {{.shape = 0}, {.translation = {0, 0, 20}, .shape = 0}, {.shape = 0, .visible = false}};
        QCOMPARE(crossingsOf(combs), 288);
    }
};

TESSERA_TEST(CompareTest)
#include "compare_test.moc"
