#include "support/check.h"
#include "support/command_line.h"

#include <QJsonArray>
#include <QProcess>
#include <QTest>

#include <csignal>
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

using namespace tessera::test;

namespace {

/// A port on this machine that tells whether anything has tried to reach it.
class Listener {
public:
    Listener() : m_socket(socket(AF_INET, SOCK_STREAM, 0))
    {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto* const any = reinterpret_cast<sockaddr*>(&address);
        if (bind(m_socket, any, size) != 0 || listen(m_socket, 64) != 0 || getsockname(m_socket, any, &size) != 0)
            qFatal("no port can be opened");
        url = QString("http://127.0.0.1:%1/").arg(ntohs(address.sin_port));
    }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener() { close(m_socket); }

    [[nodiscard]] bool wasCalled() const
    {
        pollfd waiting{.fd = m_socket, .events = POLLIN};
        return poll(&waiting, 1, 0) != 0;
    }

    QString url;

private:
    int m_socket;
};

} // namespace

/// Nothing gets into an output, or is left behind, without the user knowing.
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

    /// `folder`/m.obj, whose texture is at `image` and is called `named` in its library.
    static void writeLeaf(const Sandbox& sandbox, const QString& folder, const QString& named, const QString& image)
    {
        sandbox.write(image, sandbox.read(dataFile("page0.png")));
        sandbox.write(folder + "/m.mtl", "newmtl m\nmap_Kd " + named.toUtf8() + "\n");
        sandbox.write(folder + "/m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    }

    /// The flag that a refusal says to add, with its folder.
    static QString adviceOf(const Outcome& refused)
    {
        return "--texture-path" + refused.err.section("add --texture-path", 1).section('\n', 0, 0);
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
        sandbox.write("new.tessera", scene.arg("").replace("1.0", "3").toUtf8());
        VERIFY_CONTAINS(sandbox.run("render new.tessera --size 32x32 -o out.png").err, "--texture-path");
    }

    void aSceneGrantsOnlyFoldersWithinItsOwn()
    {
        const Sandbox sandbox;
        sandbox.copyIn("defaults/outside");
        sandbox.write("model/bare.tessera", R"({"version": 1, "scene": "mesh", "settings": {"model": "buffer.gltf"}})");
        for (const QString scene : {"wide", "bare"}) {
            const QString command = "render model/" + scene + ".tessera --size 16x16 -o x.png";
            const Outcome refused = sandbox.run(command);
            QCOMPARE(refused.status, 1);
            QCOMPARE(sandbox.run(command + " " + adviceOf(refused)).status, 0);
        }

        // A folder that is only searched cannot be dropped in silence.
        writeLeaf(sandbox, "far/model", "photo.png", "near/photo.png");
        const QString scene =
            R"({"version": 3, "scene": "mesh", "settings": {"model": "%1/m.obj", "texture-path": ["%2"]}})";
        sandbox.write("far/s.tessera", scene.arg("model", "../near").toUtf8());
        const Outcome refused = sandbox.run("render far/s.tessera --size 16x16 -o x.png");
        QCOMPARE(refused.status, 1);
        QCOMPARE(sandbox.run("render far/s.tessera --size 16x16 -o x.png " + adviceOf(refused)).err, "");
        sandbox.write("near/s.tessera", scene.arg("../far/model", ".").toUtf8());
        QCOMPARE(sandbox.run("render near/s.tessera --size 16x16 -o x.png").err, "");
    }

    void anImageIsReadOnlyFromTheUsualFolders_data()
    {
        QTest::addColumn<QString>("image");
        QTest::addColumn<QString>("workingFolder");
        QTest::addColumn<QString>("flags");
        QTest::addColumn<bool>("isRead");
        QTest::newRow("below") << "home/pack/model/maps/a.png"
                               << "elsewhere"
                               << "--confine" << true;
        QTest::newRow("textures") << "home/pack/Textures/wood/a.png"
                                  << "elsewhere"
                                  << "" << true;
        QTest::newRow("materials") << "home/pack/materials/a.png"
                                   << "elsewhere"
                                   << "" << true;
        QTest::newRow("textures, confined") << "home/pack/textures/a.png"
                                            << "elsewhere"
                                            << "--confine" << false;
        QTest::newRow("another sibling") << "home/pack/my photos/a.png"
                                         << "elsewhere"
                                         << "" << false;
        QTest::newRow("project") << "home/pack/art/a.png"
                                 << "home/pack"
                                 << "" << true;
        QTest::newRow("project, confined") << "home/pack/art/a.png"
                                           << "home/pack"
                                           << "--confine" << false;
        QTest::newRow("not the project") << "elsewhere/a.png"
                                         << "elsewhere"
                                         << "" << false;
        QTest::newRow("home") << "home/photos/a.png"
                              << "home"
                              << "" << false;
        QTest::newRow("above home") << "home/photos/a.png"
                                    << "."
                                    << "" << false;
        QTest::newRow("root") << "elsewhere/a.png"
                              << "/"
                              << "" << false;
    }

    void anImageIsReadOnlyFromTheUsualFolders()
    {
        QFETCH(const QString, image);
        QFETCH(const QString, workingFolder);
        QFETCH(const QString, flags);
        QFETCH(const bool, isRead);
        const Sandbox sandbox;
        writeLeaf(sandbox, "home/pack/model", "../../../" + image, image);
        QDir().mkpath(sandbox.path("elsewhere"));
        const auto run = [&](const QString& more) {
            return sandbox.runProgram("sh",
                                      {"-c", R"(cd "$1" && "$0" subdivide "$2" --json )" + flags + " " + more,
                                       TESSERA_PROGRAM, workingFolder, sandbox.path("home/pack/model/m.obj")},
                                      {"HOME=" + sandbox.path("home")});
        };
        const Outcome outcome = run("");
        QCOMPARE(outcome.status, isRead ? 0 : 1);
        QCOMPARE((isRead ? outcome : run(adviceOf(outcome))).json()["inputs"].toArray().size(), 3);
    }

    void aLinkGrantsNothingAndABatchItsFolder()
    {
        const Sandbox sandbox;
        const QStringList home = {"HOME=" + sandbox.path("")};
        writeLeaf(sandbox, "pack/model", "../textures/a.png", "private/a.png");
        QVERIFY(QFile::link(sandbox.path("private"), sandbox.path("pack/textures")));
        QCOMPARE(sandbox.run("subdivide pack/model/m.obj", home).status, 1);
        writeLeaf(sandbox, "props/model", "../art/a.png", "props/art/a.png");
        QCOMPARE(sandbox.run("subdivide props/model/m.obj", home).status, 1);
        QCOMPARE(sandbox.run("subdivide props --confine", home).status, 0);
    }

    void anUnusedImageAnIncludeAndALabelAreHeldToTheFolder()
    {
        const Sandbox sandbox;
        sandbox.copyIn("defaults/outside");
        sandbox.copyIn("guard", "model");
        sandbox.write("private.qci", "$mass 3\n");
        sandbox.write("model/guard.qc", sandbox.read("model/guard.qc") + "$include ../private.qci\n");
        for (const QString command :
             {"subdivide model/model.gltf -o out.glb", "subdivide model/guard.qc -o out.glb",
              "planet --preset moon --heightmap model/map.lbl --map height --size 8x4 -o out.r16"}) {
            const Outcome refused = sandbox.run(command + " --confine");
            QCOMPARE(refused.status, 1);
            QCOMPARE(sandbox.files().filter("out."), QStringList());
            QCOMPARE(sandbox.run(command.section(" -o", 0, 0) + " --confine " + adviceOf(refused)).status, 0);
        }
    }

    void gdalFollowsNoFileOutOfTheFolderOrOntoANetwork()
    {
        const Listener listener;
        const QString vrt =
            R"(<VRTDataset rasterXSize="32" rasterYSize="32"><Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI>
            </Metadata><VRTRasterBand dataType="Byte" band="1"><SimpleSource><SourceFilename>%1</SourceFilename>
            </SimpleSource></VRTRasterBand></VRTDataset>)";
        const QString service = R"(<GDAL_WMTS><GetCapabilitiesUrl>%1</GetCapabilitiesUrl></GDAL_WMTS>)";
        const QString overviews =
            R"(<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">%1</MDI></Metadata></PAMDataset>)";
        const QByteArray label = "PDS_VERSION_ID = PDS3\nOBJECT = COMPRESSED_FILE\nFILE_NAME = \"data.jp2\"\n"
                                 "ENCODING_TYPE = \"JP2\"\nEND_OBJECT = COMPRESSED_FILE\nEND\n";
        const QString address = listener.url + "a.tif";
        for (const QString& source : QStringList{"private/hole-utm.tif", "/vsicurl/" + address,
                                                 "/vsicurl_streaming/" + address, "NETCDF:\"" + address + "\""}) {
            for (const auto& [name, text] : {std::pair("data.jp2", vrt.arg(source)),
                                             {"data.jp2", service.arg(address)},
                                             {"hole-utm.tif.msk", vrt.arg(source)},
                                             {"hole-utm.tif.aux.xml", overviews.arg(source)}}) {
                const Sandbox sandbox;
                sandbox.copyIn("defaults/hole-utm.tif", "private");
                sandbox.copyIn("defaults/hole-utm.tif", "maps");
                sandbox.write("maps/map.lbl", label);
                sandbox.write("maps/" + QString(name), text.toUtf8());
                const QString map = name == QString("data.jp2") ? "map.lbl" : "hole-utm.tif";
                const Outcome outcome = sandbox.run("planet --heightmap maps/" + map + " --size 8x4 -o x.r16",
                                                    {"GDAL_HTTP_TIMEOUT=1", "no_proxy=*"});
                QVERIFY2(outcome.status == 1 && !listener.wasCalled(), qPrintable(name + (": " + text)));
            }
        }
    }

    void librariesPrintNothing()
    {
        const Sandbox sandbox;
        sandbox.copyIn("defaults/world-colours.tif");
        const Outcome outcome = sandbox.run("sphere --texture world-colours.tif --quiet -o x.glb");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out + outcome.err, "");
    }

    void aWriteProtectedFileStays()
    {
        const Sandbox sandbox;
        QFile::setPermissions(sandbox.write("ball.bin", "mine"), QFile::ReadOwner);
        const Outcome refused = sandbox.run("sphere -o ball.gltf --force");
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.err, "write-protected");
        QCOMPARE(sandbox.read("ball.bin"), "mine");
    }

    /// The work would take many minutes, and reports no progress on the way.
    void ctrlCEndsWorkThatReportsNoProgress()
    {
        const Sandbox sandbox;
        QString model = "mtllib m.mtl\nvt 0 0\nvt 1 0\nvt 0 1\n";
        QString library;
        for (int part = 0; part < 3000; ++part) {
            model += QString("usemtl m%1\nv %1 0 0\nv %1 1 0\nv %1 0 1\nf -3/1 -2/2 -1/3\n").arg(part);
            library += QString("newmtl m%1\n").arg(part);
        }
        sandbox.write("m.obj", model.toUtf8());
        sandbox.write("m.mtl", library.toUtf8());
        const Outcome outcome = sandbox.runProgram(
            "timeout", {"--preserve-status", "--foreground", "-sINT", "3", TESSERA_PROGRAM, "subdivide", "m.obj",
                        "--ao-texture", "64", "--ao-rays", "4096", "--threads", "1", "-o", "x.glb"});
        VERIFY_CONTAINS(outcome.err, "Cancelled");
        QCOMPARE(sandbox.files(), QStringList({"m.mtl", "m.obj"}));
    }

    void includesThatFanOutAreRefused()
    {
        const Sandbox sandbox;
        sandbox.copyIn("guard");
        for (int depth = 0; depth < 40; ++depth)
            sandbox.write(QString("%1.qci").arg(depth),
                          QString("$include %1.qci\n").arg(depth + 1).repeated(2).toUtf8());
        sandbox.write("40.qci", "");
        sandbox.write("guard.qc", sandbox.read("guard.qc") + "$include 0.qci\n");
        VERIFY_CONTAINS(sandbox.run("info guard.qc").err, "4,096 includes");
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

TESSERA_TEST(FileSafetyTest)
#include "file_safety_test.moc"
