#pragma once

#include "planet/tectonic/river_network.h"
#include "planet/terrain/noise.h"

namespace tessera::planet {

/// The land that the channels leave at each point of a block, in metres.
struct Valleys {
    using Floats = std::array<float, blockSize>;

    std::array<double, blockSize> height{};
    /// Uphill, as long as the rise over the run. It shrinks on a ridge.
    VectorBlock slope{};
    /// Over the channel that the point drains to.
    Floats above{};
    /// To the nearest bank of any channel, wet or dry.
    Floats toChannel{};
    /// As Ground has them.
    Floats toWater{};
    Floats waterWidth{};
};

/// Of hillsides in land of steepness 1, which is about where they slide.
inline constexpr float hillslope = 0.72F;
/// No distance of Valleys is greater than this, in cells.
inline constexpr float furthestBank = 0.75F;

/// Every channel has slopes that rise from its banks, and the land is the lowest of them all. So there is a way down
/// from each point to a channel, and ridges stand where two slopes meet. Fills the points from `first` to `end`.
void cutValleys(const RiverNetwork& network, int level, const PointBlock& points, std::span<const FacePoint> places,
                const Valleys::Floats& steepness, std::size_t first, std::size_t end, Valleys& valleys);

} // namespace tessera::planet
