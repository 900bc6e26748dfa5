#include "base/globe.h"
#include "mesh/grouping.h"
#include "planet/patches/quadtree.h"
#include "planet/scenic_spot.h"
#include "support/check.h"
#include "support/flights.h"

#include <set>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/closest_point.hpp>

using namespace tessera;
using namespace tessera::planet;
using namespace tessera::test;

namespace {

using Leaves = std::vector<PlacedPatch>;

/// V − E + F after joining vertices of identical bits, or 0 if an edge is open, shared by three or wound wrongly.
/// Inside a patch that depends on its stitch alone, so only borders are joined.
std::ptrdiff_t eulerIfClosed(const Leaves& leaves)
{
    struct Outline {
        std::vector<std::pair<int, int>> edges;
        std::ptrdiff_t euler = 0;
    };
    static const auto outlines = [] {
        std::array<Outline, 16> made;
        for (int stitch = 0; stitch < 16; ++stitch) {
            std::multiset<std::pair<int, int>> sides;
            std::set<int> vertices;
            for (const glm::u16vec3& triangle : patchTriangles(stitch)) {
                for (int k = 0; k < 3; ++k)
                    vertices.insert(sides.emplace(triangle[k], triangle[(k + 1) % 3])->first);
            }
            for (const auto& side : sides) {
                if (sides.count({side.second, side.first}) != 1)
                    made[stitch].edges.push_back(side);
            }
            const std::ptrdiff_t border = std::ssize(made[stitch].edges);
            made[stitch].euler =
                std::ssize(vertices) - border - (std::ssize(sides) - border) / 2 + std::ssize(sides) / 3;
        }
        return made;
    }();
    std::vector<glm::dvec3> ends;
    std::ptrdiff_t euler = 0;
    for (const PlacedPatch& leaf : leaves) {
        euler += outlines[leaf.stitch].euler;
        for (const auto& [from, to] : outlines[leaf.stitch].edges)
            ends.insert(ends.end(), {leaf.position(from), leaf.position(to)});
    }
    const auto bitsOf = [](double value) { return std::bit_cast<std::uint64_t>(value + 0.0); };
    const Groups points = groupEqual(
        ends.size(),
        [&](std::size_t k) {
            return mixHash(mixHash(mixHash(0, bitsOf(ends[k].x) >> 8), bitsOf(ends[k].y) >> 8), bitsOf(ends[k].z) >> 8);
        },
        [&](std::size_t a, std::size_t b) { return ends[a] == ends[b]; });
    const auto edgeFrom = [&](std::size_t k) { return std::uint64_t{points.groupOf[k]} << 32 | points.groupOf[k ^ 1]; };
    const Groups sides = groupEqual(
        ends.size(), [&](std::size_t k) { return mixHash(0, edgeFrom(k)); },
        [&](std::size_t a, std::size_t b) { return edgeFrom(a) == edgeFrom(b); });
    std::vector<glm::ivec2> uses(sides.first.size(), glm::ivec2(0));
    for (std::size_t k = 0; k < ends.size(); ++k)
        ++uses[sides.groupOf[k]][int(k % 2)];
    return std::ranges::count(uses, glm::ivec2(1)) == std::ssize(uses)
               ? euler + std::ssize(points.first) - std::ssize(ends) / 4
               : 0;
}

bool isBalanced(const Leaves& leaves)
{
    std::set<TerrainTile> tiles;
    for (const PlacedPatch& leaf : leaves)
        tiles.insert(leaf.patch->tile);
    // Where a leaf has a coarser neighbour, that is one level up.
    return std::ranges::all_of(leaves, [&](const PlacedPatch& leaf) {
        for (int edge = 0; edge < 4; ++edge) {
            const TerrainTile next = neighbourOf(leaf.patch->tile, edge);
            if (tiles.contains({next.face, next.resolution / 2, next.x / 2, next.y / 2}) !=
                bool(leaf.stitch >> edge & 1))
                return false;
        }
        return true;
    });
}

/// From a point near that place of a patch's grid to the triangles there, in metres.
double distanceToPatch(const PlacedPatch& leaf, const glm::dvec2& grid, const glm::dvec3& point)
{
    double nearest = HUGE_VAL;
    const glm::ivec2 low = glm::ceil(grid - 2.0);
    const glm::ivec2 high = glm::floor(grid + 2.0);
    const int first = low.x + patchSide * low.y;
    const int last = high.x + patchSide * high.y;
    for (const glm::u16vec3& triangle : patchTriangles(leaf.stitch)) {
        if (triangle.x < first || triangle.x > last || triangle.x % patchSide < low.x ||
            triangle.x % patchSide > high.x)
            continue;
        const glm::dvec3 at[] = {leaf.position(triangle.x), leaf.position(triangle.y), leaf.position(triangle.z)};
        const glm::dvec3 normal = glm::normalize(glm::cross(at[1] - at[0], at[2] - at[0]));
        bool inside = true;
        for (int k = 0; k < 3; ++k) {
            inside = inside && glm::dot(glm::cross(at[(k + 1) % 3] - at[k], point - at[k]), normal) >= 0;
            nearest = std::min(nearest, glm::distance(point, glm::closestPointOnLine(point, at[k], at[(k + 1) % 3])));
        }
        nearest = inside ? std::min(nearest, std::abs(glm::dot(point - at[0], normal))) : nearest;
    }
    return nearest;
}

/// The most that a new leaf's vertices lie off its parent as that was drawn a frame ago, in pixels.
double largestPop(const Leaves& before, const Leaves& after, const PlanetCamera& camera)
{
    std::map<TerrainTile, const PlacedPatch*> old;
    for (const PlacedPatch& leaf : before)
        old[leaf.patch->tile] = &leaf;
    double largest = 0;
    for (const PlacedPatch& leaf : after) {
        const TerrainTile& tile = leaf.patch->tile;
        const auto parent = old.find({tile.face, tile.resolution / 2, tile.x / 2, tile.y / 2});

        for (int vertex = 70; parent != old.end() && vertex < 1000; vertex += 101) {
            const glm::dvec2 grid(vertex % patchSide, vertex / patchSide);
            const double moved = distanceToPatch(
                *parent->second, (grid + glm::dvec2(tile.x % 2, tile.y % 2) * 32.0) / 2.0, leaf.position(vertex));
            largest =
                std::max(largest, moved * camera.pixelsPerRadian / glm::distance(leaf.position(vertex), camera.eye));
        }
    }
    return largest;
}

} // namespace

class QuadtreeTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Terrain> m_earth = std::make_shared<const Terrain>(PlanetOptions());
    ShuffledTasks m_tasks;

    [[nodiscard]] PlanetCamera cameraOver(const glm::dvec3& over, int pixels) const
    {
        return cameraAt(*m_earth, {over.x, over.y, over.z, 45, pixels});
    }

    bool step(Quadtree& tree, const PlanetCamera& camera)
    {
        m_tasks.runSome();
        return tree.update(camera, 0.37F, [&](std::function<void()> task) { m_tasks.post(std::move(task)); });
    }

private slots:
    void neighboursWrapOverEveryEdgeOfTheCube()
    {
        for (int index = 0; index < 6 * 16 * 4; ++index) {
            const TerrainTile tile{index / 64, 4 * patchCells, index / 4 % 4, index / 16 % 4};
            const TerrainTile next = neighbourOf(tile, index % 4);
            const auto centre = [](const TerrainTile& t) {
                return onCube(t.face, double(t.x) - 1.5, double(t.y) - 1.5, 2.0);
            };
            VERIFY_NEAR(glm::distance(centre(tile), centre(next)), next.face == tile.face ? 1 : std::sqrt(0.5), 1e-12);
            QVERIFY(neighbourOf(next, 0) == tile || neighbourOf(next, 1) == tile || neighbourOf(next, 2) == tile ||
                    neighbourOf(next, 3) == tile);
        }
    }

    void meshIsClosedAndBalancedAndNothingPopsInFlight_data() { addFlightRows(); }

    void meshIsClosedAndBalancedAndNothingPopsInFlight()
    {
        QFETCH(glm::dvec2, place);
        Quadtree tree(m_earth, {.textureDensity = 1});
        Leaves before = tree.leaves();
        int deepest = 0;
        int morphing = 0;
        for (int frame = 0; frame <= 300; ++frame) {
            const PlanetCamera camera = cameraOver(flightOver(place, frame / 300.0, 6371e3, 2), 200);
            step(tree, camera);
            const Leaves leaves = tree.leaves();
            QCOMPARE(eulerIfClosed(leaves), 2);
            QVERIFY(isBalanced(leaves));
            VERIFY_BELOW(largestPop(before, leaves, camera), 0.01);
            for (const PlacedPatch& leaf : leaves) {
                deepest = std::max(deepest, leaf.patch->tile.level());
                morphing += leaf.morph > 0 && leaf.morph < 1;
            }
            before = leaves;
        }
        VERIFY_BELOW(19, deepest);
        VERIFY_BELOW(1000, morphing);

        for (int frame = 0; frame < 40; ++frame)
            step(tree, cameraOver({place, 1e5}, 200));
        before = tree.leaves();
        for (PlacedPatch& leaf : before)
            leaf.stitch = 0;
        QCOMPARE(eulerIfClosed(before), 0);
    }

    void settledMeshIsWithinTheErrorAndStaysStill_data()
    {
        addFlightRows();
        QTest::newRow("mountains") << findScenicSpot(*m_earth, {}).place;
    }

    void settledMeshIsWithinTheErrorAndStaysStill()
    {
        QFETCH(glm::dvec2, place);
        Quadtree tree(m_earth, {.textureDensity = 1});
        std::mt19937 engine(3);
        glm::dvec2 worst(0);
        for (const double altitude : {1e7, 1e4, 2.0}) {
            const PlanetCamera camera = cameraOver({place, altitude}, 240);
            tree.settle(camera, {});
            const std::uint64_t changes = tree.changes();
            QVERIFY(step(tree, camera) && step(tree, camera) && tree.changes() == changes);
            for (const PlacedPatch& leaf : tree.leaves()) {
                const TerrainTile& tile = leaf.patch->tile;
                std::vector<glm::dvec2> grids(64);
                std::vector<glm::dvec3> directions;
                for (glm::dvec2& grid : grids) {
                    grid = glm::dvec2{engine() % 3200, engine() % 3200} / 100.0;
                    const glm::dvec2 onFace =
                        (glm::dvec2(tile.x, tile.y) * 32.0 + grid) * 2.0 / double(tile.resolution) - 1.0;
                    directions.push_back(
                        glm::normalize(onCube(tile.face, equalAngle(onFace.x), equalAngle(onFace.y), 1.0)));
                }
                std::vector<Ground> ground(grids.size());
                m_earth->sample(directions, ground);
                for (std::size_t k = 0; k < grids.size(); ++k) {
                    const glm::dvec3 truth = directions[k] * m_earth->radiusOf(ground[k].height);
                    const int corner = int(grids[k].x) + patchSide * int(grids[k].y);
                    const glm::dvec2 units(
                        distanceToPatch(leaf, grids[k], truth),
                        glm::distance(leaf.position(corner), leaf.position(corner + (k % 2 ? 1 : patchSide))));
                    worst = glm::max(worst, units * camera.pixelsPerRadian / glm::distance(truth, camera.eye));
                }
            }
        }
        qInfo("largest error %.2f px, widest cell %.1f px", worst.x, worst.y);
        VERIFY_BELOW(worst.x, 1);
        VERIFY_BELOW(worst.y, 16);
    }

    void capHoldsOnALongFlightAndRelaxesTheError()
    {
        constexpr std::size_t cap = 12 << 20;
        Quadtree tree(m_earth, {cap, 1});
        PlanetCamera camera;
        for (int frame = 0; frame < 450; ++frame) {
            camera = cameraOver(flightOver({20, frame / 100 * 70}, frame % 100 / 100.0, 6371e3, 300), 400);
            step(tree, camera);
            VERIFY_AT_MOST(tree.bytes(), cap);
        }
        for (int frame = 0; !step(tree, camera); ++frame)
            QVERIFY(frame < 2000);
        VERIFY_BELOW(1.5, tree.relaxation());
        QCOMPARE(eulerIfClosed(tree.leaves()), 2);
        std::size_t drawn = 0;
        for (const PlacedPatch& leaf : tree.leaves())
            drawn += bytesOf(*leaf.patch);
        VERIFY_BELOW(drawn, tree.bytes());
        tree.settle(cameraOver({0, 0, 2e7}, 400), {});
        QCOMPARE(tree.relaxation(), 1.0);
    }
};

TESSERA_TEST(QuadtreeTest)
#include "quadtree_test.moc"
