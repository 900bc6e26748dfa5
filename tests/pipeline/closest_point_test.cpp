#include "bake/ray_scene.h"
#include "support/check.h"
#include "support/random_mesh.h"
#include "support/surface_distance.h"

#include <QTest>

#include <random>

using namespace tessera;
using namespace tessera::test;

class ClosestPointTest : public QObject {
    Q_OBJECT

    const RayDevice m_device{1};

private slots:
    void itIsAsNearAsAnIndependentSearchFinds()
    {
        std::mt19937 random(7);
        std::uniform_real_distribution<float> coordinate(-1.5F, 1.5F);
        for (unsigned seed = 0; seed < 6; ++seed) {
            const Mesh mesh = randomMesh(seed);
            const RayScene scene(m_device, mesh.positions, mesh.triangles, {});
            for (int trial = 0; trial < 30; ++trial) {
                const glm::vec3 point{coordinate(random), coordinate(random), coordinate(random)};
                const RayScene::Hit hit = scene.closestPoint(point).value();
                VERIFY_NEAR(double(hit.distance),
                            furthestVertex(Mesh{.positions = {point}, .triangles = {{0, 0, 0}}}, mesh), 1e-5);
                const glm::uvec3 corners = mesh.triangles[hit.triangle];
                const glm::mat3 triangle(mesh.positions[corners.x], mesh.positions[corners.y],
                                         mesh.positions[corners.z]);
                VERIFY_NEAR(glm::distance(triangle * hit.weights, point), hit.distance, 1e-5F);
                QVERIFY(!scene.closestPoint(point, 0.99F * hit.distance));
            }
        }
    }

    void aTriangleWithoutAreaCountsAndNoTriangleGivesNothing()
    {
        const Mesh line{.positions = {{0, 0, 0}, {2, 0, 0}, {1, 0, 0}}, .triangles = {{0, 1, 2}}};
        QCOMPARE(RayScene(m_device, line.positions, line.triangles, {}).closestPoint({0.5, 3, 0}).value().distance,
                 3.0F);
        QVERIFY(!RayScene(m_device, {}, {}, {}).closestPoint({0, 0, 0}));
    }
};

TESSERA_TEST(ClosestPointTest)
#include "closest_point_test.moc"
