#include "support/command_line.h"
#include "support/offscreen_scene.h"
#include "support/window_driver.h"

#include <QtWidgets>

using namespace tessera;
using namespace tessera::test;

class TeachingTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    /// Gives the dialog that is open these numbers, and accepts it.
    static void answer(std::initializer_list<std::pair<const char*, double>> numbers)
    {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        for (const auto& [name, number] : numbers)
            dialog->findChild<QWidget*>(name)->setProperty("value", number);
        dialog->accept();
    }

private slots:
    void mPlaysTheEvolutionAndLeavesIt()
    {
        WindowDriver driver;
        driver.press(Qt::Key_M);
        VERIFY_EVENTUALLY(driver.value("evolution").toDouble() > 0.05);
        driver.press(Qt::Key_P);
        driver.type("evolution", "1.5");
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("evolution"), "1.5");
        QCOMPARE(driver.window.viewport().annotations().captions.at(0).title, "From level 1 to level 2");
        driver.press(Qt::Key_M);
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("evolution"), "none");
        QCOMPARE(driver.window.viewport().statistics().triangles, 512U);
    }

    void undoLeavesTheStoryIfItBringsBackWhatThatCannotShow()
    {
        WindowDriver driver;
        driver.click("dual", 0.05);
        driver.press(Qt::Key_M);
        QCOMPARE(driver.value("dual"), "false");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("dual") + " " + driver.value("evolution"), "true none");
    }

    void aPresentationHasOnlyThePictureAndGivesTheDocksBack()
    {
        WindowDriver driver;
        driver.control("view-dock")->close();
        QVERIFY(driver.settle());
        const QSize before = driver.window.viewport().size();
        driver.press(Qt::Key_F5);
        driver.press(Qt::Key_3, Qt::ControlModifier);
        VERIFY_EVENTUALLY(driver.window.viewport().size() == driver.window.size());
        VERIFY_BELOW(1.5, driver.window.viewport().overlay().scale());
        driver.press(Qt::Key_1, Qt::ControlModifier);
        QVERIFY(driver.settle());
        driver.press(Qt::Key_Escape);
        VERIFY_EVENTUALLY(driver.window.viewport().size() == before);
        QVERIFY(driver.control("job-dock")->isVisible() && !driver.control("view-dock")->isVisible());
    }

    void aClickerStepsAPresentationAndEscEndsItWhileItPlays()
    {
        WindowDriver driver;
        driver.type("speed", "10");
        driver.press(Qt::Key_F5);
        QVERIFY(driver.window.isFullScreen());
        const auto stepTo = [&](Qt::Key key, const char* position) {
            driver.press(key);
            VERIFY_EVENTUALLY(driver.value("evolution") == position);
        };
        stepTo(Qt::Key_Right, "0");
        stepTo(Qt::Key_PageDown, "0.3");
        driver.press(Qt::Key_Right);
        stepTo(Qt::Key_Right, "1");
        stepTo(Qt::Key_PageUp, "0.53");
        stepTo(Qt::Key_P, "3");
        stepTo(Qt::Key_Left, "2.53");
        driver.press(Qt::Key_P);
        driver.press(Qt::Key_Escape);
        QVERIFY(!driver.window.isPresenting() && !driver.window.isFullScreen());
    }

    void finerKeepsTheEvolutionAndStopsBeforeTheMemoryIsFull()
    {
        WindowDriver driver;
        driver.type("evolution", "1.5");
        driver.press(Qt::Key_Q);
        QCOMPARE(driver.value("level") + " " + driver.value("evolution"), "4 1.5");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("level") + " " + driver.value("evolution"), "3 1.5");
        for (int press = 0; press < 12; ++press)
            driver.press(Qt::Key_Q);
        QCOMPARE(driver.value("level"), "9");
        VERIFY_CONTAINS(driver.flash(), "Type a level");
    }

    void recordGivesTheCommandsFramesFromTheStart()
    {
        WindowDriver driver;
        driver.type("evolution", "1.2");
        QVERIFY(driver.settle());
        driver.press(Qt::Key_R, Qt::ControlModifier);
        answer({{"width", 160}, {"height", 120}, {"duration", 1.5}, {"frame-rate", 2}});
        m_sandbox.write("w0000.png", "from before");
        driver.answerFileDialog(m_sandbox.path("w.png"));
        driver.agree();
        QVERIFY(driver.settle());
        QCOMPARE(m_sandbox.files(), QStringList({"w0000.png", "w0001.png", "w0002.png"}));
        QCOMPARE(m_sandbox.run("render sphere --evolution 0 --time 1 --orbit 24,14 --size 160x120 -o c.png").status, 0);
        VERIFY_BELOW(differingPixels(QImage(m_sandbox.path("w0002.png")), QImage(m_sandbox.path("c.png")), 8), 200);
    }

    void aFigureAndAPartsListAreSaved()
    {
        WindowDriver driver;
        driver.type("dome", "0.5");
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(driver.window.viewport().statistics().summary.c_str(), "base is flat");
        driver.exportTo(m_sandbox.path("w.csv"));
        QVERIFY(driver.settle());
        QCOMPARE(m_sandbox.run("sphere --dome 0.5 --parts c.csv").status, 0);
        QCOMPARE(m_sandbox.read("w.csv"), m_sandbox.read("c.csv"));
        driver.press(Qt::Key_Z);
        driver.press(Qt::Key_F12, Qt::ShiftModifier);
        answer({});
        driver.answerFileDialog(m_sandbox.path("w.svg"));
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(m_sandbox.read("w.svg"), "<path");
    }
};

WINDOW_TEST(TeachingTest)
#include "teaching_test.moc"
