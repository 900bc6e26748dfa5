#include "planet/tectonic/tributaries.h"

#include "planet/tectonic/dice.h"
#include "planet/tectonic/obstacles.h"

#include <optional>

namespace tessera::planet {
namespace {

/// Of the tributaries of each level, in land of steepness 1. Slope falls about as the square root of the drained area.
constexpr std::array<float, finestRiverLevel + 1> tributarySlopes = {0, 0.022F, 0.075F, 0.24F, 0.45F};

/// In cells.
constexpr float longestTributary = 1.9F;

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

class TributaryGrower {
public:
    /// A reach, and its squared distance from a spring in cells.
    using NearReach = std::pair<const Reach*, float>;

    /// `near` is room for as many as there are older reaches.
    TributaryGrower(const RiverBlock& block, std::span<const Reach* const> older, std::span<NearReach> near)
        : m_block(block), m_older(older), m_near(near)
    {
    }

    void grow(Tributaries& grown) const
    {
        grown.own.clear();
        grown.rivals.clear();
        const Springs springs = springsAround();
        forEachCellFrom({m_block.place.face, 2 * m_block.place.x, 2 * m_block.place.y}, 2, 2 * m_block.across,
                        [&](const GridCell& cell) {
                            const std::optional<Reach> tributary = tributaryIn(cell);
                            if (tributary && findRivals(*tributary, cell, springs, grown.rivals))
                                grown.own.push_back(*tributary);
                        });
    }

private:
    /// Of the cells in and around the block. One that is missing at a corner lies at the planet's centre.
    using Springs = std::array<std::pair<GridCell, glm::vec3>, 16>;
    using Near = std::span<const NearReach>;

    /// Those of other faces are exact, and the rest lie on a plane, which is near enough and far quicker.
    [[nodiscard]] Springs springsAround() const
    {
        const GridCell first{m_block.place.face, 2 * m_block.place.x + 1, 2 * m_block.place.y + 1};
        const auto directionBy = [&](double x, double y) {
            return glm::vec3(directionAt(pointIn(first, 2 * m_block.across, {x, y})));
        };
        const glm::vec3 middle = directionBy(0, 0);
        const glm::vec3 right = directionBy(1, 0) - middle;
        const glm::vec3 up = directionBy(0, 1) - middle;
        Springs springs{};
        std::size_t count = 0;
        forEachCellFrom({first.face, first.x - 2, first.y - 2}, 4, 2 * m_block.across, [&](const GridCell& cell) {
            Dice dice = diceOf(cell);
            const glm::vec2 within = springIn(dice);
            springs[count++] = {cell, cell.face == first.face
                                          ? middle + right * (float(cell.x - first.x) + within.x) +
                                                up * (float(cell.y - first.y) + within.y)
                                          : glm::vec3(directionAt(pointIn(cell, 2 * m_block.across, within)))};
        });
        return springs;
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
        slope = std::max(slope + 1e-4F, 2.5F * std::sqrt(steepest) / m_block.metresPerRadian);
        const Reach* receiver = nullptr;
        float least = HUGE_VALF;
        for (const auto& [reach, squared] : near) {
            const float distance = std::sqrt(squared);
            const float excess = positivePart(distance - 1.3F);
            const float cost = reach->top + slope * m_block.cellWidth * (distance + 4 * excess * excess);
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
        return {m_block.geography.seed, std::uint64_t(8 * m_block.level + cell.face), std::uint64_t(cell.x),
                std::uint64_t(cell.y)};
    }

    /// How far across its cell it lies.
    static glm::dvec2 springIn(Dice& dice) { return {0.5 + 0.4 * dice.either(), 0.5 + 0.4 * dice.either()}; }

    [[nodiscard]] bool isOnChannel(const glm::vec3& spring, const Reach& reach) const
    {
        const float squaredCell =
            m_block.cellWidth * m_block.cellWidth / (m_block.metresPerRadian * m_block.metresPerRadian);
        return glm::dot(spring - reach.from, spring - reach.from) < 0.6F * squaredCell &&
               squaredDistance(spring, reach) < 0.12F * squaredCell;
    }

    /// Adds a tributary's rivals. Returns false if a nearer one lies right on its way, and will drain that land.
    bool findRivals(const Reach& tributary, const GridCell& source, const Springs& springs,
                    std::vector<Reach>& rivals) const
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
            if (cosine > 0.96F && glm::dot(way, way) < ownSquared && std::ranges::none_of(m_older, takesItsPlace))
                return false;
            rivals.push_back({.from = spring, .to = tributary.to, .flowAtTop = tributary.flowAtTop});
        }
        return true;
    }

    /// It starts at a random point of the cell.
    [[nodiscard]] std::optional<Reach> tributaryIn(const GridCell& cell) const
    {
        Dice dice = diceOf(cell);
        const FacePoint point = pointIn(cell, 2 * m_block.across, springIn(dice));
        glm::vec3 spring = directionAt(point);
        const float toCells = m_block.metresPerRadian / m_block.cellWidth;
        std::size_t count = 0;
        for (const Reach* reach : m_older) {
            const glm::vec3 offset = spring - reach->from;
            const float squared = glm::dot(offset, offset) * (toCells * toCells);
            m_near[count] = {reach, squared};
            count += squared < 5.5F ? 1 : 0;
        }
        const std::span near = m_near.first(count);
        for (const auto& [reach, squared] : near) {
            if (squared < 0.6F && isOnChannel(spring, *reach))
                return std::nullopt;
        }
        const Region region = m_block.geography.regionAt(point);
        const float slope = region.steepness * tributarySlopes[std::size_t(m_block.level)];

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
        float length = glm::distance(spring, receiver->from) * m_block.metresPerRadian;
        if (length > longestTributary * m_block.cellWidth) {
            spring = glm::normalize(glm::mix(receiver->from, spring, longestTributary * m_block.cellWidth / length));
            length = longestTributary * m_block.cellWidth;
        }

        const float gathered = 1e-6F * m_block.cellWidth * m_block.cellWidth * runoffOf(region.rain);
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

    RiverBlock m_block;
    std::span<const Reach* const> m_older;
    std::span<NearReach> m_near;
};

} // namespace

void growTributaries(const RiverBlock& block, std::span<const Reach* const> older, Tributaries& grown)
{
    thread_local std::vector<TributaryGrower::NearReach> near;
    near.resize(older.size());
    TributaryGrower(block, older, near).grow(grown);
}

} // namespace tessera::planet
