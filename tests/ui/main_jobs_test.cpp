// The jobs that a newcomer comes for, each from a fresh start. A click is one on a button, or a file that is chosen or
// dropped.

#include "support/block_figure.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/relief_kit.h"
#include "support/window_driver.h"

#include <tessera/inspect.h>
#include <tessera/sphere.h>

#include <QtWidgets>

using namespace tessera;
using namespace tessera::test;

class MainJobsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
    int m_clicks = 0;

    void click(WindowDriver& driver, const QString& name)
    {
        QWidget* button = name.startsWith("action-")
                              ? driver.control<QToolBar>("toolbar")->widgetForAction(driver.control<QAction>(name))
                              : driver.control(name);
        QVERIFY2(!button->visibleRegion().isEmpty(), qPrintable(name));
        QTest::mouseClick(button, Qt::LeftButton);
        QCoreApplication::processEvents();
        ++m_clicks;
    }

    void chooseFile(WindowDriver& driver, const QString& name)
    {
        driver.answerFileDialog(m_sandbox.path(name));
        ++m_clicks;
        QVERIFY(driver.settle());
    }

    /// With the name and the format that are offered.
    Model exported(WindowDriver& driver, const QString& name)
    {
        driver.settle();
        click(driver, "button-export");
        click(driver, "export-accept");
        const auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        const QString offered = QFileInfo(dialog->selectedFiles().value(0)).fileName();
        chooseFile(driver, offered);
        return read(name);
    }

    [[nodiscard]] Model read(const QString& name) const { return readModel(m_sandbox.path(name).toStdString()).model; }

    static QString captionOf(WindowDriver& driver, std::size_t side)
    {
        return QString::fromStdString(driver.window.viewport().annotations().captions.at(side).detail);
    }

private slots:
    void initTestCase()
    {
        QImage logo(64, 64, QImage::Format_RGB32);
        logo.fill(Qt::black);
        QPainter(&logo).fillRect(16, 16, 32, 32, Qt::white);
        QVERIFY(logo.save(m_sandbox.path("logo.png")));
        writeModel(blockFigure(), m_sandbox.path("character.glb").toStdString());
        writeModel(modelOf(makeSphere({SphereBase::Icosahedron, SphereMethod::OnePass, 23})),
                   m_sandbox.path("scan.ply").toStdString());
        writeModel(modelOf(plainBox(glm::vec3(20))), m_sandbox.path("part.stl").toStdString());
    }

    void init() { m_clicks = 0; }
    void cleanup() const { VERIFY_AT_MOST(m_clicks, 6); }

    void playTheEvolutionWithYourOwnPicture()
    {
        WindowDriver driver;
        click(driver, "button-picture-on-sphere");
        chooseFile(driver, "logo.png");
        click(driver, "button-evolve");
        VERIFY_EVENTUALLY(driver.value("evolution").toDouble() > 0.05);
        QCOMPARE(driver.value("texture") + driver.value("textured"), m_sandbox.path("logo.png") + "true");
        QVERIFY(driver.control<QAbstractButton>("button-evolve")->isChecked());
    }

    void smoothACharacterAndExportIt()
    {
        WindowDriver driver;
        click(driver, "action-open");
        chooseFile(driver, "character.glb");
        click(driver, "button-smooth-model");
        const ModelSummary before = summarize(read("character.glb"));
        const ModelSummary after = summarize(exported(driver, "character_fine.glb"));
        QCOMPARE(after.triangles, 16 * before.triangles);
        QCOMPARE(after.joints, before.joints);
        VERIFY_CONTAINS(captionOf(driver, 1), "Moved by up to");
    }

    void makeAScanABakedAsset()
    {
        WindowDriver driver;
        click(driver, "action-open");
        chooseFile(driver, "scan.ply");
        click(driver, "button-bake");
        driver.type("bake", "128"); // only to be quick
        const Model asset = exported(driver, "scan_baked.glb");
        VERIFY_BELOW(3 * summarize(asset).triangles, summarize(read("scan.ply")).triangles);
        QVERIFY(asset.materials.at(0).normalMap.image);
        VERIFY_CONTAINS(captionOf(driver, 1), "Moved by up to");

        // The next model is not taken through this one's job.
        driver.drop({m_sandbox.path("part.stl")});
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("scheme") + driver.value("bake") + driver.value("budget"), "linearnonenone");
    }

    void putALogoOnAnStl()
    {
        WindowDriver driver;
        driver.drop({m_sandbox.path("part.stl")});
        ++m_clicks;
        QVERIFY(driver.settle());
        click(driver, "button-emboss");
        chooseFile(driver, "logo.png");
        const Model part = exported(driver, "part_fine.stl");
        VERIFY_NEAR(sizeAtRest(part).y - sizeAtRest(read("part.stl")).y, 0.6, 0.45);
        QVERIFY(topologyByPosition(part.shapes[0].primitives[0].mesh).isSphere());
    }

    void landOnAPlanetOfYourOwn()
    {
        WindowDriver driver;
        click(driver, "action-planet");
        driver.window.document().edit([](ui::Settings& settings) { settings.pixelError = 16; }); // only to be quick
        click(driver, "button-new-planet");
        click(driver, "button-fly-down");
        VERIFY_EVENTUALLY(driver.value("fly-down") == "false");
        QCOMPARE(driver.value("seed") + " " + driver.value("camera").section(',', 2), "2 2");
    }

    void theFieldComparesAdaptiveAndFullDetail()
    {
        WindowDriver driver;
        click(driver, "action-field");
        driver.press(Qt::Key_P);
        driver.type("level", "5");
        click(driver, "button-compare-detail");
        QVERIFY(driver.settle());
        const auto trianglesOf = [&](std::size_t side) {
            return captionOf(driver, side).section(' ', 0, 0).remove(',').toInt();
        };
        VERIFY_BELOW(0, trianglesOf(1));
        VERIFY_BELOW(2 * trianglesOf(1), trianglesOf(0));
    }

    void anExportTakesTheFormatTheAxisAndTheUnit()
    {
        WindowDriver driver;
        driver.drop({m_sandbox.path("part.stl")});
        QVERIFY(driver.settle());
        driver.press(Qt::Key_E, Qt::ControlModifier);
        auto* format = driver.control<QComboBox>("export-format");
        VERIFY_CONTAINS(format->currentText(), "STL");
        QCOMPARE(driver.control<QLabel>("export-size")->text(), "12 triangles, about 1 kB");
        format->setCurrentIndex(format->findText("OBJ", Qt::MatchContains));
        emit format->activated(format->currentIndex());
        QCOMPARE(driver.control<QComboBox>("export-up")->currentText(), "Auto (Z)");
        QCOMPARE(driver.control<QComboBox>("export-unit")->currentText(), "Auto (millimetres)");
        driver.control<QComboBox>("export-up")->setCurrentText("Y");
        driver.control<QComboBox>("export-unit")->setCurrentText("Centimetres");
        driver.control<QAbstractButton>("export-accept")->click();
        chooseFile(driver, "in-centimetres");
        VERIFY_NEAR(longestSide(read("in-centimetres.obj")), longestSide(read("part.stl")) / 10, 1e-5);
    }

    void aScaleMultipliesTheSizeInEveryFormat()
    {
        WindowDriver driver;
        driver.drop({m_sandbox.path("part.stl")});
        QVERIFY(driver.settle());
        for (const QString name : {"scaled.glb", "scaled.stl", "scaled.3mf", "scaled.obj"}) {
            std::vector<double> sizes;
            for (const double scale : {1, 2}) {
                driver.press(Qt::Key_E, Qt::ControlModifier);
                driver.control<QDoubleSpinBox>("export-scale")->setValue(scale);
                driver.control<QAbstractButton>("export-accept")->click();
                driver.answerFileDialog(m_sandbox.path(QString::number(scale) + name));
                QVERIFY(driver.settle());
                sizes.push_back(longestSide(read(QString::number(scale) + name)));
            }
            VERIFY_NEAR(sizes[1] / sizes[0], 2.0, 1e-5);
        }
    }

    void embossChangesNothingUntilItHasALogoAndIsOneStepOfUndo()
    {
        WindowDriver driver;
        driver.drop({m_sandbox.path("part.stl")});
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("level"), "0");
        driver.choose("scheme", "loop");
        click(driver, "button-emboss");
        QCOMPARE(driver.value("scheme") + driver.value("level"), "loop1");
        chooseFile(driver, "logo.png");
        QCOMPARE(driver.value("scheme"), "linear");
        driver.window.document().undoGroup().undo();
        QCOMPARE(driver.value("scheme") + driver.value("level"), "loop1");
    }

    void theContextMenuHidesAndIsolatesParts()
    {
        WindowDriver driver;
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.press(Qt::Key_P);
        driver.click("compare", 0.05);
        const auto drawnAfter = [&](const char* entry) {
            driver.settle();
            QTest::mouseClick(&driver.window.viewport(), Qt::RightButton);
            driver.control<QAction>(entry)->trigger();
            driver.control("context-menu")->close();
            driver.settle();
            return driver.window.viewport().statistics().triangles;
        };
        const std::uint64_t alone = drawnAfter("isolate-part");
        const std::uint64_t all = drawnAfter("show-parts");
        VERIFY_BELOW(0, alone);
        VERIFY_BELOW(alone, all);
        QCOMPARE(drawnAfter("hide-part"), all - alone);
    }

    void helpHasTheManualAndItsLinksWork()
    {
        WindowDriver driver;
        driver.control<QAction>("action-manual")->trigger();
        auto* page = driver.control("manual")->findChild<QTextBrowser*>();
        VERIFY_CONTAINS(page->toPlainText(), "Saved scenes");
        emit page->anchorClicked(QUrl("planet.md#terrain"));
        QCOMPARE(page->textCursor().block().text(), "Terrain");
    }
};

WINDOW_TEST(MainJobsTest)
#include "main_jobs_test.moc"
