#include "base/attribute_view.h"
#include "base/globe.h"
#include "planet/terrain/terrain.h"
#include "support/check.h"
#include "support/mesh_checks.h"

#include <tessera/error.h>

#include <QTest>
#include <hwy/targets.h>

using namespace tessera;
using namespace tessera::planet;
using namespace tessera::test;

class PlanetTest : public QObject {
    Q_OBJECT

private slots:
    void seedGivesTheSamePlanetOnEveryInstructionSetAndThreadCount()
    {
        for (const PlanetPreset preset :
             {PlanetPreset::Earthlike, PlanetPreset::Moon, PlanetPreset::Terran, PlanetPreset::Desert}) {
            PlanetOptions options = planetOptions(preset);
            const Mesh expected = makePlanet(options, 40).mesh;
            for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
                hwy::SetSupportedTargetsForTest(left);
                QVERIFY2(makePlanet(options, 40, {.threads = 1}).mesh == expected, hwy::TargetName(left & -left));
            }
            hwy::SetSupportedTargetsForTest(0);
            ++options.seed;
            QVERIFY(makePlanet(options, 40).mesh.positions != expected.positions);
        }
    }

    void noiseHasNoSteps()
    {
        // Along a line through many cells, far from the origin, second differences stay those of a smooth curve.
        const Octave octave(3e8, 11);
        double largest = 0;
        double sharpest = 0;
        for (int block = 0; block < 200; ++block) {
            PointBlock points{};
            for (std::size_t at = 0; at < blockSize; ++at) {
                points.x[at] = 0.6 + (block * 120 + double(at)) * 0.002 / 3e8;
                points.y[at] = 0.8;
            }
            NoiseBlock values;
            NoiseBlock precise;
            simplexNoise(octave, Precision::Float, points, values);
            simplexNoise(octave, Precision::Double, points, precise);
            for (std::size_t at = 2; at < blockSize; ++at) {
                VERIFY_NEAR(values[at], precise[at], 1e-5);
                largest = std::max(largest, std::abs(values[at]));
                sharpest = std::max(sharpest, std::abs(values[at] - 2 * values[at - 1] + values[at - 2]));
            }
        }
        VERIFY_NEAR(largest, 1.0, 0.5);
        VERIFY_BELOW(sharpest, 4e-4);
    }

    void uniformPlanetIsClosedWithALevelSea()
    {
        for (const int resolution : {1, 2, 33, 70}) {
            const PlanetOptions options{.preset = PlanetPreset::Toy, .radius = 10, .relief = 0.1, .seaLevel = 0.02};
            const Mesh mesh = makePlanet(options, resolution).mesh;
            QCOMPARE(mesh.triangles.size(), 12U * resolution * resolution);
            const Topology topology = topologyByIndex(mesh.triangles, mesh.positions.size());
            QVERIFY(topology.isSphere() && topology.unusedVertices == 0);
            for (const glm::uvec3& triangle : mesh.triangles)
                QVERIFY(glm::dot(areaVector(cornersOf(mesh, triangle)), cornersOf(mesh, triangle)[0]) > 0);
            std::size_t wet = 0;
            float highest = 0;
            for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
                const float radius = glm::length(mesh.positions[vertex]);
                const glm::vec3 normal = viewAs<glm::vec3>(mesh.find(attribute::normal))[vertex];
                QVERIFY(radius > 10.01999 && radius < 11 && glm::dot(normal, mesh.positions[vertex]) > 0);
                VERIFY_NEAR(glm::length(normal), 1.0F, 1e-5);
                wet += radius < 10.02001;
                highest = std::max(highest, radius);
            }
            QVERIFY(resolution < 70 ||
                    (highest > 10.6 && wet > mesh.positions.size() / 3 && wet < mesh.positions.size() * 4 / 5));
        }
    }

    void planetAroundAViewpointIsClosedAndStandsOnItsOrigin()
    {
        const PlanetMesh planet = makePlanet({}, {.latitude = 35, .longitude = -44.99, .pixels = 60});
        const Mesh& mesh = planet.mesh;
        QVERIFY(topologyByPosition(mesh).isSphere());
        QCOMPARE(std::ptrdiff_t(mesh.positions.size() - mesh.triangles.size() / 2), 2);
        VERIFY_BELOW(18, planet.depth);
        VERIFY_NEAR(planet.rotation * glm::dvec3(0, 1, 0), directionOf({35, -44.99}), 1e-12);
        VERIFY_NEAR(planet.rotation * glm::dvec3(0, 0, -1), directionOf({125, -44.99}), 1e-12);
        const glm::dvec3 nearest =
            std::ranges::min(mesh.positions, {}, [](const glm::vec3& p) { return glm::length(p); });
        VERIFY_BELOW(glm::length(nearest), 0.5);
        const glm::dvec3 inPlanet = planet.origin + planet.rotation * nearest;
        VERIFY_NEAR(glm::length(inPlanet), Terrain({}).radiusAt(glm::normalize(inPlanet)), 1e-5);
    }

    void heightMapIsSmoothAcrossSeamAndPoles()
    {
        const auto shape = [](const glm::dvec3& at) { return 0.5 * at.x + 0.3 * at.y * at.z - 0.2 * at.z; };
        const auto pixels = std::make_shared<std::uint16_t[]>(128 * 64);
        for (int y = 0; y < 64; ++y) {
            for (int x = 0; x < 128; ++x)
                pixels[128 * y + x] = std::uint16_t(
                    32767.5 * (1 + shape(directionOf({90 - (y + 0.5) * 180 / 64, (x + 0.5) * 360 / 128 - 180}))));
        }
        const PlanetOptions options{
            .radius = 1, .relief = 0.1, .seaLevel = -1, .roughness = 0, .heightMap = {{128, 64}, pixels}};
        const HeightSampler sampler(options);
        for (const double latitude : {-90.0, -89.0, 0.0, 47.0, 89.999, 90.0}) {
            for (const double longitude : {-180.0, -179.0, 20.0, 179.9})
                VERIFY_NEAR(sampler.at(directionOf({latitude, longitude})).height,
                            shape(directionOf({latitude, longitude})),
                            std::abs(latitude) > 88 ? 3e-3 : 1e-4); // polar rows are smoothed
        }
        for (const glm::dvec3 position : makePlanet(options, 8).mesh.positions)
            VERIFY_NEAR(glm::length(position), 1 + 0.1 * shape(glm::normalize(position)), 0.02);
    }

    void greatReliefMakesMountainsAndNotNeedles()
    {
        VERIFY_BELOW(makePlanet({.relief = 0.05}, {.altitude = 1.2e7, .pixels = 300}).mesh.triangles.size(), 1e6);
    }

    void refusesBeforeBuilding()
    {
        VERIFY_CONTAINS(thrown<LimitError>([] { return makePlanet({}, 3000); }), "100,000,000");
        VERIFY_CONTAINS(thrown<LimitError>([] { return makePlanet({}, {.pixelError = 0.05}); }), "100,000,000");
        VERIFY_CONTAINS(thrown<OptionError>([] { return makePlanet({.relief = NAN}, 4); }), "relief");
        VERIFY_CONTAINS(thrown<OptionError>([] { return makePlanet({}, {.latitude = 91}); }), "latitude");
    }
};

TESSERA_TEST(PlanetTest)
#include "planet_test.moc"
