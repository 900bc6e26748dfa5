#include "base/globe.h"
#include "support/check.h"
#include "support/flights.h"
#include "support/mesh_checks.h"

#include <tessera/planet_stream.h>

#include <map>

using namespace tessera;
using namespace tessera::test;

Q_DECLARE_METATYPE(PlanetPreset)

namespace {

/// The triangles that a stream gives a camera, joined where their corners have the same bits.
struct Drawn {
    Drawn(const PlanetStream& stream, const std::vector<PlacedPatch>& patches, const PlanetCamera& camera)
    {
        const ThinnedPatches thinned = stream.thin(patches, camera);
        std::map<std::array<double, 3>, std::uint32_t> known;
        std::vector<std::uint32_t> numbers;
        for (const PatchVertex& vertex : thinned.vertices) {
            const glm::dvec3 at = (glm::dvec3(vertex.whole) + glm::dvec3(vertex.remainder)) * patches[0].patch->unit;
            const auto [entry, isNew] = known.try_emplace({at.x, at.y, at.z}, positions.size());
            if (isNew)
                positions.push_back(at);
            numbers.push_back(entry->second);
        }
        for (const ThinnedPatches::Part& part : thinned.parts) {
            for (const glm::u16vec3& corners : std::span(thinned.triangles).subspan(part.firstTriangle, part.triangles))
                triangles.emplace_back(numbers[part.firstVertex + corners.x], numbers[part.firstVertex + corners.y],
                                       numbers[part.firstVertex + corners.z]);
        }
    }

    [[nodiscard]] double radiusAlong(const glm::dvec3& up) const
    {
        for (const glm::uvec3& corners : triangles) {
            const glm::dvec3 a = positions[corners.x];
            const glm::dvec3 b = positions[corners.y];
            const glm::dvec3 c = positions[corners.z];
            const auto isLeftOf = [&](const glm::dvec3& from, const glm::dvec3& to) {
                return glm::dot(glm::cross(from, to - from), up) >= 0;
            };
            if (glm::dot(a, up) > 0 && isLeftOf(a, b) && isLeftOf(b, c) && isLeftOf(c, a))
                return glm::dot(glm::cross(b - a, c - a), a) / glm::dot(glm::cross(b - a, c - a), up);
        }
        return NAN;
    }

    std::vector<glm::dvec3> positions;
    std::vector<glm::uvec3> triangles;
};

PlanetSurface unshaded(PlanetPreset preset)
{
    PlanetOptions options = planetOptions(preset);
    options.shadows = false;
    return PlanetSurface(options);
}

} // namespace

class ThinningTest : public QObject {
    Q_OBJECT

    const PlanetStreamOptions m_plain{.textureDensity = 1};

private slots:
    void drawnTrianglesAreFewAndWithinThePixelError_data()
    {
        QTest::addColumn<PlanetPreset>("preset");
        QTest::newRow("earthlike") << PlanetPreset::Earthlike;
        QTest::newRow("terran") << PlanetPreset::Terran;
        QTest::newRow("desert") << PlanetPreset::Desert;
        QTest::newRow("tectonic") << PlanetPreset::Tectonic;
    }

    void drawnTrianglesAreFewAndWithinThePixelError()
    {
        QFETCH(PlanetPreset, preset);
        const PlanetSurface surface = unshaded(preset);
        const glm::dvec2 place = surface.findScenicSpot().place;
        const PlanetCamera camera = surface.cameraAt({.latitude = place.x, .longitude = place.y, .pixels = 120});
        PlanetStream stream(surface, m_plain);
        stream.settle(camera);
        const Drawn drawn(stream, stream.patches(), camera);
        VERIFY_BELOW(drawn.triangles.size(), 0.3 * double(stream.patches().size() * patchTriangles(0).size()));

        std::mt19937 engine(3);
        std::uniform_real_distribution<double> share(0, 0.5);
        std::vector<double> errors;
        for (std::size_t face = 0; face < drawn.triangles.size(); face += 3) {
            const glm::uvec3 corners = drawn.triangles[face];
            const glm::dvec3 first = drawn.positions[corners.x];
            const glm::dmat2x3 sides(drawn.positions[corners.y] - first, drawn.positions[corners.z] - first);
            const glm::dvec3 point = first + sides * glm::dvec2{share(engine), share(engine)};
            const glm::dvec3 up = glm::normalize(point);
            const double off =
                glm::dot(up * surface.radiusAt(up) - point, glm::normalize(glm::cross(sides[0], sides[1])));
            errors.push_back(std::abs(off) / glm::distance(point, camera.eye) * camera.pixelsPerRadian);
        }
        VERIFY_BELOW(std::ranges::max(errors), camera.pixelError);
        VERIFY_BELOW(0.4 * camera.pixelError, std::ranges::max(errors));
    }

    void meshIsClosedInEveryFrameOfAFlight_data() { addFlightRows(); }

    void meshIsClosedInEveryFrameOfAFlight()
    {
        QFETCH(glm::dvec2, place);
        PlanetOptions options = unshaded(PlanetPreset::Terran).options();
        options.seaLevel = -1;
        const PlanetSurface surface(options);
        PlanetStream stream(surface, m_plain);
        ShuffledTasks tasks;
        for (int step = 0; step < 70; ++step) {
            const glm::dvec3 at = flightOver(place, step / 90.0, options.radius, 2);
            const PlanetCamera camera = surface.cameraAt({at.x, at.y, at.z, 45, 60});
            stream.update(camera, 0.4F, [&](std::function<void()> task) { tasks.post(std::move(task)); });
            tasks.runSome();
            const Drawn drawn(stream, stream.patches(), camera);
            QVERIFY(topologyByIndex(drawn.triangles, drawn.positions.size()).isSphere());
        }
    }

    void groundDoesNotPopAsTheCameraSinks()
    {
        const PlanetSurface surface(planetOptions(PlanetPreset::Toy));
        const glm::dvec2 place = surface.findScenicSpot().place;
        PlanetStream stream(surface, m_plain);
        std::vector<double> before;
        double furthest = 0;
        for (int step = 0; step < 160; ++step) {
            const PlanetCamera camera = surface.cameraAt({place.x, place.y, 200 * std::pow(0.992, step), 45, 60});
            if (step == 0)
                stream.settle(camera);
            stream.update(camera, 0.1F);
            const Drawn drawn(stream, stream.patches(), camera);
            for (std::size_t probe = 0; probe < 40; ++probe) {
                const glm::dvec3 up = glm::normalize(directionOf(place) + bearingAt(place, 137.5 * double(probe)) *
                                                                              0.003 * double(probe + 1));
                const double radius = drawn.radiusAlong(up);
                if (step == 0)
                    before.push_back(radius);
                const double moved = std::abs(radius - std::exchange(before[probe], radius));
                furthest = std::max(moved / glm::distance(up * radius, camera.eye) * camera.pixelsPerRadian, furthest);
            }
        }
        VERIFY_BELOW(0, furthest);
        VERIFY_BELOW(furthest, 0.25);
    }

    void aPatchIsTheSameWhicheverOthersAreDrawn()
    {
        const PlanetSurface surface(planetOptions(PlanetPreset::Toy));
        const PlanetCamera camera = surface.cameraAt({20, 30, 60, 45, 100});
        PlanetStream stream(surface, m_plain);
        stream.settle(camera);
        const std::vector<PlacedPatch> patches = stream.patches();
        const ThinnedPatches all = stream.thin(patches, camera);
        for (std::size_t index = 0; index < patches.size(); index += 5) {
            const ThinnedPatches::Part& part = all.parts[index];
            QVERIFY(std::ranges::equal(stream.thin({&patches[index], 1}, camera).triangles,
                                       std::span(all.triangles).subspan(part.firstTriangle, part.triangles)));
        }
        VERIFY_CONTAINS(thrown<OptionError>([&] { return stream.thin(uniformPatches(surface, 40), camera); }),
                        "stream");
    }
};

TESSERA_TEST(ThinningTest)
#include "thinning_test.moc"
