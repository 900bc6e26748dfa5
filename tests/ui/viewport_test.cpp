#include "document/qt_image.h"
#include "scene/loaded_model.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"
#include "support/window_driver.h"

#include <QSaveFile>
#include <QSignalSpy>
#include <QtWidgets>

#include <future>

using namespace tessera;
using namespace tessera::test;

namespace {

void showStillFigure(WindowDriver& driver)
{
    driver.press(Qt::Key_3, Qt::ControlModifier);
    driver.window.document().edit([](ui::Settings& settings) {
        settings.set("paused", true);
        settings.set("compare", false);
    });
    driver.window.runner().setClock(0);
    driver.settle();
}

QByteArray fanOf(int triangles)
{
    QByteArray text = "v 0 0 0\n";
    for (int corner = 0; corner <= triangles; ++corner)
        text += QString("v %1 1 0\n").arg(1 - 2.0 * corner / triangles).toUtf8();
    for (int triangle = 0; triangle < triangles; ++triangle)
        text += QString("f 1 %1 %2\n").arg(triangle + 2).arg(triangle + 3).toUtf8();
    return text;
}

/// Keeps the render thread busy for as long as it lives.
class StalledRenderer {
public:
    explicit StalledRenderer(ui::Viewport& viewport)
    {
        viewport.renderThread()->draw({}, nullptr,
                                      [released = m_release.get_future().share()](const auto&) { released.wait(); });
    }

private:
    std::promise<void> m_release;
};

} // namespace

class ViewportTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void thePictureIsTheOneThatRenderGives()
    {
        WindowDriver driver;
        ui::Viewport& viewport = driver.window.viewport();
        QCOMPARE(viewport.findChild<QWidget*>()->inherits("QOpenGLWidget"),
                 qEnvironmentVariableIsSet("force_gl_renderer"));
        showStillFigure(driver);
        for (const QSize size : {QSize(1100, 700), QSize(900, 600), QSize(1280, 720)}) {
            driver.window.resize(size);
            QTest::qWait(50);
            QVERIFY(driver.settle());
            const RgbaImage apart = viewport.renderThread()->capture(
                driver.window.runner().prepareRecorder(viewport.deviceSize())({})->frame());
            QCOMPARE(differingPixels(viewport.screenshot(), ui::toQImage(apart), 1), 0);
        }
    }

    void keysAndDocksAnswerWhileAFrameIsStuck()
    {
        WindowDriver driver;
        {
            const StalledRenderer stalled(driver.window.viewport());
            driver.press(Qt::Key_Q);
            QTest::qWait(50);
            driver.click("wire-overlay", 0.05);
            driver.press(Qt::Key_Q);
            QCOMPARE(driver.control<QSlider>("level-slider")->value(), 5);
            QCOMPARE(driver.value("wire-overlay"), "true");
            QVERIFY(!driver.window.viewport().isSettled());
        }
        QVERIFY(driver.settle());
        QCOMPARE(driver.window.viewport().statistics().triangles, 8192U);
    }

    void aSlowViewIsCoarseOnlyWhileItMoves()
    {
        ui::MovingResolution quick;
        quick.record(1, 10);
        QCOMPARE(quick.scale(), 1.0);
        ui::MovingResolution slow;
        for (int frame = 0; frame < 20; ++frame)
            slow.record(slow.scale(), 160 * slow.scale() * slow.scale());
        VERIFY_NEAR(slow.scale(), 0.5, 0.01);

        WindowDriver driver;
        ui::Viewport& viewport = driver.window.viewport();
        showStillFigure(driver);
        // The frames are made heavier until this machine is too slow for them.
        const QSignalSpy frames(&viewport, &ui::Viewport::frameDrawn);
        for (int step = 0; step < 5 && (frames.isEmpty() || frames.last()[0].toDouble() < 100); ++step) {
            driver.press(Qt::Key_Q);
            QVERIFY(driver.settle());
        }
        double coarsest = 1;
        QImage takenAtOnce;
        connect(&viewport, &ui::Viewport::frameDrawn, this, [&] {
            coarsest = std::min(coarsest, viewport.resolution());
            if (viewport.resolution() < 1)
                takenAtOnce = viewport.screenshot();
        });
        driver.drag(Qt::LeftButton, {}, {30, 0});
        QVERIFY(driver.settle());
        VERIFY_BELOW(coarsest, 1);
        QCOMPARE(viewport.resolution(), 1.0);
        QCOMPARE(differingPixels(takenAtOnce, viewport.screenshot(), 1), 0);
    }

    void theDividerIsDraggedInOneStepOfUndo()
    {
        WindowDriver driver;
        showStillFigure(driver);
        driver.type("split", "0.5");
        QVERIFY(driver.settle());
        const QString orbit = driver.value("orbit");
        driver.drag(Qt::LeftButton, {}, {driver.window.viewport().width() / 4, 0});
        VERIFY_NEAR(driver.value("split").toDouble(), 0.75, 0.01);
        QCOMPARE(driver.value("orbit"), orbit);
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("split"), "0.5");
        driver.click("compare", 0.05);
        QCOMPARE(driver.value("split"), "none");
    }

    void aClickSelectsAPartAndADoubleClickOrbitsAboutIt()
    {
        WindowDriver driver;
        ui::Viewport* viewport = &driver.window.viewport();
        showStillFigure(driver);
        auto* parts = driver.control<QTreeWidget>("except");
        driver.drag(Qt::LeftButton, {}, {20, 0});
        QVERIFY(!parts->currentItem());
        QTest::mouseClick(viewport, Qt::LeftButton);
        QCOMPARE(parts->selectedItems().at(0)->text(0), "figure: paint");
        VERIFY_EVENTUALLY(!parts->visibleRegion().isEmpty());
        QTest::mouseClick(viewport, Qt::LeftButton, {}, {3, 3});
        QVERIFY(parts->selectedItems().isEmpty());
        QTest::mouseDClick(viewport, Qt::LeftButton);
        QVERIFY(driver.value("pivot") != "0,0,0");
        driver.press(Qt::Key_Home);
        QCOMPARE(driver.value("pivot"), "0,0,0");
    }

    void aModelIsReadAgainWhenItsFileChanges()
    {
        WindowDriver driver;
        ui::Document& document = driver.window.document();
        const auto shows = [&](unsigned triangles) {
            return driver.window.viewport().statistics().triangles == triangles;
        };
        const QString path = m_sandbox.write("fan.obj", fanOf(2));
        driver.window.files().open({path});
        QVERIFY(driver.settle());
        driver.press(Qt::Key_Q);
        driver.press(Qt::Key_Q);
        driver.drag(Qt::LeftButton, {}, {20, 10});
        const QString orbit = driver.value("orbit");
        document.save(document.sceneIndex(), 0, m_sandbox.path("fan.tessera").toStdString());

        m_sandbox.write("fan.obj", fanOf(3));
        VERIFY_EVENTUALLY(shows(3 * 16));
        QCOMPARE(driver.value("orbit"), orbit);
        QVERIFY(!document.isModified(document.sceneIndex()));
        // It is no step of undo, and the earlier steps have the new model too.
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        VERIFY_EVENTUALLY(shows(3 * 4));
        driver.press(Qt::Key_Y, Qt::ControlModifier);
        // As most programs save: another file takes its place.
        for (const int triangles : {4, 5}) {
            QSaveFile file(path);
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(fanOf(triangles)) > 0 && file.commit());
            VERIFY_EVENTUALLY(shows(triangles * 16));
        }

        m_sandbox.write("fan.obj", "v 0 0 0\nf 1 2 3\n");
        VERIFY_EVENTUALLY(driver.window.messages().text().contains("stays as it was"));
        QVERIFY(shows(5 * 16));
        driver.press(Qt::Key_1, Qt::ControlModifier);
        m_sandbox.write("fan.obj", fanOf(6));
        QTest::qWait(600);
        QCOMPARE(document.sceneIndex(), 0U);
        driver.press(Qt::Key_3, Qt::ControlModifier);
        VERIFY_EVENTUALLY(shows(6 * 16));

        // A file that it lacks is waited for.
        m_sandbox.write("fan.mtl", "newmtl m\nmap_Kd late.png\n");
        m_sandbox.write("fan.obj", "mtllib fan.mtl\nusemtl m\n" + fanOf(7));
        VERIFY_EVENTUALLY(shows(7 * 16));
        QVERIFY(quadrantImage(8, 8).save(m_sandbox.path("late.png")));
        VERIFY_EVENTUALLY(
            std::get<ui::ModelRef>(document.settings().get("model"))->model.materials.at(0).baseColorMap.image);
    }
};

WINDOW_TEST(ViewportTest)
#include "viewport_test.moc"
