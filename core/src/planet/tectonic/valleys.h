#pragma once

#include "planet/tectonic/river_network.h"
#include "planet/terrain/noise.h"

namespace tessera::planet {

/// The land that the channels leave at each point of a block, in metres.
struct Valleys {
    /// The height is the sum of these two, which a float could not hold.
    FloatBlock datum{};
    FloatBlock overDatum{};
    /// Uphill, as long as the rise over the run. It shrinks on a ridge.
    VectorBlock slope{};
    /// Over the channel that the point drains to.
    FloatBlock above{};
    /// To the nearest bank of any channel, wet or dry.
    FloatBlock toChannel{};
    /// As Ground has them.
    FloatBlock toWater{};
    FloatBlock waterWidth{};
    /// Of the nearest river: the height of its water, and how far the side of another's gorge has cut that down.
    /// They hold within `bankWidth` of it.
    FloatBlock waterLevel{};
    FloatBlock undercut{};
    /// The unit vector in which that river runs.
    VectorBlock downstream{};
};

/// Of hillsides in land of steepness 1, which is about where they slide.
inline constexpr float hillslope = 0.72F;
/// The land within so many metres of a river goes dry with it.
inline constexpr float bankWidth = 10;
/// No distance of Valleys is greater than this, in cells.
inline constexpr float furthestBank = 0.75F;

/// Every channel has slopes that rise from its banks, and the land is the lowest of them all. So there is a way down
/// from each point to a channel, and ridges stand where two slopes meet. Fills the points from `first` to `end`.
void cutValleys(const RiverNetwork& network, int level, const PointBlock& points, const FacePoints& places,
                const FloatBlock& steepness, std::size_t first, std::size_t end, Valleys& valleys);

} // namespace tessera::planet
