#include "scene/scene_type.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"
#include "support/window_driver.h"
#include "ui/markup.h"

#include <QScrollArea>
#include <QtWidgets>

using namespace tessera;
using namespace tessera::test;

class SavingTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void sceneMovesWithItsFilesAndRestoresThePicture()
    {
        QDir().mkpath(m_sandbox.path("old/maps"));
        QVERIFY(quadrantImage(64, 48).save(m_sandbox.path("old/maps/é.png")));
        QImage before;
        {
            WindowDriver driver;
            driver.drop({m_sandbox.path("old/maps/é.png")});
            QVERIFY(driver.settle());
            driver.press(Qt::Key_Q);
            driver.drag(Qt::LeftButton, {}, {37, -11});
            driver.window.runner().setClock(0.3);
            driver.press(Qt::Key_S, Qt::ControlModifier);
            driver.answerFileDialog(m_sandbox.path("old/" MARKUP "mine"));
            QVERIFY(driver.settle());
            before = driver.window.viewport().screenshot();
        }
        QVERIFY(QDir().rename(m_sandbox.path("old"), m_sandbox.path("new")));
        WindowDriver driver;
        driver.drop({m_sandbox.path("new/" MARKUP "mine.tessera")});
        QVERIFY(driver.settle());
        QCOMPARE(differingPixels(driver.window.viewport().screenshot(), before, 0), 0);
        VERIFY_CONTAINS(driver.window.windowTitle(), MARKUP "mine.tessera");
        QVERIFY(!driver.window.isWindowModified());
        driver.press(Qt::Key_Z);
        QVERIFY(driver.window.isWindowModified());
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!driver.window.isWindowModified());

        driver.press(Qt::Key_X);
        driver.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(!driver.close(QMessageBox::Cancel));
        QVERIFY(driver.close(QMessageBox::Save));
        VERIFY_CONTAINS(m_sandbox.read("new/" MARKUP "mine.tessera"), "\"flat\"");
    }

    void reopeningShowsWhatThePromptSavedAndMissingFilesCanBeCleared()
    {
        WindowDriver driver;
        const QString path = m_sandbox.write(
            "again.tessera", "{\"version\": 1, \"scene\": \"sphere\", \"settings\": {\"texture\": \"gone.png\"}}");
        driver.drop({path});
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(driver.control<QPushButton>("texture")->text(), "Missing");
        VERIFY_CONTAINS(driver.control<QPushButton>("texture")->toolTip(), "gone.png");
        driver.click("texture-clear");
        QVERIFY(driver.window.isWindowModified());
        driver.press(Qt::Key_Q);
        QTimer answer;
        connect(&answer, &QTimer::timeout, [] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
                box->button(QMessageBox::Save)->click();
        });
        answer.start(10);
        driver.drop({path});
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("level"), "4");
        QVERIFY(!m_sandbox.read(path).contains("gone.png"));
    }

    void eachSceneWithFilesOrWorkIsAskedAboutButNotOneThatWasTriedOut()
    {
        WindowDriver driver;
        driver.type("level", "2");
        driver.press(Qt::Key_2, Qt::ControlModifier);
        for (const Qt::Key key : {Qt::Key_A, Qt::Key_Z, Qt::Key_Space, Qt::Key_W})
            driver.press(key);
        driver.drop({dataFile("fin.obj")});
        QVERIFY(driver.settle());
        QVERIFY(!driver.close(QMessageBox::Cancel));

        QStringList questions;
        QTimer answer;
        connect(&answer, &QTimer::timeout, [&] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                questions << box->text();
                box->button(QMessageBox::Save)->click();
            } else if (qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                driver.answerFileDialog(m_sandbox.path(QString("unsaved%1").arg(questions.size())));
            }
        });
        answer.start(10);
        QVERIFY(driver.window.close());
        QCOMPARE(questions.size(), 2);
        VERIFY_CONTAINS(m_sandbox.read("unsaved1.tessera"), "\"level\": 2");
        VERIFY_CONTAINS(m_sandbox.read("unsaved2.tessera"), "fin.obj");
    }

    void aSceneAsksBeforeItReadsFromOutside()
    {
        m_sandbox.copyIn("defaults/outside", "outside");
        WindowDriver driver;
        driver.drop({m_sandbox.path("outside/model/wide.tessera")});
        QVERIFY(driver.settle());
        QCOMPARE(driver.window.document().sceneIndex(), 0U);
        driver.agree();
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(driver.value("model"), "buffer.gltf");
    }

    void elevationAsksForItsUnit()
    {
#ifdef Q_OS_WIN
        QSKIP("The Windows build has no GDAL.");
#endif
        WindowDriver driver;
        driver.press(Qt::Key_4, Qt::ControlModifier);
        driver.window.files().openFor(*driver.window.document().settings().table().find("heightmap"),
                                      {dataFile("defaults/feet-plain.tif")});
        QVERIFY(driver.settle());
        driver.agree();
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("height-unit"), "ft");
        const auto firstHeight = [&] {
            return std::get<ui::ImageRef>(driver.window.document().settings().get("heightmap"))
                ->elevation.metres.pixels[0];
        };
        const double inFeet = firstHeight();
        driver.choose("height-unit", "m");
        QVERIFY(driver.settle());
        VERIFY_NEAR(0.3048 * firstHeight(), inFeet, 0.01);
    }

    void failedSaveKeepsTheWindowOpen()
    {
        WindowDriver driver;
        driver.drop({m_sandbox.write("gone/a.tessera", "{\"version\": 1, \"scene\": \"sphere\", \"settings\": {}}")});
        QVERIFY(driver.settle());
        QVERIFY(QDir(m_sandbox.path("gone")).removeRecursively());
        driver.press(Qt::Key_Q);
        QVERIFY(!driver.close(QMessageBox::Save));
        VERIFY_CONTAINS(driver.window.messages().text(), "a.tessera");
        QVERIFY(driver.close(QMessageBox::Discard));
    }

    void layoutFoldersAndRecentFilesAreRemembered()
    {
        const QString preferences = m_sandbox.path("preferences.ini");
        const QString model = m_sandbox.write("models/a&b.obj", m_sandbox.read(dataFile("fin.obj")));
        {
            WindowDriver driver({}, preferences);
            driver.press(Qt::Key_O, Qt::ControlModifier);
            driver.answerFileDialog(model);
            QVERIFY(driver.settle());
            driver.click("section-Texture");
            driver.window.addDockWidget(Qt::LeftDockWidgetArea, driver.control<QDockWidget>("view-dock"));
            QVERIFY(driver.close(QMessageBox::Discard));
        }
        WindowDriver driver({}, preferences);
        QVERIFY(!driver.control("textured")->isVisible() && driver.control("base")->isVisible());
        auto* view = driver.control<QDockWidget>("view-dock");
        QCOMPARE(driver.window.dockWidgetArea(view), Qt::LeftDockWidgetArea);
        view->setFloating(true);
        driver.control<QAction>("action-reset-layout")->trigger();
        VERIFY_EVENTUALLY(driver.control("textured")->isVisible() && !view->isWindow());
        QCOMPARE(driver.window.dockWidgetArea(view), Qt::RightDockWidgetArea);

        auto* recent = driver.control<QMenu>("recent");
        emit recent->aboutToShow();
        VERIFY_CONTAINS(recent->actions().at(0)->text(), "a&&b.obj");
        recent->actions().at(0)->trigger();
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("model"), model);
        driver.press(Qt::Key_O, Qt::ControlModifier);
        QCOMPARE(qobject_cast<QFileDialog*>(QApplication::activeModalWidget())->directory().dirName(), "models");
    }

    void theStoredPreferencesOfARelease_data()
    {
        QTest::addColumn<QSize>("size");
        QTest::addColumn<QString>("latest");
        QTest::newRow("version1") << QSize(1300, 760) << "sphere.tessera";
        QTest::newRow("version2") << QSize(1280, 720) << "planet.tessera";
    }

    void theStoredPreferencesOfARelease()
    {
        QFETCH(QSize, size);
        QFETCH(QString, latest);
        const QByteArray stored = m_sandbox.read(dataFile(QString(QTest::currentDataTag()) + "/preferences.ini"));
        const QString preferences = m_sandbox.write("stored.ini", QByteArray(stored)
                                                                      .replace("closed=@Invalid()", "closed=Resolution")
                                                                      .replace("[General]", "[General]\ndark=true"));
        WindowDriver driver({}, preferences);
        QCOMPARE(driver.window.size(), size);
        QVERIFY(!driver.control("base")->isVisible() && driver.control("textured")->isVisible());
        VERIFY_BELOW(QApplication::palette().window().color().lightness(), 128);
        auto* recent = driver.control<QMenu>("recent");
        emit recent->aboutToShow();
        VERIFY_CONTAINS(recent->actions().at(0)->text(), latest);
    }

    void resetSettingsCanBeUndone()
    {
        WindowDriver driver;
        driver.press(Qt::Key_Q);
        driver.control<QAction>("action-reset-settings")->trigger();
        QCOMPARE(driver.value("level"), "3");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("level"), "4");
    }

    void picturesComeAtAnySizeAndByTheClipboard()
    {
        WindowDriver driver;
        driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QApplication::clipboard()->image().size(), driver.window.viewport().size());
        driver.press(Qt::Key_F12, Qt::ShiftModifier);
        driver.control<QSpinBox>("width")->setValue(4500);
        driver.control<QSpinBox>("height")->setValue(90);
        driver.control<QCheckBox>("transparent")->setChecked(true);
        qobject_cast<QDialog*>(QApplication::activeModalWidget())->accept();
        driver.answerFileDialog(m_sandbox.path("wide.png"));
        QVERIFY(driver.settle());
        QCOMPARE(m_sandbox.run("render sphere --orbit 24,14 --size 4500x90 --transparent -o command.png").status, 0);
        QCOMPARE(QImage(m_sandbox.path("wide.png")), QImage(m_sandbox.path("command.png")));
    }

    void everyControlIsReachedByTabAndDescribed()
    {
        WindowDriver driver;
        for (std::size_t scene = 0; scene < ui::sceneTypes().size(); ++scene) {
            driver.window.document().setSceneIndex(scene);
            driver.window.document().edit([](ui::Settings& settings) { settings.paused = true; });
            for (const ui::Setting& setting : driver.window.document().settings().table())
                driver.window.docks().setUnfolded(setting.group, true);
            QVERIFY(driver.settle());
            QSet<QWidget*> reached;
            for (driver.press(Qt::Key_Tab); !reached.contains(QApplication::focusWidget()); driver.press(Qt::Key_Tab))
                reached << QApplication::focusWidget();
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            for (const QScrollArea* area : driver.window.findChildren<QScrollArea*>()) {
                for (QWidget* control : area->isVisible() ? area->widget()->findChildren<QWidget*>() : QWidgetList()) {
                    if (control->focusPolicy() == Qt::NoFocus || control->focusProxy() || !control->isVisible())
                        continue;
                    QVERIFY2((control->objectName().startsWith("section-") || !control->toolTip().isEmpty()) &&
                                 !control->accessibleName().isEmpty() &&
                                 (reached.contains(control) || !control->isEnabled()),
                             qPrintable(control->objectName()));
                }
            }
        }
    }
};

WINDOW_TEST(SavingTest)
#include "saving_test.moc"
