#include "mesh/triangle_tree.h"
#include "support/check.h"
#include "support/random_mesh.h"
#include "support/surface_distance.h"

#include <QTest>

#include <random>

using namespace tessera;
using namespace tessera::test;

class ClosestPointTest : public QObject {
    Q_OBJECT

private slots:
    void itIsAsNearAsAnIndependentSearchFinds()
    {
        std::mt19937 random(7);
        std::uniform_real_distribution<float> coordinate(-1.5F, 1.5F);
        for (unsigned seed = 0; seed < 6; ++seed) {
            const Mesh mesh = randomMesh(seed);
            const TriangleTree tree(mesh.positions, mesh.triangles, {});
            for (int trial = 0; trial < 30; ++trial) {
                const glm::vec3 point{coordinate(random), coordinate(random), coordinate(random)};
                const TriangleTree::Nearest hit = tree.nearest(point);
                VERIFY_NEAR(hit.distance, furthestVertex(Mesh{.positions = {point}, .triangles = {{0, 0, 0}}}, mesh),
                            1e-5);
                VERIFY_NEAR(glm::distance(tree.cornersOf(hit.triangle) * hit.weights, glm::dvec3(point)), hit.distance,
                            1e-5);
            }
        }
    }

    void aSegmentHitsTheFirstTriangleOnIt()
    {
        std::mt19937 random(3);
        std::uniform_real_distribution<float> coordinate(-1, 1);
        const Mesh mesh = lumpyBall(2, 4);
        const TriangleTree tree(mesh.positions, mesh.triangles, {});
        for (int trial = 0; trial < 60; ++trial) {
            const glm::vec3 way =
                trial < 3 ? glm::mat3(1)[trial] : glm::vec3{coordinate(random), coordinate(random), coordinate(random)};
            // It passes through the ball, in at the front and out at the back.
            const auto in = tree.firstHit({{0.01, 0.02, 0}, way, -100, 100}, TriangleTree::Sides::Front);
            const auto out = tree.firstHit({{0.01, 0.02, 0}, way, 0, 100}, TriangleTree::Sides::Both);
            QVERIFY(in && out && in->along < 0 && out->along > 0);
            VERIFY_NEAR(glm::vec3(tree.cornersOf(in->triangle) * glm::dvec3(in->weights)),
                        glm::vec3(0.01, 0.02, 0) + way * in->along, 1e-5);
            QVERIFY(!tree.firstHit({{0.01, 0.02, 0}, way, 0, 100}, TriangleTree::Sides::Front));
            QVERIFY(!tree.firstHit({{0.01, 0.02, 0}, way, 0, 0.99F * out->along}, TriangleTree::Sides::Both));
        }
    }

    void aTriangleWithoutAreaCounts()
    {
        const Mesh line{.positions = {{0, 0, 0}, {2, 0, 0}, {1, 0, 0}}, .triangles = {{0, 1, 2}}};
        QCOMPARE(TriangleTree(line.positions, line.triangles, {}).nearest({0.5, 3, 0}).distance, 3.0);
    }
};

TESSERA_TEST(ClosestPointTest)
#include "closest_point_test.moc"
