#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"
#include "support/relief_kit.h"
#include "support/surface_distance.h"

#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <glm/gtc/matrix_transform.hpp>

#include <random>

using namespace tessera;
using namespace tessera::test;

namespace {

constexpr std::array everyScheme = {Scheme::Linear, Scheme::Curved, Scheme::Loop, Scheme::CatmullClark};

HeightMap white()
{
    return heightMapOf({1, 1}, [](int, int) { return 1; });
}

/// It does not repeat, so it has a step at every seam.
HeightMap hills(int side, unsigned seed = 1)
{
    std::mt19937 random(seed);
    const glm::dvec3 rates = glm::dvec3(random() % 90, random() % 90, random() % 90) / 10.0 + 4.0;
    return heightMapOf({side, side}, [&](int x, int y) {
        const glm::dvec2 at = glm::dvec2(x, y) / double(side);
        return 0.5 + 0.3 * std::sin(rates.x * at.x + 2 * at.y) * std::cos(rates.y * at.y) +
               0.2 * std::sin(rates.z * at.x * at.y);
    });
}

/// For a displaced texturedSquare(): at each texel's centre, by brute force.
double worstErrorAtTexels(const Mesh& mesh, const HeightMap& map, double height)
{
    const glm::dvec2 size = map.size;
    std::vector<double> errors(std::size_t(size.x * size.y), HUGE_VAL);
    for (const glm::uvec3& triangle : mesh.triangles) {
        const auto [a, b, c] = cornersOf(mesh, triangle);
        const auto texelOf = [&](const glm::dvec3& at) { return glm::dvec2(at.x, 1 - at.y) * size - 0.5; };
        const glm::dmat2 toWeights = glm::inverse(glm::dmat2(texelOf(b) - texelOf(a), texelOf(c) - texelOf(a)));
        const glm::ivec2 low = glm::max(glm::min(glm::min(texelOf(a), texelOf(b)), texelOf(c)), 0.0);
        const glm::ivec2 high = glm::min(glm::max(glm::max(texelOf(a), texelOf(b)), texelOf(c)) + 1.0, size - 1.0);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::dvec2 along = toWeights * (glm::dvec2(x, y) - texelOf(a));
                if (along.x < -1e-4 || along.y < -1e-4 || along.x + along.y > 1 + 1e-4)
                    continue;
                const std::size_t texel = std::size_t(y) * map.size.x + x;
                const double z = a.z + along.x * (b.z - a.z) + along.y * (c.z - a.z);
                errors[texel] = std::min(errors[texel], std::abs(z - height * map.pixels[std::ptrdiff_t(texel)]));
            }
        }
    }
    return std::ranges::max(errors);
}

/// How far from the origin a ray meets a mesh that is round it.
double radiusTowards(const Mesh& mesh, const glm::dvec3& direction)
{
    for (const glm::uvec3& triangle : mesh.triangles) {
        const auto [a, b, c] = cornersOf(mesh, triangle);
        if (glm::dot(a, direction) < 0.8)
            continue;
        if (const glm::dvec3 weights = glm::inverse(glm::dmat3(a, b, c)) * direction;
            glm::all(glm::greaterThan(weights, glm::dvec3(-1e-9))))
            return 1 / (weights.x + weights.y + weights.z);
    }
    return 0;
}

bool isClosed(const Mesh& mesh)
{
    const Topology topology = topologyByPosition(mesh);
    return topology.openEdges + topology.nonManifoldEdges + topology.miswoundEdges == 0;
}

Mesh ball(int frequency)
{
    return makeSphere({.base = SphereBase::Icosahedron, .method = SphereMethod::OnePass, .frequency = frequency});
}

Mesh moved(const Mesh& mesh, const glm::dmat4& matrix)
{
    return deformed(mesh, {.world = matrix});
}

} // namespace

class DisplaceTest : public QObject {
    Q_OBJECT

private slots:
    void theErrorAtEveryTexelIsTheOneAskedFor()
    {
        const HeightMap rings =
            heightMapOf({150, 131}, [](int x, int y) { return int(std::hypot(x - 70, y - 60)) / 17 % 2; });
        for (const HeightMap& map : {hills(129), hills(200, 2), rings}) {
            const Subdivision result =
                subdivideAndMeasure(modelOf(texturedSquare()), {.maxError = 0.002, .displacement = {{map, 0.1}}});
            const Mesh& mesh = result.model.shapes[0].primitives[0].mesh;
            const double measured = worstErrorAtTexels(mesh, map, 0.1);
            VERIFY_BELOW(measured, 1.01 * 0.002);
            // A texel's centre that all but lies on an edge is measured on the edge, which shows only at a cliff.
            VERIFY_BELOW(measured, result.error.maxError + (map == rings ? 0.004 * 0.1 : 1e-4));
            VERIFY_BELOW(mesh.triangles.size(), 0.3 * map.size.x * map.size.y);
            if (map != rings)
                VERIFY_BELOW(0.85 * 0.002, measured);
        }
    }

    void aDetailOnePixelWideIsNeverMissed()
    {
        std::mt19937 random(5);
        for (int trial = 0; trial < 12; ++trial) {
            const glm::ivec2 dot(random() % 300, random() % 300);
            const HeightMap map = heightMapOf({300, 300}, [&](int x, int y) {
                return glm::ivec2(x, y) == dot || (trial % 2 == 1 && x == dot.y) ? 0.05 : 0;
            });
            VERIFY_BELOW(
                worstErrorAtTexels(subdivide(texturedSquare(), {.maxError = 0.04, .displacement = {{map, 1}}}), map, 1),
                0.04);
        }
    }

    void norIsOneOnABallByAnyMapping()
    {
        std::mt19937 random(6);
        for (const HeightMapping mapping :
             {HeightMapping::Spherical, HeightMapping::Cylindrical, HeightMapping::Triplanar}) {
            for (int trial = 0; trial < 3; ++trial) {
                const glm::ivec2 dot(118 + random() % 20, 54 + random() % 20);
                const HeightMap map = heightMapOf({256, 128}, [&](int x, int y) { return glm::ivec2(x, y) == dot; });
                const Mesh fine =
                    subdivide(ball(3), {.scheme = Scheme::Curved,
                                        .maxError = 0.02,
                                        .displacement = {{.map = map, .height = 0.5, .mapping = mapping}}});
                const auto lengthOf = [](const glm::vec3& position) { return glm::length(position); };
                VERIFY_NEAR(lengthOf(std::ranges::max(fine.positions, {}, lengthOf)), 1.5F, 0.025F);
            }
        }
    }

    void aBallFollowsItsMapByLongitudeAndLatitude()
    {
        const HeightMap map = heightMapOf({128, 64}, [](int x, int y) {
            return 0.5 + 0.5 * std::sin((x + 0.5) * std::numbers::pi / 16) *
                             std::pow(std::sin((y + 0.5) * std::numbers::pi / 64), 2) * std::cos(y / 4.0);
        });
        const Mesh fine =
            subdivide(ball(12), {.scheme = Scheme::Curved,
                                 .maxError = 0.004,
                                 .displacement = {{.map = map, .height = 0.1, .mapping = HeightMapping::Spherical}}});
        double worst = 0;
        for (int texel = 0; texel < 128 * 64; texel += 11) {
            const std::div_t at = std::div(texel, 128);
            const double longitude = (at.rem + 0.5) * std::numbers::pi / 64 - std::numbers::pi;
            const double latitude = std::numbers::pi / 2 - (at.quot + 0.5) * std::numbers::pi / 64;
            const glm::dvec3 direction(std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                                       std::cos(latitude) * std::cos(longitude));
            worst = std::max(worst, std::abs(radiusTowards(fine, direction) - 1 - 0.1 * map.pixels[texel]));
        }
        VERIFY_BELOW(worst, 1.15 * 0.004);
        VERIFY_BELOW(0.6 * 0.004, worst);
    }

    void aPoleBlocksNothing()
    {
        const Displacement relief{.map = hills(32), .height = 0.1, .mapping = HeightMapping::Spherical};
        QCOMPARE(subdivideAndMeasure(modelOf(ball(2)), {.maxError = 0.004, .displacement = relief}).error.stop,
                 ErrorReport::Stop::MaxError);
    }

    void aLevelSamplesAsOpenGlDoes()
    {
        const HeightMap map = heightMapOf({4, 2}, [](int x, int y) { return x + 10 * y; });
        const Mesh fine = subdivide(texturedSquare(), {.level = 4, .displacement = {{map, 0.01, 3}}});
        QCOMPARE(fine.triangles.size(), 512U);
        for (const glm::vec3& position : fine.positions) {
            const float value =
                std::clamp(4 * position.x - 0.5F, 0.0F, 3.0F) + 10 * std::clamp(1.5F - 2 * position.y, 0.0F, 1.0F);
            VERIFY_NEAR(position.z, 0.01F * (value - 3), 1e-6F);
        }
    }

    void aCoarseMapIsFollowedBetweenItsTexels()
    {
        const Displacement saddle{heightMapOf({2, 2}, [](int x, int y) { return x ^ y; }), 0.2};
        VERIFY_BELOW(furthestVertex(subdivide(texturedSquare(), {.level = 6, .displacement = saddle}),
                                    subdivide(texturedSquare(), {.maxError = 0.002, .displacement = saddle})),
                     0.003);
    }

    void aTileIsALength()
    {
        const HeightMap wave =
            heightMapOf({64, 64}, [](int x, int) { return std::sin((x + 0.5) * std::numbers::pi / 32); });
        for (const HeightMapping mapping : {HeightMapping::Uv, HeightMapping::Triplanar}) {
            Model model = modelOf(texturedSquare());
            model.nodes = {{.scale = glm::dvec3(3), .shape = 0}};
            const Mesh fine =
                posedSurface(subdivide(model, {.level = 5, .displacement = {{wave, 0.1, 0, mapping, 0.75}}}));
            for (const glm::vec3& position : fine.positions)
                VERIFY_NEAR(double(position.z), 0.1 * std::sin(position.x * 2 * std::numbers::pi / 0.75), 2e-4);
        }
    }

    void aCubeKeepsFacesThatAreOffsetByTheHeight()
    {
        for (const double height : {0.5, -0.5}) {
            for (const SubdivideOptions& options : {SubdivideOptions{.level = 3}, SubdivideOptions{.maxError = 0.05}}) {
                SubdivideOptions displacing = options;
                displacing.displacement = {.map = white(), .height = height, .margin = 0};
                const Mesh fine = subdivide(plainBox(glm::vec3(10)), displacing);
                QVERIFY(isClosed(fine));
                VERIFY_NEAR(measureSolid(modelOf(fine)).volume, std::pow(10 + 2 * height, 3), 0.02);
                // Within the tolerance, a sliver may lie face down in its plane.
                double faceDown = 0;
                for (const glm::uvec3& triangle : fine.triangles) {
                    const Triangle corners = cornersOf(fine, triangle);
                    const double fromMiddle = glm::dot(glm::normalize(areaVector(corners)), corners[0] - 5.0);
                    VERIFY_NEAR(std::abs(fromMiddle), 5 + height, 2e-3);
                    faceDown += fromMiddle < 0 ? glm::length(areaVector(corners)) : 0;
                }
                VERIFY_BELOW(faceDown, height > 0 ? 1e-9 : 0.6);
            }
        }
    }

    void reliefOnACubeStandsUprightAndNeverFoldsOver()
    {
        const Mesh fine = subdivide(plainBox(glm::vec3(10)), {.maxError = 0.03, .displacement = {{hills(130), 0.4}}});
        QVERIFY(isClosed(fine));
        double folded = 0;
        for (const glm::uvec3& triangle : fine.triangles) {
            const Triangle corners = cornersOf(fine, triangle);
            if (glm::dot(glm::normalize(areaVector(corners)), glm::normalize(corners[0] - 5.0)) < -0.3)
                folded += glm::length(areaVector(corners));
        }
        VERIFY_BELOW(folded, 0.01);
    }

    /// The diagonals of the faces run through texels, and leave slivers along them.
    void aSliverBlocksNothing()
    {
        const HeightMap knurl = heightMapOf({512, 512}, [](int x, int y) {
            const glm::dvec2 away = glm::abs(glm::fract(glm::dvec2(x + y + 1, x - y) / 32.0) - 0.5);
            return std::min(1.0, 1.25 * (1 - 2 * std::max(away.x, away.y)));
        });
        const Mesh box = plainBox(glm::vec3(20));
        const Model corner = modelOf(extractTriangles(box, std::span(box.triangles).subspan(2, 4)));
        QCOMPARE(subdivideAndMeasure(corner, {.maxError = 0.008, .displacement = {{knurl}}}).error.stop,
                 ErrorReport::Stop::MaxError);
    }

    void aClosedMeshStaysClosedInEveryPose()
    {
        unsigned seed = 0;
        for (const Scheme scheme : everyScheme) {
            for (const HeightMapping mapping :
                 {HeightMapping::Uv, HeightMapping::Triplanar, HeightMapping::Cylindrical, HeightMapping::Spherical}) {
                const Mesh ring = withSeams(randomMesh(2 * ++seed, true));
                QVERIFY(isClosed(ring));
                SubdivideOptions options{
                    .scheme = scheme, .level = 2, .displacement = {{hills(40, seed), 0.1, 0.3, mapping}}};
                if (seed % 3 != 0)
                    options.budget = 1200;
                const Mesh fine = subdivide(ring, options);
                validate(fine);
                QVERIFY(isClosed(fine));
                QCOMPARE(isClosed(deformed(fine, {.morphWeights = {0.7F}})),
                         isClosed(deformed(ring, {.morphWeights = {0.7F}})));
            }
        }
    }

    void anyTopologyIsAllowedAndNoCrackOpens()
    {
        for (unsigned seed = 1; seed <= 12; ++seed) {
            const Model model = randomModel(seed);
            SubdivideOptions options{.scheme = everyScheme[seed % 4], .level = 1};
            const Topology plain = topologyByPosition(posedSurface(subdivide(model, options), 0.4));
            options.displacement = {hills(30, seed), 0.05, 0, HeightMapping(seed / 4)};
            QCOMPARE(topologyByPosition(posedSurface(subdivide(model, options), 0.4)).openEdges, plain.openEdges);
            options.budget = 800;
            const Model fine = subdivide(model, options);
            validate(fine);
            VERIFY_AT_MOST(summarize(fine).triangles, 800);
            if (seed % 4 == 1)
                QVERIFY(subdivide(model, options, {.threads = 1}).shapes[0].primitives[0].mesh ==
                        fine.shapes[0].primitives[0].mesh);
        }
    }

    void theSchemesErrorCountsToo()
    {
        for (const Scheme scheme : {Scheme::Curved, Scheme::Loop, Scheme::CatmullClark}) {
            SubdivideOptions options{.scheme = scheme,
                                     .level = 5,
                                     .atLimit = true,
                                     .displacement = {{hills(64), 0.08, 0, HeightMapping::Triplanar}}};
            const Mesh dense = subdivide(lumpyBall(3), options);
            options.maxError = 0.01;
            const double measured = furthestVertex(dense, subdivide(lumpyBall(3), options));
            VERIFY_BELOW(measured, 1.15 * 0.01);
            VERIFY_BELOW(0.4 * 0.01, measured);
        }
    }

    void aCylindersPatternMeetsItselfWhicheverWayItLies()
    {
        const HeightMap flutes =
            heightMapOf({32, 32}, [](int x, int) { return 0.5 + 0.5 * std::cos((x + 0.5) * std::numbers::pi / 16); });
        const glm::dmat4 aside = glm::translate(glm::dmat4(1), {7, 0, -2});
        for (const glm::dvec3 axis : {glm::dvec3(0, 1, 0), glm::dvec3(1, 0, 0), glm::dvec3(0, 0, 1)}) {
            // 2π over 1.2 is no whole number, and five flutes are the nearest.
            const glm::dmat4 lying = glm::rotate(aside, std::numbers::pi / 2, axis);
            const Mesh fine =
                moved(subdivide(moved(plainCylinder(96, 3), lying),
                                {.level = 2, .displacement = {{flutes, 0.1, 0, HeightMapping::Cylindrical, 1.2}}}),
                      glm::inverse(lying));
            std::array<glm::dvec2, 8> harmonics{};
            double count = 0;
            for (const glm::dvec3 position : fine.positions) {
                if (std::abs(position.y - 1.5) > 1)
                    continue;
                ++count;
                for (int turns = 1; turns < 8; ++turns) {
                    const double angle = turns * std::atan2(position.x, position.z);
                    harmonics[turns] +=
                        (std::hypot(position.x, position.z) - 1.05) * glm::dvec2(std::cos(angle), std::sin(angle));
                }
            }
            for (int turns = 1; turns < 8; ++turns)
                VERIFY_NEAR(2 * glm::length(harmonics[turns]) / count, turns == 5 ? 0.05 : 0, 0.001);
        }
    }

    void normalsAndTangentsFollowTheRelief()
    {
        const HeightMap wave =
            heightMapOf({256, 256}, [](int x, int) { return std::sin((x + 0.5) * std::numbers::pi / 128); });
        const Mesh fine = subdivide(texturedSquare(), {.level = 6, .displacement = {{wave, 0.1}}});
        for (std::size_t vertex = 0; vertex < fine.positions.size(); ++vertex) {
            const float x = fine.positions[vertex].x;
            const auto slope = float(0.2 * std::numbers::pi * std::cos(2 * std::numbers::pi * x));
            if (x < 0.05F || x > 0.95F)
                continue;
            VERIFY_NEAR(viewAs<glm::vec3>(fine.find(attribute::normal))[vertex],
                        glm::normalize(glm::vec3(-slope, 0, 1)), 0.04F);
            VERIFY_NEAR(viewAs<glm::vec4>(fine.find(attribute::tangent))[vertex],
                        glm::vec4(glm::normalize(glm::vec3(1, 0, slope)), 1), 0.04F);
        }
    }

    void aFlatBesideAWallIsShadedFlat()
    {
        const HeightMap step = heightMapOf({200, 200}, [](int x, int) { return x > 77; });
        const Mesh fine = subdivide(texturedSquare(), {.maxError = 0.001, .displacement = {{step, 0.1}}});
        for (const glm::uvec3& triangle : fine.triangles) {
            const glm::vec3 own = glm::normalize(areaVector(cornersOf(fine, triangle)));
            for (int k = 0; k < 3 && own.z > 0.9999F; ++k)
                VERIFY_NEAR(viewAs<glm::vec3>(fine.find(attribute::normal))[triangle[k]], own, 0.01F);
        }
    }

    void reliefTurnsWithAMorphTarget()
    {
        Mesh square = texturedSquare();
        const glm::dmat4 turn = glm::rotate(glm::dmat4(1), 1.0, {1, 2, 0});
        const Mesh turned = moved(square, turn);
        MorphTarget& target = square.morphTargets.emplace_back(MorphTarget{{{"POSITION", 3}, {"NORMAL", 3}}});
        for (std::size_t vertex = 0; vertex < 4; ++vertex) {
            for (int k = 0; k < 3; ++k) {
                target.deltas[0].values.push_back(turned.positions[vertex][k] - square.positions[vertex][k]);
                target.deltas[1].values.push_back(float(turn[2][k]) - (k == 2 ? 1.0F : 0.0F));
            }
        }
        const Mesh fine = subdivide(square, {.budget = 500, .displacement = {{hills(50), 0.2}}});
        const Mesh morphed = deformed(fine, {.morphWeights = {1}});
        const Mesh expected = moved(fine, turn);
        for (std::size_t vertex = 0; vertex < fine.positions.size(); ++vertex) {
            VERIFY_NEAR(morphed.positions[vertex], expected.positions[vertex], 1e-5F);
            VERIFY_NEAR(viewAs<glm::vec3>(morphed.find(attribute::normal))[vertex],
                        viewAs<glm::vec3>(expected.find(attribute::normal))[vertex], 1e-4F);
        }
    }

    void anUntouchedPartStaysAndStaysJoined()
    {
        const Mesh box = plainBox(glm::vec3(1));
        const std::span<const glm::uvec3> triangles = box.triangles;
        const Model model{.shapes = {{"lid", {{extractTriangles(box, triangles.first(2))}}},
                                     {"body", {{extractTriangles(box, triangles.subspan(2))}}}}};
        for (SubdivideOptions options : {SubdivideOptions{.level = 3}, SubdivideOptions{.maxError = 0.01}}) {
            options.except = {"lid"};
            options.displacement = {white(), 0.1};
            const Model fine = subdivide(model, options);
            QVERIFY(fine.shapes[0].primitives[0].mesh == model.shapes[0].primitives[0].mesh);
            QVERIFY(isClosed(posedSurface(fine)));
            VERIFY_NEAR(measureSolid(fine).size, glm::dvec3(1.2, 1.2, 1.1), 1e-4);
        }
    }

    void theBaseStaysFlatAndLowest()
    {
        for (const UpAxis up : {UpAxis::Y, UpAxis::Z}) {
            const int axis = up == UpAxis::Y ? 1 : 2;
            // It leans out, so the relief on its walls points down.
            Mesh tub = plainBox(glm::vec3(2));
            for (glm::vec3& position : tub.positions)
                position.x += (position.x - 1) * position[axis];
            const Mesh fine = subdivide(
                tub, {.maxError = 0.01,
                      .displacement = {{.map = hills(64), .height = 0.2, .keepsBase = true, .up = up, .margin = 0}}});
            QVERIFY(isClosed(fine));
            double onBed = 0;
            for (const glm::uvec3& triangle : fine.triangles) {
                const auto [a, b, c] = cornersOf(fine, triangle);
                VERIFY_AT_MOST(-a[axis], 1e-6);
                if (a[axis] == 0 && b[axis] == 0 && c[axis] == 0)
                    onBed -= glm::cross(b - a, c - a)[axis] / 2;
            }
            VERIFY_BELOW(4, onBed);
        }
    }

    void theTwoSidesOfALeafMoveTogether()
    {
        Mesh leaf = texturedSquare();
        leaf.attributes.resize(1);
        leaf.triangles = {{0, 1, 2}, {0, 2, 3}, {0, 2, 1}, {0, 3, 2}};
        for (const glm::vec3& position : subdivide(leaf, {.level = 2, .displacement = {{white(), 0.1}}}).positions)
            VERIFY_NEAR(position.z, 0.1F, 1e-6F);
    }

    void theHeightAndTheErrorSuitTheModel()
    {
        const Model box = modelOf(plainBox({50, 10, 10}));
        VERIFY_NEAR(measureSolid(subdivide(box, {.level = 0, .displacement = {{.map = white(), .margin = 0}}})).size,
                    glm::dvec3(52, 12, 12), 1e-4);
        VERIFY_NEAR(suitableError(box, {makeHeightMap(HeightPattern::Bricks), -3}), 0.06, 1e-6);
        const Model far = modelOf(moved(plainBox(glm::vec3(10)), glm::translate(glm::dmat4(1), glm::dvec3(1e5))));
        QCOMPARE(thrown<LimitError>([&] {
                     return subdivide(far, {.maxError = suitableError(far, {white()}), .displacement = {{white()}}});
                 }),
                 "");
    }

    void patternsRepeatWithoutASeam()
    {
        for (const HeightPattern pattern :
             {HeightPattern::Studs, HeightPattern::Knurl, HeightPattern::Bricks, HeightPattern::Waves}) {
            const HeightMap map = makeHeightMap(pattern);
            const int side = map.size.x;
            const auto at = [&](int x, int y) { return map.pixels[y % side * side + x % side]; };
            VERIFY_BELOW(0.9, std::ranges::max(map.all()));
            for (int y = 0; y < side; ++y) {
                for (int x = 0; x < side; x += 7)
                    VERIFY_NEAR(at(x, y), at(x + side / 2, y + side / 4), 1e-5F);
            }
        }
    }

    void refusesWhatItCannotDo()
    {
        const auto refusal = [](const Displacement& displacement) {
            return thrown<Error>(
                [&] { return subdivide(texturedSquare(), {.maxError = 0.01, .displacement = displacement}); });
        };
        VERIFY_CONTAINS(refusal({}), "no values");
        VERIFY_CONTAINS(refusal({heightMapOf({1, 1}, [](int, int) { return NAN; })}), "not finite");
        VERIFY_CONTAINS(refusal({white(), HUGE_VAL}), "must be finite");
        VERIFY_CONTAINS(refusal({white(), 1e20}), "lower height");
        VERIFY_CONTAINS(refusal({.map = white(), .tile = 0}), "more than 0");
        VERIFY_CONTAINS(refusal({.map = hills(64), .tile = 1e-4}), "billion texels");
    }

    void aSolidIsMeasuredAsItIsPlaced()
    {
        Model model = modelOf(plainBox({1, 2, 3}));
        model.nodes = {{.translation = {1e3, 0, 0}, .scale = {-2, 1, 1}, .shape = 0},
                       {.translation = {1e3 + 4, 0, 0}, .shape = 0}};
        const Solid solid = measureSolid(model);
        QVERIFY(solid.isClosed);
        VERIFY_NEAR(solid.size, glm::dvec3(7, 2, 3), 1e-9);
        VERIFY_NEAR(solid.volume, 18.0, 1e-9);
        for (unsigned seed = 1; seed < 20; ++seed) {
            Mesh mesh = randomMesh(2 * seed, true);
            QVERIFY(measureSolid(modelOf(mesh)).isClosed);
            std::swap(mesh.triangles[seed].x, mesh.triangles[seed].y);
            QVERIFY(!measureSolid(modelOf(mesh)).isClosed);
            std::swap(mesh.triangles[seed].x, mesh.triangles[seed].y);
            mesh.triangles.resize(mesh.triangles.size() - 1);
            QVERIFY(!measureSolid(modelOf(mesh)).isClosed);
        }
    }
};

TESSERA_TEST(DisplaceTest)
#include "displace_test.moc"
