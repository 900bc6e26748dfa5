#include "mesh/grouping.h"
#include "support/block_figure.h"
#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"
#include "support/relief_kit.h"
#include "support/surface_distance.h"

#include <tessera/error.h>
#include <tessera/inspect.h>
#include <tessera/simplify.h>
#include <tessera/sphere.h>

#include <QTest>

#include <set>

using namespace tessera;
using namespace tessera::test;

class SimplifyTest : public QObject {
    Q_OBJECT

    static const Mesh& meshOf(const Model& model, std::size_t shape = 0)
    {
        return model.shapes[shape].primitives[0].mesh;
    }
    static double countOf(const Model& model) { return double(summarize(model).triangles); }
    static Model finer(const Model& model, int level, Scheme scheme = Scheme::Linear)
    {
        return subdivide(model, {.scheme = scheme, .level = level});
    }

    /// 512 triangles from (0, 0) to (1, 1), whose texture coordinates follow their positions.
    static Model hill()
    {
        Model model = finer(modelOf(texturedSquare()), 4);
        for (glm::vec3& position : model.shapes[0].primitives[0].mesh.positions)
            position.z = 0.1F * std::sin(5 * position.x) * std::cos(4 * position.y);
        return model;
    }

    static int verticesOnTheRim(const Mesh& mesh)
    {
        return int(std::ranges::count_if(
            mesh.positions, [](const glm::vec3& at) { return at.x == 0 || at.x == 1 || at.y == 0 || at.y == 1; }));
    }

private slots:
    void aSolidMeetsItsBudgetAndStaysSolid()
    {
        for (unsigned seed = 0; seed < 4; ++seed) {
            const Model ball = finer(modelOf(lumpyBall(seed)), 3, Scheme::Loop);
            const Simplification result = simplify(ball, {.budget = 200, .isFast = seed == 0});
            VERIFY_NEAR(countOf(result.model), 199.0, 1);
            QVERIFY(topologyByPosition(meshOf(result.model)).isSphere());
            QCOMPARE(countCrossings(result.model), 0U);
            QCOMPARE(result.report.stop, ErrorReport::Stop::Budget);
        }
    }

    void theWallsOfAThinShellDoNotCross()
    {
        Mesh shell = meshOf(finer(modelOf(lumpyBall(1)), 2, Scheme::Loop));
        shell.attributes.clear();
        const Mesh outer = shell;
        for (const glm::vec3& position : outer.positions)
            shell.positions.push_back(position * 0.99F);
        for (const glm::uvec3& corners : outer.triangles)
            shell.triangles.push_back(glm::uvec3(corners.x, corners.z, corners.y) +
                                      std::uint32_t(outer.positions.size()));
        // Two boxes that share an edge make it a solid that is not manifold.
        for (const float start : {5.0F, 6.0F}) {
            const Mesh box = plainBox(glm::vec3(1));
            for (const glm::uvec3& corners : box.triangles)
                shell.triangles.push_back(corners + std::uint32_t(shell.positions.size()));
            for (const glm::vec3& position : box.positions)
                shell.positions.push_back(position + glm::vec3(start, start, 0));
        }
        // An open piece elsewhere is no reason to let go.
        shell.triangles.push_back(glm::uvec3(0, 1, 2) + std::uint32_t(shell.positions.size()));
        for (const glm::vec3 position : {glm::vec3(-9, 0, 0), {-8, 0, 0}, {-9, 1, 0}})
            shell.positions.push_back(position);
        QCOMPARE(countCrossings(modelOf(shell)), 0U);
        for (const bool isFast : {false, true}) {
            const Model result = simplify(modelOf(shell), {.budget = 200, .isFast = isFast}).model;
            VERIFY_AT_MOST(countOf(result), 200);
            QCOMPARE(countCrossings(result), 0U);
        }
    }

    void theErrorIsWhatAnotherMeasureFinds()
    {
        const Model ball = finer(modelOf(lumpyBall(7)), 3, Scheme::Loop);
        const Simplification result = simplify(ball, {.budget = 100});
        const double found =
            std::max(furthestVertex(finer(ball, 2), result.model), furthestVertex(finer(result.model, 3), ball));
        VERIFY_NEAR(result.report.error->max, found, 0.05 * found);
        VERIFY_BELOW(1.1 * result.report.error->max, simplify(ball, {.budget = 100, .isFast = true}).report.error->max);
        QVERIFY(!simplify(ball, {.isFast = true, .measuresError = false}).report.error);
    }

    void aToleranceHoldsInMotion()
    {
        const Model figure = finer(blockFigure(), 1, Scheme::Curved);
        double before = countOf(figure);
        for (const double tolerance : {0.01, 0.04}) {
            const Simplification result = simplify(figure, {.maxError = tolerance});
            QCOMPARE(result.report.stop, ErrorReport::Stop::MaxError);
            VERIFY_BELOW(countOf(result.model), std::exchange(before, countOf(result.model)));
            for (int clip = -1; clip < int(figure.clips.size()); ++clip) {
                for (const double seconds : {0.1, 0.37, 0.8}) {
                    VERIFY_AT_MOST(furthestVertex(figure, result.model, clip, seconds), 1.02 * tolerance);
                    VERIFY_AT_MOST(furthestVertex(result.model, figure, clip, seconds), 1.02 * tolerance);
                }
            }
        }
    }

    void aFlatPlaceThatMorphsKeepsItsTriangles()
    {
        Model sheet = finer(modelOf(texturedSquare()), 3);
        Mesh& mesh = sheet.shapes[0].primitives[0].mesh;
        Attribute lift{"POSITION", 3, Buffer<float>(3 * mesh.positions.size(), 0)};
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
            lift.values[3 * vertex + 2] = mesh.positions[vertex] == glm::vec3(0.25F, 0.5F, 0) ? 0.3F : 0;
        mesh.morphTargets.push_back({{lift}, "spike"});
        const Simplification result = simplify(sheet, {.budget = 32});
        VERIFY_BELOW(result.report.error->max, 1e-5);
        QCOMPARE(std::ranges::max(meshOf(result.model).morphTargets[0].deltas[0].values), 0.3F);
    }

    void aPartDoesNotLeanOnOneThatMovesAway()
    {
        // At rest, a sheet fills the gap of a frame. Filling that is free only until the sheet is lifted.
        Mesh sheet = meshOf(finer(modelOf(texturedSquare()), 3));
        sheet.attributes.clear();
        Buffer<glm::uvec3> around;
        std::ranges::copy_if(sheet.triangles, std::back_inserter(around), [&](const glm::uvec3& corners) {
            const glm::vec3 middle =
                (sheet.positions[corners.x] + sheet.positions[corners.y] + sheet.positions[corners.z]) / 3.0F;
            return std::abs(middle.x - 0.5F) > 0.25F || middle.y < 0.25F;
        });
        Model model = modelOf(extractTriangles(sheet, around));
        for (glm::vec3& position : sheet.positions)
            position = position * 1.01F - glm::vec3(0.004F, 0.003F, 0.001F);
        Attribute lift{"POSITION", 3, Buffer<float>(3 * sheet.positions.size(), 0)};
        for (std::size_t vertex = 0; vertex < sheet.positions.size(); ++vertex)
            lift.values[3 * vertex + 2] = 2 + sheet.positions[vertex].x;
        sheet.morphTargets.push_back({{lift}, "lift"});
        model.shapes.push_back(modelOf(sheet).shapes[0]);
        // A ball could use the triangles that would save.
        model.shapes.push_back(modelOf(lumpyBall(1, 4)).shapes[0]);
        model.nodes = {{.shape = 0}, {.shape = 1}, {.translation = {3, 0, 0}, .scale = glm::dvec3(0.2), .shape = 2}};
        VERIFY_BELOW(simplify(model, {.budget = 60}).report.error->max, 0.1);
    }

    void seamsStayClosedInEveryPose()
    {
        const Model figure = finer(blockFigure(), 1, Scheme::Curved);
        const Model result = simplify(figure, {.budget = std::uint64_t(countOf(figure) / 4)}).model;
        for (const double seconds : {0.0, 0.4})
            QVERIFY(topologyByPosition(posedSurface(result, seconds)).isSphere());
    }

    void untidyModelsKeepAllThatTheyHold()
    {
        for (unsigned seed = 0; seed < 6; ++seed) {
            const Model model = finer(randomModel(seed), 1);
            const Model result = simplify(model, {.isFast = seed % 3 == 0}).model;
            VERIFY_NEAR(countOf(result), countOf(model) / 2 - 2, 2);
            QCOMPARE(result.clips.size(), model.clips.size());
            for (std::size_t index = 0; index < model.shapes[0].primitives.size(); ++index) {
                const Mesh& before = model.shapes[0].primitives[index].mesh;
                const Mesh& after = result.shapes[0].primitives[index].mesh;
                QCOMPARE(after.morphTargets.size(), before.morphTargets.size());
                QVERIFY(after.influencesPerVertex > 0 && after.influencesPerVertex <= before.influencesPerVertex);
                for (const Attribute& array : before.attributes)
                    QVERIFY(after.find(array.name));
            }
        }
    }

    void aBoxComesBackExactly()
    {
        const Model box = modelOf(plainBox({3, 2, 1}));
        const Model result = simplify(finer(box, 3), {.budget = 12}).model;
        QCOMPARE(countOf(result), 12);
        QCOMPARE(furthestFromAny(meshOf(result).positions, meshOf(box).positions), 0);
    }

    void aTextureStaysWhereItWas()
    {
        const Model result = simplify(hill(), {.budget = 80}).model;
        const Mesh& mesh = meshOf(result);
        const auto texCoords = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
            VERIFY_NEAR(texCoords[vertex], glm::vec2(mesh.positions[vertex].x, 1 - mesh.positions[vertex].y), 0.02);
    }

    void idsStayOnTheirSideOfABorder()
    {
        Model model = hill();
        const Mesh whole = meshOf(model);
        model.shapes[0].primitives.resize(2);
        for (const int side : {0, 1}) {
            std::vector<glm::uvec3> half;
            std::ranges::copy_if(whole.triangles, std::back_inserter(half), [&](const glm::uvec3& corners) {
                const glm::vec3 sum =
                    whole.positions[corners.x] + whole.positions[corners.y] + whole.positions[corners.z];
                return (sum.x > 1.5F) == (side == 1);
            });
            Mesh& mesh = model.shapes[0].primitives[side].mesh = extractTriangles(whole, half);
            Attribute& ids = mesh.attributes.emplace_back(Attribute{"_ID", 1, {}, true});
            for (const glm::vec3& position : mesh.positions)
                ids.values.push_back(float(10 * side + (position.y > 0.5F ? 2 : 0)));
        }
        const Model result = simplify(model, {.budget = 80}).model;
        for (const int side : {0, 1}) {
            const Buffer<float>& ids = result.shapes[0].primitives[side].mesh.find("_ID")->values;
            QVERIFY(std::set(ids.begin(), ids.end()) == std::set({float(10 * side), float(10 * side + 2)}));
        }
    }

    /// Normals are grouped by this hash, which takes quadratic time if it collides.
    void aPositionAndAnEqualNormalDoNotCancelInAHash()
    {
        const Mesh ball = makeSphere({.frequency = 16});
        std::set<std::uint64_t> hashes;
        for (const glm::vec3& position : ball.positions)
            hashes.insert(hashOf(position, hashOf(position)));
        QCOMPARE(hashes.size(), ball.positions.size());
    }

    void flatShadingIsMadeAnewAndCustomNormalsStay()
    {
        Model grass = hill();
        for (glm::vec3& normal : editAs<glm::vec3>(*grass.shapes[0].primitives[0].mesh.find(attribute::normal)))
            normal = {0, 1, 0};
        const Model upright = simplify(grass, {.budget = 80}).model;
        for (const glm::vec3& normal : viewAs<glm::vec3>(meshOf(upright).find(attribute::normal)))
            QCOMPARE(normal, glm::vec3(0, 1, 0));

        Mesh faceted;
        const Mesh ball = lumpyBall(4, 4);
        for (const glm::uvec3& corners : ball.triangles) {
            faceted.triangles.push_back(glm::uvec3(0, 1, 2) + std::uint32_t(faceted.positions.size()));
            for (int k = 0; k < 3; ++k)
                faceted.positions.push_back(ball.positions[corners[k]]);
        }
        const auto normalOf = [](const Mesh& mesh, const glm::uvec3& corners) {
            return glm::vec3(glm::normalize(areaVector(cornersOf(mesh, corners))));
        };
        const auto given = addAttribute<glm::vec3>(faceted, attribute::normal);
        for (std::size_t vertex = 0; vertex < given.size(); ++vertex)
            given[vertex] = normalOf(faceted, faceted.triangles[vertex / 3]);
        const Mesh result = meshOf(simplify(modelOf(faceted), {.budget = 80}).model);
        QVERIFY(topologyByPosition(result).isSphere());
        for (const glm::uvec3& corners : result.triangles)
            VERIFY_NEAR(viewAs<glm::vec3>(result.find(attribute::normal))[corners.y], normalOf(result, corners), 1e-4);
    }

    void lockedBordersStay()
    {
        QCOMPARE(verticesOnTheRim(meshOf(simplify(hill(), {.budget = 100, .locksBorders = true}).model)), 64);
        VERIFY_BELOW(verticesOnTheRim(meshOf(simplify(hill(), {.budget = 100}).model)), 40);
        QCOMPARE(simplify(hill(), {.budget = 10, .locksBorders = true}).report.stop, ErrorReport::Stop::Blocked);
    }

    void theBudgetGoesWhereItIsNeeded()
    {
        Model model = finer(modelOf(lumpyBall(2)), 2, Scheme::Loop);
        model.shapes.push_back(finer(modelOf(plainBox({1, 1, 1})), 2).shapes[0]);
        model.shapes[1].name = "box";
        model.nodes = {{.shape = 0}, {.translation = {5, 0, 0}, .shape = 1}};
        const Model shared = simplify(model, {.budget = 212}).model;
        QCOMPARE(meshOf(shared, 1).triangles.size(), 12U);
        const Model spared = simplify(model, {.budget = 252, .except = {"box"}}).model;
        QVERIFY(meshOf(spared, 1).positions == meshOf(model, 1).positions);
        QCOMPARE(meshOf(spared).triangles.size(), 60U);
    }

    void partsThatStayDoNotStarveTheOthers()
    {
        Model model = finer(modelOf(lumpyBall(2)), 1, Scheme::Loop);
        model.shapes.push_back(finer(modelOf(plainBox({1, 1, 1})), 2).shapes[0]);
        model.shapes[1].name = "box";
        model.nodes = {{.shape = 0}, {.translation = {5, 0, 0}, .shape = 1}};
        QCOMPARE(meshOf(simplify(model, {.except = {"box"}}).model).triangles.size(), 40U);
        VERIFY_CONTAINS(thrown<OptionError>([&] { return simplify(model, {.share = 0.5, .except = {"box"}}); }),
                        "192 triangles must stay");
        model.nodes[1].scale *= 0;
        QCOMPARE(meshOf(simplify(model).model).triangles.size(), 40U);
    }

    void mirroredHalvesStillMeet()
    {
        Model model = hill();
        model.nodes = {{.shape = 0}, {.scale = {-1, 1, 1}, .shape = 0}};
        const Model result = simplify(model, {.budget = 60}).model;
        QCOMPARE(std::ranges::count(meshOf(result).positions, 0.0F, [](const glm::vec3& at) { return at.x; }), 17);
    }

    void aToleranceKeepsAPaintedSpot()
    {
        for (const int channel : {0, 3}) {
            Model sheet = finer(modelOf(texturedSquare()), 3);
            Mesh& mesh = sheet.shapes[0].primitives[0].mesh;
            const auto colors = addAttribute<glm::vec4>(mesh, attribute::color);
            for (std::size_t vertex = 0; vertex < colors.size(); ++vertex) {
                colors[vertex] = glm::vec4(0);
                colors[vertex][channel] = mesh.positions[vertex] == glm::vec3(0.25F, 0.5F, 0) ? 0.7F : 0;
            }
            const Model result = simplify(sheet, {.maxError = 0.001}).model;
            VERIFY_BELOW(countOf(result), 40);
            VERIFY_BELOW(0.5, std::ranges::max(meshOf(result).find(attribute::color)->values));
        }
    }

    void cardsGoWholeOrNotAtAll()
    {
        Mesh leaves;
        for (std::uint32_t card = 0; card < 20; ++card) {
            const Mesh square = texturedSquare();
            for (const glm::vec3& position : square.positions)
                leaves.positions.push_back(position + glm::vec3(0, 0, 0.3F * float(card)));
            for (const glm::uvec3& corners : square.triangles)
                leaves.triangles.push_back(corners + 4 * card);
        }
        const Model result = simplify(modelOf(leaves)).model;
        QCOMPARE(countOf(result), 20);
        QCOMPARE(meshOf(result).positions.size(), 40U);
    }

    void threadsChangeNothing()
    {
        const Model model = finer(randomModel(3), 2, Scheme::Curved);
        const Model alone = simplify(model, {.budget = 300}, {.threads = 1}).model;
        const Model together = simplify(model, {.budget = 300}, {.threads = 4}).model;
        QVERIFY(meshOf(alone).positions == meshOf(together).positions);
        QVERIFY(meshOf(alone).triangles == meshOf(together).triangles);
    }

    void itReportsProgressAndCanBeCancelled()
    {
        std::stop_source source;
        double last = 0;
        const auto note = [&](double share) {
            last = share;
            if (share > 0.4)
                source.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(
            Cancelled,
            static_cast<void>(simplify(hill(), {.budget = 50}, {.stop = source.get_token(), .progress = note})));
        VERIFY_BELOW(last, 0.6);
    }

    void aToleranceMustBeMoreThanNothing()
    {
        VERIFY_CONTAINS(thrown<OptionError>([] { return simplify(hill(), {.maxError = 0}); }), "more than 0");
    }
};

TESSERA_TEST(SimplifyTest)
#include "simplify_test.moc"
