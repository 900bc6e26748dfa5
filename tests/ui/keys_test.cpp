#include "support/offscreen_scene.h"
#include "support/window_driver.h"

#include <QAction>
#include <QDialog>
#include <QLoggingCategory>
#include <QSignalSpy>

using namespace tessera;
using namespace tessera::test;

class KeysTest : public QObject {
    Q_OBJECT

private slots:
    void eachKeyChangesItsSettingAndSaysSo()
    {
        struct Step {
            Qt::Key key;
            const char* settings;
            const char* flash;
        };
        const std::vector<Step> sphere = {
            {Qt::Key_Q, "level=4", "Level 4, 2,048 triangles"},
            {Qt::Key_A, "level=3", "Level 3, 512 triangles"},
            {Qt::Key_Z, "shading=wireframe", "Wireframe"},
            {Qt::Key_C, "shading=smooth textured=true", "Texture on"},
            {Qt::Key_X, "shading=flat textured=false", "Flat"},
            {Qt::Key_C, "shading=flat textured=true", "Texture on"},
            {Qt::Key_C, "shading=flat textured=false", "Texture off"},
            {Qt::Key_V, "shading=smooth textured=false", "Smooth"},
            {Qt::Key_Space, "adaptive=true", "Adaptive: level 3 of 3"},
            {Qt::Key_E, "", "Field"},
            {Qt::Key_W, "speed=1.5 paused=false", "1.5"},
            {Qt::Key_P, "paused=true", "Paused"},
            {Qt::Key_S, "speed=1 paused=false", "Speed 1"},
        };
        const std::vector<Step> field = {
            {Qt::Key_A, "level=6 paused=false textured=false", " of 6"},
            {Qt::Key_E, "variation=1.25", "1.25"},
            {Qt::Key_D, "variation=1", "Variation 1"},
            {Qt::Key_Space, "adaptive=false", "All at level 6, 655,360 triangles"},
            {Qt::Key_Space, "adaptive=true", "Adaptive: levels "},
            {Qt::Key_Z, "shading=wireframe", "Wireframe"},
        };
        WindowDriver driver;
        for (const auto& steps : {sphere, field}) {
            for (const Step& step : steps) {
                driver.press(step.key);
                QVERIFY(driver.settle());
                for (const QString& expected : QString(step.settings).split(' ', Qt::SkipEmptyParts))
                    QCOMPARE(driver.value(expected.section('=', 0, 0).toStdString()), expected.section('=', 1));
                VERIFY_CONTAINS(driver.flash(), step.flash);
                for (const char* shading : {"wireframe", "flat", "smooth"})
                    QCOMPARE(driver.control<QAction>(QString("action-") + shading)->isChecked(),
                             driver.value("shading") == shading);
                QCOMPARE(driver.control("adaptive")->property("checked").toString(), driver.value("adaptive"));
                QCOMPARE(driver.control("level")->property("value").toString(), driver.value("level"));
            }
            driver.press(Qt::Key_2, Qt::ControlModifier);
        }
        driver.press(Qt::Key_1, Qt::ControlModifier);
        QCOMPARE(driver.value("shading"), "smooth"); // each scene keeps its own
    }

    void changesAreLogged()
    {
        WindowDriver driver;
        QLoggingCategory::setFilterRules("tessera.settings.debug=true");
        QTest::ignoreMessage(QtDebugMsg, "level=4");
        driver.press(Qt::Key_Q);
        QLoggingCategory::setFilterRules({});
    }

    void undoTakesBackEachKeyButNotTheCamera()
    {
        WindowDriver driver;
        driver.press(Qt::Key_Q);
        driver.press(Qt::Key_X);
        driver.drag(Qt::LeftButton, {}, {-40, 0});
        const QString orbit = driver.value("orbit");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("shading") + driver.value("textured") + driver.value("level"), "smoothtrue4");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("level"), "3");
        QCOMPARE(driver.value("orbit"), orbit);
        driver.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(driver.value("level"), "4");
    }

    void mouseMovesTheCameraAndTheDecal()
    {
        WindowDriver driver;
        ui::Viewport& viewport = driver.window.viewport();
        const auto settings = [&] { return &driver.window.document().settings(); };
        driver.drag(Qt::LeftButton, {}, {-100, 50});
        const glm::dvec2 orbit = settings()->orbit;
        QVERIFY(orbit.x > 10 && orbit.y > 5);
        QTest::mouseClick(&viewport, Qt::LeftButton, Qt::ControlModifier);
        VERIFY_NEAR(std::get<glm::dvec2>(settings()->get("decal-at")), glm::dvec2(orbit.y, orbit.x), 0.5);

        driver.drag(Qt::MiddleButton, {}, {30, 0});
        driver.drag(Qt::LeftButton, Qt::ShiftModifier, {0, 30});
        QVERIFY(settings()->pan.x < 0 && settings()->pan.y > 0);
        QWheelEvent wheel({9, 9}, {9, 9}, {}, {0, 240}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&viewport, &wheel);
        QVERIFY(settings()->zoom > 1.2);
        driver.press(Qt::Key_Home);
        QCOMPARE(driver.value("orbit") + " " + driver.value("pan") + " " + driver.value("zoom"), "24,14 0,0 1");
    }

    void stillSceneDrawsNoFrames()
    {
        WindowDriver driver;
        QTest::qWait(300);
        QSignalSpy frames(&driver.window.viewport(), &ui::Viewport::frameDrawn);
        driver.press(Qt::Key_E); // flashes a message only
        QTest::qWait(400);
        QCOMPARE(frames.count(), 0);
        driver.press(Qt::Key_P);
        VERIFY_EVENTUALLY(frames.count() > 3);
    }

    void changingSpeedCausesNoJump()
    {
        WindowDriver driver;
        driver.press(Qt::Key_P);
        VERIFY_EVENTUALLY(driver.window.runner().clock() > 0.2);
        driver.press(Qt::Key_P);
        QVERIFY(driver.settle());
        const QImage before = driver.window.viewport().screenshot();
        driver.window.document().edit([](ui::Settings& settings) { settings.speed = 9; });
        QVERIFY(driver.settle());
        QCOMPARE(differingPixels(driver.window.viewport().screenshot(), before, 0), 0);
    }

    void levelPastTheLimitIsRefused()
    {
        WindowDriver driver({.maxTriangles = 5000});
        for (int press = 0; press < 20; ++press)
            driver.press(Qt::Key_Q);
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("level"), "4");
        VERIFY_CONTAINS(driver.window.messages().text(), "5,000");
        QCOMPARE(driver.window.viewport().statistics().triangles, 2048U);
    }

    void escapeCancelsABuildAndKeepsTheOldLevel()
    {
        WindowDriver driver;
        driver.window.document().edit([](ui::Settings& settings) { settings.set("level", 11.0); });
        VERIFY_EVENTUALLY(driver.window.runner().progress().has_value());
        QTest::keyClick(&driver.window, Qt::Key_Escape);
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("level"), "3");
        QCOMPARE(driver.flash(), "Cancelled");
        QVERIFY(!driver.window.runner().progress());
    }

    void keySheetAndFullScreen()
    {
        WindowDriver driver;
        driver.press(Qt::Key_F11);
        QVERIFY(driver.window.isFullScreen());
        driver.press(Qt::Key_H);
        VERIFY_CONTAINS(driver.control<QDialog>("key-sheet")->findChild<QLabel*>()->text(), "Wireframe");
    }
};

WINDOW_TEST(KeysTest)
#include "keys_test.moc"
