#include "support/check.h"
#include "support/command_line.h"
#include "support/fbx_text.h"

#include <tessera/formats.h>
#include <tessera/image_codec.h>
#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/subdivide.h>

#include <QElapsedTimer>

#include <algorithm>
#include <cmath>
#include <stop_token>

using namespace tessera;
using namespace tessera::test;

/// The files of tests/data/fbx, and then small ones whose answers follow from a formula.
class FbxTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    struct Extent {
        glm::vec3 low{HUGE_VALF};
        glm::vec3 high{-HUGE_VALF};
    };

    static Model stored(const QString& name) { return readModel(dataFile("fbx/" + name).toStdString()).model; }

    Model opened(const QByteArray& text, const ReadOptions& options = {}, const JobControl& job = {})
    {
        return readModel(m_sandbox.write("made.fbx", text).toStdString(), options, job).model;
    }

    static const Mesh& firstMesh(const Model& model) { return model.shapes.at(0).primitives.at(0).mesh; }

    /// The vertices that show, in the world: at rest, or at a moment of the first clip.
    static std::vector<glm::vec3> pointsOf(const Model& model, std::optional<double> seconds = {})
    {
        const Pose pose = seconds ? poseAt(model, 0, *seconds) : poseAt(model);
        std::vector<glm::vec3> points;
        for (const PosedShape& shape : poseShapes(model, pose)) {
            for (const Primitive& primitive : model.shapes[shape.shape].primitives) {
                const Mesh mesh = deformed(primitive.mesh, shape.deformation);
                if (shape.visible)
                    points.insert(points.end(), mesh.positions.begin(), mesh.positions.end());
            }
        }
        return points;
    }

    static Extent extentOf(const Model& model, std::optional<double> seconds = {})
    {
        Extent extent;
        for (const glm::vec3& point : pointsOf(model, seconds))
            extent = {glm::min(extent.low, point), glm::max(extent.high, point)};
        return extent;
    }

    static float gapTo(const Model& model, const glm::vec3& place)
    {
        float gap = HUGE_VALF;
        for (const glm::vec3& point : pointsOf(model))
            gap = std::min(gap, glm::distance(point, place));
        return gap;
    }

    static std::size_t nodeNamed(const Model& model, const std::string& name)
    {
        return std::size_t(std::ranges::find(model.nodes, name, &Node::name) - model.nodes.begin());
    }

    static glm::dvec3 placeOf(const Model& model, const std::string& name, double seconds)
    {
        return poseAt(model, 0, seconds).world.at(nodeNamed(model, name))[3];
    }

    static FbxText boxWith(const QByteArray& properties = {})
    {
        FbxText file;
        file.addBox(file.addNode("box", properties));
        return file;
    }

    /// The box, moved along x by one curve.
    Model slidingBox(double seconds, const std::vector<FbxText::Key>& keys, const QByteArray& more = {})
    {
        FbxText file;
        const int node = file.addNode("box");
        file.addBox(node);
        file.animate(file.addLayer(file.addTake(seconds)), node, "Lcl Translation", "X", keys, more);
        return opened(file.text());
    }

    /// An arm that lies along x. `unit` is how many of its units make a metre.
    static FbxText arm(const QByteArray& prefix, int unit, bool swings)
    {
        FbxText file;
        file.settings = FbxText::property("UnitScaleFactor", QByteArray::number(100 / unit));
        const QByteArray along = FbxText::property("Lcl Translation", QByteArray::number(unit) + ",0,0");
        // The two kinds number their nodes differently.
        if (!swings)
            file.addBox(file.addNode("body"));
        const int elbow = file.addBone(prefix + "elbow", along, file.addBone(prefix + "shoulder"));
        file.addBone(prefix + "hand", along, elbow);
        if (swings)
            file.animate(file.addLayer(file.addTake(1)), elbow, "Lcl Rotation", "Z", {{0, 0}, {1, 90}});
        return file;
    }

private slots:
    void blendShapesHaveTheFilesWeights()
    {
        const Model model = stored("shape-keys-at-zero.fbx");
        QCOMPARE(firstMesh(model).morphTargets.size(), 2U);
        VERIFY_NEAR(extentOf(model).high - extentOf(model).low, glm::vec3(2), 1e-5);
    }

    void aBlendShapeKeepsItsWholeNameAndItsWeight()
    {
        FbxText file;
        const int deformer = file.add("Deformer", "face", "BlendShape", {}, file.addBox(file.addNode("box")));
        const int channel = file.add("Deformer", "Blink.L", "BlendShapeChannel",
                                     FbxText::properties(FbxText::property("DeformPercent", "25")) +
                                         "DeformPercent: 25\n" + FbxText::array("FullWeights", "100"),
                                     deformer);
        file.add("Geometry", "Blink.L", "Shape", FbxText::array("Indexes", "7") + FbxText::array("Vertices", "0,4,0"),
                 channel);
        const Model model = opened(file.text());
        QCOMPARE(firstMesh(model).morphTargets.at(0).name, "Blink.L");
        VERIFY_NEAR(extentOf(model).high, glm::vec3(1, 3, 3), 1e-5);
    }

    void aBlendShapeNeedsNoNormals()
    {
        Model model = stored("shape-without-normals.fbx");
        QCOMPARE(firstMesh(model).morphTargets.size(), 1U);
        const std::vector<glm::vec3> rest = pointsOf(model);
        model.nodes.at(nodeNamed(model, "cube")).morphWeights = {1};
        const std::vector<glm::vec3> lifted = pointsOf(model);
        for (std::size_t vertex = 0; vertex < rest.size(); ++vertex)
            VERIFY_NEAR(lifted[vertex] - rest[vertex], glm::vec3(0, rest[vertex].y > 0.5F ? 1 : 0, 0), 1e-5);
    }

    void eachDeformerDrivesItsOwnTarget()
    {
        const Model model = stored("two-deformers.fbx");
        QCOMPARE(firstMesh(model).morphTargets.at(0).name, "tall");
        QCOMPARE(firstMesh(model).morphTargets.at(1).name, "wide");
        for (const int second : {1, 2}) {
            const std::vector<float> weights = poseAt(model, 0, second).morphWeights.at(nodeNamed(model, "face"));
            QCOMPARE(weights.size(), 2U);
            VERIFY_NEAR(glm::vec2(weights[0], weights[1]), glm::vec2(2 - second, second - 1), 1e-5);
        }
    }

    void anInBetweenShapeLiesOnTheWay()
    {
        const Model model = stored("in-between.fbx");
        const std::vector<glm::vec3> rest = pointsOf(model);
        for (const auto& [seconds, move] :
             {std::pair(0.25, glm::vec3(0.25, 0.25, 0)), std::pair(0.5, glm::vec3(0.5, 0.5, 0)),
              std::pair(0.75, glm::vec3(0.25, 0.75, 0)), std::pair(1.0, glm::vec3(0, 1, 0))}) {
            const std::vector<glm::vec3> moved = pointsOf(model, seconds);
            for (std::size_t vertex = 0; vertex < rest.size(); ++vertex)
                VERIFY_NEAR(moved[vertex] - rest[vertex], rest[vertex].y > 0.5F ? move : glm::vec3(0), 1e-5);
        }
    }

    void aSkinKeepsTheGeometricTransform()
    {
        const Extent extent = extentOf(stored("skin-pivot.fbx"));
        VERIFY_NEAR(glm::vec2(extent.low.y, extent.high.y), glm::vec2(0, 2), 1e-5);
    }

    void aDoorTurnsAboutItsPivot()
    {
        const Model model = stored("door-hinge.fbx");
        VERIFY_NEAR(extentOf(model, 1).low, glm::vec3(1.95, 0, -1), 1e-5);
        VERIFY_NEAR(extentOf(model, 1).high, glm::vec3(2.05, 2, 0), 1e-5);
        // The hinge stays put between the keys too.
        for (int moment = 0; moment <= 97; ++moment) {
            const glm::dmat4 world = poseAt(model, 0, moment / 97.0).world.at(nodeNamed(model, "door"));
            VERIFY_NEAR(world * glm::dvec4(2, 0, 0, 1), glm::dvec4(2, 0, 0, 1), 1e-3);
        }
    }

    void aJointCanDeclineItsParentsScale()
    {
        const Model model = stored("scale-compensate.fbx");
        VERIFY_NEAR(extentOf(model, 0).high.x - extentOf(model, 0).low.x, 2.0F, 1e-5);
        VERIFY_NEAR(extentOf(model, 1).high.x - extentOf(model, 1).low.x, 3.0F, 1e-5);
    }

    void aHiddenNodeStaysHidden()
    {
        const Model model = stored("hidden-collider.fbx");
        QVERIFY(!model.nodes.at(nodeNamed(model, "collider")).visible);
        VERIFY_NEAR(extentOf(model).high - extentOf(model).low, glm::vec3(1), 1e-5);
    }

    void aHiddenNodeAddsNothingToTheSize()
    {
        FbxText file;
        file.addBox(file.addNode("shown"));
        Model model = opened(file.text());
        const glm::dvec3 size = measureSolid(model).size;
        model.nodes.push_back({.translation = {9, 9, 9}, .shape = 0, .visible = false});
        QCOMPARE(measureSolid(model).size, size);
    }

    void aCreasedRimStaysSharp()
    {
        const Model fine = subdivide(stored("creased-cube.fbx"), {.scheme = Scheme::CatmullClark, .level = 1});
        // The rim is the B-spline of the top's square, in the top's plane. The bottom is rounded.
        for (const float sign : {-1.0F, 1.0F}) {
            for (const glm::vec3& place : {glm::vec3(1, 1, 0), glm::vec3(0, 1, 1), glm::vec3(0.75, 1, 0.75),
                                           glm::vec3(0.75, 1, -0.75), glm::vec3(5, -5, 5) / 9.0F})
                VERIFY_BELOW(gapTo(fine, place * glm::vec3(sign, 1, sign)), 1e-5);
        }
    }

    void aTextureNamesItsUvSet()
    {
        const Model model = stored("second-uv-set.fbx");
        QVERIFY(model.materials.at(0).baseColorMap.image);
        QCOMPARE(model.materials[0].baseColorMap.texCoordSet, 1);
        const Mesh& mesh = firstMesh(model);
        const Attribute* second = mesh.find("TEXCOORD_1");
        QVERIFY(second);
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            QCOMPARE(second->values[2 * vertex], mesh.positions[vertex].x / 2);
            QCOMPARE(second->values[2 * vertex + 1], 1 - mesh.positions[vertex].y / 2);
        }
    }

    void blendersMetalAndRoughnessAreRead()
    {
        const Model model = stored("blender-metal.fbx");
        QCOMPARE(model.materials.at(0).name, "chrome");
        QCOMPARE(model.materials[0].metalness, 1.0F);
        VERIFY_NEAR(model.materials[0].roughness, 0.15F, 1e-5);
        QVERIFY(model.materials.at(1).metalRoughnessMap.image);
        QCOMPARE(model.materials[1].roughness, 1.0F);
        QCOMPARE(model.materials[1].metalness, 0.0F);
    }

    void aLeafIsACutOutWithItsRoughnessMap()
    {
        const Material leaf = stored("leaf.fbx").materials.at(0);
        QVERIFY(leaf.baseColorMap.image && leaf.metalRoughnessMap.image);
        QVERIFY(leaf.imageHasAlpha && !leaf.blendsAlpha);
        QCOMPARE(leaf.color.a, 1.0F);
        QCOMPARE(leaf.roughness, 1.0F);
        const auto channelOf = [](const EncodedImage& file, int channel) {
            const RgbaImage image = decodeImage(file, Decoding::Texture).image;
            std::vector<int> values;
            for (const glm::u8vec4& pixel : image.all())
                values.push_back(pixel[channel]);
            return values;
        };
        const auto beside = [&](const QString& name) {
            return EncodedImage{name.toStdString(), m_sandbox.read(dataFile("fbx/" + name)).toStdString()};
        };
        QCOMPARE(channelOf(*leaf.baseColorMap.image, 3), channelOf(beside("leaf.png"), 3));
        QCOMPARE(channelOf(*leaf.metalRoughnessMap.image, 1), channelOf(beside("rough.png"), 1));
    }

    void aTransparencyFactorIsBlended()
    {
        const Model model = stored("glass-factor.fbx");
        VERIFY_NEAR(model.materials.at(0).color, glm::vec4(0.2, 0.4, 0.6, 0.4), 1e-6);
        writeModel(model, m_sandbox.path("glass.glb").toStdString());
        QVERIFY(m_sandbox.read("glass.glb").contains("\"BLEND\""));
    }

    void mayaHasTheTransparencyInTheColour()
    {
        for (const auto& [color, alpha] : {std::pair("0,0,0", 1.0F), std::pair("0.25,0.25,0.25", 0.75F)}) {
            FbxText file;
            const int node = file.addNode("box");
            file.addBox(node);
            file.add("Material", "lambert", "",
                     FbxText::properties(FbxText::property("TransparencyFactor", "1") +
                                         FbxText::property("TransparentColor", color)),
                     node);
            QCOMPARE(opened(file.text()).materials.at(0).color.a, alpha);
        }
    }

    void damageIsRefusedInOneLine_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("bad-index.fbx") << "a skin moves vertex 2147483647";
        QTest::newRow("huge-key.fbx") << "KeyValueFloat";
        QTest::newRow("infinite-shape.fbx") << "not finite";
        QTest::newRow("damaged-mesh.fbx") << "a face has vertex 2147483647";
    }

    void damageIsRefusedInOneLine()
    {
        QFETCH(QString, cause);
        const QString name = QTest::currentDataTag();
        QElapsedTimer timer;
        timer.start();
        const QString message = thrown<FileError>([&] { return stored(name); });
        VERIFY_BELOW(timer.elapsed(), 1000);
        VERIFY_CONTAINS(message, name);
        VERIFY_CONTAINS(message, cause);
        VERIFY_CONTAINS(message, "Export the file again");
        QVERIFY(!message.contains('\n'));
    }

    void aCubicCurveFollowsItsTangents()
    {
        // x = 3t − 2t² + t³/2, whose slope is 3 at 0 and 1 at 2.
        const Model model = slidingBox(2, {{0, 0, FbxText::cubic, 3, 1}, {2, 2, FbxText::cubic, 1, 0}});
        for (int moment = 0; moment <= 97; ++moment) {
            const double t = 2 * moment / 97.0;
            VERIFY_NEAR(placeOf(model, "box", t).x, 3 * t - 2 * t * t + t * t * t / 2, 1e-3);
        }
    }

    void stepKeysJump()
    {
        // The jump falls between two frames.
        const Model model =
            slidingBox(2, {{0, 1, FbxText::step}, {0.51, 5, FbxText::stepToNext}, {2, 7, FbxText::step}});
        for (const auto& [seconds, x] : {std::pair(0.0, 1.0), {0.3, 1}, {0.509, 1}, {0.511, 7}, {1.5, 7}, {2, 7}})
            VERIFY_NEAR(placeOf(model, "box", seconds).x, x, 1e-5);
    }

    void aCurveGoesOnAfterItsLastKey_data()
    {
        QTest::addColumn<QByteArray>("rule");
        QTest::addColumn<double>("second");
        QTest::addColumn<double>("third");
        const auto row = [](const char* name, const QByteArray& rule, double second, double third) {
            QTest::newRow(name) << rule << second << third;
        };
        row("constant", "Type: C\nRepetition: -1", 4, 4);
        row("repeat", "Type: R\nRepetition: -1", 1, 1);
        row("repeat once", "Type: R\nRepetition: 1", 1, 4);
        row("mirror", "Type: M\nRepetition: -1", 3, 1);
        row("repeat with offset", "Type: A\nRepetition: -1", 5, 9);
        row("keep the slope", "Type: K\nRepetition: -1", 5, 9);
    }

    void aCurveGoesOnAfterItsLastKey()
    {
        QFETCH(QByteArray, rule);
        QFETCH(double, second);
        QFETCH(double, third);
        const Model model = slidingBox(3, {{0, 0}, {1, 4}}, "Post-Extrapolation: {\n" + rule + "\n}\n");
        VERIFY_NEAR(placeOf(model, "box", 0.999).x, 3.996, 1e-3);
        VERIFY_NEAR(placeOf(model, "box", 1.25).x, second, 1e-3);
        VERIFY_NEAR(placeOf(model, "box", 2.25).x, third, 1e-3);
    }

    void anAdditiveLayerCountsByItsWeight()
    {
        FbxText file;
        const int node = file.addNode("box");
        file.addBox(node);
        const int take = file.addTake(1);
        file.animate(file.addLayer(take), node, "Lcl Translation", "X", {{0, 1}, {1, 3}});
        file.animate(file.addLayer(take, FbxText::property("BlendMode", "0") + FbxText::property("Weight", "50")), node,
                     "Lcl Translation", "X", {{0, 0}, {1, 8}});
        file.animate(file.addLayer(take, FbxText::property("Mute", "1")), node, "Lcl Translation", "X",
                     {{0, 50}, {1, 90}});
        const Model model = opened(file.text());
        QCOMPARE(model.clips.size(), 1U);
        for (const double t : {0.0, 0.37, 1.0})
            VERIFY_NEAR(placeOf(model, "box", t), glm::dvec3(1 + 2 * t + 4 * t, 0, 0), 1e-5);
    }

    void rotationsComeInTheirOrder_data()
    {
        QTest::addColumn<int>("order");
        int order = 0;
        for (const char* axes : {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"})
            QTest::newRow(axes) << order++;
    }

    void rotationsComeInTheirOrder()
    {
        QFETCH(int, order);
        const Model model =
            opened(boxWith(FbxText::property("RotationActive", "1") +
                           FbxText::property("RotationOrder", QByteArray::number(order)) +
                           FbxText::property("PreRotation", "90,90,0") + FbxText::property("Lcl Rotation", "20,50,70"))
                       .text());
        const glm::vec3 degrees(20, 50, 70);
        glm::vec3 corner(1, 2, 3);
        for (const char letter : std::string_view(QTest::currentDataTag())) {
            const int axis = letter - 'X';
            corner = glm::angleAxis(glm::radians(degrees[axis]), glm::mat3(1)[axis]) * corner;
        }
        // The pre-rotation is applied last, and always about x and then y.
        VERIFY_BELOW(gapTo(model, {corner.y, -corner.z, -corner.x}), 1e-5);
    }

    void unitsAndAxesAreConverted()
    {
        FbxText file = boxWith(FbxText::property("Lcl Translation", "10,20,30"));
        file.settings = FbxText::property("UnitScaleFactor", "1");
        VERIFY_NEAR(extentOf(opened(file.text())).high, glm::vec3(0.11, 0.22, 0.33), 1e-6);

        // Inches, with +Z up and −Y in front.
        file.settings = FbxText::property("UnitScaleFactor", "2.54") + FbxText::property("UpAxis", "2") +
                        FbxText::property("UpAxisSign", "1") + FbxText::property("FrontAxis", "1") +
                        FbxText::property("FrontAxisSign", "-1") + FbxText::property("CoordAxis", "0") +
                        FbxText::property("CoordAxisSign", "1");
        const Model model = opened(file.text());
        VERIFY_NEAR(extentOf(model).low, 0.0254F * glm::vec3(10, 30, -22), 1e-6);
        VERIFY_NEAR(extentOf(model).high, 0.0254F * glm::vec3(11, 33, -20), 1e-6);
        VERIFY_NEAR(measureSolid(model).volume, 6 * std::pow(0.0254, 3), 1e-9);
    }

    void aVertexCreaseHoldsItsCorner()
    {
        FbxText file;
        file.addBox(file.addNode("box"), "LayerElementVertexCrease: 0 {\nMappingInformationType: \"ByVertice\"\n"
                                         "ReferenceInformationType: \"Direct\"\n" +
                                             FbxText::array("VertexCrease", "0,0,0,0,0,0,0,1") + "}\n");
        const Model model = opened(file.text());
        for (const Scheme scheme : {Scheme::CatmullClark, Scheme::Loop}) {
            for (const bool atLimit : {false, true}) {
                const Model fine = subdivide(model, {.scheme = scheme, .level = 3, .atLimit = atLimit});
                VERIFY_BELOW(gapTo(fine, {1, 2, 3}), 1e-5);
                VERIFY_BELOW(0.3, gapTo(fine, {0, 0, 0}));
                QVERIFY(measureSolid(fine).isClosed);
            }
        }
    }

    void anotherFilesClipIsMatchedByBoneName_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("prefix");
        QTest::addColumn<int>("unit");
        QTest::newRow("FBX") << "swing.fbx" << QByteArray() << 1;
        QTest::newRow("centimetres and a namespace") << "swing.fbx" << QByteArray("rig:") << 100;
        QTest::newRow("glTF") << "swing.gltf" << QByteArray() << 1;
    }

    void anotherFilesClipIsMatchedByBoneName()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, prefix);
        QFETCH(int, unit);
        const std::string path = m_sandbox.write(name, arm(prefix, unit, true).text()).toStdString();
        if (name.endsWith(".gltf")) {
            Model swing;
            swing.nodes = {{.name = "hand", .parent = 1, .translation = {1, 0, 0}},
                           {.name = "elbow", .parent = 2, .translation = {1, 0, 0}},
                           {.name = "shoulder"}};
            const float half = std::sqrt(0.5F);
            swing.clips = {{"take",
                            {{.node = 1,
                              .property = Channel::Property::Rotation,
                              .times = {0, 1},
                              .values = {0, 0, 0, 1, 0, 0, half, half}}}}};
            writeModel(swing, path);
        }
        const Model model = opened(arm("", 1, false).text(), {.animations = {path}});
        QCOMPARE(model.clips.size(), 1U);
        QCOMPARE(model.clips[0].name, "swing");
        for (const double t : {0.0, 0.37, 1.0}) {
            const double angle = glm::radians(90 * t);
            VERIFY_NEAR(placeOf(model, "hand", t), glm::dvec3(1 + std::cos(angle), std::sin(angle), 0), 1e-4);
        }
    }

    void anotherFilesClipMaySquashABone()
    {
        const auto limb = [](bool squashes) {
            FbxText file;
            const int upper = file.addBone("upper");
            const int lower =
                file.addBone("lower",
                             FbxText::property("InheritType", "2") + FbxText::property("Lcl Translation", "1,0,0") +
                                 FbxText::property("Lcl Rotation", "0,0,45"),
                             upper);
            file.addBox(file.addNode("box", {}, lower));
            if (squashes) {
                const int layer = file.addLayer(file.addTake(1));
                file.animate(layer, upper, "Lcl Scaling", "X", {{0, 1}, {1, 3}});
                file.animate(layer, lower, "Lcl Rotation", "Z", {{0, 45}, {1, 60}});
            }
            return file.text();
        };
        const Model model =
            opened(limb(false), {.animations = {m_sandbox.write("squash.fbx", limb(true)).toStdString()}});
        const float turn = glm::radians(60.0F);
        VERIFY_NEAR(extentOf(model, 1).low, glm::vec3(3 - 2 * std::sin(turn), 0, 0), 1e-3);
        VERIFY_NEAR(extentOf(model, 1).high, glm::vec3(3 + std::cos(turn), std::sin(turn) + 2 * std::cos(turn), 3),
                    1e-3);
        VERIFY_NEAR(extentOf(model).high, extentOf(opened(limb(false))).high, 1e-6);
    }

    void aFolderGivesItsClipsWhateverElseItHolds()
    {
        const std::filesystem::path folder = m_sandbox.path("clips").toStdString();
        std::filesystem::create_directory(folder);
        m_sandbox.write("clips/swing.fbx", arm("", 1, true).text());
        m_sandbox.write("clips/made.fbx", arm("", 1, true).text());
        m_sandbox.write("clips/empty.fbx", FbxText().text());
        const Model model = opened(arm("", 1, false).text(), {.animations = {folder, folder / "swing.fbx"}});
        QCOMPARE(model.clips.size(), 3U);
        QCOMPARE(model.clips[0].name, "made");
        QCOMPARE(model.clips[1].name, "swing");
        QCOMPARE(model.clips[2].name, "swing 2");

        writeModel(model, folder / "empty.glb");
        m_sandbox.write("clips/empty.fbx", arm("", 1, false).text());
        const ReadResult beside = readModel(folder / "empty.fbx", {.animations = {folder}});
        QCOMPARE(beside.model.clips.size(), 2U);
        QVERIFY(beside.warnings.at(0).text().find("empty.glb") != std::string::npos);
    }

    void maxsAlphaModeCounts()
    {
        m_sandbox.write("leaf.png", m_sandbox.read(dataFile("fbx/leaf.png")));
        const auto inMode = [&](const char* mode) {
            FbxText file;
            const int node = file.addNode("box");
            file.addBox(node);
            const int material = file.add("Material", "paint", "",
                                          FbxText::properties(FbxText::property("3dsMax|main|alphaMode", mode) +
                                                              FbxText::property("3dsMax|main|alphaCutoff", "0.25")),
                                          node);
            file.add("Texture", "", "", "RelativeFilename: \"leaf.png\"\n", material, "3dsMax|main|AlphaMap");
            return opened(file.text()).materials.at(0);
        };
        QVERIFY(!inMode("1").imageHasAlpha);
        QCOMPARE(inMode("2").alphaCutoff, 0.25F);
        QVERIFY(inMode("3").blendsAlpha);
    }

    void aColourCountsByItsWeight()
    {
        for (const auto& [color, weight] :
             {std::pair("DiffuseColor", "DiffuseFactor"), std::pair("Maya|baseColor", "Maya|base"),
              std::pair("3dsMax|Parameters|base_color", "3dsMax|Parameters|base_weight")}) {
            FbxText file;
            const int node = file.addNode("box");
            file.addBox(node);
            file.add("Material", "paint", "",
                     FbxText::properties(FbxText::property(color, "1,0.5,0") + FbxText::property(weight, "0.5")), node);
            QCOMPARE(opened(file.text()).materials.at(0).color, glm::vec4(0.5, 0.25, 0, 1));
        }
    }

    void eachTextureFindsItsOwnImage()
    {
        const QByteArray leaf = m_sandbox.read(dataFile("fbx/leaf.png"));
        const QByteArray rough = m_sandbox.read(dataFile("fbx/rough.png"));
        m_sandbox.write("beside.png", rough);
        FbxText file;
        const int node = file.addNode("box");
        file.addBox(node);
        const int material =
            file.add("Material", "paint", "", FbxText::properties(FbxText::property("Maya|use_normal_map", "0")), node);
        for (const auto& [input, bytes] : {std::pair("Maya|TEX_color_map", leaf), std::pair("Maya|TEX_ao_map", rough),
                                           std::pair("Maya|TEX_normal_map", leaf)}) {
            const QByteArray encoded = bytes.toBase64();
            file.add("Video", "", "Clip",
                     "RelativeFilename: \"same.png\"\nContent: , \"" + encoded.left(7) + "\", \"" + encoded.mid(7) +
                         "\"\n",
                     file.add("Texture", "", "", {}, material, input));
        }
        file.add("Texture", "", "",
                 FbxText::properties(FbxText::property("3dsMax|OSLBitmap2|Filename", "\"beside.png\"")), material,
                 "SpecularColor");
        const Material read = opened(file.text()).materials.at(0);
        QVERIFY(read.baseColorMap.image && read.occlusionMap.image && read.specularMap.image && !read.normalMap.image);
        QCOMPARE(read.baseColorMap.image->bytes, leaf.toStdString());
        QCOMPARE(read.occlusionMap.image->bytes, rough.toStdString());
    }

    void aLongTakeIsReadAndAnEndlessRepeatIsRefused()
    {
        const auto lasting = [](double lastKey) {
            FbxText file;
            const int node = file.addNode("box");
            file.addBox(node);
            file.animate(file.addLayer(file.addTake(1e6)), node, "Lcl Translation", "X", {{0, 0}, {lastKey, 8}},
                         "Post-Extrapolation: {\nType: R\n}\n");
            return file.text();
        };
        VERIFY_NEAR(extentOf(opened(lasting(2e6)), 5e5).low.x, 2.0F, 1e-3);
        VERIFY_CONTAINS(thrown<LimitError>([&] { return opened(lasting(0.01)); }), "1,000,000 keys");
    }

    void aClipForOtherBonesIsRefused()
    {
        const std::string path = m_sandbox.write("other.fbx", arm("left ", 1, true).text()).toStdString();
        VERIFY_CONTAINS(thrown<FileError>([&] { return opened(arm("", 1, false).text(), {.animations = {path}}); }),
                        "matched by name");
    }

    void version6IsRefused()
    {
        FbxText file = boxWith();
        file.version = 6100;
        const QByteArray binary = QByteArray("Kaydara FBX Binary  \0\x1a\0\xd4\x17\0\0", 27) + QByteArray(200, '\0');
        for (const QByteArray& bytes : {file.text(), binary}) {
            const QString message = thrown<FileError>([&] { return opened(bytes); });
            VERIFY_CONTAINS(message, "FBX 6");
            VERIFY_CONTAINS(message, "FBX 2011 or later");
        }
    }

    void readingCanBeCancelled()
    {
        for (const char* name : {"fbx/door-hinge.fbx", "flag.fbx"}) {
            const auto isCancelled = [&](const JobControl& job) {
                return !thrown<Cancelled>([&] { return readModel(dataFile(name).toStdString(), {}, job); }).isEmpty();
            };
            std::stop_source source;
            // First while it is under way, and then before it starts.
            QVERIFY(isCancelled({.stop = source.get_token(), .progress = [&](double) { source.request_stop(); }}));
            QVERIFY(isCancelled({.stop = source.get_token()}));
        }
    }

    void aCommentMayStandInAnArray()
    {
        const QByteArray plain = boxWith().text();
        for (const char* start :
             {"a: 0,0,0, ; 7,8,9 }\n1,0,0,", "a: 0,0,0 ; origin\n,1,0,0,", "; first: 1, 2\na: 0,0,0,1,0,0,"}) {
            const QByteArray text = QByteArray(plain).replace("a: 0,0,0,1,0,0,", start);
            QVERIFY(text != plain);
            QVERIFY(firstMesh(opened(text)) == firstMesh(opened(plain)));
        }
    }

    void aCommentEndsAtAnyLineEnd()
    {
        const QByteArray text = "; FBX 7.4.0 project file\n" + boxWith().text().replace("a: ", "a: ; a } here\n");
        for (const char* end : {"\n", "\r\n", "\r"})
            VERIFY_NEAR(extentOf(opened(QByteArray(text).replace("\n", end))).high, glm::vec3(1, 2, 3), 1e-6);
    }

    void theLastOfTwoPropertiesCounts()
    {
        FbxText file;
        const int node = file.addNode("box", FbxText::property("Lcl Translation", "1,1,1") +
                                                 FbxText::property("Lcl Translation", "4,5,6"));
        file.addBox(node);
        file.add("Material", "paint", "",
                 FbxText::properties(FbxText::property("DiffuseColor", "1,0,0") +
                                     FbxText::property("DiffuseColor", "0,1,0")),
                 node);
        const Model model = opened(file.text());
        VERIFY_NEAR(extentOf(model).low, glm::vec3(4, 5, 6), 1e-6);
        QCOMPARE(model.materials.at(0).color, glm::vec4(0, 1, 0, 1));
    }

    void onlyANumberThatIsUsedMustBeFinite_data()
    {
        QTest::addColumn<QByteArray>("number");
        for (const char* number : {"inf", "-inf", "nan", "1.#INF", "1e999"})
            QTest::newRow(number) << QByteArray(number);
    }

    void onlyANumberThatIsUsedMustBeFinite()
    {
        QFETCH(QByteArray, number);
        const auto openWith = [&](const QByteArray& name) {
            return opened(boxWith(FbxText::property(name, "0," + number + ",0")).text());
        };
        VERIFY_NEAR(extentOf(openWith("Reach")).high, glm::vec3(1, 2, 3), 1e-6);
        const QString message = thrown<FileError>([&] { return openWith("Lcl Translation"); });
        VERIFY_CONTAINS(message, "made.fbx");
        VERIFY_CONTAINS(message, "finite");
    }
};

TESSERA_TEST(FbxTest)
#include "fbx_test.moc"
