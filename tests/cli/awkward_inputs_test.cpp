#include "base/attribute_view.h"
#include "mesh/edges.h"
#include "mesh/vertices.h"
#include "model/counts.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"

#include <tessera/formats.h>

#include <QJsonArray>
#include <QTest>

using namespace tessera;
using namespace tessera::test;

/// Each file under tests/data stands for a fault that other tools have.
class AwkwardInputsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
    Outcome m_outcome;
    const QStringList m_schemes = {"--scheme linear", "--scheme curved", "--scheme loop"};

    Model subdivided(const QString& name, const QString& flags, const QString& output = {})
    {
        const QString file = output.isEmpty() ? name : output;
        m_outcome = m_sandbox.run(QString("subdivide \"%1\" %2 --json -o %3").arg(dataFile(name), flags, file));
        return readModel(m_sandbox.path(file).toStdString()).model;
    }

    static const Mesh& meshOf(const Model& model) { return model.shapes.at(0).primitives.at(0).mesh; }

    /// "bone:weight" in order of bone.
    static QString weightsAt(const Model& model, const glm::vec3& smdPosition)
    {
        const Mesh& mesh = meshOf(model);
        const auto vertex = std::ranges::find(mesh.positions, glm::vec3(smdPosition.x, smdPosition.z, -smdPosition.y)) -
                            mesh.positions.begin();
        QStringList parts;
        for (const Influence& influence : influencesOf(mesh, std::size_t(vertex)))
            parts << QString("%1:%2")
                         .arg(model.nodes[model.skins[0].joints[influence.bone]].name.c_str())
                         .arg(influence.weight, 0, 'g', 4);
        return parts.join(' ');
    }

private slots:
    void sixLinks()
    {
        const Model all = subdivided("six-links.smd", "--max-influences 6");
        QCOMPARE(weightsAt(all, {1, 0, 0}), "b0:0.25 b1:0.15 b2:0.1 b3:0.3 b4:0.125 b5:0.075");
        QCOMPARE(m_outcome.json()["max_influences"].toInt(), 6);
        QCOMPARE(weightsAt(subdivided("six-links.smd", "--max-influences 6", "six.glb"), {1, 0, 0}),
                 weightsAt(all, {1, 0, 0}));
        const Model three = subdivided("six-links.smd", "--target source");
        QCOMPARE(weightsAt(three, {1, 0, 0}), "b0:0.3571 b1:0.2143 b3:0.4286");
        QCOMPARE(weightsAt(three, {0, 1, 0}), "b0:0.5 b1:0.4 b2:0.1");
        VERIFY_CONTAINS(m_outcome.err, "limit of 3");
    }

    void shortWeights()
    {
        const Model model = subdivided("short-weights.smd", "");
        QCOMPARE(weightsAt(model, {0, 0, 0}) + weightsAt(model, {1, 0, 0}) + weightsAt(model, {0, 1, 0}),
                 "lid:1root:1lid:1");
        QCOMPARE(m_outcome.json()["warnings"].toArray().size(), 1);
    }

    void awkwardNames()
    {
        const Model model = subdivided("awkward-names.smd", "");
        QCOMPARE(model.materials.at(0).name, "Material #7");
        VERIFY_CONTAINS(m_sandbox.read("awkward-names.smd"),
                        "0 \"Bip01\" -1\r\n1 \"Bip01 L Hand\" 0\r\n2 \"prop\" -1\r\n");
    }

    void awkwardNamesWave()
    {
        const Model model = subdivided(
            "awkward-names.smd", QString("--animation \"%1\"").arg(dataFile("awkward-names-wave.smd")), "wave.glb");
        const auto corner =
            std::ranges::find(meshOf(model).positions, glm::vec3(2, 0, 0)) - meshOf(model).positions.begin();
        const glm::vec3 expected[] = {{2, 0, 0}, {1, 0, -1}, {1, 3, -1}}; // turned to Y up
        QCOMPARE(model.clips.at(0).channels.at(0).times.size(), 3U);
        for (int frame = 0; frame < 3; ++frame)
            VERIFY_NEAR(posedSurface(model, frame / 30.0).positions[corner], expected[frame], 1e-5);
    }

    void touchingParts()
    {
        for (const QString& scheme : m_schemes)
            QCOMPARE(mostInfluences(subdivided("touching-parts.smd", scheme + " --max-influences 4")), 1U);
    }

    void fin()
    {
        for (const QString& scheme : m_schemes) {
            const Mesh mesh = posedSurface(subdivided("fin.obj", scheme));
            QCOMPARE(mesh.triangles.size(), 12U);
            QCOMPARE(topologyByPosition(mesh).nonManifoldEdges, 2U);
        }
    }

    void hardCube()
    {
        const Model before = readModel(dataFile("hard-cube.obj").toStdString()).model;
        for (const QString& scheme : m_schemes) {
            const Mesh mesh = meshOf(subdivided("hard-cube.obj", scheme));
            QCOMPARE(mesh.triangles.size(), 48U);
            QVERIFY(topologyByPosition(mesh).isSphere());
            const auto uvs = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
            const auto oldUvs = viewAs<glm::vec2>(meshOf(before).find(attribute::texCoord));
            for (std::size_t face = 0; face < 48; ++face) {
                const glm::uvec3 triangle = mesh.triangles[face];
                const glm::uvec3 parent = meshOf(before).triangles[face / 4];
                if (face % 4 == 0 && !scheme.endsWith("loop"))
                    VERIFY_NEAR(uvs[triangle.y], (oldUvs[parent.x] + oldUvs[parent.y]) / 2.0F, 1e-6);
                const glm::vec3 flat = glm::normalize(areaVector(cornersOf(meshOf(before), parent)));
                for (int k = 0; k < 3 && !scheme.endsWith("loop"); ++k) {
                    VERIFY_NEAR(viewAs<glm::vec3>(mesh.find(attribute::normal))[triangle[k]], flat, 1e-6);
                    VERIFY_NEAR(glm::dot(mesh.positions[triangle[k]] - meshOf(before).positions[parent.x], flat), 0.0F,
                                1e-6);
                }
            }
        }
    }

    void bigAndSmall()
    {
        const Mesh mesh = meshOf(subdivided("big-and-small.obj", "--max-edge 1"));
        QVERIFY(topologyByPosition(mesh).isSphere());
        for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side)
            VERIFY_NEAR(mesh.positions[startOf(mesh.triangles, side)], mesh.positions[endOf(mesh.triangles, side)], 1);
        QCOMPARE(
            std::ranges::count_if(mesh.triangles,
                                  [&](const glm::uvec3& t) {
                                      return mesh.positions[t.x].z + mesh.positions[t.y].z + mesh.positions[t.z].z == 0;
                                  }),
            1);
    }
};

TESSERA_TEST(AwkwardInputsTest)
#include "awkward_inputs_test.moc"
