#include "base/globe.h"
#include "planet/patches/horizons.h"
#include "planet/patches/patch.h"
#include "planet/tectonic/cube_grid.h"
#include "planet/terrain/terrain.h"
#include "support/check.h"

#include <tessera/clouds.h>
#include <tessera/planet_stream.h>

#include <random>

using namespace tessera;
using namespace tessera::test;

namespace {

std::vector<glm::dvec3> randomDirections(std::size_t count)
{
    std::mt19937 engine(7);
    std::normal_distribution<double> normal;
    std::vector<glm::dvec3> directions(count);
    for (glm::dvec3& direction : directions)
        direction = glm::normalize(glm::dvec3{normal(engine), normal(engine), normal(engine)});
    return directions;
}

std::vector<double> heightsOf(const PlanetOptions& options, const std::vector<glm::dvec3>& directions)
{
    std::vector<planet::Ground> ground(directions.size());
    planet::Terrain(options).sample(directions, ground);
    std::vector<double> heights(ground.size());
    std::ranges::transform(ground, heights.begin(), &planet::Ground::height);
    return heights;
}

double correlation(const std::vector<double>& a, const std::vector<double>& b)
{
    const auto covariance = [](const std::vector<double>& x, const std::vector<double>& y) {
        return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) -
               std::reduce(x.begin(), x.end()) * std::reduce(y.begin(), y.end()) / double(x.size());
    };
    return covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
}

double meanDifference(const std::vector<double>& a, const std::vector<double>& b)
{
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                 [](double x, double y) { return std::abs(x - y); }) /
           double(a.size());
}

PlanetOptions withWavyMap()
{
    const auto pixels = std::make_shared<std::uint16_t[]>(128 * 64);
    for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 128; ++x)
            pixels[128 * y + x] = std::uint16_t(45000 + 9000 * std::sin(x * 0.785) * std::sin(y * 0.6));
    }
    return {.heightMap = {{128, 64}, pixels}};
}

} // namespace

class LandscapeTest : public QObject {
    Q_OBJECT

    const PlanetSurface m_terran{planetOptions(PlanetPreset::Terran)};
    const glm::dvec2 m_spot = m_terran.findScenicSpot().place;

private slots:
    void newPresetsHaveContinentsOfTheirOwn()
    {
        const auto of = [directions = randomDirections(2000)](PlanetPreset preset) {
            return heightsOf(planetOptions(preset), directions);
        };
        VERIFY_BELOW(0.8, correlation(of(PlanetPreset::Earthlike), of(PlanetPreset::Toy)));
        VERIFY_BELOW(correlation(of(PlanetPreset::Earthlike), of(PlanetPreset::Terran)), 0.5);
        VERIFY_BELOW(correlation(of(PlanetPreset::Earthlike), of(PlanetPreset::Desert)), 0.5);
        VERIFY_BELOW(correlation(of(PlanetPreset::Desert), of(PlanetPreset::Terran)), 0.5);
    }

    void erosionGrowsWithItsStrengthOnAnyLand()
    {
        const std::vector<glm::dvec3> directions = randomDirections(3000);
        for (PlanetOptions options : {planetOptions(PlanetPreset::Earthlike), planetOptions(PlanetPreset::Moon),
                                      planetOptions(PlanetPreset::Desert), withWavyMap()}) {
            const auto eroded = [&](double strength) {
                options.erosion = strength;
                return heightsOf(options, directions);
            };
            const double light = meanDifference(eroded(0), eroded(0.5));
            VERIFY_BELOW(1e-5, light);
            VERIFY_NEAR(meanDifference(eroded(0), eroded(2)) / light, 4.0, 1.5);
            VERIFY_AT_MOST(std::ranges::max(eroded(2)), 1);
        }
    }

    void erodedLandHasNoSteps()
    {
        // A step keeps its height as it is halved, and a steep slope does not.
        for (const PlanetPreset preset : {PlanetPreset::Terran, PlanetPreset::Desert}) {
            const PlanetSurface surface(planetOptions(preset));
            const ScenicSpot spot = surface.findScenicSpot();
            const auto at = [&](double metres) {
                return surface.radiusAt(glm::normalize(
                    directionOf(spot.place) + bearingAt(spot.place, spot.heading) * metres / surface.options().radius));
            };
            for (int stretch = 0; stretch < 40; ++stretch) {
                glm::dvec2 ends = glm::dvec2(stretch, stretch + 1) * 400.0;
                while (ends.y - ends.x > 0.01) {
                    const double middle = (ends.x + ends.y) / 2;
                    ends[std::abs(at(ends.x) - at(middle)) > std::abs(at(ends.y) - at(middle)) ? 1 : 0] = middle;
                }
                VERIFY_BELOW(std::abs(at(ends.x) - at(ends.y)), 0.1);
            }
        }
    }

    void horizonsAgreeWithAWalkToTheSkyline()
    {
        PlanetStream stream(m_terran, {.textureDensity = 1});
        stream.settle(m_terran.cameraAt({m_spot.x, m_spot.y, 300, 45, 60}));
        std::vector<double> stored;
        std::vector<double> walked;
        for (const PlacedPatch& placed : stream.patches()) {
            if (placed.patch->cellSize > 400)
                continue;
            constexpr int vertex = 5 + 21 * patchSide;
            const glm::dvec3 from = placed.position(vertex);
            const glm::dvec3 ahead = bearingAt(placeOf(glm::normalize(from)), 71.0 * double(stored.size()));
            double skyline = lowestHorizon;
            for (int step = 0; step < 60; ++step) {
                const glm::dvec3 up = glm::normalize(from + ahead * placed.patch->cellSize * std::pow(1.15, step));
                skyline = std::max(skyline,
                                   glm::dot(glm::normalize(up * m_terran.radiusAt(up) - from), glm::normalize(from)));
            }
            walked.push_back(skyline);
            stored.push_back(planet::horizonAt(*placed.patch, vertex, placed.patch->tile.bearingsOf(ahead)));
        }
        VERIFY_BELOW(20, stored.size());
        VERIFY_BELOW(0.9, correlation(stored, walked));
        VERIFY_BELOW(meanDifference(stored, walked), 0.035);
    }

    void aPatchThatIsFinishedInTwoStepsIsTheSame()
    {
        using namespace planet;
        const Terrain& terrain = *terrainOf(m_terran);
        // The second bears trees.
        for (const int level : {13, 14}) {
            const GridCell cell = facePointOf(directionOf(m_spot)).cellOf(1 << level);
            const TerrainPatch draft =
                draftPatch(terrain, {cell.face, std::int64_t{patchCells} << level, cell.x, cell.y}, 2);
            const TerrainPatch atOnce = finishPatch(terrain, draft, Finish::Full);
            const TerrainPatch shaded = finishPatch(terrain, draft, Finish::Shaded);
            const TerrainPatch later = finishPatch(terrain, shaded, Finish::Full);
            QVERIFY(shaded.notes->farHorizons == atOnce.notes->farHorizons);
            QCOMPARE(shaded.notes->planted.size(), atOnce.notes->planted.size());
            QCOMPARE(shaded.notes->planted.empty(), level == 13);
            VERIFY_BELOW(bytesOf(shaded), bytesOf(later));
            VERIFY_AT_MOST(bytesOf(later), bytesOf(shaded) + bytesToFinish(terrain, shaded));
            QVERIFY(later.texels == atOnce.texels && later.horizons == atOnce.horizons);
            QCOMPARE(bytesOf(later), bytesOf(atOnce));
        }
    }

    void plantsStandOnTheGroundAndStayThere()
    {
        PlanetCamera camera = m_terran.cameraAt({m_spot.x, m_spot.y, 2, 45, 120});
        PlanetStream stream(m_terran, {.textureDensity = 1});
        stream.settle(camera);
        const std::vector<GroundCover> cover = stream.cover(camera, {0, 1, 0});
        VERIFY_BELOW(200, cover.size());
        for (std::size_t index = 0; index < cover.size(); index += 17) {
            const glm::dvec3 foot = camera.eye + glm::dvec3(cover[index].fromEye);
            VERIFY_NEAR(glm::length(foot), m_terran.radiusAt(glm::normalize(foot)),
                        0.02 + 0.03 * glm::length(cover[index].fromEye));
        }
        const glm::dvec3 step = bearingAt(m_spot, 0) * 0.3;
        camera.eye += step;
        stream.settle(camera);
        const auto isTheNearest = [&](const GroundCover& moved) {
            return glm::distance(moved.fromEye + glm::vec3(step), cover[0].fromEye) < 1e-3F;
        };
        QCOMPARE(std::ranges::count_if(stream.cover(camera, {0, 1, 0}), isTheNearest), 1);
    }

    void weatherGoesOnAcrossTheCubesEdges()
    {
        // In an OpenGL cube map, the last column of +Z meets the first of +X.
        const auto [side, texels] = makeWeather(1);
        std::vector<double> plusZ;
        std::vector<double> plusX;
        for (int row = 0; row < side; ++row) {
            plusZ.push_back(texels[(4 * side + row) * side + side - 1]);
            plusX.push_back(texels[row * side]);
        }
        VERIFY_BELOW(0.9, correlation(plusZ, plusX));
        QVERIFY(makeWeather(2).texels != texels);
    }
};

TESSERA_TEST(LandscapeTest)
#include "landscape_test.moc"
