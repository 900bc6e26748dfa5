#include "support/check.h"
#include "support/command_line.h"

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
        VERIFY_CONTAINS(sandbox.run("subdivide props").out, "2 of 3 done, 1 failed");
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
