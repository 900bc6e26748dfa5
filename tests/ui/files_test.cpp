#include "support/command_line.h"
#include "support/offscreen_scene.h"
#include "support/window_driver.h"
#include "ui/markup.h"

#include <QAction>
#include <QMessageBox>
#include <QPushButton>
#include <QThread>
#include <QTimer>

using namespace tessera;
using namespace tessera::test;

class FilesTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void initTestCase()
    {
        QVERIFY(quadrantImage(300, 200).save(m_sandbox.path("photo " MARKUP "&.jpg")));
        QVERIFY(quadrantImage(201, 100).save(m_sandbox.path("world.png")));
    }

    void textureComesByDialogOrDropAndGoesByUndo()
    {
        WindowDriver driver;
        driver.window.document().edit([](ui::Settings& settings) { settings.orbit = {0, 0}; });
        driver.press(Qt::Key_X);
        driver.press(Qt::Key_T, Qt::ControlModifier);
        driver.answerFileDialog(m_sandbox.path("photo " MARKUP "&.jpg"));
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("textured") + " " + driver.value("mapping"), "true decal");
        QCOMPARE(driver.control<QPushButton>("texture")->text(), "photo " MARKUP "&&.jpg");
        const QImage picture = driver.window.viewport().screenshot();
        QCOMPARE(hueAt(picture, picture.width() / 2 + 40, picture.height() / 2 - 40), 'g');

        driver.drop({m_sandbox.path("world.png")});
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("mapping"), "equirectangular");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("texture"), m_sandbox.path("photo " MARKUP "&.jpg"));
        driver.click("texture-clear");
        QCOMPARE(driver.value("texture"), "none");
    }

    void badImageLeavesTheSceneAsItWas()
    {
        WindowDriver driver;
        const QImage before = driver.window.viewport().screenshot();
        m_sandbox.write("half.jpg", m_sandbox.read("photo " MARKUP "&.jpg").chopped(300));
        for (const char* name : {"half.jpg", "missing.png"}) {
            driver.drop({m_sandbox.path(name)});
            QVERIFY(driver.settle());
            VERIFY_CONTAINS(driver.window.messages().text(), name);
            QCOMPARE(differingPixels(driver.window.viewport().screenshot(), before, 0), 0);
        }
    }

    void exportWritesWhatTheCommandWrites()
    {
        WindowDriver driver;
        driver.drop({m_sandbox.path("world.png")});
        QVERIFY(driver.settle());
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.control<QAbstractButton>("export-flip")->click();
        driver.control<QAbstractButton>("export-accept")->click();
        driver.answerFileDialog(m_sandbox.path("window.glb"));
        QVERIFY(driver.settle());
        QCOMPARE(driver.flash(), "Exported window.glb");
        QCOMPARE(m_sandbox.run("sphere --texture world.png --flip-winding -o command.glb").status, 0);
        QCOMPARE(m_sandbox.read("window.glb"), m_sandbox.read("command.glb"));
    }

    void exportAsksBeforeReplacingAFileBesideIt()
    {
        WindowDriver driver;
        m_sandbox.write("ball.bin", "mine");
        driver.exportTo(m_sandbox.path("ball.gltf"));
        VERIFY_EVENTUALLY(driver.window.findChild<QMessageBox*>());
        VERIFY_CONTAINS(driver.window.findChild<QMessageBox*>()->text(), "ball.bin");
        QVERIFY(m_sandbox.read("ball.bin") == "mine" && !QFile::exists(m_sandbox.path("ball.gltf")));
        driver.agree();
        QVERIFY(driver.settle());
        QVERIFY(m_sandbox.read("ball.bin") != "mine" && QFile::exists(m_sandbox.path("ball.gltf")));
    }

    void closingAsksWhileAnExportRuns()
    {
        WindowDriver driver;
        driver.window.files().saving().start("Exporting big.glb",
                                             [](const JobControl& job) -> ui::BackgroundTask::Finish {
                                                 while (!job.stop.stop_requested())
                                                     QThread::msleep(1);
                                                 throw Cancelled();
                                             });
        QString question;
        QTimer::singleShot(0, &driver.window, [&] {
            if (auto* box = driver.window.findChild<QMessageBox*>()) {
                question = box->text();
                box->reject();
            }
        });
        QVERIFY(!driver.window.close());
        VERIFY_CONTAINS(question, "big.glb");
    }

    void aModelIsReadAgainWithItsNewOptions()
    {
        QCOMPARE(m_sandbox.run(QString("subdivide \"%1\" --level 0 -o outside.gltf").arg(dataFile("fin.obj"))).status,
                 0);
        QDir().mkpath(m_sandbox.path("model"));
        WindowDriver driver;
        driver.drop(
            {m_sandbox.write("model/m.gltf", m_sandbox.read("outside.gltf").replace("outside.bin", "../outside.bin"))});
        VERIFY_EVENTUALLY(driver.window.findChild<QMessageBox*>());
        driver.agree();
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("model"), m_sandbox.path("model/m.gltf"));

        driver.drop({dataFile("fin.obj")});
        QVERIFY(driver.settle());
        driver.choose("input-up", "z");
        QVERIFY(driver.settle());
        driver.exportTo(m_sandbox.path("turned.ply"));
        QVERIFY(driver.settle());
        QCOMPARE(
            m_sandbox.run(QString("subdivide \"%1\" --input-up z --level 0 -o command.ply").arg(dataFile("fin.obj")))
                .status,
            0);
        QCOMPARE(m_sandbox.read("turned.ply"), m_sandbox.read("command.ply"));
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("input-up"), "auto");
    }

    void screenshotIsWhatRenderDraws()
    {
        WindowDriver driver;
        driver.press(Qt::Key_F12);
        driver.answerFileDialog(m_sandbox.path("shot"));
        QVERIFY(driver.settle());
        const QImage shot(m_sandbox.path("shot.png"));
        QCOMPARE(shot.size(), driver.window.viewport().size());
        QCOMPARE(m_sandbox
                     .run(QString("render sphere --orbit 24,14 --size %1x%2 -o render.png")
                              .arg(shot.width())
                              .arg(shot.height()))
                     .status,
                 0);
        QCOMPARE(differingPixels(shot, QImage(m_sandbox.path("render.png")), 2), 0);
    }
};

WINDOW_TEST(FilesTest)
#include "files_test.moc"
