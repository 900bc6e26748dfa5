#include "base/attribute_view.h"
#include "mesh/edges.h"
#include "mesh/vertices.h"
#include "model/counts.h"
#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/peer_subdivider.h"
#include "support/random_mesh.h"
#include "support/surface_distance.h"

#include <tessera/error.h>
#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/sphere.h>

#include <QTest>

#include <random>

using namespace tessera;
using namespace tessera::test;

namespace {

constexpr Scheme allSchemes[] = {Scheme::Linear, Scheme::Curved, Scheme::Loop};

/// Position, UV, colour, morph offset and each bone's weight.
using Corner = std::vector<double>;

Corner cornerOf(const Mesh& mesh, std::uint32_t vertex)
{
    Corner corner = {mesh.positions[vertex].x, mesh.positions[vertex].y, mesh.positions[vertex].z};
    for (const Attribute* values :
         {mesh.find(attribute::texCoord), mesh.find(attribute::color), mesh.morphTargets[0].deltas.data()}) {
        for (std::size_t k = 0; k < values->components; ++k)
            corner.push_back(values->values[vertex * values->components + k]);
    }
    corner.resize(corner.size() + 6);
    for (const Influence& influence : influencesOf(mesh, vertex))
        corner[corner.size() - 6 + influence.bone] += influence.weight;
    return corner;
}

void splitPlainly(const Corner& a, const Corner& b, const Corner& c, int level, std::vector<Corner>& corners)
{
    if (level == 0) {
        corners.insert(corners.end(), {a, b, c});
        return;
    }
    const auto middle = [](Corner p, const Corner& q) {
        for (std::size_t k = 0; k < p.size(); ++k)
            p[k] = (p[k] + q[k]) / 2;
        return p;
    };
    splitPlainly(a, middle(a, b), middle(a, c), level - 1, corners);
    splitPlainly(middle(a, b), b, middle(b, c), level - 1, corners);
    splitPlainly(middle(a, b), middle(b, c), middle(a, c), level - 1, corners);
    splitPlainly(middle(b, c), c, middle(a, c), level - 1, corners);
}

double smallestAngle(const Mesh& mesh)
{
    double smallest = 4;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const Triangle at = cornersOf(mesh, triangle);
        for (int k = 0; k < 3; ++k)
            smallest = std::min(smallest, std::acos(glm::dot(glm::normalize(at[(k + 1) % 3] - at[k]),
                                                             glm::normalize(at[(k + 2) % 3] - at[k]))));
    }
    return smallest;
}

/// Each material becomes a shape that moves as it did, but the second has a skin that lists the joints backwards.
Model inTwoSkins(Model model)
{
    model.clips[0].channels.pop_back(); // the morph, which Loop's scheme smooths differently on each side
    model.shapes.push_back({"rest", {model.shapes[0].primitives[1]}});
    model.shapes[0].primitives.pop_back();
    Skin backwards = model.skins[0];
    std::ranges::reverse(backwards.joints);
    std::ranges::reverse(backwards.inverseBindMatrices);
    Mesh& mesh = model.shapes[1].primitives[0].mesh;
    for (Influence& influence : mesh.influences)
        influence.bone = std::uint32_t(backwards.joints.size()) - 1 - influence.bone;
    normalizeInfluences(mesh);
    model.skins.push_back(backwards);
    model.nodes.push_back({.shape = 1, .skin = 1});
    return model;
}

/// Without the rounding that skinning brings.
Mesh restingSurface(const Model& model)
{
    return posedSurface({.shapes = model.shapes});
}

} // namespace

class SubdivideTest : public QObject {
    Q_OBJECT

private slots:
    void linearEqualsAPlainRecursion()
    {
        for (unsigned seed = 0; seed < 7; ++seed) {
            const Mesh coarse = randomMesh(seed);
            const Mesh fine = subdivide(coarse, {.level = int(seed)});
            std::vector<Corner> expected;
            for (const glm::uvec3& triangle : coarse.triangles)
                splitPlainly(cornerOf(coarse, triangle.x), cornerOf(coarse, triangle.y), cornerOf(coarse, triangle.z),
                             int(seed), expected);
            QCOMPARE(3 * fine.triangles.size(), expected.size());
            double worst = 0;
            for (std::size_t side = 0; side < expected.size(); ++side) {
                const Corner actual = cornerOf(fine, startOf(fine.triangles, side));
                for (std::size_t k = 0; k < actual.size(); ++k)
                    worst = std::max(worst, std::abs(actual[k] - expected[side][k]));
            }
            VERIFY_BELOW(worst, 1e-6);
        }
    }

    void sharedVerticesStaySharedAndDirectionsStayUnit()
    {
        for (const Scheme scheme : allSchemes) {
            const Mesh fine = subdivide(randomMesh(2, true), {scheme, 2});
            const Topology topology = topologyByIndex(fine.triangles, fine.positions.size());
            QCOMPARE(topology.openEdges + topology.miswoundEdges + topology.unusedVertices, 0U);
            for (const glm::vec3& normal : viewAs<glm::vec3>(fine.find(attribute::normal)))
                VERIFY_NEAR(glm::length(normal), 1.0F, 1e-5);
            for (const glm::vec4& tangent : viewAs<glm::vec4>(fine.find(attribute::tangent)))
                VERIFY_NEAR(glm::vec2(glm::length(glm::vec3(tangent)), tangent.w), glm::vec2(1), 1e-5);
        }
    }

    void loopMatchesOpenSubdivOnClosedAndOpenMeshes()
    {
        for (unsigned seed = 0; seed < 6; ++seed) {
            const Mesh coarse = randomMesh(seed, true);
            const Mesh ours = subdivide(coarse, {Scheme::Loop, 1 + int(seed / 2)});
            const Mesh peers = subdivideWithPeer(coarse, Scheme::Loop, 1 + int(seed / 2));
            QCOMPARE(ours.positions.size(), peers.positions.size());
            VERIFY_BELOW(furthestFromAny(ours.positions, peers.positions), 3e-6);
            VERIFY_BELOW(furthestFromAny(peers.positions, ours.positions), 3e-6);
        }
    }

    void curvedKeepsOldVerticesAndRoundsOut()
    {
        const Mesh coarse = makeSphere({.base = SphereBase::Icosahedron, .frequency = 2});
        const Mesh fine = subdivide(coarse, {Scheme::Curved, 3});
        QVERIFY(std::equal(coarse.positions.begin(), coarse.positions.end(), fine.positions.begin()));
        for (const glm::vec3& position : fine.positions)
            VERIFY_NEAR(glm::length(position), 1.0F, 0.01); // flat, it would be 0.066
    }

    void noSchemeOpensACrackAtRestPosedOrMorphed()
    {
        for (unsigned seed = 0; seed < 30; ++seed) {
            const Model coarse = randomModel(seed);
            for (const Scheme scheme : allSchemes) {
                Model fine = subdivide(coarse, {scheme, 2});
                limitInfluences(fine, 2);
                QCOMPARE(countMeshes(fine).triangles, 16 * countMeshes(coarse).triangles);
                for (const double seconds : {0.0, 0.7})
                    QCOMPARE(topologyByPosition(posedSurface(fine, seconds)).openEdges,
                             4 * topologyByPosition(posedSurface(coarse, seconds)).openEdges);
            }
        }
    }

    void partsWithTheirOwnSkinsOrMorphsStayJoined()
    {
        for (unsigned seed = 6; seed < 30; seed += 6) {
            const Model model = inTwoSkins(randomModel(seed));
            const Mesh flat = restingSurface(subdivide(model, {Scheme::Linear, 2}));
            for (const Scheme scheme : allSchemes) {
                const Model fine = subdivide(model, {scheme, 2});
                const Mesh surface = restingSurface(fine);
                QCOMPARE(surface.triangles.size(), 16 * countMeshes(model).triangles);
                // It is still one torus, as a surface that had collapsed or torn would not be.
                const Topology topology = topologyByPosition(surface);
                const Topology before = topologyByPosition(restingSurface(model));
                QCOMPARE(topology.openEdges + topology.nonManifoldEdges + topology.miswoundEdges, 0U);
                QCOMPARE(topology.eulerCharacteristic, before.eulerCharacteristic);

                // Only the border may be held still to achieve that.
                const auto movedIn = [&](const Mesh& smooth, const Mesh& linear) {
                    double moved = 0;
                    for (std::size_t vertex = 0; vertex < linear.positions.size(); ++vertex)
                        moved += glm::distance(smooth.positions[vertex], linear.positions[vertex]) > 1e-3F;
                    return moved / double(linear.positions.size());
                };
                const auto inOneSkin = [&](Scheme any) {
                    return restingSurface(subdivide(randomModel(seed), {any, 2}));
                };
                if (scheme != Scheme::Linear) {
                    VERIFY_BELOW(0.5, movedIn(surface, flat));
                    VERIFY_BELOW(0.65 * movedIn(inOneSkin(scheme), inOneSkin(Scheme::Linear)), movedIn(surface, flat));
                }

                const Model statue = posed(fine, poseAt(fine, 0, 0.7));
                const Mesh& first = statue.shapes[0].primitives[0].mesh;
                Buffer<glm::vec3> border;
                const std::vector<EdgeFaults> faults = findEdgeFaults({.shapes = {statue.shapes[0]}});
                for (const glm::uvec2& edge : faults.at(0).open)
                    border.push_back(first.positions[edge.x]);
                VERIFY_BELOW(furthestFromAny(border, statue.shapes[1].primitives[0].mesh.positions), 1e-5);
            }
        }
    }

    void maxEdgeHoldsUnderAShear()
    {
        const Model model{.shapes = {{"", {{Mesh{{{0, 0, 0}, {1, 1, 0}, {0, 0, 1}}, {{0, 1, 2}}}}}}},
                          .nodes = {{.scale = {1, 10, 1}},
                                    {.parent = 0, .rotation = glm::angleAxis(0.785, glm::dvec3(0, 0, 1)), .shape = 0}}};
        const Mesh fine = posedSurface(subdivide(model, {.maxEdge = 11}));
        for (std::size_t side = 0; side < 3 * fine.triangles.size(); ++side)
            VERIFY_NEAR(fine.positions[startOf(fine.triangles, side)], fine.positions[endOf(fine.triangles, side)], 11);
    }

    void maxEdgeLeavesNoLongEdgeAndNoTJunction()
    {
        for (unsigned seed = 0; seed < 60; seed += 6) {
            const Model coarse = randomModel(seed);
            for (const Scheme scheme : {Scheme::Linear, Scheme::Curved}) {
                const Model fine = subdivide(coarse, {.scheme = scheme, .maxEdge = 0.8});
                QCOMPARE(topologyByPosition(posedSurface(fine, 0.7)).openEdges, 0U);
                const Mesh surface = posedSurface(fine);
                for (std::size_t side = 0; side < 3 * surface.triangles.size(); ++side)
                    VERIFY_NEAR(surface.positions[startOf(surface.triangles, side)],
                                surface.positions[endOf(surface.triangles, side)], 0.80001);
            }
        }
    }

    void maxEdgeSliversDoNotWorsenWithDepth()
    {
        const Mesh coarse = randomMesh(4, true);
        for (const double longest : {1.0, 0.3, 0.07})
            VERIFY_BELOW(smallestAngle(coarse) / 2, smallestAngle(subdivide(coarse, {.maxEdge = longest})));
        QCOMPARE(subdivide(coarse, {.maxEdge = 100}).triangles, coarse.triangles);
    }

    void maxEdgeOnSliversCostsOnlyAreaAndLength()
    {
        std::mt19937 engine(7);
        const auto within = [&](double low, double high) { return std::uniform_real_distribution(low, high)(engine); };
        for (int trial = 0; trial < 120; ++trial) {
            const auto length = float(within(10, 200));
            const auto height = float(length * std::exp(within(std::log(1e-3), std::log(0.125))));
            const auto apex = float(trial % 4 == 0 ? length : within(0, length));
            const Mesh coarse{.positions = {{0, 0, 0}, {length, 0, 0}, {apex, height, 0}, {length / 3, 0, height}},
                              .triangles = {{0, 1, 2}, {1, 0, 3}, {0, 2, 3}, {2, 1, 3}}};
            const Mesh fine = subdivide(coarse, {.maxEdge = 1});
            QVERIFY(topologyByIndex(fine.triangles, fine.positions.size()).isSphere());
            VERIFY_BELOW(smallestAngle(coarse) / 2, smallestAngle(fine));
            VERIFY_BELOW(fine.triangles.size(), 4 * 25 * length * (height + 1));
            double area = 0;
            for (const glm::uvec3& triangle : fine.triangles) {
                const Triangle corners = cornersOf(fine, triangle);
                area += glm::length(areaVector(corners));
                QVERIFY(std::max({glm::distance(corners[0], corners[1]), glm::distance(corners[1], corners[2]),
                                  glm::distance(corners[2], corners[0])}) <= 1);
            }
            for (const glm::uvec3& triangle : coarse.triangles)
                area -= glm::length(areaVector(cornersOf(coarse, triangle)));
            VERIFY_BELOW(std::abs(area), 1e-3 * length * height);
        }
    }

    void weldingNeverJoinsTwoCornersOfATriangle()
    {
        const Mesh mesh{.positions = {{0, 0, 0}, {0.01F, 0, 0}, {0, 1, 0}, {0.004F, 0, 0}, {0, 1.001F, 0}, {-1, 0, 0}},
                        .triangles = {{0, 1, 2}, {3, 4, 5}}};
        const Model model{.shapes = {{"pair", {{mesh}}}}};
        QVERIFY(!weldSeams(model) && !weldSeams(model, 0.0));
        Mesh expected = mesh;
        expected.positions[3] = mesh.positions[0];
        expected.positions[4] = mesh.positions[2];
        QVERIFY(weldSeams(model, 0.1).value_or(model).shapes[0].primitives[0].mesh == expected);
    }

    void poseErrorIsTheShiftThatLimitingCauses()
    {
        const Model exact = subdivide(randomModel(1), {.level = 2});
        Model limited = exact;
        const InfluenceReport report = limitInfluences(limited, 3);
        QCOMPARE(mostInfluences(limited), 3U);
        const Mesh before = posedSurface(exact, 1);
        const Mesh after = posedSurface(limited, 1);
        double furthest = 0;
        for (std::size_t vertex = 0; vertex < before.positions.size(); ++vertex)
            furthest = std::max<double>(furthest, glm::distance(before.positions[vertex], after.positions[vertex]));
        VERIFY_BELOW(0.01, furthest);
        VERIFY_NEAR(report.poseError, furthest, 1e-5);
    }

    void threadsChangeNothing()
    {
        for (const Scheme scheme : allSchemes)
            QVERIFY(subdivide(randomMesh(5), {scheme, 6}, {.threads = 1}) ==
                    subdivide(randomMesh(5), {scheme, 6}, {.threads = 4}));
    }

    void refusesWhatItCannotDo()
    {
        Mesh mesh = randomMesh(0);
        VERIFY_CONTAINS(thrown<LimitError>([&] { return subdivide(mesh, {.level = 40}); }), "100,000,000");
        VERIFY_CONTAINS(thrown<LimitError>([&] { return subdivide(mesh, {.maxEdge = 1e-9}); }), "100,000,000");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return subdivide(mesh, {.scheme = Scheme::Loop, .maxEdge = 1}); }),
                        "loop");
        std::stop_source stop;
        stop.request_stop();
        QCOMPARE(thrown<Cancelled>([&] { return subdivide(mesh, {}, {stop.get_token()}); }), "Cancelled");
        mesh.triangles[0].x = 9999;
        QVERIFY(!thrown<OptionError>([&] { return subdivide(mesh, {}); }).isEmpty());
    }
};

TESSERA_TEST(SubdivideTest)
#include "subdivide_test.moc"
