#include "planet/tectonic/river_network.h"

#include "planet/tectonic/dice.h"
#include "planet/tectonic/obstacles.h"
#include "planet/terrain/ease.h"

#include <atomic>
#include <optional>

namespace tessera::planet {
namespace {

/// Of the tributaries of each level, in land of steepness 1. Slope falls about as the square root of the drained area.
constexpr std::array<float, finestRiverLevel + 1> tributarySlopes = {0, 0.022F, 0.075F, 0.24F, 0.45F};

/// In cells. A reach is cut until it is this short, so that it stays near the block that holds it.
constexpr float longestReach = 0.62F;
constexpr float longestTributary = 1.9F;

std::uint64_t nextIdentity()
{
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

float floorFor(float flow)
{
    return std::min(17 * std::sqrt(flow), 5000.0F);
}

/// Whether the way between two points crosses a reach that does not end at the second.
bool crosses(const glm::vec3& start, const glm::vec3& end, const Reach& reach)
{
    const glm::vec3 left = glm::cross(end, start - end);
    if (glm::dot(left, reach.from - end) * glm::dot(left, reach.to - end) >= 0)
        return false;
    const glm::vec3 beside = glm::cross(end, reach.to - reach.from);
    return glm::dot(beside, start - reach.from) * glm::dot(beside, end - reach.from) < 0;
}

float squaredDistance(const glm::vec3& point, const Reach& reach)
{
    const glm::vec3 chord = reach.to - reach.from;
    const glm::vec3 offset = point - reach.from;
    const glm::vec3 off =
        offset - chord * std::clamp(glm::dot(offset, chord) / (glm::dot(chord, chord) + 1e-18F), 0.0F, 1.0F);
    return glm::dot(off, off);
}

/// Makes the reaches of one block.
class BlockMaker {
public:
    BlockMaker(const RiverNetwork& network, int level, const GridCell& block, std::vector<Reach>& made)
        : m_network(network), m_geography(network.geography), m_level(level), m_block(block),
          m_blocks(network.blocksAcross(level)), m_cell(cellMetres(level)),
          m_metres(float(m_geography.metresPerRadian())), m_made(made)
    {
    }

    void make()
    {
        m_made.clear();
        if (m_level == 0) {
            makeLargeRivers();
            return;
        }
        thread_local std::array<Older, finestRiverLevel> storage;
        Older& older = storage[std::size_t(m_level - 1)];
        older.reaches.clear();
        forEachCellFrom({m_block.face, (m_block.x - 1) >> 1, (m_block.y - 1) >> 1}, 2, m_blocks / 2,
                        [&](const GridCell& parent) {
                            for (const Reach& reach : m_network.reachesOf(m_level - 1, parent))
                                older.reaches.push_back(&reach);
                        });
        growTributaries(older);
        older.own.clear();
        std::ranges::copy_if(older.reaches, std::back_inserter(older.own),
                             [&](const Reach* reach) { return reach->heir == m_block; });
        for (const Reach& tributary : older.tributaries) {
            older.own.push_back(&tributary);
            older.reaches.push_back(&tributary);
        }
        for (const Reach& rival : older.rivals)
            older.reaches.push_back(&rival);
        bend(older.own, older.reaches);
    }

private:
    /// The reaches of the level above, and what is found from them.
    struct Older {
        std::vector<const Reach*> reaches;
        /// Room for those near a spring, with their squared distances.
        std::vector<std::pair<const Reach*, float>> near;
        std::vector<Reach> tributaries;
        /// As findRivals() notes them.
        std::vector<Reach> rivals;
        /// Those that this block carries on.
        std::vector<const Reach*> own;
    };

    /// Of the cells in and around the block. One that is missing at a corner lies at the planet's centre.
    using Springs = std::array<std::pair<GridCell, glm::vec3>, 16>;
    using Near = std::span<const std::pair<const Reach*, float>>;

    void forEachCell(const auto& visit) const
    {
        forEachCellFrom({m_block.face, 2 * m_block.x, 2 * m_block.y}, 2, 2 * m_blocks, visit);
    }

    void growTributaries(Older& older) const
    {
        older.near.resize(older.reaches.size());
        older.tributaries.clear();
        older.rivals.clear();
        const Springs springs = springsAround();
        forEachCell([&](const GridCell& cell) {
            const std::optional<Reach> tributary = tributaryIn(cell, older);
            if (tributary && findRivals(*tributary, cell, springs, older))
                older.tributaries.push_back(*tributary);
        });
    }

    /// Those of other faces are exact, and the rest lie on a plane, which is near enough and far quicker.
    [[nodiscard]] Springs springsAround() const
    {
        const GridCell first{m_block.face, 2 * m_block.x + 1, 2 * m_block.y + 1};
        const auto directionBy = [&](double x, double y) {
            return glm::vec3(directionAt(pointIn(first, 2 * m_blocks, {x, y})));
        };
        const glm::vec3 middle = directionBy(0, 0);
        const glm::vec3 right = directionBy(1, 0) - middle;
        const glm::vec3 up = directionBy(0, 1) - middle;
        Springs springs{};
        std::size_t count = 0;
        forEachCellFrom({first.face, first.x - 2, first.y - 2}, 4, 2 * m_blocks, [&](const GridCell& cell) {
            Dice dice = diceOf(cell);
            const glm::vec2 within = springIn(dice);
            springs[count++] = {cell, cell.face == first.face
                                          ? middle + right * (float(cell.x - first.x) + within.x) +
                                                up * (float(cell.y - first.y) + within.y)
                                          : glm::vec3(directionAt(pointIn(cell, 2 * m_blocks, within)))};
        });
        return springs;
    }

    void makeLargeRivers()
    {
        std::vector<Reach> around;
        around.reserve(36);
        forEachCellFrom({m_block.face, 2 * m_block.x - 2, 2 * m_block.y - 2}, 6, 2 * m_blocks,
                        [&](const GridCell& cell) { around.push_back(largeRiverOf(cell)); });
        std::vector<const Reach*> others;
        others.reserve(around.size());
        std::vector<const Reach*> own;
        for (const Reach& reach : around) {
            others.push_back(&reach);
            if (reach.heir == m_block)
                own.push_back(&reach);
        }
        bend(own, others);
    }

    void bend(std::span<const Reach* const> own, std::span<const Reach* const> all)
    {
        m_obstacles.reset(all, own, m_metres);
        for (const Reach* reach : own)
            add(*reach, reach->from);
    }

    [[nodiscard]] Reach largeRiverOf(const GridCell& cell) const
    {
        const std::uint32_t index = m_geography.grid.indexOf(cell);
        const RiverNode& node = m_geography.nodes[index];
        const RiverNode& below = m_geography.nodes[node.receiver];
        Dice dice{m_geography.seed, index, 1};
        Reach reach{node.place, below.place, node.height, below.height,       0.4F * dice.either(),
                    0,          node.flow,   node.flow,   floorFor(node.flow)};
        reach.heir = {cell.face, cell.x / 2, cell.y / 2};
        if (node.isLake && below.isLake)
            reach.lake = m_cell * (0.6F + 0.3F * dice.roll());
        return reach;
    }

    /// The reach whose top leaves a spring lowest, or else one on the way there that can be reached. The ways that cost
    /// least at one slope do not cross each other.
    [[nodiscard]] const Reach* receiverFor(const glm::vec3& spring, Near near, float slope) const
    {
        // With a gentler slope than a river has, a tributary would run along it, and be crossed by its bends.
        float steepest = 0;
        for (const auto& [reach, squared] : near) {
            const glm::vec3 chord = reach->to - reach->from;
            const float fall = reach->top - reach->bottom;
            steepest = std::max(steepest, squared < 2 ? fall * fall / (glm::dot(chord, chord) + 1e-14F) : 0);
        }
        slope = std::max(slope + 1e-4F, 2.5F * std::sqrt(steepest) / m_metres);
        const Reach* receiver = nullptr;
        float least = HUGE_VALF;
        for (const auto& [reach, squared] : near) {
            const float distance = std::sqrt(squared);
            const float excess = positivePart(distance - 1.3F);
            const float cost = reach->top + slope * m_cell * (distance + 4 * excess * excess);
            receiver = cost < least ? reach : receiver;
            least = std::min(least, cost);
        }
        for (int attempt = 0; receiver && attempt < 3; ++attempt) {
            const auto inTheWay = std::ranges::find_if(
                near, [&](const auto& other) { return crosses(spring, receiver->from, *other.first); });
            if (inTheWay == near.end())
                return receiver;
            receiver = inTheWay->first;
        }
        return nullptr;
    }

    [[nodiscard]] Dice diceOf(const GridCell& cell) const
    {
        return {m_geography.seed, std::uint64_t(8 * m_level + cell.face), std::uint64_t(cell.x), std::uint64_t(cell.y)};
    }

    /// How far across its cell it lies.
    static glm::dvec2 springIn(Dice& dice) { return {0.5 + 0.4 * dice.either(), 0.5 + 0.4 * dice.either()}; }

    [[nodiscard]] bool isOnChannel(const glm::vec3& spring, const Reach& reach) const
    {
        const float squaredCell = m_cell * m_cell / (m_metres * m_metres);
        return glm::dot(spring - reach.from, spring - reach.from) < 0.6F * squaredCell &&
               squaredDistance(spring, reach) < 0.12F * squaredCell;
    }

    /// Other blocks' tributaries are not known, but their springs are. Notes the ways from those that might join this
    /// one at a narrow angle. Returns false if a nearer one lies right on its way, and will drain that land.
    bool findRivals(const Reach& tributary, const GridCell& source, const Springs& springs, Older& older) const
    {
        const glm::vec3 own = tributary.from - tributary.to;
        const float ownSquared = glm::dot(own, own);
        for (const auto& [cell, place] : springs) {
            const glm::vec3& spring = place;
            const glm::vec3 way = spring - tributary.to;
            // The squared cosine of the angle between them, with its sign.
            const float along = glm::dot(way, own);
            const float cosine = along / ownSquared * std::abs(along) / (glm::dot(way, way) + 1e-18F);
            if (cosine < 0.64F || cell == source)
                continue;
            const auto takesItsPlace = [&](const Reach* reach) { return isOnChannel(spring, *reach); };
            if (cosine > 0.96F && glm::dot(way, way) < ownSquared && std::ranges::none_of(older.reaches, takesItsPlace))
                return false;
            older.rivals.push_back({.from = spring, .to = tributary.to, .flowAtTop = tributary.flowAtTop});
        }
        return true;
    }

    /// It starts at a random point of the cell.
    [[nodiscard]] std::optional<Reach> tributaryIn(const GridCell& cell, Older& older) const
    {
        Dice dice = diceOf(cell);
        const FacePoint point = pointIn(cell, 2 * m_blocks, springIn(dice));
        glm::vec3 spring = directionAt(point);
        const float toCells = m_metres / m_cell;
        std::size_t count = 0;
        for (const Reach* reach : older.reaches) {
            const glm::vec3 offset = spring - reach->from;
            const float squared = glm::dot(offset, offset) * (toCells * toCells);
            older.near[count] = {reach, squared};
            count += squared < 5.5F ? 1 : 0;
        }
        const std::span near = std::span(older.near).first(count);
        for (const auto& [reach, squared] : near) {
            if (squared < 0.6F && isOnChannel(spring, *reach))
                return std::nullopt;
        }
        const Region region = m_geography.regionAt(point);
        const float slope = region.steepness * tributarySlopes[std::size_t(m_level)];

        const Reach* receiver = receiverFor(spring, near, slope);
        float heights = 0;
        float weights = 0;
        for (const auto& [reach, squared] : near) {
            const float closeness = 1 - squared * (1 / 5.5F);
            const float weight = closeness * closeness * closeness / (squared + 0.2F);
            heights += weight * reach->top;
            weights += weight;
        }
        if (!receiver)
            return std::nullopt;
        float length = glm::distance(spring, receiver->from) * m_metres;
        if (length > longestTributary * m_cell) {
            spring = glm::normalize(glm::mix(receiver->from, spring, longestTributary * m_cell / length));
            length = longestTributary * m_cell;
        }

        const float gathered = 1e-6F * m_cell * m_cell * runoffOf(region.rain);
        const float flow = std::min(3 * gathered, 0.7F * receiver->flowAtTop);
        Reach reach{spring, receiver->from, receiver->top, receiver->top, 0.7F * dice.either(), 0, 0.4F * flow, flow};
        // What is left of a lake or a wide floor is handed on, since a point looks only at the reaches near it.
        reach.floor = std::max(floorFor(0.7F * flow), receiver->floor - length);
        reach.lake = std::max((receiver->lake - length) * (0.7F + 0.6F * dice.roll()), 0.0F);
        if (reach.lake == 0) {
            const float climb = length - std::min(std::max(receiver->floor, receiver->lake), length);
            reach.top += (0.7F + 0.55F * dice.roll()) * slope * climb +
                         (std::min(floorSlope * region.steepness, 0.3F * slope) + 2e-5F) * length;
            // Left lower than the channels around it, it would leave all their difference to one cliff.
            if (weights > 0 && climb > 0)
                reach.top = std::max(reach.top, heights / weights);
        }
        return reach;
    }

    /// Cuts a reach in two, again and again, along a Hermite curve that chance bends. It is part of the one that
    /// starts at `source`.
    void add(const Reach& reach, const glm::vec3& source)
    {
        const glm::vec3 chord = reach.to - reach.from;
        const float length = glm::length(chord) * m_metres;
        if (length <= longestReach * m_cell) {
            Reach& kept = m_made.emplace_back(reach);
            if (m_level < finestRiverLevel)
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
        const GridCell first{m_block.face, 2 * m_block.x - 1, 2 * m_block.y - 1};
        const GridCell own = facePointOf(point).cellOf(2 * m_blocks);
        if (own.face == first.face)
            return {own.face, std::clamp(own.x, first.x, first.x + 3), std::clamp(own.y, first.y, first.y + 3)};
        GridCell nearest;
        double least = HUGE_VAL;
        forEachCellFrom(first, 4, 2 * m_blocks, [&](const GridCell& block) {
            const double distance = glm::distance(directionAt(pointIn(block, 2 * m_blocks)), glm::dvec3(point));
            nearest = distance < least ? block : nearest;
            least = std::min(least, distance);
        });
        return nearest;
    }

    const RiverNetwork& m_network;
    const Geography& m_geography;
    int m_level;
    GridCell m_block;
    int m_blocks;
    float m_cell;
    float m_metres;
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
