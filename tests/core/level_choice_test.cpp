#include "support/check.h"
#include "support/constructions.h"
#include "support/mesh_checks.h"

#include <tessera/lod.h>

#include <random>

using namespace tessera;
using namespace tessera::test;

namespace {

Mesh morphed(const SphereLod& lod, double morph)
{
    Mesh mesh = lod.mesh;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
        mesh.positions[vertex] = glm::mix(glm::vec3(lod.coarsePositions[vertex]), mesh.positions[vertex], float(morph));
    return mesh;
}

double errorOf(const Mesh& mesh)
{
    double error = 0;
    for (const glm::uvec3& triangle : mesh.triangles)
        error = std::max(
            {error, 1 - distanceToOrigin(cornersOf(mesh, triangle)), glm::length(mesh.positions[triangle.x]) - 1.0});
    return error;
}

glm::dvec2 areaAndVolume(const Mesh& mesh)
{
    glm::dvec2 sum(0);
    for (const glm::uvec3& triangle : mesh.triangles) {
        const Triangle corners = cornersOf(mesh, triangle);
        sum += glm::dvec2(glm::length(areaVector(corners)), glm::dot(areaVector(corners), corners[0]) / 3);
    }
    return sum;
}

constexpr std::array errors = {0.4, 0.18, 0.055, 0.015};

} // namespace

class LevelChoiceTest : public QObject {
    Q_OBJECT

private slots:
    void takesTheLowestLevelThatWillDo()
    {
        QCOMPARE(chooseLevel(errors, 5, -1).level, 0);
        QCOMPARE(chooseLevel(errors, 0.18, -1).level, 1);
        QCOMPARE(chooseLevel(errors, 0.179, -1).level, 2);
        QCOMPARE(chooseLevel(errors, 1e-9, -1).level, 3);
    }

    void doesNotFlickerAtAThreshold()
    {
        int level = 2;
        for (int step = 0; step < 10; ++step) {
            level = chooseLevel(errors, step % 2 ? 0.175 : 0.19, level).level;
            QCOMPARE(level, 2);
        }
        QCOMPARE(chooseLevel(errors, 0.2, level).level, 1);
    }

    void shapeIsContinuousBothWays()
    {
        LevelChoice last = chooseLevel(errors, 1, -1);
        for (int step = 1; step < 4000; ++step) {
            const LevelChoice next = chooseLevel(errors, std::exp(-0.003 * std::min(step, 4000 - step)), last.level);
            VERIFY_NEAR(next.level + next.morph, last.level + last.morph, 0.02);
            last = next;
        }
        QCOMPARE(last.level, 0);
    }

    void morphStartsAsTheLevelBelowAndKeepsWithinTheError_data() { addConstructionRows({1}); }
    void morphStartsAsTheLevelBelowAndKeepsWithinTheError()
    {
        QFETCH(SphereOptions, options);
        for (const SphereFit fit : {SphereFit::Inscribed, SphereFit::Balanced}) {
            options.fit = fit;
            const SphereLodChain chain = makeSphereLodChain(options, 4);
            for (std::size_t level = 1; level <= 4; ++level)
                VERIFY_NEAR(areaAndVolume(morphed(*chain.levels[level], 0)),
                            areaAndVolume(chain.levels[level - 1]->mesh), 1e-5);
            for (int step = 0; step < 60; ++step) {
                const double allowed = chain.errors.back() * std::pow(1.1, step);
                const LevelChoice choice = chooseLevel(chain.errors, allowed, -1);
                VERIFY_AT_MOST(choice.error, allowed);
                VERIFY_BELOW(errorOf(morphed(*chain.levels[choice.level], choice.morph)), allowed + 1e-6);
            }
        }
    }

    void projectionAgreesWithProjectedPoints()
    {
        const Projection projection(90, {2000, 1000}); // the focal length is 500
        const Mesh unit = makeSphere({.frequency = 64});
        std::mt19937 random(3);
        std::uniform_real_distribution<double> spread(-1, 1);
        for (int trial = 0; trial < 60; ++trial) {
            const glm::dvec3 centre(25 * spread(random), 14 * spread(random), -10);
            const auto farthestPixel = [&](double radius) {
                double farthest = 0;
                for (const glm::dvec3 point : unit.positions)
                    farthest = std::max(farthest, 500 * glm::length(glm::dvec2(centre + point * radius)) /
                                                      (10 - point.z * radius));
                return farthest;
            };
            const bool seen = std::ranges::any_of(unit.positions, [&](const glm::dvec3& point) {
                const glm::dvec3 p = centre + point;
                return std::abs(p.x) < -2 * p.z && std::abs(p.y) < -p.z;
            });
            QVERIFY(projection.sees(centre, 1) || !seen);
            QVERIFY(!projection.sees(centre, 1) || (std::abs(centre.x) < 23 && std::abs(centre.y) < 12));
            if (farthestPixel(1) < 1100)
                VERIFY_NEAR(projection.pixelsPerUnit(centre, 1) * 0.01 / (farthestPixel(1) - farthestPixel(0.99)), 1.0,
                            0.01);
        }
        QVERIFY(!projection.sees({0, 0, 2}, 1));
    }
};

TESSERA_TEST(LevelChoiceTest)
#include "level_choice_test.moc"
