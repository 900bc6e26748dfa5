#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/offscreen_scene.h"
#include "support/peer_reader.h"

#include <tessera/formats.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

using namespace tessera;
using namespace tessera::test;

namespace {

/// The hue that a viewer shows at the vertex nearest a latitude and longitude.
char hueNear(const std::vector<PeerMesh>& parts, double latitude, double longitude)
{
    const glm::dvec2 angles = glm::radians(glm::dvec2(latitude, longitude));
    const glm::vec3 wanted(std::cos(angles.x) * std::sin(angles.y), std::sin(angles.x),
                           std::cos(angles.x) * std::cos(angles.y));
    std::pair nearest(9.0F, '-');
    for (const PeerMesh& part : parts) {
        const auto uvs = viewAs<glm::vec2>(part.mesh.find(attribute::texCoord));
        for (std::size_t vertex = 0; vertex < uvs.size(); ++vertex) {
            // As the worst of viewers would, this repeats every texture.
            const glm::ivec2 texel = glm::fract(uvs[vertex]) * glm::vec2(part.texture.width(), part.texture.height());
            nearest = std::min(nearest, {glm::distance(part.mesh.positions[vertex], wanted),
                                         part.texture.isNull() ? '-' : hueAt(part.texture, texel.x, texel.y)});
        }
    }
    return nearest.second;
}

} // namespace

class SphereCommandTest : public QObject {
    Q_OBJECT

private slots:
    void reportsWithoutWriting()
    {
        const Sandbox sandbox;
        const QJsonObject report =
            sandbox.run("sphere --base icosahedron --method great-circle --max-error 0.0005 --radius 2 --json").json();
        QCOMPARE(report["frequency"].toInt(), 32);
        QCOMPARE(report["triangles"].toInt(), 20480);
        QCOMPARE(report["vertices"].toInt(), 10242);
        VERIFY_NEAR(report["max_error"].toDouble() * 20480, 2 * 5.009, 0.001);
        VERIFY_NEAR(report["area_ratio"].toDouble(), 1.116, 0.001);
        QCOMPARE(report["ms"].toObject().keys(), QStringList{"compute"});
        QVERIFY(sandbox.files().isEmpty());
    }

    void everyFormatHoldsTheSphereEitherWayRound()
    {
        for (const QString name : {"a b.GLB", "é #.gltf", "a.obj", "a.ply", "a.stl"}) {
            for (const bool flipped : {false, true}) {
                const Sandbox sandbox;
                const Outcome outcome = sandbox.run(
                    QString(R"(sphere --base cube --radius 2 %1 -o "%2")").arg(flipped ? "--flip-winding" : "", name));
                QCOMPARE(outcome.err, "");
                if (name.endsWith("gltf")) { // Assimp does not decode URIs
                    VERIFY_CONTAINS(sandbox.read(name), R"("%C3%A9%20%23.bin")");
                    sandbox.write("%C3%A9%20%23.bin", sandbox.read("é #.bin"));
                }
                const std::vector<PeerMesh> parts = readWithPeer(sandbox.path(name));
                QCOMPARE(parts.size(), 1U);
                const Mesh& mesh = parts[0].mesh;
                QCOMPARE(mesh.triangles.size(), 768U);
                QVERIFY(topologyByPosition(mesh).isSphere());
                QVERIFY(!mesh.find(attribute::texCoord));
                for (const glm::uvec3& triangle : mesh.triangles) {
                    const glm::dvec3 position = mesh.positions[triangle.x];
                    VERIFY_NEAR(glm::length(position), 2.0, 1e-6);
                    QCOMPARE(glm::dot(areaVector(cornersOf(mesh, triangle)), position) < 0, flipped);
                    if (!name.endsWith("stl"))
                        VERIFY_NEAR(glm::dvec3(viewAs<glm::vec3>(mesh.find(attribute::normal))[triangle.x]),
                                    position / 2.0, 1e-6);
                }
            }
        }
    }

    void texturesLookRightToAnotherProgram()
    {
        const Sandbox sandbox;
        QVERIFY(quadrantImage(128, 64).save(sandbox.path("map.jpg")) &&
                quadrantImage(96, 64).save(sandbox.path("photo.bmp")));
        for (const QString name : {"out.glb", "out.gltf", "out.obj"}) {
            QCOMPARE(sandbox.run("sphere --level 4 --texture map.jpg -o " + name).err, "");
            std::vector<PeerMesh> parts = readWithPeer(sandbox.path(name));
            QCOMPARE(QByteArray() + hueNear(parts, 45, -90) + hueNear(parts, 45, 90) + hueNear(parts, -45, -90) +
                         hueNear(parts, -45, 90),
                     "rgby");
            QCOMPARE(parts[0].texture, QImage(sandbox.path("map.jpg")));

            for (const QString& written : sandbox.files().filter("out"))
                QFile::remove(sandbox.path(written));
            QCOMPARE(sandbox.run("sphere --level 4 --texture photo.bmp --decal-at 0,90 --color #808080 -o " + name).err,
                     "");
            parts = readWithPeer(sandbox.path(name));
            QVERIFY(topologyByPosition(joined(parts)).isSphere());
            QCOMPARE(parts[0].clamped, !name.endsWith("obj")); // an option that some OBJ readers fail on
            QCOMPARE(parts[0].texture.pixel(0, 0), qRgb(128, 128, 128));
            QCOMPARE(parts[1].texture.pixel(0, 0), qRgb(128, 128, 128));
            QCOMPARE(parts[1].color, parts[0].color);
            QCOMPARE(QByteArray() + hueNear(parts, 12, 70) + hueNear(parts, 12, 110) + hueNear(parts, -12, 70) +
                         hueNear(parts, -12, 110),
                     "rgby");
            for (int longitude = 128; longitude < 415; longitude += 7)
                QCOMPARE(hueNear(parts, 3, longitude), '-');
            QCOMPARE(hueNear(parts, 26, 90), '-');
        }
    }

    void writesOnlyWhatIsAskedFor()
    {
        const Sandbox sandbox;
        QCOMPARE(sandbox.run("sphere --mapping equirectangular -o a.gltf").status, 0);
        const QJsonDocument tree = QJsonDocument::fromJson(sandbox.read("a.gltf"));
        QCOMPARE(tree["meshes"][0]["primitives"][0]["attributes"].toObject().keys(),
                 (QStringList{"NORMAL", "POSITION", "TANGENT", "TEXCOORD_0"}));
        QVERIFY(tree["images"].isUndefined());
        VERIFY_CONTAINS(sandbox.run("sphere --mapping decal -o a.stl").err, "STL cannot hold texture coordinates");
    }

    void refusesWrongUsageAndTooMuch()
    {
        const std::tuple<const char*, int, const char*> cases[] = {
            {"--frequency 5", 2, "one-pass or great-circle"},
            {"--level 2 --frequency 4", 2, "exclude each other"},
            {"--max-error 0", 2, "--max-error"},
            {"-o a.fbx", 2, ".glb"},
            {"--max-error 1e-12", 1, "100,000,000"},
            {"--level 12 --max-triangles 1e9 --mapping decal -o a.glb", 1, "4 GiB"}};
        for (const auto& [arguments, status, message] : cases) {
            const Outcome outcome = Sandbox().run(QString("sphere ") + arguments);
            QCOMPARE(outcome.status, status);
            VERIFY_CONTAINS(outcome.err, message);
        }
    }

    void cancelledWriteLeavesEarlierFiles()
    {
        const Sandbox sandbox;
        sandbox.write("a.gltf", "earlier");
        sandbox.write("a.bin", "earlier");
        Model model{.shapes = {{.primitives = {{makeSphere({.frequency = 256})}}}}};
        std::stop_source stop;
        const JobControl job{stop.get_token(), [&](double) { stop.request_stop(); }};
        QCOMPARE(thrown<Cancelled>([&] { return writeModel(model, sandbox.path("a.gltf").toStdString(), {}, job); }),
                 "Cancelled");
        QCOMPARE(sandbox.files(), (QStringList{"a.bin", "a.gltf"}));
        QCOMPARE(sandbox.read("a.gltf") + sandbox.read("a.bin"), "earlierearlier");
    }

    void failedOrKilledWriteLeavesTheEarlierFile()
    {
        const Sandbox sandbox;
        const QString path = sandbox.write("a.obj", "earlier");
        QProcess process;
        process.start("sh", {"-c", R"(ulimit -f 64; exec "$0" sphere --level 6 -o "$1")", TESSERA_PROGRAM, path});
        QVERIFY(process.waitForFinished());
        VERIFY_CONTAINS(process.readAllStandardError(), "cannot be written");
        for (const auto stop : {&QProcess::terminate, &QProcess::kill}) {
            QCOMPARE(sandbox.files(), QStringList{"a.obj"});
            process.start(TESSERA_PROGRAM, {"sphere", "--level", "10", "-o", path});
            QVERIFY(
                QTest::qWaitFor([&] { return QFileInfo(sandbox.path(sandbox.files()[0])).size() > 100'000; }, 60'000));
            (process.*stop)();
            QVERIFY(process.waitForFinished());
            QCOMPARE(sandbox.read("a.obj"), "earlier");
        }
    }
};

TESSERA_TEST(SphereCommandTest)
#include "sphere_test.moc"
