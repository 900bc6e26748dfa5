#include "support/check.h"
#include "support/command_line.h"
#include "support/random_edit.h"
#include "support/random_mesh.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/subdivide.h>

#include <QJsonArray>
#include <QJsonDocument>

using namespace tessera;
using namespace tessera::test;

namespace {

/// What a Model means, as lines that do not depend on how empty shapes and unused images are numbered.
QStringList describe(const Model& model)
{
    QStringList lines;
    const auto add = [&](const std::string& name, std::initializer_list<double> numbers) {
        lines << QString::fromStdString(name);
        for (const double number : numbers)
            lines.last() += " " + QString::number(number, 'f', 4);
    };
    for (const Node& node : model.nodes)
        add(node.name, {double(node.parent), node.translation.x, node.translation.y, node.matrix ? 1.0 : 0.0});
    for (const Material& m : model.materials) {
        add(m.name, {m.color.r, m.color.g, m.color.a, m.roughness, double(m.imageHasAlpha)});
        if (const TextureMap& map = m.baseColorMap; map.image)
            add(map.image->name, {double(qHash(QByteArrayView(map.image->bytes)) % 9973), double(map.wrapU)});
    }
    for (const Clip& clip : model.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property != Channel::Property::MorphWeights)
                add(clip.name,
                    {double(channel.node), double(channel.property), channel.times.back(), channel.values.back()});
        }
    }
    for (const PosedShape& placed : poseShapes(model, poseAt(model))) {
        for (const Primitive& primitive : model.shapes[placed.shape].primitives) {
            if (placed.node < 0 || primitive.mesh.triangles.empty())
                continue;
            const Mesh mesh = deformed(primitive.mesh, placed.deformation);
            const glm::vec3 corner = mesh.positions[mesh.triangles[0].z];
            add(model.shapes[placed.shape].name,
                {double(placed.node), double(primitive.material), corner.x, corner.y, corner.z});
        }
    }
    return lines;
}

/// The place of the first null, empty array or primitive without attributes, none of which glTF allows.
QString findHole(const QJsonValue& value, const QString& place = {})
{
    if (value.isNull() || value == QJsonArray() || (place.endsWith("primitives/*") && !value["attributes"].isObject()))
        return place;
    QString found;
    for (const QJsonValue element : value.toArray())
        found += findHole(element, place + "/*");
    for (const QString& key : value.toObject().keys())
        found += findHole(value[key], place + "/" + key);
    return found;
}

} // namespace

/// The writer honours every edit to a model that was read, and keeps the rest of its file.
class GltfEditsTest : public QObject {
    Q_OBJECT

    enum NodeNumber { Camera, Hip, Knee, Body, Sign, Lamp, Spare };
    enum MaterialNumber { SkinColor, Paint, Glow };

    Sandbox m_sandbox;
    const QJsonDocument m_in = QJsonDocument::fromJson(m_sandbox.read(dataFile("stage-set.gltf")));
    Model m_model;
    /// These are set by write().
    QJsonDocument m_out;
    Model m_back;
    QString m_warnings;

    void write()
    {
        const std::string path = m_sandbox.path("out.gltf").toStdString();
        QFile::remove(m_sandbox.path("out.bin"));
        m_warnings.clear();
        for (const std::string& warning : writeModel(m_model, path).warnings)
            m_warnings += QString::fromStdString(warning);
        m_out = QJsonDocument::fromJson(m_sandbox.read("out.gltf"));
        QCOMPARE(findHole(m_out.object()), "");
        // A file with neither meshes nor animations is valid, and is refused as there is nothing to refine.
        if (m_out["meshes"].isUndefined() && m_out["animations"].isUndefined())
            return;
        m_back = readModel(path).model;
        QCOMPARE(describe(m_back), describe(m_model));
    }

    [[nodiscard]] QJsonValue in(const char* array, int index) const { return m_in[array][index]; }
    [[nodiscard]] QJsonValue out(const char* array, int index) const { return m_out[array][index]; }
    [[nodiscard]] QString imageOf(const QJsonValue& use) const
    {
        return out("images", out("textures", use["index"].toInt(-1))["source"].toInt(-1))["name"].toString();
    }

private slots:
    void init() { m_model = readModel(dataFile("stage-set.gltf").toStdString()).model; }

    void aRenamedMaterialChangesNothingElse()
    {
        write();
        QByteArray expected = m_sandbox.read("out.gltf");
        const QByteArray buffer = m_sandbox.read("out.bin");
        m_model.materials[Glow].name = "neon";
        write();
        QCOMPARE(m_sandbox.read("out.gltf"), expected.replace("\"glow\"", "\"neon\""));
        QCOMPARE(m_sandbox.read("out.bin"), buffer);
    }

    void aChangedMaterialKeepsItsOtherProperties()
    {
        Material& paint = m_model.materials[Paint];
        paint.color.r = 0.5;
        paint.baseColorMap.wrapU = Wrap::Mirror;
        paint.baseColorMap.uvTransform[2].x = 0.25;
        write();
        const QJsonValue entry = out("materials", Paint);
        const QJsonValue surface = entry["pbrMetallicRoughness"];
        QCOMPARE(surface["baseColorFactor"], QJsonArray({0.5, 1, 1, 0.75}));
        QCOMPARE(surface["metallicFactor"], 0.5);
        QCOMPARE(entry["alphaCutoff"], 0.3);
        QCOMPARE(imageOf(entry["emissiveTexture"]), "letters");
        const QJsonValue texture = out("textures", surface["baseColorTexture"]["index"].toInt());
        QCOMPARE(out("samplers", texture["sampler"].toInt())["magFilter"], 9728);
        QVERIFY(m_back.materials[Paint].baseColorMap.uvTransform == paint.baseColorMap.uvTransform);
        QVERIFY(m_out["extensionsUsed"].toArray().contains("KHR_texture_transform"));

        paint.color.a = 0.5;
        write();
        QCOMPARE(out("materials", Paint)["alphaMode"], "BLEND");
        QVERIFY(out("materials", Paint)["alphaCutoff"].isUndefined());
    }

    void removingAMaterialRenumbersVariantsAndPointers()
    {
        removeMaterial(m_model, SkinColor);
        m_model.materials[0].name = "enamel";
        write();
        const auto mappings = [&] {
            return out("meshes", 1)["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"];
        };
        QCOMPARE(mappings()[0]["material"], 1);
        QCOMPARE(out("materials", 0)["alphaCutoff"], 0.3);
        QCOMPARE(out("materials", 1), in("materials", Glow));
        VERIFY_CONTAINS(m_sandbox.read("out.gltf"), "/materials/1/emissiveFactor");

        removeMaterial(m_model, 1);
        write();
        QVERIFY(mappings().isUndefined());
        QCOMPARE(out("animations", 0)["channels"].toArray().size(), 2);
        QCOMPARE(m_warnings, "");
    }

    void imagesAreReplacedAndRemovedWithTheirBytes()
    {
        SharedImageFile& skin = m_model.materials[SkinColor].baseColorMap.image;
        SharedImageFile& paint = m_model.materials[Paint].baseColorMap.image;
        const std::string skinBytes = skin->bytes;
        skin = shareImageFile(skin->name, paint->bytes);
        write();
        QVERIFY(!m_sandbox.read("out.bin").contains(QByteArrayView(skinBytes)));

        skin = paint = nullptr;
        write();
        QCOMPARE(m_out["images"].toArray().size(), 1);
        QCOMPARE(m_sandbox.read("out.bin").count("\x89PNG"), 1);
        QCOMPARE(imageOf(out("materials", Paint)["emissiveTexture"]), "letters");
    }

    void nodesKeepTheirExtrasWhereverTheyMove()
    {
        removeNode(m_model, Sign);
        reverseNodes(m_model);
        m_model.nodes[3].name = "elbow";
        write();
        QCOMPARE(out("nodes", 3)["extras"], in("nodes", Knee)["extras"]);
        QCOMPARE(out("nodes", 5), in("nodes", Camera));
        QCOMPARE(out("nodes", 1), in("nodes", Lamp));
        QCOMPARE(out("skins", 0)["joints"], QJsonArray({4, 3}));
        QCOMPARE(out("skins", 0)["name"], "leg");
        QCOMPARE(out("scenes", 0)["nodes"], QJsonArray({5, 4, 2, 1}));
        QCOMPARE(out("scenes", 1)["nodes"], QJsonArray{QJsonValue(0)});
        QCOMPARE(out("nodes", 0), in("nodes", Spare));
    }

    void aShapeOnAHiddenNodeIsNamed()
    {
        m_model.nodes[Spare].shape = 0;
        const WriteReport report = writeModel(m_model, m_sandbox.path("hidden.glb").toStdString());
        VERIFY_CONTAINS(report.warnings.at(0).text().c_str(), "'spare' is outside the default scene");
    }

    void aHiddenNodeBringsNoMeshIntoTheScene()
    {
        m_model.nodes[Spare].parent = Camera;
        write();
        VERIFY_CONTAINS(m_warnings, "'spare' has come into the default scene");
    }

    void anUnknownExtensionIsNamedOnceNumbersChange()
    {
        m_model = readModel(dataFile("awkward.gltf").toStdString()).model;
        m_model.nodes.push_back({.name = "added"});
        write();
        QCOMPARE(m_warnings, "");
        reverseNodes(m_model);
        write();
        VERIFY_CONTAINS(m_warnings, "EXT_made_up may still refer");
    }

    void anEditedClipKeepsItsOtherChannels()
    {
        m_model.clips[0].channels[1].values = {1, 0.5};
        m_model.clips.pop_back();
        write();
        const QJsonValue kick = out("animations", 0);
        QCOMPARE(kick["extras"], in("animations", 0)["extras"]);
        QCOMPARE(kick["channels"], in("animations", 0)["channels"]);
        QCOMPARE(m_back.clips.at(0).channels.at(1).values, m_model.clips[0].channels[1].values);
        const float lastOfSlide = 1234.5;
        QVERIFY(!m_sandbox.read("out.bin").contains(QByteArrayView(reinterpret_cast<const char*>(&lastOfSlide), 4)));
    }

    void anEmptiedMeshLeavesNothingThatNeedsIt()
    {
        m_model.shapes[0].primitives[0].mesh = {};
        m_model.shapes[1].primitives[0].mesh.triangles.clear();
        write();
        QCOMPARE(m_out["meshes"].toArray().size(), 1);
        QCOMPARE(out("meshes", 0)["primitives"], QJsonArray({in("meshes", 1)["primitives"][1]}));
        QCOMPARE(out("nodes", Body), QJsonObject({{"name", "body"}}));
        QCOMPARE(out("nodes", Spare)["mesh"], 0);
        QCOMPARE(m_back.clips.at(0).channels.size(), 1U);
        VERIFY_CONTAINS(m_warnings, "morph weights of 'body' in 'kick'");

        m_model = randomModel(2);
        m_model.shapes[0].primitives[0].mesh = {};
        write();
        m_model.shapes[0].primitives[1].mesh = {};
        write();
        QVERIFY(m_out["meshes"].isUndefined());
    }

    void weightsFollowTheNumberOfMorphTargets()
    {
        Shape& body = m_model.shapes[0];
        body.primitives.push_back(body.primitives[0]);
        body.primitives[1].mesh.morphTargets.push_back(body.primitives[0].mesh.morphTargets[0]);
        write();
        QCOMPARE(out("meshes", 0)["weights"], QJsonArray({0.25, 0}));
        QCOMPARE(out("meshes", 0)["extras"]["targetNames"], QJsonArray({"bulge", "bulge"}));
        QCOMPARE(m_back.shapes[0].primitives[0].mesh.morphTargets.size(), 2U);
        QCOMPARE(m_back.clips[0].channels[1].values, (std::vector<float>{0, 0, 1, 0}));
    }

    void anItemBuiltAnewInItsPlaceKeepsItsEntryAndAForeignOneDoesNot()
    {
        Primitive& board = m_model.shapes[1].primitives[0];
        board = {board.mesh, board.material};
        m_model.materials[Glow] = readModel(dataFile("stage-set.gltf").toStdString()).model.materials[Paint];
        write();
        QCOMPARE(out("meshes", 1)["primitives"][0]["extras"]["id"], "board");
        QVERIFY(out("materials", Glow)["emissiveFactor"].isUndefined());
        QVERIFY(m_back.materials[Glow].emissionMap.image->bytes == m_model.materials[Glow].emissionMap.image->bytes);
    }

    void aStatueKeepsItsMaterialsWhole()
    {
        const Model statue = posed(m_model, poseAt(m_model, 0, 1));
        writeModel(statue, m_sandbox.path("statue.gltf").toStdString());
        m_out = QJsonDocument::fromJson(m_sandbox.read("statue.gltf"));
        QCOMPARE(findHole(m_out.object()), "");
        QCOMPARE(m_out["materials"], m_in["materials"]);
        QVERIFY(m_out["skins"].isUndefined() && m_out["animations"].isUndefined());
        const Model back = readModel(m_sandbox.path("statue.gltf").toStdString()).model;
        QVERIFY(posedSurface(back).positions == posedSurface(m_model, 1).positions);
    }

    void anyRunOfEditsIsReadBack()
    {
        for (unsigned seed = 0; seed < 300 && !QTest::currentTestFailed(); ++seed) {
            std::mt19937 engine(seed);
            init();
            for (unsigned edit = 0; edit <= seed % 12; ++edit)
                editAtRandom(m_model, engine);
            write();
        }
    }

    void morphTargetsKeepTheirNamesWhenMoved()
    {
        std::vector<MorphTarget>& targets = m_model.shapes[0].primitives[0].mesh.morphTargets;
        QCOMPARE(targets.at(0).name, "bulge");
        targets.insert(targets.begin(), {targets[0].deltas, "dent"});
        m_model = subdivide(m_model, {Scheme::Loop});
        write();
        QCOMPARE(out("meshes", 0)["extras"]["targetNames"], QJsonArray({"dent", "bulge"}));
    }

    void aCopyDoesNotTakeOverItsOriginalsReferences()
    {
        std::vector<Material>& materials = m_model.materials;
        materials.push_back(materials[Glow]);
        materials[Glow].name = "copy";
        materials[Glow].baseColorMap.image = materials[SkinColor].baseColorMap.image;
        write();
        VERIFY_CONTAINS(m_sandbox.read("out.gltf"), "/materials/3/emissiveFactor");
        QCOMPARE(imageOf(out("materials", Glow)["pbrMetallicRoughness"]["baseColorTexture"]), "skin");
    }

    void anUnnamedItemInheritsNothing()
    {
        const QString path = m_sandbox.write(
            "unnamed.gltf", m_sandbox.read(dataFile("stage-set.gltf")).replace("\"name\": \"camera\", ", ""));
        m_model = readModel(path.toStdString()).model;
        m_model.nodes[Camera] = {};
        write();
        QCOMPARE(out("nodes", Camera), QJsonObject());
    }

    void editsThatGltfForbidsAreMendedOrNamed()
    {
        m_model.shapes[0].primitives[0].mesh.attributes = {{"heat", 1, {1, 2, 3}}};
        m_model.materials[Paint].baseColorMap.texCoordSet = 1;
        m_model.materials[Glow].color.r = 3;
        m_model.nodes[Knee].parent = -1;
        m_model.nodes[Sign].rotation = {2, 0, 2, 0};
        m_model.clips[1].channels[0].node = Camera;
        m_warnings.clear();
        for (const std::string& warning : writeModel(m_model, m_sandbox.path("out.gltf").toStdString()).warnings)
            m_warnings += QString::fromStdString(warning);
        for (const char* named :
             {"_heat", "TEXCOORD_0 that the textures of 'skin'", "TEXCOORD_1 that the textures of 'paint'",
              "'glow' is clamped", "skin 0 has none", "'camera', which has a matrix", "'slide', which has no channels"})
            VERIFY_CONTAINS(m_warnings, named);
        m_back = readModel(m_sandbox.path("out.gltf").toStdString()).model;
        QVERIFY(m_back.shapes[1].primitives[0].mesh.find("TEXCOORD_1"));
        VERIFY_NEAR(poseAt(m_back).world[Sign][0], poseAt(m_model).world[Sign][0], 1e-12);
    }

    void anAttributeThatGltfCannotHoldIsNamed()
    {
        Mesh& mesh = m_model.shapes[1].primitives[0].mesh;
        mesh.attributes.push_back({"_WIDE", 5, Buffer<float>(5 * mesh.positions.size(), 0)});
        write();
        VERIFY_CONTAINS(m_warnings, "_WIDE");
    }
};

TESSERA_TEST(GltfEditsTest)
#include "gltf_edits_test.moc"
