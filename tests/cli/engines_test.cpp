#include "support/check.h"
#include "support/guard_tree.h"
#include "support/surface_distance.h"

#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/subdivide.h>

#include <QJsonArray>

#include <set>

using namespace tessera;
using namespace tessera::test;

class EnginesTest : public QObject {
    Q_OBJECT

    Sandbox m_box;

    [[nodiscard]] Model read(const QString& name) const { return readModel(m_box.path(name).toStdString()).model; }

    [[nodiscard]] QJsonObject reportOf(const QString& arguments) const
    {
        return m_box.run("subdivide --json " + arguments).json()["results"].toArray()[0].toObject();
    }

    /// From the text, as GoldSrc's compiler counts: by bone, and by position cut to hundredths.
    [[nodiscard]] std::size_t countGoldSrcVertices(const QString& name) const
    {
        std::set<std::array<int, 4>> vertices;
        for (const QByteArray& line : m_box.read(name).split('\n')) {
            const QList<QByteArray> words = line.trimmed().split(' ');
            if (words.size() == 9)
                vertices.insert({words[0].toInt(), int(words[1].toFloat() * 100), int(words[2].toFloat() * 100),
                                 int(words[3].toFloat() * 100)});
        }
        return vertices.size();
    }

    static Mesh flexed(const Model& model, std::size_t target)
    {
        Deformation deformation{.morphWeights = {0, 0}};
        deformation.morphWeights[target] = 1;
        return deformed(model.shapes[0].primitives[0].mesh, deformation);
    }

private slots:
    void initTestCase()
    {
        copyGuard(m_box, "source/");
        copyGuard(m_box, "gold/");
        m_box.write("gold/guard.qc", "$cdtexture .\n$body b body\n$include parts.qci\n$sequence wave wave\n");
    }

    void onlyReferencesAndTheirFlexesChange()
    {
        const Outcome outcome = m_box.run("subdivide source/guard.qc --scheme curved --level 2 -o hd/");
        QCOMPARE(outcome.status, 0);
        for (const char* name : {"parts.qci", "wave.smd"})
            QCOMPARE(m_box.read(QString("hd/") + name), guardFile(name));
        // The collision mesh and the lower level of detail were references too.
        QCOMPARE(m_box.read("hd/body_coarse.smd"), guardFile("body.smd"));
        QCOMPARE(m_box.read("hd/hat_coarse.smd"), guardFile("hat.smd"));
        QCOMPARE(m_box.read("hd/guard.qc"),
                 guardFile("guard.qc")
                     .replace("$collisionmodel \"body.smd\"", "$collisionmodel \"body_coarse.smd\"")
                     .replace("\"body\" \"hat\"", "\"body\" \"hat_coarse.smd\""));
        QCOMPARE(summarize(read("hd/guard.qc")).triangles, 42U * 16);
        // The hat and the tube have different normals at the rim. Only the tube's foot is open.
        QCOMPARE(m_box.run("info hd/guard.qc --json").json()["open_edges"], 6 * 4);
        for (const QString& name : QDir(m_box.path("source")).entryList(QDir::Files))
            QCOMPARE(m_box.read("source/" + name), guardFile(name));
    }

    void eachFlexIsTheFlexedInputRefined()
    {
        QCOMPARE(m_box.run("subdivide source/body.smd --flex source/face.vta --scheme curved -o lone.smd").status, 0);
        const Model result =
            readModel(m_box.path("lone.smd").toStdString(), {.flexes = {m_box.path("lone.vta").toStdString()}}).model;
        const Model input = read("source/guard.qc");
        for (std::size_t target = 0; target < 2; ++target) {
            const Mesh expected = subdivide(flexed(input, target), {.scheme = Scheme::Curved});
            VERIFY_BELOW(furthestFromAny(flexed(result, target).positions, expected.positions), 1e-3);
        }
    }

    void fittingFillsEachSubModelAndNoMore()
    {
        const QJsonObject report = reportOf("gold/guard.qc --scheme curved --fit-limits -o fit/");
        QCOMPARE(report["stopped_by"], "engine_limits");
        QCOMPARE(report["sub_models"].toArray().size(), 2);
        const std::size_t most = std::max(countGoldSrcVertices("fit/body.smd"), countGoldSrcVertices("fit/hat.smd"));
        VERIFY_AT_MOST(most, 2048);
        VERIFY_BELOW(1900, most);
        VERIFY_CONTAINS(m_box.run("subdivide gold/guard.qc --level 4 -o over/").err, "GoldSrc's limit of 2,048");
    }

    void edgesBetweenBonesStayWhole_data()
    {
        QTest::addColumn<QString>("flags");
        for (const char* flags : {"--fit-limits", "--budget 900", "--max-error 0.05"})
            QTest::newRow(flags) << flags;
    }

    void edgesBetweenBonesStayWhole()
    {
        QFETCH(QString, flags);
        const Outcome outcome = m_box.run("subdivide gold/guard.qc --scheme curved -o rigid/ " + flags);
        const Model input = read("gold/guard.qc");
        const Model result = read("rigid/guard.qc");
        VERIFY_BELOW(3 * 42, summarize(result).triangles);
        VERIFY_AT_MOST(furthestVertex(result, input, 0, 1), 1.5 * furthestVertex(result, input));
        for (const glm::vec3& position : result.shapes[0].primitives[0].mesh.positions)
            QVERIFY(position.y < 11 || position.y > 19);
        QCOMPARE(outcome.err.contains("between two bones"), flags.contains("--max-error"));
    }

    void aLevelIsExactAndNamesWhatKeepsJointsWhole()
    {
        const Outcome outcome = m_box.run("subdivide gold/guard.qc --level 1 --json");
        QCOMPARE(outcome.json()["triangles"], 4 * 42);
        const QString warnings = m_box.run("subdivide gold/guard.qc --level 1 -o level/").err;
        for (const char* flag : {"--fit-limits", "--budget", "--max-error"})
            VERIFY_CONTAINS(warnings, flag);
        VERIFY_BELOW(1, outcome.json()["pose_error"].toDouble());
    }

    void weightsThatSourceDropsAreDroppedAndCounted()
    {
        const QJsonObject report = reportOf("source/guard.qc --level 5 -o small/");
        VERIFY_BELOW(0.05, report["pose_error"].toDouble());
        const Model result = read("small/guard.qc");
        for (const Influence& influence : result.shapes[0].primitives[0].mesh.influences)
            QVERIFY(influence.weight == 0 || influence.weight >= 0.05F);
        VERIFY_CONTAINS(m_box.run("subdivide source/guard.qc --max-influences 4 -o small/").err, "above Source's 3");
        QVERIFY(!m_box.run("subdivide gold/body.smd -o still.smd").out.contains("pose error"));
    }

    void aBodyIsChosenForOtherFormats()
    {
        QCOMPARE(m_box.run("subdivide source/guard.qc --level 0 -o all.glb").status, 0);
        QCOMPARE(summarize(read("all.glb")).triangles, 42U);
        QCOMPARE(m_box.run("subdivide source/guard.qc --level 0 --body hats=blank -o bare.glb").status, 0);
        QCOMPARE(summarize(read("bare.glb")).triangles, 36U);
        QCOMPARE(m_box.run("subdivide source/guard.qc --body caps=1 -o none.glb").status, 2);
    }

    void aConversionForGoldSrcIsCountedAtItsScaleAndKeepsItsChrome()
    {
        Model model = read("source/guard.qc");
        model.source = nullptr;
        model.materials[0].name = "Chrome1.bmp";
        writeModel(model, m_box.path("small.glb").toStdString(), {.scale = 0.001});
        const QJsonObject report =
            m_box.run("subdivide small.glb --json --target goldsrc --level 3 --scale 1000 -o large.smd").json();
        const QJsonObject unscaled =
            m_box.run("subdivide source/guard.qc --json --target goldsrc --level 3 -o same.smd").json();
        VERIFY_NEAR(report["sub_models"][0]["count"].toDouble() / unscaled["sub_models"][0]["count"].toDouble(), 1.0,
                    0.02);
        VERIFY_CONTAINS(m_box.read("large.smd"), "Chrome1.bmp");
    }

    void aSequenceThatGoldSrcCannotStoreGetsAWarning()
    {
        QCOMPARE(m_box.run("subdivide source/guard.qc --level 0 -o moving.glb").status, 0);
        Model model = read("moving.glb");
        model.clips = {{"spin",
                        {{.node = model.skins[0].joints[0],
                          .property = Channel::Property::Translation,
                          .times = {0, 20},
                          .values = {0, 0, 0, 900, 900, 900}}}}};
        const auto isTooLarge = [&](double fps) {
            const WriteReport report =
                writeModel(model, m_box.path("long.smd").toStdString(), {.fps = fps, .engine = Engine::GoldSrc});
            return std::ranges::any_of(report.warnings, [](const std::string& line) {
                return line.find("refuses more than 64") != line.npos;
            });
        };
        QVERIFY(isTooLarge(600) && !isTooLarge(500));
    }

    void aScriptInAFolderIsNotPassedOverSilently()
    {
        VERIFY_CONTAINS(m_box.run("subdivide gold --level 0").err, "guard.qc is passed over");
    }

    void fittingNeedsAnEngine()
    {
        VERIFY_CONTAINS(m_box.run("subdivide " + dataFile("hard-cube.obj") + " --fit-limits -o a.glb").err, "--target");
    }
};

TESSERA_TEST(EnginesTest)
#include "engines_test.moc"
