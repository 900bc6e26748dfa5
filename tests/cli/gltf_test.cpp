#include "images/images.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>
#include <tessera/pose.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

using namespace tessera;
using namespace tessera::test;

/// What a glTF must keep, and what its viewers need.
class GltfTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    [[nodiscard]] Model read(const QString& name) const { return readModel(m_sandbox.path(name).toStdString()).model; }
    [[nodiscard]] QJsonValue treeOf(const QString& name) const
    {
        return QJsonDocument::fromJson(m_sandbox.read(name)).object();
    }

    QJsonObject run(const QString& command)
    {
        const Outcome outcome = m_sandbox.run(command + " --json");
        if (outcome.status != 0)
            qFatal("%s", qPrintable(outcome.err));
        return outcome.json();
    }

    void writeEdited(const QString& from, const QString& to, const QByteArray& before, const QByteArray& after)
    {
        QVERIFY(m_sandbox.read(from).contains(before));
        m_sandbox.write(to, m_sandbox.read(from).replace(before, after));
    }

private slots:
    void initTestCase()
    {
        m_sandbox.copyIn("defaults");
        m_sandbox.copyIn("guard", "guard");
    }

    void externalImagesStayExternalAndShared()
    {
        m_sandbox.write("shared-atlas/c.gltf",
                        m_sandbox.read("shared-atlas/a.gltf").replace("baseColor_2", "maps/a%20b"));
        m_sandbox.write("shared-atlas/maps/a b.png", m_sandbox.read("bumps.png"));
        run("subdivide shared-atlas --level 0 -o out/");
        QCOMPARE(QDir(m_sandbox.path("out")).entryList({"*.png"}), QStringList({"baseColor_1.png", "baseColor_2.png"}));
        for (const QString name : {"a.gltf", "b.gltf", "c.gltf"}) {
            QCOMPARE(treeOf("out/" + name)["images"], treeOf("shared-atlas/" + name)["images"]);
            QVERIFY(baseImagesOf(read("out/" + name))[1].bytes == baseImagesOf(read("shared-atlas/" + name))[1].bytes);
        }
        QVERIFY(!m_sandbox.read("out/a.bin").contains("PNG"));
    }

    void differentImagesOfOneNameAreKeptApart()
    {
        m_sandbox.copyIn("defaults/shared-atlas", "other");
        m_sandbox.write("other/baseColor_1.png", m_sandbox.read("bumps.png"));
        for (int round = 0; round < 2; ++round) {
            run("subdivide shared-atlas/a.gltf other/b.gltf -o both/");
            QVERIFY(baseImagesOf(read("both/a.gltf"))[0].bytes == baseImagesOf(read("shared-atlas/a.gltf"))[0].bytes);
            QVERIFY(baseImagesOf(read("both/b.gltf"))[0].bytes == m_sandbox.read("bumps.png").toStdString());
            QCOMPARE(QDir(m_sandbox.path("both")).entryList({"*.png"}).size(), 3);
        }
        // Nor does a rerun of one alone take the other's image.
        QCOMPARE(run("subdivide other/b.gltf --level 0 -o both/")["files"].toArray().first(), "both/b.gltf");
        QVERIFY(baseImagesOf(read("both/a.gltf"))[0].bytes == baseImagesOf(read("shared-atlas/a.gltf"))[0].bytes);
        QCOMPARE(QDir(m_sandbox.path("both")).entryList({"*.png"}).size(), 3);
    }

    void sparseTargetsStaySparse()
    {
        run("subdivide sparse-face.vrm --level 0 -o x.vrm");
        VERIFY_BELOW(double(m_sandbox.read("x.vrm").size()), 1.2 * double(m_sandbox.read("sparse-face.vrm").size()));
        QVERIFY(read("x.vrm").shapes[0].primitives[0].mesh == read("sparse-face.vrm").shapes[0].primitives[0].mesh);
    }

    void instancesAreConvertedDrawnAndBaked()
    {
        const Model model = read("instanced.gltf");
        QCOMPARE(model.nodes[0].instances.size(), 3U);
        double volume = 0;
        for (const Instance& instance : model.nodes[0].instances)
            volume += 4.0 / 3 * instance.scale.x * instance.scale.y * instance.scale.z;
        QCOMPARE(run("subdivide instanced.gltf --scale 1 -o x.stl")["triangles"], 96);
        VERIFY_NEAR(measureSolid(read("x.stl")).volume, volume, 1e-5);
        VERIFY_NEAR(measureSolid(read("x.stl")).size, measureSolid(model).size, 1e-5);
        run("subdivide instanced.gltf -o flat.obj");
        run("render mesh instanced.gltf --shading flat --size 96x64 -o instanced.png");
        run("render mesh flat.obj --level 0 --shading flat --size 96x64 -o flat.png");
        const RgbaImage instanced = decodeTexture(m_sandbox.read("instanced.png").toStdString());
        const RgbaImage flat = decodeTexture(m_sandbox.read("flat.png").toStdString());
        int differing = 0;
        for (int byte = 0; byte < 3 * flat.size.x * flat.size.y; ++byte)
            differing += std::abs(flat.pixels[byte / 3][byte % 3] - instanced.pixels[byte / 3][byte % 3]) > 8 ? 1 : 0;
        VERIFY_BELOW(differing, 100);
        // Alone, a convex mesh is in no shadow.
        run("subdivide instanced.gltf --ao -o baked.glb");
        VERIFY_BELOW(std::ranges::min(read("baked.glb").shapes[0].primitives[0].mesh.find(attribute::color)->values),
                     0.97);
        QVERIFY(read("baked.glb").nodes[0].instances == model.nodes[0].instances);
    }

    void editedInstancesAreWritten()
    {
        Model model = read("instanced.gltf");
        model.nodes[0].instances.push_back({.translation = {1, 2, 3}, .rotation = {0, 1, 0, 0}});
        writeModel(model, m_sandbox.path("edited.glb").toStdString());
        QVERIFY(read("edited.glb").nodes[0].instances == model.nodes[0].instances);
    }

    void aBudgetCountsWhatTheFileHolds()
    {
        for (const QString name : {"x.glb", "x.stl", "x.obj", "x.ply", "x.3mf", "x.smd"}) {
            const int reported =
                run("subdivide instanced.gltf --scheme curved --budget 1000 -o " + name)["triangles"].toInt();
            QCOMPARE(summarize(read(name)).triangles, std::uint64_t(reported));
            QVERIFY2(reported > 980 && reported <= 1000, qPrintable(name));
        }
        QCOMPARE(m_sandbox.run("subdivide instanced.gltf --budget 20 -o x.stl").status, 2);
    }

    void whatIsHiddenIsNotFlattened()
    {
        writeEdited("pointer-scale.gltf", "hidden.gltf", R"({"mesh": 0})",
                    R"({"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}})");
        QCOMPARE(run("subdivide hidden.gltf --level 0 -o x.stl")["triangles"], 8);
        QCOMPARE(summarize(read("x.stl")).triangles, 8U);
    }

    void weightsThatAPointerAnimatesHaveOneChannel()
    {
        run("subdivide pointer-weights.gltf --level 2 --ao-animate -o weights.gltf");
        const QJsonValue tree = treeOf("weights.gltf");
        const qsizetype targets = tree["meshes"][0]["primitives"][0]["targets"].toArray().size();
        VERIFY_BELOW(1, targets);
        int channels = 0;
        for (const QJsonValue channel : tree["animations"][0]["channels"].toArray()) {
            if (channel["target"]["node"] == 1)
                continue;
            ++channels;
            const QJsonValue sampler = tree["animations"][0]["samplers"][channel["sampler"].toInt()];
            const auto countOf = [&](const char* key) {
                return tree["accessors"][sampler[key].toInt()]["count"].toInt();
            };
            QCOMPARE(countOf("output"), targets * countOf("input"));
        }
        QCOMPARE(channels, 1);
        QCOMPARE(poseAt(read("weights.gltf"), 0, 1).morphWeights[0][0], 1.0F);

        writeEdited("pointer-weights.gltf", "single.gltf", "/nodes/0/weights", "/nodes/0/weights/0");
        run("subdivide single.gltf --level 2 --ao-animate -o weights.gltf");
        QCOMPARE(m_sandbox.read("weights.gltf").count("\"/nodes/0/weights/0\""), 1);
        QCOMPARE(m_sandbox.read("weights.gltf").count("\"/nodes/0/weights/1\""), 1);
        QVERIFY(!m_sandbox.read("weights.gltf").contains("\"node\": 0"));
    }

    void keysThatAPointerGivesAreScaled()
    {
        run("subdivide pointer-scale.gltf --scale 10 -o scaled.glb");
        const glm::dvec4 before = poseAt(read("pointer-scale.gltf"), 0, 1).world[1][3];
        VERIFY_BELOW(0.1, glm::distance(before, poseAt(read("pointer-scale.gltf")).world[1][3]));
        VERIFY_NEAR(glm::dvec3(poseAt(read("scaled.glb"), 0, 1).world[1][3]), 10.0 * glm::dvec3(before), 1e-5);
    }

    void everyVariantGetsTheBakeTimesItsOwnMap()
    {
        run("subdivide variants.gltf --ao-texture 64 -o variants.glb");
        for (const Material& material : read("variants.glb").materials)
            QVERIFY(material.occlusionMap.image);

        // The map is dark on the left, and mirrored for one variant. The bake is an even grey.
        Model square = read("variants.gltf");
        square.shapes[0].primitives[0].mesh = {.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                                               .triangles = {{0, 1, 2}, {0, 2, 3}},
                                               .attributes = {{"TEXCOORD_0", 2, {0, 0, 1, 0, 1, 1, 0, 1}}}};
        const auto map = shareImageFile("map", encodePng(makeImage<std::uint8_t>({2, 1}, {55, 255})));
        square.materials[0].occlusionMap = {map};
        square.materials[1].occlusionMap = {.image = map, .uvTransform = glm::mat3(-1, 0, 0, 0, 1, 0, 1, 0, 1)};
        square.materials[1].occlusionStrength = 0.5;
        writeModel(square, m_sandbox.path("mapped.glb").toStdString());
        square = read("mapped.glb");
        square.materials[0].bakedOcclusionMap = {
            shareImageFile("bake", encodePng(makeImage({8, 8}, Buffer<std::uint8_t>(64, 128))))};
        writeModel(square, m_sandbox.path("square.gltf").toStdString());
        const std::vector<Material> materials = read("square.gltf").materials;
        const RgbaImage own = decodeTexture(materials[0].occlusionMap.image->bytes);
        const RgbaImage variant = decodeTexture(materials[1].occlusionMap.image->bytes);
        // These texels are an eighth of the way from one of the map's to the other.
        VERIFY_NEAR(double(own.pixels[2].r), 80.0 * 128 / 255, 1.0);
        VERIFY_NEAR(double(own.pixels[5].r), 230.0 * 128 / 255, 1.0);
        VERIFY_NEAR(double(variant.pixels[2].r), (230.0 + 255) / 2 * 128 / 255, 1.0);
        VERIFY_NEAR(double(variant.pixels[5].r), (80.0 + 255) / 2 * 128 / 255, 1.0);
        QCOMPARE(treeOf("square.gltf")["images"].toArray().size(), 2);
    }

    void aMeshoptFallbackNeedsNoTag() { QCOMPARE(run("info meshopt-untagged.gltf")["triangles"], 1); }

    void theSceneHasOneChoiceOfABodyGroup()
    {
        for (const QByteArray origin : {"", "$origin 0 0 5\n"}) {
            m_sandbox.write("guard/choice.qc",
                            origin + "$modelname a.mdl\n$bodygroup top {\nstudio hat\nstudio body\n}\n");
            run("subdivide guard/choice.qc --level 0 -o choice.gltf");
            QCOMPARE(treeOf("choice.gltf")["meshes"].toArray().size(), 2);
            const Model model = read("choice.gltf");
            const std::vector<PosedShape> inScene = poseShapes(model, poseAt(model));
            QCOMPARE(inScene.size(), 1U);
            QCOMPARE(model.nodes[inScene[0].node].name, "top/hat");
        }
    }

    void aPlanetIsMatte()
    {
        for (const QString flags : {"--resolution 4", "--budget 100", "--region 0,0,1000 --bake 0 --resolution 4"}) {
            run("planet -o planet.glb " + flags);
            const Model planet = read("planet.glb");
            QCOMPARE(planet.shapes[0].primitives[0].material, 0);
            QVERIFY(planet.materials[0].metalness == 0 && planet.materials[0].roughness == 1);
        }
    }

    void whatTheWindowShowsSmoothHasNormals()
    {
        const auto hasNormals = [&] {
            return read("x.glb").shapes[0].primitives[0].mesh.find(attribute::normal) != nullptr;
        };
        for (const QString arguments :
             {"torus.obj", "torus.obj --scheme loop", "variants.gltf", "meshopt-untagged.gltf --scheme curved"}) {
            run("subdivide " + arguments + " -o x.glb");
            QVERIFY2(hasNormals(), qPrintable(arguments));
        }
        // This one asks for flat faces.
        run("subdivide meshopt-untagged.gltf -o x.glb");
        QVERIFY(!hasNormals());
    }
};

TESSERA_TEST(GltfTest)
#include "gltf_test.moc"
