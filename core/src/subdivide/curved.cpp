#include "subdivide/curved.h"

#include "base/attribute_view.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <algorithm>
#include <cassert>

namespace tessera {
namespace {

Buffer<glm::vec3> cornerNormals(MeshList meshes, const WeldedSurface& surface, double creaseAngle)
{
    const bool allGiven = std::ranges::all_of(meshes, [](const Mesh* mesh) { return mesh->find(attribute::normal); });
    Buffer<glm::vec3> normals =
        allGiven ? Buffer<glm::vec3>(3 * surface.triangles.size()) : guessCornerNormals(surface, creaseAngle);
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        const Mesh& mesh = *meshes[index];
        const auto given = viewAs<glm::vec3>(mesh.find(attribute::normal));
        for (std::size_t side = 0; !given.empty() && side < 3 * mesh.triangles.size(); ++side)
            normals[3 * surface.firstFace[index] + side] = unitOr(given[startOf(mesh.triangles, side)], glm::vec3(0));
    }
    return normals;
}

/// What the triangles on an edge say about the tangent planes at one of its ends.
struct EdgeEnd {
    /// `edge` points away from this end.
    void add(const glm::dvec3& normal, const glm::dvec3& edge)
    {
        if (count++ == 0)
            firstNormal = normal;
        const glm::dvec3 across = glm::cross(firstNormal, normal);
        if (glm::dot(across, across) > glm::dot(crease, crease))
            crease = across;
        sumOfOffsets -= normal * (glm::dot(edge, normal) / 3);
        toOtherEnd = edge;
    }

    [[nodiscard]] glm::dvec3 offset() const
    {
        // The line where two tangent planes meet keeps both sides true to their normals, and a flat cap flat. It is
        // noise if the planes nearly agree, and no use if it points away from the edge.
        const double sine = glm::length(crease);
        const double along = sine > 0.1 ? glm::dot(toOtherEnd, crease) / sine : 0;
        if (std::abs(along) > 0.5 * glm::length(toOtherEnd))
            return (crease * (along / sine) - toOtherEnd) / 3.0;
        return sumOfOffsets / double(std::max(count, 1));
    }

    int count = 0;
    glm::dvec3 firstNormal{0};
    glm::dvec3 crease{0};
    glm::dvec3 sumOfOffsets{0};
    glm::dvec3 toOtherEnd{0};
};

} // namespace

PnTriangle flatTriangle(const Mesh& mesh, std::size_t face)
{
    const glm::uvec3 corners = mesh.triangles[face];
    return {.corners = {mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]}};
}

CurvedSurface::CurvedSurface(const MeshGroup& group, const SubdivideOptions& options)
    : m_meshes(group.meshes), m_surface(group.meshes), m_strength(options.strength)
{
    const std::span<const glm::uvec3> triangles = m_surface.triangles;
    const Buffer<glm::vec3> normals =
        cornerNormals(m_meshes, m_surface, options.creaseAngle.value_or(usualCreaseAngle));
    const std::vector<bool> pinned = m_surface.marked(group.pinned);
    std::vector<EdgeEnd> ends(2 * m_surface.uses.size());
    for (std::size_t side = 0; side < normals.size(); ++side) {
        // A triangle without area has no say, as its normals are arbitrary.
        if (areaNormal(m_surface.positions, triangles[side / 3]) == glm::dvec3(0))
            continue;
        const glm::dvec3 edge = glm::dvec3(m_surface.positions[endOf(triangles, side)]) -
                                glm::dvec3(m_surface.positions[startOf(triangles, side)]);
        const bool open = m_surface.uses[m_surface.edges.groupOf[side]].count == 1;
        if (!open || !pinned[startOf(triangles, side)])
            ends[edgeEnd(side, 0)].add(normals[side], edge);
        if (!open || !pinned[endOf(triangles, side)])
            ends[edgeEnd(side, 1)].add(normals[nextSide(side)], -edge);
    }
    m_offsets.reserve(ends.size());
    for (const EdgeEnd& end : ends)
        m_offsets.push_back(end.offset() * m_strength);
}

std::size_t CurvedSurface::edgeEnd(std::size_t side, int end) const
{
    const bool forward = startOf(m_surface.triangles, side) <= endOf(m_surface.triangles, side);
    return 2 * std::size_t(m_surface.edges.groupOf[side]) + (forward ? end : 1 - end);
}

PnTriangle CurvedSurface::pnTriangle(std::size_t mesh, std::size_t face) const
{
    PnTriangle triangle = flatTriangle(*m_meshes[mesh], face);
    face += m_surface.firstFace[mesh];
    for (std::size_t k = 0; k < 3; ++k) {
        triangle.sides[k] = {m_offsets[edgeEnd(3 * face + k, 0)], m_offsets[edgeEnd(3 * face + k, 1)]};
        triangle.middle += (triangle.sides[k][0] + triangle.sides[k][1]) / 4.0;
    }
    // With this middle, a triangle that has two corners in one place lies on the curve of its one edge.
    for (std::size_t k = 0; k < 3; ++k) {
        if (startOf(m_surface.triangles, 3 * face + k) == endOf(m_surface.triangles, 3 * face + k))
            triangle.middle = triangle.sides[(k + 1) % 3][0];
    }
    return triangle;
}

void CurvedSurface::bend(std::size_t mesh, const VertexRun& run, Mesh& fine) const
{
    assert(run.firstVertex + run.weights.size() <= fine.positions.size());
    const PnTriangle triangle = pnTriangle(mesh, run.face);
    for (std::size_t k = 0; k < run.weights.size(); ++k)
        fine.positions[run.firstVertex + k] = triangle.at(run.weights[k]);
    bendDirections(mesh, run, fine);
}

void CurvedSurface::bendDirections(std::size_t mesh, const VertexRun& run, Mesh& fine) const
{
    const Mesh& coarse = *m_meshes[mesh];
    const auto given = viewAs<glm::vec3>(coarse.find(attribute::normal));
    if (given.empty())
        return;
    // The normal in the middle of a side is the mean of its ends', mirrored across the side, which shows inflections.
    const glm::uvec3 corners = coarse.triangles[run.face];
    glm::mat3 atCorners;
    glm::mat3 atMiddles;
    for (int k = 0; k < 3; ++k) {
        const std::uint32_t next = corners[(k + 1) % 3];
        const glm::vec3 along = unitOr(coarse.positions[next] - coarse.positions[corners[k]], glm::vec3(0));
        atCorners[k] = given[corners[k]];
        atMiddles[k] = unitOr(glm::reflect(atCorners[k] + given[next], along), atCorners[k]);
        if (m_strength < 1) // the mean itself gives the linear blend
            atMiddles[k] = glm::mix((atCorners[k] + given[next]) / 2.0F, atMiddles[k], float(m_strength));
    }
    const std::span<glm::vec3> normals = editAs<glm::vec3>(*fine.find(attribute::normal));
    Attribute* tangents = fine.find(attribute::tangent);
    std::size_t vertex = run.firstVertex;
    for (const glm::vec3& w : run.weights) {
        normals[vertex] =
            unitOr(atCorners * (w * w) + atMiddles * (2.0F * w * glm::vec3(w.y, w.z, w.x)), normals[vertex]);
        if (tangents)
            editAs<glm::vec4>(*tangents)[vertex] = squaredTangent(viewAs<glm::vec4>(tangents)[vertex], normals[vertex]);
        ++vertex;
    }
}

} // namespace tessera
