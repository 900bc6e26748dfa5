#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

// What `tessera info` tells. Each function throws OptionError for a model that is not valid.

namespace tessera {

struct ModelSummary {
    /// Each shape counts once, however often it is placed.
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
    /// The nodes that are a joint of any skin, rising.
    std::vector<int> joints;
    std::size_t morphTargets = 0;
    /// The most that any vertex has.
    std::size_t maxInfluences = 0;
};

[[nodiscard]] ModelSummary summarize(const Model& model);

/// As the nodes scale it, which is how SubdivideOptions::maxEdge is measured.
[[nodiscard]] double longestEdge(const Model& model);

/// The edges of one primitive that do not join exactly two triangles, as pairs of its vertices.
struct EdgeFaults {
    std::size_t shape = 0;
    std::size_t primitive = 0;
    Buffer<glm::uvec2> open;
    Buffer<glm::uvec2> nonManifold;
};

/// An entry for each primitive that has any. Vertices of equal position and influences count as one, also in different
/// meshes, so a seam is no fault. An edge is listed once, and triangles that this collapses are left out.
[[nodiscard]] std::vector<EdgeFaults> findEdgeFaults(const Model& model, const JobControl& job = {});

} // namespace tessera
