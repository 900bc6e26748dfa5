#include "subdivide/curved/curved.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tessera::inline subdivision {
namespace {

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

/// The planes that an edge must stay in, as its flat triangles have them.
struct EdgePlanes {
    void add(const glm::dvec3& other)
    {
        isStraight |= glm::length(glm::cross(normal, other)) > 0 || normal == other;
        normal = other;
    }

    [[nodiscard]] glm::dvec3 confine(const glm::dvec3& offset) const
    {
        return isStraight ? glm::dvec3(0) : offset - normal * glm::dot(normal, offset);
    }

    glm::dvec3 normal{0};
    bool isStraight = false;
};

} // namespace

glm::dmat2x3 PnTriangle::slopesOfOffsetAt(const glm::dvec3& w) const
{
    glm::dmat3 byWeight = glm::outerProduct(6.0 * middle, glm::dvec3(w.y * w.z, w.z * w.x, w.x * w.y));
    for (int start = 0; start < 3; ++start) {
        const int end = (start + 1) % 3;
        byWeight[start] += (edges[start][0] * (2 * w[start]) + edges[start][1] * w[end]) * (3 * w[end]);
        byWeight[end] += (edges[start][0] * w[start] + edges[start][1] * (2 * w[end])) * (3 * w[start]);
    }
    return {byWeight[1] - byWeight[0], byWeight[2] - byWeight[0]};
}

PnTriangle PnTriangle::scaled(const glm::dvec3& factors) const
{
    PnTriangle result{corners};
    for (int k = 0; k < 3; ++k)
        result.edges[k] = {edges[k][0] * factors[k], edges[k][1] * factors[k]};
    result.setMiddle();
    return result;
}

PnTriangle PnTriangle::transformed(const glm::dmat3& matrix) const
{
    PnTriangle result{.corners = corners, .middle = matrix * middle};
    for (int k = 0; k < 3; ++k)
        result.edges[k] = {matrix * edges[k][0], matrix * edges[k][1]};
    return result;
}

void PnTriangle::setMiddle()
{
    middle = glm::dvec3(0);
    for (const auto& [nearStart, nearEnd] : edges)
        middle += (nearStart + nearEnd) / 4.0;
    // On a facet of a cone only the base is curved, and the bulge falls off linearly towards the tip, not as a square.
    constexpr double ofCone = 2.8;
    glm::dvec3 sizes;
    for (int k = 0; k < 3; ++k)
        sizes[k] = glm::dot(edges[k][0], edges[k][0]) + glm::dot(edges[k][1], edges[k][1]);
    if (std::max({sizes.x, sizes.y, sizes.z}) <= 0.9999 * (sizes.x + sizes.y + sizes.z))
        return;
    const glm::dvec3 normal = unitOrZero(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    middle += normal * (glm::dot(normal, middle) * (ofCone - 1));
}

PnTriangle flatTriangle(const Mesh& mesh, std::size_t face)
{
    const glm::uvec3 corners = mesh.triangles[face];
    return {.corners = {mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]}};
}

CurvedSurface::CurvedSurface(const MeshGroup& group, const SubdivideOptions& options, const JobControl& job)
    : m_meshes(group.meshes), m_surface(group.meshes), m_strength(options.strength)
{
    const std::span<const glm::uvec3> triangles = m_surface.triangles;
    const Buffer<glm::vec3> own =
        group.shapeNormals.empty() ? cornerNormalsOf(m_meshes, m_surface, job) : Buffer<glm::vec3>();
    const std::span<const glm::vec3> normals = group.shapeNormals.empty() ? own : group.shapeNormals;
    const std::vector<bool> pinned = m_surface.marked(group.pinned);
    // The half-edges on each edge, as a list that starts at the edge's first. The others are linked in from the last.
    const Groups& edges = m_surface.edges;
    constexpr std::uint32_t last = UINT32_MAX;
    Buffer<std::uint32_t> nextOnEdge(normals.size(), last);
    for (std::size_t corner = normals.size(); corner-- > 0;) {
        if (const std::uint32_t first = edges.first[edges.groupOf[corner]]; first != corner)
            nextOnEdge[corner] = std::exchange(nextOnEdge[first], std::uint32_t(corner));
    }
    m_offsets.resize(2 * edges.first.size());
    const auto curveEdge = [&](std::size_t edge) {
        std::array<EdgeEnd, 2> ends;
        EdgePlanes planes;
        const bool open = m_surface.uses[edge].count == 1;
        for (std::uint32_t corner = edges.first[edge]; corner != last; corner = nextOnEdge[corner]) {
            // A triangle without area has no say, as its normals are arbitrary.
            if (areaNormal(m_surface.positions, triangles[corner / 3]) == glm::dvec3(0))
                continue;
            if (normals[corner] == normals[nextHalfEdge(corner)] &&
                normals[corner] == normals[previousHalfEdge(corner)])
                planes.add(normals[corner]);
            const auto [start, end] = endsOf(triangles, corner);
            const glm::dvec3 along = glm::dvec3(m_surface.positions[end]) - glm::dvec3(m_surface.positions[start]);
            if (!open || !pinned[start])
                ends[start <= end ? 0 : 1].add(normals[corner], along);
            if (!open || !pinned[end])
                ends[start <= end ? 1 : 0].add(normals[nextHalfEdge(corner)], -along);
        }
        const double strength = m_strength * (group.edgeStrengths.empty() ? 1 : group.edgeStrengths[edges.first[edge]]);
        for (std::size_t end = 0; end < 2; ++end)
            m_offsets[2 * edge + end] = planes.confine(ends[end].offset()) * strength;
    };
    parallelForEach(edges.first.size(), job, curveEdge, 4096);
}

PnTriangle CurvedSurface::pnTriangle(std::size_t mesh, std::size_t face) const
{
    const Buffer<glm::vec3>& positions = m_meshes[mesh]->positions;
    const glm::uvec3 own = m_meshes[mesh]->triangles[face];
    face += m_surface.firstFace[mesh];
    const glm::uvec3 welded = m_surface.triangles[face];
    const auto edgeOf = [&](std::size_t k, bool isForward) {
        const glm::vec3* offsets = &m_offsets[2 * std::size_t(m_surface.edges.groupOf[3 * face + k])];
        return std::array<glm::dvec3, 2>{offsets[isForward ? 0 : 1], offsets[isForward ? 1 : 0]};
    };
    PnTriangle triangle{
        {positions[own.x], positions[own.y], positions[own.z]},
        {edgeOf(0, welded.x <= welded.y), edgeOf(1, welded.y <= welded.z), edgeOf(2, welded.z <= welded.x)}};
    triangle.setMiddle();
    // With this middle, a triangle that has two corners in one place lies on the curve of its one edge.
    for (int k = 0; k < 3; ++k) {
        if (welded[k] == welded[(k + 1) % 3])
            triangle.middle = triangle.edges[(k + 1) % 3][0];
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
    // The normal in the middle of an edge is the mean of its ends', mirrored across the edge, which shows inflections.
    const glm::uvec3 corners = coarse.triangles[run.face];
    const auto atMiddle = [&](std::uint32_t start, std::uint32_t end) {
        const glm::vec3 along = roughUnitOr(coarse.positions[end] - coarse.positions[start], glm::vec3(0));
        const glm::vec3 sum = given[start] + given[end];
        const glm::vec3 mirrored = roughUnitOr(glm::reflect(sum, along), given[start]);
        // The mean itself gives the linear blend.
        return m_strength < 1 ? glm::mix(sum / 2.0F, mirrored, float(m_strength)) : mirrored;
    };
    const glm::mat3 atCorners(given[corners.x], given[corners.y], given[corners.z]);
    const glm::mat3 atMiddles(atMiddle(corners.x, corners.y), atMiddle(corners.y, corners.z),
                              atMiddle(corners.z, corners.x));
    const std::span<glm::vec3> normals = editAs<glm::vec3>(*fine.find(attribute::normal));
    Attribute* tangents = fine.find(attribute::tangent);
    std::size_t vertex = run.firstVertex;
    for (const glm::vec3& w : run.weights) {
        normals[vertex] =
            roughUnitOr(atCorners * (w * w) + atMiddles * (2.0F * w * glm::vec3(w.y, w.z, w.x)), normals[vertex]);
        if (tangents)
            editAs<glm::vec4>(*tangents)[vertex] = squaredTangent(viewAs<glm::vec4>(tangents)[vertex], normals[vertex]);
        ++vertex;
    }
}

} // namespace tessera::inline subdivision
