#include "base/attribute_view.h"
#include "formats/read_model.h"
#include "mesh/vertices.h"
#include "model/counts.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"

#include <tessera/error.h>
#include <tessera/subdivide.h>

#include <QJsonDocument>
#include <QTest>
#include <glm/gtc/matrix_transform.hpp>

#include <random>

using namespace tessera;
using namespace tessera::test;

class FormatsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    Model read(const QString& name, const QByteArray& bytes)
    {
        return readModel(m_sandbox.write(name, bytes).toStdU16String()).model;
    }
    QByteArray data(const QString& name) { return m_sandbox.read(dataFile(name)); }

    Model rewritten(const Model& model, const QString& name)
    {
        writeModel(model, m_sandbox.path(name).toStdString());
        return readModel(m_sandbox.path(name).toStdString()).model;
    }

private slots:
    void companionFilesMayBeNamedInAnyScript()
    {
        const Sandbox box;
        const auto pathOf = [&](const QString& name) { return std::filesystem::path(box.path(name).toStdU16String()); };
        box.write("模型/Würfel.obj",
                  "mtllib Würfel.mtl\nusemtl 皮\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
        box.write("模型/Würfel.mtl", "newmtl 皮\nmap_Kd кожа.png\n");
        const std::string png = baseImagesOf(read("in.gltf", data("awkward.gltf"))).at(0).bytes;
        box.write("模型/кожа.png", QByteArray::fromStdString(png));
        const Model model = readModel(pathOf("模型/Würfel.obj")).model;
        QVERIFY(baseImagesOf(model).at(0).bytes == png);
        for (const QString name : {"骰子.obj", "骰子.gltf", "骰子.smd"}) {
            for (const std::filesystem::path& file : writeModel(model, pathOf(name)).files)
                QVERIFY(QFile::exists(QString::fromStdU16String(file.u16string())));
        }
        // An SMD's textures are found through its QC.
        for (const QString name : {"骰子.obj", "骰子.gltf", "骰子.qc"})
            QCOMPARE(baseImagesOf(readModel(pathOf(name)).model).size(), 1U);
        QVERIFY(box.files().contains("骰子.mtl") && box.files().contains("骰子.bin"));
    }

    void gltfKeepsAllButTheTriangles()
    {
        const Model before = read("in.gltf", data("awkward.gltf"));
        const Model after = rewritten(rewritten(subdivide(before, {}), "middle.glb"), "out.gltf");
        const QJsonDocument in = QJsonDocument::fromJson(data("awkward.gltf"));
        const QJsonDocument out = QJsonDocument::fromJson(m_sandbox.read("out.gltf"));
        for (const char* kept : {"nodes", "scenes", "materials", "samplers", "textures", "extensionsUsed"})
            QCOMPARE(out[kept], in[kept]);
        QCOMPARE(out["asset"]["copyright"], in["asset"]["copyright"]);
        QCOMPARE(out["meshes"][0]["extras"], in["meshes"][0]["extras"]);
        QCOMPARE(out["meshes"][0]["primitives"][1]["mode"].toInt(), 1);
        VERIFY_CONTAINS(m_sandbox.read("out.gltf"), "18446744073709551615");
        QVERIFY(baseImagesOf(after).at(0).bytes == baseImagesOf(before).at(0).bytes);
        QVERIFY(after.clips.at(0).channels.at(0).values == before.clips[0].channels[0].values);
        QCOMPARE(after.clips[0].channels[0].interpolation, Channel::Interpolation::CubicSpline);

        // An unindexed strip, with interleaved, normalised and sparse accessors.
        const Mesh& mesh = after.shapes.at(0).primitives.at(0).mesh;
        QCOMPARE(mesh.triangles.size(), 8U);
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const glm::vec3 at = mesh.positions[vertex];
            VERIFY_NEAR(viewAs<glm::vec2>(mesh.find(attribute::texCoord))[vertex], glm::vec2(at), 1e-6);
            QCOMPARE(mesh.morphTargets.at(0).deltas.at(0).values[3 * vertex + 2], 2 * std::max(0.0F, at.x + at.y - 1));
        }
    }

    void anSmdMayGiveItsFramesBeforeItsBones()
    {
        const QByteArray corners = QByteArray("0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 0 0\n0 0 1 0 0 0 1 0 0\n");
        const Model model = read("a.smd", "version 1\nskeleton\ntime 0\nend\nnodes\n0 root -1\nend\ntriangles\na\n" +
                                              corners + "end\n");
        QCOMPARE(model.shapes.at(0).primitives.at(0).mesh.triangles.size(), 1U);
    }

    void smdPairPosesInGlbAsTheFormatDefines()
    {
        std::mt19937 engine(7);
        const auto dice = [&] { return glm::dvec3{engine() % 2000, engine() % 2000, engine() % 2000} / 400.0 - 2.5; };
        const auto text = [](const glm::dvec3& v) { return QString(" %1 %2 %3").arg(v.x).arg(v.y).arg(v.z).toUtf8(); };
        constexpr int bones = 5;
        // Frame 0 is the reference's. The animation numbers the bones backwards.
        glm::dmat4 world[4][bones];
        QByteArray files[2] = {"version 1\nnodes\n", "version 1\nnodes\n"};
        for (int bone = 0; bone < bones; ++bone) {
            files[0] += QString("%1 \"b%1\" %2\n").arg(bone).arg(bone - 1).toUtf8();
            files[1] += QString("%1 \"b%2\" %3\n").arg(9 - bone).arg(bone).arg(bone == 0 ? -1 : 10 - bone).toUtf8();
        }
        for (int frame = 0; frame < 4; ++frame) {
            QByteArray& file = files[frame > 0];
            file += QByteArray(frame < 2 ? "end\nskeleton\n" : "") + "time " + QByteArray::number(frame) + "\n";
            for (int bone = 0; bone < bones; ++bone) {
                const glm::dvec3 place = dice();
                const glm::dvec3 angles = dice();
                file += QByteArray::number(frame > 0 ? 9 - bone : bone) + text(place) + text(angles) + "\n";
                glm::dmat4& matrix = world[frame][bone] =
                    glm::translate(bone > 0 ? world[frame][bone - 1] : glm::dmat4(1), place);
                for (const int axis : {2, 1, 0})
                    matrix = glm::rotate(matrix, angles[axis], glm::dmat3(1)[axis]);
            }
        }
        files[0] += "end\ntriangles\nskin\n";
        const glm::dvec3 corners[] = {dice(), dice(), dice()};
        for (int k = 0; k < 3; ++k)
            files[0] += "0" + text(corners[k]) + QString(" 0 0 1 0 0 2 %1 0.25 %2 0.75\n").arg(k).arg(k + 2).toUtf8();
        const ReadOptions options{.animations = {m_sandbox.write("move.smd", files[1] + "end\n").toStdString()},
                                  .fps = 10};
        const Model glb = rewritten(
            readModel(m_sandbox.write("pair.smd", files[0] + "end\n").toStdString(), options).model, "pair.glb");
        for (int frame = 1; frame < 4; ++frame) {
            const Mesh posed = posedSurface(glb, (frame - 1) / 10.0);
            for (int k = 0; k < 3; ++k) {
                const auto moved = [&](int bone) {
                    return world[frame][bone] * glm::inverse(world[0][bone]) * glm::dvec4(corners[k], 1);
                };
                const glm::dvec4 expected = 0.25 * moved(k) + 0.75 * moved(k + 2);
                VERIFY_NEAR(posed.positions[posed.triangles[0][k]], glm::vec3(expected.x, expected.z, -expected.y),
                            2e-5);
            }
        }
    }

    void objKeepsItsMaterialsAndImages()
    {
        const Model obj = rewritten(read("in.gltf", data("awkward.gltf")), "with image.obj");
        QCOMPARE(obj.materials.at(0).name, "orange");
        QVERIFY(baseImagesOf(obj).at(0).bytes == baseImagesOf(rewritten(obj, "again.glb")).at(0).bytes);
    }

    void filesThatTheInputNeedsAreNotOverwritten()
    {
        rewritten(read("in.gltf", data("awkward.gltf")), "hero.gltf");
        const Model coarse = read("hero_coarse.gltf", m_sandbox.read("hero.gltf"));
        const QByteArray buffer = m_sandbox.read("hero.bin");
        QCOMPARE(countMeshes(rewritten(subdivide(coarse, {}), "hero.gltf")).triangles, 8U);
        QCOMPARE(m_sandbox.read("hero.bin"), buffer);

        const Model obj = rewritten(coarse, "same.obj");
        const QStringList files = m_sandbox.files();
        rewritten(rewritten(obj, "same.obj"), "same.obj");
        QCOMPARE(m_sandbox.files(), files);
    }

    void nodesOutsideTheSceneAreNotPlaced()
    {
        const Model model = read("orphan.gltf", data("awkward.gltf").replace("\"nodes\": [0, 1]", "\"nodes\": [1]"));
        QCOMPARE(posedSurface(model).triangles.size(), 2U);
    }

    void objAsPeopleWriteIt()
    {
        m_sandbox.write("maps/wood.png",
                        QByteArray::fromStdString(baseImagesOf(read("in.gltf", data("awkward.gltf")))[0].bytes));
        m_sandbox.write("b.mtl", "newmtl a\nmap_Kd Maps\\Wood.PNG # oak\n");
        const Model model =
            read("b.obj", "mtllib b.mtl\nusemtl a # top\n" + data("fin.obj") + "vt 0 0\nf 1/1 3/1 5/1\n");
        QVERIFY(rewritten(model, "b.glb").materials.at(0).baseColorMap.image);
        const QString far = m_sandbox.write("far.obj", "v 5000000.1 0 0\nv 5000000.3 0 0\nv 5000000.1 1 0\nf 1 2 3\n");
        VERIFY_CONTAINS(readModel(far.toStdString()).warnings.at(0).text().c_str(), "rounded");
    }

    void onlyImagesAreEmbeddedAsImages()
    {
        m_sandbox.write("secret.png", "not a picture");
        m_sandbox.write("a.mtl", "newmtl a\nmap_Kd secret.png\n");
        const ReadResult result =
            readModel(m_sandbox.write("a.obj", "mtllib a.mtl\nusemtl a\n" + data("fin.obj")).toStdString());
        QVERIFY(baseImagesOf(result.model).empty());
        VERIFY_CONTAINS(result.warnings.at(0).text().c_str(), "secret.png");
    }

    void ordinaryVariationsGiveTheSameMesh()
    {
        for (const QString name :
             {"six-links.smd", "big-and-small.obj", "square.ply", "triangle.stl", "awkward.gltf"}) {
            const auto with = [&](const char* from, const char* to) { return data(name).replace(from, to); };
            const Mesh clean = read(name, data(name)).shapes[0].primitives[0].mesh;
            std::vector<QByteArray> variants = {with("\n", "\r\n"),    with("\n", "\r"),
                                                with("\n", " \t\n\n"), "\xef\xbb\xbf" + data(name),
                                                data(name).trimmed(),  with("0.5", "5E-1")};
            if (!name.endsWith("gltf"))
                variants.push_back(with(" ", "\t "));
            for (const QByteArray& variant : variants)
                QVERIFY2(read("dossier é/un " + name.toUpper(), variant).shapes[0].primitives[0].mesh == clean,
                         variant.left(80));
            if (!name.endsWith("gltf"))
                VERIFY_CONTAINS(thrown<FileError>([&] { return read(name, with("0.5", "0,5")); }), "decimal comma");
        }
    }

    void malformedFilesAreNamedWithPlaceAndCause_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        const auto row = [&](const char* name, const char* from, const char* to, const char* message) {
            QTest::addRow("%s %s", name, to) << name << data(name).replace(from, to) << message;
        };
        row("fin.obj", "v 0 1 0", "v 0 nan 0", ":2: .*(finite|number)");
        row("fin.obj", "f 1 2 5", "f 1 2 6", ":8: .*6");
        row("six-links.smd", "3 3 0.6", "3 33 0.6", ":22: .*33");
        row("six-links.smd", "b0\" -1", "b0\" 2", "(cycle|ancestor)");
        row("six-links.smd", "0 0.5\nend", "0", ":23: ");
        row("square.ply", "vertex 4", "vertex 4000000000", "(size|hold|short)");
        row("square.ply", "4 0 1 2 3", "4 0 1 2 9", "9");
        row("triangle.stl", "vertex 0 0.5 0", "vertex 0", ":6: ");
        row("awkward.gltf", "\"count\": 6", "\"count\": 4000000000", "accessors.5");
        row("awkward.gltf", "\"name\": \"first\"", "\"children\": [0]", "nodes.0");
        row("awkward.gltf", "\"scene\": 0", "\"extensionsRequired\": [\"VENDOR_packed_mesh\"]", "VENDOR_packed_mesh");
        row("awkward.gltf", "data:application/octet-stream;base64,", "https://example.invalid/", "network");
    }

    void malformedFilesAreNamedWithPlaceAndCause()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        VERIFY_CONTAINS(thrown<FileError>([&] { return read(name, bytes); }),
                        QRegularExpression(name + ".*" + message));
    }

    void truncatedFilesAreRefusedWholeOrNamed()
    {
        const Model model = read("in.gltf", data("awkward.gltf"));
        for (const char* name : {"cut.glb", "cut.ply", "cut.stl", "cut.smd"}) {
            const std::uint64_t triangles = countMeshes(rewritten(model, name)).triangles;
            const std::string whole = m_sandbox.read(name).toStdString();
            for (std::size_t size = 0; size < whole.size(); ++size) {
                std::uint64_t found = triangles;
                QString warnings;
                thrown<FileError>([&] {
                    const ReadResult cut = readModelBytes(name, Buffer<char>(std::span(whole.data(), size)), {}, {});
                    found = countMeshes(cut.model).triangles;
                    for (const std::string& warning : cut.warnings)
                        warnings += warning.c_str();
                });
                // Compilers take an SMD with no last 'end', which cannot be told from one cut between triangles.
                if (warnings.contains("If the file was cut short"))
                    continue;
                // An SMD that ends before its triangles is an animation.
                QVERIFY2(found == triangles || (found == 0 && whole.find("triangles") + 1 >= size), name);
            }
        }
    }
};

TESSERA_TEST(FormatsTest)
#include "formats_test.moc"
