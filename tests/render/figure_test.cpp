#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"

#include <QGuiApplication>
#include <QPainter>
#include <QSvgRenderer>

using namespace tessera;
using namespace tessera::test;

namespace {

/// The ink along a row, in pixels, for a wireframe on white.
double inkAcross(const QImage& picture, int y, int from, int to)
{
    int darkest = 255;
    double sum = 0;
    for (int x = from; x < to; ++x) {
        darkest = std::min(darkest, qRed(picture.pixel(x, y)));
        sum += 255 - qRed(picture.pixel(x, y));
    }
    return sum / (255 - darkest);
}

} // namespace

class FigureTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void theSvgAgreesWithThePng_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<bool>("isAllShapes");
        const QString flat = "--shading flat --no-textured --line-width 3 ";
        QTest::newRow("hidden edges removed") << "--level 1 --shading wireframe --line-width 4" << true;
        QTest::newRow("dashed") << "--level 1 --shading wireframe --hidden-edges dashed --line-width 4" << true;
        QTest::newRow("flat") << flat + "--level 2 --pan 0.2,0.1 --time 1" << true;
        QTest::newRow("dual") << flat + "--base icosahedron --level 1 --skew 1 --dual" << true;
        QTest::newRow("dome") << flat + "--base icosahedron --level 1 --dome 0.5 --color-by strut --no-captions"
                              << true;
        QTest::newRow("smooth dome") << "--base icosahedron --level 1 --dome 0.7 --color-by strut --no-captions"
                                     << false;
        QTest::newRow("wire dome") << "--level 2 --dome 0.5 --shading wireframe --line-width 4 --hidden-edges dashed"
                                   << true;
        QTest::newRow("cut off") << flat + "--level 1 --compare --zoom 2.5 --no-captions" << true;
        QTest::newRow("evolution") << flat + "--evolution 0.7 --no-captions" << true;
        QTest::newRow("textured") << "--level 2 --line-width 3 --compare --no-captions" << false;
    }

    void theSvgAgreesWithThePng()
    {
        QFETCH(QString, flags);
        QFETCH(bool, isAllShapes);
        const QString command = "render sphere --size 480x400 --orbit 24,-20 --background #ffffff " + flags;
        QCOMPARE(m_sandbox.run(command + " -o a.png").status, 0);
        QCOMPARE(m_sandbox.run(command + " -o a.svg").err.contains("as a picture"), !isAllShapes);
        QCOMPARE(m_sandbox.read("a.svg").contains("<image"), !isAllShapes);
        const QImage png = QImage(m_sandbox.path("a.png")).convertToFormat(QImage::Format_RGB32);
        QImage svg(png.size(), QImage::Format_RGB32);
        svg.fill(Qt::magenta);
        QPainter painter(&svg);
        QSvgRenderer(m_sandbox.read("a.svg")).render(&painter);
        VERIFY_BELOW(differingPixels(png, svg, 90), 200);
        VERIFY_BELOW(differingPixels(png, svg, 12), 480 * 400 * 0.04);
    }

    void thePlotIsShapesAndText()
    {
        QCOMPARE(m_sandbox.run("render sphere --error-plot -o plot.svg").err, "");
        QVERIFY(QSvgRenderer(m_sandbox.read("plot.svg")).isValid());
        VERIFY_CONTAINS(m_sandbox.read("plot.svg"), "Icosahedron, great-circle</text>");
        VERIFY_CONTAINS(m_sandbox.run("render sphere --level 8 -o huge.svg").err, "200,000 triangles");
    }

    void linesGrowWithThePictureAndAreAsWideOnTheOutline()
    {
        for (const int side : {360, 720, 1440}) {
            // An octahedron from the front is a diamond with a cross in it. Its outline slopes by 45°.
            const QImage picture =
                OffscreenScene("sphere", "level=0 shading=wireframe line-width=6 background=#ffffff", {side, side})
                    .picture();
            const double width = 6.0 * side / 720;
            VERIFY_NEAR(inkAcross(picture, side * 3 / 10, side * 45 / 100, side * 55 / 100), width, 0.25);
            VERIFY_NEAR(inkAcross(picture, side * 3 / 10, 0, side * 45 / 100) / std::sqrt(2), width, 0.25);
        }
    }

    void everySceneTakesALineWidth()
    {
        for (const char* scene : {"field", "mesh", "planet"}) {
            OffscreenScene offscreen(scene, "shading=wireframe background=#000000 line-width=2", {160, 160});
            offscreen.settings->pixelError = 16;
            const QImage thin = offscreen.picture();
            VERIFY_BELOW(300, differingPixels(thin, offscreen.set("line-width=9").picture(), 30));
        }
    }

    void captionsSuitTheBackgroundOrGo()
    {
        const auto plateOf = [&](const QString& flags) {
            static_cast<void>(m_sandbox.run("render sphere --evolution 0 -o c.png " + flags));
            const QImage foot = QImage(m_sandbox.path("c.png")).copy(560, 690, 160, 20);
            return countPixels(foot, [&](int x, int y) { return qGray(foot.pixel(x, y)) < 128; }) / (160.0 * 20);
        };
        VERIFY_BELOW(0.7, plateOf(""));
        const double onLight = plateOf("--background #ffffff");
        QVERIFY(onLight > 0.03 && onLight < 0.3);
        QCOMPARE(plateOf("--background #ffffff --no-captions"), 0.0);
    }
};

static int runWithFonts(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    return runTest<FigureTest, QGuiApplication>(argc, argv);
}

TESSERA_TEST_WITH(FigureTest, runWithFonts)
#include "figure_test.moc"
