#include "support/check.h"
#include "support/command_line.h"
#include "support/random_mesh.h"

#include <tessera/compare.h>
#include <tessera/formats.h>
#include <tessera/inspect.h>

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace tessera;
using namespace tessera::test;

class LodCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QJsonObject reportOf(const QString& command) const
    {
        return m_sandbox.run(command + " --json").json();
    }
    [[nodiscard]] Model read(const QString& name) const { return readModel(m_sandbox.path(name).toStdString()).model; }

    Sandbox m_sandbox;

private slots:
    void initTestCase()
    {
        QCOMPARE(m_sandbox.run("sphere --level 4 -o ball.glb").status, 0);
        // Its mesh is skinned and morphed, and a second one rides on a bone that moves.
        Model figure = randomModel(1);
        figure.shapes.push_back({"stone", {{lumpyBall(3, 2)}}});
        figure.nodes[figure.skins[0].joints.back()].shape = 1;
        writeModel(figure, m_sandbox.path("figure.glb").toStdString());
    }

    void errorsGrowEvenlyAndGiveTheSizesToSwitchAt()
    {
        const QJsonArray levels = reportOf("lod ball.glb --fast --pixel-error 2").value("lods").toArray();
        QCOMPARE(levels.size(), 4);
        QCOMPARE(levels[0]["triangles"], 2048);
        QVERIFY(levels[0]["screen_height"].isNull());
        const auto errorOf = [&](int level) { return levels[level]["max_error"].toDouble(); };
        VERIFY_NEAR(errorOf(2) / errorOf(1) / (errorOf(3) / errorOf(2)), 1.1, 0.5);
        for (int level = 1; level < 4; ++level)
            VERIFY_NEAR(levels[level]["screen_height"].toDouble() * errorOf(level), 2.0 * 2, 1e-3);
    }

    void bothLayoutsAreReadBackWithTheirErrors()
    {
        for (const char* layout : {"msft", "nodes"}) {
            const QJsonArray levels =
                reportOf(QString("lod figure.glb --fast --budget 200%,100%,50% --force -o chain.glb --lod-layout ") +
                         layout)
                    .value("lods")
                    .toArray();
            QCOMPARE(m_sandbox.run("subdivide chain.glb --level 0 --scale 1 --force -o copy.glb").status, 0);
            const Model chain = read("copy.glb");
            QCOMPARE(countLevels(chain), 3);
            QCOMPARE(chain.skins.size(), 1U);
            QCOMPARE(compare(chain, atLevel(chain, 0)).posed.max, 0);
            for (int level = 1; level < 3; ++level) {
                const double reported = levels[level]["max_error"].toDouble();
                QCOMPARE(summarize(atLevel(chain, level)).triangles, std::uint64_t(levels[level]["triangles"].toInt()));
                VERIFY_NEAR(compare(atLevel(chain, 0), atLevel(chain, level)).posed.max, reported, 0.02 * reported);
            }
            QCOMPARE(reportOf("info chain.glb").value("lods")[2]["triangles"], levels[2]["triangles"]);
        }
    }

    void aViewerWithoutTheExtensionSeesTheFinestAlone()
    {
        const QJsonArray levels =
            reportOf("lod ball.glb --fast --budget 500,100 --bake 32 -o chain.gltf").value("lods").toArray();
        const QJsonDocument file = QJsonDocument::fromJson(m_sandbox.read("chain.gltf"));
        QCOMPARE(file["scenes"][0]["nodes"], QJsonArray{0});
        QCOMPARE(file["nodes"][0]["extensions"]["MSFT_lod"]["ids"], QJsonArray{1});
        QCOMPARE(file["extensionsUsed"], QJsonArray{"MSFT_lod"});
        QCOMPARE(file["images"].toArray().size(), 1);
        VERIFY_NEAR(std::sqrt(file["nodes"][0]["extras"]["MSFT_screencoverage"][0].toDouble() * 1920 * 1080),
                    levels[1]["screen_height"].toDouble(), 2);
    }

    void aChainOfAChainStartsFromItsFinest()
    {
        QCOMPARE(m_sandbox.run("lod ball.glb --fast --lod-layout nodes -o first.glb").status, 0);
        QCOMPARE(reportOf("lod first.glb --fast --budget 100%,25% -o second.glb").value("lods")[1]["triangles"], 512);
        QCOMPARE(summarize(read("second.glb")).triangles, 2560U);
    }

    void aRecipeServesABatchUnlessAModelHasItsOwn()
    {
        const auto scene = [](const QByteArray& settings) {
            return R"({"version": 3, "scene": "mesh", "settings": {)" + settings + "}}";
        };
        m_sandbox.write("game.tessera",
                        scene(R"("model": "gone.glb", "budget": [100, 40], "fast": true, "clip": "walk")"));
        m_sandbox.write("props/b.tessera", scene(R"("budget": [60, 20])"));
        for (const char* name : {"a", "b"})
            QCOMPARE(m_sandbox.run(QString("sphere --level 2 -o props/%1.glb").arg(name)).status, 0);
        const QJsonObject report = reportOf("lod props --recipe game.tessera");
        QCOMPARE(report["warnings"], QJsonArray());
        QCOMPARE(report["results"][0]["lods"][1]["triangles"], 40);
        QCOMPARE(report["results"][1]["lods"][1]["triangles"], 20);
        QCOMPARE(reportOf("lod props/b.glb --recipe game.tessera --budget 80,30").value("triangles"), 80);
        m_sandbox.write("round.tessera", R"({"version": 3, "scene": "sphere", "settings": {}})");
        VERIFY_CONTAINS(m_sandbox.run("simplify ball.glb --recipe round.tessera").err, "must be a saved Mesh scene");
    }

    void missingTexturesAreNamed()
    {
        QCOMPARE(m_sandbox.run("subdivide ball.glb --level 0 -o bare.smd").status, 0);
        const QJsonArray missing = reportOf("simplify bare.smd --fast").value("missing_textures").toArray();
        QVERIFY(!missing.isEmpty());
        QCOMPARE(reportOf("lod bare.smd --fast --levels 2").value("missing_textures").toArray(), missing);
        VERIFY_CONTAINS(m_sandbox.run("lod bare.smd --fast --levels 2 -o bare.glb").out, "No texture was found");
    }

    void otherFormatsGetAFileForEachLevel()
    {
        QCOMPARE(reportOf("lod ball.glb --fast --levels 2 -o ball.obj").value("lods")[1]["file"], "ball_LOD1.obj");
        VERIFY_CONTAINS(m_sandbox.run("lod ball.glb --lod-layout msft -o ball.stl").err, "cannot hold several levels");
        VERIFY_CONTAINS(m_sandbox.run("lod ball.glb --budget 9,8,7,6,5,4,3,2,1").err, "from 2 to 8 levels");
    }

    void aContactSheetShowsWhatCannotBeReadBack()
    {
        // The middle of each picture, of which the first is the input.
        const auto tilesOf = [&](const QString& command) {
            const Outcome outcome = m_sandbox.run(command + " --fast --force --contact-sheet sheet.png");
            const QImage sheet(m_sandbox.path("sheet.png"));
            QList<QImage> tiles;
            for (int left = 14; outcome.status == 0 && left + 220 < sheet.width(); left += 220)
                tiles << sheet.copy(left, 40, 220, 210);
            return tiles;
        };
        const QList<QImage> script = tilesOf("lod ball.glb --budget 100%,20 -o sheet.qc");
        QCOMPARE(script.size(), 3);
        QVERIFY(script[1] != script[2]);
        m_sandbox.write("same.glb", m_sandbox.read("ball.glb"));
        QCOMPARE(tilesOf("simplify same.glb --budget 20 -o same.glb").value(0), script[0]);
    }

    void theUsualBudgetsAllowForWhatMustStay()
    {
        const QJsonArray levels = reportOf("lod ball.glb --fast --facing 0,1,0,60").value("lods").toArray();
        QCOMPARE(levels.size(), 4);
        VERIFY_BELOW(1400, levels[3]["triangles"].toInt());
        VERIFY_BELOW(levels[3]["triangles"].toInt(), levels[1]["triangles"].toInt());
    }

    void oneBudgetIsTheFinestLevel()
    {
        const QJsonArray levels = reportOf("lod ball.glb --fast --budget 50% --levels 3").value("lods").toArray();
        QCOMPARE(levels.size(), 3);
        QCOMPARE(levels[0]["triangles"], 1024);
    }

    void aSourceScriptGetsLodBlocksInPlaceOfItsOwn()
    {
        const QJsonArray levels =
            reportOf("lod ball.glb --fast --levels 3 --scale 40 --pixel-error 2 -o ball.qc").value("lods").toArray();
        const auto switchesIn = [&](const QString& script) {
            QList<double> found;
            for (const QRegularExpressionMatch& match :
                 QRegularExpression("\n\\$lod (\\S+)").globalMatch(QString(m_sandbox.read(script))))
                found << match.captured(1).toDouble();
            return found;
        };
        const QList<double> switches = switchesIn("ball.qc");
        QCOMPARE(switches.size(), 2);
        for (int level = 1; level < 3; ++level) {
            // At that number, one unit covers 50 / number pixels.
            VERIFY_NEAR(40 * levels[level]["max_error"].toDouble() * 50 / switches[level - 1], 2.0, 1e-3);
            VERIFY_NEAR(compare(read("ball.smd"), read(QString("ball_LOD%1.smd").arg(level))).rest.max,
                        40 * levels[level]["max_error"].toDouble(), 1e-2);
        }
        m_sandbox.write("ball.qc", m_sandbox.read("ball.qc") + "$shadowlod { replacemodel ball.smd ball_LOD2.smd }");
        QCOMPARE(m_sandbox.run("lod ball.qc --fast --levels 2 -o again/").status, 0);
        QCOMPARE(switchesIn("again/ball.qc").size(), 1);
        VERIFY_CONTAINS(QString(m_sandbox.read("again/ball.qc")).section("$shadowlod", 0, 0), "// $lod");
        QCOMPARE(m_sandbox.run("info again/ball.qc").status, 0);
        VERIFY_CONTAINS(m_sandbox.read("again/ball.qc"), "ball_LOD1_2.smd");
        VERIFY_CONTAINS(m_sandbox.run("lod ball.glb --fast --levels 2 --target goldsrc -o old.qc").err,
                        "GoldSrc has no levels");
    }

    void everyChoiceOfABodyGroupGetsLevelsAndCountsInTheError()
    {
        QCOMPARE(m_sandbox.run("sphere --level 3 -o small.smd").status, 0);
        QCOMPARE(m_sandbox.run("sphere --level 3 --radius 10 -o large.smd").status, 0);
        m_sandbox.write("two.qc", "$modelname two.mdl\n$cdmaterials m\n$bodygroup b {\nstudio large.smd\nstudio "
                                  "small.smd\n}\n$sequence idle small.smd");
        const QJsonValue coarse = reportOf("lod two.qc --fast --levels 2 -o two/").value("results")[0]["lods"][1];
        VERIFY_NEAR(coarse["max_error"].toDouble(), compare(read("small.smd"), read("two/small_LOD1.smd")).rest.max,
                    2e-3);
        QCOMPARE(m_sandbox.read("two/two.qc").count("replacemodel"), 2);
    }
};

TESSERA_TEST(LodCommandTest)
#include "lod_test.moc"
