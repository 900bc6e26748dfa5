// Splits the edges that are too long. Old faces are split apart from each other, in parallel, and then joined in order.
// New vertices are numbered as they are first needed, so each old face owns one run of them:
//
//     | old vertices | made for face 0 | made for face 1 | ...
//
// The positions are made on the way, since they decide what is split. All else is interpolated afterwards, in parallel.

#include "subdivide/bisection/bisection.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "subdivide/bisection/face_bisector.h"

#include <tessera/error.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cfloat>
#include <mutex>
#include <unordered_map>

namespace tessera::inline subdivision {
namespace {

/// Without this, a midpoint could round to one of its ends for ever.
void requirePrecision(const Mesh& mesh, const EdgeLimit& limit)
{
    for (const glm::vec3& position : mesh.positions) {
        if (glm::length(glm::dvec3(position) * limit.scale) * FLT_EPSILON * 8 > limit.length)
            throw LimitError("Edges that short are below the precision of coordinates this far from the origin. "
                             "Allow longer ones, or move the model nearer the origin.");
    }
}

/// Holds one mesh to the triangle limit as it grows, and reports its progress.
struct GrowthCheck {
    double expected;
    /// By the meshes before this one.
    std::size_t madeEarlier;
    std::uint64_t maxTriangles;
    JobControl job;

    void check(std::size_t made, std::size_t underWay) const
    {
        requireTrianglesSoFar(double(madeEarlier + made + underWay), maxTriangles, "That longest edge");
        checkpoint(job, std::min(1.0, double(made) / expected));
    }
};

/// The shape of a split mesh, and where its new vertices lie on the old faces.
struct Bisection {
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    /// Barycentric, for each new vertex, on the face that first needed it.
    Buffer<glm::vec3> weights;
    /// Where each old face's run starts in `weights`, and then where the last one ends.
    Buffer<std::size_t> runStarts;
    /// As in FineMesh.
    Buffer<std::uint32_t> faceStarts;
    Buffer<std::array<FacePoint, 3>> corners;

    [[nodiscard]] VertexRun runOf(std::size_t face) const
    {
        const std::size_t oldVertices = positions.size() - weights.size();
        return {face, std::span(weights).subspan(runStarts[face], runStarts[face + 1] - runStarts[face]),
                oldVertices + runStarts[face]};
    }
};

HeldLengths findHeldLengths(const MeshGroup& group, const EdgeLimit& limit)
{
    HeldLengths lengths;
    for (std::size_t member = 0; member < group.heldEdges.size(); ++member) {
        const Mesh& mesh = *group.meshes[member];
        for (std::size_t halfEdge = 0; halfEdge < 3 * mesh.triangles.size(); ++halfEdge) {
            if ((group.heldEdgesOf(member, halfEdge / 3) >> halfEdge % 3 & 1) == 0)
                continue;
            const glm::vec3 start = mesh.positions[startOf(mesh.triangles, halfEdge)];
            const glm::vec3 end = mesh.positions[endOf(mesh.triangles, halfEdge)];
            for (const glm::vec3& place : {start, end}) {
                double& length = lengths[{place.x, place.y, place.z}];
                length = std::max(length, limit.squaredLengthOf(start, end));
            }
        }
    }
    return lengths;
}

/// Joins split faces into one mesh, in which neighbours share the vertices on their edges.
class FaceJoiner {
public:
    /// Makes room for `triangles`, so that the arrays seldom move.
    FaceJoiner(const Mesh& coarse, Corners corners, double triangles)
        : m_coarse(coarse), m_corners(corners), m_result{.positions = coarse.positions}
    {
        const auto newVertices = std::size_t(triangles * 0.55);
        m_result.triangles.reserve(std::size_t(triangles));
        m_result.weights.reserve(newVertices);
        m_result.positions.reserve(coarse.positions.size() + newVertices);
        markStarts();
    }

    /// Faces must come in order.
    void add(const SplitFaces& split)
    {
        m_numbers.resize(split.vertices.size());
        std::size_t vertex = 0;
        std::size_t triangle = 0;
        for (const auto& [vertexEnd, triangleEnd] : split.ends) {
            const std::size_t face = m_result.runStarts.size() - 1;
            for (int corner = 0; corner < 3; ++corner)
                m_numbers[vertex++] = {m_coarse.triangles[face][corner], Midpoints::none};
            for (; vertex < vertexEnd; ++vertex)
                m_numbers[vertex] = number(split.vertices[vertex]);
            addTriangles(split, std::span(split.triangles).subspan(triangle, triangleEnd - triangle));
            triangle = triangleEnd;
            markStarts();
        }
    }

    [[nodiscard]] std::size_t triangles() const { return m_result.triangles.size(); }
    Bisection finish() { return std::move(m_result); }

private:
    struct Number {
        std::uint32_t inMesh;
        /// Among the vertices on old edges, if it is one.
        std::uint32_t onEdges;
    };

    void markStarts()
    {
        m_result.runStarts.push_back(m_result.weights.size());
        m_result.faceStarts.push_back(std::uint32_t(triangles()));
    }

    /// An old vertex may have very many edges, so those between two are hashed.
    std::uint32_t findOnEdges(Number a, Number b)
    {
        const auto count = std::uint32_t(m_onEdges.size());
        if (a.onEdges == Midpoints::none && b.onEdges == Midpoints::none) {
            const auto [entry, isNew] = m_middleOfOldEdge.try_emplace(edgeKey(a.inMesh, b.inMesh), count);
            if (isNew)
                m_midpoints.addVertex();
            return entry->second;
        }
        return m_midpoints.findOrAdd(a.inMesh > b.inMesh ? a.onEdges : b.onEdges, std::min(a.inMesh, b.inMesh));
    }

    Number number(const SplitFaces::Vertex& vertex)
    {
        Number found{std::uint32_t(m_result.positions.size()), Midpoints::none};
        if (vertex.between != glm::uvec2(0)) {
            found.onEdges = findOnEdges(m_numbers[vertex.between.x], m_numbers[vertex.between.y]);
            if (found.onEdges < m_onEdges.size())
                return {m_onEdges[found.onEdges], found.onEdges};
            m_onEdges.push_back(found.inMesh);
        }
        m_result.positions.push_back(vertex.position);
        m_result.weights.push_back(vertex.weights);
        return found;
    }

    void addTriangles(const SplitFaces& split, std::span<const glm::uvec3> added)
    {
        const std::size_t first = triangles();
        m_result.triangles.resize(first + added.size());
        std::ranges::transform(added, &m_result.triangles[first], [&](const glm::uvec3& own) {
            return glm::uvec3(m_numbers[own.x].inMesh, m_numbers[own.y].inMesh, m_numbers[own.z].inMesh);
        });
        const auto pointOf = [&](std::uint32_t own) {
            return FacePoint(split.vertices[own].weights.y, split.vertices[own].weights.z);
        };
        for (std::size_t k = 0; m_corners == Corners::Keep && k < added.size(); ++k)
            m_result.corners.push_back({pointOf(added[k].x), pointOf(added[k].y), pointOf(added[k].z)});
    }

    const Mesh& m_coarse;
    Corners m_corners;
    Bisection m_result;
    /// For the vertices of the faces that are being added.
    Buffer<Number> m_numbers;
    /// The vertices on old edges, by their numbers in the mesh.
    Buffer<std::uint32_t> m_onEdges;
    std::unordered_map<std::uint64_t, std::uint32_t> m_middleOfOldEdge;
    Midpoints m_midpoints;
};

Bisection bisect(const MeshGroup& group, std::size_t member, const BisectionRules& rules, const GrowthCheck& growth)
{
    const Mesh& coarse = *group.meshes[member];
    const std::size_t faces = coarse.triangles.size();
    const std::size_t grain = 1 + std::size_t(8192 * double(faces) / std::max(growth.expected, 1.0));
    // Curved edges are longer than the straight ones that were counted.
    FaceJoiner joiner(coarse, rules.corners, growth.expected * (rules.curved ? 1.2 : 1.02));
    std::atomic<std::size_t> joined = 0;
    std::mutex checking;
    const std::function<void(std::size_t)> check = [&](std::size_t unjoined) {
        const std::lock_guard lock(checking);
        growth.check(joined, unjoined);
    };
    const auto splitFaces = [&](std::size_t piece, SplitFaces& split) {
        split.clear();
        for (std::size_t face = piece * grain; face < std::min(faces, (piece + 1) * grain); ++face)
            bisectFace(rules, rules.curved ? rules.curved->pnTriangle(member, face) : flatTriangle(coarse, face),
                       group.heldEdgesOf(member, face), isCollapsed(coarse.triangles[face]), split, check);
    };
    const auto joinFaces = [&](std::size_t, const SplitFaces& split) {
        joiner.add(split);
        joined = joiner.triangles();
        check(0);
        return true;
    };
    parallelInOrder<SplitFaces>(chunkCount(faces, grain), growth.job, splitFaces, joinFaces);
    return joiner.finish();
}

FineMesh interpolateAttributes(const Mesh& coarse, std::size_t member, const CurvedSurface* curved, Bisection bisection,
                               const JobControl& job)
{
    Mesh fine;
    const VertexInterpolator interpolator(coarse, fine, bisection.positions.size(),
                                          VertexInterpolator::Positions::BlendOnlyMorphs);
    const auto fillRunOfFace = [&](std::size_t face) {
        const VertexRun run = bisection.runOf(face);
        interpolator.fill(run);
        if (curved)
            curved->bendDirections(member, run, fine);
    };
    parallelForEach(coarse.triangles.size(), job, fillRunOfFace, 256);
    fine.positions = std::move(bisection.positions);
    fine.triangles = std::move(bisection.triangles);
    return {std::move(fine), std::move(bisection.faceStarts), std::move(bisection.corners)};
}

} // namespace

std::vector<FineMesh> splitLongEdges(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                     const JobControl& job)
{
    assert(options.scheme != Scheme::Loop && options.maxEdge > 0.0);
    const EdgeLimit limit{*options.maxEdge, group.scale};
    const BisectionRules rules{limit, findHeldLengths(group, limit), corners,
                               options.scheme == Scheme::Curved
                                   ? std::make_unique<const CurvedSurface>(group, options, withoutProgress(job))
                                   : nullptr};
    const auto members = double(group.meshes.size());
    std::vector<FineMesh> fine;
    std::size_t made = 0;
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const Mesh& coarse = *group.meshes[member];
        const JobControl part = subJob(job, double(member) / members, double(member + 1) / members);
        requirePrecision(coarse, limit);
        const GrowthCheck growth{countAfterSplitting(coarse, limit, double(options.maxTriangles)), made,
                                 options.maxTriangles, subJob(part, 0, 0.8)};
        Bisection bisection = bisect(group, member, rules, growth);
        made += bisection.triangles.size();
        fine.push_back(
            interpolateAttributes(coarse, member, rules.curved.get(), std::move(bisection), subJob(part, 0.8, 1)));
    }
    return fine;
}

} // namespace tessera::inline subdivision
