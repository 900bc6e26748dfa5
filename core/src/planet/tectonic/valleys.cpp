#include "planet/tectonic/valleys.h"

#include "planet/tectonic/neighbourhood.h"

#include <bit>

// As in noise.cpp, nothing here may give other bits on another instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "planet/tectonic/valleys.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::planet::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;

/// Points that lie close together, in one neighbourhood. Where a function takes `reach`, that gives a column's values.
class ValleyRun {
public:
    HWY_INLINE ValleyRun(const Neighbourhood& around, const PointBlock& points, const FloatBlock& steepness,
                         std::size_t first, std::size_t end)
        : m_around(around), m_east(glm::normalize(around.east)), m_north(glm::normalize(around.north)),
          m_cell(cellMetres(around.level)), m_first(first), m_count(end - first)
    {
        for (std::size_t at = 0; at < m_count; ++at) {
            const glm::vec2 flat = around.flatten(pointAt(points, first + at));
            m_x[at] = flat.x;
            m_y[at] = flat.y;
            m_steepness[at] = steepness[first + at];
        }
        for (std::size_t at = m_count; at % Lanes(floats) != 0; ++at) {
            m_x[at] = m_x[0];
            m_y[at] = m_y[0];
            m_steepness[at] = m_steepness[0];
        }
    }

    HWY_INLINE void cut(Valleys& valleys) const
    {
        thread_local std::vector<std::size_t> rowStorage;
        thread_local std::vector<Slope> slopeStorage;
        std::vector<std::size_t>& rows = rowStorage;
        std::vector<Slope>& slopes = slopeStorage;
        findThoseThatMatter(rows);
        slopes.resize(std::max(slopes.size(), rows.size()));
        for (std::size_t at = 0; at < m_count; at += Lanes(floats))
            blend(rows, slopes, at, valleys);
    }

private:
    using Tag = CappedTag<float, Neighbourhood::padding>;
    using Floats = Vec<Tag>;
    using Column = Neighbourhood::Column;
    static constexpr Tag floats{};

    static HWY_INLINE Floats all(float value) { return Set(floats, value); }
    static HWY_INLINE Floats positive(Floats value) { return Max(value, Zero(floats)); }

    /// What one reach makes of a vector of points.
    struct alignas(64) Slope {
        using Lanes = float[Neighbourhood::padding];
        Lanes x, y, distance, bed, rise, hillside;
    };

    struct OneReach {
        const Neighbourhood& around;
        std::size_t row;
        HWY_INLINE Floats operator()(Column which) const { return all(around.column(which)[row]); }
    };
    struct ManyReaches {
        const Neighbourhood& around;
        std::size_t row;
        HWY_INLINE Floats operator()(Column which) const { return LoadU(floats, around.column(which) + row); }
    };

    /// Turns a point into its offset from the reach, and returns its distance. `bed` is set to the channel's height,
    /// which goes on rising past the top, or a wide floor would have steps.
    template <class Reaches>
    static HWY_INLINE Floats locate(const Reaches& reach, Floats& x, Floats& y, Floats& bed)
    {
        x = Sub(x, reach(Column::X));
        y = Sub(y, reach(Column::Y));
        const Floats upstream = positive(Add(Mul(x, reach(Column::AlongX)), Mul(y, reach(Column::AlongY))));
        const Floats along = Min(upstream, reach(Column::Length));
        x = Sub(x, Mul(along, reach(Column::AlongX)));
        y = Sub(y, Mul(along, reach(Column::AlongY)));
        bed = Add(reach(Column::Bottom),
                  Mul(reach(Column::Slope), Min(upstream, Add(reach(Column::Length), reach(Column::Floor)))));
        return Sqrt(Add(Mul(x, x), Mul(y, y)));
    }

    /// Above the channel. Far off it rises faster, even on a plain, so that no distant reach has a say.
    /// `hillside` is set to 0 on the floor, and nears 1 above a foot that is as wide as the valley is.
    template <class Reaches>
    HWY_INLINE Floats riseAt(const Reaches& reach, Floats distance, Floats steepness, Floats& hillside) const
    {
        const Floats beyond = positive(Sub(distance, reach(Column::Floor)));
        const Floats excess = positive(Sub(distance, all(1.2F * m_cell)));
        hillside = Div(beyond, Add(Add(beyond, all(6)), Mul(reach(Column::Floor), all(0.35F))));
        const Floats beyondAll = positive(Sub(distance, all(1.55F * m_cell)));
        const Floats rise =
            Add(Mul(all(floorSlope), positive(Sub(distance, reach(Column::Water)))),
                Mul(all(hillslope), Add(Mul(hillside, beyond), Mul(Mul(excess, excess), all(5 / m_cell)))));
        return Add(Mul(steepness, rise), Mul(Mul(beyondAll, beyondAll), all(5 / m_cell)));
    }

    /// The land is no lower than this beside a river, which would otherwise sag where it crosses a lower valley's
    /// floor. As on an alluvial fan, its sides are at first little steeper than the river.
    template <class Reaches>
    static HWY_INLINE Floats embankmentAt(const Reaches& reach, Floats bed, Floats toBank, Floats steepness)
    {
        const Floats away = positive(toBank);
        const Floats steepest = Mul(steepness, all(hillslope));
        const Floats ofFan = Add(Mul(reach(Column::Slope), all(1.1F)), Mul(Mul(steepest, away), all(1.0F / 2500)));
        return Sub(bed, Mul(Add(all(0.02F), Min(ofFan, steepest)), away));
    }

    /// An embankment falls away by this for each metre that its river is further than the nearest, so it stays beside
    /// it.
    static HWY_INLINE Floats scarpOver(Floats metres) { return Mul(metres, all(0.4F)); }

    /// No embankment is higher than this beside a river, so where two rivers all but touch, the upper falls into the
    /// lower.
    static HWY_INLINE Floats gorgeAt(Floats bed, Floats toBank) { return Add(bed, Mul(all(1.5F), positive(toBank))); }

    /// Slopes that come within this many metres of the lowest round off the ridge. On plains, ridges are rounder.
    static HWY_INLINE Floats roundingFor(Floats steepness, Floats toChannel)
    {
        return Add(all(1e-3F), Mul(Div(steepness, Add(all(1), Mul(steepness, all(4)))), positive(toChannel)));
    }

    /// The same for the slope and the height above the channel. Gullies follow those, and would stand on a ridge as
    /// fins if they changed as fast.
    static HWY_INLINE Floats smoothingFor(Floats steepness, Floats toChannel)
    {
        return Add(all(1e-3F), Mul(steepness, positive(toChannel)));
    }

    /// What each reach could do to any of the points, and what it has to pass to matter.
    struct Bounds {
        /// For each reach: its lowest slope, nearest bank, highest embankment and lowest gorge.
        float* lowest;
        float* nearest;
        float* embanked;
        float* gorges;
        float height = 0;
        float toChannel = 0;
        float toRiver = 0;
        float bottom = 0;
        float top = 0;
    };

    [[nodiscard]] HWY_INLINE std::pair<float, float> rangeOf(const float* values) const
    {
        Floats least = all(values[0]);
        Floats most = least;
        for (std::size_t at = 0; at < m_count; at += Lanes(floats)) {
            least = Min(least, LoadU(floats, values + at));
            most = Max(most, LoadU(floats, values + at));
        }
        return {GetLane(MinOfLanes(floats, least)), GetLane(MaxOfLanes(floats, most))};
    }

    /// They stay valid until the thread next asks for some.
    [[nodiscard]] HWY_INLINE Bounds findBounds() const
    {
        const auto [leastX, mostX] = rangeOf(m_x);
        const auto [leastY, mostY] = rangeOf(m_y);
        const auto [leastSteep, mostSteep] = rangeOf(m_steepness);
        const glm::vec3 least(leastX, leastY, leastSteep);
        const glm::vec3 most(mostX, mostY, mostSteep);
        const Floats radius = all(glm::length(glm::vec2(most - least)) / 2 + 1e-4F * m_cell);
        thread_local std::vector<float> storage;
        storage.resize(4 * m_around.rows);
        const auto array = [&](std::size_t index) { return storage.data() + index * m_around.rows; };
        Bounds bounds{array(0), array(1), array(2), array(3)};

        Floats height = all(1e9F);
        Floats bottom = height;
        Floats top = Neg(height);
        Floats water = top;
        Floats toChannel = all(furthestBank * m_cell);
        Floats toRiver = toChannel;
        for (std::size_t row = 0; row < m_around.rows; row += Lanes(floats)) {
            const ManyReaches reach{m_around, row};
            Floats x = all((least.x + most.x) / 2);
            Floats y = all((least.y + most.y) / 2);
            Floats bed;
            Floats hillside;
            const Floats distance = locate(reach, x, y, bed);
            const Floats fall = Mul(reach(Column::Slope), radius);
            const Floats low = Add(Sub(bed, fall), riseAt(reach, Sub(distance, radius), all(least.z), hillside));
            const Floats near = Sub(Sub(distance, radius), reach(Column::Water));
            StoreU(low, floats, bounds.lowest + row);
            StoreU(near, floats, bounds.nearest + row);
            const auto isRiver = And(Gt(reach(Column::Water), all(0)), Eq(reach(Column::IsLake), all(0)));
            const Floats high = IfThenElse(
                isRiver, Sub(embankmentAt(reach, Add(bed, fall), near, all(least.z)), scarpOver(near)), all(-1e9F));
            StoreU(high, floats, bounds.embanked + row);
            StoreU(gorgeAt(Sub(bed, fall), near), floats, bounds.gorges + row);
            top = Max(top, high);
            water = IfThenElse(And(isRiver, Lt(near, all(bankWidth))), Max(water, Add(bed, fall)), water);
            bottom = Min(bottom, low);
            height = Min(height, Add(Add(bed, fall), riseAt(reach, Add(distance, radius), all(most.z), hillside)));
            const Floats toBank = Sub(Add(distance, radius), reach(Column::Water));
            toChannel = Min(toChannel, toBank);
            toRiver = IfThenElse(isRiver, Min(toRiver, toBank), toRiver);
        }
        toChannel = MinOfLanes(floats, toChannel);
        bounds.toChannel = GetLane(toChannel);
        bounds.toRiver = GetLane(MinOfLanes(floats, toRiver));
        const Floats scarp = Add(scarpOver(all(bounds.toRiver)), all(0.01F));
        bounds.bottom = GetLane(Sub(MinOfLanes(floats, bottom), scarp));
        bounds.top = GetLane(MaxOfLanes(floats, Max(Add(top, scarp), Add(water, all(0.01F)))));
        bounds.height = GetLane(Add(MinOfLanes(floats, height), smoothingFor(all(most.z), toChannel))) + 0.01F;
        return bounds;
    }

    /// Those that it leaves out would change no bit, so a point comes out the same in any company.
    HWY_INLINE void findThoseThatMatter(std::vector<std::size_t>& rows) const
    {
        const Bounds bounds = findBounds();
        rows.clear();
        for (std::size_t row = 0; row < m_around.rows; row += Lanes(floats)) {
            const auto isWet = Gt(ManyReaches{m_around, row}(Column::Water), all(0));
            const auto isNear =
                Le(LoadU(floats, bounds.nearest + row), IfThenElse(isWet, all(bounds.toRiver), all(bounds.toChannel)));
            const auto shapes = Or(Or(Le(LoadU(floats, bounds.lowest + row), all(bounds.height)),
                                      Ge(LoadU(floats, bounds.embanked + row), all(bounds.bottom))),
                                   And(isWet, Le(LoadU(floats, bounds.gorges + row), all(bounds.top))));
            std::array<std::uint8_t, 8> bytes{};
            StoreMaskBits(floats, Or(isNear, shapes), bytes.data());
            for (unsigned bits = bytes[0] | unsigned{bytes[1]} << 8; bits != 0; bits &= bits - 1)
                rows.push_back(row + std::size_t(std::countr_zero(bits)));
        }
    }

    /// For the vector of points that starts at `at`. `slopes` is room for one for each row.
    HWY_INLINE void blend(std::span<const std::size_t> rows, std::span<Slope> slopes, std::size_t at,
                          Valleys& valleys) const
    {
        const Floats steepness = LoadU(floats, m_steepness + at);
        Floats lowest = all(1e9F);
        Floats toChannel = all(furthestBank * m_cell);
        Floats toWater = toChannel;
        Floats toRiver = toChannel;
        Floats embanked = all(-1e9F);
        Floats gorge = lowest;
        Floats lowestWater = lowest;
        Floats riverBed = all(0);
        Floats upstreamX = riverBed;
        Floats upstreamY = riverBed;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const OneReach reach{m_around, rows[index]};
            Floats x = LoadU(floats, m_x + at);
            Floats y = LoadU(floats, m_y + at);
            Floats bed;
            Floats hillside;
            const Floats distance = locate(reach, x, y, bed);
            const Floats rise = riseAt(reach, distance, steepness, hillside);
            Slope& slope = slopes[index];
            Store(x, floats, slope.x);
            Store(y, floats, slope.y);
            Store(distance, floats, slope.distance);
            Store(bed, floats, slope.bed);
            Store(rise, floats, slope.rise);
            Store(hillside, floats, slope.hillside);
            const Floats toBank = Sub(distance, reach(Column::Water));
            lowest = Min(lowest, Add(bed, rise));
            toChannel = Min(toChannel, toBank);
            if (m_around.column(Column::Water)[reach.row] > 0 && m_around.column(Column::IsLake)[reach.row] == 0) {
                const auto isNearest = Lt(toBank, toRiver);
                riverBed = IfThenElse(isNearest, bed, riverBed);
                upstreamX = IfThenElse(isNearest, reach(Column::AlongX), upstreamX);
                upstreamY = IfThenElse(isNearest, reach(Column::AlongY), upstreamY);
                lowestWater = IfThenElse(Lt(toBank, all(0)), Min(lowestWater, bed), lowestWater);
                gorge = Min(gorge, gorgeAt(bed, toBank));
                toRiver = Min(toRiver, toBank);
                embanked = Max(embanked, Sub(embankmentAt(reach, bed, toBank, steepness), scarpOver(toBank)));
            }
        }
        embanked = Min(Add(embanked, scarpOver(toRiver)), gorge);
        const Floats sharpness = Div(all(1), roundingFor(steepness, toChannel));
        const Floats width = Div(all(1), smoothingFor(steepness, toChannel));
        Floats weights = all(0);
        Floats nearWeights = weights;
        Floats over = weights;
        Floats above = weights;
        Floats slopeX = weights;
        Floats slopeY = weights;
        Floats waterWidth = weights;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const OneReach reach{m_around, rows[index]};
            const Slope& slope = slopes[index];
            const Floats distance = Load(floats, slope.distance);
            const Floats rise = Load(floats, slope.rise);
            const Floats height = Add(Load(floats, slope.bed), rise);
            const Floats higher = Sub(height, lowest);
            if (m_around.column(Column::Water)[reach.row] > 0) {
                // A lake ends where a lower valley has cut into its bed, or a higher river's bank stands in it.
                const Floats offLevel = Max(higher, Sub(embanked, height));
                const Floats toBank =
                    Add(Sub(distance, reach(Column::Water)), Mul(reach(Column::IsLake), Mul(offLevel, all(1e4F))));
                waterWidth = IfThenElse(Lt(toBank, toWater), reach(Column::Water), waterWidth);
                toWater = Min(toWater, toBank);
            }
            const Floats within = positive(Sub(all(1), Mul(higher, width)));
            if (AllTrue(floats, Eq(within, all(0))))
                continue;
            const Floats close = positive(Sub(all(1), Mul(higher, sharpness)));
            const Floats nearWeight = Mul(close, close);
            const Floats weight = Mul(within, within);
            const Floats hillside = Load(floats, slope.hillside);
            nearWeights = Add(nearWeights, nearWeight);
            const Floats outward = Div(Mul(Mul(weight, hillside), Sub(all(2), hillside)), Add(distance, all(1e-3F)));
            weights = Add(weights, weight);
            over = Add(over, Mul(nearWeight, higher));
            above = Add(above, Mul(weight, rise));
            slopeX = Add(slopeX, Mul(Load(floats, slope.x), outward));
            slopeY = Add(slopeY, Mul(Load(floats, slope.y), outward));
        }
        const Floats share = Div(all(1), Max(weights, all(1)));
        const Floats toSlope = Mul(Mul(steepness, share), all(hillslope));
        const Floats waterLevel = Min(riverBed, gorge);
        const Floats land = Add(lowest, Div(over, Max(nearWeights, all(1))));
        put(Max(land, embanked), at, valleys.overDatum);
        put(all(m_around.datum), at, valleys.datum);
        putLevel(Mul(slopeX, toSlope), Mul(slopeY, toSlope), at, valleys.slope);
        // Gullies are as deep as this allows. On a fan or close to a river, they would leave that on a dyke.
        const Floats besideFan = positive(Sub(Mul(above, share), Mul(all(1.5F), positive(Sub(embanked, land)))));
        const Floats fromRiver = positive(toRiver);
        const Floats besideRiver = Div(Mul(Mul(steepness, fromRiver), fromRiver), Add(fromRiver, all(120)));
        put(Min(besideFan, besideRiver), at, valleys.above);
        put(toChannel, at, valleys.toChannel);
        put(toWater, at, valleys.toWater);
        put(waterWidth, at, valleys.waterWidth);
        put(Add(waterLevel, all(m_around.datum)), at, valleys.waterLevel);
        put(IfThenElseZero(Le(toRiver, toWater), Sub(Min(riverBed, lowestWater), waterLevel)), at, valleys.undercut);
        putLevel(Neg(upstreamX), Neg(upstreamY), at, valleys.downstream);
    }

    HWY_INLINE void put(Floats values, std::size_t at, FloatBlock& block) const
    {
        if (at + Lanes(floats) <= m_count) {
            StoreU(values, floats, &block[m_first + at]);
            return;
        }
        float lanes[Neighbourhood::padding];
        StoreU(values, floats, lanes);
        for (std::size_t lane = 0; lane < m_count - at; ++lane)
            block[m_first + at + lane] = lanes[lane];
    }

    /// Of vectors on the neighbourhood's plane.
    HWY_INLINE void putLevel(Floats x, Floats y, std::size_t at, VectorBlock& block) const
    {
        put(Add(Mul(x, all(m_east.x)), Mul(y, all(m_north.x))), at, block.x);
        put(Add(Mul(x, all(m_east.y)), Mul(y, all(m_north.y))), at, block.y);
        put(Add(Mul(x, all(m_east.z)), Mul(y, all(m_north.z))), at, block.z);
    }

    const Neighbourhood& m_around;
    glm::vec3 m_east;
    glm::vec3 m_north;
    float m_cell;
    std::size_t m_first;
    std::size_t m_count;
    float m_x[blockSize]{};
    float m_y[blockSize]{};
    float m_steepness[blockSize]{};
};

void cutRun(const Neighbourhood& around, const PointBlock& points, const FloatBlock& steepness, std::size_t first,
            std::size_t end, Valleys& valleys)
{
    ValleyRun(around, points, steepness, first, end).cut(valleys);
}

} // namespace tessera::planet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::planet {

HWY_EXPORT(cutRun);

void cutValleys(const RiverNetwork& network, int level, const PointBlock& points, const FacePoints& places,
                const FloatBlock& steepness, std::size_t first, std::size_t end, Valleys& valleys)
{
    places.forEachRun(
        network.blocksAcross(level), first, end, [&](const GridCell& corner, std::size_t from, std::size_t to) {
            HWY_DYNAMIC_DISPATCH(cutRun)(neighbourhoodOf(network, level, corner), points, steepness, from, to, valleys);
        });
}

} // namespace tessera::planet
#endif
