#pragma once

#include "bake/placed_parts.h"
#include "bake/texel_walk.h"

namespace tessera::inline maps {

/// Placed meshes that share an image, by their first set of texture coordinates.
class AtlasLayout {
public:
    /// They must outlive it.
    explicit AtlasLayout(std::vector<const Mesh*> own) : meshes(std::move(own)), joined(meshes) {}

    /// As forEachTexel() does. Each mesh must have texture coordinates.
    double forEachTexel(int size, const JobControl& job,
                        const std::function<void(const TexelSample&, double)>& visit) const;

    /// Whether every place has texels of its own, and not far fewer than new coordinates would give it.
    [[nodiscard]] bool canHoldBake(const JobControl& job) const;

    [[nodiscard]] std::size_t countCharts() const;

    const std::vector<const Mesh*> meshes;
    const JoinedMeshes joined;
};

} // namespace tessera::inline maps
