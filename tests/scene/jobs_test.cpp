#include "scene/planet/planet_settings.h"
#include "scene/scene_type.h"
#include "support/check.h"
#include "support/flights.h"

#include <tessera/error.h>

#include <QThread>

using namespace tessera;
using namespace tessera::test;

/// Scenes on real worker threads, with nothing drawn. The `threads` preset runs this under the thread sanitizer.
class JobsTest : public QObject {
    Q_OBJECT

    ui::ThreadExecutor m_executor{[] {}};
    const ui::FrameInput m_input{.size = {160, 100}, .lastMilliseconds = 90};

    std::unique_ptr<ui::Scene> make(const char* name)
    {
        return ui::sceneTypes()[ui::sceneIndexOf(name)].makeScene({{&m_executor}});
    }

    ui::Frame waitFor(ui::Scene& scene, const ui::Settings& settings)
    {
        ui::Frame frame = scene.update(settings, m_input);
        for (; !frame.settled; frame = scene.update(settings, m_input))
            QThread::msleep(1);
        return frame;
    }

private slots:
    void newestRequestWins()
    {
        for (const char* name : {"sphere", "field", "mesh"}) {
            const auto scene = make(name);
            const auto settings = ui::sceneTypes()[ui::sceneIndexOf(name)].makeSettings();
            settings->textured = settings->adaptive = false;
            settings->set("level", 0.0);
            const std::uint64_t base = waitFor(*scene, *settings).statistics.triangles;
            for (const double level : {5, 2, 6, 1, 5, 4, 3}) {
                settings->set("level", level);
                scene->update(*settings, m_input);
                QThread::msleep(2);
            }
            QCOMPARE(waitFor(*scene, *settings).statistics.triangles, 64 * base);
        }
    }

    void cameraIsNotFittedToThePlanetThatIsBeingReplaced()
    {
        using Kind = ui::Gesture::Kind;
        const auto scene = make("planet");
        ui::PlanetSettings settings;
        settings.set("radius", 1000.0);
        waitFor(*scene, settings);
        settings.set("radius", 6e6);
        for (const Kind kind : {Kind::FrameAll, Kind::Zoom, Kind::Climb, Kind::Travel}) {
            scene->handle({kind, {50, 50}, {0, 1}}, settings, m_input);
            VERIFY_BELOW(settings.radius, settings.camera.z);
        }
        VERIFY_BELOW(0, waitFor(*scene, settings).statistics.triangles);
    }

    void planetStreamsAndCanBeDroppedInMidFlight()
    {
        auto scene = make("planet");
        ui::PlanetSettings settings;
        // Flat shading draws every triangle of a patch.
        const auto settledTriangles = [&] {
            ui::PlanetSettings flat = settings;
            flat.shading = ui::Shading::Flat;
            return waitFor(*scene, flat).statistics.triangles;
        };
        const std::uint64_t fromOrbit = settledTriangles();
        for (int step = 0; step <= 100; ++step) {
            settings.camera = flightOver({20, 30}, step / 200.0, settings.radius, 2);
            QVERIFY(scene->update(settings, m_input).statistics.triangles > 0);
            QThread::msleep(2);
        }
        settings.pitch = 0;
        VERIFY_BELOW(4 * fromOrbit, settledTriangles());
        settings.camera.y += 90;
        QVERIFY(!scene->update(settings, m_input).settled);
        scene.reset();
    }

    void failureReachesTheCallerAndStopReachesTheWork()
    {
        ui::Job<int> failing({&m_executor}, [](const JobControl&) -> int { throw std::bad_alloc(); });
        std::stop_source stop;
        ui::Job<int> endless({.executor = &m_executor, .stop = stop.get_token()}, [](const JobControl& job) -> int {
            while (!job.stop.stop_requested())
                QThread::msleep(1);
            throw Cancelled();
        });
        stop.request_stop();
        while (!failing.finished() || !endless.finished())
            QThread::msleep(1);
        QVERIFY(!thrown<std::bad_alloc>([&] { return failing.take(); }).isEmpty());
        QCOMPARE(thrown<Cancelled>([&] { return endless.take(); }), "Cancelled");
    }
};

TESSERA_TEST(JobsTest)
#include "jobs_test.moc"
