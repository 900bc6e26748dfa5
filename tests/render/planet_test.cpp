#include "base/globe.h"
#include "document/scene_context.h"
#include "scene/planet/planet_camera.h"
#include "scene/planet/quality_governor.h"
#include "scene/scene_type.h"
#include "support/check.h"
#include "support/flights.h"
#include "support/offscreen_scene.h"

using namespace tessera;
using namespace tessera::test;

namespace {

struct ShuffledExecutor final : ui::Executor {
    void post(std::function<void()> task) override { tasks.post(std::move(task)); }

    ShuffledTasks tasks;
};

ui::TerrainItem& terrainOf(ui::Frame& frame)
{
    return std::get<ui::TerrainItem>(frame.views.at(0).items.at(0));
}

/// Background pixels that have ground above them, and so lie inside the outline.
int holesIn(const QImage& picture)
{
    int holes = 0;
    for (int x = 0; x < picture.width(); ++x) {
        bool underGround = false;
        for (int y = 0; y < picture.height(); ++y) {
            const bool background = qRed(picture.pixel(x, y)) > 250 && qGreen(picture.pixel(x, y)) < 100;
            holes += background && underGround;
            underGround = underGround || !background;
        }
    }
    return holes;
}

} // namespace

class PlanetPictureTest : public QObject {
    Q_OBJECT

    const QString m_bare = "atmosphere=false samples=0 background=#ff00ff textured=false ";

private slots:
    void noBackgroundShowsThroughAndCullingChangesNothing_data() { addFlightRows(); }

    void noBackgroundShowsThroughAndCullingChangesNothing()
    {
        QFETCH(glm::dvec2, place);
        ShuffledExecutor executor;
        // No sea, so that every spot is rough.
        OffscreenScene offscreen("planet", m_bare + "sea-level=-1 relief=0.004 pixel-error=5", {240, 160});
        offscreen.scene = ui::sceneTypes()[ui::sceneIndexOf("planet")].makeScene(ui::makeSceneContext({&executor}));
        offscreen.input.lastMilliseconds = 90;
        auto& settings = static_cast<ui::PlanetSettings&>(*offscreen.settings);
        int unstitchedHoles = 0;
        for (int step = 12; step < 125; ++step) {
            settings.set("camera", flightOver(place, step / 150.0, settings.radius, 2));
            settings.heading = 7.0 * step;
            settings.pitch = -10 - glm::degrees(std::acos(settings.radius / (settings.radius + settings.camera.z)));
            executor.tasks.runSome();
            ui::Frame frame = offscreen.scene->update(settings, offscreen.input);
            if (frame.views.empty())
                continue;
            frame.views[0].items.pop_back(); // the stars
            const QImage culled = offscreen.draw(frame);
            QCOMPARE(holesIn(culled), 0);
            if (step % 4 > 0)
                continue;
            terrainOf(frame).thinned.reset();
            for (PlacedPatch& placed : terrainOf(frame).patches)
                placed = {placed.patch, placed.parent, 0, placed.morph, glm::vec4(1)};
            unstitchedHoles += holesIn(offscreen.draw(frame));
            settings.freeze = true;
            frame = offscreen.scene->update(settings, {.size = offscreen.input.size, .culls = false});
            frame.views[0].items.pop_back();
            QCOMPARE(differingPixels(culled, offscreen.draw(frame), 0), 0);
            settings.freeze = false;
        }
        VERIFY_BELOW(1, unstitchedHoles);
    }

    void millimetreStepsMatchADoubleProjection()
    {
        // Every pixel must show the triangle that doubles put under it, unless it is within 0.1 px of an edge.
        OffscreenScene offscreen("planet", m_bare + "camera=24.1,-12.3,2 pitch=-50 heading=30", {480, 480});
        ui::Frame frame = offscreen.frame();
        ui::TerrainItem& terrain = terrainOf(frame);
        const glm::dmat3 view = frame.views[0].camera.view;
        const auto seenAt = [&](const PlacedPatch& placed, int vertex) {
            const glm::dvec3 inView = view * (placed.position(vertex) - terrain.light.eye);
            return 240.0 + glm::dvec2(inView.x, -inView.y) / -inView.z * (240 / std::tan(glm::radians(22.5)));
        };
        const auto offCentre = [&](const PlacedPatch& placed) {
            return glm::distance(seenAt(placed, 0), glm::dvec2(240));
        };
        terrain.patches = {std::ranges::min(terrain.patches, {}, offCentre)};
        terrain.patches[0].stitch = 0;
        terrain.thinned.reset();
        frame.views[0].items.pop_back();
        int checked = 0;
        for (int step = 0; step < 12; ++step) {
            terrain.light.eye += glm::dvec3(0.001, 0, 0) * view;
            const QImage picture = offscreen.draw(frame);
            for (int vertex = 0; vertex < 8; ++vertex) {
                const glm::dvec2 from = seenAt(terrain.patches[0], vertex);
                const glm::dvec2 to = seenAt(terrain.patches[0], vertex + 1);
                countPixels(picture, [&](int x, int y) {
                    const glm::dvec2 offset = glm::dvec2(x, y) + 0.5 - from;
                    const double along = glm::dot(offset, glm::normalize(to - from));
                    const double inward = glm::dot(offset, glm::normalize(glm::dvec2(to.y - from.y, from.x - to.x)));
                    if (along > 1 && along < glm::distance(from, to) - 1 && std::abs(inward) > 0.1 &&
                        std::abs(inward) < 1)
                        checked += (qGreen(picture.pixel(x, y)) > 60) == (inward > 0) ? 1 : -1'000'000;
                    return false;
                });
            }
        }
        VERIFY_BELOW(500, checked);
    }

    void depthHoldsOutToTheHorizonInAnyOrder()
    {
        OffscreenScene offscreen("planet", "fly-down=true samples=0 pixel-error=3", {320, 200});
        offscreen.frame();
        offscreen.scene->advance(*offscreen.settings, offscreen.input, 30);
        offscreen.input.culls = false;
        ui::Frame frame = offscreen.frame();
        const QImage picture = offscreen.draw(frame);
        auto reversed = std::make_shared<ThinnedPatches>(*terrainOf(frame).thinned);
        std::ranges::reverse(reversed->parts);
        std::ranges::reverse(terrainOf(frame).patches);
        terrainOf(frame).thinned = reversed;
        QCOMPARE(differingPixels(offscreen.draw(frame), picture, 0), 0);
        offscreen.input.culls = true;
        QCOMPARE(differingPixels(offscreen.picture(), picture, 0), 0);
    }

    void landingDrawsFewTriangles()
    {
        OffscreenScene offscreen("planet", "fly-down=true", {1280, 720});
        offscreen.frame();
        offscreen.scene->advance(*offscreen.settings, offscreen.input, 30);
        const auto& settings = static_cast<ui::PlanetSettings&>(*offscreen.settings);
        QCOMPARE(settings.camera.z, 2.0);
        VERIFY_NEAR(settings.pitch, 0.0, 0.1);
        VERIFY_BELOW(settings.radius + 100, PlanetSurface(PlanetOptions()).radiusAt(directionOf(settings.camera)));
        const ui::Statistics statistics = offscreen.frame().statistics;
        VERIFY_BELOW(statistics.triangles, 50'000);
        QVERIFY(statistics.cautions.empty());
    }

    void aTourThatIsSkippedAheadKeepsAFrozenMeshFromItsStart()
    {
        const auto pictureAfterSkipping = [](const QString& flags, bool drawsTheStart) {
            OffscreenScene offscreen("planet", "preset=toy fly-down=true pixel-error=0.3 " + flags, {64, 64});
            if (drawsTheStart)
                offscreen.frame();
            offscreen.scene->advance(*offscreen.settings, offscreen.input, 16);
            return offscreen.picture();
        };
        const QImage frozen = pictureAfterSkipping("freeze=true", false);
        QCOMPARE(differingPixels(frozen, pictureAfterSkipping("freeze=true", true), 0), 0);
        VERIFY_BELOW(100, differingPixels(frozen, pictureAfterSkipping("freeze=false", false), 0));
    }

    void theAirsGlowEndsWithTheAir()
    {
        // The planet is 110 pixels in radius, and its air 2 more.
        OffscreenScene offscreen("planet", "camera=0,0,13500000 sun=0,80 clouds=0 background=#000000 samples=0",
                                 {320, 270});
        const QImage picture = offscreen.picture();
        VERIFY_BELOW(2000, countPixels(picture, [&](int x, int y) { return qBlue(picture.pixel(x, y)) > 40; }));
        // Only stars.
        VERIFY_BELOW(countPixels(picture,
                                 [&](int x, int y) {
                                     return std::hypot(x - 160, y - 135) > 118 && qBlue(picture.pixel(x, y)) > 2;
                                 }),
                     1200);
    }

    void cameraStaysAboveACoarseMesh()
    {
        OffscreenScene offscreen("planet", m_bare + "preset=toy resolution=6", {64, 64});
        for (int longitude = 0; longitude < 180; longitude += 9) {
            ui::Frame frame = offscreen.set(QString("camera=20,%1,0").arg(longitude)).frame();
            QCOMPARE(frame.statistics.triangles, 12U * 36);
            QVERIFY(qGreen(offscreen.draw(frame).pixel(32, 32)) > 20);
        }
    }

    void wheelZoomsTowardsTheCursor()
    {
        OffscreenScene offscreen("planet", "camera=10,20,500000 sea-level=1");
        offscreen.frame();
        auto& settings = static_cast<ui::PlanetSettings&>(*offscreen.settings);
        const auto groundUnderCursor = [&] {
            return settings.camera.y +
                   glm::degrees(settings.camera.z * 0.75 * std::tan(glm::radians(22.5)) / settings.radius);
        };
        const double before = groundUnderCursor();
        for (int notch = 0; notch < 100; ++notch)
            offscreen.scene->handle({ui::Gesture::Kind::Zoom, {280, 160}, {0, 1}}, settings, offscreen.input);
        QCOMPARE(settings.camera.z, 0.5);
        VERIFY_NEAR(groundUnderCursor(), before, 0.08);
    }

    void keysMoveAtASpeedThatFollowsTheHeight()
    {
        OffscreenScene offscreen("planet", "camera=0,0,2 heading=90", {64, 64});
        offscreen.frame();
        auto& settings = static_cast<ui::PlanetSettings&>(*offscreen.settings);
        const auto hold = [&](ui::Gesture::Kind kind, double seconds) {
            const double longitude = settings.camera.y;
            offscreen.scene->handle({kind, {}, {0, seconds}}, settings, offscreen.input);
            return glm::radians(settings.camera.y - longitude) * settings.radius;
        };
        VERIFY_NEAR(hold(ui::Gesture::Kind::Travel, 1), 2.0, 0.5);
        QCOMPARE(settings.camera.z, 2.0);
        hold(ui::Gesture::Kind::Climb, 6);
        VERIFY_BELOW(500, settings.camera.z);
        VERIFY_NEAR(hold(ui::Gesture::Kind::Travel, 1) / settings.camera.z, 1.0, 0.25);
        hold(ui::Gesture::Kind::Climb, -60);
        QCOMPARE(settings.camera.z, 2.0);
    }

    void craterRimsCastShadowsThatShortenAsTheSunRises()
    {
        const auto shadowed = [](int sunLongitude) {
            OffscreenScene offscreen(
                "planet", QString("preset=moon camera=0,0,150000 samples=0 pixel-error=0.3 sun=0,%1").arg(sunLongitude),
                {120, 120});
            const QImage lit = offscreen.picture();
            const QImage shaded = offscreen.set("shadows=true").picture();
            return countPixels(lit,
                               [&](int x, int y) { return qRed(shaded.pixel(x, y)) < 0.7 * qRed(lit.pixel(x, y)); });
        };
        const int atDawn = shadowed(86);
        VERIFY_BELOW(500, atDawn);
        VERIFY_BELOW(shadowed(40), 0.1 * atDawn);
    }

    void shadowsFollowTheSunAllRound()
    {
        const QString view = "preset=moon camera=0,0,150000 samples=0 pixel-error=0.6 shadows=true ";
        OffscreenScene turning("planet", view, {80, 80});
        for (const char* sun : {"sun=0,86", "sun=30,85", "sun=85,0", "sun=-50,-84"}) {
            // The first drawing of a patch, the second and the later ones each get its textures in another way.
            const QImage picture = turning.set(sun).picture();
            QCOMPARE(differingPixels(picture, OffscreenScene("planet", view + sun, {80, 80}).picture(), 0), 0);
        }
    }

    void whatStandsOnTheGroundShadesItAwayFromTheSun()
    {
        OffscreenScene offscreen(
            "planet", "preset=terran relief=0 clouds=0 samples=0 pixel-error=4 camera=0,0,40 heading=0 sun=0,55",
            {120, 120});
        ui::Frame frame = offscreen.frame();
        const auto pictureWith = [&](std::vector<GroundCover> cover) {
            terrainOf(frame).cover = std::make_shared<const std::vector<GroundCover>>(std::move(cover));
            return offscreen.draw(frame);
        };
        const QImage bare = pictureWith({});
        for (const GroundCover::Kind kind : {GroundCover::Kind::Broadleaf, GroundCover::Kind::Stone}) {
            const QImage picture = pictureWith({{{0, 0, -40}, 6, {120, 120, 120, 255}, kind}});
            // The sun is in the east, on the right.
            const auto darkened = [&](int from, int to) {
                return countPixels(picture, [&](int x, int y) {
                    return x >= from && x < to && qGreen(picture.pixel(x, y)) < 0.85 * qGreen(bare.pixel(x, y));
                });
            };
            VERIFY_BELOW(20, darkened(0, 42));
            QCOMPARE(darkened(85, 120), 0);
        }
    }

    void cloudsShowFromAboveWithinAndBelowAndShadeTheGround()
    {
        const auto change = [](const QString& view) {
            OffscreenScene offscreen("planet", "sea-level=0 samples=0 pixel-error=4 sun=0,0 " + view, {64, 64});
            const QRgb clear = offscreen.picture().pixel(32, 32);
            return qRed(offscreen.set("clouds=1").picture().pixel(32, 32)) - qRed(clear);
        };
        VERIFY_BELOW(30, change("camera=15,0,1000000"));
        VERIFY_BELOW(30, change("relief=0 camera=15,0,6371 pitch=45"));
        VERIFY_BELOW(30, change("camera=15,0,2 pitch=45"));
        VERIFY_BELOW(change("camera=15,0,500"), -5);
    }

    void sunsetsAreRedTwilightIsBlueAndNightIsDark()
    {
        OffscreenScene offscreen("planet", "relief=0 samples=0 pixel-error=8 camera=0,0,100 heading=90 pitch=30 fov=70",
                                 {48, 96});
        const auto skyAt = [&](double sunLongitude, int row) {
            return offscreen.set(QString("sun=0,%1").arg(sunLongitude)).picture().pixelColor(6, row);
        };
        const QColor sunset = skyAt(90.5, 85);
        VERIFY_BELOW(1.25 * sunset.green(), sunset.red());
        VERIFY_BELOW(sunset.blue(), sunset.green());
        const QColor twilight = skyAt(94, 4);
        VERIFY_BELOW(1.25 * twilight.red(), twilight.blue());
        VERIFY_BELOW(skyAt(130, 40).value(), 16);
        offscreen.set("sky-color=#e09070");
        const QColor noon = skyAt(0, 20);
        VERIFY_BELOW(noon.blue(), noon.red());
    }

    void mapsLieNorthUpAndEastRight()
    {
        const QImage picture = OffscreenScene("planet", "camera=0,0,12000000 atmosphere=false sea-level=-1 sun=0,0")
                                   .setTexture(quadrantImage(64, 32))
                                   .picture();
        QCOMPARE(std::string({hueAt(picture, 110, 110), hueAt(picture, 210, 110), hueAt(picture, 110, 210),
                              hueAt(picture, 210, 210)}),
                 "rgby");
    }

    void automaticQualityFindsTheFrameRateAndSharpensAStillPicture()
    {
        ui::QualityGovernor governor;
        const auto cost = [&] { return 10 + 200 / (governor.factor() * governor.factor()); };
        for (int frame = 0; frame < 100; ++frame)
            governor.record(cost(), 20, false);
        QCOMPARE(governor.factor(), 1.0);
        for (int frame = 0; frame < 100; ++frame)
            governor.record(cost(), 20, true);
        VERIFY_NEAR(cost(), 47.0, 10);
        QVERIFY(!governor.record(cost(), 20, true));
        const double whileMoving = governor.factor();
        for (int frame = 0; governor.record(cost(), 20, false); ++frame)
            QVERIFY(frame < 20);
        QCOMPARE(governor.factor(), 1.0);
        governor.record(cost(), 20, true);
        QCOMPARE(governor.factor(), whileMoving);
    }
};

TESSERA_TEST(PlanetPictureTest)
#include "planet_test.moc"
