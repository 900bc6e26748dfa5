#include "scene/mesh/baked_occlusion.h"
#include "scene/mesh/mesh_settings.h"
#include "support/block_figure.h"
#include "support/check.h"
#include "support/offscreen_scene.h"
#include "support/random_mesh.h"
#include "support/surface_distance.h"

#include <tessera/pose.h>

#include <QTest>

using namespace tessera;
using namespace tessera::test;

namespace {

OffscreenScene showing(Model model, const QString& flags)
{
    OffscreenScene offscreen("mesh");
    offscreen.settings->set("model", std::make_shared<const ui::LoadedModel>(std::move(model)));
    offscreen.set(flags);
    return offscreen;
}

int pixelsOf(const QImage& picture, QRgb color)
{
    return countPixels(picture, [&](int x, int y) { return difference(picture.pixel(x, y), color) < 12; });
}

} // namespace

class MeshPictureTest : public QObject {
    Q_OBJECT

private slots:
    void gpuSkinningMatchesTheCore()
    {
        // The bones are the last of as many as there may be.
        Model model = randomModel(4);
        Skin& skin = model.skins[0];
        skin.joints.insert(skin.joints.begin(), 4090, 0);
        skin.inverseBindMatrices.insert(skin.inverseBindMatrices.begin(), 4090, glm::dmat4(1));
        for (Primitive& primitive : model.shapes[0].primitives) {
            for (Influence& influence : primitive.mesh.influences)
                influence.bone += influence.weight > 0 ? 4090 : 0;
        }
        OffscreenScene offscreen = showing(model, "level=2 scheme=curved max-influences=6 samples=0");
        const QImage atRest = offscreen.picture();
        offscreen.input.clock = 0.8;
        ui::Frame frame = offscreen.frame();
        const QImage onGpu = offscreen.draw(frame);
        for (ui::Item& item : frame.views[0].items) {
            auto& skinned = std::get<ui::SkinnedItem>(item);
            skinned.mesh =
                std::make_shared<const Mesh>(deformed(*skinned.mesh, *std::exchange(skinned.deformation, nullptr)));
        }
        VERIFY_BELOW(differingPixels(onGpu, offscreen.draw(frame), 2), 20);
        VERIFY_BELOW(5000, differingPixels(onGpu, atRest, 10));
    }

    void modelsAreFramedAtAnyScale()
    {
        const auto picture = [](float scale) {
            Mesh mesh = randomMesh(2);
            for (glm::vec3& position : mesh.positions)
                position = (position + 10.0F) * scale;
            return showing({.shapes = {{"", {{mesh}}}}}, "samples=0").picture();
        };
        const QImage plain = picture(1);
        VERIFY_BELOW(pixelsOf(plain, plain.pixel(0, 0)), 320 * 320 * 0.8);
        for (const float scale : {1e-6F, 1e8F})
            VERIFY_BELOW(differingPixels(picture(scale), plain, 3), 30);
    }

    void overlaysShowWhatTheyName()
    {
        const QRgb open = 0xffd23c;
        QCOMPARE(pixelsOf(showing(randomModel(6), "open-edges=true textured=false").picture(), open), 0);
        OffscreenScene holed = showing(randomModel(1), "open-edges=true textured=false");
        VERIFY_BELOW(50, pixelsOf(holed.picture(), open));
        QCOMPARE(holed.frame().annotations.legend->entries[1].label, "2 non-manifold");
        VERIFY_BELOW(100, pixelsOf(OffscreenScene("mesh", "skeleton=true").picture(), 0x35d6c0));
        const QImage head = showing(blockFigure(), "bone=head orbit=0,0").picture();
        VERIFY_BELOW(qRed(head.pixel(160, 170)) + 100, qRed(head.pixel(160, 70)));
    }

    void theDeviationIsPaintedUpToItsLargest()
    {
        OffscreenScene offscreen = showing(blockFigure(), "level=2 scheme=curved color-by=deviation");
        const ui::Legend legend = offscreen.frame().annotations.legend.value_or(ui::Legend());
        QCOMPARE(legend.title, "Deviation");
        const double largest = furthestVertex(subdivide(blockFigure(), {Scheme::Curved, 2}), blockFigure());
        VERIFY_NEAR(std::stod(legend.entries.back().label), largest, 0.05 * largest);
        const QImage deviation = offscreen.picture();
        VERIFY_BELOW(500, differingPixels(deviation, offscreen.set("color-by=none").picture(), 30));
        VERIFY_BELOW(500, differingPixels(deviation, offscreen.set("color-by=error").picture(), 30));
        QCOMPARE(offscreen.frame().annotations.legend.value_or(ui::Legend()).title, "Error");
        offscreen.set("color-by=deviation scheme=linear");
        VERIFY_BELOW(std::stod(offscreen.frame().annotations.legend.value_or(legend).entries.back().label), 1e-5);
    }

    void armpitDarkensAsTheArmComesDown()
    {
        OffscreenScene offscreen =
            showing(blockFigure(), "level=2 scheme=curved ao-clip=true ao-rays=32 fps=2 color-by=occlusion");
        const Model fine = subdivide(blockFigure(), {Scheme::Curved, 2});
        // The mean of 255 less the open fraction's byte, over the vertices of the armpit.
        std::array<double, 2> darkness{};
        for (const int second : {1, 0}) {
            offscreen.input.clock = second;
            const auto item = std::get<ui::SkinnedItem>(offscreen.frame().views[0].items[0]);
            QCOMPARE(item.occlusion.frame, 2.0 * second);
            const std::size_t count = item.mesh->positions.size();
            const auto shown = std::span(*item.occlusion.frames).subspan(std::size_t(2 * second) * count, count);
            Model limited = fine;
            limitInfluences(limited, 4);
            const Buffer<float> open =
                traceOcclusion(limited, {.rays = 32, .clip = 0, .seconds = double(second)}).primitives[0].open;
            int inArmpit = 0;
            for (std::size_t vertex = 0; vertex < count; ++vertex) {
                QCOMPARE(long(shown[vertex]), std::lround(255 * open[vertex]));
                if (glm::distance(item.mesh->positions[vertex], {0.3, 1.1, 0}) < 0.15F) {
                    darkness[second] += 255 - shown[vertex];
                    ++inArmpit;
                }
            }
            VERIFY_BELOW(10, inArmpit);
            darkness[second] /= inArmpit;
        }
        VERIFY_BELOW(50, darkness[0]);
        VERIFY_BELOW(1.5 * darkness[1], darkness[0]);
        const QImage shadowed = offscreen.picture();
        VERIFY_BELOW(500, differingPixels(shadowed, offscreen.set("ao-distance=0.001").picture(), 30));
    }

    void strengthChangesThePictureWithNoNewBake()
    {
        OffscreenScene offscreen("mesh", "level=1 ao-rays=16 ao-time=0 color-by=occlusion");
        const auto bakedBytes = [&] {
            return std::get<ui::SkinnedItem>(offscreen.frame().views[0].items[0]).occlusion.frames;
        };
        const auto first = bakedBytes();
        const QImage full = offscreen.picture();
        VERIFY_BELOW(500, differingPixels(full, offscreen.set("ao-strength=0.2").picture(), 30));
        QVERIFY(bakedBytes() == first);
    }

    void anImageOfTheOcclusionLooksLikeItsVertexColours()
    {
        OffscreenScene offscreen = showing(blockFigure(), "level=3 ao-rays=64 ao-ground=true color-by=occlusion");
        const QImage atVertices = offscreen.picture();
        const int shaded = differingPixels(atVertices, offscreen.set("ao-strength=0").picture(), 60);
        offscreen.set("ao-strength=1 ao-texture=128");
        QVERIFY(std::get<ui::SkinnedItem>(offscreen.frame().views[0].items[0]).occlusion.image);
        VERIFY_BELOW(differingPixels(atVertices, offscreen.picture(), 60), shaded / 4.0);
    }

    void movingOcclusionIsShownAsItsExportPlays()
    {
        Model model = blockFigure();
        model.materials.clear();
        model.shapes[0].primitives[0].material = -1;
        OffscreenScene preview = showing(model, "level=0 color=#ffffff ao-rays=16 ao-animate=true ao-targets=3");
        bakeOcclusion(model, {.rays = 16, .motionTargets = 3});
        OffscreenScene exported = showing(model, "level=0");
        for (const double seconds : {0.0, 0.9}) {
            preview.input.clock = exported.input.clock = seconds;
            QCOMPARE(differingPixels(preview.picture(), exported.picture(), 6), 0);
        }
    }

    void aBakeSharpensInPassesThatEndWithAllTheRays()
    {
        for (const int rays : {1, 20, 256, 1000}) {
            const ui::BakeRequest wanted{.options = {.rays = rays, .ground = true}};
            std::vector<int> passes;
            for (ui::BakeRequest shown; !(shown == wanted) && passes.size() < 9; passes.push_back(shown.options.rays))
                shown = ui::nextPass(wanted, shown);
            QCOMPARE(passes.back(), rays);
            QCOMPARE(passes.size(), rays == 1 ? 1U : rays == 20 ? 2U : 3U);
        }
    }

    void wiresShowQuadsWithoutTheirDiagonalsAndTheCageGoesOverThem()
    {
        const Mesh square{{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}, {{0, 1, 2}, {0, 2, 3}}};
        OffscreenScene offscreen =
            showing({.shapes = {{"", {{square}}}}}, "level=0 shading=wireframe orbit=0,0 samples=0");
        const auto crossesTheMiddle = [&] {
            const QImage picture = offscreen.picture();
            return difference(picture.pixel(160, 159), picture.pixel(0, 0)) > 30;
        };
        QVERIFY(crossesTheMiddle());
        offscreen.set("scheme=catmull-clark");
        QVERIFY(!crossesTheMiddle());
        offscreen.set("level=2 shading=smooth");
        const QImage without = offscreen.picture();
        VERIFY_BELOW(200, differingPixels(without, offscreen.set("cage=true").picture(), 60));
    }

    void dockForecastsSizeAndLimits()
    {
        const ui::Frame frame = OffscreenScene("mesh", "level=4 target=goldsrc").frame();
        QCOMPARE(frame.statistics.rows[1].value,
                 QLocale(QLocale::English).toString(qulonglong(frame.statistics.vertices)).toStdString());
        VERIFY_CONTAINS(frame.statistics.cautions.at(0).c_str(), "GoldSrc");
    }
};

TESSERA_TEST(MeshPictureTest)
#include "mesh_test.moc"
