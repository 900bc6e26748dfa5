#include "support/check.h"
#include "support/offscreen_scene.h"

using namespace tessera;
using namespace tessera::test;

namespace {

/// Where on the heat ramp, from 0 to 1, a pixel's colour lies, whatever the light on it.
double heatAt(const QImage& picture, int x, int y)
{
    const QColor pixel = picture.pixelColor(x, y);
    const glm::vec3 seen = glm::normalize(ui::toLinear(ui::Color(pixel.red(), pixel.green(), pixel.blue())));
    std::pair best(9.0F, 0);
    for (int step = 0; step < 400; ++step) {
        const glm::vec3 ramp = glm::mix(ui::toLinear(ui::heatColors[step / 100]),
                                        ui::toLinear(ui::heatColors[step / 100 + 1]), float(step % 100) / 100);
        best = std::min(best, {glm::distance(glm::normalize(ramp), seen), step});
    }
    return best.second / 400.0;
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void distanceIsLeastAtVerticesAndMostInTheMiddleFace()
    {
        OffscreenScene offscreen("sphere", "color-by=error level=2");
        VERIFY_BELOW(heatAt(offscreen.picture(), 160, 160), 0.05);
        VERIFY_BELOW(0.95, heatAt(offscreen.set("orbit=45,35.26").picture(), 160, 160));
        VERIFY_NEAR(std::stod(offscreen.frame().annotations.legend->entries.back().label),
                    measureSphere({.frequency = 4}).maxError, 1e-4);
    }

    void areaIsLeastAtTheCornersAndMostInTheMiddle()
    {
        OffscreenScene offscreen("sphere", "color-by=area method=one-pass level=3");
        VERIFY_BELOW(heatAt(offscreen.picture(), 163, 163), 0.03);
        VERIFY_BELOW(0.97, heatAt(offscreen.set("orbit=45,35.26").picture(), 160, 160));
    }

    void stretchMatchesTheClosedForms()
    {
        const auto stretch = [](const QString& flags) {
            return 1 + 2 * heatAt(OffscreenScene("sphere", "color-by=stretch level=6 " + flags).picture(), 160, 160);
        };
        const double angle = glm::radians(100.0);
        VERIFY_NEAR(stretch("mapping=decal"), 1.0, 0.05);
        VERIFY_NEAR(stretch("mapping=decal orbit=100,0"), angle / std::sin(angle), 0.06);
        VERIFY_NEAR(stretch("mapping=equirectangular orbit=20,60"), 2.0, 0.08);
    }

    void wireOverlayDarkensEdgesOnAnyShading()
    {
        for (const char* style : {"shading=flat", "shading=smooth", "color-by=area"}) {
            OffscreenScene offscreen("sphere", QString("level=1 textured=false ") + style);
            const QImage plain = offscreen.picture();
            const QImage wired = offscreen.set("wire-overlay=true").picture();
            VERIFY_BELOW(20, qBlue(plain.pixel(160, 130)) - qBlue(wired.pixel(160, 130)));
            QCOMPARE(wired.pixel(180, 140), plain.pixel(180, 140));
        }
    }

    void compareShowsTwoSpheresOnOneCameraAndAllOnThePlot()
    {
        OffscreenScene offscreen("sphere", "compare=true orbit=30,20", {640, 400});
        const ui::Frame frame = offscreen.frame();
        QCOMPARE(frame.statistics.triangles, (8U + 20U) * 64);
        QCOMPARE(frame.views[0].camera.view, frame.views[1].camera.view);
        const auto& series = frame.annotations.plot->series;
        QCOMPARE(series.size(), 14U);
        QCOMPARE(series[0].figure + " " + series[1].label, "4.84 Icosahedron, great-circle");
        QCOMPARE(std::ranges::count_if(series, [](const auto& line) { return line.marked.has_value(); }), 2);

        const QImage twins = offscreen.set("compare-base=octahedron compare-method=recursive").picture();
        VERIFY_BELOW(differingPixels(twins.copy(0, 0, 320, 400), twins.copy(320, 0, 320, 400), 8), 20);
    }

    void fieldTakesAnyConstruction()
    {
        QCOMPARE(OffscreenScene("field", "count=1 adaptive=false level=2 base=cube method=great-circle")
                     .frame()
                     .statistics.triangles,
                 192U);
        QCOMPARE(OffscreenScene("field", "count=1 adaptive=false level=2 base=uv").frame().statistics.triangles, 224U);
    }
};

TESSERA_TEST(ComparisonTest)
#include "comparison_test.moc"
