#include "subdivide/smoothing/loop.h"

#include "base/parallel.h"
#include "mesh/normals.h"
#include "subdivide/smoothing/loop_levels.h"
#include "subdivide/smoothing/smoothing.h"

#include <algorithm>
#include <cassert>

namespace tessera::inline subdivision {
namespace {

/// The points are those of the welded grid.
class GridSmoothing final : public Smoothing {
public:
    GridSmoothing(const LoopCage& cage, std::size_t frequency, std::span<const Mesh> fine)
        : m_cage(cage), m_fine(fine), m_welded(gridOf(cage.surface, frequency))
    {
    }

    [[nodiscard]] Buffer<glm::vec3> smooth(const Buffer<glm::vec3>& cage, const JobControl& job) const override
    {
        Buffer<glm::vec3> points = applyLoopRules(m_cage.surface, m_cage.rules, cage, m_welded.frequency, job);
        if (m_cage.atLimit)
            points = loopLimitPoints(m_cage.surface, m_cage.rules, points, m_welded.frequency, withoutProgress(job));
        if (!m_cage.hasFullStrength())
            blendWithFlat(cage, points);
        return points;
    }

    [[nodiscard]] std::vector<Buffer<glm::vec3>> sumNormals(const Buffer<glm::vec3>&, const Buffer<glm::vec3>& points,
                                                            const JobControl&) const override
    {
        std::vector<Buffer<glm::vec3>> sums;
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            const Buffer<std::uint32_t>& own = pointOf[mesh];
            Buffer<glm::vec3>& sum = sums.emplace_back(own.size(), glm::vec3(0));
            for (const glm::uvec3& triangle : m_fine[mesh].triangles) {
                const glm::dvec3 area = areaNormal(points, {own[triangle.x], own[triangle.y], own[triangle.z]});
                const glm::vec3 normal = area == glm::dvec3(0) ? glm::vec3(0) : glm::vec3(glm::normalize(area));
                for (int k = 0; k < 3; ++k)
                    sum[triangle[k]] += normal;
            }
        }
        return sums;
    }

    /// Adds the next mesh's entry to `pointOf`.
    void addPoints(const TessellationGrid& own)
    {
        const std::size_t mesh = pointOf.size();
        const std::size_t n = own.frequency;
        Buffer<std::uint32_t>& points = pointOf.emplace_back(own.vertexCount());
        std::copy_n(m_cage.whole.places.groupOf.data() + m_cage.whole.firstVertex[mesh], own.oldVertices,
                    points.data());
        for (std::size_t face = 0; face < own.triangles.size(); ++face) {
            const auto [twin, corners] = m_cage.faceFor(mesh, face);
            for (std::size_t j = 0; j <= n; ++j) {
                for (std::size_t i = 0; i + j <= n; ++i) {
                    const std::size_t weights[] = {n - i - j, i, j};
                    points[own.at(face, i, j)] =
                        std::uint32_t(pointOfFace(m_welded, twin, weights[corners.y], weights[corners.z]));
                }
            }
        }
    }

private:
    void blendWithFlat(const Buffer<glm::vec3>& cage, Buffer<glm::vec3>& points) const
    {
        const std::size_t n = m_welded.frequency;
        std::vector<bool> isDone(points.size());
        for (std::size_t face = 0; face < m_welded.triangles.size(); ++face) {
            const glm::uvec3 corners = m_welded.triangles[face];
            const glm::dmat3 flat(cage[corners.x], cage[corners.y], cage[corners.z]);
            for (std::size_t j = 0; j <= n; ++j) {
                for (std::size_t i = 0; i + j <= n; ++i) {
                    const std::size_t point = pointOfFace(m_welded, face, i, j);
                    if (!isDone[point])
                        points[point] =
                            glm::mix(flat * glm::dvec3(n - i - j, i, j) / double(n), glm::dvec3(points[point]),
                                     m_cage.strengthAt(face, glm::dvec3(n - i - j, i, j) / double(n)));
                    isDone[point] = true;
                }
            }
        }
    }

    const LoopCage& m_cage;
    std::span<const Mesh> m_fine;
    TessellationGrid m_welded;
};

/// Whether the welded grid's points are the one mesh's vertices, and it needs nothing else.
bool needsOnlyPoints(const LoopCage& cage)
{
    const Mesh& mesh = *cage.meshes[0];
    return cage.whole.isUnchanged() && !cage.single && mesh.morphTargets.empty() && !mesh.find(attribute::normal) &&
           std::ranges::none_of(cage.surface.triangles, isCollapsed);
}

} // namespace

void smoothByLoop(const LoopCage& cage, std::span<const TessellationGrid> grids, std::span<Mesh> fine,
                  const JobControl& job)
{
    assert(grids.size() == cage.meshes.size() && fine.size() == grids.size());
    GridSmoothing smoothing(cage, grids[0].frequency, fine);
    if (needsOnlyPoints(cage)) {
        fine[0].positions = smoothing.smooth(cage.surface.positions, job);
        return;
    }
    for (const TessellationGrid& grid : grids)
        smoothing.addPoints(grid);
    applySmoothing(cage.smoothed, smoothing, fine, job);
}

} // namespace tessera::inline subdivision
