#include "document/scene_recorder.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"

#include <tessera/error.h>

using namespace tessera;
using namespace tessera::test;

class ClipsTest : public QObject {
    Q_OBJECT

    static QImage pictureIn(const Sandbox& sandbox, const QString& name)
    {
        return QImage(sandbox.path(name)).convertToFormat(QImage::Format_RGB32);
    }

private slots:
    void eachFrameIsThePictureOfItsMoment_data()
    {
        QTest::addColumn<QString>("scene");
        for (const char* scene : {"sphere --evolution 0.4", "field --layout grid", "mesh --clip Walk"})
            QTest::newRow(scene) << scene;
    }

    void eachFrameIsThePictureOfItsMoment()
    {
        QFETCH(QString, scene);
        const Sandbox sandbox;
        const QString command = "render --size 160x120 " + scene;
        const QJsonObject report =
            sandbox.run(command + " --time 0.5 --duration 1 --frame-rate 4 --json -o f%02d.png").json();
        QCOMPARE(report["frames"], 4);
        QCOMPARE(sandbox.files(), QStringList({"f00.png", "f01.png", "f02.png", "f03.png"}));
        QCOMPARE(sandbox.run(command + " --time 1.25 -o still.png").status, 0);
        VERIFY_BELOW(differingPixels(pictureIn(sandbox, "f03.png"), pictureIn(sandbox, "still.png"), 8), 10);
        VERIFY_BELOW(100, differingPixels(pictureIn(sandbox, "f00.png"), pictureIn(sandbox, "still.png"), 8));
    }

    void theEvolutionEndsOnItsLastLevelAndOldFramesAreNamed()
    {
        const Sandbox sandbox;
        sandbox.write("f5.png", "");
        const Outcome outcome =
            sandbox.run("render sphere --evolution 0 --frequency 2 --size 64x64 --frame-rate 1 -o f%d.png");
        VERIFY_CONTAINS(outcome.out, "Level 1: 18 vertices");
        VERIFY_CONTAINS(outcome.err, "f5.png and any after it");
    }

    void aTurntableGoesOnceRound()
    {
        const Sandbox sandbox;
        QCOMPARE(sandbox.run("render sphere --size 80x80 --turntable --duration 2 --frame-rate 2 -o t%d.png").status,
                 0);
        QCOMPARE(sandbox.run("render sphere --size 80x80 --orbit 270,0 -o still.png").status, 0);
        QCOMPARE(differingPixels(pictureIn(sandbox, "t3.png"), pictureIn(sandbox, "still.png"), 2), 0);
    }

    void aVideoPlaysBackWithItsFramesAndColours_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"-a:b.mp4", "clip.webm", "clip.GIF"})
            QTest::newRow(name) << name;
    }

    void aVideoPlaysBackWithItsFramesAndColours()
    {
        QFETCH(QString, name);
        const Sandbox sandbox;
        // With no duration it is the model's clip. The sides are odd.
        QCOMPARE(sandbox.run("render mesh --size 161x121 --background #20c040 --frame-rate 5 -o ./" + name).err, "");
        const QStringList toFrames = {"-i", "./" + name, "-fps_mode", "passthrough", "back%02d.png"};
        QCOMPARE(sandbox.runProgram("ffmpeg", toFrames).status, 0);
        QCOMPARE(sandbox.files().filter("back").size(), 10);
        VERIFY_AT_MOST(difference(pictureIn(sandbox, "back01.png").pixel(160, 120), 0x20c040), 5);
    }

    void mistakesAreNamedAndLeaveNothing()
    {
        const Sandbox sandbox;
        const QString render = "render sphere --size 32x32 ";
        VERIFY_CONTAINS(sandbox.run(render + "--duration 2 -o a.png").err, "is for a clip");
        VERIFY_CONTAINS(sandbox.run(render + "--transparent -o a.mp4").err, "WebM");
        VERIFY_CONTAINS(sandbox.run(render + "--frame-rate 60 -o a.gif").err, "50 frames");
        VERIFY_CONTAINS(sandbox.run(render + "-o gone/a.mp4").err, "gone/a.mp4");
        VERIFY_CONTAINS(sandbox.runProgram(TESSERA_PROGRAM, {"render", "sphere", "-o", "a.mp4"}, {"PATH=/nowhere"}).err,
                        "needs the program ffmpeg");
        QCOMPARE(sandbox.files(), QStringList());

        const Sandbox tools;
        QFile(tools.write("ffmpeg", "#!/bin/sh\necho Unknown encoder >&2\nexit 1\n"))
            .setPermissions(QFile::ReadOwner | QFile::ExeOwner);
        const Outcome failed = sandbox.runProgram(
            TESSERA_PROGRAM, {"render", "sphere", "--size", "320x320", "-o", "a.mp4"}, {"PATH=" + tools.path("")});
        VERIFY_CONTAINS(failed.err, "ffmpeg failed: Unknown encoder");
        QCOMPARE(sandbox.files(), QStringList());
    }

    void aCancelledClipReplacesNothing()
    {
        for (const QString name : {"a.mp4", "a%d.png"}) {
            const Sandbox sandbox;
            const QString old = QString(name).replace(QString("%d"), QString("0"));
            sandbox.write(old, "as it was");
            const ui::SceneType& type = ui::sceneTypes()[0];
            ui::SceneRecorder recorder(type, *type.makeSettings(), {}, {.size = {16, 16}}, false);
            std::stop_source stop;
            int frames = 0;
            const auto capture = [&](const ui::Frame&) {
                if (++frames == 3)
                    stop.request_stop();
                return makeImage({16, 16}, Buffer<glm::u8vec4>(256, glm::u8vec4(255)));
            };
            QVERIFY_THROWS_EXCEPTION(Cancelled, recorder.record({}, sandbox.path(name).toStdString(), {}, capture,
                                                                {.stop = stop.get_token()}));
            QCOMPARE(sandbox.files(), QStringList(old));
            QCOMPARE(sandbox.read(old), "as it was");
        }
    }

    void aClipThatIsCutShortReplacesNothing()
    {
        for (const QString name : {"clip.mp4", "clip.webm", "clip.gif"}) {
            const Sandbox sandbox;
            const QString command = "render field --size 128x96 --duration 1 -o " + name;
            QCOMPARE(sandbox.run(command).status, 0);
            const qsizetype blocks = sandbox.read(name).size() / 512;
            // Only the very end is lost with the first, which ffmpeg's exit status does not tell.
            for (const qsizetype allowed : {blocks - 1, blocks / 2}) {
                sandbox.write(name, "a good clip");
                QCOMPARE(sandbox.run(command, {}, QString("-f %1").arg(allowed)).status, 1);
                QCOMPARE(sandbox.read(name), "a good clip");
                QCOMPARE(sandbox.files(), QStringList{name});
            }
        }
    }

    void aDomeAndADualGetTheirLists()
    {
        const Sandbox sandbox;
        const QString icosahedron = "sphere --json --base icosahedron --frequency 3 --method one-pass ";
        QCOMPARE(sandbox.run(icosahedron + "--dome 0.625 --radius 2 --scale 1000 --parts s.csv")
                     .json()
                     .value("dome")["flat"],
                 false);
        QCOMPARE(
            sandbox.read("s.csv"),
            "type,chord_factor,length,count\nA,0.348615,697.231,30\nB,0.403548,807.096,55\nC,0.412411,824.823,80\n");
        QCOMPARE(sandbox.run(icosahedron + "--dual --parts c.csv -o d.obj").json()["faces"], 92);
        QCOMPARE(sandbox.read("c.csv").count('\n'), 93);
        QCOMPARE(sandbox.read("d.obj").count("\nf "), 92);
        QCOMPARE(sandbox.run("sphere --level 0 --dual --up z --parts z.csv").status, 0);
        VERIFY_CONTAINS(sandbox.read("z.csv"), "\n0,4,0,0,0.577");
        QCOMPARE(sandbox.run("sphere --level 0 --dual --parts printed.csv -o printed.stl").status, 0);
        QCOMPARE(sandbox.read("printed.csv"), sandbox.read("z.csv"));
        QCOMPARE(sandbox.run(icosahedron + "--dual -o d.ply").status, 0);
        QVERIFY(sandbox.read("d.ply").contains("element face 92"));
    }
};

TESSERA_TEST(ClipsTest)
#include "clips_test.moc"
