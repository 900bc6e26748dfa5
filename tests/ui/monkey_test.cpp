#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"
#include "support/window_driver.h"

#include <QSignalSpy>
#include <QtWidgets>

#include <random>

using namespace tessera;
using namespace tessera::test;

/// TESSERA_MONKEY_SEED picks another run.
class MonkeyTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
    std::mt19937 m_engine{unsigned(qEnvironmentVariableIntValue("TESSERA_MONKEY_SEED"))};

    int below(qsizetype count) { return int(m_engine() % unsigned(count)); }
    template <class List>
    auto oneOf(const List& list)
    {
        return list[below(std::ssize(list))];
    }

    void operateAControl(WindowDriver& driver)
    {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QList<QWidget*> controls;
        for (const ui::Setting& setting : driver.window.document().settings().table()) {
            // These would only make frames slow.
            if (!QStringList{"count", "ao-rays", "ao-texture", "samples", "pixel-error"}.contains(setting.name.c_str()))
                controls << driver.window.findChildren<QWidget*>(QRegularExpression(
                    QString("^(%1(-[0-9]+)?(-slider|-second|-third|-clear)?|time)$").arg(setting.name.c_str())));
        }
        QWidget* control = oneOf(controls);
        if (!control->isEnabled())
            return;
        if (auto* slider = qobject_cast<QSlider*>(control))
            slider->setValue(below(slider->maximum() + 1));
        else if (auto* box = qobject_cast<QDoubleSpinBox*>(control))
            box->setValue(oneOf(std::array{box->minimum(), box->maximum(), box->value() * 2, 0.3, 3.0}));
        else if (auto* choice = qobject_cast<QComboBox*>(control))
            emit choice->activated(below(choice->count()));
        else if (auto* button = qobject_cast<QAbstractButton*>(control); button && !qobject_cast<QPushButton*>(control))
            button->click();
    }

    void moveADock(WindowDriver& driver)
    {
        QDockWidget* dock = oneOf(driver.window.findChildren<QDockWidget*>());
        if (const int kind = below(4); kind == 0)
            driver.control<QAction>("action-reset-layout")->trigger();
        else if (kind == 1)
            dock->toggleViewAction()->trigger();
        else
            driver.window.addDockWidget(Qt::DockWidgetArea(1 << below(4)), dock);
    }

    void act(WindowDriver& driver, const QStringList& files)
    {
        const int kind = below(100);
        if (kind < 38)
            driver.press(Qt::Key(oneOf(std::string_view("QQAAZXVC WSEDPFM"))));
        else if (kind < 66)
            operateAControl(driver);
        else if (kind < 70)
            driver.press(Qt::Key(Qt::Key_1 + below(4)), Qt::ControlModifier);
        else if (kind < 80)
            driver.press(below(3) > 0 ? Qt::Key_Z : Qt::Key_Y, Qt::ControlModifier);
        else if (kind < 81)
            QTest::mouseDClick(&driver.window.viewport(), Qt::LeftButton);
        else if (kind < 85)
            driver.drag(oneOf(std::array{Qt::LeftButton, Qt::MiddleButton, Qt::RightButton}),
                        below(5) > 0 ? Qt::NoModifier : Qt::ControlModifier,
                        QPoint{below(200) - 100, below(200) - 100});
        else if (kind < 88)
            driver.window.runner().handle({ui::Gesture::Kind::Zoom, {50, 50}, {0, below(40) - 20}},
                                          driver.window.viewport().deviceSize());
        else if (kind < 91)
            driver.press(below(3) > 0 ? Qt::Key_Escape : Qt::Key_Home);
        else if (kind < 93)
            driver.window.resize(QSize{700 + below(200), 300 + below(120)});
        else if (kind < 95)
            moveADock(driver);
        else if (kind < 98)
            driver.window.files().open({oneOf(files)});
        else
            driver.control<QAction>("action-reset-settings")->trigger();
    }

private slots:
    void survivesThousandsOfRandomActs()
    {
        QVERIFY(quadrantImage(64, 32).save(m_sandbox.path("map.png")));
        const QStringList files = {
            m_sandbox.path("map.png"), m_sandbox.path("missing.glb"), m_sandbox.write("bad.smd", "version 1\nnodes\n0"),
            dataFile("awkward.gltf"),  dataFile("awkward-names.smd"), dataFile("awkward-names-wave.smd"),
            dataFile("hard-cube.obj")};
        WindowDriver driver({.maxTriangles = 400'000});
        driver.window.resize(800, 400);
        QStringList failures;
        connect(&driver.window.viewport(), &ui::Viewport::failed, this,
                [&](const QString& message) { failures << message; });
        const QSignalSpy frames(&driver.window.viewport(), &ui::Viewport::frameDrawn);
        for (int step = 0; step < 4000; ++step) {
            act(driver, files);
            if (step % 8 == 0)
                QTest::qWait(2);
            if (step % 100 == 0)
                driver.window.document().edit([](ui::Settings& settings) { settings.samples = 0; });
            driver.window.document().settings().check(400'000);
        }
        VERIFY_BELOW(300, frames.size());
        // Limits may be passed, and nothing else may go wrong. The renderer checks for OpenGL errors in every frame.
        for (const QString& failure : failures)
            VERIFY_CONTAINS(failure, QRegularExpression("limit|precision|selection holds no face"));

        driver.window.files().loading().cancel();
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.window.document().resetSettings();
        driver.window.document().edit([](ui::Settings& settings) {
            settings.set("ao", true);
            settings.set("ao-rays", 1e6);
        });
        VERIFY_EVENTUALLY(driver.window.runner().progress().has_value());
        QVERIFY(driver.close(QMessageBox::Discard));
    }

    void holdingFinerDownDoesNoHarm()
    {
        WindowDriver driver({.maxTriangles = 600'000});
        driver.window.resize(800, 400);
        for (const Qt::Key scene : {Qt::Key_1, Qt::Key_3, Qt::Key_4}) {
            driver.press(scene, Qt::ControlModifier);
            driver.window.document().edit([](ui::Settings& settings) {
                settings.paused = true;
                settings.samples = 0;
            });
            for (int repeat = 0; repeat < 60; ++repeat) {
                driver.press(Qt::Key_Q);
                QTest::qWait(5);
            }
            QVERIFY(driver.settle());
            VERIFY_BELOW(1000, driver.window.viewport().statistics().triangles);
            VERIFY_BELOW(driver.window.viewport().statistics().triangles, 600'000);
        }
    }
};

WINDOW_TEST(MonkeyTest)
#include "monkey_test.moc"
