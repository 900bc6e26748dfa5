#pragma once

#include "maps/fine_surface.h"

namespace tessera::inline maps {

/// Finds the place on a fine surface that is seen at a point of a coarse one. Any thread may ask.
class Projection {
public:
    /// The fine surface must outlive it. Both are about 1 across, or are parts of something that is. Nothing that is
    /// further away than `furthest` counts as found.
    Projection(std::span<const Mesh* const> coarseMeshes, const FineSurface& surface, float furthest,
               const JobControl& job);
    Projection(const Projection&) = delete;
    Projection& operator=(const Projection&) = delete;

    struct Place {
        SamplePoint point;
        /// Otherwise it is merely the nearest, and faces away or is too far.
        bool isFound;
        /// How far inside the coarse surface a ray has hit it.
        float depth = HUGE_VALF;
    };
    /// `last` is for a point nearby, which makes it quicker.
    [[nodiscard]] Place find(const SamplePoint& onCoarse, const Place& last) const;
    /// For a point within a texel of the last one. It stays on the same triangle if it can, which is quicker still.
    [[nodiscard]] Place findBeside(const SamplePoint& onCoarse, const Place& last) const;

    /// The next face inwards, for a place that can be seen through.
    [[nodiscard]] std::optional<Place> findBehind(const SamplePoint& onCoarse, const Place& front) const;

    const FineSurface& fine;
    const JoinedMeshes coarse;

private:
    void findDirections();
    void findReach(const JobControl& job);
    /// From outside to inside, with the coarse surface at 0.
    [[nodiscard]] TriangleTree::Segment segmentAt(const SamplePoint& onCoarse) const;

    TriangleTree m_coarseTree;
    float m_furthest;
    /// For each corner, outwards. They agree across hard edges, so that no detail falls between two faces.
    Buffer<glm::vec3> m_directions;
    /// Nearly all of each surface is this near to the other.
    float m_reach = 0;
};

} // namespace tessera::inline maps
