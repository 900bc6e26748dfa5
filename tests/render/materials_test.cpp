#include "scene/model_file.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/material_fixtures.h"
#include "support/offscreen_scene.h"

#include <tessera/sphere.h>

#include <QColorSpace>

using namespace tessera;
using namespace tessera::test;

namespace {

constexpr QRgb black = 0xff000000;
constexpr QRgb white = 0xffffffff;
constexpr QRgb red = 0xffff0000;
constexpr QRgb blue = 0xff0000ff;
constexpr glm::vec4 grey(0.5, 0.5, 0.5, 1);

/// Through a file, as a user's model comes.
QImage pictureOf(const Model& model, const QString& flags = {})
{
    const Sandbox sandbox;
    const std::string path = sandbox.path("model.glb").toStdString();
    static_cast<void>(writeModel(model, path));
    Diagnostics warnings;
    OffscreenScene offscreen("mesh", {}, {120, 120});
    offscreen.settings->set("model", ui::loadModel(path, {}, {}, warnings));
    return offscreen.set("level=0 samples=0 orbit=0,0 background=#0000ff " + flags).picture();
}

QRgb leftOf(const QImage& picture)
{
    return picture.pixel(40, 45);
}

QRgb rightOf(const QImage& picture)
{
    return picture.pixel(80, 45);
}

Model ballOf(const Material& material)
{
    return {.shapes = {{"ball", {{makeSphere({.frequency = 16}), 0}}}}, .materials = {material}};
}

} // namespace

class MaterialsTest : public QObject {
    Q_OBJECT

private slots:
    void unlitShowsItsColoursWhateverTheLightAndTheProfile()
    {
        QImage image = halves(0xff3080c0, 0xffc06020);
        image.setColorSpace(QColorSpace::ProPhotoRgb);
        for (const char* lighting : {"lighting=classic", "lighting=studio"}) {
            const QImage picture = pictureOf(squareOf({.isUnlit = true}, image), lighting);
            VERIFY_AT_MOST(difference(leftOf(picture), 0xff3080c0), 1);
            VERIFY_AT_MOST(difference(rightOf(picture), 0xffc06020), 1);
        }
    }

    void aNormalMapLightsAsTheSlopeThatItStandsFor()
    {
        // Red leans to the right, and green up the image.
        for (const glm::vec3 lean : {glm::vec3(0.6, 0, 0.8), glm::vec3(-0.6, 0, 0.8), glm::vec3(0, 0.6, 0.8)}) {
            const glm::ivec3 stored = glm::round((lean + 1.0F) * 127.5F);
            const QRgb texel = qRgb(stored.x, stored.y, stored.z);
            Model leaning = squareOf({.color = grey});
            Mesh& mesh = leaning.shapes[0].primitives[0].mesh;
            for (std::size_t value = 0; value < 12; ++value)
                mesh.attributes[0].values[value] = lean[int(value % 3)];
            Model mapped = squareOf({.color = grey, .normalMap = mapOf(halves(texel, texel))});
            Model withTangents = mapped;
            withTangents.shapes[0].primitives[0].mesh.attributes.push_back(
                {"TANGENT", 4, {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}});
            for (const char* lighting : {"lighting=classic", "lighting=studio"}) {
                const QRgb expected = leftOf(pictureOf(leaning, lighting));
                VERIFY_BELOW(4, difference(expected, leftOf(pictureOf(squareOf({.color = grey}), lighting))));
                VERIFY_AT_MOST(difference(leftOf(pictureOf(mapped, lighting)), expected), 2);
                VERIFY_AT_MOST(difference(leftOf(pictureOf(withTangents, lighting)), expected), 2);
            }
        }
    }

    void occlusionDarkensAndEmissionGlows()
    {
        const TextureMap rightHalf = mapOf(halves(black, white));
        for (const char* lighting : {"lighting=classic", "lighting=studio"}) {
            const QImage plain = pictureOf(squareOf({.color = grey}), lighting);
            const QImage occluded = pictureOf(squareOf({.color = grey, .occlusionMap = rightHalf}), lighting);
            QCOMPARE(leftOf(occluded), black);
            QCOMPARE(rightOf(occluded), rightOf(plain));
            const QImage glowing = pictureOf(
                squareOf({.color = {0, 0, 0, 1}, .emission = {0, 0.5, 0}, .emissionMap = rightHalf}), lighting);
            VERIFY_BELOW(qGreen(leftOf(glowing)), 50);
            VERIFY_AT_MOST(std::abs(qGreen(rightOf(glowing)) - 188), 6);
        }
    }

    void metalAndRoughnessComeFromTheirChannels()
    {
        const glm::vec4 gold(1, 0.7, 0.2, 1);
        const QImage mapped = pictureOf(squareOf({.color = gold,
                                                  .roughness = 1,
                                                  .metalness = 1,
                                                  .metalRoughnessMap = mapOf(halves(0xff0033ff, 0xff00ff00))}),
                                        "lighting=studio");
        const QImage polished =
            pictureOf(squareOf({.color = gold, .roughness = 0.2F, .metalness = 1}), "lighting=studio");
        const QImage matt = pictureOf(squareOf({.color = gold, .roughness = 1}), "lighting=studio");
        VERIFY_AT_MOST(difference(leftOf(mapped), leftOf(polished)), 1);
        VERIFY_AT_MOST(difference(rightOf(mapped), rightOf(matt)), 1);
        VERIFY_BELOW(10, difference(leftOf(polished), leftOf(matt)));
    }

    void aMirrorShowsTheStudioAndRoughnessBlursIt()
    {
        const auto edgesAt = [](float roughness) {
            const QImage picture =
                pictureOf(ballOf({.color = grey, .roughness = roughness, .metalness = 1}), "lighting=studio");
            return countPixels(picture, [&](int x, int y) {
                return std::hypot(x - 60, y - 60) < 45 && difference(picture.pixel(x, y), picture.pixel(x + 2, y)) > 25;
            });
        };
        VERIFY_BELOW(50, edgesAt(0));
        QCOMPARE(edgesAt(0.8F), 0);
    }

    void alphaIsIgnoredCutOrBlended()
    {
        const QImage image = halves(0x40ff0000, 0xc0ff0000);
        const QImage opaque = pictureOf(squareOf({.isUnlit = true}, image));
        QCOMPARE(leftOf(opaque), red);
        const QImage cut = pictureOf(squareOf({.imageHasAlpha = true, .alphaCutoff = 0.5F, .isUnlit = true}, image));
        QCOMPARE(leftOf(cut), blue);
        VERIFY_AT_MOST(difference(rightOf(cut), red), 2);
        const QImage blended =
            pictureOf(squareOf({.imageHasAlpha = true, .blendsAlpha = true, .isUnlit = true}, image));
        VERIFY_AT_MOST(difference(leftOf(blended), 0xff4000bf), 2);
        VERIFY_AT_MOST(difference(rightOf(blended), 0xffc0003f), 2);
    }

    void theFarPaneIsBlendedFirstInAnyOrder()
    {
        Model model{
            .shapes = {{"", {{uprightSquare(0.1F), 0}, {uprightSquare(-0.1F), 1}}}},
            .materials = {{.color = {1, 0, 0, 0.5}, .isUnlit = true}, {.color = {0, 1, 0, 0.5}, .isUnlit = true}}};
        for (int order = 0; order < 2; ++order) {
            VERIFY_AT_MOST(difference(leftOf(pictureOf(model)), 0xff804040), 2);
            std::ranges::reverse(model.shapes[0].primitives);
        }
    }

    void backsShowOnlyIfDoubleSidedAndAreLitAsFronts()
    {
        QCOMPARE(leftOf(pictureOf(squareOf({.color = grey, .isDoubleSided = false}), "orbit=180,0")), blue);
        const Model both = squareOf({.color = grey, .isDoubleSided = true});
        VERIFY_AT_MOST(difference(leftOf(pictureOf(both, "orbit=180,0")), leftOf(pictureOf(both))), 1);
        Model mirrored = squareOf({.color = grey, .isDoubleSided = false});
        mirrored.nodes = {{.scale = {-1, 1, 1}, .shape = 0}};
        QCOMPARE(leftOf(pictureOf(mirrored)), leftOf(pictureOf(both)));
    }

    void eachMapHasItsOwnCoordinatesAndTransform()
    {
        Material material{.baseColorMap = {.uvTransform = {1, 0, 0, 0, 1, 0, 0.5, 0, 1}},
                          .emission = {0, 1, 0},
                          .emissionMap = mapOf(halves(black, white))};
        material.emissionMap.texCoordSet = 1;
        Model model = squareOf(material, halves(black, red));
        model.shapes[0].primitives[0].mesh.attributes.push_back({"TEXCOORD_1", 2, {1, 1, 0, 1, 0, 0, 1, 0}});
        // Both have moved to the left: one by its offset, and the other by mirrored coordinates.
        const QImage picture = pictureOf(model);
        VERIFY_BELOW(150, std::min(qRed(leftOf(picture)), qGreen(leftOf(picture))));
        VERIFY_BELOW(difference(rightOf(picture), black), 40);
    }

    void aMeshIsDrawnWithTheUvSetOfItsMaterialOfTheMoment()
    {
        Model model = squareOf({.isUnlit = true});
        model.shapes[0].primitives[0].mesh.attributes.push_back({"TEXCOORD_1", 2, {1, 1, 0, 1, 0, 0, 1, 0}});
        OffscreenScene offscreen("mesh", {}, {120, 120});
        offscreen.settings->set("model", std::make_shared<const ui::LoadedModel>(model));
        ui::Frame frame = offscreen.set("level=0 orbit=0,0").setTexture(halves(red, blue)).frame();
        QCOMPARE(leftOf(offscreen.draw(frame)), red);
        std::get<ui::SkinnedItem>(frame.views[0].items[0]).material.baseColorMap.texCoordSet = 1;
        QCOMPARE(leftOf(offscreen.draw(frame)), blue);
    }

    void plainShadingLeavesTheMapsOut()
    {
        const Model busy =
            squareOf({.occlusionMap = mapOf(halves(black, white)), .emission = {1, 0, 0}}, halves(red, blue));
        QCOMPARE(pictureOf(busy, "textured=false"), pictureOf(squareOf({}), "textured=false"));
    }
};

TESSERA_TEST(MaterialsTest)
#include "materials_test.moc"
