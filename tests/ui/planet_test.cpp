#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/window_driver.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QJsonArray>
#include <QLabel>

using namespace tessera;
using namespace tessera::test;

class PlanetWindowTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void keysAndMouseDoWhatTheSheetSays()
    {
        WindowDriver driver;
        driver.press(Qt::Key_4, Qt::ControlModifier);
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(driver.control<QLabel>("location")->text(), "15.0000° N   0.0000° E   altitude 12,105 km");
        QCOMPARE(driver.value("preset"), "tectonic");
        driver.press(Qt::Key_Up);
        VERIFY_BELOW(15.1, driver.value("camera").section(',', 0, 0).toDouble());
        driver.press(Qt::Key_A);
        QCOMPARE(driver.value("pixel-error") + driver.value("auto-quality"), "2false");
        driver.press(Qt::Key_E);
        QCOMPARE(driver.value("relief").toDouble(), 0.00175);
        driver.drag(Qt::LeftButton, {}, {-100, 0});
        VERIFY_BELOW(10, driver.value("camera").section(',', 1, 1).toDouble());
        driver.drag(Qt::RightButton, {}, {0, -100});
        VERIFY_BELOW(-80, driver.value("pitch").toDouble());
        driver.press(Qt::Key_F);
        VERIFY_EVENTUALLY(driver.value("pitch").toDouble() < -85);
        driver.press(Qt::Key_Home);
        QCOMPARE(driver.value("fly-down"), "false");

        // Undoing a change of size keeps the planet in view.
        const double altitude = driver.value("camera").section(',', 2).toDouble();
        driver.choose("preset", "toy");
        VERIFY_BELOW(driver.value("camera").section(',', 2).toDouble(), 3000);
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        VERIFY_NEAR(driver.value("camera").section(',', 2).toDouble(), altitude, 1);
    }

    void escapeStopsTheTourAndLeavesStreamingAlone()
    {
        WindowDriver driver;
        driver.press(Qt::Key_4, Qt::ControlModifier);
        QVERIFY(driver.settle());
        driver.window.runner().handle({ui::Gesture::Kind::Zoom, {300, 300}, {0, 30}}, {600, 600});
        const QString camera = driver.value("camera");
        const QString sun = driver.value("sun");
        driver.press(Qt::Key_Escape);
        driver.type("heading", "90");
        QCOMPARE(driver.value("camera") + driver.value("sun"), camera + sun);
        driver.press(Qt::Key_F);
        driver.press(Qt::Key_Escape);
        QCOMPARE(driver.value("fly-down"), "false");

        driver.click("radius", 0.2);
        driver.press(Qt::Key_A, Qt::ControlModifier);
        for (const Qt::Key key : {Qt::Key_2, Qt::Key_E, Qt::Key_6, Qt::Key_Return, Qt::Key_E})
            driver.press(key);
        QCOMPARE(driver.value("radius").toDouble(), 2e6);
        QCOMPARE(driver.value("relief").toDouble(), 0.00175);
    }

    void exportStatesTheSizeAndWritesWhatTheCommandWrites()
    {
        WindowDriver driver;
        driver.press(Qt::Key_4, Qt::ControlModifier);
        driver.window.document().edit([](ui::Settings& settings) {
            settings.set("camera", glm::dvec3(24, -12, 5e4));
            settings.set("pixel-error", 8.0);
        });
        const QString adaptive =
            QString("--camera 24,-12,5e4 --pixel-error 8 --size 1x%1").arg(driver.window.viewport().deviceSize().y);
        for (const QString& flags : {adaptive, QString("--resolution 20")}) {
            QVERIFY(driver.settle());
            const QJsonObject report = m_sandbox.run("planet --json -o command.glb " + flags).json();
            driver.press(Qt::Key_E, Qt::ControlModifier);
            VERIFY_EVENTUALLY(QApplication::activeModalWidget());
            driver.choose("product", "as shown");
            VERIFY_EVENTUALLY(
                driver.control<QLabel>("export-size")
                    ->text()
                    .contains(QLocale(QLocale::English).toString(report["triangles"].toInt()) + " triangles"));
            driver.control<QAbstractButton>("export-accept")->click();
            const QString name = flags == adaptive ? "near.glb" : "whole.glb";
            driver.answerFileDialog(m_sandbox.path(name));
            QVERIFY(driver.settle());
            QVERIFY(m_sandbox.read(name) == m_sandbox.read("command.glb"));
            QCOMPARE(report["origin"].toArray()[1].toDouble() > 2e6, flags == adaptive);
            driver.type("resolution", "20");
        }
        QCOMPARE(m_sandbox.run("planet --resolution 8 --camera 0,0,2").status, 2);
    }

    void theExportDialogGivesWhatTheFlagsGiveAndRemembers()
    {
        WindowDriver driver;
        driver.press(Qt::Key_4, Qt::ControlModifier);
        driver.choose("preset", "toy");
        driver.type("resolution", "8");
        const auto openDialog = [&] {
            driver.settle();
            driver.press(Qt::Key_E, Qt::ControlModifier);
            VERIFY_EVENTUALLY(QApplication::activeModalWidget());
        };
        openDialog();
        QVERIFY(driver.control("diameter")->isVisible() && !driver.control("diameter")->isEnabled());
        VERIFY_CONTAINS(driver.control<QLabel>("export-size")->text(), "100,000 triangles, about");
        driver.choose("product", "print");
        driver.control<QDoubleSpinBox>("opening")->setValue(20);
        VERIFY_CONTAINS(driver.control<QLabel>("export-size")->text(), "Give it a wall");
        QVERIFY(!driver.control("export-accept")->isEnabled());
        driver.choose("product", "map");
        driver.control<QCheckBox>("only-region")->click();
        driver.control<QDoubleSpinBox>("region-third")->setValue(250);
        driver.control<QDoubleSpinBox>("size")->setValue(33);
        driver.control<QAbstractButton>("export-accept")->click();
        driver.answerFileDialog(m_sandbox.path("dialog.r16"));
        QVERIFY(driver.settle());
        QCOMPARE(m_sandbox.run("planet --preset toy --region 15,0,250 --size 33x1025 -o flags.r16").status, 0);
        QVERIFY(m_sandbox.read("dialog.r16") == m_sandbox.read("flags.r16"));
        openDialog();
        VERIFY_CONTAINS(driver.control<QLabel>("export-size")->text(), "33×1025 samples");

        driver.choose("product", "3D Tiles");
        QTest::keyClicks(driver.control("more-regions"), "-30,60,20 0,0,10");
        // Without a window manager the dialog has no focus to lose.
        emit driver.control<QLineEdit>("more-regions")->editingFinished();
        driver.control<QDoubleSpinBox>("tile-size")->setValue(16);
        driver.control<QDoubleSpinBox>("globe-depth")->setValue(0);
        driver.control<QDoubleSpinBox>("ground-error")->setValue(15);
        const QJsonObject report = m_sandbox
                                       .run("planet --preset toy --region 15,0,250 --region -30,60,20 --region 0,0,10 "
                                            "--tile-size 16 --globe-depth 0 --ground-error 15 --json -o flags/t.json")
                                       .json();
        VERIFY_CONTAINS(driver.control<QLabel>("export-size")->text(),
                        QString("%1 tiles").arg(report["tiles"].toInt()));
        driver.control<QAbstractButton>("export-accept")->click();
        driver.answerFileDialog(m_sandbox.path("t.json"));
        QVERIFY(driver.settle());
        QVERIFY(m_sandbox.read("t.json") == m_sandbox.read("flags/t.json"));
    }

    void theArrowsWalkAfterAListWasUsed()
    {
        WindowDriver driver;
        driver.press(Qt::Key_4, Qt::ControlModifier);
        driver.choose("preset", "toy");
        QVERIFY(driver.settle());
        driver.control("preset")->setFocus(Qt::MouseFocusReason);
        const QString before = driver.value("camera");
        driver.press(Qt::Key_Up);
        QCOMPARE(driver.value("preset"), "toy");
        QVERIFY(driver.value("camera") != before);
    }

    void heightMapsKeepTheirBits()
    {
        QImage map(8, 4, QImage::Format_Grayscale16);
        std::fill_n(reinterpret_cast<std::uint16_t*>(map.bits()), 32, 40100);
        QVERIFY(map.save(m_sandbox.path("flat.png")));
        WindowDriver driver;
        driver.press(Qt::Key_4, Qt::ControlModifier);
        driver.click("heightmap");
        driver.answerFileDialog(m_sandbox.path("flat.png"));
        QVERIFY(driver.settle());
        QCOMPARE(std::get<ui::ImageRef>(driver.window.document().settings().get("heightmap"))->heights.pixels[9],
                 40100);
    }
};

WINDOW_TEST(PlanetWindowTest)
#include "planet_test.moc"
#include <QLineEdit>
