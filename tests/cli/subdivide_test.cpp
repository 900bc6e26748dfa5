#include "base/attribute_view.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/peer_reader.h"
#include "support/random_mesh.h"

#include <tessera/formats.h>

#include <QJsonArray>
#include <QTest>

using namespace tessera;
using namespace tessera::test;

class SubdivideCommandTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    Model read(const QString& name, const ReadOptions& options = {})
    {
        return readModel(m_sandbox.path(name).toStdString(), options).model;
    }

private slots:
    void initTestCase() { writeModel(randomModel(6), m_sandbox.path("ring.glb").toStdString()); }

    void everyFormatGivesAPeerTheSameSurface()
    {
        QCOMPARE(m_sandbox.run("subdivide ring.glb --scheme curved -o fine.glb").status, 0);
        const Mesh expected = posedSurface(read("fine.glb"));
        for (const QString name : {"out.GLB", "out.gltf", "out.obj", "out.ply", "out.stl", "out.smd"}) {
            QCOMPARE(m_sandbox.run("subdivide ring.glb --scheme curved -o " + name).status, 0);
            const Mesh peers = joined(readWithPeer(m_sandbox.path(name)));
            const Mesh ours = posedSurface(read(name));
            QCOMPARE(peers.triangles.size(), expected.triangles.size());
            QCOMPARE(ours.triangles.size(), expected.triangles.size());
            for (std::size_t face = 0; face < expected.triangles.size(); ++face) {
                const glm::dvec3 corner = cornersOf(expected, expected.triangles[face])[1];
                const double metres = name.endsWith("stl") ? 0.001 : 1;
                const bool isZUp = name.endsWith("stl") || name.endsWith("smd");
                VERIFY_NEAR(metres * cornersOf(ours, ours.triangles[face])[1], corner, 1e-5);
                VERIFY_NEAR(metres * cornersOf(peers, peers.triangles[face])[1],
                            isZUp ? glm::dvec3(corner.x, -corner.z, corner.y) : corner, 1e-5);
            }
        }
    }

    void whatAFormatCannotHoldIsNamed()
    {
        const QString stl = m_sandbox.run("subdivide ring.glb --ao -o out.stl").err;
        for (const char* lost : {"animation", "morph", "skin", "occlusion", "material"})
            VERIFY_CONTAINS(stl, lost);
        VERIFY_CONTAINS(m_sandbox.run("subdivide ring.glb -o out.smd").err, "morph");
        QCOMPARE(m_sandbox.run("subdivide ring.glb --level 0 -o out.glb").err, "");
    }

    void glbBecomesAReferenceAndItsAnimations()
    {
        Model ring = randomModel(6);
        ring.clips[0].channels.pop_back();
        ring.clips.push_back({"../up/a\"b", ring.clips[0].channels});
        writeModel(ring, m_sandbox.path("rig.glb").toStdString());
        const QJsonArray files =
            m_sandbox.run("subdivide rig.glb --level 0 --json -o rig.smd").json()["files"].toArray();
        QStringList kinds;
        for (const auto& file : files) {
            QVERIFY(QFile::exists(m_sandbox.path(file.toString())) && !file.toString().contains("../"));
            kinds << file.toString().section('.', -1);
        }
        kinds.sort();
        QCOMPARE(kinds.join(' '), "qc smd smd smd vmt vmt vta vtf vtf");
        const Mesh actual =
            posedSurface(read("rig.smd", {.animations = {m_sandbox.path("rig_sway.smd").toStdString()}}), 0.5);
        const Mesh expected = posedSurface(ring, 0.5);
        for (std::size_t face = 0; face < expected.triangles.size(); ++face)
            VERIFY_NEAR(cornersOf(actual, actual.triangles[face])[0], cornersOf(expected, expected.triangles[face])[0],
                        1e-4);
    }

    void goldSrcInputStaysGoldSrcAndItsLimitsAreNamed()
    {
        m_sandbox.write("box.smd", m_sandbox.read(dataFile("touching-parts.smd")));
        const Outcome outcome = m_sandbox.run("subdivide box.smd --level 7 -o box.smd");
        VERIFY_CONTAINS(outcome.err, "20,000");
        QCOMPARE(m_sandbox.run("info box.smd --json").json()["triangles"].toInt(), 32768);
        QCOMPARE(m_sandbox.read("box.smd").split('\n').end()[-3].split(' ').size(), 9);
    }

    void infoCounts()
    {
        writeModel(randomModel(1), m_sandbox.path("holed.gltf").toStdString());
        const QJsonObject info = m_sandbox.run("info holed.gltf --json").json();
        QString counts;
        for (const char* field :
             {"bones", "animations", "morph_targets", "materials", "open_edges", "nonmanifold_edges", "max_influences"})
            counts += QString::number(info[field].toInt(-1)) + " ";
        QCOMPARE(counts, "6 1 1 2 5 1 3 ");
    }

    void flipWindingReversesTrianglesAlone()
    {
        QCOMPARE(m_sandbox.run("subdivide ring.glb --level 0 --flip-winding -o flipped.glb").status, 0);
        const Mesh before = read("ring.glb").shapes[0].primitives[0].mesh;
        const Mesh after = read("flipped.glb").shapes[0].primitives[0].mesh;
        VERIFY_NEAR(areaVector(cornersOf(after, after.triangles[0])),
                    -areaVector(cornersOf(before, before.triangles[0])), 1e-9);
        QVERIFY(*after.find(attribute::normal) == *before.find(attribute::normal));
    }

    void occlusionReachesEveryFormatWithColours()
    {
        m_sandbox.write("fin.obj", m_sandbox.read(dataFile("fin.obj")));
        for (const QString name : {"ao.glb", "ao.ply", "ao.obj"}) {
            QCOMPARE(m_sandbox.run("subdivide fin.obj --level 2 --ao -o " + name).status, 0);
            const Buffer<float> colors = read(name).shapes[0].primitives[0].mesh.find(attribute::color)->values;
            VERIFY_BELOW(std::ranges::min(colors), 0.9);
            VERIFY_NEAR(std::ranges::max(colors), 1.0F, 0.05);
        }
    }

    void mistakesAreOneLine_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("both") << "ring.glb --level 2 --max-edge 1" << 2 << "exclude";
        QTest::newRow("loop") << "ring.glb --scheme loop --max-edge 1" << 2 << "loop";
        QTest::newRow("clip") << "ring.glb --clip dance" << 2 << "sway";
        QTest::newRow("limit") << "ring.glb --level 12" << 1 << "100,000,000";
        QTest::newRow("glb size") << "ring.glb --level 11 --max-triangles 1000000000 -o big.glb" << 1 << "4 GiB";
        QTest::newRow("no triangles") << QString("\"%1\" -o empty.stl").arg(dataFile("awkward-names-wave.smd")) << 1
                                      << "no triangles";
        QTest::newRow("swapped") << QString("\"%1\" --animation \"%2\"")
                                        .arg(dataFile("awkward-names-wave.smd"), dataFile("awkward-names.smd"))
                                 << 1 << "Swap";
        // The library names its options, and the command their flags. A name that the user chose stays as it is.
        QTest::newRow("triangles flag") << "ring.glb --level 12" << 1 << "or raise --max-triangles.";
        QTest::newRow("animation flag") << QString("\"%1\" -o empty.stl").arg(dataFile("awkward-names-wave.smd")) << 1
                                        << "with --animation,";
        QTest::newRow("name like an option") << "\"the option fps.obj\"" << 1 << "the option fps.obj";
        QTest::newRow("vta") << "face.vta" << 1 << "holds only the flexes";
        QTest::newRow("missing") << "none.obj" << 1 << "none.obj";
        QTest::newRow("strangers")
            << QString("\"%1\" --animation \"%2\"").arg(dataFile("six-links.smd"), dataFile("awkward-names-wave.smd"))
            << 1 << "no bone in common";
    }

    void mistakesAreOneLine()
    {
        QFETCH(QString, arguments);
        QFETCH(QString, cause);
        const Outcome outcome = m_sandbox.run("subdivide " + arguments);
        QTEST(outcome.status, "status");
        VERIFY_CONTAINS(outcome.err, cause);
        QCOMPARE(outcome.err.count('\n'), 1);
    }
};

TESSERA_TEST(SubdivideCommandTest)
#include "subdivide_test.moc"
