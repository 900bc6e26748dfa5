#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"
#include "support/relief_kit.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>

#include <QImage>
#include <QJsonArray>
#include <assimp/Importer.hpp>
#include <assimp/scene.h>

#include <clocale>

using namespace tessera;
using namespace tessera::test;

class PrintingTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    void write(const Model& model, const QString& name) const { writeModel(model, m_sandbox.path(name).toStdString()); }
    [[nodiscard]] Model read(const QString& name) const { return readModel(m_sandbox.path(name).toStdString()).model; }

    /// The furthest corner of the box round a file's own numbers, as Assimp reads them, or with −1 the nearest.
    [[nodiscard]] glm::vec3 cornerOf(const QString& name, float towards = 1) const
    {
        Assimp::Importer importer;
        const aiScene* scene = importer.ReadFile(m_sandbox.path(name).toStdString(), 0);
        glm::vec3 corner(-HUGE_VALF);
        for (const aiMesh* mesh : scene ? std::span(scene->mMeshes, scene->mNumMeshes) : std::span<aiMesh*>()) {
            for (const aiVector3D& vertex : std::span(mesh->mVertices, mesh->mNumVertices))
                corner = glm::max(corner, towards * glm::vec3(vertex.x, vertex.y, vertex.z));
        }
        return towards * corner;
    }

    [[nodiscard]] bool converts(const QString& from, const QString& to) const
    {
        return m_sandbox.run(QString("subdivide %1 --level 0 -o %2").arg(from, to)).status == 0;
    }

private slots:
    void initTestCase()
    {
        writeModel(modelOf(plainBox({10, 20, 30})), m_sandbox.path("box.stl").toStdString(), {.up = UpAxis::Y});
        write(modelOf(texturedSquare()), "square.obj");
        QImage white(4, 4, QImage::Format_RGB32);
        white.fill(Qt::white);
        for (const char* name : {"white.png", "white.webp", "white.jpg"})
            QVERIFY(white.save(m_sandbox.path(name), nullptr, 100));
    }

    void numbersStayBetweenStlAnd3mf()
    {
        QVERIFY(converts("box.stl", "a.3mf") && converts("a.3mf", "b.stl") && converts("a.3mf", "b.3mf"));
        QCOMPARE(m_sandbox.run("subdivide box.stl --input-up z --level 0 -o c.3mf").status, 0);
        for (const char* name : {"a.3mf", "b.stl", "b.3mf", "c.3mf"}) {
            VERIFY_NEAR(cornerOf(name), glm::vec3(10, 20, 30), 0.0F);
            const QJsonObject info = m_sandbox.run(QString("info %1 --json").arg(name)).json();
            QCOMPARE(info["size"].toArray(), QJsonArray({10, 20, 30}));
            QCOMPARE(info["volume"], 6000);
            QCOMPARE(info["closed"], true);
        }
        QVERIFY(m_sandbox.read("a.3mf") == m_sandbox.read("b.3mf"));
    }

    void gltfIsInMetresWithYUp()
    {
        write(modelOf(plainBox({0.01, 0.02, 0.03})), "box.glb");
        QVERIFY(converts("box.glb", "a.3mf") && converts("a.3mf", "b.glb") && converts("box.glb", "b.stl"));
        for (const char* name : {"a.3mf", "b.stl"})
            VERIFY_NEAR(cornerOf(name) - cornerOf(name, -1), glm::vec3(10, 30, 20), 1e-5F);
        VERIFY_NEAR(cornerOf("b.glb"), glm::vec3(0.01, 0.02, 0.03), 1e-8F);
    }

    void coloursAndTexturesGoThrough3mf()
    {
        Model model = modelOf(plainBox(glm::vec3(1)));
        std::ranges::copy(plainBox(glm::vec3(1)).positions,
                          addAttribute<glm::vec3>(model.shapes[0].primitives[0].mesh, attribute::color).begin());
        model.shapes.push_back({"plain", {{plainCylinder(5, 2), 0}, {texturedSquare(), 1}}});
        model.materials = {{"<red> & \"ö\"", {1, 0, 0, 1}},
                           {.name = "picture",
                            .baseColorMap = {shareImageFile("white.png", m_sandbox.read("white.png").toStdString())}}};
        write(model, "a.3mf");
        const Model back = read("a.3mf");
        QCOMPARE(back.shapes.size(), 1U);
        QCOMPARE(back.shapes[0].primitives.size(), 3U);
        for (const Primitive& primitive : back.shapes[0].primitives) {
            const Mesh& mesh = primitive.mesh;
            for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
                const glm::vec3 at = mesh.positions[vertex];
                if (primitive.material < 0)
                    VERIFY_NEAR(viewAs<glm::vec4>(mesh.find(attribute::color))[vertex], glm::vec4(at, 1), 1e-6F);
                else if (back.materials[primitive.material].baseColorMap.image)
                    VERIFY_NEAR(viewAs<glm::vec2>(mesh.find(attribute::texCoord))[vertex], glm::vec2(at.x, 1 - at.y),
                                1e-6F);
            }
        }
        QCOMPARE(back.materials[0].name, model.materials[0].name);
        VERIFY_NEAR(back.materials[0].color, model.materials[0].color, 1e-6F);
        QCOMPARE(baseImagesOf(back).at(0).bytes, baseImagesOf(model)[0].bytes);
    }

    void seamsAreJoinedIn3mf()
    {
        Mesh ring = withSeams(randomMesh(2, true));
        ring.attributes.clear();
        write(modelOf(ring), "a.3mf");
        const Mesh back = read("a.3mf").shapes[0].primitives[0].mesh;
        VERIFY_BELOW(0, topologyByIndex(ring.triangles, ring.positions.size()).openEdges);
        QCOMPARE(topologyByIndex(back.triangles, back.positions.size()).openEdges, 0U);
    }

    /// In centimetres, with a mirrored component, and with a thumbnail that its last entry names but it lacks.
    void aSlicersPlateKeepsItsObjects()
    {
        const std::string locale = std::setlocale(LC_ALL, nullptr);
        const Model plate = readModel(dataFile("plate.3mf").toStdString()).model;
        QCOMPARE(std::setlocale(LC_ALL, nullptr), locale);
        write(plate, "a.3mf");
        for (const Model& model : {plate, read("a.3mf")}) {
            QCOMPARE(model.nodes.size(), 3U);
            QCOMPARE(model.nodes[2].name, "pair");
            VERIFY_NEAR(measureSolid(model).volume, 3 * 1000.0, 1e-3);
        }
        write(read("a.3mf"), "a.stl");
        VERIFY_NEAR(cornerOf("a.stl"), glm::vec3(70, 20, 30), 1e-5F);
    }

    void namesAreMadeFitForXml()
    {
        Model model = modelOf(plainBox(glm::vec3(1)));
        model.shapes[0].name = "W\xfcrfel\xef\xbf\xbf\x01.";
        write(model, "a.3mf");
        QCOMPARE(read("a.3mf").shapes[0].name, "W%FCrfel\xef\xbf\xbd .");
    }

    void warnsOfAReliefThatCannotBeMeant()
    {
        QImage black(2, 2, QImage::Format_RGB32);
        black.fill(Qt::black);
        QVERIFY(black.save(m_sandbox.path("black.png")));
        VERIFY_CONTAINS(m_sandbox.run("subdivide box.stl --level 0 --displace black.png").err, "nothing moves");
        QCOMPARE(m_sandbox.run("subdivide box.stl --level 0 --flip-winding -o turned.stl").status, 0);
        VERIFY_CONTAINS(m_sandbox.run("subdivide turned.stl --level 0 --displace white.png").err, "may go inwards");
        VERIFY_CONTAINS(m_sandbox.run("subdivide box.stl --level 0 --displace white.png --displace-mid 50").err,
                        "--displace-height");
    }

    void aDamaged3mfIsNamed()
    {
        QVERIFY(converts("box.stl", "a.3mf"));
        m_sandbox.write("short.3mf", m_sandbox.read("a.3mf").left(500));
        m_sandbox.write("other.3mf", m_sandbox.read("box.stl"));
        VERIFY_CONTAINS(m_sandbox.run("info short.3mf").err, "short.3mf: its ZIP archive is damaged");
        VERIFY_CONTAINS(m_sandbox.run("info other.3mf").err, "no ZIP archive");
    }

    void warnsOfWhatWillNotPrint()
    {
        QCOMPARE(m_sandbox.run("subdivide box.stl --flip-winding -o turned.stl").err, "");
        for (const QString extension : {"stl", "3mf"}) {
            VERIFY_CONTAINS(m_sandbox.run("subdivide square.obj -o a." + extension).err, "is not closed");
            VERIFY_CONTAINS(m_sandbox.run("subdivide turned.stl -o a." + extension).err, "inside out");
            QCOMPARE(m_sandbox.run("subdivide box.stl -o a." + extension).err, "");
        }
        const QJsonObject info = m_sandbox.run("info square.obj --json").json();
        QCOMPARE(info["closed"], false);
        QVERIFY(info["volume"].isNull());
    }

    void theBaseIsWhereThePrintStands()
    {
        QVERIFY(converts("box.stl", "box.3mf") && converts("box.3mf", "box.glb"));
        for (const QString input :
             {"box.stl --displace-height 1", "box.3mf --displace-height 1", "box.glb --displace-height 0.001"}) {
            QCOMPARE(m_sandbox.run("subdivide " + input + " --level 1 --displace white.png --keep-base -o a.3mf").err,
                     "");
            VERIFY_NEAR(cornerOf("a.3mf", -1), glm::vec3(-1, -1, 0), 1e-4F);
            VERIFY_NEAR(cornerOf("a.3mf"), glm::vec3(11, 21, 31), 1e-4F);
        }
        write(modelOf(lumpyBall(1)), "ball.stl");
        VERIFY_CONTAINS(m_sandbox.run("subdivide ball.stl --level 1 --displace white.png --keep-base").err,
                        "no flat base");
    }

    void picksAnErrorOnlyIfNothingElseIsGiven()
    {
        for (const QString relief :
             {"--displace white.png", "--displace white.webp", "--displace white.jpg", "--displace-pattern waves"}) {
            const QString command = "subdivide square.obj --displace-height 0.5 --json " + relief;
            const QJsonObject picked = m_sandbox.run(command).json();
            VERIFY_NEAR(picked["chosen_error"].toDouble(), 0.01, 1e-4);
            VERIFY_AT_MOST(picked["max_error"].toDouble(1), picked["chosen_error"].toDouble());
            QCOMPARE(m_sandbox.run(command + " --level 2").json()["triangles"], 32);
            QVERIFY(!m_sandbox.run(command + " --budget 50").json().contains("chosen_error"));
        }
        VERIFY_CONTAINS(m_sandbox.run("subdivide square.obj --displace white.png").out, "Chose --max-error 0.0004");
        VERIFY_CONTAINS(m_sandbox.run("subdivide square.obj --keep-base").err, "--keep-base has no effect");
    }
};

TESSERA_TEST(PrintingTest)
#include "printing_test.moc"
