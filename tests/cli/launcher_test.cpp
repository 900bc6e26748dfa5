#include "support/check.h"
#include "support/command_line.h"

using namespace tessera::test;

/// On Linux, `tessera` turns into `tessera-qt` for the window and `render`, and runs the rest itself.
class LauncherTest : public QObject {
    Q_OBJECT

private slots:
    void itDoesNotLoadQt()
    {
        const Outcome libraries = Sandbox().runProgram("ldd", {TESSERA_PROGRAM});
        VERIFY_CONTAINS(libraries.out, "libtbb");
        QVERIFY2(!libraries.out.contains("libQt"), qPrintable(libraries.out));
    }

    void aloneItDoesAllThatDrawsNothing()
    {
        const Sandbox sandbox;
        const QString alone = sandbox.path("tessera");
        QVERIFY(QFile::copy(TESSERA_PROGRAM, alone));
        const QString cube = dataFile("hard-cube.obj");
        QCOMPARE(sandbox.runProgram(alone, {"--version"}).out, sandbox.run("--version --quiet").out);
        QCOMPARE(sandbox.runProgram(alone, {"info", cube, "--json"}).json()["triangles"], 12);
        QCOMPARE(sandbox.runProgram(alone, {"--threads", "1", "subdivide", cube, "-o", "a.glb"}).status, 0);
        QCOMPARE(sandbox.runProgram(TESSERA_PROGRAM "-qt", {"subdivide", cube, "-o", "b.glb"}).status, 0);
        QCOMPARE(sandbox.read("a.glb"), sandbox.read("b.glb"));

        QCOMPARE(sandbox.runProgram(alone, {"--help"}).status, 0);
        QCOMPARE(sandbox.runProgram(alone, {"planet", "--map", "color", "--size", "32x16", "-o", "map.png"}).status, 0);
        QCOMPARE(
            sandbox.runProgram(alone, {"sphere", "--texture", "map.png", "--mapping", "decal", "-o", "c.glb"}).status,
            0);
        QCOMPARE(sandbox.runProgram(alone, {"subdivide", cube, "--displace", "map.png", "--level", "1"}).status, 0);

        const Outcome refused = sandbox.runProgram(alone, {"render", "sphere", "-o", "a.png", "--json"});
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.json()["error"].toString(), "needs the program tessera-qt");
    }

    void aLinkToItPassesEveryWordOn()
    {
        const Sandbox sandbox;
        const QString link = sandbox.path("link");
        QVERIFY(QFile::link(TESSERA_PROGRAM, link));
        QCOMPARE(sandbox.runProgram(link, {"render", "sphere", "--size", "16x16", "-o", "a 'b' $c.png"}).status, 0);
        for (const QStringList& flag : {QStringList{"--displace", "a 'b' $c.png"}, {"--displace=a 'b' $c.png"}}) {
            const Outcome outcome = sandbox.runProgram(
                link, QStringList{"subdivide", dataFile("hard-cube.obj"), "--level", "1", "--json"} + flag);
            QCOMPARE(outcome.status, 0);
            VERIFY_CONTAINS(outcome.out, "a 'b' $c.png");
        }
        QCOMPARE(sandbox.runProgram(link, {"render", "sphere", "--no-such-flag"}).status, 2);
    }
};

TESSERA_TEST(LauncherTest)
#include "launcher_test.moc"
