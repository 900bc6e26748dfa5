#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/random_edit.h"
#include "support/random_mesh.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>
#include <tessera/pose.h>

using namespace tessera;
using namespace tessera::test;

/// The OBJ and SMD writers honour edits to a model that was read, and keep the rest of its file.
class TextEditsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
    QString m_warnings;

    Model readObj()
    {
        const Model images = readModel(dataFile("stage-set.gltf").toStdString()).model;
        m_sandbox.write("oak.png", QByteArray::fromStdString(baseImagesOf(images)[0].bytes));
        m_sandbox.write("grain.png", QByteArray::fromStdString(baseImagesOf(images)[1].bytes));
        m_sandbox.write("in.mtl",
                        "newmtl steel\nKd 0.5 0.5 0.5\nNi 2.5\n"
                        "newmtl wood\nKd 1 1 1\nTr 0\nKe 0 0 0.125\nmap_Kd -blendu off oak.png\nbump grain.png\n");
        const QString obj = m_sandbox.write("in.obj", "mtllib in.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                                      "o axe\ng blade\nusemtl steel\nf 1 2 3\n"
                                                      "g handle\ns 4\nusemtl wood\nf 1/1 3/1 2/1\n");
        return readModel(obj.toStdString()).model;
    }

    static Model readSmd(const QString& reference = dataFile("awkward-names.smd"),
                         const QString& animation = dataFile("awkward-names-wave.smd"))
    {
        return readModel(reference.toStdString(), {.animations = {animation.toStdString()}}).model;
    }

    /// Returns the names of the files.
    QStringList write(const Model& model, const QString& name)
    {
        const WriteReport report = writeModel(model, m_sandbox.path(name).toStdString());
        m_warnings.clear();
        for (const std::string& warning : report.warnings)
            m_warnings += QString::fromStdString(warning);
        QStringList files;
        for (const std::filesystem::path& file : report.files)
            files << QString::fromStdString(file.filename().string());
        return files;
    }

    static void verifySameMotion(const Model& a, const Model& b)
    {
        for (const double seconds : {0.0, 1.0 / 30, 1.0}) {
            const Mesh first = posedSurface(a, seconds);
            const Mesh second = posedSurface(b, seconds);
            QCOMPARE(first.triangles.size(), second.triangles.size());
            for (int k = 0; k < 3; ++k)
                VERIFY_NEAR(first.positions[first.triangles[0][k]], second.positions[second.triangles[0][k]], 1e-5);
        }
    }

private slots:
    void objMaterialKeepsTheStatementsThatAreNotOutdated()
    {
        Model model = readObj();
        model.materials[1].name = "ash";
        model.materials[1].color = {1, 0, 0, 0.5};
        std::swap(model.materials[0], model.materials[1]);
        model.materials[1] = {.name = "brass"};
        write(model, "out.obj");
        QCOMPARE(m_sandbox.read("out.mtl"),
                 "newmtl ash\nKe 0 0 0.125\nmap_Kd -blendu off out_oak.png\nbump out_grain.png\nKd 1 0 0\nd 0.5\n\n"
                 "newmtl brass\nKd 1 1 1\nKs 0.2 0.2 0.2\nNs 3\nd 1\nillum 2\n");
    }

    void objImagesAreReplacedAndRemoved()
    {
        Model model = readObj();
        model.materials[1].baseColorMap.image = shareImageFile("oak.png", m_sandbox.read("grain.png").toStdString());
        write(model, "out.obj");
        QCOMPARE(m_sandbox.read("out_oak.png"), m_sandbox.read("grain.png"));
        model.materials[1].baseColorMap.image = nullptr;
        QCOMPARE(write(model, "bare.obj"), QStringList({"bare.obj", "bare_grain.png", "bare.mtl"}));
    }

    void objGroupsStayWithTheirFaces()
    {
        Model model = readObj();
        model.shapes[0].primitives[0].mesh = {};
        model.shapes.push_back({"head", {{randomMesh(1)}}});
        write(model, "out.obj");
        VERIFY_CONTAINS(m_sandbox.read("out.obj"), "g handle\ns 4\nusemtl wood\n");
        QVERIFY(!m_sandbox.read("out.obj").contains("blade"));
        QCOMPARE(summarize(readModel(m_sandbox.path("out.obj").toStdString()).model).triangles,
                 summarize(model).triangles);
    }

    void smdRenamesKeepEveryNumber()
    {
        Model model = readSmd();
        const QStringList files = write(model, "same.smd");
        const QByteArray oldName = '"' + QByteArray::fromStdString(model.nodes[1].name) + '"';
        model.nodes[1].name = "new\nhand";
        model.clips[0].name = "hello";
        QCOMPARE(write(model, "out.smd"), QStringList({"out.smd", "out_hello.smd"}));
        QCOMPARE(m_sandbox.read("out.smd"), m_sandbox.read(files[0]).replace(oldName, "\"new hand\""));
        QCOMPARE(m_sandbox.read("out_hello.smd"), m_sandbox.read(files[1]).replace(oldName, "\"new hand\""));
        QCOMPARE(m_warnings, "");

        model.materials[0].name = "end";
        model.materials[0].color.r = 0;
        model.clips.clear();
        QCOMPARE(write(model, "out.smd"), QStringList{"out.smd"});
        VERIFY_CONTAINS(m_sandbox.read("out.smd"), "triangles\r\n_end\r\n");
        VERIFY_CONTAINS(m_warnings, "changed look of the material end");
    }

    void smdEditedClipIsSampledAndItsReferenceKept()
    {
        Model model = readSmd();
        write(model, "same.smd");
        for (float& value : model.clips[0].channels[0].values)
            value += 2;
        const QStringList files = write(model, "out.smd");
        QCOMPARE(m_sandbox.read("out.smd"), m_sandbox.read("same.smd"));
        verifySameMotion(readSmd(m_sandbox.path(files[0]), m_sandbox.path(files.value(1))), model);
    }

    void smdEditedSkeletonIsWritten()
    {
        Model model = readSmd();
        model.nodes[1].translation.x += 3;
        reverseNodes(model);
        const QStringList files = write(model, "out.smd");
        Model back = readSmd(m_sandbox.path(files[0]), m_sandbox.path(files.value(1)));
        const auto hand = std::ranges::find(back.nodes, readSmd().nodes[1].name, &Node::name);
        VERIFY_NEAR(hand->translation, readSmd().nodes[1].translation + glm::dvec3(3, 0, 0), 1e-6);
        back.clips.clear();
        model.clips.clear();
        verifySameMotion(back, model);
    }

    void smdGainsAnAddedBoneAndKeepsTheOrder()
    {
        Model model = readModel(dataFile("six-links.smd").toStdString()).model;
        const std::size_t bones = model.skins[0].joints.size();
        model.nodes.push_back({.name = "muzzle", .parent = 1});
        write(model, "out.smd");
        const Model back = readModel(m_sandbox.path("out.smd").toStdString()).model;
        QCOMPARE(back.skins[0].joints.size(), bones + 1);
        for (std::size_t bone = 0; bone < bones; ++bone)
            QCOMPARE(back.nodes[bone].name, model.nodes[bone].name);
        QCOMPARE(back.nodes[bones].name, "muzzle");
    }

    void smdAnimationStaysOneFileWhenEdited()
    {
        Model model = readModel(dataFile("awkward-names-wave.smd").toStdString()).model;
        for (Channel& channel : model.clips[0].channels)
            channel.times.back() = 1;
        QCOMPARE(write(model, "out.smd"), QStringList{"out.smd"});
        QCOMPARE(m_sandbox.read("out.smd").count("time"), 31);
    }

    void anyRunOfEditsKeepsEveryTriangle()
    {
        for (unsigned seed = 0; seed < 200; ++seed) {
            std::mt19937 engine(seed);
            Model model = seed % 2 == 0 ? readObj() : readSmd();
            for (unsigned edit = 0; edit <= seed % 9; ++edit)
                editAtRandom(model, engine);
            const std::size_t triangles = posedSurface(model).triangles.size();
            if (triangles == 0)
                continue;
            const QString name = write(model, seed % 2 == 0 ? "out.obj" : "out.smd")[0];
            QCOMPARE(summarize(readModel(m_sandbox.path(name).toStdString()).model).triangles, triangles);
        }
    }
};

TESSERA_TEST(TextEditsTest)
#include "text_edits_test.moc"
