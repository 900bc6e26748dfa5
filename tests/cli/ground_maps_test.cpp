#include "support/check.h"
#include "support/command_line.h"

#include <tessera/planet_files.h>

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>

using namespace tessera;
using namespace tessera::test;

class GroundMapsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    [[nodiscard]] QImage image(const QString& name) const { return QImage(m_sandbox.path(name)); }

    static int wordAt(const QImage& map, int x, int y)
    {
        return reinterpret_cast<const std::uint16_t*>(map.scanLine(y))[x];
    }
    static double areaAt(const QImage& map, int x, int y) { return std::pow(10, wordAt(map, x, y) / 4096.0); }

private slots:
    void weightsSumToAllAndMatchTheColours()
    {
        for (const QString planet : {"--preset toy", "--preset terran --region 20,-10,3000000"}) {
            const QString flags = "planet --json --force --size 100x50 " + planet;
            const QJsonArray names = m_sandbox.run(flags + " --map splat -o s.png").json()["materials"].toArray();
            QCOMPARE(QJsonDocument::fromJson(m_sandbox.read("s.json"))["materials"].toArray(), names);
            QCOMPARE(m_sandbox.run(flags + " --map color -o c.png").status, 0);
            QCOMPARE(m_sandbox.run(flags + " --map water -o w.png").status, 0);
            const std::array maps = {image("s_0.png"), image("s_1.png"), image("c.png"), image("w.png")};
            std::map<QString, glm::dvec4> colors;
            for (int pixel = 0; pixel < 5000; ++pixel) {
                const QPoint at(pixel % 100, pixel / 100);
                const QRgb color = maps[2].pixel(at);
                int sum = 0;
                for (int material = 0; material < 8; ++material) {
                    const QRgb four = maps[material / 4].pixel(at);
                    const int weight = std::array{qRed(four), qGreen(four), qBlue(four), qAlpha(four)}[material % 4];
                    sum += weight;
                    if (qRed(maps[3].pixel(at)) == 0)
                        colors.try_emplace(names[material].toString(), 0).first->second +=
                            glm::dvec4(qRed(color), qGreen(color), qBlue(color), 1) * double(weight);
                }
                QCOMPARE(sum, 255);
            }
            VERIFY_BELOW(1.1 * colors["forest"].r, colors["forest"].g);
            VERIFY_BELOW(colors["forest"].r / colors["forest"].a, colors["grass"].r / colors["grass"].a);
            VERIFY_BELOW(colors["grass"].r / colors["grass"].a, colors["soil"].r / colors["soil"].a);
        }
    }

    void tilesOfEveryMapLineUpWithTheHeights()
    {
        const QString flags = "planet --preset toy --json --region 20,10,1200 --tiles 2x1 --size 64x127 ";
        const QJsonArray range = m_sandbox.run(flags + "-o h.png").json()["height_range"].toArray();
        for (const QString map : {"water", "flow", "splat"}) {
            QCOMPARE(m_sandbox.run(flags + QString("--map %1 -o %1.png").arg(map)).status, 0);
            const QString end = map == "splat" ? "_y0_0.png" : "_y0.png";
            QVERIFY(image(map + "_x0" + end).copy(63, 0, 1, 127) == image(map + "_x1" + end).copy(0, 0, 1, 127));
        }
        const std::array maps = {image("h_x1_y0.png"), image("water_x1_y0.png"), image("flow_x1_y0.png")};
        int wet = 0;
        for (int pixel = 0; pixel < 64 * 127; ++pixel) {
            const int x = pixel % 64;
            const int y = pixel / 64;
            const double metres = std::lerp(range[0].toDouble(), range[1].toDouble(), wordAt(maps[0], x, y) / 65535.0);
            if (std::abs(metres) < 0.01)
                continue;
            QCOMPARE(qRed(maps[1].pixel(x, y)), metres < 0 ? 255 : 0);
            QCOMPARE(wordAt(maps[2], x, y) == 0, metres < 0);
            wet += metres < 0 ? 1 : 0;
        }
        VERIFY_NEAR(wet / (64.0 * 127), 0.5, 0.45);
    }

    void allOfAValleyDrainsThroughItsMouthAcrossTilesAndHollows()
    {
        PlanetOptions valley = planetOptions(PlanetPreset::Earthlike);
        valley.roughness = 0;
        valley.elevation = {generateImage<float>({101, 101},
                                                 [](const glm::ivec2& pixel) {
                                                     return 1000 + 30 * std::abs(pixel.x - 50) - 3 * pixel.y -
                                                            (pixel.y / 10 == 4 ? 40 : 0);
                                                 }),
                            -0.05, 0.05, -0.05, 0.05};
        exportPlanetMap(valley, {PlanetRegion{0, 0, 8000, {1, 2}}, PlanetMapOptions::Kind::Flow, {65, 33}},
                        m_sandbox.path("valley.png").toStdString());
        const QImage south = image("valley_x0_y1.png");
        VERIFY_NEAR(areaAt(south, 32, 32) / (65 * 65 * 125 * 125), 1.0, 0.02);
        VERIFY_BELOW(areaAt(south, 2, 16), 4 * 125 * 125);
    }

    void aRiverIsWaterAndBringsItsCatchmentIntoARegion()
    {
        const QString flags = "planet --region -54.1876,-106.3496,600 --size 64x64 ";
        QCOMPARE(m_sandbox.run(flags + "--map water -o river.png").status, 0);
        QCOMPARE(m_sandbox.run(flags + "--map flow -o drained.png").status, 0);
        const std::array maps = {image("river.png"), image("drained.png")};
        int wet = 0;
        for (int pixel = 0; pixel < 64 * 64; ++pixel) {
            if (qRed(maps[0].pixel(pixel % 64, pixel / 64)) == 255) {
                VERIFY_BELOW(100 * 600 * 600, areaAt(maps[1], pixel % 64, pixel / 64));
                ++wet;
            }
        }
        VERIFY_NEAR(wet / 4096.0, 0.25, 0.23);
    }
};

TESSERA_TEST(GroundMapsTest)
#include "ground_maps_test.moc"
