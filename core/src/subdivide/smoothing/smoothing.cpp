#include "subdivide/smoothing/smoothing.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

/// −1 if the mesh's normals are on the clockwise side of its triangles.
float facingOf(const Mesh& mesh)
{
    const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    double agreement = 0;
    for (std::size_t face = 0; !normals.empty() && face < mesh.triangles.size(); ++face)
        agreement +=
            glm::dot(areaNormal(mesh.positions, mesh.triangles[face]), glm::dvec3(normals[mesh.triangles[face].x]));
    return agreement < 0 ? -1 : 1;
}

Buffer<glm::vec3> sumOf(const Buffer<glm::vec3>& positions, Buffer<glm::vec3> offsets)
{
    std::ranges::transform(positions, offsets, offsets.begin(), std::plus());
    return offsets;
}

class SmoothWriter {
public:
    SmoothWriter(const SmoothedCage& cage, const Smoothing& smoothing, std::span<Mesh> fine)
        : m_cage(cage), m_smoothing(smoothing), m_fine(fine)
    {
    }

    void run(const JobControl& job)
    {
        const std::size_t targets = mostMorphTargets(m_cage.meshes);
        const double share = 1 / double(targets + 1);
        const Buffer<glm::vec3> positions = m_smoothing.smooth(m_cage.surface.positions, subJob(job, 0, share));
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            m_fine[mesh].positions.resize(m_smoothing.pointOf[mesh].size());
            spread(positions, mesh, m_fine[mesh].positions);
        }
        if (m_cage.hasHardEdges)
            partPointsAtHardEdges();
        if (std::ranges::any_of(m_fine, [](const Mesh& mesh) { return mesh.find(attribute::normal); }))
            setNormals(normalsOf(m_cage.surface.positions, positions, withoutProgress(job)));
        for (std::size_t target = 0; target < targets; ++target)
            setMorph(target, positions, subJob(job, share * double(target + 1), share * double(target + 2)));
    }

private:
    void spread(const Buffer<glm::vec3>& values, std::size_t mesh, std::span<glm::vec3> out) const
    {
        std::ranges::transform(m_smoothing.pointOf[mesh], out.begin(),
                               [&](std::uint32_t point) { return values[point]; });
    }

    /// The normals that the vertices have inherited tell the two sides of a hard edge apart.
    void partPointsAtHardEdges()
    {
        Buffer<std::uint32_t> points;
        Buffer<glm::vec3> inherited;
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            const auto normals = viewAs<glm::vec3>(m_fine[mesh].find(attribute::normal));
            for (std::size_t vertex = 0; vertex < m_smoothing.pointOf[mesh].size(); ++vertex) {
                points.push_back(m_smoothing.pointOf[mesh][vertex]);
                inherited.push_back(normals.empty() ? glm::vec3(0) : normals[vertex]);
            }
        }
        const Groups sides = groupEqual(
            points.size(), [&](std::size_t vertex) { return mixHash(hashOf(inherited[vertex]), points[vertex]); },
            [&](std::size_t a, std::size_t b) { return points[a] == points[b] && inherited[a] == inherited[b]; });
        std::span<const std::uint32_t> rest = sides.groupOf;
        for (const Mesh& mesh : m_fine) {
            m_partedPointOf.emplace_back(rest.first(mesh.positions.size()));
            rest = rest.subspan(mesh.positions.size());
        }
        m_partedPoints = sides.first.size();
    }

    /// For each vertex of each mesh: the smoothed surface's normal, or 0 where it has no area.
    [[nodiscard]] std::vector<Buffer<glm::vec3>> normalsOf(const Buffer<glm::vec3>& cage,
                                                           const Buffer<glm::vec3>& points, const JobControl& job) const
    {
        const auto& pointOf = m_cage.hasHardEdges ? m_partedPointOf : m_smoothing.pointOf;
        std::vector<Buffer<glm::vec3>> normals = m_smoothing.sumNormals(cage, points, job);
        Buffer<glm::vec3> whole(std::max(points.size(), m_partedPoints), glm::vec3(0));
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            const float sign = facingOf(*m_cage.meshes[mesh]);
            for (std::size_t vertex = 0; vertex < normals[mesh].size(); ++vertex) {
                // Adding 0 keeps a component of 0 from becoming −0.
                normals[mesh][vertex] = normals[mesh][vertex] * sign + 0.0F;
                whole[pointOf[mesh][vertex]] += normals[mesh][vertex];
            }
        }
        // Copies at a seam share a normal, unless the surface folds back there, as on a fin or a two-sided leaf.
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            for (std::size_t vertex = 0; vertex < normals[mesh].size(); ++vertex) {
                const glm::vec3 own = unitOr(normals[mesh][vertex], glm::vec3(0));
                const glm::vec3 sum = whole[pointOf[mesh][vertex]];
                const glm::vec3 shared = glm::length(sum) > 0.5F ? glm::normalize(sum) : own;
                normals[mesh][vertex] = own == glm::vec3(0) || glm::dot(own, shared) > 0.2F ? shared : own;
            }
        }
        return normals;
    }

    void setNormals(const std::vector<Buffer<glm::vec3>>& smooth)
    {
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
        const Buffer<glm::vec3> cageOffsets = m_cage.surface.morphOffsets(m_cage.meshes, target);
        Buffer<glm::vec3> offsets = m_smoothing.smooth(cageOffsets, job);
        bool morphsNormals = false;
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            Mesh& fine = m_fine[mesh];
            // A neighbour's morph spreads over the border, even into a mesh that had no offsets of its own.
            spread(offsets, mesh, positionDeltasOf(fine, target));
            morphsNormals |= findDeltas(fine, target, attribute::normal) != nullptr;
        }
        if (morphsNormals)
            setMorphedNormals(target, normalsOf(sumOf(m_cage.surface.positions, cageOffsets),
                                                sumOf(positions, std::move(offsets)), withoutProgress(job)));
    }

    void setMorphedNormals(std::size_t target, const std::vector<Buffer<glm::vec3>>& normals)
    {
        for (std::size_t mesh = 0; mesh < m_fine.size(); ++mesh) {
            const auto rest = viewAs<glm::vec3>(m_fine[mesh].find(attribute::normal));
            Attribute* deltas = findDeltas(m_fine[mesh], target, attribute::normal);
            for (std::size_t vertex = 0; deltas && vertex < rest.size(); ++vertex) {
                const glm::vec3 normal = normals[mesh][vertex];
                editAs<glm::vec3>(*deltas)[vertex] = normal == glm::vec3(0) ? normal : normal - rest[vertex];
            }
        }
    }

    const SmoothedCage& m_cage;
    const Smoothing& m_smoothing;
    std::span<Mesh> m_fine;
    /// As Smoothing::pointOf, but with a point for each side of a hard edge.
    std::vector<Buffer<std::uint32_t>> m_partedPointOf;
    std::size_t m_partedPoints = 0;
};

} // namespace

void applySmoothing(const SmoothedCage& cage, const Smoothing& smoothing, std::span<Mesh> fine, const JobControl& job)
{
    SmoothWriter(cage, smoothing, fine).run(job);
}

} // namespace tessera::inline subdivision
