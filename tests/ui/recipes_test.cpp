#include "scene/loaded_model.h"
#include "scene/scene_type.h"
#include "support/command_line.h"
#include "support/random_mesh.h"
#include "support/window_driver.h"

#include <QClipboard>
#include <QLabel>
#include <QPlainTextEdit>

using namespace tessera;
using namespace tessera::test;

class RecipesWindowTest : public QObject {
    Q_OBJECT

    /// Through the shell, as it would be pasted.
    [[nodiscard]] Outcome runCopied(WindowDriver& driver) const
    {
        driver.control<QAction>("action-copy-command")->trigger();
        const QString line = QApplication::clipboard()->text();
        const QString command = "\"" TESSERA_PROGRAM "\" " + line.section(' ', 1) + " --force --json";
#ifdef Q_OS_WIN
        // In a batch file, a percent sign has to be doubled.
        m_sandbox.write("pasted.bat", "@chcp 65001 >nul\r\n@" + command.toUtf8().replace('%', "%%") + "\r\n");
        return m_sandbox.runProgram("cmd", {"/c", "pasted.bat"});
#else
        return m_sandbox.runProgram("sh", {"-c", command});
#endif
    }

    Sandbox m_sandbox;
    const QString m_model = m_sandbox.path("it's a $ring.glb");

private slots:
    void initTestCase()
    {
        writeModel(randomModel(6), m_model.toStdString());
    }

    void aPercentageForTheSameNumberIsKept()
    {
        WindowDriver driver;
        driver.drop({m_model});
        QVERIFY(driver.settle());
        ui::Document& document = driver.window.document();
        const int all = int(document.settings().model->summary.triangles);
        for (const ui::Value& budget : {ui::Value(ui::Counts{all}), ui::Value(std::string("100%"))}) {
            document.edit([&](ui::Settings& settings) { settings.set("budget", budget); });
            QVERIFY(document.settings().asGiven(*document.settings().table().find("budget")) == budget);
        }
    }

    void theCopiedCommandAndTheRecipeWriteWhatTheWindowDoes_data()
    {
        QTest::addColumn<QString>("changes");
        QTest::addColumn<QString>("command");
        QTest::newRow("as opened") << ""
                                   << "subdivide";
        QTest::newRow("edges") << "scheme=curved max-edge=20% except=red"
                               << "subdivide";
        QTest::newRow("relief") << "displace-pattern=studs displace-height=-0.01 level=1"
                                << "subdivide";
        QTest::newRow("selection") << "facing=0,1,0,60 invert-selection=true level=2"
                                   << "subdivide";
        QTest::newRow("maps") << "scheme=curved bake=32 level=1 ao=true"
                              << "subdivide";
        QTest::newRow("fewer") << "scheme=loop budget=60% fast=true"
                               << "simplify";
        QTest::newRow("chain") << "lod=true levels=3 fast=true pixel-error=2 lod-layout=nodes"
                               << "lod";
        QTest::newRow("both ways") << "scheme=curved strength=0.5 lod=true budget=300%,50%"
                                   << "lod";
    }

    void theCopiedCommandAndTheRecipeWriteWhatTheWindowDoes()
    {
        QFETCH(QString, changes);
        QFETCH(QString, command);
        WindowDriver driver;
        driver.drop({m_model});
        QVERIFY(driver.settle());
        driver.window.document().edit([&](ui::Settings& settings) {
            for (const QString& change : changes.split(' ', Qt::SkipEmptyParts)) {
                const std::string name = change.section('=', 0, 0).toStdString();
                settings.set(name, ui::parseValue(*settings.table().find(name), change.section('=', 1).toStdString()));
            }
        });
        const std::string exported = m_sandbox.path("window.glb").toStdString();
        static_cast<void>(driver.window.runner().prepareExport({64, 64}).write(exported, {}, {}));
        const Outcome copied = runCopied(driver);
        QVERIFY2(copied.status == 0 && !copied.err.contains("no effect"), qPrintable(copied.err));
        QCOMPARE(QApplication::clipboard()->text().section(' ', 1, 1), command);
        QVERIFY(m_sandbox.read(copied.json()["files"][0].toString()) == m_sandbox.read("window.glb"));

        driver.window.document().save(driver.window.document().sceneIndex(), 0,
                                      m_sandbox.path("game.tessera").toStdString());
        for (const QString& again :
             {QString("subdivide game.tessera"), QString("%1 \"%2\" --recipe game.tessera").arg(command, m_model)}) {
            QCOMPARE(m_sandbox.run(again + " -o again.glb").status, 0);
            QVERIFY2(m_sandbox.read("again.glb") == m_sandbox.read("window.glb"), qPrintable(again));
        }
    }

    void anotherSceneIsCopiedAsItsPicture()
    {
        WindowDriver driver;
        driver.press(Qt::Key_Q);
        QVERIFY(driver.settle());
        QCOMPARE(runCopied(driver).json()["triangles"].toInt(), int(driver.window.viewport().statistics().triangles));
    }

    void aPercentageIsOfEachModelInAFolder()
    {
        for (const int level : {2, 3})
            QCOMPARE(m_sandbox.run(QString("sphere --level %1 -o ball%1.obj").arg(level)).status, 0);
        m_sandbox.write("in/small.obj", m_sandbox.read("ball2.obj"));
        m_sandbox.write("in/large.obj", m_sandbox.read("ball3.obj"));
        QDir().mkpath(m_sandbox.path("out"));
        WindowDriver driver;
        driver.window.files().setProgram(TESSERA_PROGRAM);
        driver.drop({m_sandbox.path("ball3.obj")});
        QVERIFY(driver.settle());
        driver.type("budget", "25%");
        QCOMPARE(driver.value("budget"), "128");
        driver.control<QAction>("action-batch")->trigger();
        driver.answerFileDialog(m_sandbox.path("in"));
        driver.answerFileDialog(m_sandbox.path("out"));
        const QWidget* dialog = driver.control("batch");
        VERIFY_EVENTUALLY(!dialog->findChild<QLabel*>("status")->text().startsWith("Writing"));
        VERIFY_CONTAINS(dialog->findChild<QPlainTextEdit*>()->toPlainText(), "2 of 2 done");
        QCOMPARE(m_sandbox.run("info out/small.obj --json").json()["triangles"], 32);
        QVERIFY(!QImage(m_sandbox.path("out/contact_sheet.png")).isNull());
    }

    void aModelThatIsDroppedOnTheFieldFillsIt()
    {
        WindowDriver driver;
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.type("count", "6");
        driver.drop({m_model});
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("layout") + driver.value("count"), "crowd6");
        QCOMPARE(driver.window.viewport().statistics().rows.back().label, "Models in view");
        driver.click("model-clear");
        QVERIFY(driver.settle());
        QCOMPARE(driver.value("layout"), "grid");
        driver.press(Qt::Key_O, Qt::ControlModifier);
        driver.answerFileDialog(m_model);
        QVERIFY(driver.settle());
        QCOMPARE(driver.window.document().sceneIndex(), ui::sceneForModels());
    }
};

WINDOW_TEST(RecipesWindowTest)
#include "recipes_test.moc"
