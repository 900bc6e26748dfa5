#pragma once

#include "planet/tectonic/geography.h"

// The drainage tree of a Geography, refined level by level. Each level halves the cells, keeps the channels of the one
// above with their heights, and grows a tributary uphill from them into every cell that has none. A block of 2×2 cells
// depends only on four blocks of the level above, so any part can be made when it is needed, and is always the same.

namespace tessera::planet {

inline constexpr int finestRiverLevel = 4;

inline float cellMetres(int level)
{
    return baseCellMetres / float(1 << level);
}

/// A straight piece of a channel, which runs down from `from` to `to`. Heights and widths are in metres.
struct Reach {
    glm::vec3 from{0};
    glm::vec3 to{0};
    float top = 0;
    float bottom = 0;
    /// The angle from the straight line to the channel's course at each end.
    float turnAtTop = 0;
    float turnAtBottom = 0;
    /// As RiverNode::flow, at each end.
    float flowAtTop = 0;
    float flowAtBottom = 0;
    /// Half the width of its valley's floor, and of its lake if it lies in one.
    float floor = 0;
    float lake = 0;
    /// It ends where others may join, so it keeps straighter, or it would cross them first.
    bool isLast = true;
    /// The block of the next level that carries it on.
    GridCell heir;

    /// Half the width of the river, or 0 or less if it is dry.
    [[nodiscard]] float channel() const { return std::min(0.6F * std::sqrt(flowAtTop) - 0.8F, 450.0F); }
};

/// For Reach::floor.
inline float floorFor(float flow)
{
    return std::min(17 * std::sqrt(flow), 5000.0F);
}

class RiverNetwork {
public:
    explicit RiverNetwork(const PlanetOptions& options);

    [[nodiscard]] int blocksAcross(int level) const { return geography.grid.side / 2 << level; }
    /// The reaches that lie in or just beside a block. They stay valid until the thread asks for a block that is not
    /// beside it.
    [[nodiscard]] std::span<const Reach> reachesOf(int level, const GridCell& block) const;

    const Geography geography;
    /// No two networks have the same, so that a cache can tell them apart.
    const std::uint64_t identity;
};

/// The slope across a valley's floor, in land of steepness 1. It is at least that of any river that has a floor.
inline constexpr float floorSlope = 0.03F;

} // namespace tessera::planet
