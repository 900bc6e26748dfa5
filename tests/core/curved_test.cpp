#include "support/check.h"
#include "support/relief_kit.h"
#include "support/smoothing_checks.h"
#include "support/surface_distance.h"

#include <tessera/inspect.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <QTest>
#include <set>

using namespace tessera;
using namespace tessera::test;

class CurvedTest : public QObject {
    Q_OBJECT

    /// Counter-clockwise from above.
    using Outline = std::vector<glm::dvec2>;
    struct Ring {
        Outline outline;
        double z = 0;
    };

    /// Joins rings of as many points, from the bottom up. Points in one place become one vertex.
    static Mesh loft(const std::vector<Ring>& rings)
    {
        Mesh mesh;
        const auto vertexAt = [&](std::size_t ring, std::size_t k) {
            const glm::vec3 position(rings[ring].outline[k % rings[ring].outline.size()], rings[ring].z);
            const auto index = std::size_t(std::ranges::find(mesh.positions, position) - mesh.positions.begin());
            if (index == mesh.positions.size())
                mesh.positions.push_back(position);
            return std::uint32_t(index);
        };
        for (std::size_t ring = 0; ring + 1 < rings.size(); ++ring) {
            for (std::size_t k = 0; k < rings[ring].outline.size(); ++k) {
                const glm::uvec4 quad{vertexAt(ring, k), vertexAt(ring, k + 1), vertexAt(ring + 1, k + 1),
                                      vertexAt(ring + 1, k)};
                for (const glm::uvec3 triangle : {glm::uvec3(quad), {quad.x, quad.z, quad.w}}) {
                    if (triangle.x != triangle.y && triangle.y != triangle.z && triangle.z != triangle.x)
                        mesh.triangles.push_back(triangle);
                }
            }
        }
        return mesh;
    }

    static Outline polygon(int sides, double radius, double turn = 0)
    {
        Outline outline;
        for (int k = 0; k < sides; ++k) {
            const double angle = 2 * std::numbers::pi * k / sides + turn;
            // Adding 0 leaves no −0.
            outline.push_back(radius * glm::dvec2(std::cos(angle), std::sin(angle)) + 0.0);
        }
        return outline;
    }

    /// The profile is of radii and heights.
    static Mesh lathe(int sides, const std::vector<glm::dvec2>& profile)
    {
        std::vector<Ring> rings;
        rings.reserve(profile.size());
        for (const glm::dvec2& point : profile)
            rings.push_back({polygon(sides, point.x), point.y});
        return loft(rings);
    }

    /// The origin must see all of the outline.
    static Mesh prism(const Outline& outline, double height)
    {
        const Outline centre(outline.size(), glm::dvec2(0));
        return loft({{centre, 0}, {outline, 0}, {outline, height}, {centre, height}});
    }

    static Outline roundedRectangle(const glm::dvec2& halfSize, double radius, int facets)
    {
        const Outline circle = polygon(4 * facets, radius);
        Outline outline;
        for (int corner = 0; corner < 4; ++corner) {
            const glm::dvec2 side(corner == 0 || corner == 3 ? 1 : -1, corner < 2 ? 1 : -1);
            for (int k = 0; k <= facets; ++k)
                outline.push_back(side * (halfSize - radius) + circle[(corner * facets + k) % (4 * facets)]);
        }
        return outline;
    }

    static Mesh hexagonalPocket()
    {
        const Outline rim = {{30, 0}, {30, 20}, {-30, 20}, {-30, 0}, {-30, -20}, {30, -20}};
        const Outline centre = polygon(6, 0);
        return loft({{centre, 0}, {rim, 0}, {rim, 10}, {polygon(6, 8), 10}, {polygon(6, 8), 5}, {centre, 5}});
    }

    static Mesh smoothShaded(const Mesh& mesh)
    {
        Model model = modelOf(mesh);
        addMissingNormals(model);
        return model.shapes[0].primitives[0].mesh;
    }

    static Mesh rounded(const Mesh& mesh, std::optional<double> creaseAngle = {})
    {
        return subdivide(mesh, {.scheme = Scheme::Curved, .level = 3, .creaseAngle = creaseAngle});
    }

    static Mesh icosahedron(int frequency = 1, double radius = 1)
    {
        return makeSphere({.base = SphereBase::Icosahedron, .frequency = frequency, .radius = radius});
    }

    static Mesh insideOut(Mesh mesh)
    {
        for (glm::uvec3& triangle : mesh.triangles)
            std::swap(triangle.x, triangle.y);
        for (float& value : mesh.find(attribute::normal)->values)
            value = -value;
        return mesh;
    }

    static Mesh faceted(const Mesh& mesh) { return subdivide(mesh, {.level = 0, .creaseAngle = 1}); }

    /// Of a ball round the origin with true normals, by the formulas of Vlachos et al.
    static glm::dvec3 pnPoint(const Triangle& corners, const glm::dvec3& weights)
    {
        glm::dvec3 point(0);
        glm::dvec3 edges(0);
        for (int i = 0; i < 3; ++i) {
            point += std::pow(weights[i], 3) * corners[i];
            for (const int j : {(i + 1) % 3, (i + 2) % 3}) {
                const glm::dvec3 control =
                    (2.0 * corners[i] + corners[j] - glm::dot(corners[j] - corners[i], corners[i]) * corners[i]) / 3.0;
                point += 3 * weights[i] * weights[i] * weights[j] * control;
                edges += control;
            }
        }
        return point +
               6 * weights.x * weights.y * weights.z * (edges / 4.0 - (corners[0] + corners[1] + corners[2]) / 6.0);
    }

    static double plainPnError(const Mesh& ball)
    {
        double largest = 0;
        for (const glm::uvec3& triangle : ball.triangles) {
            for (int u = 0; u <= 8; ++u) {
                for (int v = 0; u + v <= 8; ++v) {
                    const glm::dvec3 point = pnPoint(cornersOf(ball, triangle), glm::dvec3(u, v, 8 - u - v) / 8.0);
                    largest = std::max(largest, std::abs(glm::length(point) - 1));
                }
            }
        }
        return largest;
    }

    /// How far the vertices between the ends of a lathed shape are from a radius that changes evenly with the height.
    static double radialError(const Mesh& mesh, double height, double atBottom, double atTop, double within = HUGE_VAL)
    {
        return largestOver(mesh, [&](const glm::dvec3& at) {
            const double radius = glm::length(glm::dvec2(at));
            const bool counts = at.z > 1e-4 && at.z < height - 1e-4 && radius < within;
            return counts ? std::abs(radius - glm::mix(atBottom, atTop, at.z / height)) : -1;
        });
    }

    static int facingTheOrigin(const Mesh& mesh)
    {
        return int(std::ranges::count_if(mesh.triangles, [&](const glm::uvec3& triangle) {
            const Triangle corners = cornersOf(mesh, triangle);
            return glm::dot(areaVector(corners), corners[0]) <= 0;
        }));
    }

private slots:
    void aPartOfPlanesDoesNotMove_data()
    {
        QTest::addColumn<Mesh>("part");
        QTest::newRow("hexagonal pocket") << hexagonalPocket();
        QTest::newRow("chamfered corner") << prism({{30, -20}, {30, 15}, {25, 20}, {-30, 20}, {-30, -20}}, 10);
        QTest::newRow("chamfered rim") << lathe(4, {{0, 0}, {30, 0}, {30, 7}, {30 - 3 * std::sqrt(2), 10}, {0, 10}});
        QTest::newRow("shallow ramp") << prism({{30, -5}, {30, 5}, {5, 5}, {-5, 7}, {-30, 7}, {-30, -5}}, 20);
        QTest::newRow("mitred frame") << lathe(4, {{0, 0}, {30, 0}, {30, 10}, {24, 10}, {20, 7}, {20, 4}, {0, 4}});
    }

    void aPartOfPlanesDoesNotMove()
    {
        QFETCH(Mesh, part);
        VERIFY_BELOW(furthestVertex(rounded(part), part), 1e-4);
        const Mesh fine = rounded(smoothShaded(part), 30);
        VERIFY_BELOW(furthestVertex(fine, part), 1e-4);
        VERIFY_BELOW(largestTiltFromFlat(fine, [](const glm::dvec3&) { return true; }), 0.1);
    }

    void aSmoothShadedCrateKeepsItsFacesAndRoundsItsBevels()
    {
        const Outline lid = roundedRectangle({0.45, 0.45}, 0, 1);
        const Outline waist = roundedRectangle({0.5, 0.5}, 0.05, 1);
        const Outline centre = polygon(8, 0);
        const Mesh crate =
            smoothShaded(loft({{centre, -0.5}, {lid, -0.5}, {waist, -0.45}, {waist, 0.45}, {lid, 0.5}, {centre, 0.5}}));
        const Mesh fine = rounded(crate);
        VERIFY_NEAR(extentOf(fine), glm::dvec3(1), 1e-6);
        const auto isOnAFace = [](const glm::dvec3& at) {
            return glm::dot(glm::step(0.45, glm::abs(at)), glm::dvec3(1)) == 1;
        };
        VERIFY_BELOW(largestTiltFromFlat(fine, isOnAFace), 0.1);
        // A PN edge that turns by a right angle stands 0.0088 over this chord.
        VERIFY_BELOW(0.008, furthestVertex(fine, crate));
        QVERIFY(topologyByPosition(fine).isSphere());
    }

    void filletsBecomeArcsBetweenFlatWalls()
    {
        const Mesh plate = prism(roundedRectangle({30, 20}, 5, 3), 10);
        for (const Mesh& fine : {rounded(smoothShaded(plate), 35), rounded(smoothShaded(plate))}) {
            VERIFY_NEAR(extentOf(fine), glm::dvec3(60, 40, 10), 1e-4);
            const auto offTheWall = [](const glm::dvec3& at) {
                return at.z > 0.01 && at.z < 9.99 ? std::abs(outsideRoundedRectangle(at, {30, 20}, 5)) : 0;
            };
            // The facets are 0.17 inside the arc.
            VERIFY_BELOW(largestOver(fine, offTheWall), 0.02);
            const auto isFlat = [](const glm::dvec3& at) { return std::abs(at.x) < 25 || std::abs(at.y) < 15; };
            VERIFY_BELOW(largestTiltFromFlat(fine, isFlat), 0.1);
        }
    }

    void cylindersAndFrustumsAreRoundWithStraightRulings_data()
    {
        QTest::addColumn<double>("top");
        QTest::newRow("cylinder") << 1.0;
        QTest::newRow("frustum") << 0.5;
        QTest::newRow("cone") << 0.0;
    }

    void cylindersAndFrustumsAreRoundWithStraightRulings()
    {
        QFETCH(double, top);
        const Mesh part = lathe(12, {{0, 0}, {1, 0}, {top, 3}, {0, 3}});
        for (const Mesh& fine : {rounded(part), rounded(part, 35)}) {
            // The facets are 0.034 inside the circle.
            VERIFY_NEAR(radialError(fine, 3, 1, top), 0.0, 0.004);
            VERIFY_NEAR(extentOf(fine).z, 3.0, 1e-6);
            QVERIFY(topologyByPosition(fine).isSphere());
        }
    }

    void aConeKeepsItsTipAndGetsARoundBase()
    {
        const Mesh cone = lathe(12, {{0, 0}, {1, 0}, {0, 3}});
        for (const Mesh& fine : {rounded(cone), rounded(cone, 35)}) {
            const auto outside = [](const glm::dvec3& at) { return glm::length(glm::dvec2(at)) - (1 - at.z / 3); };
            VERIFY_BELOW(largestOver(fine, outside), 1e-3);
            VERIFY_NEAR(extentOf(fine).z, 3.0, 1e-6);
            std::set<std::pair<float, float>> rim;
            for (const glm::vec3& at : fine.positions) {
                if (at.z < 1e-4 && outside(at) > -0.004)
                    rim.emplace(at.x, at.y);
            }
            QCOMPARE(rim.size(), 12U * 8);
        }
    }

    void aConeWithATipNormalForEachFacetIsRounded()
    {
        Mesh cone{.attributes = {{"NORMAL", 3}}};
        const Outline around = polygon(24, 1);
        for (std::uint32_t side = 0; side < 12; ++side) {
            for (const std::uint32_t step : {0U, 2U, 1U}) {
                const glm::dvec2 outward = around[(2 * side + step) % 24];
                const glm::vec3 normal = glm::normalize(glm::dvec3(3.0 * outward, 1));
                cone.positions.push_back(step == 1 ? glm::vec3(0, 0, 3) : glm::vec3(outward, 0));
                for (int axis = 0; axis < 3; ++axis)
                    cone.attributes[0].values.push_back(normal[axis]);
            }
            cone.triangles.push_back({3 * side, 3 * side + 1, 3 * side + 2});
        }
        // The facets are up to 0.034 inside the cone.
        VERIFY_NEAR(radialError(rounded(cone), 3, 1, 0), 0.0, 0.01);
    }

    void aCylinderKeepsItsEdgeWithACone_data()
    {
        QTest::addColumn<glm::dvec2>("shoulder");
        QTest::addColumn<glm::dvec2>("top");
        QTest::newRow("tapered end") << glm::dvec2(10, 20) << glm::dvec2(7, 30);
        QTest::newRow("conical roof") << glm::dvec2(10, 5) << glm::dvec2(0, 9);
    }

    void aCylinderKeepsItsEdgeWithACone()
    {
        QFETCH(glm::dvec2, shoulder);
        QFETCH(glm::dvec2, top);
        const Mesh fine = rounded(lathe(32, {{0, 0}, {10, 0}, shoulder, top, {0, top.y}}));
        const auto offTheProfile = [&](const glm::dvec3& at) {
            const double radius = glm::mix(shoulder.x, top.x, std::max(0.0, at.z - shoulder.y) / (top.y - shoulder.y));
            return at.z > 1e-4 && at.z < top.y - 1e-4 ? std::abs(glm::length(glm::dvec2(at)) - radius) : -1;
        };
        // The facets are 0.048 inside the circle.
        VERIFY_NEAR(largestOver(fine, offTheProfile), 0.0, 0.01);
        VERIFY_NEAR(extentOf(fine).z, top.y, 1e-5);
    }

    void aBossOfSixSidesStaysAndOneOfEightIsRounded()
    {
        const auto bossWithin = [](const Outline& rim) {
            const Outline centre(rim.size(), glm::dvec2(0));
            const Outline boss = polygon(int(rim.size()), 8);
            return loft({{centre, -5}, {rim, -5}, {rim, 0}, {boss, 0}, {boss, 6}, {centre, 6}});
        };
        const Mesh six = bossWithin({{30, 0}, {30, 20}, {-30, 20}, {-30, 0}, {-30, -20}, {30, -20}});
        VERIFY_BELOW(furthestVertex(rounded(six), six), 1e-4);
        const Mesh eight =
            bossWithin({{30, 0}, {30, 20}, {0, 20}, {-30, 20}, {-30, 0}, {-30, -20}, {0, -20}, {30, -20}});
        // The facets are 0.61 inside the circle.
        VERIFY_NEAR(radialError(rounded(eight), 6, 8, 8), 0.0, 0.1);
    }

    void sliversThatAreCutAnewDoNotCountAgainstTheLimit()
    {
        // Each wall of a cylinder is two fans, from opposite corners.
        Mesh part = lathe(16, {{0, 0}, {1, 0}, {1, 1}, {1, 2}, {1, 3}, {1, 4}, {0, 4}});
        const auto vertexAt = [&, circle = polygon(16, 1)](int k, int z) {
            return std::uint32_t(std::ranges::find(part.positions, glm::vec3(circle[k % 16], z)) -
                                 part.positions.begin());
        };
        for (int k = 0; k < 16; ++k) {
            for (int z = 0; z < 4; ++z) {
                const std::size_t first = 16 + 2 * (4 * k + z);
                part.triangles[first] = {vertexAt(k, 0), vertexAt(k + 1, z), vertexAt(k + 1, z + 1)};
                part.triangles[first + 1] = {vertexAt(k + 1, 4), vertexAt(k, z + 1), vertexAt(k, z)};
            }
        }
        SubdivideOptions options{.scheme = Scheme::Curved, .maxEdge = 0.5};
        options.maxTriangles = subdivide(part, options).triangles.size();
        VERIFY_BELOW(options.maxTriangles, subdivide(part, {.maxEdge = 0.5}).triangles.size());
        QCOMPARE(subdivide(part, options).triangles.size(), options.maxTriangles);
    }

    void aHoleKeepsItsDiameter()
    {
        for (const int sides : {12, 16, 32}) {
            const Mesh fine = rounded(lathe(sides, {{4, 0}, {10, 0}, {10, 5}, {4, 5}, {4, 0}}), 35);
            VERIFY_NEAR(radialError(fine, 5, 4, 4, 7), 0.0, 0.01);
            VERIFY_NEAR(extentOf(fine).z, 5.0, 1e-6);
            QCOMPARE(countCrossings(modelOf(fine)), 0U);
        }
    }

    void aCoarseBallIsAsRoundAsPlainPnTrianglesMakeIt()
    {
        for (const SphereBase base :
             {SphereBase::Octahedron, SphereBase::Icosahedron, SphereBase::Cube, SphereBase::Uv}) {
            for (const int frequency : {1, 2, 4}) {
                const Mesh ball = makeSphere({.base = base, .frequency = frequency});
                const auto offTheSphere = [](const glm::dvec3& at) { return std::abs(glm::length(at) - 1); };
                VERIFY_BELOW(largestOver(rounded(ball), offTheSphere), plainPnError(ball) + 1e-5);
            }
        }
    }

    void nothingBulgesThroughWhatLiesCloseToIt_data()
    {
        QTest::addColumn<Mesh>("inner");
        QTest::addColumn<Mesh>("outer");
        QTest::newRow("thin shell") << insideOut(icosahedron()) << faceted(icosahedron(1, 1.02));
        QTest::newRow("under a flat cover") << icosahedron() << faceted(icosahedron(1, 1.02));
        const Mesh cover = subdivide(icosahedron(1, 1.02), {.scheme = Scheme::Curved, .level = 1, .strength = 0.3});
        QTest::newRow("under a flatter curve") << icosahedron() << cover;
    }

    void nothingBulgesThroughWhatLiesCloseToIt()
    {
        QFETCH(Mesh, inner);
        QFETCH(Mesh, outer);
        const auto together = [](const Mesh& a, const Mesh& b) { return Model{.shapes = {{"", {{a}}}, {"", {{b}}}}}; };
        QCOMPARE(countCrossings(together(inner, outer)), 0U);
        VERIFY_BELOW(0, countCrossings(together(rounded(inner), rounded(outer))).value_or(0));
        for (const SubdivideOptions& options :
             {SubdivideOptions{Scheme::Curved, 3}, {.scheme = Scheme::Curved, .budget = 1500}})
            QCOMPARE(countCrossings(subdivide(together(inner, outer), options)), 0U);
    }

    void sliversDoNotFold()
    {
        for (const double twist : {0.0, 0.15, 0.4}) {
            std::vector<Ring> rings;
            for (int ring = 0; ring <= 4; ++ring) {
                const double angle = std::numbers::pi * ring / 4;
                rings.push_back({polygon(48, ring % 4 == 0 ? 0 : std::sin(angle), twist * ring), -std::cos(angle)});
            }
            Mesh ball = loft(rings);
            std::ranges::copy(ball.positions, addAttribute<glm::vec3>(ball, attribute::normal).begin());
            QCOMPARE(facingTheOrigin(ball), 0);
            QCOMPARE(facingTheOrigin(rounded(ball)), 0);
            QCOMPARE(facingTheOrigin(subdivide(ball, {.scheme = Scheme::Curved, .budget = 4000})), 0);
        }
    }

    void normalsThatPointInwardsAreMadeAnewExceptByTheLinearScheme()
    {
        const Mesh good = icosahedron(4);
        Mesh bad = good;
        for (const std::size_t vertex : {3, 40, 77})
            editAs<glm::vec3>(*bad.find(attribute::normal))[vertex] *= -1.0F;
        const Mesh fine = subdivide(bad, {Scheme::Curved, 2});
        VERIFY_BELOW(furthestVertex(fine, subdivide(good, {Scheme::Curved, 2})), 0.002);
        for (std::size_t vertex = 0; vertex < fine.positions.size(); ++vertex)
            VERIFY_BELOW(degreesApart(shadingNormals(fine)[vertex], fine.positions[vertex]), 3);
        VERIFY_NEAR(shadingNormals(subdivide(bad, {}))[40], shadingNormals(bad)[40], 1e-6);
    }

    void grassThatIsLitAsTheGroundKeepsItsNormalsAndItsShape()
    {
        Mesh card = subdivide(texturedSquare(), {});
        std::ranges::fill(editAs<glm::vec3>(*card.find(attribute::normal)), glm::vec3(0, 1, 0));
        const Mesh fine = rounded(card);
        VERIFY_BELOW(furthestVertex(fine, card), 1e-6);
        for (const glm::vec3& normal : shadingNormals(fine))
            VERIFY_NEAR(normal, glm::vec3(0, 1, 0), 1e-6);
    }

    void grassUnderAReliefGetsTheNormalsOfTheRelief()
    {
        Mesh card = subdivide(texturedSquare(), {});
        const HeightMap ramp = heightMapOf({16, 16}, [](int x, int) { return x / 15.0; });
        const SubdivideOptions options{.scheme = Scheme::Curved, .level = 2, .displacement = {{ramp, 0.2}}};
        const Mesh expected = subdivide(card, options);
        std::ranges::fill(editAs<glm::vec3>(*card.find(attribute::normal)), glm::vec3(0, 1, 0));
        const Mesh fine = subdivide(card, options);
        QCOMPARE(fine.positions.size(), expected.positions.size());
        VERIFY_BELOW(0.1, extentOf(fine).z);
        for (std::size_t vertex = 0; vertex < fine.positions.size(); ++vertex)
            VERIFY_NEAR(shadingNormals(fine)[vertex], shadingNormals(expected)[vertex], 1e-4);
    }
};

TESSERA_TEST(CurvedTest)
#include "curved_test.moc"
