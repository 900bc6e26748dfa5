#include "base/globe.h"
#include "planet/patches/patch.h"
#include "planet/tectonic/sketch.h"
#include "planet/tectonic/tectonic_land.h"
#include "planet/terrain/paint.h"
#include "support/check.h"

#include <tessera/planet_stream.h>

#include <hwy/targets.h>

#include <queue>

using namespace tessera;
using namespace tessera::planet;

namespace {

PlanetOptions tectonicWith(const std::function<void(PlanetOptions&)>& change)
{
    PlanetOptions options = planetOptions(PlanetPreset::Tectonic);
    change(options);
    return options;
}

std::vector<glm::dvec3> evenDirections(int count)
{
    std::vector<glm::dvec3> directions(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index)
        directions[index] = directionOf({glm::degrees(std::asin(2 * (index + 0.5) / count - 1)), 137.50776 * index});
    return directions;
}

Ground groundAt(const Terrain& terrain, const glm::dvec3& direction, double finest = HUGE_VAL)
{
    Ground ground;
    terrain.sample({&direction, 1}, {&ground, 1}, finest);
    return ground;
}

/// From a reach to the sea, or to where the course breaks off.
std::vector<Reach> courseFrom(const RiverNetwork& rivers, int level, const Reach& source)
{
    std::vector<Reach> course = {source};
    for (std::size_t known = 0; known < course.size() && course.back().bottom > 0; ++known) {
        const glm::vec3 end = course.back().to;
        const GridCell block = facePointOf(end).cellOf(rivers.blocksAcross(level));
        forEachCellFrom({block.face, block.x - 1, block.y - 1}, 3, rivers.blocksAcross(level),
                        [&](const GridCell& near) {
                            std::ranges::copy_if(rivers.reachesOf(level, near), std::back_inserter(course),
                                                 [&](const Reach& reach) { return reach.from == end; });
                        });
    }
    return course;
}

/// Those with water in the 3×3 blocks around one.
std::vector<Reach> riversAround(const RiverNetwork& rivers, int level, const GridCell& block)
{
    std::vector<Reach> wet;
    forEachCellFrom({block.face, block.x - 1, block.y - 1}, 3, rivers.blocksAcross(level), [&](const GridCell& cell) {
        std::ranges::copy_if(rivers.reachesOf(level, cell), std::back_inserter(wet), [](const Reach& reach) {
            return reach.channel() > 0 && reach.lake == 0 && reach.top > 0;
        });
    });
    return wet;
}

int crossingsAmong(std::span<const Reach> reaches)
{
    const auto straddles = [](const Reach& reach, const Reach& other) {
        const glm::dvec3 left = glm::cross(glm::dvec3(other.from), glm::dvec3(other.to));
        return glm::dot(left, glm::dvec3(reach.from)) * glm::dot(left, glm::dvec3(reach.to)) < 0;
    };
    int crossings = 0;
    for (std::size_t index = 0; index < reaches.size(); ++index) {
        const Reach& a = reaches[index];
        for (const Reach& b : reaches.first(index))
            crossings += a.to != b.to && a.to != b.from && a.from != b.to && straddles(a, b) && straddles(b, a) ? 1 : 0;
    }
    return crossings;
}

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
    const TectonicLand& m_land = dynamic_cast<const TectonicLand&>(m_terrain.land());
    const Geography& m_geography = m_land.rivers().geography;

    [[nodiscard]] glm::dvec3 highestPlace() const
    {
        const auto highest = std::ranges::max_element(m_geography.regions, {}, &Region::height);
        return m_geography.grid.centreOf(std::size_t(highest - m_geography.regions.begin()));
    }

    /// The highest wet reach near some places inland, half of which are on an edge of the cube.
    [[nodiscard]] std::vector<Reach> springsOf(int level) const
    {
        std::vector<Reach> springs;
        for (std::size_t cell = 0; cell < m_geography.grid.size(); cell += 2 * 2944 + 1) {
            for (const std::size_t near : {cell, cell - cell % std::size_t(m_geography.grid.side)}) {
                const RiverNode& node = m_geography.nodes[near];
                if (node.height < 100 || m_geography.regions[near].rain < 0.7F)
                    continue;
                const GridCell block = facePointOf(node.place).cellOf(m_land.rivers().blocksAcross(level));
                springs.push_back(std::ranges::max(m_land.rivers().reachesOf(level, block), {}, [](const Reach& reach) {
                    return reach.channel() > 0 ? reach.top : 0;
                }));
            }
        }
        return springs;
    }

private slots:
    void riversRunDownToTheSeaAtEveryLevel()
    {
        for (const int level : {0, 2, finestRiverLevel}) {
            const std::vector<Reach> springs = springsOf(level);
            VERIFY_BELOW(8, springs.size());
            int crossings = 0;
            for (const Reach& spring : springs) {
                const std::vector<Reach> course = courseFrom(m_land.rivers(), level, spring);
                VERIFY_AT_MOST(course.back().bottom, 0);
                for (std::size_t step = 1; step < course.size(); ++step) {
                    QVERIFY(course[step].from == course[step - 1].to);
                    QCOMPARE(course[step].top, course[step - 1].bottom);
                    VERIFY_AT_MOST(course[step].bottom, course[step].top + 1e-3F);
                    VERIFY_AT_MOST(course[step - 1].channel(), course[step].channel());
                    crossings += facePointOf(course[step].from).face != facePointOf(course[step].to).face ? 1 : 0;
                }
            }
            VERIFY_BELOW(0, crossings);
        }
    }

    void theLandHasWaterAllAlongARiverAndItNeverClimbs()
    {
        double climbed = 0;
        int points = 0;
        for (const Reach& spring : springsOf(finestRiverLevel)) {
            double before = HUGE_VAL;
            const std::vector<Reach> course = courseFrom(m_land.rivers(), finestRiverLevel, spring);
            for (const Reach& reach : std::span(course).first(std::min<std::size_t>(course.size(), 60))) {
                const Ground ground = groundAt(m_terrain, m_land.placeOnLand(reach.from));
                VERIFY_BELOW(ground.toWater, 0);
                climbed = std::max(climbed,
                                   ground.height * reliefMetres - std::exchange(before, ground.height * reliefMetres));
                ++points;
            }
        }
        VERIFY_BELOW(300, points);
        VERIFY_BELOW(climbed, 0.05);
    }

    void noRiverRunsAlongTheTopOfAWall()
    {
        const RiverNetwork& rivers = m_land.rivers();
        const glm::dmat3 frame = frameAt(placeOf(highestPlace()));
        int count = 0;
        int onWalls = 0;
        for (int step = 0; step < 100; ++step) {
            const glm::dvec2 away = 0.003 * glm::dvec2(glm::ivec2(step % 10, step / 10) - 5);
            const GridCell block =
                facePointOf(frame * glm::dvec3(away.x, 1, away.y)).cellOf(rivers.blocksAcross(finestRiverLevel));
            for (const Reach& reach : riversAround(rivers, finestRiverLevel, block)) {
                const glm::dvec3 middle = glm::normalize(glm::dvec3(reach.from) + glm::dvec3(reach.to));
                const glm::dvec3 aside = glm::normalize(glm::cross(middle, glm::dvec3(reach.to - reach.from))) *
                                         ((reach.channel() + 30) / 6.371e6);
                const std::array across = {middle - aside, middle, middle + aside};
                std::array<Ground, 3> ground{};
                sampleLand(rivers, {.gullies = m_land.detail().gullies}, across, ground, HUGE_VAL);
                const double drop = (ground[1].height - std::max(ground[0].height, ground[2].height)) * reliefMetres;
                const double slope = (reach.top - reach.bottom) / (glm::distance(reach.from, reach.to) * 6.371e6);
                onWalls += drop / 30 > 0.15 + 1.2 * slope ? 1 : 0;
                ++count;
            }
        }
        VERIFY_BELOW(1000, count);
        QCOMPARE(onWalls, 0);
    }

    void aRiverKeepsItsBedWhereItPassesALake()
    {
        const RiverNetwork& rivers = m_land.rivers();
        const auto found = rivers.reachesOf(
            finestRiverLevel,
            facePointOf(directionOf({5.21778, 49.32893})).cellOf(rivers.blocksAcross(finestRiverLevel)));
        std::vector<Reach> reaches;
        std::ranges::copy_if(found, std::back_inserter(reaches),
                             [](const Reach& reach) { return reach.channel() > 0 && reach.lake == 0; });
        VERIFY_BELOW(2, reaches.size());
        for (const Reach& reach : reaches)
            VERIFY_NEAR(groundAt(m_terrain, m_land.placeOnLand(reach.from)).height * reliefMetres, double(reach.top),
                        0.5);
    }

    void riversThatRunSideBySideDoNotCross()
    {
        const RiverNetwork& rivers = m_land.rivers();
        const auto around = [&](int level, const glm::dvec3& direction) {
            return riversAround(rivers, level, facePointOf(direction).cellOf(rivers.blocksAcross(level)));
        };
        for (const glm::dvec2 place : {glm::dvec2(-33.367, -99.775), {11.043, 38.326}, {6.943, 177.116}}) {
            const std::vector<Reach> wet = around(finestRiverLevel, directionOf(place));
            VERIFY_BELOW(10, wet.size());
            QCOMPARE(crossingsAmong(wet), 0);
        }
        // Blocks that know nothing of each other's tributaries give over one crossing in 1,000.
        for (const int level : {1, finestRiverLevel}) {
            double reaches = 0;
            int crossings = 0;
            for (const glm::dvec3& direction : evenDirections(1500)) {
                const std::vector<Reach> wet = around(level, direction);
                reaches += double(wet.size());
                crossings += crossingsAmong(wet);
            }
            VERIFY_BELOW(20'000, reaches);
            VERIFY_BELOW(crossings / reaches, 2e-4);
        }
    }

    void aRiverThatFallsIntoAGorgeOrAnInletDoesNotClimbOut()
    {
        const RiverNetwork& rivers = m_land.rivers();
        for (const glm::dvec2 place : {glm::dvec2(29.32203, 177.59661), {-9.44911, -89.38209}}) {
            double ofBeds = 0;
            double ofWater = 0;
            const GridCell block = facePointOf(directionOf(place)).cellOf(rivers.blocksAcross(finestRiverLevel));
            for (const Reach& reach : riversAround(rivers, finestRiverLevel, block)) {
                std::array<glm::dvec3, 40> course{};
                std::array<Ground, course.size()> ground{};
                for (std::size_t at = 0; at < course.size(); ++at)
                    course[at] =
                        glm::normalize(glm::mix(glm::dvec3(reach.from), glm::dvec3(reach.to), double(at) / 40));
                // With no detail, the channels lie where the network has them.
                sampleLand(rivers, {}, course, ground, HUGE_VAL);
                for (std::size_t at = 1; at < course.size(); ++at) {
                    const double climb = (ground[at].height - std::max(ground[at - 1].height, 0.0)) * reliefMetres;
                    ofBeds = std::max(ofBeds, climb);
                    ofWater = std::max(ofWater, ground[at].toWater < 0 && ground[at - 1].toWater < 0 ? climb : 0);
                }
            }
            VERIFY_BELOW(1, ofBeds);
            VERIFY_BELOW(ofWater, 0.05);
        }
    }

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
        for (const glm::dvec3& place : {highestPlace(), mostOf(&Region::mesas), mostOf(&Region::dunes)}) {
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
        const glm::dmat3 frame = frameAt(placeOf(highestPlace()));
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
        const glm::dvec3 start = highestPlace();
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

    void aSketchPlacesLandAndMountainsWhoseLeeIsDry()
    {
        // A continent from 60° west to 60° east, with a range along longitude 0.
        const Terrain terrain(tectonicWith([](auto& options) {
            options.sketch = generateImage<glm::u8vec4>({360, 180}, [](const glm::ivec2& pixel) {
                const int off = std::abs(pixel.x - 180);
                return off > 60 || std::abs(pixel.y - 90) > 70 ? glm::u8vec4(40, 90, 220, 255)
                       : off < 4                               ? glm::u8vec4(130, 80, 30, 255)
                                                               : glm::u8vec4(60, 170, 60, 255);
            });
        }));
        const auto mean = [&](double longitude, auto Ground::*member) {
            double sum = 0;
            for (int latitude = 42; latitude < 54; ++latitude)
                sum += double(groundAt(terrain, directionOf({latitude, longitude}), 300).*member) / 12;
            return sum;
        };
        VERIFY_BELOW(mean(100, &Ground::height), 0);
        VERIFY_BELOW(0, mean(35, &Ground::height));
        VERIFY_BELOW(1.5 * mean(35, &Ground::height), mean(0, &Ground::height));
        // The wind there is from the west.
        VERIFY_BELOW(1.5 * mean(9, &Ground::moisture), mean(-9, &Ground::moisture));
    }

    void sketchesAreReadAsTheyWereMeant()
    {
        const std::pair<glm::u8vec4, glm::u8vec4> seasAndLands[] = {{{212, 230, 234, 255}, {60, 170, 60, 255}},
                                                                    {{255, 255, 255, 255}, {60, 170, 60, 255}},
                                                                    {{64, 64, 64, 255}, {150, 150, 150, 255}},
                                                                    {{0, 0, 0, 0}, {0, 0, 0, 255}},
                                                                    {{0, 0, 0, 255}, {255, 255, 255, 255}}};
        for (const auto& colors : seasAndLands) {
            const RgbaImage image = generateImage<glm::u8vec4>(
                {16, 8}, [&](const glm::ivec2& pixel) { return pixel.x / 4 == 2 ? colors.second : colors.first; });
            VERIFY_NEAR(Sketch(image, CubeGrid{16}).ocean, 0.75, 0.02);
        }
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
        const glm::dvec2 place = placeOf(highestPlace());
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
