// New vertices are numbered as they are first needed, so each old face owns one run of them:
//
//     | old vertices | made for face 0 | made for face 1 | ...

#include "subdivide/adaptive/fine_meshes.h"

#include "base/parallel.h"
#include "mesh/edges.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace tessera::inline subdivision {
namespace {

using Index = Triangulation::Index;

/// For each shared edge that a collapsed face lies on: the fractions at which it is cut, rising.
using EdgeCuts = std::map<std::uint32_t, std::vector<float>>;

EdgeCuts findCutsForCollapsedFaces(const BaseFaces& faces, const Triangulation& triangulation)
{
    EdgeCuts cuts;
    for (std::size_t halfEdge = 0; halfEdge < 3 * faces.size(); ++halfEdge) {
        if (faces.isCollapsed(halfEdge / 3))
            cuts.try_emplace(faces.edges.edgeOf[halfEdge]);
    }
    for (Index triangle = 0; !cuts.empty() && triangle < triangulation.size(); ++triangle) {
        const SubTriangle subTriangle = triangulation.subTriangleOf(triangle);
        for (const FacePoint& point : subTriangle.corners) {
            const int under = edgeUnder(point);
            const std::size_t halfEdge = 3 * std::size_t(subTriangle.face) + std::size_t(std::max(under, 0));
            if (const auto found = cuts.find(faces.edges.edgeOf[halfEdge]); under >= 0 && found != cuts.end())
                found->second.push_back(weightsOf(point)[faces.edges.isReversed[halfEdge] ? under : (under + 1) % 3]);
        }
    }
    for (auto& [edge, fractions] : cuts) {
        std::ranges::sort(fractions);
        fractions.erase(std::unique(fractions.begin(), fractions.end()), fractions.end());
    }
    return cuts;
}

/// Builds one mesh, a face at a time.
class MeshAssembler {
public:
    explicit MeshAssembler(const Mesh& coarse) : m_coarse(coarse), m_edges(findEdges(coarse.triangles)) {}

    void beginFace()
    {
        m_fine.faceStarts.push_back(std::uint32_t(m_triangles.size()));
        m_runStarts.push_back(m_weights.size());
    }

    /// Each call for an inner point makes a vertex.
    std::uint32_t vertexAt(const FacePoint& point)
    {
        const std::size_t face = m_runStarts.size() - 1;
        if (const int corner = cornerUnder(point); corner >= 0)
            return m_coarse.triangles[face][corner];
        const auto vertex = std::uint32_t(m_coarse.positions.size() + m_weights.size());
        if (const int under = edgeUnder(point); under >= 0) {
            const std::size_t halfEdge = 3 * face + std::size_t(under);
            const bool isForward = startOf(m_coarse.triangles, halfEdge) < endOf(m_coarse.triangles, halfEdge);
            const float along = weightsOf(point)[isForward ? (under + 1) % 3 : under];
            const auto [entry, isNew] = m_onEdges.try_emplace(
                std::uint64_t(m_edges.groupOf[halfEdge]) << 32 | std::bit_cast<std::uint32_t>(along), vertex);
            if (!isNew)
                return entry->second;
        }
        m_weights.push_back(weightsOf(point));
        return vertex;
    }

    void addTriangle(const glm::uvec3& vertices, const std::array<FacePoint, 3>& corners)
    {
        m_triangles.push_back(vertices);
        m_fine.corners.push_back(corners);
    }

    [[nodiscard]] std::size_t triangleCount() const { return m_triangles.size(); }

    /// The runs point into this assembler.
    FineMesh finish(std::vector<VertexRun>& runs, const PolygonDomains* polygons, const JobControl& job)
    {
        beginFace();
        m_edges = {};
        m_onEdges = decltype(m_onEdges)();
        for (std::size_t face = 0; face < m_coarse.triangles.size(); ++face) {
            if (const std::size_t count = m_runStarts[face + 1] - m_runStarts[face]; count > 0)
                runs.push_back({face, std::span(m_weights).subspan(m_runStarts[face], count),
                                m_coarse.positions.size() + m_runStarts[face]});
        }
        const VertexInterpolator interpolator(m_coarse, m_fine.mesh, m_coarse.positions.size() + m_weights.size(),
                                              VertexInterpolator::Positions::Blend, polygons);
        parallelForEach(
            runs.size(), job, [&](std::size_t run) { interpolator.fill(runs[run]); }, 1024);
        m_fine.mesh.triangles = std::move(m_triangles);
        return std::move(m_fine);
    }

private:
    const Mesh& m_coarse;
    Groups m_edges;
    FineMesh m_fine;
    Buffer<glm::uvec3> m_triangles;
    Buffer<glm::vec3> m_weights;
    Buffer<std::size_t> m_runStarts;
    /// By the mesh's own edge, and the fraction from its lower end.
    std::unordered_map<std::uint64_t, std::uint32_t> m_onEdges;
};

/// Two half-edges of a collapsed face lie on one edge. Joining their points by rungs keeps every triangle collapsed,
/// and the face closed if a morph target opens it.
void addLadder(const BaseFaces& faces, std::size_t face, const EdgeCuts& cuts, MeshAssembler& assembler)
{
    const std::span<const std::uint32_t> edges = std::span(faces.edges.edgeOf).subspan(3 * face, 3);
    const auto first = std::size_t(std::ranges::find(edges, SharedEdges::none) - edges.begin());
    const std::size_t toApex = (first + 1) % 3;
    std::vector<float> fractions = cuts.at(edges[toApex]);
    if (faces.edges.isReversed[3 * face + toApex]) {
        std::ranges::reverse(fractions);
        std::ranges::transform(fractions, fractions.begin(), [](float fraction) { return 1 - fraction; });
    }
    const auto add = [&](const std::array<FacePoint, 3>& corners) {
        assembler.addTriangle(
            {assembler.vertexAt(corners[0]), assembler.vertexAt(corners[1]), assembler.vertexAt(corners[2])}, corners);
    };
    const FacePoint apex = faceCorners[(first + 2) % 3];
    FacePoint left = faceCorners[first];
    FacePoint right = faceCorners[toApex];
    for (const float fraction : fractions) {
        const FacePoint nextLeft = glm::mix(faceCorners[first], apex, fraction);
        const FacePoint nextRight = glm::mix(faceCorners[toApex], apex, fraction);
        add({left, right, nextRight});
        add({left, nextRight, nextLeft});
        left = nextLeft;
        right = nextRight;
    }
    add(fractions.empty() ? faceCorners : std::array{left, right, apex});
}

} // namespace

AssembledMeshes assembleMeshes(const BaseFaces& faces, const Triangulation& triangulation,
                               std::span<const float> errors, const JobControl& job)
{
    constexpr std::uint32_t unnumbered = UINT32_MAX;
    const TrianglesByFace byFace(triangulation, faces.size());
    const EdgeCuts cuts = findCutsForCollapsedFaces(faces, triangulation);
    // For each point, in the mesh of its face.
    Buffer<std::uint32_t> vertexOf(triangulation.pointCount(), unnumbered);
    const auto addFace = [&](std::size_t face, MeshAssembler& assembler, Buffer<float>& ownErrors) {
        assembler.beginFace();
        if (faces.isCollapsed(face)) {
            addLadder(faces, face, cuts, assembler);
            ownErrors.resize(assembler.triangleCount(), 0);
        }
        for (const Index triangle : byFace[face]) {
            const SubTriangle subTriangle = triangulation.subTriangleOf(triangle);
            glm::uvec3 vertices;
            for (int k = 0; k < 3; ++k) {
                std::uint32_t& vertex = vertexOf[triangulation.startOf(triangulation[triangle].halfEdges[k])];
                vertices[k] = vertex = vertex == unnumbered ? assembler.vertexAt(subTriangle.corners[k]) : vertex;
            }
            assembler.addTriangle(vertices, subTriangle.corners);
            ownErrors.push_back(errors[triangle]);
        }
    };

    AssembledMeshes result;
    const auto groups = double(faces.groups.size());
    for (std::size_t group = 0, nextFace = 0; group < faces.groups.size(); ++group) {
        const JobControl part = subJob(job, double(group) / groups, double(group + 1) / groups);
        const std::span<const Mesh* const> meshes = faces.groups[group].meshes;
        std::vector<MeshAssembler> assemblers;
        assemblers.reserve(meshes.size());
        std::vector<std::vector<VertexRun>> runs(meshes.size());
        for (std::size_t member = 0; member < meshes.size(); ++member) {
            MeshAssembler& assembler = assemblers.emplace_back(*meshes[member]);
            Buffer<float>& ownErrors = result.errors.emplace_back();
            for (std::size_t face = 0; face < meshes[member]->triangles.size(); ++face) {
                if (face % 1024 == 0)
                    checkpoint(part, 0);
                addFace(nextFace++, assembler, ownErrors);
            }
            result.meshes.push_back(
                assembler.finish(runs[member], faces.domainsOf(nextFace - 1), withoutProgress(part)));
        }
        faces.surfaces[group]->shape(std::span(result.meshes).last(meshes.size()), runs, part);
    }
    return result;
}

} // namespace tessera::inline subdivision
