#include "base/globe.h"
#include "images/images.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/mesh_checks.h"

#include <tessera/planet_stream.h>
#include <tessera/planet_tileset.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QUrl>

using namespace tessera;
using namespace tessera::test;

/// A tile as a viewer finds it, by the rules of 3D Tiles.
struct LoadedTile {
    int parent;
    int depth;
    double error;
    Model model;
    /// Both are to the planet's axes. The box is from ±1.
    glm::dmat4 ofModel;
    glm::dmat4 ofBox;
    QStringList name;

    [[nodiscard]] glm::dvec3 place(const glm::vec3& position) const { return ofModel * glm::dvec4(position, 1); }

    /// Calls visit(corners, area in the maps, name) for the land and the water. A skirt has no area there.
    void forEachTriangle(const auto& visit) const
    {
        for (const Shape& shape : model.shapes) {
            const Mesh& mesh = shape.primitives[0].mesh;
            const auto uv = viewAs<glm::vec2>(mesh.find(attribute::texCoord));
            for (std::size_t index = 0; !uv.empty() && index < mesh.triangles.size(); ++index) {
                const glm::uvec3 at = mesh.triangles[index];
                visit(glm::dmat3(place(mesh.positions[at.x]), place(mesh.positions[at.y]), place(mesh.positions[at.z])),
                      glm::determinant(glm::dmat2(uv[at.z] - uv[at.x], uv[at.y] - uv[at.x])) / 2, shape.name);
            }
        }
    }
};

namespace {

void loadTile(const QJsonObject& tile, const QDir& folder, int parent, glm::dmat4 transform,
              std::vector<LoadedTile>& tiles)
{
    glm::dmat4 own(1);
    for (int index = 0; index < tile["transform"].toArray().size(); ++index)
        own[index / 4][index % 4] = tile["transform"][index].toDouble();
    transform *= own;
    glm::dmat4 box(1);
    for (int index = 0; index < 12; ++index)
        box[(index / 3 + 3) % 4][index % 3] = tile["boundingVolume"]["box"][index].toDouble();
    const glm::dmat4 yUpToZUp(glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0));
    const QString file = folder.filePath(QUrl(tile["content"]["uri"].toString()).path());
    const auto number = int(tiles.size());
    tiles.push_back({parent, parent < 0 ? -1 : tiles[parent].depth + 1, tile["geometricError"].toDouble(),
                     readModel(file.toStdString()).model, transform * yUpToZUp, transform * box,
                     QFileInfo(file).baseName().split('-')});
    for (const auto child : tile["children"].toArray())
        loadTile(child.toObject(), folder, number, transform, tiles);
}

glm::vec3 meanOf(const TextureMap& map, const glm::ivec2& quadrant, int parts)
{
    const RgbaImage image = decodeTexture(map.image->bytes);
    const int side = image.size.x / parts;
    glm::vec3 sum(0);
    for (int texel = 0; texel < side * side; ++texel)
        sum += glm::vec3(image.at(quadrant * side + glm::ivec2(texel % side, texel / side)));
    return sum / float(side * side);
}

} // namespace

class TilesetTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
    const PlanetOptions m_toy = planetOptions(PlanetPreset::Toy);
    std::vector<LoadedTile> m_toyTiles;

    [[nodiscard]] std::vector<LoadedTile> load(const QString& name) const
    {
        // X is at longitude 0 and Z is north.
        const glm::dmat4 toPlanet(glm::dmat3(0, 0, 1, 1, 0, 0, 0, 1, 0));
        std::vector<LoadedTile> tiles;
        loadTile(QJsonDocument::fromJson(m_sandbox.read(name))["root"].toObject(),
                 QFileInfo(m_sandbox.path(name)).dir(), -1, toPlanet, tiles);
        return tiles;
    }

    /// Against the true surface, at places that the export did not choose.
    static double errorOf(const LoadedTile& tile, const PlanetSurface& surface)
    {
        double worst = 0;
        tile.forEachTriangle([&](const glm::dmat3& corners, double area, const std::string&) {
            const glm::dvec3 point = corners * glm::dvec3(0.43, 0.31, 0.26);
            if (area > 0)
                worst = std::max(worst, std::abs(glm::length(point) - surface.radiusAt(glm::normalize(point))));
        });
        return worst;
    }

    /// From a point to the plane of the triangle that it is over.
    static double gapUnder(const glm::dvec3& point, const LoadedTile& tile)
    {
        double gap = HUGE_VAL;
        tile.forEachTriangle([&](const glm::dmat3& corners, double area, const std::string&) {
            const glm::dvec3 along =
                glm::inverse(glm::dmat3(corners[1] - corners[0], corners[2] - corners[0], glm::normalize(point))) *
                (point - corners[0]);
            if (area > 0 && std::min({along.x, along.y, 1 - along.x - along.y}) > -1e-6)
                gap = std::abs(along.z);
        });
        return gap;
    }

private slots:
    void initTestCase()
    {
        const Outcome outcome =
            m_sandbox.run("planet --preset toy --region 45,45,40 --region -20,100,10x30 --ground-error 1 "
                          "--globe-depth 1 --tile-size 32 -o \"new folder/#ü.json\"");
        m_toyTiles = load("new folder/#ü.json");
        VERIFY_CONTAINS(outcome.err, QString("To write: %1 tiles").arg(m_toyTiles.size()));
        VERIFY_CONTAINS(m_sandbox.read("new folder/index.html"), "'%23%C3%BC.json'");
        VERIFY_CONTAINS(m_sandbox.read("new folder/package.json"), "3d-tiles-renderer");
    }

    void errorsAreTrueAndEachRegionHasItsOwn()
    {
        const PlanetSurface surface(m_toy);
        std::array<double, 2> finest = {HUGE_VAL, HUGE_VAL};
        int close = 0;
        for (const LoadedTile& tile : m_toyTiles) {
            const double error = errorOf(tile, surface);
            VERIFY_AT_MOST(error, tile.error);
            close += error > tile.error / 3 ? 1 : 0;
            if (tile.parent >= 0)
                VERIFY_AT_MOST(tile.error, m_toyTiles[tile.parent].error);
            for (const int region : {0, 1}) {
                const glm::dvec3 up = directionOf(region == 0 ? glm::dvec2(45, 45) : glm::dvec2(-20, 100));
                const glm::dvec3 inBox = glm::abs(glm::inverse(tile.ofBox) * glm::dvec4(up * surface.radiusAt(up), 1));
                if (std::max(inBox.x, inBox.y) <= 1 && inBox.z < 2)
                    finest[region] = std::min(finest[region], tile.error);
            }
        }
        VERIFY_BELOW(0.8 * double(m_toyTiles.size()), close);
        VERIFY_AT_MOST(std::ranges::max(finest), 1);
    }

    void everyBoxHoldsAllThatIsBelowIt()
    {
        for (const LoadedTile& tile : m_toyTiles) {
            for (const LoadedTile* above = &tile; above;
                 above = above->parent < 0 ? nullptr : &m_toyTiles[above->parent]) {
                const glm::dmat4 toBox = glm::inverse(above->ofBox) * tile.ofModel;
                for (const glm::vec3& position : tile.model.shapes.back().primitives[0].mesh.positions) {
                    const glm::dvec3 inBox = glm::abs(toBox * glm::dvec4(position, 1));
                    VERIFY_BELOW(std::max({inBox.x, inBox.y, inBox.z}), 1 + 1e-9);
                }
            }
        }
    }

    void skirtsReachBelowTheEdgeOfAnyNeighbour()
    {
        std::vector<std::array<glm::dvec3, 2>> edges;
        std::vector<glm::dvec3> hems;
        for (const LoadedTile& tile : m_toyTiles) {
            bool isUpper = false;
            tile.forEachTriangle([&](const glm::dmat3& corners, double area, const std::string&) {
                if (area != 0 || tile.depth < 0)
                    return;
                if ((isUpper = !isUpper))
                    edges.push_back({corners[0], corners[1]});
                else
                    hems.push_back(glm::mix(corners[1], corners[2], 0.37));
            });
        }
        int met = 0;
        for (std::size_t hem = 0; hem < hems.size(); hem += 13) {
            const glm::dvec3 up = glm::normalize(hems[hem]);
            for (const auto& [from, to] : edges) {
                const glm::dvec3 before = glm::cross(up, from);
                const glm::dvec3 after = glm::cross(up, to);
                const glm::dvec3 point =
                    glm::mix(from, to, glm::length(before) / (glm::length(before) + glm::length(after)));
                if (glm::distance(glm::normalize(point), up) < 1e-6) {
                    VERIFY_BELOW(glm::length(hems[hem]), glm::length(point));
                    ++met;
                }
            }
        }
        VERIFY_BELOW(2 * hems.size(), 13 * met);
    }

    void landAndWaterShareATileWithoutAGap()
    {
        int coasts = 0;
        for (const LoadedTile& tile : std::span(m_toyTiles).subspan(1)) {
            std::map<std::string, double> areas;
            tile.forEachTriangle([&](const glm::dmat3& corners, double area, const std::string& part) {
                areas[part] += area;
                if (part == "water")
                    VERIFY_NEAR(glm::length(corners[0]), m_toy.radius, 2 * tile.error);
            });
            VERIFY_NEAR(areas["land"] + areas["water"], 31.0 * 31 / 32 / 32, 1e-5);
            coasts += std::min(areas["land"], areas["water"]) > 0.1 ? 1 : 0;
        }
        VERIFY_BELOW(10, coasts);
    }

    void mapsAgreeWithTheirParents()
    {
        for (const auto map : {&Material::baseColorMap, &Material::normalMap, &Material::metalRoughnessMap}) {
            std::vector<float> differences;
            for (const LoadedTile& tile : m_toyTiles) {
                if (tile.depth > 2)
                    differences.push_back(
                        glm::distance(meanOf(tile.model.materials[0].*map, {0, 0}, 1),
                                      meanOf(m_toyTiles[tile.parent].model.materials[0].*map,
                                             {tile.name[2].toInt() % 2, 1 - tile.name[3].toInt() % 2}, 2)));
            }
            std::ranges::sort(differences);
            VERIFY_BELOW(differences[differences.size() * 9 / 10], 8);
        }
    }

    void anEarthIsExactOnTheGroundAndHasTheTreesOfTheWindow()
    {
        const PlanetSurface surface(planetOptions(PlanetPreset::Terran));
        const glm::dvec2 place = surface.findScenicSpot().place;
        const QString where =
            QString("planet --preset terran --json --region %1,%2,").arg(place.x, 0, 'f', 8).arg(place.y, 0, 'f', 8);
        QCOMPARE(
            m_sandbox.run(where + "1 --ground-error 0.1 --globe-depth 0 --tile-size 16 -o earth/tileset.json").status,
            0);
        const std::vector<LoadedTile> tiles = load("earth/tileset.json");
        std::vector<glm::dvec3> instances;
        const int depth = std::ranges::max(tiles, {}, &LoadedTile::depth).depth;
        for (const LoadedTile& tile : tiles) {
            if (tile.depth == depth) {
                VERIFY_BELOW(errorOf(tile, surface), 0.1);
                // Heights that were rounded to floats would call for every point of the grid.
                VERIFY_BELOW(tile.model.shapes[0].primitives[0].mesh.triangles.size(), 300);
                const glm::dvec3 vertex = tile.place(tile.model.shapes[0].primitives[0].mesh.positions[0]);
                VERIFY_NEAR(glm::length(vertex), surface.radiusAt(glm::normalize(vertex)), 1e-4);
            }
            for (const Node& node : tile.model.nodes) {
                for (const Instance& instance : node.instances)
                    instances.push_back(tile.place(instance.translation));
                if (!node.instances.empty() && tile.depth < depth - 2)
                    VERIFY_BELOW(gapUnder(instances.back(), tile), 0.005);
            }
        }

        const int count = m_sandbox.run(where + "300 -o trees.csv").json()["instances"].toInt();
        const QStringList rows = QString(m_sandbox.read("trees.csv")).split('\n', Qt::SkipEmptyParts).mid(1);
        QCOMPARE(rows.size(), count);
        VERIFY_BELOW(5, count);
        PlanetCamera camera = surface.cameraAt({place.x, place.y, 150, 45, 300});
        camera.pixelError = 50;
        PlanetStream stream(surface);
        stream.settle(camera);
        std::vector<glm::dvec3> shown;
        for (const GroundCover& cover : stream.cover(camera, {0, 1, 0}))
            shown.push_back(camera.eye + glm::dvec3(cover.fromEye));
        int seen = 0;
        for (const QString& row : rows) {
            const QStringList cells = row.split(',');
            const glm::dvec3 up = directionOf({cells[4].toDouble(), cells[5].toDouble()});
            const glm::dvec3 foot = up * (surface.options().radius + cells[3].toDouble());
            VERIFY_NEAR(glm::length(foot), surface.radiusAt(up), 0.02);
            const glm::dvec3 local = foot * frameAt(place);
            VERIFY_NEAR(glm::dvec2(local.x, -local.z), glm::dvec2(cells[1].toDouble(), cells[2].toDouble()), 0.3);
            const auto isThere = [&](const glm::dvec3& other) { return glm::length(glm::cross(other, up)) < 0.01; };
            QVERIFY(std::ranges::any_of(instances, isThere));
            seen += std::ranges::any_of(shown, isThere) ? 1 : 0;
        }
        VERIFY_BELOW(count, 3 * seen);
    }

    void aCancelledExportLeavesTheLastOneWholeAndIsResumed()
    {
        const std::filesystem::path path = m_sandbox.path("again/tileset.json").toStdString();
        const PlanetTilesetOptions small{.globeDepth = 0, .tileSize = 16};
        const PlanetTilesetOptions large{.globeDepth = 1, .tileSize = 16};
        const std::filesystem::path firstFolder = exportPlanetTileset(m_toy, small, path).written.files[1];
        m_sandbox.write("again/package.json", "mine");
        std::stop_source source;
        const auto stopHalfway = [&](double done) {
            if (done > 0.5)
                source.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 exportPlanetTileset(m_toy, large, path, {}, {source.get_token(), stopHalfway, 1}));
        QCOMPARE(load("again/tileset.json").size(), 7);

        const PlanetTilesetReport resumed = exportPlanetTileset(m_toy, large, path);
        QCOMPARE(resumed.reusedTiles, 16);
        QVERIFY(!exists(firstFolder));
        QCOMPARE(m_sandbox.read("again/package.json"), "mine");
        QCOMPARE(resumed.written.warnings.size(), 1);

        std::filesystem::resize_file(resumed.written.files[1] / "globe.glb", 100);
        QCOMPARE(exportPlanetTileset(m_toy, large, path).reusedTiles, 30);
        exportPlanetTileset(m_toy, large, m_sandbox.path("fresh/tileset.json").toStdString(), {}, {.threads = 1});
        QCOMPARE(m_sandbox.read("again/tileset.json"), m_sandbox.read("fresh/tileset.json"));
        QCOMPARE(load("again/tileset.json").size(), 31);

        PlanetOptions other = m_toy;
        other.seaLevel = 0.1;
        std::filesystem::copy_file(path, path.parent_path() / "kept.json");
        QCOMPARE(exportPlanetTileset(other, large, path).reusedTiles, 0);
        QCOMPARE(load("again/kept.json").size(), 31);
    }

    void eachRegionHasADefaultErrorOfItsOwn()
    {
        const PlanetOptions earth = planetOptions(PlanetPreset::Terran);
        const PlanetTilesetForecast small = forecastPlanetTileset(earth, {{{10, 10, 300}}});
        const PlanetTilesetForecast large = forecastPlanetTileset(earth, {{{20, 20, 1e5}}});
        const PlanetTilesetForecast both = forecastPlanetTileset(earth, {{{10, 10, 300}, {20, 20, 1e5}}});
        QCOMPARE(both.depth, small.depth);
        VERIFY_BELOW(both.tiles, small.tiles + large.tiles);
    }

    void whatCannotBeDoneIsRefusedBeforeAnyFileIsMade()
    {
        const QStringList before = m_sandbox.files();
        for (const auto& [flags, cause] :
             {std::pair("--region 0,0,2000000 --ground-error 0.1 -o no/t.json", "250,000 tiles"),
              {"--ground-error 1 -o no/t.json", "needs a --region"},
              {"--region 0,0,10 --ground-error 0.001 -o no/t.json", "at least 0.02 m"},
              {"--tile-size 100 -o no/t.json", "power of 2"},
              {"--budget 1000 -o no/t.json", "does not apply to 3D Tiles"},
              {"--region 0,0,10 --tiles 2x2 -o no/t.json", "does not apply to 3D Tiles"},
              {"-o no/package.json", "not as package.json"},
              {"--region 0,0,10 --region 1,1,10 -o t.glb", "more than one --region"},
              {"--region 0,0,10 --ground-error 1 -o t.glb", "are for 3D Tiles"},
              {"-o t.csv", "needs a --region"},
              {"--preset moon --region 0,0,10 -o t.csv", "have trees and rocks"}})
            VERIFY_CONTAINS(m_sandbox.run(QString("planet ") + flags).err, cause);
        QCOMPARE(m_sandbox.files(), before);
    }
};

TESSERA_TEST(TilesetTest)
#include "tileset_test.moc"
