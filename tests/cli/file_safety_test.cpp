#include "support/check.h"
#include "support/command_line.h"

#include <QJsonArray>
#include <QProcess>
#include <QTest>

#include <csignal>

using namespace tessera::test;

/// Nothing gets into an output, and nothing is replaced or left behind, without the user knowing.
class FileSafetyTest : public QObject {
    Q_OBJECT

    const QByteArray m_secret = "nobody is meant to read this";

    /// A triangle, and a view of further bytes that nothing uses.
    void writeModel(const Sandbox& sandbox, const QString& buffer) const
    {
        const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
        QDir().mkpath(sandbox.path("model"));
        sandbox.write("notes.bin", QByteArray(reinterpret_cast<const char*>(corners), sizeof corners) + m_secret);
        sandbox.write("model/m.gltf", QString(R"({"asset": {"version": "2.0"},
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 28}],
            "buffers": [{"byteLength": 64, "uri": "%1"}]})")
                                          .arg(buffer)
                                          .toUtf8());
    }

private slots:
    void aBufferFromOutsideNeedsItsFolderNamed()
    {
        const Sandbox sandbox;
        writeModel(sandbox, "");
        sandbox.write("model/notes.bin", QByteArray(64, '\0')); // not the one that is meant
        QVERIFY(QFile::link(sandbox.path("notes.bin"), sandbox.path("model/link.bin")));
        for (const QString& buffer : QStringList{"../notes.bin", sandbox.path("notes.bin"),
                                                 "file://" + sandbox.path("notes.bin"), "link.bin"}) {
            writeModel(sandbox, buffer);
            const Outcome refused = sandbox.run("subdivide model/m.gltf -o out.glb");
            QCOMPARE(refused.status, 1);
            VERIFY_CONTAINS(refused.err, "--texture-path");
            const Outcome allowed = sandbox.run("subdivide model/m.gltf --texture-path . -o out.glb --json");
            QCOMPARE(allowed.json()["inputs"].toArray().size(), 2);
            QVERIFY(!sandbox.read("out.glb").contains(m_secret));
        }
    }

    void anEarlierSceneStillFindsItsBuffer()
    {
        const Sandbox sandbox;
        writeModel(sandbox, "../notes.bin");
        const QString scene =
            R"({"version": 1.0, "scene": "mesh", "settings": {"model": "model/m.gltf", "level": 0%1}})";
        sandbox.write("old.tessera", scene.arg("").toUtf8());
        const Outcome old = sandbox.run("render old.tessera --size 32x32 -o out.png --json");
        QCOMPARE(old.json()["triangles"], 1);
        VERIFY_CONTAINS(old.err, "outside the model's folder");
        sandbox.write("new.tessera", scene.arg(R"(, "texture-path": [])").toUtf8());
        VERIFY_CONTAINS(sandbox.run("render new.tessera --size 32x32 -o out.png").err, "opens without it");
    }

    void anImageFromOutsideIsNamedOrRefused()
    {
        const Sandbox sandbox;
        QDir().mkpath(sandbox.path("model"));
        sandbox.write("photo.png", sandbox.read(dataFile("page0.png")));
        sandbox.write("model/m.mtl", "newmtl m\nmap_Kd ../photo.png\n");
        sandbox.write("model/m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
        VERIFY_CONTAINS(sandbox.run("subdivide model/m.obj").err, "photo.png is taken from outside");
        QCOMPARE(sandbox.run("subdivide model/m.obj --confine").status, 1);
        const Outcome allowed = sandbox.run("subdivide model/m.obj --confine --texture-path . --json");
        QCOMPARE(allowed.err, "");
        QCOMPARE(allowed.json()["inputs"].toArray(), QJsonArray({"model/m.obj", "model/m.mtl", "model/../photo.png"}));
    }

    void replacingIsNamedOrRefused()
    {
        const Sandbox sandbox;
        sandbox.write("ball.bin", "mine");
        VERIFY_CONTAINS(sandbox.run("sphere -o ball.gltf").err, "replaces ball.bin");
        QFile::setPermissions(sandbox.write("ball.bin", "mine"), QFile::ReadOwner);
        const Outcome refused = sandbox.run("sphere -o ball.gltf");
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.err, "write-protected");
        QCOMPARE(sandbox.read("ball.bin"), "mine");
    }

    void aFullStandardOutputIsAFailure()
    {
        QCOMPARE(Sandbox().runProgram("sh", {"-c", R"("$0" sphere --json >/dev/full)", TESSERA_PROGRAM}).status, 1);
    }

    void signalsLeaveNoTemporaryFile()
    {
        for (const int signal : {SIGHUP, SIGTERM}) {
            const Sandbox sandbox;
            QProcess process;
            process.start(TESSERA_PROGRAM, {"sphere", "--level", "8", "-o", sandbox.path("ball.smd")});
            const auto isWriting = [&] {
                const QStringList files = sandbox.files();
                return !files.isEmpty() && QFileInfo(sandbox.path(files[0])).size() > 0;
            };
            while (!isWriting())
                QVERIFY(!process.waitForFinished(1));
            kill(pid_t(process.processId()), signal);
            QVERIFY(process.waitForFinished(-1));
            QCOMPARE(sandbox.files().filter(".tmp"), QStringList());
        }
    }
};

QTEST_GUILESS_MAIN(FileSafetyTest)
#include "file_safety_test.moc"
