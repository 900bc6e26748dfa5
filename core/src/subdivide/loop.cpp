#include "subdivide/loop.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/normals.h"
#include "mesh/twin_faces.h"
#include "mesh/vertices.h"
#include "subdivide/loop_levels.h"

#include <algorithm>
#include <cassert>

namespace tessera {
namespace {

/// Point (i, j) of a face; in a collapsed one, the point of its edge or vertex that this falls on.
std::size_t weldedPoint(const TessellationGrid& welded, std::size_t face, std::size_t i, std::size_t j)
{
    const glm::uvec3 corners = welded.triangles[face];
    if (corners.x == corners.y)
        return corners.y == corners.z ? corners.x : welded.along(3 * face + 1, j);
    if (corners.y == corners.z)
        return welded.along(3 * face, i + j);
    return corners.z == corners.x ? welded.along(3 * face, i) : welded.at(face, i, j);
}

class LoopSmoother {
public:
    LoopSmoother(const MeshGroup& coarse, const WeldedSurface& surface, std::span<const TessellationGrid> grids,
                 std::span<Mesh> fine)
        : m_coarse(coarse.meshes), m_whole(surface), m_single(mergeTwinFaces(surface)),
          m_surface(m_single ? m_single->surface : surface), m_grids(grids), m_fine(fine),
          m_rules(m_surface, surface.marked(coarse.pinned)), m_welded(gridOf(m_surface, grids[0].frequency))
    {
    }

    void run(const JobControl& job)
    {
        std::size_t targets = 0;
        bool hasNormals = false;
        for (const Mesh* mesh : m_coarse) {
            targets = std::max(targets, mesh->morphTargets.size());
            hasNormals |= mesh->find(attribute::normal) != nullptr;
        }
        const double share = 1 / double(targets + 1);
        Buffer<glm::vec3> positions =
            applyLoopRules(m_surface, m_rules, m_surface.positions, m_welded.frequency, subJob(job, 0, share));
        if (targets == 0 && !hasNormals && !m_single && isUnchanged(m_surface) &&
            std::ranges::none_of(m_surface.triangles, isCollapsed)) {
            m_fine[0].positions = std::move(positions);
            return;
        }
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            m_pointOf.push_back(findPoints(mesh));
            m_fine[mesh].positions.resize(m_pointOf[mesh].size());
            spread(positions, mesh, m_fine[mesh].positions);
        }
        if (hasNormals)
            setNormals(positions);
        for (std::size_t target = 0; target < targets; ++target)
            setMorph(target, positions, subJob(job, share * double(target + 1), share * double(target + 2)));
    }

private:
    /// A face that has a twin takes the twin's points, whose corners may be in another order.
    [[nodiscard]] std::size_t pointOfFace(std::size_t face, std::size_t i, std::size_t j) const
    {
        if (!m_single)
            return weldedPoint(m_welded, face, i, j);
        const std::size_t twin = m_single->faceOf[face];
        const glm::uvec3 own = m_whole.triangles[face];
        const glm::uvec3 other = m_surface.triangles[twin];
        if (own == other)
            return weldedPoint(m_welded, twin, i, j);
        const std::size_t weights[] = {m_welded.frequency - i - j, i, j};
        return weldedPoint(m_welded, twin, weights[cornerOf(own, other.y)], weights[cornerOf(own, other.z)]);
    }

    /// For each vertex of a fine mesh, its point on the welded grid.
    [[nodiscard]] Buffer<std::uint32_t> findPoints(std::size_t mesh) const
    {
        const TessellationGrid& own = m_grids[mesh];
        Buffer<std::uint32_t> points(own.vertexCount());
        std::copy_n(m_surface.places.groupOf.data() + m_surface.firstVertex[mesh], own.oldVertices, points.data());
        for (std::size_t face = 0; face < own.triangles.size(); ++face) {
            for (std::size_t j = 0; j <= own.frequency; ++j) {
                for (std::size_t i = 0; i + j <= own.frequency; ++i)
                    points[own.at(face, i, j)] = std::uint32_t(pointOfFace(m_whole.firstFace[mesh] + face, i, j));
            }
        }
        return points;
    }

    void spread(const Buffer<glm::vec3>& values, std::size_t mesh, std::span<glm::vec3> out) const
    {
        std::ranges::transform(m_pointOf[mesh], out.begin(), [&](std::uint32_t point) { return values[point]; });
    }

    /// −1 if the mesh's normals are on the clockwise side of its triangles.
    static float facing(const Mesh& mesh)
    {
        const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        double agreement = 0;
        for (std::size_t face = 0; !normals.empty() && face < mesh.triangles.size(); ++face)
            agreement +=
                glm::dot(areaNormal(mesh.positions, mesh.triangles[face]), glm::dvec3(normals[mesh.triangles[face].x]));
        return agreement < 0 ? -1 : 1;
    }

    /// For each vertex of each mesh: the smoothed surface's normal, or 0 where it has no area.
    [[nodiscard]] std::vector<Buffer<glm::vec3>> normalsOf(const Buffer<glm::vec3>& positions) const
    {
        std::vector<Buffer<glm::vec3>> normals;
        Buffer<glm::vec3> whole(positions.size(), glm::vec3(0));
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            const Buffer<std::uint32_t>& pointOf = m_pointOf[mesh];
            Buffer<glm::vec3>& own = normals.emplace_back(pointOf.size(), glm::vec3(0));
            const float sign = facing(*m_coarse[mesh]);
            for (const glm::uvec3& triangle : m_fine[mesh].triangles) {
                const glm::dvec3 area =
                    areaNormal(positions, {pointOf[triangle.x], pointOf[triangle.y], pointOf[triangle.z]});
                const glm::vec3 normal = area == glm::dvec3(0) ? glm::vec3(0) : glm::vec3(glm::normalize(area)) * sign;
                for (int k = 0; k < 3; ++k)
                    own[triangle[k]] += normal;
            }
            for (std::size_t vertex = 0; vertex < own.size(); ++vertex)
                whole[pointOf[vertex]] += own[vertex];
        }
        // Copies at a seam share a normal, unless the surface folds back there, as on a fin or a two-sided leaf.
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            for (std::size_t vertex = 0; vertex < normals[mesh].size(); ++vertex) {
                const glm::vec3 own = unitOr(normals[mesh][vertex], glm::vec3(0));
                const glm::vec3 sum = whole[m_pointOf[mesh][vertex]];
                const glm::vec3 shared = glm::length(sum) > 0.5F ? glm::normalize(sum) : own;
                normals[mesh][vertex] = own == glm::vec3(0) || glm::dot(own, shared) > 0.2F ? shared : own;
            }
        }
        return normals;
    }

    void setNormals(const Buffer<glm::vec3>& positions)
    {
        const std::vector<Buffer<glm::vec3>> smooth = normalsOf(positions);
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            Attribute* normals = m_fine[mesh].find(attribute::normal);
            Attribute* tangents = m_fine[mesh].find(attribute::tangent);
            for (std::size_t vertex = 0; normals && vertex < smooth[mesh].size(); ++vertex) {
                const glm::vec3 normal = smooth[mesh][vertex];
                if (normal == glm::vec3(0))
                    continue;
                editAs<glm::vec3>(*normals)[vertex] = normal;
                if (tangents)
                    editAs<glm::vec4>(*tangents)[vertex] = squaredTangent(viewAs<glm::vec4>(tangents)[vertex], normal);
            }
        }
    }

    /// The scheme is linear in the positions, so offsets take the same stencils.
    void setMorph(std::size_t target, const Buffer<glm::vec3>& positions, const JobControl& job)
    {
        const auto find = [&](auto& mesh, std::string_view name) {
            return target < mesh.morphTargets.size() ? mesh.morphTargets[target].find(name) : nullptr;
        };
        Buffer<glm::vec3> offsets(m_surface.positions.size());
        for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex) {
            const auto [mesh, local] = m_surface.origin(vertex);
            const Attribute* deltas = find(*m_coarse[mesh], attribute::position);
            offsets[vertex] = deltas ? viewAs<glm::vec3>(deltas)[local] : glm::vec3(0);
        }
        offsets = applyLoopRules(m_surface, m_rules, std::move(offsets), m_welded.frequency, job);

        Buffer<glm::vec3> morphed(positions.size());
        bool morphsNormals = false;
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            Mesh& fine = m_fine[mesh];
            // A neighbour's morph spreads over the border, even into a mesh that had no offsets of its own.
            fine.morphTargets.resize(std::max(fine.morphTargets.size(), target + 1));
            if (!find(fine, attribute::position))
                fine.morphTargets[target].deltas.push_back(
                    {std::string(attribute::position), 3, Buffer<float>(3 * fine.positions.size())});
            spread(offsets, mesh, editAs<glm::vec3>(*find(fine, attribute::position)));
            for (const std::uint32_t point : m_pointOf[mesh])
                morphed[point] = positions[point] + offsets[point];
            morphsNormals |= find(fine, attribute::normal) != nullptr;
        }
        if (!morphsNormals)
            return;
        const std::vector<Buffer<glm::vec3>> normals = normalsOf(morphed);
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            const auto rest = viewAs<glm::vec3>(m_fine[mesh].find(attribute::normal));
            Attribute* deltas = find(m_fine[mesh], attribute::normal);
            for (std::size_t vertex = 0; deltas && vertex < rest.size(); ++vertex) {
                const glm::vec3 normal = normals[mesh][vertex];
                editAs<glm::vec3>(*deltas)[vertex] = normal == glm::vec3(0) ? normal : normal - rest[vertex];
            }
        }
    }

    MeshList m_coarse;
    const WeldedSurface& m_whole;
    std::optional<SingleSidedSurface> m_single;
    /// What is smoothed: one of those two.
    const WeldedSurface& m_surface;
    std::span<const TessellationGrid> m_grids;
    std::span<Mesh> m_fine;
    LoopRules m_rules;
    TessellationGrid m_welded;
    std::vector<Buffer<std::uint32_t>> m_pointOf;
};

} // namespace

bool isUnchanged(const WeldedSurface& surface)
{
    return surface.firstVertex.size() == 1 && surface.places.first.size() == surface.places.groupOf.size();
}

void smoothByLoop(const MeshGroup& coarse, const WeldedSurface& surface, std::span<const TessellationGrid> grids,
                  std::span<Mesh> fine, const JobControl& job)
{
    assert(grids.size() == coarse.meshes.size() && fine.size() == grids.size());
    LoopSmoother(coarse, surface, grids, fine).run(job);
}

} // namespace tessera
