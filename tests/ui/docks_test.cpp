#include "scene/image_file.h"
#include "scene/planet/export_settings.h"
#include "scene/scene_type.h"
#include "support/window_driver.h"

#include <QColorDialog>
#include <QDoubleSpinBox>
#include <QScrollArea>
#include <QSignalSpy>
#include <QSlider>
#include <QTemporaryDir>
#include <QTreeWidget>

using namespace tessera;
using namespace tessera::test;
using ui::SettingKind;

namespace {

/// Gives a setting another value through its control, and returns that value.
QString operate(WindowDriver& driver, const ui::Setting& setting)
{
    const QString name = QString::fromStdString(setting.name);
    const QString old = driver.value(setting.name);
    QString wanted;
    if (setting.kind == SettingKind::Toggle) {
        wanted = old == "true" ? "false" : "true";
        driver.click(name, 0.05);
    } else if (setting.kind == SettingKind::Choice) {
        wanted = QString::fromStdString(setting.choices[setting.choices[1] == old.toStdString() ? 0 : 1]);
        if (setting.hasButtons)
            driver.click(name + "-" + wanted);
        else
            driver.choose(name, wanted);
    } else if (setting.kind == SettingKind::Text) {
        wanted = QString::fromStdString(setting.offer(driver.window.document().settings()).at(1));
        driver.choose(name, wanted);
    } else if (setting.kind == SettingKind::Color) {
        wanted = "#12ab34";
        driver.click(name);
        auto* dialog = WindowDriver::dialog<QColorDialog>();
        dialog->setCurrentColor(QColor(wanted));
        dialog->accept();
        WindowDriver::activate(driver.window);
    } else if (setting.kind == SettingKind::Counts) {
        wanted = "5000";
        driver.type(name, wanted);
    } else if (setting.rows) {
        wanted = QString::fromStdString(setting.rows(driver.window.document().settings())[0].pattern);
        driver.control<QTreeWidget>(name)->topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        QCoreApplication::processEvents();
    } else if (setting.weightRows) {
        wanted = "blink=0.25";
        driver.type(name + "-1", "0.25");
    } else if (setting.kind == SettingKind::Patterns) {
        wanted = std::array{"*", "2", "", "0,1,0", "0,1,0,45"}[setting.itemRanges.size()];
        driver.type(name, wanted);
    } else if (setting.kind == SettingKind::Triple) {
        const QString third = setting.thirdRange.contains(9876543) ? "9876543" : "0.5";
        wanted = old.section(',', 0, 1) + "," + third;
        driver.type(name + "-third", third);
    } else if (setting.kind == SettingKind::Pair) {
        wanted = "12,-3.5";
        driver.type(name, "12");
        driver.type(name + "-second", "-3.5");
    } else {
        wanted = setting.range.contains(2) ? "2" : QString::number(setting.range.max / 2);
        driver.type(name, wanted);
    }
    return wanted;
}

} // namespace

class DocksTest : public QObject {
    Q_OBJECT

private slots:
    void everyControlSetsItsSettingAndLeavesTheKeysWorking_data()
    {
        QTest::addColumn<std::size_t>("scene");
        for (std::size_t scene = 0; scene < ui::sceneTypes().size(); ++scene)
            QTest::newRow(ui::sceneTypes()[scene].name.c_str()) << scene;
    }

    void everyControlSetsItsSettingAndLeavesTheKeysWorking()
    {
        QFETCH(std::size_t, scene);
        WindowDriver driver;
        driver.window.resize(1024, 640);
        ui::Document& document = driver.window.document();
        document.setSceneIndex(scene);
        for (const ui::Setting& setting : document.settings().table()) {
            // Body groups need a model that has some, and ui/mesh tries them.
            if (setting.isFile() || setting.name == "fly-down" || setting.choiceRows)
                continue;
            auto start = ui::sceneTypes()[scene].makeSettings();
            start->paused = true;
            start->samples = 0;
            if (ui::sceneTypes()[scene].name == "planet")
                start->pixelError = 16; // settles quickly
            if (setting.group == "Ambient occlusion")
                start->set("ao-rays", 4.0); // settles quickly
            if ((setting.group == "Relief" || setting.group == "Logos and text") &&
                setting.name != "displace-pattern") {
                start->set("displace-pattern", std::string("waves"));
                if (setting.itemToEdit || setting.name == "place-stamp")
                    start->set("stamp", ui::Images{ui::textImage("A")});
                if (setting.name == "nozzle")
                    start->set("displace-height", 0.0); // settles quickly
                else
                    start->set("level", 0.0); // settles quickly
            }
            if (setting.name == "brush-radius")
                start->set("tool", std::string("paint"));
            if (setting.name == "invert-selection")
                start->set("pick", ui::Patterns{"0,1,0"});
            if (setting.name == "height-range")
                start->set("heightmap", std::make_shared<const ui::LoadedImage>(ui::LoadedImage{
                                            .size = {2, 1}, .heights = makeImage<std::uint16_t>({2, 1}, {0, 9})}));
            if (setting.name == "fit-limits")
                start->set("target", std::string("goldsrc"));
            if (setting.group == "Simplifying") {
                start->set("budget", ui::Counts{300});
                start->set("fast", true); // settles quickly
            }
            if (setting.name == "keep-uv")
                start->set("bake", 128.0);
            if (setting.group == "Subdivision surface") {
                start->set("scheme", std::string("catmull-clark"));
                start->set("crease-angle", 60.0);
            }
            for (const ui::Setting& toggle : start->table()) {
                if (!setting.isEnabled(*start) && toggle.kind == SettingKind::Toggle && toggle.group == setting.group)
                    start->set(toggle.name, true);
            }
            if (setting.name == "strength" || setting.name == "max-deviation")
                start->set("scheme", std::string("curved"));
            document.reset(std::move(start));
            QVERIFY(driver.settle());
            const QWidget* control = driver.control(QString::fromStdString(setting.name));
            QVERIFY2(control->isEnabled() && !control->toolTip().isEmpty() && !control->accessibleName().isEmpty(),
                     setting.name.c_str());

            const QString wanted = operate(driver, setting);
            QCOMPARE(setting.name.c_str() + driver.value(setting.name), setting.name.c_str() + wanted);
            if (setting.group == "Subdivision surface")
                driver.choose("scheme", "curved"); // Space needs a scheme that can split long edges
            const QString adaptive = driver.value("adaptive");
            driver.press(Qt::Key_Space);
            QVERIFY2(driver.value("adaptive") != adaptive, setting.name.c_str());
            driver.press(Qt::Key_Z, Qt::ControlModifier);
            QCOMPARE(setting.name.c_str() + driver.value("adaptive"), setting.name.c_str() + adaptive);
            driver.press(Qt::Key_Z);
            QCOMPARE(driver.value("shading"), "wireframe");
        }
    }

    void choosingLeavesNoChangeOfFocusToCome()
    {
        WindowDriver driver;
        for (const char* base : {"icosahedron", "tetrahedron", "octahedron"}) {
            driver.choose("base", base);
            const QSignalSpy changes(qGuiApp, &QGuiApplication::focusWindowChanged);
            QVERIFY(driver.settle());
            QGuiApplication::sync();
            QCOMPARE(changes.size(), 0);
        }
    }

    void whatHasNoEffectIsGreyInItsPlaceAndSaysWhy()
    {
        WindowDriver driver;
        driver.click("section-Compare");
        QVERIFY(driver.settle());
        const QWidget* counts = driver.control("compare-counts");
        const QPoint place = counts->mapToGlobal(QPoint());
        QVERIFY(counts->isVisible() && !counts->isEnabled());
        VERIFY_CONTAINS(counts->accessibleDescription(), "Compare two spheres");
        driver.click("compare", 0.05);
        QVERIFY(driver.settle());
        QVERIFY(counts->isEnabled() && counts->accessibleDescription().isEmpty());
        QCOMPARE(counts->mapToGlobal(QPoint()), place);
    }

    void everyNeedHasAReasonAndNoWordsNameAFlag()
    {
        std::vector<std::unique_ptr<ui::Settings>> all;
        for (const ui::SceneType& type : ui::sceneTypes())
            all.push_back(type.makeSettings());
        all.push_back(std::make_unique<ui::PlanetExportSettings>());
        for (const auto& settings : all) {
            for (ui::Setting setting : settings->table()) {
                QVERIFY2((setting.label + setting.help).find("--") == std::string::npos, setting.name.c_str());
                for (ui::Need need : std::vector(setting.needs)) {
                    need.isMet = [](const ui::Settings&) { return false; };
                    setting.needs = {need};
                    const QString reason = QString::fromStdString(ui::whyIdle(setting, *settings));
                    QVERIFY2(reason.endsWith('.') && !reason.contains("--") && !reason.contains('{'),
                             setting.name.c_str());
                }
            }
        }
        QCOMPARE(ui::describeInWindow(OptionError("Give --stamp once, as in a--level.")),
                 "Give “Logos and text” once, as in a--level.");
    }

    void anAutomaticValueShowsAndTypingReplacesIt()
    {
        WindowDriver driver;
        driver.choose("method", "one-pass");
        QCOMPARE(driver.control<QDoubleSpinBox>("frequency")->text(), "Auto (8)");
        driver.click("frequency", 0.3);
        QTest::keyClicks(driver.control("frequency"), "12\r");
        QCOMPARE(driver.value("frequency"), "12");
    }

    void findGoesToASettingInAFoldedSection()
    {
        WindowDriver driver;
        driver.press(Qt::Key_F, Qt::ControlModifier);
        for (const char letter : std::string("zoom\r")) {
            QTest::keyClick(driver.window.windowHandle(), letter);
            QCoreApplication::processEvents();
        }
        VERIFY_EVENTUALLY(driver.window.focusWidget()->objectName() == "zoom");
        QVERIFY(!driver.control("zoom")->visibleRegion().isEmpty());
    }

    /// Keys that were typed while the window was busy all come before X11's word that the list has opened.
    void findKeepsUpWithTypingAhead()
    {
        WindowDriver driver;
        for (const QString name : {"zoom", "level"}) {
            driver.press(Qt::Key_F, Qt::ControlModifier);
            QTest::keyClicks(driver.control("find"), name);
            QVERIFY(QApplication::activePopupWidget());
            QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
            QCOMPARE(driver.window.focusWidget()->objectName(), name);
            QGuiApplication::sync();
            VERIFY_EVENTUALLY(QGuiApplication::focusWindow() == driver.window.windowHandle());
            QCOMPARE(driver.window.focusWidget()->objectName(), name);
        }
    }

    void escapeClosesFindAndItsList()
    {
        WindowDriver driver;
        driver.press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(driver.control("find"), "level");
        QVERIFY(QApplication::activePopupWidget());
        driver.press(Qt::Key_Escape);
        QVERIFY(!QApplication::activePopupWidget());
        QGuiApplication::sync();
        VERIFY_EVENTUALLY(QGuiApplication::focusWindow() == driver.window.windowHandle());
        QCOMPARE(driver.window.focusWidget(), &driver.window.viewport());
    }

    void aLongFileNameFitsItsButton()
    {
        WindowDriver driver;
        const QTemporaryDir folder;
        const QString path = folder.filePath("a picture with a rather long name.png");
        QImage picture(2, 1, QImage::Format_RGB32);
        picture.fill(Qt::green);
        QVERIFY(picture.save(path));
        driver.drop({path}, "texture");
        QVERIFY(driver.settle());
        const auto* button = driver.control<QAbstractButton>("texture");
        QVERIFY(button->text().endsWith("png"));
        VERIFY_BELOW(button->fontMetrics().horizontalAdvance(button->text()) + button->iconSize().width() + 4,
                     button->width());
    }

    void theWheelScrollsAndChangesNoSetting()
    {
        WindowDriver driver;
        for (const char* name : {"base", "level", "level-slider"}) {
            QWheelEvent wheel({5, 5}, {}, {}, {0, -120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
            QApplication::sendEvent(driver.control(name), &wheel);
        }
        QCOMPARE(driver.value("base") + driver.value("level"), "octahedron3");
    }

    void sliderDragIsOneStepOfUndo()
    {
        WindowDriver driver;
        auto* slider = driver.control<QSlider>("level-slider");
        QCOMPARE(slider->maximum(), 10);
        const auto along = [&](int percent) { return QPoint(slider->width() * percent / 100, slider->height() / 2); };
        QTest::mousePress(slider, Qt::LeftButton, {}, along(33));
        for (const int percent : {42, 50, 20, 0})
            QTest::mouseMove(slider, along(percent));
        QTest::mouseRelease(slider, Qt::LeftButton, {}, along(0));
        QCOMPARE(driver.value("level"), "0");
        driver.click("level-slider", 0.5);
        QCOMPARE(driver.value("level"), "5");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("level"), "0");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.value("level"), "3");
    }

    void levelFrequencyAndErrorClearEachOther()
    {
        WindowDriver driver;
        const auto resolution = [&] {
            return driver.value("level") + " " + driver.value("frequency") + " " + driver.value("max-error");
        };
        driver.type("frequency", "5");
        VERIFY_CONTAINS(driver.window.messages().text(), "one-pass or great-circle");
        QCOMPARE(resolution(), "3 none none");
        driver.choose("method", "one-pass");
        driver.type("frequency", "5");
        QCOMPARE(resolution(), "none 5 none");
        driver.press(Qt::Key_A);
        QCOMPARE(resolution(), "2 none none");
        driver.type("max-error", "0.0001");
        QCOMPARE(resolution(), "none none 0.0001");
        QVERIFY(driver.settle());
        QCOMPARE(driver.window.viewport().statistics().summary, "Frequency 100, 80,000 triangles");
    }

    void countSliderReachesAHundredThousand()
    {
        WindowDriver driver;
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.press(Qt::Key_P);
        driver.click("count-slider", 1);
        QCOMPARE(driver.value("count"), "100000");
        driver.press(Qt::Key_Space);
        VERIFY_CONTAINS(driver.window.messages().text(), "100,000 spheres at level 7");
        QCOMPARE(driver.value("adaptive"), "true");
    }

    void spaceActivatesAControlReachedWithTab()
    {
        WindowDriver driver;
        for (int press = 0; press < 100 && !driver.control("wire-overlay")->hasFocus(); ++press)
            driver.press(Qt::Key_Tab);
        driver.press(Qt::Key_Space);
        QCOMPARE(driver.value("wire-overlay"), "true");
        QCOMPARE(driver.value("adaptive"), "false");
    }

    void statisticsFollowTheScene()
    {
        WindowDriver driver;
        VERIFY_EVENTUALLY(driver.control("statistics")->accessibleDescription().contains("Faces: 512"));
        driver.press(Qt::Key_2, Qt::ControlModifier);
        VERIFY_EVENTUALLY(driver.control("statistics")->accessibleDescription().contains("Triangles saved: 2,"));
    }

    void thePictureKeepsHalfOfASmallWindowAndNothingIsClipped()
    {
        WindowDriver driver;
        driver.window.resize(1366, 768);
        for (std::size_t scene = 0; scene < ui::sceneTypes().size(); ++scene) {
            driver.window.document().setSceneIndex(scene);
            for (const ui::Setting& setting : driver.window.document().settings().table())
                driver.window.docks().setUnfolded(setting.group, true);
            QVERIFY(driver.settle());
            QCOMPARE(driver.window.size(), QSize(1366, 768));
            VERIFY_AT_MOST(1366 * 768, 2 * driver.window.viewport().width() * driver.window.viewport().height());
            for (const QScrollArea* area : driver.window.findChildren<QScrollArea*>())
                VERIFY_AT_MOST(area->widget()->width(), area->viewport()->width());
        }
    }
};

WINDOW_TEST(DocksTest)
#include "docks_test.moc"
