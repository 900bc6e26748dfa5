#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"

#include <QJsonArray>

using namespace tessera::test;

class RenderCommandTest : public QObject {
    Q_OBJECT

private slots:
    void drawsWhatTheSettingsSay()
    {
        const Sandbox sandbox;
        QVERIFY(quadrantImage(60, 40).save(sandbox.path("é.png")));
        const Outcome outcome = sandbox.run(
            "render sphere é.png --size 320x320 --level 4 --decal-at -10,20 --background #102030 -o Out.PNG");
        QCOMPARE(outcome.err, "");
        OffscreenScene offscreen("sphere");
        offscreen.setTexture(quadrantImage(60, 40)).set("level=4 decal-at=-10,20 background=#102030");
        const QImage picture(sandbox.path("Out.PNG"));
        QCOMPARE(picture.pixel(0, 0), qRgb(0x10, 0x20, 0x30));
        QCOMPARE(differingPixels(picture, offscreen.picture(), 0), 0);
        QVERIFY(!picture.hasAlphaChannel());
    }

    void reportsJson()
    {
        const Sandbox sandbox;
        const QJsonObject report =
            sandbox.run("render field --layout scatter --no-adaptive --level 2 --count 6 --frames 3 --json -o a.png")
                .json();
        QCOMPARE(report["triangles"].toInt(), 6 * 128);
        QCOMPARE(report["vertices"].toInt(), 6 * 66);
        QCOMPARE(report["draw_calls"].toInt(), 1);
        QCOMPARE(report["files"].toArray(), QJsonArray{"a.png"});
        QCOMPARE(report["spheres"].toArray().size(), 6);
        QCOMPARE(report["spheres"][0].toObject().keys(), (QStringList{"distance", "error_px", "level", "radius_px"}));
        QVERIFY(report["ms"]["frame"].toDouble() > 0);
        QVERIFY(!report["renderer"].toString().isEmpty());
    }

    void adviceNamesFlags()
    {
        const Sandbox sandbox;
        sandbox.write("room.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n");
        VERIFY_CONTAINS(sandbox.run("render mesh room.obj --ao --ao-rays 16 --size 32x32 -o a.png").err,
                        "Set --ao-distance to");

        sandbox.write("photos/a.png", sandbox.read(dataFile("page0.png")));
        sandbox.write("model/m.mtl", "newmtl m\nmap_Kd ../photos/a.png\n");
        sandbox.write("model/m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
        VERIFY_CONTAINS(sandbox.run("render mesh model/m.obj --confine -o b.png").err, "add --texture-path");
    }

    void timeFramesAndSpeedAgree()
    {
        const Sandbox sandbox;
        const auto picture = [&](const QString& flags, const QStringList& environment = {}) {
            return sandbox.run("render sphere --size 64x64 -o a.png " + flags, environment).status == 0
                       ? sandbox.read("a.png")
                       : "failed";
        };
        const QByteArray later = picture("--time 1");
        QVERIFY(later != picture(""));
        QCOMPARE(picture("--time 0.25 --frames 16 --speed 2 --threads 1"), later);
        QCOMPARE(picture("--time 1 --frames 9 --paused"), later);
        QCOMPARE(picture("--time 1", {"MESA_GL_VERSION_OVERRIDE=3.3", "MESA_GLSL_VERSION_OVERRIDE=330"}), later);
    }

    void explainsBadInput_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("no scene") << "render -o a.png" << 2 << "sphere";
        QTest::newRow("no output") << "render sphere" << 2 << "-o picture.png";
        QTest::newRow("typo") << "render sphere --levle 3 -o a.png" << 2 << "Did you mean --level?";
        QTest::newRow("other scene's") << "render sphere --count 3 -o a.png" << 2 << "no option --count";
        QTest::newRow("choice") << "render sphere --shading shiny -o a.png" << 2 << "wireframe, flat or smooth";
        QTest::newRow("fraction") << "render sphere --level 2.5 -o a.png" << 2 << "whole number";
        QTest::newRow("comma") << "render sphere --zoom 1,5 -o a.png" << 2 << "'1,5'";
        QTest::newRow("nan") << "render sphere --zoom nan -o a.png" << 2 << "--zoom";
        QTest::newRow("colour") << "render sphere --color red -o a.png" << 2 << "#rrggbb";
        QTest::newRow("size") << "render sphere --size 100 -o a.png" << 2 << "1280x720";
        QTest::newRow("huge size") << "render sphere --size 16385x9 -o a.png" << 1 << "16,384";
        QTest::newRow("level") << "render sphere --level 12 -o a.png" << 1 << "100,000,000";
        QTest::newRow("absurd level") << "render sphere --level 700 -o a.png" << 1 << "100,000,000";
        QTest::newRow("count") << "render field --count 1000001 -o a.png" << 1 << "1,000,000";
        QTest::newRow("frame") << "render field --level 3 --max-triangles 600 -o a.png" << 1 << "This frame";
        QTest::newRow("missing image") << "render sphere gone.jpg -o a.png" << 1 << "gone.jpg";
        QTest::newRow("missing folder") << "render sphere -o no/a.png" << 1 << "no/a.png";
        QTest::newRow("command") << "rendr sphere" << 2 << "neither a command nor a file";
        QTest::newRow("no display") << "view sphere" << 1 << "needs no display";
    }

    void explainsBadInput()
    {
        QFETCH(QString, arguments);
        const Sandbox sandbox;
        sandbox.write("a.png", "earlier");
        const Outcome outcome = sandbox.run(arguments + " --json");
        QTEST(outcome.status, "status");
        QFETCH(QString, message);
        VERIFY_CONTAINS(outcome.err, message);
        QCOMPARE(outcome.err, "tessera: " + outcome.json()["error"].toString() + "\n");
        QCOMPARE(sandbox.files(), QStringList{"a.png"});
        QCOMPARE(sandbox.read("a.png"), "earlier");
    }

    void explainsMissingOpenGl()
    {
        const Outcome outcome =
            Sandbox().run("render sphere -o a.png", {"__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent"});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "OpenGL 3.3");
    }

    void drawsThroughTheWindowSystemWithoutEgl()
    {
        const Sandbox sandbox;
        QCOMPARE(sandbox.run("render sphere --size 96x64 -o egl.png").status, 0);
        const Outcome outcome = sandbox.runProgram("xvfb-run",
                                                   {"--auto-servernum", "--server-num=400", TESSERA_PROGRAM, "render",
                                                    "sphere", "--size", "96x64", "-o", "glx.png"},
                                                   {"__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        QCOMPARE(QImage(sandbox.path("glx.png")), QImage(sandbox.path("egl.png")));
    }

    void helpLeadsWithTheCommonOptions()
    {
        QStringList commands = {"sphere", "subdivide", "planet"};
        for (const QString scene : {"sphere", "field", "mesh", "planet"})
            commands << "render " + scene << "view " + scene;
        for (const QString& command : commands) {
            const Outcome outcome = Sandbox().run(command + " --help");
            QCOMPARE(outcome.status, 0);
            const QStringList paragraphs = outcome.out.split("\n\n");
            QVERIFY2(paragraphs.at(2).startsWith("Common options:") && paragraphs.at(3).startsWith("Examples:"),
                     qPrintable(command));
            VERIFY_AT_MOST(outcome.out.count("  -o, --output "), 1);
        }
    }

    void helpNeedsNoDisplay()
    {
        const Sandbox sandbox;
        VERIFY_CONTAINS(sandbox.run("--help").out, "tessera render");
        VERIFY_CONTAINS(sandbox.run("--version").out, QRegularExpression(R"(^tessera \d+\.\d+\.\d+\n$)"));
        VERIFY_CONTAINS(sandbox.run("view --help").out, "field");
        VERIFY_CONTAINS(sandbox.run("render field --help").out, QRegularExpression(R"(--count N .*\(default: 20\))"));
    }
};

TESSERA_TEST(RenderCommandTest)
#include "render_test.moc"
