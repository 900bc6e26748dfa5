// Each mesh has a net of its own, along which attributes are averaged, and the group has a welded one, on which
// positions are smoothed. Their faces are in the same order at every level, so corners tell which point a vertex is.

#include "subdivide/quads/catmull_clark.h"

#include "base/parallel.h"
#include "mesh/faces.h"
#include "mesh/normals.h"
#include "subdivide/quads/averaged_vertices.h"
#include "subdivide/quads/fine_quads.h"
#include "subdivide/quads/quad_cage.h"
#include "subdivide/quads/rules.h"
#include "subdivide/smoothing/smoothing.h"

namespace tessera::inline subdivision {
namespace {

class QuadSmoothing final : public Smoothing {
public:
    QuadSmoothing(const QuadCage& cage, const SubdivideOptions& options, std::span<const float> shares,
                  const JobControl& job)
        : m_cage(cage), m_options(options), m_level(std::max(options.level, 1))
    {
        if (!shares.empty())
            m_shares =
                cage.refine(std::vector<glm::vec3>(shares.begin(), shares.end()), m_level, QuadCage::Rules::Flat, job);
    }

    [[nodiscard]] Buffer<glm::vec3> smooth(const Buffer<glm::vec3>& values, const JobControl& job) const override
    {
        Buffer<glm::vec3> points = m_cage.refine(values, m_level, QuadCage::Rules::Smooth, job);
        if (m_options.atLimit)
            points = limitPoints(m_cage.nets[m_level - 1], points);
        return weakened(std::move(points), values, withoutProgress(job));
    }

    [[nodiscard]] std::vector<Buffer<glm::vec3>>
    sumNormals(const Buffer<glm::vec3>& values, const Buffer<glm::vec3>& points, const JobControl& job) const override
    {
        const Buffer<glm::vec3> beforeLimit =
            m_options.atLimit ? weakened(m_cage.refine(values, m_level, QuadCage::Rules::Smooth, job), values, job)
                              : Buffer<glm::vec3>();
        const LimitNormals limit(m_cage.nets[m_level], m_options.atLimit ? beforeLimit : points);
        std::vector<Buffer<glm::vec3>> normals;
        for (const Buffer<Net::Index>& corners : m_cornerOf) {
            Buffer<glm::vec3>& own = normals.emplace_back(corners.size());
            parallelForEach(own.size(), job,
                            [&](std::size_t vertex) { own[vertex] = normalAt(limit, corners[vertex]); });
        }
        return normals;
    }

    /// Adds the next mesh's entry to `pointOf`. `own` is its net of the level before the last, and `places` are the
    /// welded vertices of its old ones.
    void addPoints(const Net& own, std::span<const std::uint32_t> places)
    {
        const std::size_t first = m_cage.firstCorner[pointOf.size()] << 2 * (m_level - 1);
        const bool isCage = m_options.level == 0;
        Buffer<std::uint32_t>& points = pointOf.emplace_back(isCage ? own.vertices : own.pointCount());
        Buffer<Net::Index>& corners = m_cornerOf.emplace_back(points.size(), loose);
        std::ranges::copy(places, points.begin());
        for (Net::Index corner = 0; corner < own.corners.size(); ++corner) {
            const Net::Quad vertices = own.quadAt(corner);
            const auto [quad, isReversed] = m_cage.standInFor(Net::Index(first + corner), m_level - 1);
            const Net::Quad welded = m_cage.nets[m_level - 1].quadAt(quad);
            for (std::size_t k = 0; k < (isCage ? 1 : 4); ++k) {
                points[vertices[k]] = welded[isReversed ? (4 - k) % 4 : k];
                corners[vertices[k]] = Net::Index(4 * (first + corner) + k);
            }
        }
    }

private:
    static constexpr Net::Index loose = UINT32_MAX;

    [[nodiscard]] glm::vec3 normalAt(const LimitNormals& limit, Net::Index corner) const
    {
        if (corner == loose)
            return glm::vec3(0);
        const QuadCage::StandIn standIn = m_cage.standInFor(corner, m_level);
        return limit.at(standIn.corner) * (standIn.isReversed ? -1.0F : 1.0F);
    }

    [[nodiscard]] Buffer<glm::vec3> weakened(Buffer<glm::vec3> points, const Buffer<glm::vec3>& values,
                                             const JobControl& job) const
    {
        if (m_options.strength == 1 && m_shares.empty())
            return points;
        const Buffer<glm::vec3> flat = m_cage.refine(values, m_level, QuadCage::Rules::Flat, job);
        for (std::size_t point = 0; point < points.size(); ++point)
            points[point] = glm::mix(glm::dvec3(flat[point]), glm::dvec3(points[point]),
                                     m_options.strength * (m_shares.empty() ? 1 : m_shares[point].x));
        return points;
    }

    const QuadCage& m_cage;
    const SubdivideOptions& m_options;
    /// Limits are found among quads, so there is at least one.
    int m_level;
    /// MeshGroup::vertexStrengths at each point, three times over.
    Buffer<glm::vec3> m_shares;
    /// For each vertex of each fine mesh, a corner of the last net that has it.
    std::vector<Buffer<Net::Index>> m_cornerOf;
};

/// From level 0 to the one before the last.
std::vector<Net> netsOf(const Polygons& outlines, std::size_t vertices, int level, const JobControl& job)
{
    std::vector<Net> nets;
    nets.emplace_back(outlines, vertices);
    while (std::ssize(nets) < level)
        nets.push_back(nets.back().split(job));
    return nets;
}

/// Whole but for its positions.
Mesh quadsWithAttributes(const Mesh& coarse, std::span<const Net> nets, const JobControl& job)
{
    Mesh fine = averageVertices(coarse, nets[0], withoutProgress(job));
    for (const Net& net : nets.subspan(1))
        fine = averageVertices(fine, net, withoutProgress(job));
    setQuads(fine, nets.back(), job);
    return fine;
}

} // namespace

std::vector<FineMesh> splitIntoQuads(const MeshGroup& group, const WeldedSurface& welded,
                                     const SubdivideOptions& options, Corners corners, const JobControl& job)
{
    const int level = options.level;
    const bool needsLastNet = std::ranges::any_of(group.meshes, hasNormals);
    const QuadCage cage(group, welded, std::max(level, 1) + (needsLastNet ? 1 : 0), job);
    const bool isOwnCage = welded.isUnchanged() && cage.placeOf.size() == welded.positions.size() && level > 0;
    const bool needsOnlyPoints = isOwnCage && group.meshes[0]->morphTargets.empty() && !hasNormals(group.meshes[0]);

    QuadSmoothing smoothing(cage, options, group.vertexStrengths, withoutProgress(job));
    std::vector<Mesh> meshes;
    std::vector<HeldPoints> held;
    const auto makeFaces = [&](const JobControl& part) {
        for (std::size_t member = 0; member < group.meshes.size(); ++member) {
            const Mesh& coarse = *group.meshes[member];
            const std::vector<Net> own =
                isOwnCage ? std::vector<Net>() : netsOf(cage.outlines[member], coarse.positions.size(), level, job);
            const std::span<const Net> nets = isOwnCage ? std::span(cage.nets).first(level) : std::span(own);
            const double share = 1 / double(group.meshes.size());
            meshes.push_back(level == 0
                                 ? Mesh(coarse)
                                 : quadsWithAttributes(
                                       coarse, nets, subJob(part, share * double(member), share * double(member + 1))));
            held.push_back(level == 0 ? HeldPoints() : findHeldPoints(group, member, nets));
            if (!needsOnlyPoints)
                smoothing.addPoints(
                    nets.back(),
                    std::span(welded.places.groupOf).subspan(welded.firstVertex[member], coarse.positions.size()));
        }
    };
    if (needsOnlyPoints) {
        // Smoothing has a step that takes one thread, so the faces are made beside it.
        Buffer<glm::vec3> points;
        const auto makeEither = [&](std::size_t task) {
            if (task == 0)
                points = smoothing.smooth(welded.positions, job);
            else
                makeFaces(withoutProgress(job));
        };
        parallelForEach(2, withoutProgress(job), makeEither, 1);
        meshes[0].positions = std::move(points);
    } else {
        makeFaces(subJob(job, 0, 0.5));
        applySmoothing({group.meshes, welded, options.creaseAngle || !welded.creases.empty()}, smoothing, meshes,
                       subJob(job, 0.5, 1));
    }

    std::vector<FineMesh> fine;
    for (std::size_t member = 0; member < meshes.size(); ++member) {
        if (hasNormals(&meshes[member]))
            repairDirections(meshes[member]);
        const Mesh& coarse = *group.meshes[member];
        FineMesh& made = fine.emplace_back(
            withPolygonOrigins(std::move(meshes[member]), coarse, cage.outlines[member], level, corners));
        if (!held[member].empty())
            joinHeldPoints(held[member], coarse, cage.outlines[member], made);
    }
    return fine;
}

double countQuadTriangles(const MeshGroup& group, std::size_t member, int level)
{
    const Mesh& mesh = *group.meshes[member];
    if (level == 0)
        return double(mesh.triangles.size());
    const double frequency = std::ldexp(1, std::min(level, 100));
    const std::size_t corners =
        mesh.triangles.size() + 2 * (hasPolygons(mesh) ? mesh.polygonSizes.size() : mesh.triangles.size());
    double triangles = double(corners) * frequency * frequency / 2;
    for (std::size_t face = 0; !group.heldEdges.empty() && face < mesh.triangles.size(); ++face)
        triangles -= std::popcount(group.heldEdgesOf(member, face)) * (frequency - 1);
    return triangles;
}

} // namespace tessera::inline subdivision
