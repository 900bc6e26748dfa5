#include "base/attribute_view.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/random_mesh.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>

#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

#include <map>
#include <numbers>
#include <set>

using namespace tessera;
using namespace tessera::test;

/// Files as other programs really write them.
class RealFilesTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
    Outcome m_outcome;

    Model run(const QString& path, const QString& flags, const QString& output)
    {
        m_outcome = m_sandbox.run(QString("subdivide \"%1\" %2 --force --json -o %3").arg(path, flags, output));
        if (m_outcome.status != 0)
            throw Error(m_outcome.err.toStdString());
        return readModel(m_sandbox.path(output).toStdString()).model;
    }

    Model converted(const QString& name, const QString& output = "out.glb", const QString& flags = "--level 0")
    {
        return run(dataFile(name), flags, output);
    }

    QJsonObject info(const QString& path, const QString& flags = {})
    {
        return m_sandbox.run(QString("info \"%1\" %2 --json").arg(path, flags)).json();
    }

    static Mesh meshOf(const Model& model) { return model.shapes.at(0).primitives.at(0).mesh; }

    static double volumeOf(const Mesh& mesh)
    {
        double volume = 0;
        for (const glm::uvec3& triangle : mesh.triangles) {
            const Triangle corners = cornersOf(mesh, triangle);
            volume += glm::dot(corners[0], glm::cross(corners[1], corners[2])) / 6;
        }
        return volume;
    }

private slots:
    void aRoundedSeamStaysClosed()
    {
        QCOMPARE(info(dataFile("rounded-seam.smd"))["open_edges"], 0);
        VERIFY_BELOW(0, info(dataFile("rounded-seam.smd"), "--weld 0")["open_edges"].toInt());
        for (const char* scheme : {"--scheme curved", "--scheme loop"})
            QVERIFY(topologyByPosition(posedSurface(converted("rounded-seam.smd", "out.glb", scheme))).isSphere());
        QVERIFY(!topologyByPosition(posedSurface(converted("rounded-seam.smd", "out.glb", "--scheme curved --weld 0")))
                     .isSphere());
    }

    void smoothingGroupsDecideWhatIsRounded()
    {
        float bulge = 0;
        for (const glm::vec3& at :
             posedSurface(converted("smoothing-groups.obj", "out.glb", "--scheme curved")).positions) {
            if (at.y < 1)
                VERIFY_NEAR(at.y, 0.25F * (1 - std::abs(at.x)), 1e-6);
            else
                bulge = std::max(bulge, at.y - (4 - 2 * std::abs(at.x)));
        }
        VERIFY_BELOW(0.1, bulge);
    }

    void vertexColorsAreSrgbUnlessAskedOtherwise()
    {
        VERIFY_NEAR(meshOf(converted("grey.ply")).find(attribute::color)->values[0], 0.216F, 5e-4);
        run("out.glb", "--level 0", "back.ply");
        VERIFY_BELOW(0, m_sandbox.read("back.ply").indexOf("\x80\x80\x80"));
        const Mesh linear = meshOf(converted("grey.ply", "out.glb", "--level 0 --vertex-colors linear"));
        VERIFY_NEAR(linear.find(attribute::color)->values[0], 128 / 255.0F, 1e-6);
    }

    void materialsFindTheirImagesAndOpacity()
    {
        QCOMPARE(baseImagesOf(converted("quoted.obj")).size(), 1U);
        QCOMPARE(baseImagesOf(converted("tiff-wall.obj")).size(), 1U);
        VERIFY_NEAR(converted("tr-pane.obj").materials[0].color.a, 0.3F, 1e-6);
        const Material leaf = converted("leaf.obj").materials[0];
        QVERIFY(leaf.imageHasAlpha && leaf.baseColorMap.image);
        const Model pages = converted("two-pages.ply");
        for (int page = 0; page < 2; ++page) {
            const Primitive& primitive = pages.shapes[0].primitives.at(page);
            QCOMPARE(primitive.mesh.triangles.size(), 1U);
            QCOMPARE(pages.materials[primitive.material].baseColorMap.image->bytes,
                     m_sandbox.read(dataFile(QString("page%1.png").arg(page))).toStdString());
        }
    }

    void stripsAndSlipsAreRead()
    {
        QCOMPARE(info(dataFile("strips.ply"))["triangles"], 2);
        const QByteArray noFaces =
            "element face 0\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\nend_header";
        QCOMPARE(info(m_sandbox.write(
                     "mixed.ply", m_sandbox.read(dataFile("strips.ply")).replace("end_header", noFaces)))["triangles"],
                 2);
        QCOMPARE(info(dataFile("end-solid.stl"))["triangles"], 1);
        QCOMPARE(info(m_sandbox.write("nul.stl", m_sandbox.read(dataFile("triangle.stl")) + '\0'))["triangles"], 1);
        for (const char* name : {"repeated-time.smd", "no-last-end.smd"}) {
            QCOMPARE(meshOf(converted(name, "out.glb", "")).triangles.size(), 4U);
            VERIFY_CONTAINS(m_outcome.err, name);
        }
        const QByteArray whole = m_sandbox.read(dataFile("no-last-end.smd")).trimmed();
        QVERIFY(info(m_sandbox.write("cut.smd", whole.left(whole.lastIndexOf('\n')))).contains("error"));
    }

    void unusableNormalsAreMadeAnew()
    {
        for (const char* name : {"nan-normal.ply", "nan-normal.obj", "normal-index-0.obj", "no-vn-lines.obj"}) {
            const Mesh mesh = meshOf(converted(name));
            VERIFY_CONTAINS(m_outcome.err, "made anew");
            for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
                VERIFY_NEAR(viewAs<glm::vec3>(mesh.find(attribute::normal))[vertex], glm::vec3(0, 0, 1), 1e-6);
        }
    }

    void twoSidedFacesAreSmoothedAsOne()
    {
        const Mesh ball = meshOf(converted("two-sided-ball.obj", "out.glb", "--scheme loop --level 3"));
        QCOMPARE(ball.triangles.size(), 2U * 8 * 64);
        for (const glm::vec3& position : ball.positions)
            VERIFY_NEAR(glm::length(position), 0.426F, 0.0125);
        VERIFY_NEAR(volumeOf(ball), 0.0, 1e-6);
    }

    void twoSidedFacesAreCurvedAsOne()
    {
        for (const QByteArray group : {"", "s 1\n"}) {
            const QString withoutNormals =
                QString(m_sandbox.read(dataFile("two-sided-ball.obj"))).remove(QRegularExpression("//[0-9]+"));
            m_sandbox.write("ball.obj", group + withoutNormals.toUtf8());
            // Flat faces would come as near to the centre as 0.58.
            for (const glm::vec3& position : meshOf(run("ball.obj", "--scheme curved --level 3", "out.glb")).positions)
                VERIFY_BELOW(0.75, glm::length(position));
        }
    }

    void whatAMaterialCannotGiveIsNamed()
    {
        m_sandbox.write("leaf.obj", m_sandbox.read(dataFile("leaf.obj")));
        m_sandbox.write("leaf.png", m_sandbox.read(dataFile("leaf.png")));
        m_sandbox.write("leaf.mtl",
                        m_sandbox.read(dataFile("leaf.mtl")).replace("map_d", "Tr 1.#QNAN\nmap_d -s 4 4 1"));
        run("leaf.obj", "", "out.glb");
        VERIFY_CONTAINS(m_outcome.err, "no plain number");
        VERIFY_CONTAINS(m_outcome.err, "the options of map_d");
        converted("leaf.obj");
        QCOMPARE(m_outcome.err, "");
    }

    void thinTrianglesStayFew()
    {
        VERIFY_BELOW(summarize(converted("pipe-10m.obj", "out.glb", "--max-edge 0.05")).triangles, 60000);
    }

    void aLargePolygonKeepsItsArea()
    {
        // A comb, half of whose corners are dents.
        constexpr int teeth = 2000;
        QByteArray text = QString("v 0 -1 0\nv %1 -1 0\n").arg(2 * teeth).toUtf8();
        for (int x = 2 * teeth; x >= 0; --x)
            text += QString("v %1 %2 0\n").arg(x).arg(x % 2).toUtf8();
        text += "f";
        for (int corner = 1; corner <= 2 * teeth + 3; ++corner)
            text += " " + QByteArray::number(corner);
        const Mesh comb = meshOf(run(m_sandbox.write("comb.obj", text), "--level 0", "out.glb"));
        double area = 0;
        for (const glm::uvec3& triangle : comb.triangles) {
            const Triangle corners = cornersOf(comb, triangle);
            area += glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
        }
        QCOMPARE(area, 3.0 * teeth);
    }

    void quantisedCoordinatesGetTheirTransform()
    {
        for (const char* output : {"out.obj", "out.smd", "out.ply"}) {
            const auto [low, high] =
                std::ranges::minmax(meshOf(converted("quantised-uv.gltf", output)).find(attribute::texCoord)->values);
            VERIFY_NEAR(glm::vec2(low, high), glm::vec2(0, 1), 1e-3);
        }
    }

    void aMirroredSkinStaysRightSideOut()
    {
        for (const char* output : {"out.obj", "out.stl", "out.smd"})
            VERIFY_NEAR(volumeOf(posedSurface(converted("mirrored-skin.gltf", output, "--level 0 --scale 1"))), 1 / 6.0,
                        1e-6);
    }

    void idsAreNotBlendedAndStaleOutlinesGo()
    {
        for (const char* flags : {"--level 2", "--max-edge 0.5", "--scheme loop"}) {
            const Mesh mesh = meshOf(converted("outline.gltf", "out.gltf", flags));
            QVERIFY(
                std::ranges::all_of(mesh.find("_FEATURE_ID_0")->values, [](float id) { return id == 0 || id == 1; }));
            VERIFY_CONTAINS(m_outcome.err, "CESIUM_primitive_outline is left out");
            QVERIFY(!m_sandbox.read("out.gltf").contains("CESIUM"));
            VERIFY_CONTAINS(m_sandbox.read("out.gltf"), "featureIds");
        }
    }

    void eulerAnglesNeverJump()
    {
        converted("spin.gltf", "spin.smd");
        const QByteArray text = m_sandbox.read("spin_bend.smd");
        std::map<int, glm::dvec3> latest;
        double turned = 0;
        for (const QByteArray& line : text.split('\n')) {
            const QList<QByteArray> fields = line.simplified().split(' ');
            if (fields.size() != 7)
                continue;
            const glm::dvec3 angles(fields[4].toDouble(), fields[5].toDouble(), fields[6].toDouble());
            glm::dvec3& before = latest.try_emplace(fields[0].toInt(), angles).first->second;
            VERIFY_NEAR(angles, before, 0.11);
            turned += glm::distance(angles, std::exchange(before, angles));
        }
        VERIFY_BELOW(std::numbers::pi / 2, turned);
    }

    void namesThatAreNotUtf8StayDistinct()
    {
        const Model model = converted("latin1-bones.smd");
        const std::vector<int>& joints = model.skins.at(0).joints;
        std::set<std::string> names;
        for (const int joint : joints)
            names.insert(model.nodes[joint].name);
        QCOMPARE(names.size(), joints.size());
        VERIFY_CONTAINS(m_outcome.err, "not UTF-8");
    }

    void smdVersion3CountsNumbers()
    {
        for (const char* output : {"out.glb", "out.smd"}) {
            const Mesh mesh = meshOf(converted("two-uv-sets.smd", output));
            const auto uvs = viewAs<glm::vec2>(mesh.find("TEXCOORD_1"));
            QCOMPARE(uvs.size(), 3U);
            QCOMPARE(glm::vec3(uvs[0].x, uvs[1].x, uvs[2].x), glm::vec3(0.25, 0.75, 0.25));
        }
        QVERIFY(m_sandbox.read("out.smd").startsWith("version 3"));
    }

    /// Both hold the unit icosahedron at level 1, made by `tessera sphere`.
    void compressedGltfIsDecoded()
    {
        for (const char* name : {"draco-ball.gltf", "meshopt-ball.glb"}) {
            const Mesh ball = posedSurface(converted(name, "out.gltf"));
            VERIFY_CONTAINS(m_outcome.err, "uncompressed");
            QVERIFY(!m_sandbox.read("out.gltf").contains("_compression"));
            QCOMPARE(ball.triangles.size(), 80U);
            QVERIFY(topologyByPosition(ball).isSphere() && volumeOf(ball) > 3);
            for (const glm::vec3& position : ball.positions)
                VERIFY_NEAR(glm::length(position), 1.0F, 2e-3);
        }
    }

    /// Made in Blender, Z up: a flag of 1 by 2 m. In a second its top bone rises by 1, and a morph pulls a corner to 3.
    void fbxComesWithSkinMorphAndClip()
    {
        const Model flag = converted("flag.fbx");
        QCOMPARE(meshOf(flag).morphTargets.at(0).name, "wide");
        for (const float seconds : {0.0F, 1.0F}) {
            glm::vec3 furthest(0);
            for (const glm::vec3& position : posedSurface(flag, seconds).positions)
                furthest = glm::max(furthest, glm::abs(position));
            VERIFY_NEAR(furthest, glm::vec3(1 + 2 * seconds, 2 + seconds, 0), 1e-5);
        }
    }

    void anAvatarKeepsItsExtension()
    {
        m_sandbox.write("avatar.gltf",
                        m_sandbox.read(dataFile("spin.gltf"))
                            .replace(0, 1, R"({"extensionsUsed": ["VRM"], "extensions": {"VRM": {"title": "mine"}},)"));
        run("avatar.gltf", "--level 0", "avatar.vrm");
        run("avatar.vrm", "", "fine.vrm");
        QCOMPARE(m_outcome.err, "");
        QVERIFY(m_sandbox.read("fine.vrm").contains(R"({"VRM":{"title":"mine"}})"));
        converted("spin.gltf", "plain.vrm");
        VERIFY_CONTAINS(m_outcome.err, "no VRM avatar");
    }

    void axesAndScaleAreConverted()
    {
        m_sandbox.write("cad.obj", "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n");
        QCOMPARE(meshOf(run("cad.obj", "--level 0 --input-up z", "out.glb")).positions[2], glm::vec3(0, 3, -2));
        run("out.glb", "--level 0 --up z --scale 1000", "out.stl");
        QCOMPARE(meshOf(readModel(m_sandbox.path("out.stl").toStdString(), {.up = UpAxis::Y}).model).positions[2],
                 glm::vec3(0, 2000, 3000));
    }

    void skinsAndClipsFollowTheScale()
    {
        for (const unsigned seed : {1U, 6U}) {
            writeModel(randomModel(seed), m_sandbox.path("rig.glb").toStdString());
            const Mesh plain = posedSurface(run("rig.glb", "--level 0", "out.glb"), 0.7);
            const Mesh scaled = posedSurface(run("rig.glb", "--level 0 --scale 4", "out.glb"), 0.7);
            QCOMPARE(scaled.positions.size(), plain.positions.size());
            for (std::size_t vertex = 0; vertex < plain.positions.size(); ++vertex)
                VERIFY_NEAR(scaled.positions[vertex], 4.0F * plain.positions[vertex], 1e-4);
        }
    }

    void theTrueCauseIsNamed()
    {
        const QByteArray pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
        VERIFY_CONTAINS(info(m_sandbox.write("pointer.glb", pointer))["error"].toString(), "Git LFS");
        m_sandbox.write("wall.mtl", "newmtl wall\nmap_Kd wall.png\n");
        m_sandbox.write("wall.obj", "mtllib wall.mtl\nusemtl wall\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
        m_sandbox.write("wall.png", pointer);
        VERIFY_CONTAINS(m_sandbox.run("info wall.obj").err, "Git LFS");
        m_sandbox.write("wall.png", m_sandbox.read(dataFile("page0.png")).replace(16, 4, QByteArray("\0\1\0\0", 4)));
        VERIFY_CONTAINS(m_sandbox.run("info wall.obj").err, "the limit is 32,768");
    }
};

TESSERA_TEST(RealFilesTest)
#include "real_files_test.moc"
