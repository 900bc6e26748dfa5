#include "base/globe.h"
#include "planet/patches/patch.h"
#include "planet/tectonic/tectonic_land.h"
#include "planet/terrain/paint.h"
#include "support/check.h"
#include "support/tectonic_kit.h"

#include <tessera/planet_stream.h>

#include <hwy/targets.h>

#include <queue>

using namespace tessera;
using namespace tessera::planet;
using namespace tessera::test;

namespace {

/// The share of a square of heights that a flood from its border leaves under more than 10 m.
double shareInHollows(const std::vector<double>& metres, int side)
{
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> flood;
    std::vector<bool> isMet(metres.size());
    int drowned = 0;
    const auto meet = [&](int x, int y, double level) {
        if (std::min(x, y) < 0 || std::max(x, y) >= side || isMet[x + side * y])
            return;
        isMet[x + side * y] = true;
        drowned += level - metres[x + side * y] > 10 ? 1 : 0;
        flood.emplace(std::max(level, metres[x + side * y]), x + side * y);
    };
    for (int along = 0; along < 2 * side; ++along) {
        meet(along / 2, along % 2 * (side - 1), -1e9);
        meet(along % 2 * (side - 1), along / 2, -1e9);
    }
    while (!flood.empty()) {
        const auto [level, at] = flood.top();
        flood.pop();
        for (int near = 0; near < 9; ++near)
            meet(at % side + near % 3 - 1, at / side + near / 3 - 1, level);
    }
    return double(drowned) / double(metres.size());
}

} // namespace

class TectonicTest : public QObject {
    Q_OBJECT

    const Terrain m_terrain{planetOptions(PlanetPreset::Tectonic)};
    const Geography& m_geography = dynamic_cast<const TectonicLand&>(m_terrain.land()).rivers().geography;

private slots:
    void theLandIsTheSameOnEveryInstructionSet()
    {
        const auto patchesNear = [&](const glm::dvec3& direction) {
            std::vector<TerrainPatch> patches;
            for (const int level : {1, 9, 18}) {
                const GridCell cell = facePointOf(direction).cellOf(1 << level);
                const TerrainTile tile{cell.face, std::int64_t{patchCells} << level, cell.x, cell.y};
                patches.push_back(finishPatch(m_terrain, draftPatch(m_terrain, tile, 1), Finish::Full));
            }
            return patches;
        };
        const auto isSame = [](const TerrainPatch& a, const TerrainPatch& b) {
            return std::ranges::equal(a.vertices, b.vertices, {}, &PatchVertex::remainder, &PatchVertex::remainder) &&
                   a.texels == b.texels && a.horizons == b.horizons;
        };
        const auto mostOf = [&](float Region::*member) {
            const auto most = std::ranges::max_element(
                m_geography.regions, {}, [&](const Region& region) { return region.height > 0 ? region.*member : 0; });
            return m_geography.grid.centreOf(std::size_t(most - m_geography.regions.begin()));
        };
        for (const glm::dvec3& place : {highestPlaceOf(m_geography), mostOf(&Region::mesas), mostOf(&Region::dunes)}) {
            const std::vector<TerrainPatch> expected = patchesNear(place);
            for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
                hwy::SetSupportedTargetsForTest(left);
                const bool agrees = std::ranges::equal(patchesNear(place), expected, isSame);
                hwy::SetSupportedTargetsForTest(0);
                QVERIFY2(agrees, hwy::TargetName(left & -left));
            }
        }
    }

    void mountainsHaveNoHollows()
    {
        constexpr int side = 200;
        constexpr double step = 500 / 6.371e6;
        const glm::dmat3 frame = frameAt(placeOf(highestPlaceOf(m_geography)));
        const TileSamples samples(m_terrain, {side, side}, step, {}, [&](int x, int y) {
            return glm::normalize(frame * glm::dvec3((x - 0.5 * side) * step, 1, (y - 0.5 * side) * step));
        });
        std::vector<double> metres(std::size_t{side} * side);
        for (int at = 0; at < side * side; ++at)
            metres[at] = samples.ground(at % side, at / side).height * reliefMetres;
        VERIFY_BELOW(1500, std::ranges::max(metres) - std::ranges::min(metres));
        VERIFY_BELOW(shareInHollows(metres, side), 0.03);
    }

    void aPointHasOneHeightInAnyCompanyAndTheLandHasNoSteps()
    {
        const glm::dvec3 start = highestPlaceOf(m_geography);
        const glm::dvec3 ahead = bearingAt(placeOf(start), 60);
        std::vector<glm::dvec3> line(40'000);
        for (std::size_t at = 0; at < line.size(); ++at)
            line[at] = glm::normalize(start + ahead * (double(at) / 6.371e6));
        std::vector<Ground> ground(line.size());
        m_terrain.sample(line, ground);
        for (std::size_t at = 1; at < line.size(); ++at)
            VERIFY_BELOW(std::abs(ground[at].height - ground[at - 1].height) * reliefMetres, 5);
        for (std::size_t at = 0; at < line.size(); at += 97)
            QVERIFY(groundAt(m_terrain, line[at]).height == ground[at].height);
    }

    void theOceanHasItsShare()
    {
        const std::vector<glm::dvec3> directions = evenDirections(12'000);
        std::vector<Ground> ground(directions.size());
        for (const glm::dvec2 wanted : {glm::dvec2(0.85, 0.0014), {0.3, 0.02}, {0.9, 0.08}}) {
            Terrain(tectonicWith([&](auto& options) {
                options.ocean = wanted.x, options.relief = wanted.y, options.seed = 5;
            })).sample(directions, ground);
            const auto sea = std::ranges::count_if(ground, [](const Ground& there) { return there.height < 0; });
            VERIFY_NEAR(double(sea) / double(ground.size()), wanted.x, 0.01);
        }
        Terrain(tectonicWith([](auto& options) {
            options.ocean = 1, options.relief = 0.01;
        })).sample(directions, ground);
        VERIFY_BELOW(std::ranges::max(ground, {}, &Ground::height).height, 0);
    }

    void anUprightPaletteIsReadByRows()
    {
        const RgbaImage strip = planetPalette(PaletteName::Rust);
        const Palette upright = paletteOf(tectonicWith([&](auto& options) {
            options.palette = generateImage<glm::u8vec4>({3, 30}, [&](const glm::ivec2& pixel) {
                return strip.at({pixel.y / 3, 0});
            });
        }));
        QVERIFY(upright.meadow == glm::vec3(strip.at({5, 0})) / 255.0F);
        QVERIFY(upright.snow == glm::vec3(strip.at({9, 0})) / 255.0F);
    }

    void theShelfHasNoCliffsAndKeepsItsDepthFromAfar()
    {
        std::vector<glm::dvec3> line(20'000);
        for (std::size_t at = 0; at < line.size(); ++at)
            line[at] = directionOf({-51.4, -103.4 + 5e-5 * double(at)});
        std::vector<Ground> ground(line.size());
        m_terrain.sample(line, ground);
        for (std::size_t at = 1; at < line.size(); ++at) {
            VERIFY_BELOW(std::abs(ground[at].height - ground[at - 1].height) * reliefMetres, 5);
            if (at % 500 == 0)
                VERIFY_NEAR(groundAt(m_terrain, line[at], 300).height, ground[at].height, 1000 / reliefMetres);
        }
    }

    void rainDoesNotFreezeTheTropicalSea()
    {
        const Terrain terrain(tectonicWith([](auto& options) { options.relief = 0.03, options.rainfall = 3; }));
        QVERIFY(paint(terrain, directionOf({0, 0}), {.height = -0.3, .moisture = 9}, 0, 1e-6).isWater());
    }

    void aDesignThatCannotApplyIsReported()
    {
        for (const PlanetPreset preset : {PlanetPreset::Terran, PlanetPreset::Moon}) {
            PlanetOptions options = planetOptions(preset);
            QVERIFY(PlanetSurface(options).warnings().empty());
            options.ocean = 0.2;
            options.rainfall = 2;
            QCOMPARE(PlanetSurface(options).warnings().size(), preset == PlanetPreset::Moon ? 2U : 1U);
        }
    }

    void climateAndPaletteColourTheGround()
    {
        const auto colorWith = [](const std::function<void(PlanetOptions&)>& change) {
            PlanetOptions options = tectonicWith(change);
            options.relief = 0.03; // for a small grid
            return paint(Terrain(options), directionOf({20, 0}), {.height = 0.02, .moisture = 1}, 0, 1e-6).land;
        };
        const glm::vec3 usual = colorWith([](auto&) {});
        VERIFY_BELOW(usual.r, usual.g);
        VERIFY_BELOW(0.9, colorWith([](auto& options) { options.temperature = -30; }).r);
        const glm::vec3 rust = colorWith([](auto& options) { options.palette = planetPalette(PaletteName::Rust); });
        VERIFY_BELOW(rust.g, rust.r);
    }

    void coarsePatchesMeetAndStartFromTheirParents()
    {
        const PlanetSurface surface(planetOptions(PlanetPreset::Tectonic));
        const glm::dvec2 place = placeOf(highestPlaceOf(m_geography));
        const PlanetCamera camera = surface.cameraAt({place.x, place.y, 60'000, 45, 60});
        PlanetStream stream(surface, {.textureDensity = 1});
        for (bool settled = false; !settled;) {
            settled = stream.update(camera, 0.5F);
            for (PlacedPatch placed : stream.patches()) {
                if (!placed.parent)
                    continue;
                placed.morph = 0;
                const glm::ivec2 corner = glm::ivec2(placed.patch->tile.x % 2, placed.patch->tile.y % 2) * 16;
                const PlacedPatch parent{placed.parent};
                VERIFY_NEAR(placed.position(6 + 10 * patchSide),
                            parent.position(corner.x + 3 + (corner.y + 5) * patchSide), 0.01);
            }
        }
        int deepest = 0;
        for (const PlacedPatch& placed : stream.patches()) {
            deepest = std::max(deepest, placed.patch->tile.level());
            // On the true surface, patches of any two levels meet.
            const glm::dvec3 onBorder = placed.position(8 * patchSide);
            VERIFY_NEAR(glm::length(onBorder), surface.radiusAt(glm::normalize(onBorder)), 0.05);
        }
        VERIFY_BELOW(6, deepest);
    }

    void theTourEndsBesideARiverUnderMountains()
    {
        const PlanetSurface surface(planetOptions(PlanetPreset::Tectonic));
        const ScenicSpot spot = surface.findScenicSpot();
        const Ground here = groundAt(m_terrain, directionOf(spot.place));
        VERIFY_BELOW(0, here.toWater);
        VERIFY_BELOW(here.toWater * 6.371e6, 10);
        double highest = 0;
        for (int step = 1; step < 40; ++step) {
            const glm::dvec3 ahead =
                directionOf(spot.place) + bearingAt(spot.place, spot.heading) * (step * 500 / 6.371e6);
            highest = std::max(highest, groundAt(m_terrain, glm::normalize(ahead)).height);
        }
        VERIFY_BELOW(1000, (highest - here.height) * reliefMetres);
    }
};

TESSERA_TEST(TectonicTest)
#include "tectonic_test.moc"
