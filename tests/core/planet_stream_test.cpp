#include "support/check.h"
#include "support/mesh_checks.h"

#include <tessera/planet_stream.h>

using namespace tessera;
using namespace tessera::test;

namespace {

Mesh joined(const std::vector<PlacedPatch>& patches)
{
    Mesh mesh;
    for (const PlacedPatch& placed : patches) {
        for (const glm::u16vec3& triangle : patchTriangles(placed.stitch))
            mesh.triangles.push_back(glm::uvec3(triangle) + std::uint32_t(mesh.positions.size()));
        for (int vertex = 0; vertex < patchSide * patchSide; ++vertex)
            mesh.positions.push_back(placed.position(vertex));
    }
    return mesh;
}

} // namespace

/// Through the public header alone. quadtree_test.cpp tests what lies beneath.
class PlanetStreamTest : public QObject {
    Q_OBJECT

    const PlanetSurface m_toy{planetOptions(PlanetPreset::Toy)};
    const PlanetViewpoint m_low{.latitude = 20, .longitude = 30, .altitude = 60, .pixels = 300, .pixelError = 2};
    const PlanetStreamOptions m_plain{.textureDensity = 1};

private slots:
    void updatesSettleOnTheMeshThatMakePlanetGives()
    {
        PlanetStream stream(m_toy, m_plain);
        QCOMPARE(stream.patches().size(), 6U);
        for (int frame = 0; !stream.update(m_toy.cameraAt(m_low), 0.5F); ++frame)
            QVERIFY(frame < 200);
        VERIFY_BELOW(30, stream.patches().size());
        const Mesh mesh = joined(stream.patches());
        QCOMPARE(mesh.triangles.size(), makePlanet(m_toy.options(), m_low).mesh.triangles.size());
        QCOMPARE(mesh.triangles.size(), planetTriangleCount(m_toy.options(), m_low));
        QCOMPARE(topologyByPosition(mesh).openEdges, 0U);
        for (std::size_t face = 0; face < mesh.triangles.size(); face += 997) {
            const glm::dvec3 position = mesh.positions[mesh.triangles[face].y];
            VERIFY_NEAR(glm::length(position), m_toy.radiusAt(glm::normalize(position)), 0.01);
        }
        const glm::dvec3 up = glm::normalize(m_toy.cameraAt(m_low).eye);
        VERIFY_NEAR(drawnRadius(stream.patches(), up), m_toy.radiusAt(up), 1.0);
    }

    void tasksMayBeDroppedOrOutliveTheStream()
    {
        std::vector<std::function<void()>> tasks;
        {
            PlanetStream stream(m_toy, m_plain);
            QVERIFY(!stream.update(m_toy.cameraAt(m_low), 0.1F, [&](const auto& task) { tasks.push_back(task); }));
            QVERIFY(!tasks.empty());
            stream.settle(m_toy.cameraAt(m_low));
            QCOMPARE(joined(stream.patches()).triangles.size(), planetTriangleCount(m_toy.options(), m_low));
        }
        for (const auto& task : tasks)
            task();
    }

    void cullingKeepsWhatIsUnderTheCamera()
    {
        PlanetCamera camera = m_toy.cameraAt({.altitude = 60, .pixels = 300, .pixelError = 2});
        PlanetStream stream(m_toy, m_plain);
        stream.settle(camera);
        std::vector<PlacedPatch> patches = stream.patches();
        cullPatches(patches, m_toy, camera);
        QCOMPARE(patches.size(), stream.patches().size());
        // Over latitude 0 and longitude 0, a camera that is not turned looks straight down.
        camera.frustum = {glm::dmat3(1), {0.2, 0.2}};
        cullPatches(patches, m_toy, camera);
        VERIFY_BELOW(patches.size(), 0.3 * double(stream.patches().size()));
        QCOMPARE(drawnRadius(patches, {0, 0, 1}), drawnRadius(stream.patches(), {0, 0, 1}));
    }

    void uniformPatchesAreClosed()
    {
        const Mesh mesh = joined(uniformPatches(m_toy, 64));
        QCOMPARE(mesh.triangles.size(), 12U * 64 * 64);
        QVERIFY(topologyByPosition(mesh).isSphere());
    }

    void valuesOutOfRangeAreRefused()
    {
        VERIFY_CONTAINS(thrown<OptionError>([&] { return PlanetStream(m_toy, {.maxBytes = 1000}); }), "maxBytes");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return PlanetStream(m_toy, {.textureDensity = 3}); }),
                        "textureDensity");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return m_toy.cameraAt({.latitude = 91}); }), "latitude");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return m_toy.radiusAt({0, 0, 0}); }), "length 1");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return patchTriangles(16); }), "stitch");
        PlanetStream stream(m_toy, m_plain);
        VERIFY_CONTAINS(thrown<OptionError>([&] { return stream.update({.eye = {NAN, 0, 0}}); }), "eye");
        VERIFY_CONTAINS(thrown<OptionError>([&] {
                            stream.settle({.eye = {0, 0, 2000}, .pixelError = 0});
                        }),
                        "pixelError");
        VERIFY_CONTAINS(thrown<OptionError>([&] { return stream.update(m_toy.cameraAt(m_low), 0); }), "morph step");
    }
};

TESSERA_TEST(PlanetStreamTest)
#include "planet_stream_test.moc"
