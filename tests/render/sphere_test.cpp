#include "support/check.h"
#include "support/offscreen_scene.h"

#include <QPainter>

#include <set>

using namespace tessera;
using namespace tessera::test;

namespace {

QString huesAroundCentre(const QImage& picture, int offset)
{
    QString hues;
    for (int quarter = 0; quarter < 4; ++quarter)
        hues += hueAt(picture, 160 + (quarter % 2 ? offset : -offset), 160 + (quarter / 2 ? offset : -offset));
    return hues;
}

QImage filled(int width, int height, const QColor& color)
{
    QImage image(width, height, QImage::Format_ARGB32);
    image.fill(color);
    return image;
}

QRect boundsOfHue(const QImage& picture, char hue)
{
    QRect bounds;
    countPixels(picture, [&](int x, int y) {
        if (hueAt(picture, x, y) == hue)
            bounds |= QRect(x, y, 1, 1);
        return false;
    });
    return bounds;
}

} // namespace

class SphereRenderTest : public QObject {
    Q_OBJECT

private slots:
    void smoothShadingHasAHighlightThatShininessShrinks()
    {
        OffscreenScene offscreen("sphere", "textured=false color=#2040c0");
        const auto highlight = [&] {
            const QImage picture = offscreen.picture();
            return countPixels(picture, [&](int x, int y) { return qRed(picture.pixel(x, y)) > 150; });
        };
        const int usual = highlight();
        VERIFY_BELOW(300, usual);
        offscreen.set("shininess=300");
        VERIFY_BELOW(highlight(), usual / 4.0);
        offscreen.set("shading=flat");
        QCOMPARE(highlight(), 0);
    }

    void lightingIsLinear()
    {
        // sRGB 137 is half as bright as 188, and stays so under any light.
        const QRgb pixel =
            OffscreenScene("sphere", "textured=false shading=flat color=#bc8900").picture().pixel(190, 200);
        const QRgb white =
            OffscreenScene("sphere", "textured=false shading=flat color=#ffffff").picture().pixel(190, 200);
        const auto linear = [](int value) { return ui::toLinear(float(value) / 255); };
        VERIFY_NEAR(linear(qRed(pixel)) / linear(qRed(white)), 0.5F, 0.02);
        VERIFY_NEAR(linear(qGreen(pixel)) / linear(qGreen(white)), 0.25F, 0.02);
    }

    void flatShadingShowsEachFaceInOneColour()
    {
        const QImage picture = OffscreenScene("sphere", "textured=false shading=flat level=0 samples=0").picture();
        std::set<QRgb> colors;
        countPixels(picture, [&](int x, int y) { return colors.insert(picture.pixel(x, y)).second; });
        QCOMPARE(colors.size(), 5U); // four faces and the background
    }

    void wireframeIsAntialiasedAndHidesTheBack()
    {
        const QImage picture =
            OffscreenScene("sphere", "shading=wireframe level=0 samples=0 orbit=45,35.26 background=#000000").picture();
        // One face fills the middle, and the edges behind it would cross these pixels.
        QCOMPARE(countPixels(picture.copy(110, 170, 100, 45),
                             [&](int x, int y) { return picture.pixel(110 + x, 170 + y) != qRgb(0, 0, 0); }),
                 0);
        std::set<int> strengths;
        countPixels(picture, [&](int x, int y) { return strengths.insert(qBlue(picture.pixel(x, y)) / 16).second; });
        VERIFY_BELOW(10, strengths.size());
    }

    void texturesAreUprightAndUnmirroredAtEveryLevel()
    {
        for (const char* scene : {"sphere", "field"}) {
            for (const int width : {64, 128}) {
                for (const int level : {0, 1, 3, 6}) {
                    OffscreenScene offscreen(scene, QString("color=#808080 level=%1").arg(level));
                    if (offscreen.settings->table().find("count"))
                        offscreen.set("count=1");
                    QCOMPARE(huesAroundCentre(offscreen.setTexture(quadrantImage(width, 64)).picture(), 20), "rgby");
                }
            }
        }
    }

    void decalKeepsItsProportionsAndHasAPlainSurround()
    {
        OffscreenScene offscreen("sphere", "color=#808080 level=6 fov=1");
        const QImage picture = offscreen.setTexture(filled(30, 90, Qt::red)).set("decal-angle=60").picture();
        const QRect bounds = boundsOfHue(picture, 'r');
        const double radius = 0.84 * 160;
        VERIFY_NEAR(bounds.height() / 2.0, radius * std::sin(glm::radians(30.0)), 2);
        VERIFY_NEAR(bounds.width() / 2.0, radius * std::sin(glm::radians(10.0)), 2);
        const QImage plain = offscreen.set("textured=false").picture();
        QCOMPARE(countPixels(picture,
                             [&](int x, int y) {
                                 return !bounds.adjusted(-2, -2, 2, 2).contains(x, y) &&
                                        picture.pixel(x, y) != plain.pixel(x, y);
                             }),
                 0);
    }

    void decalLeavesNoGhostAtTheAntipode()
    {
        for (const glm::dvec2 at : {glm::dvec2(0, 0), {90, 0}, {23, 57}, {-41, 130}, {0, 45}}) {
            for (const int level : {1, 2, 4, 7}) {
                OffscreenScene offscreen("sphere",
                                         QString("level=%1 orbit=%2,%3").arg(level).arg(at.y - 180).arg(-at.x));
                offscreen.setTexture(filled(64, 64, Qt::red))
                    .set(QString("decal-at=%1,%2 decal-angle=90").arg(at.x).arg(at.y));
                const QImage picture = offscreen.picture();
                QCOMPARE(differingPixels(picture, offscreen.set("textured=false").picture(), 1), 0);
            }
        }
    }

    void worldMapHasNoZipper()
    {
        // Green in the middle and red at both ends: a wrapped triangle or a wrong mipmap puts green on the date line.
        QImage map = filled(512, 256, Qt::red);
        QPainter(&map).fillRect(150, 0, 212, 256, Qt::green);
        for (const char* scene : {"sphere", "field"}) {
            OffscreenScene offscreen(scene, "orbit=180,0 shading=flat level=4");
            if (offscreen.settings->table().find("count"))
                offscreen.set("count=1");
            const QImage picture = offscreen.setTexture(map).picture();
            for (int y = 70; y < 250; ++y) {
                for (int x = 150; x < 170; ++x)
                    VERIFY_BELOW(qGreen(picture.pixel(x, y)), 2);
            }
        }
    }

    void transparentPixelsShowThePlainColour()
    {
        OffscreenScene offscreen("sphere");
        const QImage picture = offscreen.setTexture(filled(16, 16, QColor(255, 0, 0, 0))).picture();
        QCOMPARE(differingPixels(picture, offscreen.set("textured=false").picture(), 0), 0);
    }

    void fineTextureIsFilteredInLinearLight()
    {
        QImage checks(1024, 1024, QImage::Format_Mono);
        checks.setColorTable({qRgb(0, 0, 0), qRgb(255, 255, 255)});
        for (int y = 0; y < checks.height(); ++y)
            std::memset(checks.scanLine(y), y % 2 ? 0x55 : 0xaa, 128);
        OffscreenScene offscreen("sphere");
        const QImage picture = offscreen.setTexture(checks).picture();
        QCOMPARE(differingPixels(picture, offscreen.setTexture(filled(8, 8, QColor(188, 188, 188))).picture(), 6), 0);
    }

    void textureBeyondTheDriversLimitIsScaledDown()
    {
        OffscreenScene offscreen("sphere", "color=#808080");
        const QImage picture = offscreen.setTexture(quadrantImage(32768, 4)).set("mapping=equirectangular").picture();
        QVERIFY(qGreen(picture.pixel(240, 160)) > 2 * qGreen(picture.pixel(80, 160)));
        for (const std::string& notice : offscreen.notices) // none if the driver takes it whole
            VERIFY_CONTAINS(notice.c_str(), "32768×4");
    }

    void adaptiveSphereFollowsTheZoom()
    {
        OffscreenScene offscreen("sphere", "adaptive=true level=7 zoom=0.1");
        QCOMPARE(offscreen.frame().statistics.triangles, 512U);
        QCOMPARE(offscreen.set("zoom=1").frame().statistics.triangles, 8192U);
        QCOMPARE(offscreen.set("zoom=500").frame().statistics.triangles, 131072U);
    }

    void largePictureIsTiledWithoutASeam()
    {
        const QString flags = "textured=false samples=0 level=5";
        const QImage wide = OffscreenScene("sphere", flags, {8192, 200}).picture();
        VERIFY_BELOW(
            differingPixels(wide.copy(3996, 0, 200, 200), OffscreenScene("sphere", flags, {200, 200}).picture(), 3), 8);
    }
};

TESSERA_TEST(SphereRenderTest)
#include "sphere_test.moc"
