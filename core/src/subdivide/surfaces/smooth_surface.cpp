#include "base/parallel.h"
#include "subdivide/smoothing/smoothing.h"
#include "subdivide/surfaces/loop_limit.h"
#include "subdivide/surfaces/surface.h"
#include "subdivide/surfaces/tabled_limits.h"

#include <algorithm>
#include <utility>

namespace tessera::inline subdivision {
namespace {

/// A point of one of the cage's faces.
struct CagePoint {
    std::uint32_t face;
    FacePoint at;
};

CagePoint onCage(const LoopCage::Face& face, const FacePoint& point)
{
    const glm::vec3 weights = weightsOf(point);
    return {std::uint32_t(face.index), {weights[face.corners.y], weights[face.corners.z]}};
}

/// The limit surface, blended with the flat one by the strength.
class BlendedLimit {
public:
    BlendedLimit(const LoopCage& cage, std::unique_ptr<const Limit> limit) : m_cage(cage), m_limit(std::move(limit)) {}

    [[nodiscard]] glm::dvec3 valueAt(const CagePoint& point) const
    {
        const glm::dvec3 smooth = m_limit->valueAt(point.face, point.at);
        return m_cage.hasFullStrength() ? smooth
                                        : glm::mix(cornersOf(point.face) * glm::dvec3(weightsOf(point.at)), smooth,
                                                   m_cage.strengthAt(point.face, weightsOf(point.at)));
    }

    /// From the value at the first corner of the cage's face.
    [[nodiscard]] glm::vec3 offsetAt(const CagePoint& point) const
    {
        if (isCollapsed(m_cage.surface.triangles[point.face]))
            return valueAt(point) - cornersOf(point.face)[0];
        const glm::vec3 smooth = m_limit->offsetAt(point.face, point.at);
        if (m_cage.hasFullStrength())
            return smooth;
        const glm::dmat3 corners = cornersOf(point.face);
        return glm::mix(glm::vec3(corners * glm::dvec3(weightsOf(point.at)) - corners[0]), smooth,
                        float(m_cage.strengthAt(point.face, weightsOf(point.at))));
    }

    /// Plus `shift`, and from the value at the first corner of the cage's face.
    [[nodiscard]] Vectors offsetsAt(const LoopCage::Face& face, const FacePoints& points, const glm::vec3& shift) const
    {
        Vectors offsets{0, 0, 0};
        for (int lane = 0; lane < points.count; ++lane)
            offsets.set(lane, offsetAt(onCage(face, points[lane])) + shift);
        return offsets;
    }

    /// That of a tiny copy of the face, which has the point as a corner if the face has. 0 where there is no area.
    [[nodiscard]] glm::vec3 normalAt(const CagePoint& point) const
    {
        const auto towards = [&](int corner) {
            return glm::dvec3(offsetAt({point.face, glm::mix(point.at, faceCorners[corner], 1.0F / 512)}));
        };
        const glm::dvec3 first = towards(0);
        const glm::dvec3 area = glm::cross(towards(1) - first, towards(2) - first);
        return area == glm::dvec3(0) || isCollapsed(m_cage.surface.triangles[point.face]) ? glm::dvec3(0)
                                                                                          : glm::normalize(area);
    }

    [[nodiscard]] glm::dmat3 cornersOf(std::size_t face) const
    {
        const glm::uvec3 corners = m_cage.surface.triangles[face];
        return {m_limit->cageAt(corners.x), m_limit->cageAt(corners.y), m_limit->cageAt(corners.z)};
    }

    [[nodiscard]] bool isZeroOn(std::size_t face) const { return m_limit->isZeroOn(face); }

private:
    const LoopCage& m_cage;
    std::unique_ptr<const Limit> m_limit;
};

/// Puts each point of adaptively refined meshes on the limit surface.
class LimitSmoothing final : public Smoothing {
public:
    LimitSmoothing(const LoopCage& cage, const BlendedLimit& rest, const LimitMaker& makeLimit,
                   std::span<const FineMesh> fine)
        : m_cage(cage), m_rest(rest), m_makeLimit(makeLimit), m_uses(fine.size())
    {
        for (std::size_t member = 0; member < fine.size(); ++member)
            findUses(member, fine[member]);
        numberPoints(fine);
    }

    [[nodiscard]] Buffer<glm::vec3> smooth(const Buffer<glm::vec3>& cage, const JobControl& job) const override
    {
        std::optional<BlendedLimit> own;
        const BlendedLimit& limit = limitOf(cage, own, withoutProgress(job));
        Buffer<glm::vec3> points(m_points.size());
        parallelForEach(
            points.size(), job,
            [&](std::size_t point) {
                const Point& wanted = m_points[point];
                points[point] =
                    wanted.looseVertex == isUsed ? glm::vec3(limit.valueAt(wanted.place)) : cage[wanted.looseVertex];
            },
            4096);
        return points;
    }

    [[nodiscard]] std::vector<Buffer<glm::vec3>> sumNormals(const Buffer<glm::vec3>& cage, const Buffer<glm::vec3>&,
                                                            const JobControl& job) const override
    {
        std::optional<BlendedLimit> own;
        const BlendedLimit& limit = limitOf(cage, own, job);
        std::vector<Buffer<glm::vec3>> sums;
        for (std::size_t member = 0; member < m_uses.size(); ++member) {
            const Buffer<Use>& uses = m_uses[member];
            Buffer<glm::vec3> normals(uses.size());
            parallelForEach(
                uses.size(), job,
                [&](std::size_t use) { normals[use] = limit.normalAt(uses[use].place) * uses[use].facing; }, 4096);
            Buffer<glm::vec3>& sum = sums.emplace_back(pointOf[member].size(), glm::vec3(0));
            for (std::size_t use = 0; use < uses.size(); ++use)
                sum[uses[use].vertex] += normals[use];
        }
        return sums;
    }

private:
    /// A vertex, on one of the faces that have it.
    struct Use {
        std::uint32_t vertex;
        CagePoint place;
        /// −1 on the back of a two-sided face.
        float facing;
    };
    static constexpr std::uint32_t isUsed = UINT32_MAX;
    struct Point {
        CagePoint place;
        /// In the cage, for a vertex that no triangle has.
        std::uint32_t looseVertex;
    };

    /// It is put in `storage` if it is not the one at rest.
    const BlendedLimit& limitOf(const Buffer<glm::vec3>& cage, std::optional<BlendedLimit>& storage,
                                const JobControl& job) const
    {
        return cage == m_cage.whole.positions ? m_rest : storage.emplace(m_cage, m_makeLimit(cage, job));
    }

    void findUses(std::size_t member, const FineMesh& fine)
    {
        Buffer<std::uint32_t> lastFace(fine.mesh.positions.size(), UINT32_MAX);
        for (std::uint32_t face = 0; face + 1 < fine.faceStarts.size(); ++face) {
            const LoopCage::Face twin = m_cage.faceFor(member, face);
            const float facing = twin.corners.y == (twin.corners.x + 1) % 3 ? 1 : -1;
            for (std::size_t corner = 3 * std::size_t(fine.faceStarts[face]);
                 corner < 3 * std::size_t(fine.faceStarts[face + 1]); ++corner) {
                const std::uint32_t vertex = startOf(fine.mesh.triangles, corner);
                if (std::exchange(lastFace[vertex], face) != face)
                    m_uses[member].push_back({vertex, onCage(twin, fine.corners[corner / 3][corner % 3]), facing});
            }
        }
    }

    /// A point is named by the cage's vertices that have a weight in it, with those weights.
    using PointName = std::array<std::pair<std::uint32_t, float>, 3>;

    [[nodiscard]] PointName nameOf(const Point& point) const
    {
        PointName name{};
        if (point.looseVertex != isUsed) {
            name[2] = {point.looseVertex, 1};
            return name;
        }
        const glm::uvec3 corners = m_cage.surface.triangles[point.place.face];
        const glm::vec3 weights = weightsOf(point.place.at);
        for (int k = 0; k < 3; ++k) {
            auto& [vertex, weight] = name[cornerOf(corners, corners[k])];
            vertex = weights[k] > 0 ? corners[k] : vertex;
            weight += weights[k];
        }
        std::ranges::sort(name);
        return name;
    }

    void numberPoints(std::span<const FineMesh> fine)
    {
        Buffer<Point> ofVertices;
        for (std::size_t member = 0; member < fine.size(); ++member) {
            const std::size_t first = ofVertices.size();
            for (std::size_t vertex = 0; vertex < m_cage.meshes[member]->positions.size(); ++vertex)
                ofVertices.push_back({{}, m_cage.whole.places.groupOf[m_cage.whole.firstVertex[member] + vertex]});
            ofVertices.resize(first + fine[member].mesh.positions.size());
            for (const Use& use : m_uses[member])
                ofVertices[first + use.vertex] = {use.place, isUsed};
        }
        const auto hash = [&](std::size_t vertex) {
            std::uint64_t mixed = 0;
            for (const auto& [corner, weight] : nameOf(ofVertices[vertex]))
                mixed = mixFloat(mixHash(mixed, corner), weight);
            return mixed;
        };
        const Groups points = groupEqual(ofVertices.size(), hash, [&](std::size_t a, std::size_t b) {
            return nameOf(ofVertices[a]) == nameOf(ofVertices[b]);
        });
        for (const std::uint32_t vertex : points.first)
            m_points.push_back(ofVertices[vertex]);
        // A loose vertex may be at the place of a used one, which knows the surface there.
        for (std::size_t vertex = 0; vertex < ofVertices.size(); ++vertex) {
            if (Point& point = m_points[points.groupOf[vertex]]; point.looseVertex != isUsed)
                point = ofVertices[vertex];
        }
        std::span<const std::uint32_t> rest = points.groupOf;
        for (const FineMesh& own : fine) {
            pointOf.emplace_back(rest.first(own.mesh.positions.size()));
            rest = rest.subspan(own.mesh.positions.size());
        }
    }

    const LoopCage& m_cage;
    const BlendedLimit& m_rest;
    const LimitMaker& m_makeLimit;
    std::vector<Buffer<Use>> m_uses;
    Buffer<Point> m_points;
};

LimitMaker chooseLimit(const MeshGroup& group, const LoopCage& cage, Scheme scheme, int tableLevel,
                       const JobControl& job)
{
    if (scheme == Scheme::CatmullClark)
        return tableCatmullClark(group, cage, tableLevel, job);
    if (cage.rules.hasFadingCreases)
        return tableLoop(cage, tableLevel);
    return [&cage](Buffer<glm::vec3> values, const JobControl& control) {
        return std::make_unique<const LoopLimit>(cage.surface, cage.rules, std::move(values), control);
    };
}

class SmoothSurface final : public Surface {
public:
    SmoothSurface(const MeshGroup& group, const SubdivideOptions& options, int tableLevel, const JobControl& job)
        : m_welded(weldWithCreases(group.meshes)), m_cage(group, m_welded, options),
          m_makeLimit(chooseLimit(group, m_cage, options.scheme, tableLevel, job)),
          m_rest(m_cage, m_makeLimit(m_welded.positions, job))
    {
        for (std::size_t target = 0; target < mostMorphTargets(group.meshes); ++target)
            m_morphs.emplace_back(m_cage, m_makeLimit(m_welded.morphOffsets(group.meshes, target), job));
        // It may hold much memory, and only morph targets need it again.
        if (m_morphs.empty())
            m_makeLimit = nullptr;
    }

    [[nodiscard]] Vectors locate(const MemberFace& face, const FacePoints& points) const override
    {
        const LoopCage::Face twin = m_cage.faceFor(face.member, face.index);
        const Mesh& mesh = *m_cage.meshes[face.member];
        return m_rest.offsetsAt(
            twin, points, glm::vec3(m_rest.cornersOf(twin.index)[0]) - mesh.positions[mesh.triangles[face.index].x]);
    }

    [[nodiscard]] std::vector<std::uint32_t> targetsOf(const MemberFace& face) const override
    {
        std::vector<std::uint32_t> targets;
        for (std::uint32_t target = 0; target < m_morphs.size(); ++target) {
            if (!m_morphs[target].isZeroOn(m_cage.faceFor(face.member, face.index).index))
                targets.push_back(target);
        }
        return targets;
    }

    [[nodiscard]] Vectors morphOffsets(const MemberFace& face, std::size_t target,
                                       const FacePoints& points) const override
    {
        const LoopCage::Face twin = m_cage.faceFor(face.member, face.index);
        return m_morphs[target].offsetsAt(twin, points, m_morphs[target].cornersOf(twin.index)[0]);
    }

    void shape(std::span<FineMesh> fine, std::span<const std::vector<VertexRun>>, const JobControl& job) const override
    {
        const LimitSmoothing smoothing(m_cage, m_rest, m_makeLimit, fine);
        std::vector<Mesh> meshes;
        for (FineMesh& own : fine)
            meshes.push_back(std::move(own.mesh));
        applySmoothing(m_cage.smoothed, smoothing, meshes, job);
        for (std::size_t member = 0; member < fine.size(); ++member)
            fine[member].mesh = std::move(meshes[member]);
    }

private:
    WeldedSurface m_welded;
    LoopCage m_cage;
    LimitMaker m_makeLimit;
    BlendedLimit m_rest;
    std::vector<BlendedLimit> m_morphs;
};

} // namespace

int tableLevelFor(std::span<const MeshGroup> groups)
{
    // About a million points, or four million with those of the morph targets.
    constexpr double affordable = 1 << 20;
    double points = 0;
    for (const MeshGroup& group : groups) {
        const double tables = std::max(1.0, double(1 + mostMorphTargets(group.meshes)) / 4);
        for (const Mesh* mesh : group.meshes)
            points += tables * double(mesh->triangles.size()) / 2;
    }
    return int(std::clamp(std::log2(affordable / std::max(points, 1.0)) / 2, 2.0, 7.0));
}

std::unique_ptr<const Surface> makeSmoothSurface(const MeshGroup& group, const SubdivideOptions& options,
                                                 int tableLevel, const JobControl& job)
{
    return std::make_unique<const SmoothSurface>(group, options, tableLevel, job);
}

} // namespace tessera::inline subdivision
