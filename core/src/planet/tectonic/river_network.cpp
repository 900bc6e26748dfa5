#include "planet/tectonic/river_network.h"

#include "planet/tectonic/dice.h"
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

/// Without a branch, which would be taken at random.
float positivePart(float value)
{
    return (value + std::abs(value)) / 2;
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
        older.near.resize(older.reaches.size());
        std::vector<Reach> tributaries;
        forEachCell([&](const GridCell& cell) {
            if (const std::optional<Reach> tributary = tributaryIn(cell, older))
                tributaries.push_back(*tributary);
        });
        const std::size_t inherited = older.reaches.size();
        for (const Reach& tributary : tributaries)
            older.reaches.push_back(&tributary);
        for (std::size_t index = 0; index < older.reaches.size(); ++index) {
            if (index >= inherited || older.reaches[index]->heir == m_block)
                addAmong(*older.reaches[index], older.reaches);
        }
    }

private:
    /// The reaches of the level above, and room for those near a spring with their squared distances.
    struct Older {
        std::vector<const Reach*> reaches;
        std::vector<std::pair<const Reach*, float>> near;
    };

    using Near = std::span<const std::pair<const Reach*, float>>;

    void forEachCell(const auto& visit) const
    {
        forEachCellFrom({m_block.face, 2 * m_block.x, 2 * m_block.y}, 2, 2 * m_blocks, visit);
    }

    void makeLargeRivers()
    {
        std::vector<Reach> around;
        forEachCellFrom({m_block.face, 2 * m_block.x - 2, 2 * m_block.y - 2}, 6, 2 * m_blocks,
                        [&](const GridCell& cell) { around.push_back(largeRiverOf(cell)); });
        std::vector<const Reach*> others;
        others.reserve(around.size());
        for (const Reach& reach : around)
            others.push_back(&reach);
        forEachCell([&](const GridCell& cell) { addAmong(largeRiverOf(cell), others); });
    }

    [[nodiscard]] Reach largeRiverOf(const GridCell& cell) const
    {
        const std::uint32_t index = m_geography.grid.indexOf(cell);
        const RiverNode& node = m_geography.nodes[index];
        const RiverNode& below = m_geography.nodes[node.receiver];
        Dice dice{m_geography.seed, index, 1};
        Reach reach{node.place, below.place, node.height, below.height,       0.4F * dice.either(),
                    0,          node.flow,   node.flow,   floorFor(node.flow)};
        if (node.isLake && below.isLake)
            reach.lake = m_cell * (0.6F + 0.3F * dice.roll());
        return reach;
    }

    /// The reach whose top leaves a spring lowest, or else the first that lies on the way there. The ways that cost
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
                break;
            receiver = inTheWay->first;
        }
        return receiver;
    }

    /// It starts at a random point of the cell.
    [[nodiscard]] std::optional<Reach> tributaryIn(const GridCell& cell, Older& older) const
    {
        Dice dice{m_geography.seed, std::uint64_t(8 * m_level + cell.face), std::uint64_t(cell.x),
                  std::uint64_t(cell.y)};
        const FacePoint point = pointIn(cell, 2 * m_blocks, {0.5 + 0.4 * dice.either(), 0.5 + 0.4 * dice.either()});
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
            if (squared < 0.6F && squaredDistance(spring, *reach) * (toCells * toCells) < 0.12F)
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

    /// Adds a reach whose bends keep clear of the others.
    void addAmong(const Reach& reach, std::span<const Reach* const> others)
    {
        const glm::vec3 middle = (reach.from + reach.to) / 2.0F;
        const float range = glm::distance(reach.from, reach.to) + 0.5F * m_cell / m_metres;
        m_neighbours.clear();
        for (const Reach* other : others) {
            const glm::vec3 offset = (other->from + other->to) / 2.0F - middle;
            if (glm::dot(offset, offset) < range * range && other->from != reach.from)
                m_neighbours.push_back(other);
        }
        add(reach);
    }

    /// Whether the middle of a reach may move there. It takes under half of the room, as a neighbour may take the rest.
    [[nodiscard]] bool hasRoom(const Reach& reach, const glm::vec3& middle, float moved) const
    {
        return std::ranges::none_of(m_neighbours, [&](const Reach* other) {
            const float needed = moved + (positivePart(reach.channel()) + positivePart(other->channel())) / m_metres;
            return squaredDistance(middle, *other) < needed * needed;
        });
    }

    /// Cuts a reach in two, again and again, along a Hermite curve that chance bends.
    void add(const Reach& reach)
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
        for (int tries = 0; tries < 4 && !hasRoom(reach, middle(), std::abs(aside) * length / m_metres); ++tries)
            aside *= -0.5F;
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
        add(upper);
        add(lower);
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
    std::vector<const Reach*> m_neighbours;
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
    constexpr int places = 680;
    thread_local std::vector<Entry> cache(std::size_t{3} * places * (finestRiverLevel + 1));
    const int place = (3 * level + block.face / 2) * places + (block.x + 141 * block.y) % places;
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
