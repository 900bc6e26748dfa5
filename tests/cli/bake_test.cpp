#include "support/check.h"
#include "support/command_line.h"

#include <tessera/formats.h>

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

using namespace tessera::test;

class BakeCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QJsonObject reportOf(const QString& command) const
    {
        return m_sandbox.run(command + " --json").json();
    }
    [[nodiscard]] tessera::Model read(const QString& name) const
    {
        return tessera::readModel(m_sandbox.path(name).toStdString()).model;
    }

    Sandbox m_sandbox;

private slots:
    void initTestCase()
    {
        QCOMPARE(m_sandbox.run("sphere --level 2 -o low.glb").status, 0);
        QCOMPARE(m_sandbox
                     .run("subdivide low.glb --scheme curved --displace-pattern waves --displace-mapping spherical "
                          "--level 2 -o high.obj")
                     .status,
                 0);
    }

    void eachCommandWritesANormalMapWithItsTangents()
    {
        for (const char* command : {"simplify high.obj --budget 128 --fast", "bake low.glb --from high.obj",
                                    "subdivide low.glb --scheme loop"}) {
            const QJsonObject report = reportOf(QString(command) + " --bake 64 --force -o baked.glb");
            QCOMPARE(report["triangles"], 128);
            QCOMPARE(report["maps"], QJsonArray{"normal"});
            VERIFY_BELOW(report["texels_missed"].toDouble(1), 0.02);
            const tessera::Model model = read("baked.glb");
            QCOMPARE(model.materials.size(), 1U);
            QCOMPARE(QImage::fromData(QByteArray::fromStdString(model.materials[0].normalMap.image->bytes)).width(),
                     64);
            QVERIFY(model.shapes[0].primitives[0].mesh.find(tessera::attribute::tangent));
        }
    }

    void unwrapAloneAddsASetForTheOcclusion()
    {
        QCOMPARE(reportOf("bake low.glb --from high.obj --bake 32 -o mapped.glb").value("unwrapped"), true);
        QCOMPARE(reportOf("bake mapped.glb --from high.obj --bake 32").value("unwrapped"), false);
        QVERIFY(
            reportOf("subdivide mapped.glb --level 0 --unwrap --ao-texture 32 -o shaded.glb").value("charts").toInt() >
            1);
        const tessera::Material material = read("shaded.glb").materials.at(0);
        QCOMPARE(material.occlusionMap.texCoordSet, 1);
        QCOMPARE(material.normalMap.texCoordSet, 0);
        VERIFY_CONTAINS(m_sandbox.run("subdivide mapped.glb --unwrap -o shaded.obj").err, "holds one set");
    }

    void aSceneKeepsItsFineModelAndShowsTheAtlas()
    {
        m_sandbox.write(
            "bake.tessera",
            R"({"version": 3, "scene": "mesh", "settings": {"model": "low.glb", "from": "high.obj", "bake": 64, "atlas": "normal"}})");
        const QJsonObject report = reportOf("render bake.tessera --size 400x200 -o atlas.png");
        QVERIFY(report["inputs"].toArray().toVariantList().last().toString().endsWith("high.obj"));
        // The atlas has the right half, and a normal map is mostly blue.
        const QColor inAtlas = QImage(m_sandbox.path("atlas.png")).pixelColor(300, 80);
        VERIFY_BELOW(std::max(inAtlas.red(), inAtlas.green()) + 20, inAtlas.blue());
    }

    void withNoPartChosenTheModelStaysAsItIs()
    {
        for (const char* command : {"simplify low.glb --fast", "subdivide low.glb", "bake low.glb --from high.obj"}) {
            const Outcome outcome = m_sandbox.run(QString(command) + " --except #1 --bake 16 --force -o same.glb");
            QCOMPARE(outcome.status, 0);
            VERIFY_CONTAINS(outcome.err, "nothing is baked");
            QCOMPARE(read("same.glb").shapes[0].primitives[0].mesh.positions,
                     read("low.glb").shapes[0].primitives[0].mesh.positions);
        }
    }

    void theBuiltInFigureCanBeBaked()
    {
        QCOMPARE(m_sandbox.run("render mesh --level 0 --bake 256 --size 64x64 -o figure.png").err, "");
    }

    void anAvatarsOwnListsFollowItsMaterials()
    {
        m_sandbox.copyIn("defaults/sparse-face.vrm");
        const QJsonObject report = reportOf("simplify sparse-face.vrm --fast --bake 64 --unwrap -o avatar.gltf");
        VERIFY_CONTAINS(report["warnings"].toVariant().toStringList().join(' '), "toon shading");
        const QJsonDocument written = QJsonDocument::fromJson(m_sandbox.read("avatar.gltf"));
        const QJsonValue vrm = written["extensions"]["VRM"];
        QCOMPARE(vrm["materialProperties"].toArray().size(), written["materials"].toArray().size());
        QCOMPARE(vrm["materialProperties"][0]["shader"], "VRM_USE_GLTFSHADER");
        const QJsonValue thumbnail =
            written["images"][written["textures"][vrm["meta"]["texture"].toInt(-1)]["source"].toInt(-1)];
        QVERIFY(thumbnail.isObject() && !thumbnail["name"].toString().startsWith("baked"));
    }

    void theOriginalIsNotReplacedUnasked()
    {
        QCOMPARE(m_sandbox.run("sphere --level 2 -o only.glb").status, 0);
        for (const char* command : {"simplify only.glb --fast -o only.glb", "subdivide only.glb --bake 16 -o only.glb"})
            VERIFY_CONTAINS(m_sandbox.run(command).err, "--force");
    }

    void whatCannotWorkIsRefused()
    {
        for (const auto& [command, cause] :
             {std::pair("bake low.glb", "needs a fine model"),
              {"simplify high.obj --bake 64 -o light.stl", "cannot take baked maps"},
              {"simplify high.obj --bake 64 --no-unwrap", "has to be unwrapped"},
              {"simplify high.obj --bake 9000", "8192"},
              {"subdivide low.glb --bake 64 --budget 200,400", "several budgets"},
              {"bake low.glb --from high.obj --unwrap --keep-uv", "cannot be combined"}}) {
            const Outcome outcome = m_sandbox.run(command);
            QVERIFY(outcome.status != 0);
            VERIFY_CONTAINS(outcome.err, cause);
        }
    }
};

TESSERA_TEST(BakeCommandTest)
#include "bake_test.moc"
