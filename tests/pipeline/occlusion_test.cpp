#include "base/attribute_view.h"
#include "images/images.h"
#include "support/check.h"
#include "support/plain_occlusion.h"
#include "support/random_mesh.h"

#include <tessera/error.h>
#include <tessera/occlusion.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <QTest>
#include <numeric>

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

Model modelOf(std::initializer_list<Mesh> meshes)
{
    Model model;
    for (const Mesh& mesh : meshes)
        model.shapes.push_back({"part" + std::to_string(model.shapes.size()), {{mesh}}});
    return model;
}

/// A small floor under a lid that is wide enough to hide the whole sky.
Model underLid(const Material& material)
{
    Model model = modelOf({squareAt(0, 0.1F), squareAt(1, 100)});
    model.materials = {material};
    model.shapes[1].primitives[0].material = 0;
    return model;
}

float meanOfFirst(const Model& model, const OcclusionOptions& options = {})
{
    const Buffer<float> open = traceOcclusion(model, options).primitives[0].open;
    return std::accumulate(open.begin(), open.end(), 0.0F) / float(open.size());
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

    void buriedVerticesStainNothing_data()
    {
        QTest::addColumn<int>("level");
        for (const int level : {1, 3, 6})
            QTest::addRow("level %d", level) << level;
    }

    /// Beside a wall, half the sky is still open.
    void buriedVerticesStainNothing()
    {
        QFETCH(int, level);
        const Model model =
            modelOf({subdivide(squareAt(0, 1), {.level = level}), boxBetween({-0.11, -0.1, -0.13}, {0.12, 0.2, 0.1})});
        const std::vector<Buffer<float>> open = openFractions(traceOcclusion(model));
        VERIFY_BELOW(0.4, std::ranges::min(open[0]));
        VERIFY_BELOW(errorOverSurface(model, open, 0), errorOverSurface(model, bakeAtVertices(model, 256), 0));
    }

    void aPartInsideAnOpenEndedOneIsBuriedToo()
    {
        Mesh sleeve = boxBetween({-0.2, -1, -0.2}, {0.2, 1, 0.2});

        std::vector<glm::uvec3> walls;
        std::ranges::copy_if(sleeve.triangles, std::back_inserter(walls), [&](const glm::uvec3& triangle) {
            return sleeve.positions[triangle.x].y + sleeve.positions[triangle.y].y + sleeve.positions[triangle.z].y < 3;
        });
        const Model model = modelOf({subdivide(squareAt(0, 2), {.level = 4}), extractTriangles(sleeve, walls)});
        VERIFY_BELOW(0.4, std::ranges::min(traceOcclusion(model).primitives[0].open));
    }

    void bothSidesOfAThinSheetAreOpen()
    {
        for (const float thickness : {0.0F, 1e-6F, 1e-3F}) {
            Mesh underside = subdivide(squareAt(-thickness, 1), {.level = 2});
            for (glm::uvec3& triangle : underside.triangles)
                std::swap(triangle.x, triangle.y);
            std::ranges::fill(editAs<glm::vec3>(*underside.find(attribute::normal)), glm::vec3(0, -1, 0));
            for (const Buffer<float>& open :
                 openFractions(traceOcclusion(modelOf({subdivide(squareAt(0, 1), {.level = 3}), underside}))))
                QCOMPARE(std::ranges::min(open), 1.0F);
        }
    }

    void glassShadesByItsOpacity()
    {
        VERIFY_NEAR(meanOfFirst(underLid({.color = {1, 1, 1, 0.05}})), 0.95F, 0.003);
        VERIFY_NEAR(meanOfFirst(underLid({.color = {1, 1, 1, 0.7}})), 0.3F, 0.003);
        VERIFY_NEAR(meanOfFirst(underLid({.transmission = 0.8F})), 0.8F, 0.003);
        Model twoPanes = underLid({.color = {1, 1, 1, 0.2}});
        twoPanes.shapes[1].primitives.push_back({squareAt(1.5, 150), 0});
        VERIFY_NEAR(meanOfFirst(twoPanes), 0.64F, 0.003);
    }

    void vertexAlphaCountsWhereTheMaterialBlends()
    {
        Model model = underLid({.imageHasAlpha = true});
        std::ranges::fill(addAttribute<glm::vec4>(model.shapes[1].primitives[0].mesh, attribute::color),
                          glm::vec4(0.25));
        VERIFY_NEAR(meanOfFirst(model), 0.75F, 0.003);
    }

    void aCutOutShadesWhereItIsOpaque()
    {
        // The lid's left half has an alpha of 0.2.
        Model model = underLid({.imageHasAlpha = true, .alphaCutoff = 0.5F});
        model.materials[0].baseColorMap.image =
            shareImageFile("half", encodePng(makeImage<glm::u8vec4>({2, 1}, {{255, 255, 255, 51}, glm::u8vec4(255)})));
        VERIFY_NEAR(meanOfFirst(model), 0.5F, 0.02);
        model.materials[0].alphaCutoff.reset();
        VERIFY_NEAR(meanOfFirst(model), 0.4F, 0.02);
        model.materials[0].imageHasAlpha = false;
        VERIFY_BELOW(meanOfFirst(model), 0.01);
    }

    void hiddenAndIgnoredPartsNeitherCastNorReceive()
    {
        Model ignoring = underLid({"lid"});
        Model hiding = ignoring;
        hiding.nodes = {{.shape = 0}, {.visible = false}, {.parent = 1, .shape = 1}};
        bakeOcclusion(ignoring, {.ignore = {"lid"}});
        bakeOcclusion(hiding);
        for (const Model& model : {ignoring, hiding})
            QVERIFY(bakedValues(model) == (std::vector<Buffer<float>>{{1, 1, 1, 1}, {}}));
        VERIFY_CONTAINS(thrown<OptionError>([&] { bakeOcclusion(hiding, {.ignore = {"roof"}}); }), "lid");
    }

    /// An endless floor hides (1 − normal.y) / 2 of the sky.
    void groundShadesByTheClosedFormAndStrengthScalesIt()
    {
        const Mesh ball = makeSphere({.base = SphereBase::Icosahedron, .frequency = 8});
        const Buffer<float> full = traceOcclusion(modelOf({ball}), {.rays = 1024, .ground = true}).primitives[0].open;
        Model weak = modelOf({ball});
        bakeOcclusion(weak, {.rays = 1024, .strength = 0.25, .ground = true});
        for (std::size_t vertex = 0; vertex < full.size(); ++vertex) {
            VERIFY_NEAR(full[vertex], (1 + ball.positions[vertex].y) / 2, 0.04);
            VERIFY_NEAR(colorsOf(weak)[vertex].r, 0.75F + 0.25F * full[vertex], 1e-6);
        }
    }

    void aClosedRoomIsWarnedOfWithADistanceThatWorks()
    {
        for (const float scale : {0.01F, 100.0F}) {
            const Model room =
                modelOf({subdivide(boxBetween(glm::vec3(0), glm::vec3(5, 2.5, 4) * scale, true), {.level = 3})});
            const Diagnostics warnings = traceOcclusion(room, {.rays = 8}).warnings;
            QCOMPARE(warnings.size(), 1U);
            const double distance = std::stod(warnings[0].text().substr(warnings[0].text().rfind(' ')));
            QVERIFY(traceOcclusion(room, {.rays = 8, .distance = distance}).warnings.empty());
            VERIFY_NEAR(meanOfFirst(room, {.rays = 32, .distance = distance}), 0.75F, 0.15);
        }
        QVERIFY(traceOcclusion(furnishedFloor(), {.rays = 8}).warnings.empty());
    }

    void withThePartAsScopeOnlyItsOwnFacesShadeIt()
    {
        const OcclusionOptions alone{.rays = 64, .scope = OcclusionScope::Part};
        VERIFY_BELOW(meanOfFirst(underLid({}), {.rays = 64}), 0.01);
        QCOMPARE(meanOfFirst(underLid({}), alone), 1.0F);

        const Mesh floor = squareAt(0, 1);
        Mesh corner{.positions = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {1, 2, -1}, {-1, 2, -1}},
                    .triangles = {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 5}}};
        const float byItself = meanOfFirst(modelOf({corner}), {.rays = 64});
        VERIFY_BELOW(byItself, 0.9);
        VERIFY_NEAR(meanOfFirst(modelOf({corner, squareAt(3, 100)}), alone), byItself, 0.02);

        // Two materials of one surface are one part, and loose ones of the same shape are not.
        corner = extractTriangles(corner, std::span(corner.triangles).subspan(2));
        VERIFY_BELOW(meanOfFirst({.shapes = {{"", {{floor}, {corner}}}}}, alone), 0.9);
        QCOMPARE(meanOfFirst({.shapes = {{"", {{floor}, {squareAt(1, 100)}}}}}, alone), 1.0F);
    }

    void aBakeFitsOnlyItsOwnModel()
    {
        Model other = furnishedFloor();
        const Occlusion occlusion = traceOcclusion(ballOverFloor(1), {.rays = 1});
        VERIFY_CONTAINS(thrown<OptionError>([&] { applyOcclusion(other, occlusion); }), "another model");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return occlusionAt(other, occlusion); }), "another model");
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

TESSERA_TEST(OcclusionTest)
#include "occlusion_test.moc"
