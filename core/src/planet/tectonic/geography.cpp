#include "planet/tectonic/geography.h"

#include "base/parallel.h"
#include "planet/tectonic/climate.h"
#include "planet/tectonic/dice.h"
#include "planet/terrain/ease.h"

#include <queue>

namespace tessera::planet {
namespace {

constexpr std::uint32_t noCell = UINT32_MAX;

/// With more relief than the Earth has, mountains are also wider, or they would be needles.
int gridSideFor(const PlanetOptions& options)
{
    const double relief = options.relief / options.exaggeration;
    return 2 * int(std::clamp(0.24 / std::max(relief, 1e-9), 4.0, 128.0));
}

/// Floods the land from the sea, lowest cell first, so that each drains to the one that the flood came from (Barnes and
/// others, 2014). Returns the cells of land in that order, in which each comes after its receiver.
std::vector<std::uint32_t> route(const CubeGrid& grid, const Crust& crust, std::span<const float> ground,
                                 std::span<RiverNode> nodes)
{
    using Entry = std::pair<float, std::uint32_t>;
    std::vector<std::uint8_t> isShore(grid.size());
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        nodes[cell].receiver = noCell;
        if (!crust.isSea[cell])
            return;
        auto lowest = std::uint32_t(cell);
        grid.forEachAround(cell, [&](std::uint32_t other) {
            isShore[cell] |= !crust.isSea[other];
            lowest = crust.isSea[other] && crust.floor[other] < crust.floor[lowest] ? other : lowest;
        });
        nodes[cell].receiver = lowest;
    });
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> flooded;
    for (std::uint32_t cell = 0; cell < grid.size(); ++cell) {
        if (isShore[cell])
            flooded.emplace(ground[cell] - 1e5F, cell);
    }
    std::vector<std::uint32_t> order;
    while (!flooded.empty()) {
        const std::uint32_t cell = flooded.top().second;
        flooded.pop();
        grid.forEachAround(cell, [&](std::uint32_t other) {
            if (nodes[other].receiver != noCell)
                return;
            nodes[other].receiver = cell;
            order.push_back(other);
            flooded.emplace(ground[other], other);
        });
    }
    return order;
}

/// A random place in a cell, but away from a corner that another river passes through, or the two would cross.
glm::dvec3 placeIn(const Geography& geography, std::size_t index)
{
    const CubeGrid& grid = geography.grid;
    const auto directionBy = [&](const glm::dvec2& offset) {
        return directionAt(pointIn(grid.cellOf(index), grid.side, 0.5 + offset));
    };
    Dice dice{geography.seed, index, 2};
    const glm::dvec2 offset{0.3 * dice.either(), 0.3 * dice.either()};
    const std::size_t one = grid.indexAt(directionBy({std::copysign(1, offset.x), 0}));
    const std::size_t other = grid.indexAt(directionBy({0, std::copysign(1, offset.y)}));
    const bool isTaken = geography.nodes[one].receiver == other || geography.nodes[other].receiver == one;
    return directionBy(isTaken ? -0.3 * offset : offset);
}

/// By the stream power law, a larger river has a gentler slope, so it cuts a gorge through land that is higher than
/// that allows. Where the land is lower than its outlet, it is a lake or is filled with sediment.
void grade(std::span<const std::uint32_t> order, const Crust& crust, std::span<const float> rain,
           std::span<const float> cellsDrained, Geography& geography)
{
    // With little sea, most land is lower than its outlet, and lakes would take the ocean's place.
    const float sediment = 1 + 5 * ease(0.6F, 1.0F, float(order.size()) / float(geography.nodes.size()));
    for (const std::uint32_t cell : order) {
        RiverNode& node = geography.nodes[cell];
        const RiverNode& below = geography.nodes[node.receiver];
        const float length = glm::distance(node.place, below.place) * float(geography.metresPerRadian());
        const float gentleness = 1 / std::sqrt(cellsDrained[cell]);
        const float lowest = below.height + length * (1e-5F + gentleness * (2e-4F + 4e-3F * crust.steepness[cell]));
        const float highest = std::max(below.height, 0.0F) + length * (1e-4F + 0.045F * gentleness);
        node.isLake = below.height > 20 &&
                      crust.floor[cell] < below.height - sediment * (below.isLake ? 95.0F : 125.0F) &&
                      rain[cell] > 0.45F && crust.steepness[cell] < 0.2F;
        node.height = node.isLake ? below.height : std::max(lowest, std::min(crust.floor[cell], highest));
    }
}

void describeRegions(const Crust& crust, std::span<const float> rain, Geography& geography)
{
    const CubeGrid& grid = geography.grid;
    std::vector<float> beds(grid.size());
    std::ranges::transform(geography.nodes, beds.begin(), &RiverNode::height);
    // Land between rivers of very different heights has to be steep enough to join them.
    std::vector<float> escarpments(grid.size());
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        if (crust.isSea[cell])
            return;
        grid.forEachAround(cell, [&](std::uint32_t other) {
            const float step = std::abs(std::max(beds[other], 0.0F) - std::max(beds[cell], 0.0F));
            escarpments[cell] = std::max(escarpments[cell], std::min(step / 3600, 0.6F));
        });
    });
    grid.blur(escarpments, 1);
    grid.blur(beds, 2);
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        const float steepness = std::max(crust.steepness[cell], crust.isSea[cell] ? 0 : escarpments[cell]);
        const float dry = ease(0.36F, 0.2F, rain[cell]);
        const float mesas = dry * ease(0.15F, 0.6F, crust.tableland[cell]);
        const float bed = crust.isSea[cell] ? crust.floor[cell] : geography.nodes[cell].height;
        geography.regions[cell] = {.height = bed + meanRise * steepness,
                                   .steepness = glm::mix(steepness, std::max(steepness, 0.6F), ease(0.3F, 0.9F, mesas)),
                                   .rain = rain[cell],
                                   .mesas = mesas,
                                   .caprock = beds[cell] + 1.2F * meanRise * steepness + 500 * mesas,
                                   .dunes = ease(0.22F, 0.13F, rain[cell]) * ease(0.1F, 0.04F, steepness) *
                                            ease(0.2F, 0.0F, mesas) * ease(0.1F, -0.25F, crust.variety[cell])};
    });
}

} // namespace

Geography::Geography(const PlanetOptions& options)
    : seed(options.seed), grid{gridSideFor(options)}, regions(grid.size()), nodes(grid.size())
{
    const Crust crust = makeCrust(grid, options);
    const std::vector<float> rain = findRain(grid, crust, options.rainfall);
    std::vector<float> ground(grid.size());
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        Dice dice{seed, cell};
        // Without the chance in it, rivers on an even slope would run side by side along the grid.
        ground[cell] = crust.meanHeight(cell) + dice.either() * (22 + 450 * crust.steepness[cell]);
    });
    const std::vector<std::uint32_t> order = route(grid, crust, ground, nodes);
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        nodes[cell].place = placeIn(*this, cell);
        // Channels end with the shelf, or their slopes would reach from the abyss into the coast.
        nodes[cell].height = std::clamp(crust.floor[cell], -250 - meanRise * crust.steepness[cell], -2.0F);
    });

    constexpr float cellArea = 0.85e-6F * baseCellMetres * baseCellMetres;
    std::vector<float> cellsDrained(grid.size(), 1);
    for (auto cell = order.rbegin(); cell != order.rend(); ++cell) {
        RiverNode& node = nodes[*cell];
        node.flow += cellArea * runoffOf(rain[*cell]);
        nodes[node.receiver].flow += node.flow;
        cellsDrained[node.receiver] += cellsDrained[*cell];
    }
    grade(order, crust, rain, cellsDrained, *this);
    describeRegions(crust, rain, *this);
}

} // namespace tessera::planet
