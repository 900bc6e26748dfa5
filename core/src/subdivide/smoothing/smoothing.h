#pragma once

#include "mesh/weld.h"

#include <tessera/job.h>

namespace tessera::inline subdivision {

/// How a scheme that is linear in the cage's positions makes the points of fine meshes.
class Smoothing {
public:
    virtual ~Smoothing() = default;

    /// From a value for each vertex of the cage, one for each point.
    [[nodiscard]] virtual Buffer<glm::vec3> smooth(const Buffer<glm::vec3>& cage, const JobControl& job) const = 0;

    /// For each vertex of each fine mesh, the sum of the unit normals that its own triangles give it.
    /// `points` are what smooth() makes of `cage`.
    [[nodiscard]] virtual std::vector<Buffer<glm::vec3>>
    sumNormals(const Buffer<glm::vec3>& cage, const Buffer<glm::vec3>& points, const JobControl& job) const = 0;

    /// For each vertex of each fine mesh. Copies at a seam are one point, and so get the same bits.
    std::vector<Buffer<std::uint32_t>> pointOf;
};

struct SmoothedCage {
    MeshList meshes;
    /// What Smoothing takes a value for each vertex of.
    const WeldedSurface& surface;
    /// The meshes' normals then differ across those edges, and nowhere else.
    bool hasHardEdges;
};

/// Gives fine meshes their positions, normals and morph offsets. They have all else already.
void applySmoothing(const SmoothedCage& cage, const Smoothing& smoothing, std::span<Mesh> fine, const JobControl& job);

} // namespace tessera::inline subdivision
