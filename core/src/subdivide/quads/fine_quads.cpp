#include "subdivide/quads/fine_quads.h"

#include "base/parallel.h"
#include "mesh/edges.h"
#include "mesh/vertices.h"
#include "subdivide/quads/polygon_domain.h"
#include "subdivide/tessellation_grid.h"

namespace tessera::inline subdivision {
namespace {

using DomainQuad = std::array<glm::dvec2, 4>;

FacePoint onTriangle(const TriangleInDomain& triangle, const glm::dvec2& place)
{
    const glm::dmat3x2 at = triangle.places();
    return glm::inverse(glm::dmat2(at[1] - at[0], at[2] - at[0])) * (place - at[0]);
}

/// Gives the corners of the fine triangles the places of the old vertices that they are joined to.
void moveOrigins(FineMesh& fine, std::span<const std::uint32_t> joined, const Mesh& coarse, const Polygons& outlines)
{
    const std::vector<TriangleInDomain> laid = layOnDomains(coarse, outlines);
    for (std::size_t corner = 0; corner < 3 * fine.corners.size(); ++corner) {
        const std::uint32_t vertex = startOf(fine.mesh.triangles, corner);
        if (joined[vertex] == vertex)
            continue;
        const TriangleInDomain& face = laid[fine.faces[corner / 3]];
        const std::span<const std::uint32_t> outline = outlines[face.polygon];
        const auto onOutline = std::size_t(std::ranges::find(outline, joined[vertex]) - outline.begin());
        fine.corners[corner / 3][corner % 3] = onTriangle(face, cornerOfDomain(onOutline, outline.size()));
    }
}

/// `triangles` are those of one polygon, of which the first is `firstFace`.
void addOrigin(FineMesh& fine, const std::array<glm::dvec2, 3>& places, std::span<const TriangleInDomain> triangles,
               std::size_t firstFace)
{
    const auto depthIn = [&](const TriangleInDomain& triangle) {
        const glm::vec3 weights = weightsOf(onTriangle(triangle, (places[0] + places[1] + places[2]) / 3.0));
        return std::isnan(weights.x) ? -HUGE_VALF : std::min({weights.x, weights.y, weights.z});
    };
    const auto nearest = std::ranges::max_element(triangles, {}, depthIn);
    fine.faces.push_back(std::uint32_t(firstFace + std::size_t(nearest - triangles.begin())));
    fine.corners.push_back(
        {onTriangle(*nearest, places[0]), onTriangle(*nearest, places[1]), onTriangle(*nearest, places[2])});
}

void addOrigins(FineMesh& fine, const Mesh& coarse, const Polygons& outlines, int level)
{
    const std::vector<TriangleInDomain> laid = layOnDomains(coarse, outlines);
    for (std::size_t polygon = 0; polygon < outlines.size(); ++polygon) {
        const std::size_t count = outlines[polygon].size();
        const std::size_t firstFace = outlines.starts[polygon] - 2 * polygon;
        const auto addQuad = [&](std::size_t, const DomainQuad& quad) {
            for (const std::size_t half : {1, 2})
                addOrigin(fine, {quad[0], quad[half], quad[half + 1]}, std::span(laid).subspan(firstFace, count - 2),
                          firstFace);
        };
        for (std::size_t corner = 0; corner < count; ++corner) {
            const glm::dvec2 own = cornerOfDomain(corner, count);
            const DomainQuad quad = {own, (own + cornerOfDomain(corner + 1, count)) / 2.0, glm::dvec2(0),
                                     (own + cornerOfDomain(corner + count - 1, count)) / 2.0};
            forEachQuadBelow(0, quad, level - 1, addQuad);
        }
    }
}

} // namespace

void setQuads(Mesh& mesh, const Net& net, const JobControl& job)
{
    mesh.triangles.resize(2 * net.corners.size());
    mesh.polygonSizes.resize(net.corners.size());
    parallelForEach(net.corners.size(), job, [&](std::size_t corner) {
        const auto [a, b, c, d] = net.quadAt(Net::Index(corner));
        mesh.triangles[2 * corner] = {a, b, c};
        mesh.triangles[2 * corner + 1] = {a, c, d};
        mesh.polygonSizes[corner] = 4;
    });
}

FineMesh withPolygonOrigins(Mesh mesh, const Mesh& coarse, const Polygons& outlines, int level, Corners corners)
{
    if (level == 0)
        return withOrigins(std::move(mesh), coarse.triangles.size(), 0, corners);
    FineMesh fine{std::move(mesh), Buffer<std::uint32_t>(coarse.triangles.size() + 1)};
    // All of a polygon's triangles are put down to its first.
    std::uint32_t* start = fine.faceStarts.data();
    *start++ = 0;
    for (std::size_t polygon = 0; polygon < outlines.size(); ++polygon)
        start = std::fill_n(start, outlines[polygon].size() - 2, outlines.starts[polygon + 1] << (2 * level - 1));
    if (corners == Corners::Keep)
        addOrigins(fine, coarse, outlines, level);
    return fine;
}

HeldPoints findHeldPoints(const MeshGroup& group, std::size_t member, std::span<const Net> nets)
{
    const Mesh& coarse = *group.meshes[member];
    EdgeValues isHeld;
    for (std::size_t halfEdge = 0; !group.heldEdges.empty() && halfEdge < 3 * coarse.triangles.size(); ++halfEdge)
        isHeld.raise(endsOf(coarse.triangles, halfEdge),
                     float(group.heldEdgesOf(member, halfEdge / 3) >> halfEdge % 3 & 1));
    HeldPoints held;
    for (std::size_t edge = 0; !isHeld.empty() && edge < nets[0].halfEdges.size(); ++edge) {
        const auto [start, end] = nets[0].endsOf(edge);
        for (std::size_t level = 0; level < nets.size() && isHeld.at(start, end) > 0; ++level) {
            const std::size_t pieces = std::size_t{1} << level;
            for (std::size_t piece = 0; piece < pieces; ++piece)
                held.emplace_back(nets[level].edgePoint(edge * pieces + piece), 2 * piece < pieces ? start : end);
        }
    }
    return held;
}

void joinHeldPoints(const HeldPoints& held, const Mesh& coarse, const Polygons& outlines, FineMesh& fine)
{
    Buffer<std::uint32_t> joined = identityMap(fine.mesh.positions.size());
    for (const auto& [point, end] : held)
        joined[point] = end;
    if (!fine.corners.empty())
        moveOrigins(fine, joined, coarse, outlines);
    FineMesh kept;
    Buffer<glm::uvec3> triangles;
    Buffer<std::uint32_t> sizes;
    Buffer<std::uint32_t> keptBefore{0};
    for (std::size_t index = 0; index < fine.mesh.triangles.size(); ++index) {
        const glm::uvec3 old = fine.mesh.triangles[index];
        if (const glm::uvec3 triangle(joined[old.x], joined[old.y], joined[old.z]); !isCollapsed(triangle)) {
            triangles.push_back(triangle);
            if (!fine.corners.empty()) {
                kept.corners.push_back(fine.corners[index]);
                kept.faces.push_back(fine.faces[index]);
            }
        }
        keptBefore.push_back(std::uint32_t(triangles.size()));
        if (index % 2 == 1 && keptBefore[index + 1] > keptBefore[index - 1])
            sizes.push_back(keptBefore[index + 1] - keptBefore[index - 1] + 2);
    }
    for (const std::uint32_t start : fine.faceStarts)
        kept.faceStarts.push_back(keptBefore[start]);
    kept.mesh = withTriangles(fine.mesh, triangles, coarse.positions.size());
    kept.mesh.polygonSizes = std::move(sizes);
    fine = std::move(kept);
}

} // namespace tessera::inline subdivision
