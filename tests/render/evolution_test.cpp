#include "support/check.h"
#include "support/offscreen_scene.h"

using namespace tessera;
using namespace tessera::test;

class EvolutionTest : public QObject {
    Q_OBJECT

    static OffscreenScene at(double position, const QString& flags, int side = 200)
    {
        return OffscreenScene("sphere", QString("evolution=%1 orbit=24,14 %2").arg(position).arg(flags), {side, side});
    }

private slots:
    void eachWholeStepIsThatLevelAndNothingJumpsThere_data()
    {
        QTest::addColumn<QString>("construction");
        QTest::newRow("uv") << "base=uv";
        QTest::newRow("balanced") << "fit=balanced";
        for (const char* base : {"octahedron", "icosahedron", "tetrahedron", "cube"}) {
            for (const char* method : {"recursive", "one-pass", "great-circle"})
                QTest::addRow("%s %s", base, method) << QString("base=%1 method=%2").arg(base, method);
        }
    }

    void eachWholeStepIsThatLevelAndNothingJumpsThere()
    {
        QFETCH(QString, construction);
        const QString flags = construction + " textured=false samples=0 line-width=4 captions=false";
        OffscreenScene story = at(0, flags);
        for (const int level : {0, 1, 2}) {
            const QImage plain =
                OffscreenScene("sphere",
                               QString("level=%1 shading=flat wire-overlay=true orbit=24,14 ").arg(level) + flags,
                               {200, 200})
                    .picture();
            QCOMPARE(differingPixels(story.set(QString("evolution=%1").arg(level)).picture(), plain, 2), 0);
            for (const double beside : {std::max(level - 0.005, 0.0), level + 0.005})
                VERIFY_BELOW(differingPixels(story.set(QString("evolution=%1").arg(beside)).picture(), plain, 60), 25);
        }
    }

    void nothingJumpsInBetween()
    {
        OffscreenScene story = at(0, "samples=4", 120);
        QImage before = story.picture();
        std::vector<int> changes;
        for (int step = 1; step <= 360; ++step) {
            const QImage now = story.set(QString("evolution=%1").arg(step / 120.0)).picture();
            changes.push_back(differingPixels(std::exchange(before, now), now, 16));
        }
        VERIFY_BELOW(100, std::ranges::max(changes));
        for (std::size_t step = 1; step + 1 < changes.size(); ++step)
            VERIFY_BELOW(changes[step], 2 * std::max(changes[step - 1], changes[step + 1]) + 60);
    }

    void theStepsComeInOrderWithTheirCaptions()
    {
        const auto detailAt = [](double position) {
            return QString::fromStdString(at(position, "").frame().annotations.captions.at(0).detail);
        };
        QCOMPARE(detailAt(0), "6 vertices, 8 triangles");
        VERIFY_CONTAINS(detailAt(0.25), "12 new points");
        VERIFY_CONTAINS(detailAt(0.45), "8 faces split into 32");
        VERIFY_CONTAINS(detailAt(0.7), "rise");
        const QImage withPoints = at(0.25, "textured=false").picture();
        VERIFY_BELOW(500, countPixels(withPoints, [&](int x, int y) {
                         return hueAt(withPoints, x, y) == 'y' || withPoints.pixel(x, y) == 0xffffc53d;
                     }));
    }

    void theSphereLeavesRoomForItsCaptions()
    {
        const QImage picture = at(2, "background=#000000").picture();
        QCOMPARE(
            countPixels(picture,
                        [&](int x, int y) { return y > 0.84 * picture.height() && picture.pixel(x, y) != 0xff000000; }),
            0);
    }

    void theTextureStaysInItsDirection()
    {
        // The red quarter of a world map ends at the equator and at longitude 0.
        for (const double position : {0.0, 0.5, 0.75, 1.0, 2.6}) {
            OffscreenScene story = at(position, "orbit=0,0 wire-overlay=false shading=smooth captions=false");
            story.setTexture(quadrantImage(128, 64));
            ui::Frame frame = story.frame();
            frame.views[0].items.resize(1);
            const QImage picture = story.draw(frame);
            const std::string hues = {hueAt(picture, 96, 96), hueAt(picture, 104, 96), hueAt(picture, 96, 104),
                                      hueAt(picture, 104, 104)};
            QCOMPARE(hues, "rgby");
        }
    }

    void itPlaysUpToTheLevel()
    {
        OffscreenScene story = at(0.5, "level=2 paused=false");
        story.scene->advance(*story.settings, story.input, 4);
        QVERIFY(story.settings->get("evolution") == ui::Value(1.5));
        story.scene->advance(*story.settings, story.input, 400);
        QVERIFY(story.settings->get("evolution") == ui::Value(2.0));
    }

    void aChangeOfLevelIsEasedOnlyInTheWindow()
    {
        OffscreenScene offscreen("sphere", "level=0");
        offscreen.input.secondsPassed = 0.1;
        offscreen.frame();
        offscreen.set("level=1");
        std::vector<float> morphs;
        for (ui::Frame frame; !(frame = offscreen.scene->update(*offscreen.settings, offscreen.input)).settled;)
            morphs.push_back(std::get<ui::SpheresItem>(frame.views[0].items[0]).instances[0].morph);
        QCOMPARE(morphs, (std::vector{0.3F, 0.6F, 0.9F}));
        offscreen.input.secondsPassed.reset();
        QVERIFY(offscreen.set("level=0").scene->update(*offscreen.settings, offscreen.input).settled);
    }

    void statisticsCountNoCopies()
    {
        const auto countsOf = [](const QString& flags) {
            std::string text;
            const ui::Frame frame = OffscreenScene("sphere", flags).frame();
            for (const ui::Statistics::Row& row : std::span(frame.statistics.rows).first(4))
                text += row.value + " ";
            return text;
        };
        QCOMPARE(countsOf("level=0"), "6 12 8 2 ");
        QCOMPARE(countsOf("level=0 base=uv mapping=equirectangular"), "6 12 8 2 ");
        QCOMPARE(countsOf("level=0 base=icosahedron skew=1 dual=true"), "60 90 32 2 ");
        QCOMPARE(countsOf("level=0 dome=0.5"), "5 8 4 1 ");
    }

    void compareCanMatchTriangles()
    {
        const auto trianglesOf = [](const QString& flags) {
            return OffscreenScene("sphere", "level=4 compare=true " + flags).frame().statistics.triangles;
        };
        QCOMPARE(trianglesOf(""), 2048U + 5120);
        QCOMPARE(trianglesOf("compare-counts=true"), 2048U + 2000);
        QCOMPARE(trianglesOf("compare-counts=true compare-method=recursive"), 2048U + 1280);
    }

    void theGridHasHalfNearAndTheNearestFillsAlmostHalf()
    {
        for (const glm::ivec2 size : {glm::ivec2(1280, 720), glm::ivec2(660, 640)}) {
            for (const int count : {6, 12, 20, 30, 100}) {
                OffscreenScene field("field", QString("layout=grid count=%1").arg(count), size);
                for (const double clock : {0.0, 7.0}) {
                    field.input.clock = clock;
                    const ui::Frame frame = field.frame();
                    const double eye = -frame.views[0].camera.view[3].z;
                    const double focal = size.y / 2.0 / std::tan(glm::radians(22.5));
                    int near = 0;
                    double largest = 0;
                    for (const ui::Item& item : frame.views[0].items) {
                        const auto* spheres = std::get_if<ui::SpheresItem>(&item);
                        for (const ui::SphereInstance& sphere :
                             spheres ? spheres->instances : std::vector<ui::SphereInstance>()) {
                            const double depth = eye - sphere.centre.z;
                            near += depth < 4 * eye ? 1 : 0;
                            largest = std::max(largest, 2 * focal / std::sqrt(depth * depth - 1));
                            for (const int axis : {0, 1}) {
                                const double edge = std::atan2(std::abs(sphere.centre[axis]), depth) +
                                                    std::asin(1 / std::hypot(sphere.centre[axis], depth));
                                VERIFY_BELOW(focal * std::tan(edge), size[axis] / 2.0);
                            }
                        }
                    }
                    VERIFY_AT_MOST(std::abs(2 * near - count), 1);
                    VERIFY_NEAR(largest / size.y, 1 / 2.2, 0.005);
                }
            }
        }
    }
};

TESSERA_TEST(EvolutionTest)
#include "evolution_test.moc"
