#include "scene/field/field_layout.h"
#include "support/check.h"
#include "support/offscreen_scene.h"

#include <tessera/lod.h>

#include <set>

using namespace tessera;
using namespace tessera::test;

namespace {

constexpr glm::ivec2 screen(1280, 720);
constexpr int steps = 280;

double momentOf(int step)
{
    return ui::FieldLayout::period * step / steps;
}

double trianglesOverACycle(const QString& flags)
{
    OffscreenScene offscreen("field", flags, screen);
    double sum = 0;
    for (int step = 0; step < steps; ++step) {
        offscreen.input.clock = momentOf(step);
        sum += double(offscreen.frame().statistics.triangles);
    }
    return sum / steps;
}

/// Whether a pixel lies within `reach` of the outline of any sphere, seen or hidden.
bool nearAnOutline(const ui::Frame& frame, int x, int y, double reach)
{
    const double focalLength = screen.y / 2.0 / std::tan(glm::radians(22.5));
    for (const ui::Item& item : frame.views[0].items) {
        for (const ui::SphereInstance& sphere : std::get<ui::SpheresItem>(item).instances) {
            const glm::dvec3 centre = frame.views[0].camera.view * glm::dvec4(sphere.centre, 1);
            std::set<bool> sides;
            for (int turn = 0; turn < 32; ++turn) {
                const glm::dvec2 pixel =
                    glm::dvec2(x, y) + 0.5 + reach * glm::dvec2(std::cos(turn * 0.19635), std::sin(turn * 0.19635));
                const glm::dvec3 ray(pixel.x - screen.x / 2.0, screen.y / 2.0 - pixel.y, -focalLength);
                sides.insert(glm::length(glm::cross(glm::normalize(ray), centre)) < 1);
            }
            if (sides.size() == 2)
                return true;
        }
    }
    return false;
}

} // namespace

class FieldTest : public QObject {
    Q_OBJECT

private slots:
    void everySphereHasTheLowestLevelWithinTheError()
    {
        OffscreenScene offscreen("field", {}, screen);
        for (int step = 0; step < steps; ++step) {
            offscreen.input.clock = momentOf(step);
            std::set<int> levels;
            const auto spheres = offscreen.frame().statistics.spheres;
            QCOMPARE(spheres.size(), 20U);
            for (const ui::SphereReport& sphere : spheres) {
                const auto pixelsAt = [&](int level) {
                    return measureSphere({.frequency = 1 << level}).maxError * sphere.radiusPixels;
                };
                VERIFY_BELOW(sphere.errorPixels, 0.5);
                VERIFY_BELOW(pixelsAt(sphere.level), sphere.errorPixels * (1 + 1e-12));
                VERIFY_BELOW(0.5 / levelHysteresis, pixelsAt(sphere.level - 1));
                levels.insert(sphere.level);
            }
            VERIFY_BELOW(2, levels.size());
        }
    }

    void halfAreNearAndHalfFarAtEveryInstant()
    {
        for (const char* layout : {"layout=scatter", "layout=grid"}) {
            OffscreenScene offscreen("field", layout, screen);
            const auto& settings = static_cast<const ui::FieldSettings&>(*offscreen.settings);
            const auto motion = ui::makeFieldLayout(settings, screen);
            for (int step = 0; step < 280; ++step) {
                offscreen.input.clock = step * ui::FieldLayout::period / 280;
                const auto spheres = offscreen.frame().statistics.spheres;
                const auto [smallest, largest] = std::ranges::minmax(spheres, {}, &ui::SphereReport::radiusPixels);
                VERIFY_BELOW(8, largest.radiusPixels / smallest.radiusPixels);
                const double middle = std::sqrt(largest.radiusPixels * smallest.radiusPixels);
                const auto near =
                    std::ranges::count_if(spheres, [&](const auto& sphere) { return sphere.radiusPixels > middle; });
                VERIFY_AT_MOST(std::abs(near - 10), 2);
                for (int sphere = 0; sphere < 20; ++sphere)
                    QCOMPARE(glm::dvec2(motion->position(sphere, offscreen.input.clock)),
                             glm::dvec2(motion->position(sphere, 0)));
            }
        }
    }

    void adaptiveDetailSavesTriangles()
    {
        const double adaptive = trianglesOverACycle({});
        const double fixed = trianglesOverACycle("variation=0");
        const double highest = trianglesOverACycle("adaptive=false");
        qInfo("%.0f triangles; variation 0 has %.2f times as many, the highest level %.1f", adaptive, fixed / adaptive,
              highest / adaptive);
        QCOMPARE(highest, 20.0 * 131072);
        VERIFY_BELOW(1.5, fixed / adaptive);
        VERIFY_BELOW(15, highest / adaptive);
        VERIFY_BELOW(trianglesOverACycle("variation=2"), adaptive * 0.9);
    }

    void variationZeroKeepsTheLevelNeededAtTheNearest()
    {
        OffscreenScene following("field", {}, screen);
        OffscreenScene fixed("field", "variation=0", screen);
        const auto first = fixed.frame().statistics.spheres;
        std::vector<int> highest(20);
        for (int step = 0; step < steps; ++step) {
            following.input.clock = fixed.input.clock = momentOf(step);
            const auto spheres = following.frame().statistics.spheres;
            for (std::size_t index = 0; index < 20; ++index)
                highest[index] = std::max(highest[index], spheres[index].level);
            QVERIFY(std::ranges::equal(fixed.frame().statistics.spheres, first, {}, &ui::SphereReport::level,
                                       &ui::SphereReport::level));
        }
        QVERIFY(std::ranges::equal(first, highest, {}, &ui::SphereReport::level));
    }

    void looksLikeTheHighestLevel()
    {
        OffscreenScene adaptive("field", "samples=0", screen);
        OffscreenScene highest("field", "samples=0 adaptive=false", screen);
        int worst = 0;
        for (const double moment : {0.0, 1.3, 3.1, 5.9, 8.2, 12.4}) {
            adaptive.input.clock = highest.input.clock = moment;
            const QImage a = adaptive.picture();
            const QImage b = highest.picture();
            const ui::Frame frame = adaptive.frame();
            QCOMPARE(adaptive.drawCalls,
                     std::ranges::count_if(frame.statistics.perLevel, [](auto count) { return count > 0; }));
            countPixels(a, [&](int x, int y) {
                if (const int gap = difference(a.pixel(x, y), b.pixel(x, y));
                    gap > worst && !nearAnOutline(frame, x, y, 2))
                    worst = gap;
                return false;
            });
        }
        qInfo("the largest difference is %d/255", worst);
        VERIFY_BELOW(worst, 16);
    }

    void nothingPopsWhenTheLevelChanges()
    {
        for (const char* style : {"shading=flat", "shading=wireframe", "textured=true mapping=equirectangular"}) {
            OffscreenScene offscreen("field", QString("count=1 orbit=10,20 ") + style);
            const double threshold =
                measureSphere({.frequency = 2}).maxError * offscreen.frame().statistics.spheres[0].radiusPixels;
            offscreen.set(QString("pixel-error=%1").arg(threshold * 1.5)).frame();
            const QImage before = offscreen.set(QString("pixel-error=%1").arg(threshold * 1.001)).picture();
            QCOMPARE(offscreen.frame().statistics.triangles, 32U);
            const QImage after = offscreen.set(QString("pixel-error=%1").arg(threshold * 0.999)).picture();
            QCOMPARE(offscreen.frame().statistics.triangles, 128U);
            VERIFY_BELOW(differingPixels(before, after, 40), 150); // unfaded edges would change thousands
        }
    }

    void cullsWhatIsOutOfView()
    {
        OffscreenScene offscreen("field", "count=2000 adaptive=false level=0");
        const auto drawn = offscreen.frame().statistics.triangles;
        QVERIFY(drawn > 8 * 500 && drawn < 8 * 1800);
        QVERIFY(offscreen.frame().statistics.spheres.empty());
        QCOMPARE(offscreen.set("pan=900,0").frame().statistics.triangles, 0U);
    }

    void buildsHighLevelsOnceTheyAreNeeded()
    {
        OffscreenScene offscreen("field", "count=1 level=10 pixel-error=0.01", {4000, 4000});
        const ui::SphereReport sphere = offscreen.frame().statistics.spheres[0];
        QCOMPARE(sphere.level, 9);
        VERIFY_BELOW(sphere.errorPixels, 0.01);
    }
};

TESSERA_TEST(FieldTest)
#include "field_test.moc"
