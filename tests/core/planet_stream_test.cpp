#include "base/globe.h"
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

/// Through the public API alone. quadtree_test.cpp tests what lies beneath.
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

    void onlyWhatShowsIsFinishedUntilTheCameraTurns()
    {
        const PlanetSurface surface(planetOptions(PlanetPreset::Terran));
        PlanetCamera camera = surface.cameraAt({0, 0, 200'000, 45, 100});
        PlanetStream stream(surface, {.textureDensity = 1});
        const auto drafts = [&](bool onlyInView) {
            std::vector<PlacedPatch> patches = stream.patches();
            if (onlyInView)
                cullPatches(patches, surface, camera);
            return std::ranges::count_if(patches,
                                         [](const PlacedPatch& placed) { return placed.patch->horizons.empty(); });
        };
        camera.frustum = {glm::dmat3({0, 0, 1}, {1, 0, 0}, {0, 1, 0}), glm::dvec2(0.4)};
        stream.settle(camera);
        QCOMPARE(drafts(true), 0);
        VERIFY_BELOW(10, drafts(false));
        camera.frustum->rotation = glm::dmat3({0, 0, -1}, {-1, 0, 0}, {0, 1, 0});
        VERIFY_BELOW(0, drafts(true));
        while (!stream.update(camera, 1)) {
        }
        QCOMPARE(drafts(true), 0);
    }

    void aStreamGoesOnAfterACancelledSettle()
    {
        const PlanetSurface surface(planetOptions(PlanetPreset::Toy));
        const PlanetCamera camera = surface.cameraAt({0, 0, 100, 45, 100});
        PlanetStream stream(surface, {.textureDensity = 1});
        std::stop_source source;
        source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, stream.settle(camera, {.stop = source.get_token()}));
        int frames = 0;
        while (frames < 500 && !stream.update(camera, 1))
            ++frames;
        VERIFY_BELOW(frames, 500);
    }

    void whatIsCulledBehindARidgeCannotBeSeen()
    {
        const PlanetSurface surface(planetOptions(PlanetPreset::Terran));
        const ScenicSpot spot = surface.findScenicSpot();
        PlanetCamera camera = surface.cameraAt({spot.place.x, spot.place.y, 2, 45, 150});
        const glm::dvec3 ahead = bearingAt(spot.place, spot.heading);
        const glm::dvec3 up = glm::normalize(camera.eye);
        camera.frustum = {glm::transpose(glm::dmat3(glm::cross(ahead, up), up, -ahead)), glm::dvec2(0.7, 0.4)};
        PlanetStream stream(surface, m_plain);
        stream.settle(camera);
        const auto tilesSeen = [&](double pixelError) {
            PlanetCamera looking = camera;
            looking.pixelError = pixelError;
            std::vector<PlacedPatch> patches = stream.patches();
            cullPatches(patches, surface, looking);
            return patches;
        };
        const std::vector<PlacedPatch> drawn = tilesSeen(1);
        const auto isBehindLand = [&](const glm::dvec3& point) {
            for (double along = 1; along > 1e-6; along *= 0.97) {
                const glm::dvec3 onRay = glm::mix(camera.eye, point, 0.97 * along);
                if (glm::length(onRay) < surface.radiusAt(glm::normalize(onRay)))
                    return true;
            }
            return false;
        };
        int culled = 0;
        // With so large an error, no ridge is sure to hide anything.
        for (const PlacedPatch& placed : tilesSeen(1e6)) {
            if (std::ranges::count(drawn, placed.patch, &PlacedPatch::patch) > 0)
                continue;
            ++culled;
            const auto heightOf = [&](int vertex) { return glm::length(placed.position(vertex)); };
            int highest = 0;
            for (int vertex = 0; vertex < patchSide * patchSide; ++vertex)
                highest = heightOf(vertex) > heightOf(highest) ? vertex : highest;
            QVERIFY(isBehindLand(placed.position(highest)));
        }
        VERIFY_BELOW(30, culled);
    }

    void treesShowWhenTheirGroundIsBelowTheView()
    {
        PlanetOptions options = planetOptions(PlanetPreset::Tectonic);
        options.seed = 3;
        options.shadows = false;
        const PlanetSurface surface(options);
        // In a forest on a plain.
        PlanetCamera camera = surface.cameraAt({0, 70, 2, 45, 60});
        PlanetStream allRound(surface, m_plain);
        allRound.settle(camera);
        const glm::dvec3 up = glm::normalize(camera.eye);
        const GroundCover tree = std::ranges::max(allRound.cover(camera, up), {}, [&](const GroundCover& cover) {
            return cover.height > 10 ? cover.height / glm::length(cover.fromEye) : 0;
        });
        // A narrow look at its top.
        const glm::dvec3 ahead = glm::normalize(glm::dvec3(tree.fromEye) + up * double(tree.height));
        const glm::dvec3 right = glm::normalize(glm::cross(ahead, up));
        camera.frustum = {glm::transpose(glm::dmat3(right, glm::cross(right, ahead), -ahead)), glm::dvec2(0.01)};
        PlanetStream narrow(surface, m_plain);
        narrow.settle(camera);
        QCOMPARE(std::ranges::count(narrow.cover(camera, up), tree.fromEye, &GroundCover::fromEye), 1);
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
