#include "support/check.h"
#include "support/command_line.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QTest>

#include <filesystem>

using namespace tessera::test;

namespace {

using Contents = QMap<QString, QByteArray>;

Contents contentsOf(const Sandbox& sandbox)
{
    Contents contents;
    for (QDirIterator files(sandbox.path(""), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         files.hasNext();) {
        const QString file = files.next();
        contents[QDir(sandbox.path("")).relativeFilePath(file)] = sandbox.read(file);
    }
    return contents;
}

/// Those that are no longer what they were.
QStringList changedSince(const Contents& before, const Sandbox& sandbox)
{
    const Contents after = contentsOf(sandbox);
    QStringList changed;
    for (const auto& [name, bytes] : before.asKeyValueRange()) {
        if (after.value(name, "gone") != bytes)
            changed << name;
    }
    return changed;
}

void copyLeaf(const Sandbox& sandbox, const QString& folder = ".")
{
    for (const char* name : {"leaf.obj", "leaf.mtl", "leaf.png"})
        sandbox.copyIn(name, folder);
}

} // namespace

/// Which files a command replaces.
class OverwritingTest : public QObject {
    Q_OBJECT

private slots:
    void noInputChangesWhenItIsTheOutput_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("usualOutput");
        /// The one input that may be written over.
        QTest::addColumn<QString>("model");
        const QString small = " --size 16x16";
        QTest::newRow("OBJ") << "subdivide leaf.obj --displace page0.png --level 1"
                             << "x.glb"
                             << "leaf.obj";
        QTest::newRow("glTF") << "subdivide a.gltf"
                              << "x.glb"
                              << "a.gltf";
        QTest::newRow("PLY") << "subdivide two-pages.ply"
                             << "x.glb"
                             << "";
        QTest::newRow("SMD") << "subdivide body.smd --animation wave.smd --flex face.vta"
                             << "x.glb"
                             << "body.smd";
        QTest::newRow("QC") << "subdivide guard.qc"
                            << "x.glb"
                            << "";
        QTest::newRow("sphere") << "sphere --level 1 --texture page0.png"
                                << "x.glb"
                                << "";
        QTest::newRow("map") << "planet --heightmap page0.png --texture page1.png" + small << "x.png"
                             << "";
        QTest::newRow("label") << "planet --heightmap lolafloat.lbl" + small << "x.png"
                               << "";
        QTest::newRow("picture") << "render mesh leaf.obj --displace page0.png --level 0" + small << "x.png"
                                 << "";
        QTest::newRow("decal") << "render sphere page0.png" + small << "x.png"
                               << "";
        QTest::newRow("field") << "render field page0.png" + small << "x.png"
                               << "";
        QTest::newRow("world") << "render planet --heightmap page0.png --resolution 2" + small << "x.png"
                               << "";
        QTest::newRow("scene") << "render scene.tessera --texture page1.png" + small << "x.png"
                               << "";
    }

    void noInputChangesWhenItIsTheOutput()
    {
        QFETCH(const QString, command);
        QFETCH(const QString, usualOutput);
        QFETCH(const QString, model);
        const Sandbox sandbox;
        copyLeaf(sandbox);
        for (const char* name : {"page0.png", "page1.png", "two-pages.ply", "guard", "defaults/shared-atlas",
                                 "defaults/lolafloat.lbl", "defaults/lolafloat.img"})
            sandbox.copyIn(name);
        sandbox.write("scene.tessera", R"({"version": 3, "scene": "sphere", "settings": {"texture": "page0.png"}})");
        const Contents before = contentsOf(sandbox);
        const QJsonArray inputs = sandbox.run(command + " --json -o " + usualOutput).json()["inputs"].toArray();
        QVERIFY(!inputs.isEmpty());
        for (const auto& entry : inputs) {
            const QString input = QDir(sandbox.path("")).relativeFilePath(sandbox.path(entry.toString()));
            const QString link = "link-" + input + "." + QFileInfo(usualOutput).suffix();
            QVERIFY(QFile::link(sandbox.path(input), sandbox.path(link)));
            for (const QString& output : {input, link + " --force"}) {
                const Outcome outcome = sandbox.run(command + " -o " + output);
                const QStringList allowed = output == model ? QStringList{model} : QStringList();
                QVERIFY2(changedSince(before, sandbox) == allowed, qPrintable(output + ": " + outcome.err));
                QCOMPARE(outcome.status == 0, output == model);
                sandbox.write(input, before[input]);
            }
        }
    }

    void noNumberedFileReplacesAnInput()
    {
        const Sandbox sandbox;
        const QByteArray picture = sandbox.read(dataFile("page0.png"));
        for (const char* name : {"f0.png", "f2.png", "land_x0_y0.png", "land_x1_y0.png"})
            sandbox.write(name, picture);
        sandbox.write("rock_LOD0.obj", sandbox.read(dataFile("fin.obj")));
        const Contents before = contentsOf(sandbox);
        for (const QString command :
             {"render sphere f2.png --size 16x16 --duration 0.2 -o f%d.png",
              "planet --heightmap land_x1_y0.png --region 0,0,1000 --tiles 2x1 --size 9x9 -o land.png",
              "subdivide rock_LOD0.obj --scheme loop --budget 100,200 -o rock.obj"}) {
            VERIFY_CONTAINS(sandbox.run(command + " --force").err, "a part of the input");
            QVERIFY(contentsOf(sandbox) == before);
        }
    }

    void aModelOverItselfSparesWhatOthersShare()
    {
        const Sandbox sandbox;
        sandbox.copyIn("defaults/shared-atlas");
        const Contents before = contentsOf(sandbox);
        for (const int triangles : {128, 512}) {
            const Outcome outcome = sandbox.run("subdivide a.gltf -o a.gltf");
            QVERIFY(outcome.status == 0 && !outcome.out.contains(".png"));
            QCOMPARE(sandbox.run("info a.gltf --json").json()["triangles"], triangles);
            QCOMPARE(changedSince(before, sandbox), QStringList{"a.gltf"});
        }
    }

    void aModelThatWouldLoseSomethingNeedsForce()
    {
        const Sandbox sandbox;
        const QByteArray triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
        for (const QByteArray& model :
             {QByteArray(triangle + "l 1 2\n"), QByteArray(triangle + "t crease 2/1/0 0 1 2\n")}) {
            sandbox.write("m.obj", model);
            VERIFY_CONTAINS(sandbox.run("subdivide m.obj -o m.obj").err, "--force");
            QCOMPARE(sandbox.read("m.obj"), model);
            QCOMPARE(sandbox.run("subdivide m.obj -o m.obj --force").status, 0);
            QCOMPARE(sandbox.run("info m.obj --json").json()["triangles"], 4);
        }
    }

    void polygonsAndWeightsAreNotDroppedFromTheOnlyCopy()
    {
        const Sandbox sandbox;
        sandbox.copyIn("defaults/trapezoid.obj");
        sandbox.copyIn("defaults/bending.glb");
        VERIFY_CONTAINS(sandbox.run("subdivide trapezoid.obj --level 0 -o trapezoid.obj").err, "polygons");
        VERIFY_CONTAINS(sandbox.run("subdivide bending.glb --max-influences 1 -o bending.glb").err, "skin weights");
        QCOMPARE(sandbox.run("subdivide bending.glb --max-influences 16 -o bending.glb").status, 0);
    }

    void aModelOverItselfKeepsAnImageInASiblingFolder()
    {
        const Sandbox sandbox;
        sandbox.copyIn("defaults/shared-atlas", "models");
        sandbox.write("textures/skin.png", sandbox.read("models/baseColor_1.png"));
        sandbox.write("models/a.gltf",
                      sandbox.read("models/a.gltf").replace("baseColor_1.png", "../textures/skin.png"));
        VERIFY_CONTAINS(sandbox.run("subdivide models/a.gltf -o models/a.gltf").err, "a.bin is left as it was");
        VERIFY_CONTAINS(sandbox.read("models/a.gltf"), "../textures/skin.png");
    }

    void aBatchSparesWhatALaterModelReads()
    {
        const Sandbox sandbox;
        copyLeaf(sandbox, "in");
        sandbox.write("out/leaf.obj", "an earlier result");
        sandbox.write("out/leaf.mtl", "newmtl red\nKd 1 0 0\n");
        sandbox.write("in/z.obj", "mtllib ../out/leaf.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        QCOMPARE(sandbox.run("subdivide in -o out/").status, 0);
        QCOMPARE(sandbox.read("out/leaf.mtl"), "newmtl red\nKd 1 0 0\n");
    }

    void aFileThatIsNotNamedGoesOnlyWithTheNamedOne()
    {
        const Sandbox sandbox;
        sandbox.copyIn("defaults/bending.glb");
        copyLeaf(sandbox, "in");
        for (const auto& [command, other] : {std::pair("subdivide in/leaf.obj -o hero.obj", "hero.mtl"),
                                             {"subdivide bending.glb -o hero.qc", "hero.smd"},
                                             {"sphere -o ball.gltf", "ball.bin"},
                                             {"subdivide bending.glb --budget 200,300 -o b.glb", "b_LOD1.glb"},
                                             {"render sphere --size 16x16 --duration 0.1 -o f%d.png", "f1.png"}}) {
            sandbox.write(other, "mine");
            const Contents before = contentsOf(sandbox);
            const Outcome refused = sandbox.run(command);
            QCOMPARE(refused.status, 1);
            VERIFY_CONTAINS(refused.err, other);
            VERIFY_CONTAINS(refused.err, "--force");
            QVERIFY(contentsOf(sandbox) == before);
            QCOMPARE(sandbox.run(command + QString(" --force")).status, 0);

            sandbox.write(other, "from the last run");
            QCOMPARE(sandbox.run(command).status, 0);
            QVERIFY(sandbox.read(other) != "from the last run");
        }
    }

    void aFileWithTheSameBytesIsLeftAlone()
    {
        const Sandbox sandbox;
        QCOMPARE(sandbox.run("sphere -o ball.gltf").status, 0);
        QVERIFY(QFile::remove(sandbox.path("ball.gltf")));
        const std::filesystem::path data = sandbox.path("ball.bin").toStdString();
        const auto longAgo = last_write_time(data) - std::chrono::hours(100);
        last_write_time(data, longAgo);
        QCOMPARE(sandbox.run("sphere -o ball.gltf").status, 0);
        QVERIFY(last_write_time(data) == longAgo);
    }

    void nothingIsReplacedInAFolderThatHoldsTheInput()
    {
        const Sandbox sandbox;
        sandbox.copyIn("fin.obj", "work");
        sandbox.write("work/fin.glb", "mine");
        sandbox.write("out/fin.glb", "from the last run");
        VERIFY_CONTAINS(sandbox.run("subdivide work/fin.obj --format glb -o work/").err, "--force");
        QCOMPARE(sandbox.read("work/fin.glb"), "mine");
        QCOMPARE(sandbox.run("subdivide work/fin.obj --format glb -o out/").status, 0);
        QCOMPARE(sandbox.run("subdivide work/fin.obj --format glb -o work/ --force").status, 0);
        QCOMPARE(sandbox.read("work/fin.glb"), sandbox.read("out/fin.glb"));
    }

    void aSetThatFailsReplacesNothing()
    {
        for (const auto& [command, last] :
             {std::pair("subdivide bending.glb --budget 200,300,400 -o x.glb --scheme ", "x_LOD2.glb"),
              {"planet --region 0,0,9000 --tiles 2x2 --resolution 4 -o x.ply --preset ", "x_x1_y1.ply"}}) {
            const Sandbox sandbox;
            sandbox.copyIn("defaults/bending.glb");
            const bool isPlanet = QString(command).startsWith("planet");
            QCOMPARE(sandbox.run(command + QString(isPlanet ? "moon" : "loop")).status, 0);
            QFile::setPermissions(sandbox.path(last), QFile::ReadOwner);
            const Contents before = contentsOf(sandbox);
            VERIFY_CONTAINS(sandbox.run(command + QString(isPlanet ? "desert" : "curved")).err, "write-protected");
            QVERIFY(contentsOf(sandbox) == before);
        }
    }
};

TESSERA_TEST(OverwritingTest)
#include "overwriting_test.moc"
