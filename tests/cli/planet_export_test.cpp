#include "base/globe.h"
#include "images/images.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"
#include "support/peer_reader.h"

#include <tessera/planet_files.h>
#include <tessera/planet_stream.h>

#include <QJsonArray>

#include <set>

using namespace tessera;
using namespace tessera::test;

namespace {

const PlanetOptions toy = planetOptions(PlanetPreset::Toy);

Mesh allOf(const Model& model)
{
    Mesh all;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            for (const glm::uvec3& triangle : primitive.mesh.triangles)
                all.triangles.push_back(triangle + std::uint32_t(all.positions.size()));
            std::ranges::copy(primitive.mesh.positions, std::back_inserter(all.positions));
        }
    }
    return all;
}

/// Against the true surface, at places that the export did not choose.
double worstHeightError(const Mesh& mesh, const PlanetSurface& surface)
{
    double worst = 0;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const Triangle corners = cornersOf(mesh, triangle);
        for (const glm::dvec3 weights : {glm::dvec3(0.34, 0.33, 0.33), {0.5, 0.5, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}}) {
            const glm::dvec3 point = glm::dmat3(corners[0], corners[1], corners[2]) * weights;
            worst = std::max(worst, std::abs(glm::length(point) - surface.radiusAt(glm::normalize(point))));
        }
    }
    return worst;
}

glm::vec3 texelAt(const RgbaImage& picture, const glm::vec2& uv)
{
    return glm::vec3(picture.at(uv * glm::vec2(picture.size))) / 255.0F;
}

/// The normal that a renderer finds at a vertex, by glTF's rules.
glm::dvec3 mappedNormal(const Mesh& mesh, std::size_t vertex, const RgbaImage& map)
{
    const glm::vec3 normal = viewAs<glm::vec3>(mesh.find(attribute::normal))[vertex];
    const glm::vec4 tangent = viewAs<glm::vec4>(mesh.find(attribute::tangent))[vertex];
    const glm::vec3 stored = 2.0F * texelAt(map, viewAs<glm::vec2>(mesh.find(attribute::texCoord))[vertex]) - 1.0F;
    return glm::normalize(glm::mat3(tangent, glm::cross(normal, glm::vec3(tangent)) * tangent.w, normal) * stored);
}

bool isClosed(const Mesh& mesh)
{
    const Topology topology = topologyByPosition(mesh);
    return topology.openEdges + topology.nonManifoldEdges + topology.miswoundEdges == 0;
}

double volumeOf(const Mesh& mesh)
{
    double volume = 0;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const Triangle corners = cornersOf(mesh, triangle);
        volume += glm::determinant(glm::dmat3(corners[0], corners[1], corners[2])) / 6;
    }
    return volume;
}

glm::vec3 sizeOf(const Mesh& mesh)
{
    glm::vec3 low(1e9);
    glm::vec3 high(-1e9);
    for (const glm::vec3& position : mesh.positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    return high - low;
}

/// From the middles and corners of the faces that look inwards to the nearest of those that look outwards, above the
/// foot.
double thinnestWall(const Mesh& mesh, double footTop)
{
    std::vector<Triangle> outer;
    std::vector<glm::dvec3> inner;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const Triangle corners = cornersOf(mesh, triangle);
        if (corners[0].z < footTop)
            continue;
        if (glm::dot(areaVector(corners), corners[0]) > 0)
            outer.push_back(corners);
        else
            inner.insert(inner.end(), {corners[0], (corners[0] + corners[1] + corners[2]) / 3.0});
    }
    double thinnest = HUGE_VAL;
    for (std::size_t index = 0; index < inner.size(); index += 23) {
        const glm::dvec3& point = inner[index];
        for (const Triangle& face : outer) {
            if (const glm::dvec3 apart = face[0] - point; glm::dot(apart, apart) < 64)
                thinnest = std::min(thinnest, distanceToOrigin({apart, face[1] - point, face[2] - point}));
        }
    }
    return thinnest;
}

} // namespace

class PlanetExportTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    QJsonObject run(const QString& flags)
    {
        const Outcome outcome = m_sandbox.run("planet --preset toy --json " + flags);
        if (outcome.status != 0)
            qFatal("%s", qPrintable(outcome.out + outcome.err));
        return outcome.json();
    }

    /// With the file's own numbers.
    Model read(const QString& name) { return readModel(m_sandbox.path(name).toStdString(), {.up = UpAxis::Y}).model; }

    std::vector<std::uint16_t> readRaw(const QString& name)
    {
        const QByteArray bytes = m_sandbox.read(name);
        std::vector<std::uint16_t> values(std::size_t(bytes.size()) / 2);
        std::memcpy(values.data(), bytes.data(), 2 * values.size());
        return values;
    }

private slots:
    void anotherReaderFindsThePlanetClosed()
    {
        for (const QString flags : {"--camera 24,-12,5e4 --pixel-error 8", "--resolution 20"}) {
            QCOMPARE(m_sandbox.run("planet -o closed.glb " + flags).status, 0);
            QVERIFY(topologyByPosition(joined(readWithPeer(m_sandbox.path("closed.glb")))).isSphere());
        }
    }

    void aBudgetBeatsTheUniformPlanetAndLevelsShareTheirMaps()
    {
        const QJsonObject report = run("--bake 32 --budget 1200,10800 -o chain.glb");
        const Model fine = read("chain_LOD0.glb");
        const Model coarse = read("chain_LOD1.glb");
        QCOMPARE(baseImagesOf(fine).at(0).bytes, baseImagesOf(coarse).at(0).bytes);
        QCOMPARE(fine.materials[0].normalMap.image->bytes, coarse.materials[0].normalMap.image->bytes);
        QCOMPARE(allOf(coarse).triangles.size(), 1200);
        QCOMPARE(allOf(fine).triangles.size(), 10800);
        QVERIFY(topologyByPosition(allOf(fine)).isSphere() && topologyByPosition(allOf(coarse)).isSphere());

        const PlanetSurface surface(toy);
        const double error = worstHeightError(allOf(fine), surface);
        VERIFY_BELOW(error, 0.5 * worstHeightError(makePlanet(toy, 30).mesh, surface));
        VERIFY_NEAR(report["max_error"].toDouble(), error, 0.3 * error);

        QCOMPARE(fine.shapes.at(1).name, "sea");
        for (const glm::vec3& position : fine.shapes[1].primitives[0].mesh.positions)
            VERIFY_NEAR(glm::length(position), 1000.0F, 1e-3);
        run("--bake 32 --budget 1200,10800 --threads 1 -o serial.glb");
        QCOMPARE(allOf(read("serial_LOD0.glb")), allOf(fine));
    }

    void mapsAgreeAcrossTheCubesEdges()
    {
        run("--bake 129 --resolution 16 -o ball.glb");
        const Model model = read("ball.glb");
        const Mesh& land = model.shapes[0].primitives[0].mesh;
        const RgbaImage colors = decodeTexture(baseImagesOf(model).at(0).bytes);
        const RgbaImage normals = decodeTexture(model.materials[0].normalMap.image->bytes);
        const auto uv = viewAs<glm::vec2>(land.find(attribute::texCoord));
        glm::dvec2 sums(0);
        int twins = 0;
        for (std::size_t one = 0; one < uv.size(); ++one) {
            for (std::size_t other = 0; other < one; ++other) {
                if (land.positions[one] != land.positions[other])
                    continue;
                ++twins;
                sums += glm::dvec2(glm::distance(texelAt(colors, uv[one]), texelAt(colors, uv[other])),
                                   glm::distance(mappedNormal(land, one, normals), mappedNormal(land, other, normals)));
            }
        }
        VERIFY_BELOW(50, twins);
        VERIFY_BELOW(sums.x / twins, 0.02);
        VERIFY_BELOW(sums.y / twins, 0.06);
    }

    void aRegionsNormalMapIsTheSlopeOfItsMesh()
    {
        run("--sea-level -1 --region 20,30,300 --bake 65 --resolution 64 -o land.glb");
        const Model model = read("land.glb");
        QCOMPARE(model.shapes.size() + model.materials.size(), 2);
        const Mesh& mesh = model.shapes[0].primitives[0].mesh;
        VERIFY_NEAR(sizeOf(mesh).x, 300.0F, 1e-3);
        const RgbaImage map = decodeTexture(model.materials[0].normalMap.image->bytes);
        glm::dvec3 agreed(0);
        glm::dvec3 sloped(0);
        for (const glm::uvec3& triangle : mesh.triangles) {
            const glm::dvec3 face = glm::normalize(areaVector(cornersOf(mesh, triangle)));
            agreed += face * mappedNormal(mesh, triangle.x, map);
            sloped += face * face;
        }
        VERIFY_NEAR(agreed / sloped, glm::dvec3(1), 0.4);
    }

    void heightTilesShareTheirEdgesAndOneRange()
    {
        const QJsonObject report = run("--region 20,30,400 --tiles 2x2 --size 33x33 -o t.r16");
        run("--region 20,30,400 --size 65x65 -o whole.r16");
        run("--region 20,30,400 --size 65x65 -o whole.png");
        const std::vector<std::uint16_t> whole = readRaw("whole.r16");
        for (int tile = 0; tile < 4; ++tile) {
            const auto values = readRaw(QString("t_x%1_y%2.r16").arg(tile % 2).arg(tile / 2));
            for (int at = 0; at < 33 * 33; ++at)
                QCOMPARE(values.at(at), whole.at((tile / 2 * 32 + at / 33) * 65 + tile % 2 * 32 + at % 33));
        }
        const HeightMap png = readHeightMap(m_sandbox.path("whole.png").toStdString());
        QCOMPARE(png.all().size(), whole.size());
        for (std::size_t at = 0; at < whole.size(); ++at)
            QCOMPARE(std::lround(png.all()[at] * 65535), whole[at]);

        QCOMPARE(report["spacing"].toDouble(), 6.25);
        const QJsonArray range = report["height_range"].toArray();
        PlanetOptions dry = toy;
        dry.seaLevel = -1;
        // The middle of the top row is 200 m to the north.
        const double expected = PlanetSurface(dry).radiusAt(directionOf({20 + glm::degrees(0.2), 30})) - 1000;
        VERIFY_NEAR(std::lerp(range[0].toDouble(), range[1].toDouble(), whole[32] / 65535.0), expected, 0.01);
    }

    void meshTilesMeetVertexToVertex()
    {
        run("--sea-level -1 --region 20,30,400 --tiles 2x1 --budget 3000 --bake 16 -o m.glb");
        const auto alongTheCut = [&](const QString& name) {
            std::set<std::pair<float, float>> found;
            for (const glm::vec3& position : allOf(read(name)).positions) {
                if (position.x == 0)
                    found.emplace(position.z, position.y);
            }
            return found;
        };
        VERIFY_BELOW(8, alongTheCut("m_x0_y0.glb").size());
        QVERIFY(alongTheCut("m_x0_y0.glb") == alongTheCut("m_x1_y0.glb"));
    }

    void aTileIsASolidWithAFlatBase()
    {
        for (const QString detail : {"--resolution 20", "--budget 900"}) {
            QCOMPARE(
                run("--region 20,30,400 --diameter 80 --wall 2 -o tile.stl " + detail)["warnings"].toArray().size(), 0);
            const Mesh mesh = allOf(read("tile.stl"));
            QVERIFY(topologyByPosition(mesh).isSphere() && volumeOf(mesh) > 80 * 80 * 2);
            VERIFY_NEAR(glm::vec2(sizeOf(mesh)), glm::vec2(80), 1e-4);
            std::set<float> heights;
            for (const glm::vec3& position : mesh.positions)
                heights.insert(position.z);
            QCOMPARE(*heights.begin(), 0.0F);
            VERIFY_NEAR(*std::next(heights.begin()), 2.0F, 1e-4);
        }
    }

    void aHollowGlobeIsNowhereThinnerThanAsked_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<double>("hole");
        QTest::newRow("closed") << "--wall 2" << 0.0;
        QTest::newRow("open") << "--wall 2 --opening 20" << 20.0;
        QTest::newRow("lamp") << "--lithophane 2,4 --opening 30" << 30.0;
    }

    void aHollowGlobeIsNowhereThinnerThanAsked()
    {
        QFETCH(QString, flags);
        QFETCH(double, hole);
        run("--relief 0.2 --diameter 80 --resolution 32 -o globe.stl " + flags);
        const Mesh mesh = allOf(read("globe.stl"));
        QVERIFY(isClosed(mesh) && volumeOf(mesh) > 0);
        QCOMPARE(topologyByPosition(mesh).eulerCharacteristic, hole > 0 ? 2 : 4);
        const glm::vec3 size = sizeOf(mesh);
        VERIFY_NEAR(std::max({size.x, size.y, hole > 0 ? 0 : size.z}), 80.0F, 1e-3);
        VERIFY_AT_MOST(2, thinnestWall(mesh, hole > 0 ? -25 : -99));
        VERIFY_BELOW(thinnestWall(mesh, -25), 2.6);
        float narrowest = 1e9;
        for (const glm::vec3& position : mesh.positions)
            narrowest = position.z < 0 ? std::min(narrowest, 2 * glm::length(glm::vec2(position))) : narrowest;
        VERIFY_NEAR(double(narrowest), hole, 0.1);
    }

    void aLithophaneIsThickWhereTheMapIsDark()
    {
        const auto pixels = std::make_shared<glm::u8vec4[]>(8 * 16);
        std::fill_n(pixels.get(), 8 * 8, glm::u8vec4(230));
        const PlanetOptions options{.relief = 0, .colorMap = {{8, 16}, pixels}};
        exportPlanetMesh(options, {.resolution = 24, .print = PlanetPrint{.diameter = 100, .lithophane = {1, 3}}},
                         m_sandbox.path("lamp.stl").toStdString());
        for (const glm::vec3& position : allOf(read("lamp.stl")).positions) {
            if (const float wall = 50 - glm::length(position); wall > 0.1 && std::abs(position.z) > 10)
                VERIFY_NEAR(wall, position.z > 0 ? 1.15F : 3.0F, 0.16);
        }
    }

    void whatCannotBeMeantIsRefused()
    {
        const std::pair<QString, QString> cases[] = {{"--tiles 2x2 -o a.glb", "needs a --region"},
                                                     {"--bake 64 -o a.png", "--bake does not apply to a map"},
                                                     {"--map color -o a.r16", "written as .png"},
                                                     {"--opening 20 -o a.stl", "Give it a wall"},
                                                     {"--wall 60 -o a.stl", "too large"},
                                                     {"--lithophane 3,1 -o a.stl", "thinner first"},
                                                     {"--region 0,0,1e6 -o a.glb", "diameter"},
                                                     {"--region 0,0,10 --tiles 99x1", "tiles must be"},
                                                     {"--budget 5", "at least 12"},
                                                     {"--bake 9000", "4,096"},
                                                     {"--bake 64 --camera 0,0,2", "--camera does not apply"}};
        const Sandbox empty;
        for (const auto& [flags, message] : cases)
            VERIFY_CONTAINS(empty.run("planet --preset toy " + flags).err, message);
        QCOMPARE(empty.files(), QStringList());
    }

    void tilesAskBeforeTheyReplaceAnyFile()
    {
        m_sandbox.write("kept_x1_y0.r16", "mine");
        const PlanetMapOptions map{.region = PlanetRegion{0, 0, 100, {2, 1}}, .size = {3, 3}};
        const WriteOptions refusing{.mayReplace = [](const auto&) { return false; }};
        QVERIFY(!thrown<Cancelled>([&] {
                     return exportPlanetMap(toy, map, m_sandbox.path("kept.r16").toStdString(), refusing);
                 }).isEmpty());
        QCOMPARE(m_sandbox.read("kept_x1_y0.r16"), "mine");
        QVERIFY(!m_sandbox.files().contains("kept_x0_y0.r16"));
    }
};

TESSERA_TEST(PlanetExportTest)
#include "planet_export_test.moc"
