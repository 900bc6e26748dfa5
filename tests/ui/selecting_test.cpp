#include "scene/mesh/mesh_settings.h"
#include "support/command_line.h"
#include "support/relief_kit.h"
#include "support/window_driver.h"

#include <QComboBox>

using namespace tessera;
using namespace tessera::test;

namespace {

int pixelsOfHue(WindowDriver& driver, int least, int most)
{
    const QImage picture = driver.window.viewport().screenshot();
    int count = 0;
    for (int pixel = 0; pixel < picture.width() * picture.height(); ++pixel) {
        const QColor color = picture.pixelColor(pixel % picture.width(), pixel / picture.width());
        count += color.saturation() > 90 && color.value() > 120 && color.hue() >= least && color.hue() <= most ? 1 : 0;
    }
    return count;
}

int selectedPixels(WindowDriver& driver)
{
    return pixelsOfHue(driver, 20, 50);
}

void clickMiddle(WindowDriver& driver)
{
    QTest::mouseClick(&driver.window.viewport(), Qt::LeftButton);
}

} // namespace

class SelectingTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    /// A cube of 20 mm, seen from the front.
    void openCube(WindowDriver& driver) const
    {
        driver.drop({m_sandbox.path("cube.stl")});
        QVERIFY(driver.settle());
        driver.window.document().edit([](ui::Settings& settings) {
            settings.orbit = {0, 0};
            settings.samples = 0;
            settings.captions = false;
            settings.set("ground", false);
        });
        QVERIFY(driver.settle());
    }

private slots:
    void initTestCase()
    {
        writeModel(modelOf(plainBox(glm::vec3(20))), m_sandbox.path("cube.stl").toStdString(), {.up = UpAxis::Y});
        m_sandbox.copyIn("printing/logo.png");
    }

    void aSelectionIsShownAtOnceAndUndone()
    {
        WindowDriver driver;
        openCube(driver);
        driver.click("tool-skip");
        QVERIFY(driver.settle());
        const int whole = selectedPixels(driver);
        VERIFY_BELOW(10'000, whole);
        clickMiddle(driver);
        QVERIFY(driver.settle());
        VERIFY_BELOW(selectedPixels(driver), 100);
        const std::vector<double> place = ui::numbersIn(driver.value("skip").toStdString());
        VERIFY_NEAR(glm::dvec3(place.at(0), place.at(1), place.at(2)), glm::dvec3(10, 0, 10), 0.2);

        driver.click("tool-paint");
        driver.drag(Qt::LeftButton, {}, {80, 0});
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("orbit"), "0,0");
        VERIFY_BELOW(1000, selectedPixels(driver));
        VERIFY_BELOW(selectedPixels(driver), whole / 10.0);
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("brush"), "none");
        QCOMPARE(driver.value("tool"), "paint");

        driver.click("tool-pick");
        clickMiddle(driver);
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("skip"), "none");
        QCOMPARE(selectedPixels(driver), whole);
        driver.click("tool-facing");
        clickMiddle(driver);
        QCOMPARE(driver.value("facing"), "0,-1,0,30");
        QCOMPARE(driver.window.runner().prepareExport({64, 64}).suggestedName, "cube_fine.stl");
    }

    void skippingAfterPaintingAddsNothing()
    {
        WindowDriver driver;
        openCube(driver);
        // The tool comes first, since the result refuses dabs that hold no whole face.
        driver.click("tool-skip");
        driver.type("brush", "10,0,10,3 10,10,20,3");
        QVERIFY(driver.settle());
        clickMiddle(driver);
        QCOMPARE(driver.value("brush") + driver.value("skip"), "10,10,20,3none");
    }

    void stampsArePlacedWithTheMouseAndSaved()
    {
        WindowDriver driver;
        openCube(driver);
        driver.type("stamp-text", "a/../H");
        QVERIFY(driver.settle());
        driver.click("place-stamp", 0.05);
        QVERIFY(driver.settle());
        driver.drag(Qt::LeftButton, {}, {0, -100});
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("stamp-angle"), "90");
        VERIFY_BELOW(300, pixelsOfHue(driver, 195, 225));
        const QString size = driver.value("stamp-size");

        driver.click("stamp-add");
        driver.answerFileDialog(m_sandbox.path("logo.png"));
        QVERIFY(driver.settle());
        driver.type("stamp-angle", "10");
        QCOMPARE(driver.value("stamp-angle"), "90, 10");
        emit driver.control<QComboBox>("stamp")->activated(0);
        QCOMPARE(driver.value("stamp-angle"), "10, 90");
        QCOMPARE(driver.value("stamp-size"), "auto, " + size);

        const std::string path = m_sandbox.path("cube.tessera").toStdString();
        ui::Document& document = driver.window.document();
        document.save(document.sceneIndex(), 0, path);
        // One that has lost its image keeps its place in the list.
        QVERIFY(QFile::remove(m_sandbox.path("logo.png")));
        Diagnostics warnings;
        const ui::SavedScene saved = ui::readScene(path, {}, {}, warnings);
        QCOMPARE(warnings.size(), 1U);
        for (const char* name : {"stamp", "stamp-at", "stamp-size", "stamp-angle"})
            QCOMPARE(QString::fromStdString(ui::formatValue(saved.settings->get(name))), driver.value(name));
    }

    void lengthsAreShownInMillimetresWithTheValueInUse()
    {
        WindowDriver driver;
        openCube(driver);
        driver.window.document().edit([](ui::Settings& settings) {
            settings.set("displace-pattern", std::string("waves"));
            settings.set("level", 0.0);
        });
        QCOMPARE(driver.control("displace-height")->property("text").toString(), "Auto (0.4 mm)");
        driver.type("displace-height", "2");
        QCOMPARE(driver.control("displace-margin")->property("text").toString(), "Auto (3 mm)");
        QVERIFY(!driver.control<QComboBox>("displace-pattern")->itemIcon(4).isNull());
    }
};

WINDOW_TEST(SelectingTest)
#include "selecting_test.moc"
