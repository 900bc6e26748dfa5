#include "model/solid.h"

#include "base/parallel.h"
#include "mesh/grouping.h"
#include "model/animation.h"
#include "model/deformation.h"
#include "model/validation.h"

namespace tessera {

void SolidSum::addTriangles(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles)
{
    for (const glm::uvec3& triangle : triangles) {
        glm::dmat3 corners;
        std::array<std::uint64_t, 3> asStart{};
        std::array<std::uint64_t, 3> asEnd{};
        for (int k = 0; k < 3; ++k) {
            const glm::vec3 position = positions[triangle[k]];
            m_box.add(position);
            corners[k] = glm::dvec3(position) - m_apex;
            asStart[k] = mixHash(hashOf(position), 1);
            asEnd[k] = mixHash(asStart[k], 2);
        }
        m_volume += glm::determinant(corners) / 6;
        for (int k = 0; k < 3; ++k)
            m_imbalance += asStart[k] * (asEnd[(k + 1) % 3] - asEnd[(k + 2) % 3]);
    }
}

void SolidSum::add(const Mesh& mesh, const JobControl& job)
{
    if (m_box.isEmpty() && !mesh.triangles.empty())
        m_apex = mesh.positions[mesh.triangles[0].x];
    constexpr std::size_t grain = 65536;
    std::vector<SolidSum> parts(pieceCount(mesh.triangles.size(), grain));
    parallelFor(mesh.triangles.size(), grain, job, [&](std::size_t begin, std::size_t end) {
        parts[begin / grain].m_apex = m_apex;
        parts[begin / grain].addTriangles(mesh.positions, std::span(mesh.triangles).subspan(begin, end - begin));
    });
    for (const SolidSum& part : parts) {
        m_box.add(part.m_box.low);
        m_box.add(part.m_box.high);
        m_volume += part.m_volume;
        m_imbalance += part.m_imbalance;
    }
}

SolidSum sumSolid(const Model& model, const glm::dmat4& turn, const JobControl& job)
{
    const Pose rest = samplePose(model);
    const std::vector<Placement> placed = placements(model);
    SolidSum sum;
    for (std::size_t index = 0; index < placed.size(); ++index) {
        checkpoint(job, double(index) / double(placed.size()));
        const Deformation deformation = transformed(deformationOf(model, placed[index], rest), turn);
        for (const Primitive& primitive : model.shapes[placed[index].shape].primitives) {
            if (leavesInPlace(deformation, primitive.mesh))
                sum.add(primitive.mesh, withoutProgress(job));
            else
                sum.add(deformed(primitive.mesh, deformation), withoutProgress(job));
        }
    }
    return sum;
}

Solid measureSolid(const Model& model, const JobControl& job)
{
    validate(model, Validation::Geometry);
    return sumSolid(model, glm::dmat4(1), job).solid();
}

} // namespace tessera
