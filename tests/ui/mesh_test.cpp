#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"
#include "support/random_mesh.h"
#include "support/window_driver.h"

#include <QComboBox>
#include <QTreeWidget>

#include "scene/scene_file.h"

using namespace tessera;
using namespace tessera::test;

class MeshWindowTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void initTestCase() { writeModel(randomModel(6), m_sandbox.path("ring.glb").toStdString()); }

    void opensScrubsRefinesAndExportsWhatTheCommandWrites()
    {
        WindowDriver driver;
        driver.press(Qt::Key_O, Qt::ControlModifier);
        driver.answerFileDialog(m_sandbox.path("ring.glb"));
        QVERIFY(driver.settle());
        QCOMPARE(driver.control<QComboBox>("clip")->currentText(), "sway");

        driver.click("time", 0);
        driver.click("time", 0.75);
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("paused"), "true");
        VERIFY_NEAR(driver.window.viewport().timeline().seconds, 0.75, 0.05);

        const std::uint64_t before = driver.window.viewport().statistics().triangles;
        driver.press(Qt::Key_Q);
        QVERIFY(driver.settle());
        QCOMPARE(driver.window.viewport().statistics().triangles, 4 * before);

        driver.choose("scheme", "loop");
        driver.click("ao", 0.05);
        driver.exportTo(m_sandbox.path("window.glb"));
        QVERIFY(driver.settle());
        QCOMPARE(m_sandbox.run("subdivide ring.glb --level 1 --scheme loop --ao -o command.glb").status, 0);
        QVERIFY(m_sandbox.read("window.glb") == m_sandbox.read("command.glb"));
    }

    void aBudgetFollowsTheKeysAndTicksAndIsSavedAndExported()
    {
        WindowDriver driver;
        driver.drop({m_sandbox.path("ring.glb")});
        QVERIFY(driver.settle());
        driver.choose("scheme", "curved");
        driver.choose("color-by", "error");
        driver.type("budget", "400");
        driver.type("budget-others", "200");
        driver.press(Qt::Key_Q);
        driver.press(Qt::Key_Q);
        driver.press(Qt::Key_A);
        QCOMPARE(driver.value("budget"), "800,400");
        auto* parts = driver.control<QTreeWidget>("except");
        parts->topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        VERIFY_EVENTUALLY(driver.value("except") == "red");
        QVERIFY(driver.settle());
        VERIFY_NEAR(double(driver.window.viewport().statistics().triangles), 798.0, 2);
        QCOMPARE(parts->topLevelItem(0)->text(2), "10");

        driver.exportTo(m_sandbox.path("chain.glb"));
        QVERIFY(driver.settle());
        QCOMPARE(m_sandbox.run("subdivide ring.glb --scheme curved --budget 400 --except red -o alone.glb").status, 0);
        QVERIFY(m_sandbox.read("chain_LOD1.glb") == m_sandbox.read("alone.glb"));

        driver.press(Qt::Key_S, Qt::ControlModifier);
        driver.answerFileDialog(m_sandbox.path("budget.tessera"));
        QVERIFY(driver.settle());
        Diagnostics warnings;
        const auto saved = ui::readScene(m_sandbox.path("budget.tessera").toStdString(), {}, {}, warnings).settings;
        QVERIFY(saved->get("budget") == ui::Value(ui::Counts{800, 400}) &&
                saved->get("except") == ui::Value(ui::Patterns{"red"}));
    }

    void aBudgetBelowTheModelSimplifiesAsTheCommandDoes()
    {
        QCOMPARE(m_sandbox.run("subdivide ring.glb --scheme curved -o dense.glb").status, 0);
        WindowDriver driver;
        driver.drop({m_sandbox.path("dense.glb")});
        QVERIFY(driver.settle());
        driver.choose("scheme", "curved");
        driver.choose("color-by", "error");
        driver.type("budget", "120");
        driver.press(Qt::Key_A);
        QVERIFY(driver.settle());
        VERIFY_NEAR(double(driver.window.viewport().statistics().triangles), 59.0, 1);
        VERIFY_CONTAINS(driver.window.viewport().statistics().cautions.at(0).c_str(), "nothing is rounded");

        driver.exportTo(m_sandbox.path("light.glb"));
        QVERIFY(driver.settle());
        const Outcome outcome = m_sandbox.run("simplify dense.glb --budget 60 -o simplified.glb");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        QVERIFY(m_sandbox.read("light.glb") == m_sandbox.read("simplified.glb"));
    }

    void mapsAreShownAndExportedAsTheCommandBakesThem()
    {
        QCOMPARE(m_sandbox.run("subdivide ring.glb --scheme curved --level 2 -o high.glb").status, 0);
        WindowDriver driver;
        driver.drop({m_sandbox.path("high.glb")});
        QVERIFY(driver.settle());
        driver.type("budget", "120");
        driver.type("bake", "128");
        driver.choose("atlas", "normal");
        QVERIFY(driver.settle());
        QCOMPARE(std::ranges::count(driver.window.viewport().statistics().rows, "Texels missed",
                                    &ui::Statistics::Row::label),
                 1);

        driver.exportTo(m_sandbox.path("shown.glb"));
        QVERIFY(driver.settle());
        QCOMPARE(m_sandbox.run("simplify high.glb --budget 120 --bake 128 -o baked.glb").status, 0);
        QVERIFY(m_sandbox.read("shown.glb") == m_sandbox.read("baked.glb"));

        driver.press(Qt::Key_S, Qt::ControlModifier);
        driver.answerFileDialog(m_sandbox.path("baked.tessera"));
        QVERIFY(driver.settle());
        for (const char* command : {"subdivide baked.tessera", "simplify high.glb --recipe baked.tessera"}) {
            QCOMPARE(m_sandbox.run(QString(command) + " -o again.glb").status, 0);
            QVERIFY(m_sandbox.read("shown.glb") == m_sandbox.read("again.glb"));
        }
    }

    void droppedAnimationJoinsTheReferenceOnShow()
    {
        WindowDriver driver;
        driver.drop({dataFile("awkward-names.smd")});
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(driver.window.messages().text(), "Material #7");
        driver.drop({dataFile("awkward-names-wave.smd")});
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("clip"), "awkward-names-wave");
        QCOMPARE(driver.window.viewport().statistics().triangles, 1U);
        driver.click("animation-clear");
        QVERIFY(driver.settle());
        QCOMPARE(driver.window.viewport().timeline().length, 0.0);

        driver.drop({m_sandbox.write("bad.obj", "f 1 2 3\n")});
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(driver.window.messages().text(), "bad.obj:1");
        QCOMPARE(driver.value("model"), dataFile("awkward-names.smd"));
    }

    void anImageDroppedOnTheReliefsSlotDisplacesAsTheCommandDoes()
    {
        QImage dot(16, 16, QImage::Format_RGB32);
        dot.fill(Qt::black);
        dot.setPixelColor(5, 9, Qt::white);
        QVERIFY(dot.save(m_sandbox.path("dot.png")));
        WindowDriver driver;
        driver.drop({m_sandbox.write("square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")});
        QVERIFY(driver.settle());
        driver.press(Qt::Key_Q);
        driver.control("Relief")->raise();
        QVERIFY(driver.settle());
        driver.drop({m_sandbox.path("dot.png")}, "displace");
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("displace"), m_sandbox.path("dot.png"));
        QCOMPARE(driver.value("texture"), "none");
        const std::uint64_t once = driver.window.viewport().statistics().triangles;
        driver.click("displace-tile-slider", 0.2);
        driver.click("displace-height-slider", 0.9);
        QVERIFY(driver.settle());
        const std::uint64_t tiled = driver.window.viewport().statistics().triangles;
        VERIFY_BELOW(2 * once, tiled);
        const QString command =
            QString("subdivide square.obj --displace dot.png --json --displace-tile %1 --displace-height %2");
        QCOMPARE(m_sandbox.run(command.arg(driver.value("displace-tile"), driver.value("displace-height")))
                     .json()["triangles"]
                     .toInteger(),
                 qint64(tiled));
        driver.choose("displace-pattern", "waves");
        QCOMPARE(driver.value("displace"), "none");
    }

    void escapeCancelsABake()
    {
        WindowDriver driver;
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.press(Qt::Key_P);
        QVERIFY(driver.settle());
        driver.window.document().edit([](ui::Settings& settings) { settings.set("ao-rays", 1e6); });
        QVERIFY(driver.settle());
        driver.click("ao", 0.05);
        VERIFY_EVENTUALLY(driver.window.runner().progress().has_value());
        driver.press(Qt::Key_Escape);
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("ao"), "false");
        QVERIFY(!driver.window.runner().progress());
    }

    void keysSplitLongEdges()
    {
        WindowDriver driver;
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.press(Qt::Key_Space);
        QVERIFY(driver.settle());
        const std::uint64_t before = driver.window.viewport().statistics().triangles;
        driver.press(Qt::Key_E);
        QVERIFY(driver.settle());
        VERIFY_BELOW(before + 1, driver.window.viewport().statistics().triangles);
        VERIFY_EVENTUALLY(driver.flash().startsWith("Adaptive: edges up to"));
    }
};

WINDOW_TEST(MeshWindowTest)
#include "mesh_test.moc"
