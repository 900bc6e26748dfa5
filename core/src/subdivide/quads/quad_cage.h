#pragma once

#include "mesh/weld.h"
#include "model/mesh_groups.h"
#include "subdivide/quads/net.h"

namespace tessera::inline subdivision {

/// A group's polygons as one welded net, with its creases, at each level.
class QuadCage {
public:
    /// `welded` is of the group's meshes, with their morphs and creases. There are `netCount` nets, from level 0.
    QuadCage(const MeshGroup& group, const WeldedSurface& welded, int netCount, const JobControl& job);

    enum class Rules { Smooth, Flat };

    /// From a value for each welded vertex, one for each point of a level.
    [[nodiscard]] Buffer<glm::vec3> refine(std::span<const glm::vec3> values, int level, Rules rules,
                                           const JobControl& job) const;

    /// A corner of the first face that has the same vertices as another's.
    struct StandIn {
        Net::Index corner;
        bool isReversed;
    };

    /// For a corner of a level's net. The points of a repeated face are taken from its stand-in's.
    [[nodiscard]] StandIn standInFor(Net::Index corner, int level) const;

    /// For each mesh. The net's faces are theirs in turn.
    std::vector<Polygons> outlines;
    std::vector<std::size_t> firstCorner;
    /// The welded vertex that each of the net's is. Those come first, and then copies for repeated faces.
    Buffer<std::uint32_t> placeOf;
    std::vector<Net> nets;
    /// For each corner of the first net, if any face is repeated.
    std::vector<StandIn> standIns;
};

} // namespace tessera::inline subdivision
