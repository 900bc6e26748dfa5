#pragma once

#include <tessera/model.h>

namespace tessera::inline models {

struct MeshCounts {
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
};

/// Each shape counts once, however often it is placed.
MeshCounts countMeshes(const Model& model);

/// Each as often as it shows.
MeshCounts countShownMeshes(const Model& model);

std::size_t morphTargetCount(const Shape& shape);

/// Each from the first primitive that names it, or empty.
std::vector<std::string> morphTargetNames(const Shape& shape);

/// The nodes that are a joint of any skin, rising.
std::vector<int> jointNodes(const Model& model);

/// The most influences that any vertex has.
std::size_t mostInfluences(const Model& model);

/// `copies` says for each shape how often its triangles count.
std::uint64_t countTriangles(const Model& model, std::span<const std::uint64_t> copies);

} // namespace tessera::inline models
