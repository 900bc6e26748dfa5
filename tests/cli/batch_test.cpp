#include "support/check.h"
#include "support/command_line.h"

#include <QImage>
#include <QJsonArray>
#include <QTest>

using namespace tessera::test;

class BatchTest : public QObject {
    Q_OBJECT

    static void addModel(const Sandbox& sandbox, const QString& name)
    {
        QDir().mkpath(QFileInfo(sandbox.path(name)).path());
        sandbox.write(name, sandbox.read(dataFile("hard-cube.obj")));
    }

private slots:
    void aFolderKeepsItsLayoutAndOneBadFileStopsNoOther()
    {
        const Sandbox sandbox;
        addModel(sandbox, "props/a.obj");
        addModel(sandbox, "props/small things/c.OBJ");
        addModel(sandbox, "props/.hidden/d.obj");
        sandbox.write("props/b.obj", "f 1 2 3\n");
        sandbox.write("props/notes.txt", "no model");
        const Outcome outcome = sandbox.run("subdivide props --scheme curved --format glb -o fine/new/ --json");
        QCOMPARE(outcome.status, 1);
        const QJsonArray results = outcome.json()["results"].toArray();
        QCOMPARE(results.size(), 3);
        VERIFY_CONTAINS(results[1]["error"].toString(), "props/b.obj");
        QCOMPARE(results[2]["files"][0], "fine/new/small things/c.glb");
        QCOMPARE(outcome.json()["triangles"], 2 * results[0]["triangles"].toInt());
        QCOMPARE(sandbox.run("subdivide props/a.obj --scheme curved -o alone.glb").status, 0);
        QCOMPARE(sandbox.read("fine/new/a.glb"), sandbox.read("alone.glb"));
        VERIFY_CONTAINS(sandbox.run("subdivide props").out, "2 of 3 done, 1 failed: props");
        QCOMPARE(sandbox.run("subdivide props --recipe none.tessera").err.count("none.tessera"), 1);
    }

    void anyNumberOfThreadsWritesAndSaysTheSame()
    {
        const Sandbox sandbox;
        for (int model = 0; model < 12; ++model)
            QCOMPARE(sandbox
                         .run(QString("sphere --method one-pass --frequency %1 -o ball%2.obj")
                                  .arg(1 + model * 7 % 12)
                                  .arg(model))
                         .status,
                     0);
        sandbox.write("ball5.obj", "f 1 2 3\n");
        const Outcome alone = sandbox.run("subdivide . --scheme curved --threads 1 -o .one/");
        const Outcome together = sandbox.run("subdivide . --scheme curved --threads 5 -o .five/");
        QCOMPARE(QString(together.out).replace(".five", ".one") + together.err, alone.out + alone.err);
        VERIFY_CONTAINS(together.out, "11 of 12 done");
        for (const QString& name : QDir(sandbox.path(".one")).entryList(QDir::Files))
            QVERIFY(sandbox.read(".one/" + name) == sandbox.read(".five/" + name));
    }

    void aContactSheetHasEachModelAndReplacesNoInput()
    {
        const Sandbox sandbox;
        addModel(sandbox, "props/a.obj");
        addModel(sandbox, "props/b.obj");
        QCOMPARE(sandbox.run("subdivide props --scheme loop -o fine/ --contact-sheet fine/sheet.png").status, 0);
        const QImage sheet(sandbox.path("fine/sheet.png"));
        // Two models of two pictures each, in which the cube becomes a ball.
        QCOMPARE(sheet.width(), 4 * 220 + 3 * 14);
        QVERIFY(sheet.copy(14, 37, 220, 220) != sheet.copy(234, 37, 220, 220));
        QCOMPARE(sheet.copy(14, 37, 440, 220), sheet.copy(468, 37, 440, 220));
        const Outcome refused = sandbox.run(
            "subdivide props/a.obj --displace fine/sheet.png --level 1 -o a.obj --contact-sheet fine/sheet.png");
        QCOMPARE(refused.status, 1);
        QCOMPARE(QImage(sandbox.path("fine/sheet.png")), sheet);
        VERIFY_CONTAINS(sandbox.run("subdivide props --contact-sheet sheet.png").err, "Give both");
    }

    void resultsInsideTheFolderAreNotReadAgain()
    {
        const Sandbox sandbox;
        addModel(sandbox, "a.obj");
        for (int run = 0; run < 2; ++run)
            QCOMPARE(sandbox.run("subdivide . -o fine/ --json").json()["files"].toArray(), QJsonArray{"fine/a.obj"});
    }

    void noResultReplacesAFileBesideAnother()
    {
        const Sandbox sandbox;
        addModel(sandbox, "hero_bend.obj");
        sandbox.write("hero.gltf", sandbox.read(dataFile("spin.gltf")));
        const Outcome outcome = sandbox.run("subdivide hero.gltf hero_bend.obj --format smd -o fine/");
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "hero_bend.smd has just been written");
        VERIFY_CONTAINS(sandbox.read("fine/hero_bend.smd"), "time 1");

        // The other way round, it is the animation that takes another name.
        QCOMPARE(sandbox.run("subdivide hero_bend.obj hero.gltf --format smd -o other/").status, 0);
        VERIFY_CONTAINS(sandbox.read("other/hero_bend.smd"), "triangles");
        QCOMPARE(sandbox.read("other/hero_bend_2.smd"), sandbox.read("fine/hero_bend.smd"));
    }

    void aFormatThatIsOnlyReadBecomesGlb()
    {
        const Sandbox sandbox;
        sandbox.write("flag.fbx", sandbox.read(dataFile("flag.fbx")));
        QCOMPARE(sandbox.run("subdivide flag.fbx -o fine/ --json").json()["files"].toArray(),
                 QJsonArray{"fine/flag.glb"});
    }

    void clashesAreRefusedBeforeAnyWork()
    {
        const Sandbox sandbox;
        addModel(sandbox, "one/a.obj");
        addModel(sandbox, "two/A.obj");
        const std::pair<const char*, const char*> clashes[] = {{"one two -o fine/", "would both be written"},
                                                               {"one -o one/", "is an input"},
                                                               {"one/a.obj two/A.obj -o fine.glb", "need a folder"}};
        for (const auto& [arguments, cause] : clashes) {
            const Outcome outcome = sandbox.run(QString("subdivide ") + arguments);
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.err, cause);
        }
        QVERIFY(!QFile::exists(sandbox.path("fine")));
    }
};

TESSERA_TEST(BatchTest)
#include "batch_test.moc"
