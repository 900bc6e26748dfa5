#include "support/check.h"
#include "support/command_line.h"
#include "support/guard_tree.h"
#include "support/mesh_checks.h"

#include <tessera/inspect.h>
#include <tessera/pose.h>

using namespace tessera;
using namespace tessera::test;

/// Reading and writing scripts and flexes. What refining does to them is in cli/engines.
class QcTest : public QObject {
    Q_OBJECT

    static QStringList clipNames(const Model& model)
    {
        QStringList names;
        for (const Clip& clip : model.clips)
            names << QString::fromStdString(clip.name);
        return names;
    }

    /// By the position in the file, which is Z-up.
    static glm::vec3 moveAt(const Mesh& mesh, std::size_t target, const glm::vec3& place)
    {
        const auto vertex = std::ranges::find(mesh.positions, glm::vec3(place.x, place.z, -place.y));
        const float* move =
            &mesh.morphTargets.at(target).find(attribute::position)->values[3 * (vertex - mesh.positions.begin())];
        return {move[0], -move[2], move[1]};
    }

private slots:
    void aScriptIsOneModel()
    {
        const ReadResult read = readModel(dataFile("guard/guard.qc").toStdString());
        const Model& model = read.model;
        QCOMPARE(read.inputs.size(), 6U);
        QCOMPARE(model.skins.at(0).joints.size(), 2U);
        QCOMPARE(summarize(model).triangles, 42U);
        QCOMPARE(clipNames(model), QStringList({"idle", "wave", "end"}));
        VERIFY_NEAR(duration(model.clips[1]), 2.0 / 10, 1e-6);
        VERIFY_NEAR(duration(model.clips[2]), 1.0 / 5, 1e-6);
        QCOMPARE(poseAt(model, 2, 0).world, poseAt(model, 1, 0.1F).world);
        QCOMPARE(usualEngine(model), Engine::Source);

        const std::vector<BodyGroup> groups = bodyGroups(model);
        QCOMPARE(groups.size(), 1U);
        QCOMPARE(groups[0].choices[0].name, "hat");
        QCOMPARE(groups[0].choices[1].node, -1);
        QCOMPARE(chooseBodies(groups, std::vector<std::string>{"HATS=Blank"})[0], 1U);
        VERIFY_CONTAINS(thrown<OptionError>([&] { return chooseBodies(groups, std::vector<std::string>{"hats=2"}); }),
                        "hat");
    }

    void everySpellingMeansTheSame_data()
    {
        QTest::addColumn<QByteArray>("script");
        const auto row = [](const char* name, const QByteArray& script) { QTest::newRow(name) << script; };
        row("bare", "$body b meshes/body\n$sequence wave anims/wave fps 10");
        row("Crowbar",
            "// Created by Crowbar\r\n$BodyGroup \"b\"\r\n{\r\n\tstudio \"Meshes\\BODY.smd\"\r\n}\r\n"
            "$Sequence \"wave\" {\r\n\t\"anims\\wave.smd\"\r\n\tactivity \"ACT_IDLE\" 1\r\n\tfps 10\r\n}\r\n");
        row("mark and bare CR", "\xef\xbb\xbf$body b meshes/body // x\r$sequence wave anims/wave fps 10\r");
        row("cd", "$cd \".\\meshes\"\n$body b body\n$sequence wave ..\\anims\\wave fps 10");
        row("pushd", "$pushd meshes\n$body b body\n$popd\n$sequence wave anims/wave fps 10");
        row("another machine", "$cd \"C:\\Users\\me\\meshes\"\n$body b body\n$sequence wave ../anims/wave fps 10");
        row("variables", "$definevariable F meshes\n$body b \"$f$/body\"\n$sequence wave anims/wave fps 10");
        row("animation", "$body b meshes/body\n$animation a anims/wave fps 10\n$sequence wave a");
        row("append", "$body b meshes/body /* $body c\n none */\n$sequence wave anims/wave\n$append wave fps 10");
    }

    void everySpellingMeansTheSame()
    {
        QFETCH(QByteArray, script);
        const Sandbox box;
        box.write("meshes/body.smd", guardFile("body.smd"));
        box.write("anims/Wave.SMD", guardFile("wave.smd"));
        const Model model = readModel(box.write("a.qc", script).toStdString()).model;
        const Model alone = readModel(box.path("meshes/body.smd").toStdString(),
                                      {.animations = {box.path("anims").toStdString()}, .fps = 10})
                                .model;
        QCOMPARE(clipNames(model), QStringList{"wave"});
        const Mesh expected = posed(alone, poseAt(alone, 0, 0.15)).shapes[0].primitives[0].mesh;
        QVERIFY(posed(model, poseAt(model, 0, 0.15)).shapes[0].primitives[0].mesh.positions == expected.positions);
    }

    void aFaultGetsOneLineWithItsPlace_data()
    {
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("cause");
        const auto row = [](const QByteArray& script, const char* place, const char* cause) {
            QTest::newRow(cause) << "$body b body\n" + script << place << cause;
        };
        row("$include loop.qci", "loop.qci:2: ", "included in itself");
        row("\n$sequence run \"run\"", "a.qc:3: ", "'run.smd' is missing");
        row("$include gone.qci", "a.qc:2: ", "'gone.qci' is missing");
        row("$include secret.txt", "a.qc:2: ", "no QC script");
        row("$body c head.dmx", "a.qc:2: ", "is no SMD");
        row("$bodygroup c\n{\nstudio body", "a.qc:3: ", "never closed");
        row("$sequence\xc2\xa0idle body", "a.qc:2: ", "no-break space");
        row("$scale big", "a.qc:2: ", "expected a scale");
        row("$definemacro m \\\\\n$m\n$m", "a.qc:3: ", "uses itself");
        row("$collisionmodel secret.txt", "secret.txt:1: ", "version");
    }

    void aFaultGetsOneLineWithItsPlace()
    {
        QFETCH(QByteArray, script);
        QFETCH(QString, place);
        QFETCH(QString, cause);
        const Sandbox box;
        box.write("body.smd", guardFile("body.smd"));
        box.write("loop.qci", "$scale 1\n$include LOOP.qci\n");
        box.write("secret.txt", "a diary\n");
        const QString message = thrown<FileError>([&] { return readModel(box.write("a.qc", script).toStdString()); });
        VERIFY_CONTAINS(message, place);
        VERIFY_CONTAINS(message, cause);
        QVERIFY(!message.contains('\n'));
    }

    void anUneditedTreeIsCopiedByteForByte()
    {
        const Sandbox box;
        const ReadResult read = readModel(dataFile("guard/guard.qc").toStdString());
        QCOMPARE(writeModel(read.model, box.path("guard.qc").toStdString()).files.size(), read.inputs.size());
        for (const QString& name : box.files())
            QCOMPARE(box.read(name), guardFile(name));
    }

    void filesFromOutsideAreNamedOrRefusedAndStayInTheOutput()
    {
        const Sandbox box;
        box.write("src/shared/body.smd", guardFile("body.smd"));
        const std::string script = box.write("src/guard/a.qc", "$body b ../shared/body\n").toStdString();
        VERIFY_CONTAINS(thrown<OutsideFolderError>([&] { return readModel(script); }), "a.qc:1");
        const ReadResult read = readModel(script, {.texturePaths = {box.path("src/shared").toStdString()}});

        QDir().mkdir(box.path("hd"));
        const WriteReport written = writeModel(read.model, box.path("hd/a.qc").toStdString());
        QCOMPARE(written.files.at(0), box.path("hd/guard/a.qc").toStdString());
        QCOMPARE(box.read("hd/shared/body.smd"), guardFile("body.smd"));
        QCOMPARE(QDir(box.path("")).entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList({"hd", "src"}));
    }

    void whatOnlyTheCompilerReadsIsCopiedToo()
    {
        const Sandbox box;
        box.write("src/body.smd", guardFile("body.smd"));
        box.write("src/arms.vrd", "<helper> elbow arm arm hand\r\n");
        box.write("src/notes.txt", "mine");
        const QString script =
            box.write("src/a.qc", "$body b body\n$proceduralbones arms.vrd\n$proceduralbones notes.txt\n");
        const ReadResult read = readModel(script.toStdString());
        VERIFY_CONTAINS(read.warnings.at(0).text().c_str(), "there is no .vrd file 'notes.txt'");
        QDir().mkdir(box.path("hd"));
        writeModel(read.model, box.path("hd/a.qc").toStdString());
        QCOMPARE(box.read("hd/arms.vrd"), box.read("src/arms.vrd"));
        QVERIFY(!QFile::exists(box.path("hd/notes.txt")));
    }

    void aTreeIsNeverWrittenOverItself()
    {
        const Sandbox box;
        copyGuard(box, "");
        Model model = readModel(box.path("guard.qc").toStdString()).model;
        model.shapes[0].primitives[0].mesh.positions[0].x += 1;
        for (const char* name : {"guard.qc", "other.qc"})
            QVERIFY(!thrown<Error>([&] { return writeModel(model, box.path(name).toStdString()); }).isEmpty());
        for (const QString& name : box.files())
            QCOMPARE(box.read(name), guardFile(name));
    }

    /// The file's vertices are in another order than the reference's, and it has one for both sides of the seam.
    void noFileOfAScriptIsReplacedByAConversion()
    {
        const Sandbox box;
        copyGuard(box, "");
        const Model model = readModel(box.path("guard.qc").toStdString()).model;
        VERIFY_CONTAINS(thrown<FileError>([&] { return writeModel(model, box.path("wave.smd").toStdString()); }),
                        "part of the input");
        QCOMPARE(box.read("wave.smd"), guardFile("wave.smd"));
    }

    void anOriginMovesOnlyTheSequencesAfterIt()
    {
        const Sandbox box;
        copyGuard(box, "");
        const Model model =
            readModel(
                box.write("a.qc", "$body b body\n$sequence a body\n$origin 0 0 100\n$sequence b body\n").toStdString())
                .model;
        const auto heightIn = [&](int clip) {
            return posed(model, poseAt(model, clip)).shapes[0].primitives[0].mesh.positions[0].y;
        };
        VERIFY_NEAR(heightIn(0) - heightIn(1), 100.0F, 1e-3);
        VERIFY_BELOW(std::abs(heightIn(0)), 50);
    }

    void aMeshThatIsUsedBothWaysRoundGetsAWarning()
    {
        const Sandbox box;
        copyGuard(box, "");
        const ReadResult read =
            readModel(box.write("a.qc", "$bodygroup g\n{\nstudio hat\nstudio hat reverse\n}\n").toStdString());
        QVERIFY(std::ranges::any_of(read.warnings, [](const std::string& line) {
            return line.find("on line 4, this mesh is used both") != line.npos;
        }));
    }

    void flexesAreMatchedByPosition()
    {
        const Model model = readModel(dataFile("guard/guard.qc").toStdString()).model;
        const Mesh& mesh = model.shapes[0].primitives[0].mesh;
        QCOMPARE(mesh.morphTargets.size(), 2U);
        QCOMPARE(mesh.morphTargets[0].name, "poke");
        QCOMPARE(moveAt(mesh, 0, {8, 0, 20}), glm::vec3(2, 0, 0));
        QCOMPARE(moveAt(mesh, 0, {8, 0, 10}), glm::vec3(0));
        QCOMPARE(moveAt(mesh, 1, {-8, 0, 10}), glm::vec3(-2, 0, 0));
        QCOMPARE(std::ranges::count(mesh.morphTargets[0].find(attribute::position)->values, 2.0F), 2);
    }

    void atOnePositionTheNearestNormalDecides()
    {
        const Sandbox box;
        const QString flexes = box.write("a.vta", "version 1\nvertexanimation\ntime 0\n0 8 0 0 0 0 1\n1 8 0 0 1 0 0\n"
                                                  "time 1\n0 8 0 5 0 0 1\n1 8 3 0 1 0 0\nend\n");
        const Model model =
            readModel(dataFile("guard/body.smd").toStdString(), {.flexes = {flexes.toStdString()}}).model;
        QCOMPARE(moveAt(model.shapes[0].primitives[0].mesh, 0, {8, 0, 0}), glm::vec3(0, 3, 0));
    }

    void morphTargetsGoThroughGltfAndBackToFlexes()
    {
        const Sandbox box;
        writeModel(readModel(dataFile("guard/guard.qc").toStdString()).model, box.path("a.glb").toStdString());
        writeModel(readModel(box.path("a.glb").toStdString()).model, box.path("b.smd").toStdString());
        const Model model = readModel(box.path("b.qc").toStdString()).model;
        QCOMPARE(clipNames(model), QStringList({"idle", "wave", "end"}));
        const Mesh& mesh = model.shapes[0].primitives[0].mesh;
        QCOMPARE(mesh.morphTargets.at(1).name, "breathe");
        VERIFY_NEAR(moveAt(mesh, 1, {-8, 0, 10}), glm::vec3(-2, 0, 0), 1e-4);
    }

    void namesThatACompilerWouldMergeOrCutAreChanged_data()
    {
        QTest::addColumn<Engine>("engine");
        QTest::newRow("Source") << Engine::Source;
        QTest::newRow("GoldSrc") << Engine::GoldSrc;
    }

    void namesThatACompilerWouldMergeOrCutAreChanged()
    {
        QFETCH(Engine, engine);
        const Sandbox box;
        Model model = readModel(dataFile("guard/guard.qc").toStdString()).model;
        model.source.reset();
        model.materials[0] = {.name = "Material.001", .color = {1, 0, 0, 1}};
        model.materials[1] = {.name = "Material.002", .color = {0, 0, 1, 1}};
        const std::string longName(140, 'x');
        model.nodes[0].name = longName + "1";
        model.nodes[1].name = longName + "2";
        const WriteReport written = writeModel(model, box.path("a.qc").toStdString(), {.engine = engine});
        QString warnings;
        for (const std::string& warning : written.warnings)
            warnings += QString::fromStdString(warning);
        for (const char* name : {"Material.001", "Material.002", "xxx1", "xxx2"})
            VERIFY_CONTAINS(warnings, name);

        const ReadResult read = readModel(box.path("a.qc").toStdString());
        QCOMPARE(usualEngine(read.model), engine);
        QCOMPARE(read.missingTextures.size(), 0U);
        QCOMPARE(baseImagesOf(read.model).size(), 2U);
        QVERIFY(read.model.nodes[0].name != read.model.nodes[1].name);
        VERIFY_BELOW(read.model.nodes[0].name.size(), engine == Engine::GoldSrc ? 32 : 128);
        for (const Material& material : read.model.materials)
            QCOMPARE(std::ranges::count(material.name, '.'), engine == Engine::GoldSrc ? 1 : 0);
        if (engine == Engine::GoldSrc) {
            // The bits of a pixel, and then the colour of the first pixel in the palette.
            const QByteArray bitmap = box.read(QString::fromStdString(read.model.materials[0].name));
            QCOMPARE(bitmap.mid(28, 2), QByteArray("\x08\0", 2));
            QCOMPARE(bitmap.mid(54 + 4 * std::uint8_t(bitmap[54 + 1024]), 3), QByteArray("\0\0\xff", 3));
        }
    }

    void anEditedScriptIsNotReplaced()
    {
        const Sandbox box;
        box.write("a.qc", "// mine");
        const WriteReport written =
            writeModel(readModel(dataFile("hard-cube.obj").toStdString()).model, box.path("a.smd").toStdString());
        QCOMPARE(box.read("a.qc"), "// mine");
        VERIFY_CONTAINS(written.warnings.back().text().c_str(), "a.qc is there already");
    }
};

TESSERA_TEST(QcTest)
#include "qc_test.moc"
