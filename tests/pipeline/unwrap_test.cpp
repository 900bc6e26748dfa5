#include "support/block_figure.h"
#include "support/check.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"
#include "support/relief_kit.h"

#include <tessera/inspect.h>
#include <tessera/subdivide.h>
#include <tessera/unwrap.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

class UnwrapTest : public QObject {
    Q_OBJECT

    static const Mesh& meshOf(const Model& model, std::size_t shape = 0)
    {
        return model.shapes[shape].primitives[0].mesh;
    }

    static glm::dmat2 sidesInImage(const Mesh& mesh, const glm::uvec3& corners)
    {
        const auto texCoords = texCoordsOf(mesh, 0);
        return {texCoords[corners.y] - texCoords[corners.x], texCoords[corners.z] - texCoords[corners.x]};
    }

    /// How many triangles each point of a grid is in.
    static std::vector<int> coverageOf(const Model& model)
    {
        constexpr int side = 301;
        std::vector<int> counts(std::size_t{side} * side);
        for (const Part& part : listParts(model)) {
            const Mesh& mesh = model.shapes[part.shape].primitives[part.primitive].mesh;
            const auto texCoords = texCoordsOf(mesh, 0);
            for (const glm::uvec3& corners : mesh.triangles) {
                const glm::ivec2 low =
                    glm::min(texCoords[corners.x], glm::min(texCoords[corners.y], texCoords[corners.z])) * float(side);
                const glm::ivec2 high =
                    glm::max(texCoords[corners.x], glm::max(texCoords[corners.y], texCoords[corners.z])) * float(side);
                const glm::dmat2 toWeights = glm::inverse(sidesInImage(mesh, corners));
                for (int y = low.y; y <= high.y; ++y) {
                    for (int x = low.x; x <= high.x; ++x) {
                        const glm::dvec2 weights = toWeights * (glm::dvec2(x + 0.43, y + 0.59) / double(side) -
                                                                glm::dvec2(texCoords[corners.x]));
                        counts.at(std::size_t(y) * side + x) +=
                            int(weights.x > 0 && weights.y > 0 && weights.x + weights.y < 1);
                    }
                }
            }
        }
        return counts;
    }

private slots:
    void aLumpyBallIsEvenAndFillsTheAtlas()
    {
        Model ball = subdivide(modelOf(lumpyBall(3)), {.scheme = Scheme::Loop, .level = 3});
        const AtlasReport report = unwrap(ball, {.size = 1024});
        const std::vector<int> counts = coverageOf(ball);
        QCOMPARE(std::ranges::max(counts), 1);
        VERIFY_NEAR(double(std::ranges::count(counts, 1)) / double(counts.size()), report.usedShare, 0.01);
        VERIFY_BELOW(0.62, report.usedShare);
        VERIFY_BELOW(report.charts, 50U);
        const Mesh& mesh = meshOf(ball);
        QVERIFY(topologyByPosition(mesh).isSphere());
        // With V down the image, a face that is not mirrored has a negative area.
        std::vector<double> densities;
        for (const glm::uvec3& corners : mesh.triangles)
            densities.push_back(-glm::determinant(sidesInImage(mesh, corners)) /
                                glm::length(areaVector(cornersOf(mesh, corners))));
        VERIFY_BELOW(std::ranges::max(densities), 1.6 * std::ranges::min(densities));
    }

    void untidyModelsDoNotOverlapAndKeepTheirShape()
    {
        for (unsigned seed = 0; seed < 5; ++seed) {
            const Model before = seed == 0 ? blockFigure() : randomModel(seed);
            Model model = before;
            unwrap(model, {.size = 256});
            QCOMPARE(std::ranges::max(coverageOf(model)), 1);
            const Mesh was = posedSurface(before, 0.4);
            const Mesh is = posedSurface(model, 0.4);
            for (std::size_t face = 0; face < was.triangles.size(); ++face)
                QVERIFY(cornersOf(was, was.triangles[face]) == cornersOf(is, is.triangles[face]));
        }
    }

    void aSpiralRampIsCutBeforeItCoversItself()
    {
        Mesh ramp;
        for (std::uint32_t step = 0; step <= 48; ++step) {
            const float angle = 0.26F * float(step);
            for (const float radius : {0.05F, 0.15F})
                ramp.positions.push_back({radius * std::cos(angle), radius * std::sin(angle), 1 + 0.001F * angle});
            if (step > 0) {
                ramp.triangles.push_back(glm::uvec3(0, 1, 3) + 2 * (step - 1));
                ramp.triangles.push_back(glm::uvec3(0, 3, 2) + 2 * (step - 1));
            }
        }
        Model model = modelOf(ramp);
        model.shapes.push_back(modelOf(plainBox({1, 1, 1})).shapes[0]);
        unwrap(model, {.size = 256});
        QCOMPARE(std::ranges::max(coverageOf(model)), 1);
    }

    void seamsAreInCreases()
    {
        Model box = subdivide(modelOf(plainBox({1, 1.2, 1.4})), {.level = 2});
        QCOMPARE(unwrap(box).charts, 6U);
        Model sheet = subdivide(modelOf(texturedSquare()), {.level = 3});
        QCOMPARE(unwrap(sheet).charts, 1U);
        VERIFY_BELOW(0.95, unwrap(sheet).usedShare);
    }

    void aPoleDoesNotLeaveTheAtlasEmpty()
    {
        Model pole = modelOf(plainCylinder(12, 30));
        VERIFY_BELOW(0.38, unwrap(pole, {.size = 512}).usedShare);
    }

    void theDensityFollowsTheNodes()
    {
        Model model = modelOf(texturedSquare());
        model.shapes.push_back(model.shapes[0]);
        model.nodes = {{.shape = 0}, {.translation = {5, 0, 0}, .scale = {-2, 2, 2}, .shape = 1}};
        unwrap(model);
        const auto areaOf = [&](std::size_t shape) {
            return glm::determinant(sidesInImage(meshOf(model, shape), meshOf(model, shape).triangles[0]));
        };
        VERIFY_NEAR(std::abs(areaOf(1) / areaOf(0)), 4.0, 1e-3);
    }

    void chartsKeepTheirGutters()
    {
        Model box = modelOf(plainBox({1, 1, 1}));
        unwrap(box, {.size = 32});
        const auto texCoords = texCoordsOf(meshOf(box), 0);
        for (const glm::vec2& a : texCoords) {
            VERIFY_AT_MOST(1 / 32.001, std::min({a.x, a.y, 1 - a.x, 1 - a.y}));
            for (const glm::vec2& b : texCoords)
                QVERIFY(a == b || glm::distance(a, b) > 2 / 32.001);
        }
    }

    void tooManyChartsAreRefused()
    {
        Model cards;
        cards.shapes.assign(100, modelOf(texturedSquare()).shapes[0]);
        VERIFY_CONTAINS(thrown<OptionError>([&] { return unwrap(cards, {.size = 16}); }), "100 charts do not fit");
    }
};

TESSERA_TEST(UnwrapTest)
#include "unwrap_test.moc"
