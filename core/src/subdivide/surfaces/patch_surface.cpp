#include "base/parallel.h"
#include "subdivide/curved/curved.h"
#include "subdivide/surfaces/surface.h"

namespace tessera::inline subdivision {
namespace {

/// A PN triangle for each face, which in the linear scheme is flat. Morph offsets are linear.
class PatchSurface final : public Surface {
public:
    PatchSurface(const MeshGroup& group, const SubdivideOptions& options) : m_meshes(group.meshes)
    {
        if (options.scheme == Scheme::Curved)
            m_curved.emplace(group, options);
    }

    [[nodiscard]] Vectors locate(const MemberFace& face, const FacePoints& points) const override
    {
        const PnTriangle patch =
            m_curved ? m_curved->pnTriangle(face.member, face.index) : flatTriangle(*m_meshes[face.member], face.index);
        Vectors sum = scaled(patch.corners[1] - patch.corners[0], points.u) +
                      scaled(patch.corners[2] - patch.corners[0], points.v);
        if (!m_curved)
            return sum;
        const Lanes weights[] = {1 - points.u - points.v, points.u, points.v};
        for (int edge = 0; edge < 3; ++edge) {
            const Lanes& start = weights[edge];
            const Lanes& end = weights[(edge + 1) % 3];
            sum = sum + (scaled(patch.edges[edge][0], start) + scaled(patch.edges[edge][1], end)) * (3 * start * end);
        }
        return sum + scaled(patch.middle * 6.0, weights[0] * weights[1] * weights[2]);
    }

    [[nodiscard]] std::vector<std::uint32_t> targetsOf(const MemberFace& face) const override
    {
        std::vector<std::uint32_t> targets;
        for (std::uint32_t target = 0; target < m_meshes[face.member]->morphTargets.size(); ++target) {
            if (cornerOffsets(face, target) != glm::mat3(0))
                targets.push_back(target);
        }
        return targets;
    }

    [[nodiscard]] Vectors morphOffsets(const MemberFace& face, std::size_t target,
                                       const FacePoints& points) const override
    {
        const glm::mat3 offsets = cornerOffsets(face, target);
        return scaled(offsets[1] - offsets[0], points.u) + scaled(offsets[2] - offsets[0], points.v) + offsets[0];
    }

    void shape(std::span<FineMesh> fine, std::span<const std::vector<VertexRun>> runs,
               const JobControl& job) const override
    {
        for (std::size_t member = 0; m_curved && member < fine.size(); ++member) {
            const auto bendRun = [&](std::size_t run) { m_curved->bend(member, runs[member][run], fine[member].mesh); };
            parallelForEach(runs[member].size(), withoutProgress(job), bendRun, 1024);
        }
    }

private:
    [[nodiscard]] glm::mat3 cornerOffsets(const MemberFace& face, std::size_t target) const
    {
        const Mesh& mesh = *m_meshes[face.member];
        const glm::uvec3 corners = mesh.triangles[face.index];
        return {morphOffset(mesh, target, corners.x), morphOffset(mesh, target, corners.y),
                morphOffset(mesh, target, corners.z)};
    }

    MeshList m_meshes;
    std::optional<CurvedSurface> m_curved;
};

} // namespace

std::unique_ptr<const Surface> makePatchSurface(const MeshGroup& group, const SubdivideOptions& options)
{
    return std::make_unique<const PatchSurface>(group, options);
}

} // namespace tessera::inline subdivision
