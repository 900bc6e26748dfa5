#include "support/block_figure.h"
#include "support/command_line.h"
#include "support/test_program.h"

#include <tessera/formats.h>

#include <QRegularExpression>
#include <QtEndian>

using namespace tessera;
using namespace tessera::test;

/// Runs each page's commands as they are written, in order, on small files with the names that the manual uses.
class ManualTest : public QObject {
    Q_OBJECT

    Sandbox m_inputs;

    /// Those of code blocks, and those with arguments in the text. Usage lines and what opens the window are left out.
    [[nodiscard]] QStringList commandsOf(const QString& page) const
    {
        const QString text = m_inputs.read(page);
        const QRegularExpression command(R"(^ *tessera (?!.*(?:\[|FILE))(\w+ .*)$|`tessera (\w+ [^`]*)`)",
                                         QRegularExpression::MultilineOption);
        QStringList commands;
        for (const QRegularExpressionMatch& found : command.globalMatch(text))
            commands << (found.captured(1) + found.captured(2)).simplified();
        return commands;
    }

    static void runInShell(const Sandbox& sandbox, const QString& script)
    {
        const QString path = "PATH=" + QFileInfo(TESSERA_PROGRAM).path() + ":" + qEnvironmentVariable("PATH");
        const Outcome outcome = sandbox.runProgram("sh", {"-ec", script}, {path});
        QVERIFY2(outcome.status == 0, qPrintable(script + "\n" + outcome.err));
        QVERIFY2(!outcome.err.contains("no effect"), qPrintable(script + "\n" + outcome.err));
    }

private slots:
    void initTestCase()
    {
        Model hero = blockFigure();
        hero.shapes.push_back({"face", readModel(dataFile("triangle.stl").toStdString()).model.shapes[0].primitives});
        hero.nodes.push_back({.name = "face", .scale = glm::dvec3(0.1), .shape = int(hero.shapes.size()) - 1});
        writeModel(hero, m_inputs.path("hero.glb").toStdString());
        m_inputs.copyIn("guard");
        for (const char* name : {"hero.fbx", "walk.fbx", "low.fbx", "high.fbx"})
            m_inputs.write(name, m_inputs.read(dataFile("flag.fbx")));
        m_inputs.write("cube.obj", m_inputs.read(dataFile("hard-cube.obj")));
        m_inputs.write("game.tessera", R"({"version": 2, "scene": "mesh", "settings": {"model": "hero.glb"}})");
        std::vector<qint16_be> heights(std::size_t{1201} * 1201);
        for (int at = 0; at < std::ssize(heights); ++at)
            heights[at] = qint16(1500 + 900 * std::sin(at % 1201 / 40.0) * std::cos(at / 1201.0 / 50));
        m_inputs.write("N46E007.hgt",
                       QByteArray(reinterpret_cast<const char*>(heights.data()), 2 * std::ssize(heights)));
        runInShell(m_inputs, R"(
            mkdir props parts scans
            tessera subdivide cube.obj --level 0 --unwrap -o crate.glb
            cp crate.glb props
            tessera subdivide cube.obj --level 0 --scale 20 -o part.stl
            tessera subdivide cube.obj --level 1 --scheme catmull-clark -o cage.obj
            tessera sphere --level 4 --radius 20 -o ball.stl
            tessera sphere --level 2 -o low.glb
            tessera sphere --level 4 -o high.obj
            tessera planet --preset toy --resolution 16 -o scan.obj
            tessera planet --preset toy --size 64x32 -o bricks.png
            tessera planet --preset toy --size 64x32 --map color -o sketch.png
            tessera subdivide high.obj --level 0 -o scan.glb
            copy() { from=$1; shift; for to; do cp "$from" "$to"; done; }
            copy bricks.png logo.png knurl.png
            copy cube.obj rock.obj room.obj
            copy part.stl smooth.stl parts
            cp crate.glb wall.glb
            cp ball.stl grip.stl
            cp scan.obj scans
            cp body.smd gun.smd
            cp wave.smd fire.smd
            gdal_translate -q sketch.png earth.jpg
            gdal_translate -q -ot Int16 -scale 0 65535 -4000 4000 -a_srs EPSG:4326 -a_ullr -180 90 180 -90 bricks.png globe.tif
        )");
    }

    void everyCommandWorks_data()
    {
        QTest::addColumn<QStringList>("commands");
        QFileInfoList pages = QDir(TESSERA_SOURCE_DIR "/docs").entryInfoList({"*.md"});
        pages << QFileInfo(TESSERA_SOURCE_DIR "/README.md");
        qsizetype count = 0;
        for (const QFileInfo& page : pages) {
            const QStringList commands = commandsOf(page.filePath());
            count += commands.size();
            if (!commands.empty())
                QTest::newRow(qPrintable(page.fileName())) << commands;
        }
        QVERIFY(count > 40);
    }

    void everyCommandWorks()
    {
        QFETCH(QStringList, commands);
        const Sandbox sandbox;
        runInShell(sandbox, "cp -r '" + m_inputs.path(".") + "'/. .");
        for (const QString& command : commands)
            runInShell(sandbox, "tessera " + command);
    }
};

TESSERA_TEST(ManualTest)
#include "manual_test.moc"
