#include "planet/tectonic/tectonic_land.h"
#include "support/check.h"
#include "support/tectonic_kit.h"

using namespace tessera;
using namespace tessera::planet;
using namespace tessera::test;

namespace {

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

} // namespace

class RiversTest : public QObject {
    Q_OBJECT

    const Terrain m_terrain{planetOptions(PlanetPreset::Tectonic)};
    const TectonicLand& m_land = dynamic_cast<const TectonicLand&>(m_terrain.land());
    const Geography& m_geography = m_land.rivers().geography;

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
        const glm::dmat3 frame = frameAt(placeOf(highestPlaceOf(m_geography)));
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
};

TESSERA_TEST(RiversTest)
#include "rivers_test.moc"
