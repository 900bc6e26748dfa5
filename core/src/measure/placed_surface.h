#pragma once

#include "model/hierarchy.h"

#include <tessera/job.h>
#include <tessera/pose.h>

namespace tessera::inline measuring {

/// Appearances of a model's shapes as one list of triangles, in the world.
class PlacedSurface {
public:
    /// One appearance of a primitive.
    struct Member {
        Placement placement;
        std::size_t primitive;
        const Mesh* mesh;
        std::uint32_t firstVertex;
        std::uint32_t firstTriangle;
    };

    /// The model is valid and outlives it. Positions are taken from `origin`, so that floats stay precise far from the
    /// world's. Throws LimitError.
    PlacedSurface(const Model& placed, std::span<const Placement> appearances, const glm::dvec3& from,
                  const JobControl& job);

    /// Throws LimitError if they pass the range of a float.
    [[nodiscard]] Buffer<glm::vec3> positionsIn(const Pose& pose, const JobControl& job) const;

    const Model& model;
    const glm::dvec3 origin;
    std::vector<Member> members;
    Buffer<glm::uvec3> triangles;
    /// At rest.
    Buffer<glm::vec3> positions;

private:
    std::size_t m_vertices = 0;
};

/// For each shape that has one, the first of those that scale it most.
std::vector<Placement> largestOfEachShape(const Model& model, std::span<const Placement> appearances);

/// Where the first shape that shows has its own origin.
glm::dvec3 originNear(const Model& model);

/// About how far rounding may have moved these positions.
double roundingOf(std::span<const glm::vec3> positions);

} // namespace tessera::inline measuring
