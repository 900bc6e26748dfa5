#include "model/solid.h"

#include "base/parallel.h"
#include "mesh/grouping.h"
#include "model/animation.h"
#include "model/deformation.h"
#include "model/validation.h"

namespace tessera {

void SolidSum::addTriangles(std::span<const glm::vec3> positions, std::span<const std::uint64_t> hashes,
                            std::span<const glm::uvec3> triangles)
{
    glm::vec3 low(FLT_MAX);
    glm::vec3 high(-FLT_MAX);
    double volume = 0;
    std::uint64_t imbalance = 0;
    for (const glm::uvec3& triangle : triangles) {
        const glm::vec3& a = positions[triangle.x];
        const glm::vec3& b = positions[triangle.y];
        const glm::vec3& c = positions[triangle.z];
        low = glm::min(low, glm::min(a, glm::min(b, c)));
        high = glm::max(high, glm::max(a, glm::max(b, c)));
        volume += glm::determinant(glm::dmat3(glm::dvec3(a) - m_apex, glm::dvec3(b) - m_apex, glm::dvec3(c) - m_apex));
        const std::array start = {hashes[triangle.x], hashes[triangle.y], hashes[triangle.z]};
        const std::array end = {mixHash(start[0], 2), mixHash(start[1], 2), mixHash(start[2], 2)};
        imbalance += start[0] * (end[1] - end[2]) + start[1] * (end[2] - end[0]) + start[2] * (end[0] - end[1]);
    }
    m_box.add(low);
    m_box.add(high);
    m_volume += volume / 6;
    m_imbalance += imbalance;
}

void SolidSum::add(const Mesh& mesh, const JobControl& job)
{
    if (m_box.isEmpty() && !mesh.triangles.empty())
        m_apex = mesh.positions[mesh.triangles[0].x];
    Buffer<std::uint64_t> hashes(mesh.positions.size());
    parallelForEach(hashes.size(), withoutProgress(job),
                    [&](std::size_t vertex) { hashes[vertex] = mixHash(hashOf(mesh.positions[vertex]), 1); });
    constexpr std::size_t grain = 65536;
    std::vector<SolidSum> parts(chunkCount(mesh.triangles.size(), grain));
    parallelFor(mesh.triangles.size(), grain, job, [&](std::size_t begin, std::size_t end) {
        parts[begin / grain].m_apex = m_apex;
        parts[begin / grain].addTriangles(mesh.positions, hashes,
                                          std::span(mesh.triangles).subspan(begin, end - begin));
    });
    for (const SolidSum& part : parts) {
        m_box.add(part.m_box.low);
        m_box.add(part.m_box.high);
        m_volume += part.m_volume;
        m_imbalance += part.m_imbalance;
    }
}

SolidSum models::sumSolid(const Model& model, const glm::dmat4& turn, const JobControl& job)
{
    const Pose rest = samplePose(model);
    const std::vector<Placement> placed = shownPlacements(model);
    SolidSum sum;
    for (std::size_t index = 0; index < placed.size(); ++index) {
        checkpoint(job, double(index) / double(placed.size()));
        const Deformation deformation = transformed(deformationOf(model, placed[index], rest), turn);
        for (const Primitive& primitive : model.shapes[placed[index].shape].primitives) {
            if (leavesInPlace(deformation, primitive.mesh))
                sum.add(primitive.mesh, withoutProgress(job));
            else
                sum.add(placedMesh(primitive.mesh, deformation, Placing::Positions, withoutProgress(job)),
                        withoutProgress(job));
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
