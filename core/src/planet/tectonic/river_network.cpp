#include "planet/tectonic/river_network.h"

#include "planet/tectonic/dice.h"
#include "planet/tectonic/obstacles.h"
#include "planet/tectonic/tributaries.h"
#include "planet/terrain/ease.h"

#include <atomic>

namespace tessera::planet {
namespace {

/// In cells. A reach is cut until it is this short, so that it stays near the block that holds it.
constexpr float longestReach = 0.62F;

std::uint64_t nextIdentity()
{
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

/// Makes the reaches of one block.
class BlockMaker {
public:
    BlockMaker(const RiverNetwork& network, int level, const GridCell& block, std::vector<Reach>& made)
        : m_network(network), m_block(network, level, block), m_made(made)
    {
    }

    void make()
    {
        m_made.clear();
        if (m_block.level == 0) {
            makeLargeRivers();
            return;
        }
        thread_local std::array<Scratch, finestRiverLevel> storage;
        Scratch& scratch = storage[std::size_t(m_block.level - 1)];
        std::vector<const Reach*>& all = scratch.all;
        all.clear();
        forEachCellFrom({m_block.place.face, (m_block.place.x - 1) >> 1, (m_block.place.y - 1) >> 1}, 2,
                        m_block.across / 2, [&](const GridCell& parent) {
                            for (const Reach& reach : m_network.reachesOf(m_block.level - 1, parent))
                                all.push_back(&reach);
                        });
        growTributaries(m_block, all, scratch.grown);
        scratch.own.clear();
        std::ranges::copy_if(all, std::back_inserter(scratch.own),
                             [&](const Reach* reach) { return reach->heir == m_block.place; });
        for (const Reach& tributary : scratch.grown.own) {
            scratch.own.push_back(&tributary);
            all.push_back(&tributary);
        }
        for (const Reach& rival : scratch.grown.rivals)
            all.push_back(&rival);
        bend(scratch.own, all);
    }

private:
    /// Kept from one block to the next, to spare the allocations.
    struct Scratch {
        /// The reaches in and around the block, and those of them that it carries on.
        std::vector<const Reach*> all;
        std::vector<const Reach*> own;
        Tributaries grown;
    };

    void makeLargeRivers()
    {
        std::vector<Reach> around;
        around.reserve(36);
        forEachCellFrom({m_block.place.face, 2 * m_block.place.x - 2, 2 * m_block.place.y - 2}, 6, 2 * m_block.across,
                        [&](const GridCell& cell) { around.push_back(largeRiverOf(cell)); });
        std::vector<const Reach*> others;
        others.reserve(around.size());
        std::vector<const Reach*> own;
        for (const Reach& reach : around) {
            others.push_back(&reach);
            if (reach.heir == m_block.place)
                own.push_back(&reach);
        }
        bend(own, others);
    }

    void bend(std::span<const Reach* const> own, std::span<const Reach* const> all)
    {
        m_obstacles.reset(all, own, m_block.metresPerRadian);
        for (const Reach* reach : own)
            add(*reach, reach->from);
    }

    [[nodiscard]] Reach largeRiverOf(const GridCell& cell) const
    {
        const std::uint32_t index = m_block.geography.grid.indexOf(cell);
        const RiverNode& node = m_block.geography.nodes[index];
        const RiverNode& below = m_block.geography.nodes[node.receiver];
        Dice dice{m_block.geography.seed, index, 1};
        Reach reach{node.place, below.place, node.height, below.height,       0.4F * dice.either(),
                    0,          node.flow,   node.flow,   floorFor(node.flow)};
        reach.heir = {cell.face, cell.x / 2, cell.y / 2};
        if (node.isLake && below.isLake)
            reach.lake = m_block.cellWidth * (0.6F + 0.3F * dice.roll());
        return reach;
    }

    /// Cuts a reach in two, again and again, along a Hermite curve that chance bends. It is part of the one that
    /// starts at `source`.
    void add(const Reach& reach, const glm::vec3& source)
    {
        const glm::vec3 chord = reach.to - reach.from;
        const float length = glm::length(chord) * m_block.metresPerRadian;
        if (length <= longestReach * m_block.cellWidth) {
            Reach& kept = m_made.emplace_back(reach);
            if (m_block.level < finestRiverLevel)
                kept.heir = heirOf(reach.from + chord / 2.0F);
            return;
        }
        Dice dice{mixFloat(mixFloat(mixFloat(mixFloat(0, reach.from.x), reach.from.y), reach.from.z), length)};
        // A river meanders where its valley has room, but cannot turn within a few of its own widths.
        const float freedom = (reach.isLast ? 0.5F : 1) * ease(4.0F, 14.0F, length / std::max(reach.channel(), 1.0F));
        const float wander = freedom * (0.13F + 0.17F * ease(4.0F, 1.5F, length / (reach.floor + 1)));
        float aside = std::clamp((reach.turnAtTop - reach.turnAtBottom) / 8 + wander * dice.either(), -0.33F, 0.33F);
        const auto middle = [&] {
            return glm::normalize(reach.from + chord / 2.0F + glm::cross(reach.from, chord) * aside);
        };
        // With no room on its side, it bends half as far the other way.
        for (int tries = 0; tries < 4 && !m_obstacles.allowBend(reach, middle(), source); ++tries)
            aside *= tries < 3 ? -0.5F : 0;
        const float turn = -(reach.turnAtTop + reach.turnAtBottom) / 4 + 2 * wander * dice.either();
        const float bend = 2 * aside * (1 - aside * aside); // nearly the arctangent

        Reach upper = reach;
        Reach lower = reach;
        upper.to = lower.from = middle();
        // A tributary steepens towards its spring.
        const float sag = 0.22F * (1 - reach.flowAtTop / (reach.flowAtBottom + 1e-9F));
        upper.bottom = lower.top = glm::mix(reach.bottom, reach.top, 0.5F - sag);
        upper.flowAtBottom = lower.flowAtTop = (reach.flowAtTop + reach.flowAtBottom) / 2;
        upper.isLast = false;
        upper.turnAtTop -= bend;
        upper.turnAtBottom = turn - bend;
        lower.turnAtTop = turn + bend;
        lower.turnAtBottom += bend;
        upper.floor *= 0.9F + 0.2F * dice.either();
        lower.floor *= 1.05F + 0.2F * dice.either();
        add(upper, source);
        add(lower, source);
    }

    /// The block of the next level that a point lies in, or the nearest to it of those that look at this block.
    [[nodiscard]] GridCell heirOf(const glm::vec3& point) const
    {
        const GridCell first{m_block.place.face, 2 * m_block.place.x - 1, 2 * m_block.place.y - 1};
        const GridCell own = facePointOf(point).cellOf(2 * m_block.across);
        if (own.face == first.face)
            return {own.face, std::clamp(own.x, first.x, first.x + 3), std::clamp(own.y, first.y, first.y + 3)};
        GridCell nearest;
        double least = HUGE_VAL;
        forEachCellFrom(first, 4, 2 * m_block.across, [&](const GridCell& block) {
            const double distance = glm::distance(directionAt(pointIn(block, 2 * m_block.across)), glm::dvec3(point));
            nearest = distance < least ? block : nearest;
            least = std::min(least, distance);
        });
        return nearest;
    }

    const RiverNetwork& m_network;
    RiverBlock m_block;
    std::vector<Reach>& m_made;
    /// It is filled only once the blocks above are made, so all of a thread's makers share it.
    Obstacles& m_obstacles = []() -> Obstacles& {
        thread_local Obstacles obstacles;
        return obstacles;
    }();
};

} // namespace

RiverNetwork::RiverNetwork(const PlanetOptions& options) : geography(options), identity(nextIdentity()) {}

std::span<const Reach> RiverNetwork::reachesOf(int level, const GridCell& block) const
{
    struct Entry {
        std::uint64_t network = 0;
        GridCell block;
        std::vector<Reach> reaches;
    };
    // Each level and each axis has places of its own, so making a block drops none that it is made from.
    constexpr int places = 32 * 16;
    thread_local std::vector<Entry> cache(std::size_t{3} * places * (finestRiverLevel + 1));
    const int place = (3 * level + block.face / 2) * places + block.x % 32 + 32 * (block.y % 16);
    Entry& entry = cache[std::size_t(place)];
    if (entry.network != identity || entry.block != block) {
        entry.network = 0;
        BlockMaker(*this, level, block, entry.reaches).make();
        entry.network = identity;
        entry.block = block;
    }
    return entry.reaches;
}

} // namespace tessera::planet
