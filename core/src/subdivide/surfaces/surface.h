#pragma once

#include "model/mesh_groups.h"
#include "subdivide/adaptive/lanes.h"
#include "subdivide/vertex_interpolator.h"

#include <tessera/subdivide.h>

#include <memory>

namespace tessera::inline subdivision {

/// A face of one of a group's meshes.
struct MemberFace {
    std::uint32_t member;
    std::uint32_t index;
};

/// The true shape of a group's meshes, at any point of any face. It is all that the refiner knows of a scheme.
/// Any thread may call it.
class Surface {
public:
    virtual ~Surface() = default;

    /// Unmorphed, and from the face's first corner in the coarse mesh, so that floats are precise far from the origin.
    [[nodiscard]] virtual Vectors locate(const MemberFace& face, const FacePoints& points) const = 0;

    /// The morph targets that move any point of the face, rising.
    [[nodiscard]] virtual std::vector<std::uint32_t> targetsOf(const MemberFace& face) const = 0;
    [[nodiscard]] virtual Vectors morphOffsets(const MemberFace& face, std::size_t target,
                                               const FacePoints& points) const = 0;

    /// Puts refined meshes on the surface, with normals to suit. They come with their corners, and with every value
    /// interpolated linearly. `runs` are those that made each one's new vertices.
    virtual void shape(std::span<FineMesh> fine, std::span<const std::vector<VertexRun>> runs,
                       const JobControl& job) const = 0;
};

// The group must outlive its surface.

/// For the linear and the curved scheme.
std::unique_ptr<const Surface> makePatchSurface(const MeshGroup& group, const SubdivideOptions& options);

/// Where a limit surface has no closed form here, it is interpolated between the limit points of this level. Groups
/// that may share a border must have the same.
int tableLevelFor(std::span<const MeshGroup> groups);

/// For the smoothing schemes.
std::unique_ptr<const Surface> makeSmoothSurface(const MeshGroup& group, const SubdivideOptions& options,
                                                 int tableLevel, const JobControl& job);

} // namespace tessera::inline subdivision
