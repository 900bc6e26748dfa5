#pragma once

#include "mesh/weld.h"
#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

std::vector<WeldedSurface> weldEach(std::span<const MeshGroup> groups, const JobControl& job = {});

/// Parts with different skins, origins or morph targets are refined apart, yet may meet at rest. This pins each place
/// on such a border that the scheme would move differently on its two sides.
void pinSharedBorders(const Model& model, const SubdivideOptions& options, std::span<MeshGroup> groups);

/// Which half-edges must be cut at the same points: those of one welded edge, and open ones that lie together at rest.
struct SharedEdges {
    /// Of a half-edge that joins a vertex to itself.
    static constexpr std::uint32_t none = UINT32_MAX;

    SharedEdges(const Model& model, std::span<const MeshGroup> groups);

    /// For each half-edge, with the groups' meshes laid end to end. Not every number below `count` is used.
    Buffer<std::uint32_t> edgeOf;
    /// Whether the half-edge runs against its edge.
    std::vector<bool> isReversed;
    std::size_t count = 0;
};

} // namespace tessera::inline subdivision
