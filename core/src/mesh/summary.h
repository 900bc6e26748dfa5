#pragma once

#include "mesh/vertices.h"

namespace tessera {

/// What `tessera info` tells.
struct ModelSummary {
    MeshCounts counts;
    std::size_t bones = 0;
    std::size_t morphTargets = 0;
    std::size_t maxInfluences = 0;
    /// After joining vertices of equal position and influences, and without the triangles that this collapses.
    std::uint64_t openEdges = 0;
    std::uint64_t nonManifoldEdges = 0;
};

ModelSummary summarize(const Model& model);

/// The nodes that are a joint of any skin, rising.
std::vector<int> jointNodes(const Model& model);

/// The most influences that any vertex has.
std::size_t mostInfluences(const Model& model);

} // namespace tessera
