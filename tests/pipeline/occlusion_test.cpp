#include "base/attribute_view.h"
#include "support/check.h"
#include "support/random_mesh.h"

#include <tessera/error.h>
#include <tessera/occlusion.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

namespace {

std::span<const glm::vec3> colorsOf(const Model& model, std::size_t primitive = 0)
{
    return viewAs<glm::vec3>(model.shapes[0].primitives[primitive].mesh.find(attribute::color));
}

/// A floor, and a unit sphere whose centre is 1.5 above its middle.
Model ballOverFloor(float scale)
{
    Mesh floor =
        subdivide(Mesh{{{-4, 0, -4}, {-4, 0, 4}, {4, 0, 4}, {4, 0, -4}}, {{0, 1, 2}, {0, 2, 3}}}, {.level = 4});
    Mesh ball = makeSphere({.base = SphereBase::Icosahedron, .frequency = 16});
    for (glm::vec3& position : floor.positions)
        position *= scale;
    for (glm::vec3& position : ball.positions)
        position = (position + glm::vec3(0, 1.5, 0)) * scale;
    return {.shapes = {{"", {{floor}, {ball}}}}};
}

} // namespace

class OcclusionTest : public QObject {
    Q_OBJECT

private slots:
    void floorUnderASphereMatchesTheClosedFormAtAnyScale()
    {
        float worst = 0;
        for (const float scale : {1e-6F, 1.0F, 1e7F}) {
            Model model = ballOverFloor(scale);
            bakeOcclusion(model, {.rays = 1024});
            const Mesh& floor = model.shapes[0].primitives[0].mesh;
            for (std::size_t vertex = 0; vertex < floor.positions.size(); ++vertex) {
                const float distance = glm::distance(floor.positions[vertex] / scale, {0, 1.5, 0});
                worst = std::max(worst, std::abs(colorsOf(model)[vertex].r - (1 - 1.5F / std::pow(distance, 3.0F))));
            }
        }
        qInfo("largest difference from the closed form: %.4f", worst);
        VERIFY_BELOW(worst, 0.02);
    }

    void convexMeshBakesToOneAlsoAfterLinear()
    {
        for (const SphereBase base : {SphereBase::Tetrahedron, SphereBase::Cube, SphereBase::Icosahedron}) {
            for (const int level : {0, 3}) {
                const Mesh mesh =
                    makeSphere({.base = base, .frequency = 1, .radius = 500, .mapping = SphereMapping::Decal});
                Model model{.shapes = {{"", {{subdivide(mesh, {.level = level})}}}}};
                bakeOcclusion(model);
                QCOMPARE(std::ranges::min(colorsOf(model), {}, [](const glm::vec3& color) { return color.r; }).r, 1.0F);
            }
        }
    }

    void distanceLimitsShadows()
    {
        Model model = ballOverFloor(10);
        bakeOcclusion(model, {.rays = 32, .distance = 4.9});
        QVERIFY(std::ranges::all_of(colorsOf(model), [](const glm::vec3& color) { return color.r == 1; }));
        bakeOcclusion(model, {.rays = 32, .distance = 7});
        QVERIFY(std::ranges::any_of(colorsOf(model), [](const glm::vec3& color) { return color.r < 0.9F; }));
    }

    void seamsAgreeAndColoursAreMultiplied()
    {
        Model model = ballOverFloor(1);
        Mesh& ball = model.shapes[0].primitives[1].mesh;
        ball = makeSphere({.frequency = 8, .mapping = SphereMapping::Equirectangular});
        for (glm::vec3& position : ball.positions)
            position.y += 1.1F;
        std::ranges::fill(addAttribute<glm::vec3>(ball, attribute::color), glm::vec3(1, 0.5, 0));
        bakeOcclusion(model);
        int copies = 0;
        for (std::size_t a = 0; a < ball.positions.size(); ++a) {
            const glm::vec3 color = colorsOf(model, 1)[a];
            QVERIFY(color == glm::vec3(1, 0.5, 0) * color.r);
            for (std::size_t b = 0; b < a; ++b) {
                copies += ball.positions[a] == ball.positions[b] && color.r < 1;
                QVERIFY(ball.positions[a] != ball.positions[b] || color == colorsOf(model, 1)[b]);
            }
        }
        VERIFY_BELOW(5, copies);
    }

    void followsThePoseAndNotTheThreads()
    {
        const auto baked = [](double seconds, int threads) {
            Model model = subdivide(randomModel(3), {.level = 3});
            bakeOcclusion(model, {.rays = 64, .clip = 0, .seconds = seconds}, {.threads = threads});
            return model.shapes[0].primitives[1].mesh;
        };
        QVERIFY(baked(1, 1) == baked(1, 4));
        QVERIFY(baked(1, 1) != baked(0, 1));
    }

    void bindPoseIsTheDefaultEvenIfTheNodesRestElsewhere()
    {
        Model model = randomModel(3);
        Model bent = model;
        bent.nodes[3].translation += 2;
        bakeOcclusion(model);
        bakeOcclusion(bent);
        for (std::size_t vertex = 0; vertex < colorsOf(model, 1).size(); ++vertex)
            VERIFY_NEAR(colorsOf(bent, 1)[vertex], colorsOf(model, 1)[vertex], 0.03);
    }

    void cancellingLeavesTheModelAlone()
    {
        Model model = ballOverFloor(1);
        std::stop_source stop;
        const JobControl job{stop.get_token(), [&](double done) {
                                 if (done > 0.1)
                                     stop.request_stop();
                             }};
        QCOMPARE(thrown<Cancelled>([&] { bakeOcclusion(model, {.rays = 1024}, job); }), "Cancelled");
        QVERIFY(colorsOf(model).empty());
    }
};

QTEST_APPLESS_MAIN(OcclusionTest)
#include "occlusion_test.moc"
