#include "subdivide/relief/displaced_meshes.h"

#include "base/parallel.h"
#include "measure/crossings.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "subdivide/relief/relief_normals.h"
#include "subdivide/relief/untangling.h"

#include <algorithm>

#include <set>

namespace tessera::inline subdivision {
namespace {

/// Where a fine vertex came from.
struct VertexOrigin {
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    std::uint32_t face = nowhere;
    /// Of the face's corners. A quad's triangle may reach past the face that it is put down to.
    glm::vec3 weights{-1};

    [[nodiscard]] float depth() const { return std::min({weights.x, weights.y, weights.z}); }
    [[nodiscard]] glm::dvec3 onFace() const
    {
        const glm::dvec3 inside = glm::max(weights, 0.0F);
        return inside / (inside.x + inside.y + inside.z);
    }
};

/// The axes of a triangle, or 0 if it has no area.
glm::dmat3 frameOf(const glm::dmat3& corners)
{
    const glm::dvec3 along = unitOrZero(corners[1] - corners[0]);
    const glm::dvec3 normal = unitOrZero(glm::cross(along, corners[2] - corners[0]));
    return normal == glm::dvec3(0) ? glm::dmat3(0) : glm::dmat3(along, glm::cross(normal, along), normal);
}

/// For each vertex of a surface: the mean of how a morph target turns the faces round it, less the identity.
Buffer<glm::mat3> findTurns(const WeldedSurface& surface, const Buffer<glm::vec3>& offsets)
{
    Buffer<glm::dmat3> sums(offsets.size(), glm::dmat3(0));
    Buffer<double> areas(offsets.size(), 0);
    for (const glm::uvec3& at : surface.triangles) {
        const glm::dmat3 rest(surface.positions[at.x], surface.positions[at.y], surface.positions[at.z]);
        const glm::dmat3 morphed = rest + glm::dmat3(offsets[at.x], offsets[at.y], offsets[at.z]);
        const double area = glm::length(areaNormal(surface.positions, at));
        const glm::dmat3 turn = morphed == rest ? glm::dmat3(1) : frameOf(morphed) * glm::transpose(frameOf(rest));
        for (int k = 0; k < 3; ++k) {
            sums[at[k]] += (turn - glm::dmat3(1)) * area;
            areas[at[k]] += area;
        }
    }
    Buffer<glm::mat3> changes;
    for (std::size_t vertex = 0; vertex < sums.size(); ++vertex)
        changes.push_back(sums[vertex] / std::max(areas[vertex], DBL_MIN));
    return changes;
}

/// Vertices are numbered as if the group's fine meshes were laid end to end.
class GroupDisplacer {
public:
    GroupDisplacer(const Relief& relief, const MeshGroup& group, std::size_t firstFace, std::span<FineMesh> fine)
        : m_relief(relief), m_group(group), m_firstFace(firstFace), m_fine(fine)
    {
        for (const FineMesh& own : fine) {
            m_meshes.push_back(&own.mesh);
            m_firstVertex.push_back(m_positions.size());
            std::ranges::copy(own.mesh.positions, std::back_inserter(m_positions));
        }
        // Each side of a seam would round the same offset its own way.
        m_places = groupEqual(
            m_positions.size(), [&](std::size_t vertex) { return hashOf(m_positions[vertex]); },
            [&](std::size_t a, std::size_t b) { return m_positions[a] == m_positions[b]; });
        findOrigins();
    }

    void run(MadeBy madeBy, const JobControl& job)
    {
        Buffer<glm::vec3> offsets(m_places.first.size());
        parallelForEach(
            offsets.size(), job, [&](std::size_t place) { offsets[place] = offsetOf(m_chosen[place], madeBy); }, 4096);
        listUnmoved(offsets);
        keepFromCrossing(offsets, withoutProgress(job));
        turnWithMorphs(offsets, withoutProgress(job));
        std::vector<Mesh*> meshes;
        for (std::size_t member = 0; member < m_fine.size(); ++member) {
            Mesh& mesh = *meshes.emplace_back(&m_fine[member].mesh);
            for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
                mesh.positions[vertex] += offsets[m_places.groupOf[m_firstVertex[member] + vertex]];
        }
        constexpr double creaseAngle = 40;
        followRelief(meshes, m_positions, madeBy == MadeBy::Refiner ? creaseAngle : 180, withoutProgress(job));
    }

private:
    void findOrigins()
    {
        m_origins.resize(m_positions.size(), VertexOrigin());
        m_staysPut.resize(m_places.first.size());
        std::size_t firstFace = m_firstFace;
        for (std::size_t member = 0; member < m_fine.size(); ++member) {
            const FineMesh& fine = m_fine[member];
            std::size_t own = 0;
            for (std::size_t corner = 0; corner < 3 * fine.corners.size(); ++corner) {
                while (fine.faceStarts[own + 1] <= corner / 3)
                    ++own;
                const VertexOrigin found{std::uint32_t(firstFace + (fine.faces.empty() ? own : fine.faces[corner / 3])),
                                         weightsOf(fine.corners[corner / 3][corner % 3])};
                const std::size_t vertex = m_firstVertex[member] + startOf(fine.mesh.triangles, corner);
                if (corner % 3 == 0)
                    m_faceOfTriangle.push_back(found.face);
                m_staysPut[m_places.groupOf[vertex]] =
                    m_staysPut[m_places.groupOf[vertex]] || m_relief.isStillAt(found.face, found.weights);
                VertexOrigin& origin = m_origins[vertex];
                if (m_relief.surface[found.face].area > 0 && found.depth() > origin.depth())
                    origin = found;
            }
            firstFace += fine.faceStarts.size() - 1;
        }
        m_chosen = m_places.first;
        for (std::uint32_t vertex = 0; vertex < m_origins.size(); ++vertex) {
            if (std::uint32_t& chosen = m_chosen[m_places.groupOf[vertex]];
                m_origins[vertex].depth() > m_origins[chosen].depth())
                chosen = vertex;
        }
    }

    void listUnmoved(Buffer<glm::vec3>& offsets)
    {
        for (std::size_t place = 0; place < offsets.size(); ++place) {
            if (m_staysPut[place]) {
                offsets[place] = glm::vec3(0);
                m_fine[0].unmoved.push_back(m_positions[m_places.first[place]]);
            }
        }
    }

    /// DisplacedMesh::pieces for each face. What crosses in the input, as the parts of a sculpture or a character often
    /// do, may go on crossing. The other pieces of a solid count as one, so that they stay apart.
    [[nodiscard]] Buffer<std::uint32_t> findPieces(const JobControl& job) const
    {
        const SmoothRegions& regions = m_relief.regions;
        const std::size_t count = std::ranges::max(m_faceOfTriangle) + 1 - m_firstFace;
        Buffer<std::uint32_t> pieces(count);
        Buffer<std::uint8_t> meetsAnother(count, 0);
        const auto look = [&](std::size_t index) {
            const auto face = std::uint32_t(m_firstFace + index);
            const glm::dmat3 corners = regions.tree().cornersOf(face);
            pieces[index] = regions.pieceOf(face);
            regions.tree().forEachNear(face, [&](std::uint32_t other) {
                const bool isOwn = regions.pieceOf(other) == regions.pieceOf(face);
                if (trianglesCross(corners, regions.tree().cornersOf(other), 1e-6)) {
                    pieces[index] = isOwn ? DisplacedMesh::mayCross : pieces[index];
                    meetsAnother[index] |= isOwn ? 0 : 1;
                }
                return true;
            });
        };
        parallelForEach(count, job, look, 256);
        std::set<std::uint32_t> overlapping = {DisplacedMesh::mayCross};
        for (std::size_t index = 0; index < count; ++index) {
            if (meetsAnother[index] != 0)
                overlapping.insert(regions.pieceOf(m_firstFace + index));
        }
        for (std::uint32_t& piece : pieces)
            piece = regions.isSolid() && !overlapping.contains(piece) ? DisplacedMesh::mayCross - 1 : piece;
        return pieces;
    }

    void keepFromCrossing(Buffer<glm::vec3>& offsets, const JobControl& job)
    {
        Buffer<glm::vec3> rest;
        for (const std::uint32_t vertex : m_places.first)
            rest.push_back(m_positions[vertex]);
        Buffer<glm::uvec3> triangles;
        for (std::size_t member = 0; member < m_fine.size(); ++member) {
            const std::span placeOf = std::span(m_places.groupOf).subspan(m_firstVertex[member]);
            for (const glm::uvec3& triangle : m_fine[member].mesh.triangles)
                triangles.push_back({placeOf[triangle.x], placeOf[triangle.y], placeOf[triangle.z]});
        }
        const Buffer<std::uint32_t> ofFaces = findPieces(job);
        Buffer<std::uint32_t> pieces;
        for (const std::uint32_t face : m_faceOfTriangle)
            pieces.push_back(ofFaces[face - m_firstFace]);
        m_fine[0].crossed = untangle({rest, offsets, triangles, pieces, m_relief.layout.untangles}, job);
    }

    /// In its mesh's coordinates.
    [[nodiscard]] glm::vec3 offsetOf(std::size_t vertex, MadeBy madeBy) const
    {
        const VertexOrigin& origin = m_origins[vertex];
        if (origin.face == VertexOrigin::nowhere)
            return glm::vec3(0);
        const RestSurface& surface = m_relief.surface;
        const glm::dvec3 weights = origin.onFace();
        const glm::dmat4 matrix = surface.matrixAt(origin.face, weights);
        RestPoint restPoint = madeBy == MadeBy::Refiner ? m_relief.restPointAt(origin.face, weights)
                                                        : surface.flatAt(origin.face, weights);
        if (madeBy == MadeBy::Level) {
            const std::size_t member = surface.faces[origin.face].inGroup.member;
            restPoint.position = matrix * glm::dvec4(m_positions[vertex], 1);
            restPoint.texCoord = surface.texCoordOf(origin.face, m_fine[member].mesh, vertex - m_firstVertex[member])
                                     .value_or(restPoint.texCoord);
        }
        const glm::dvec3 offset = glm::inverse(glm::dmat3(matrix)) * m_relief.offsetAt(origin.face, weights, restPoint);
        // A node may have squashed the mesh flat.
        return glm::length(offset) < 1e30 ? offset : glm::dvec3(0);
    }

    /// A stud stays upright on a surface that a morph target turns.
    void turnWithMorphs(const Buffer<glm::vec3>& offsets, const JobControl& job)
    {
        const std::size_t targets = mostMorphTargets(m_group.meshes);
        if (targets == 0)
            return;
        constexpr auto key = WeldedSurface::Key::AlsoMorphs;
        const WeldedSurface coarse(m_group.meshes, key, WeldedSurface::Edges::Skip);
        const Groups places = WeldedSurface(m_meshes, key, WeldedSurface::Edges::Skip).places;
        for (std::size_t target = 0; target < targets; ++target) {
            checkpoint(job, 0);
            const Buffer<glm::mat3> changes = findTurns(coarse, coarse.morphOffsets(m_group.meshes, target));
            Buffer<glm::vec3> added(places.first.size(), glm::vec3(0));
            for (std::size_t vertex = 0; vertex < m_origins.size(); ++vertex) {
                const VertexOrigin& origin = m_origins[vertex];
                if (origin.face == VertexOrigin::nowhere)
                    continue;
                const glm::uvec3 at = coarse.triangles[origin.face - m_firstFace];
                const glm::vec3 offset = offsets[m_places.groupOf[vertex]];
                added[places.groupOf[vertex]] =
                    glm::mat3(changes[at.x] * offset, changes[at.y] * offset, changes[at.z] * offset) *
                    glm::vec3(origin.onFace());
            }
            for (std::size_t member = 0; member < m_fine.size(); ++member)
                addToTarget(m_fine[member].mesh, target, added,
                            std::span(places.groupOf).subspan(m_firstVertex[member]));
        }
    }

    static void addToTarget(Mesh& mesh, std::size_t target, const Buffer<glm::vec3>& added,
                            std::span<const std::uint32_t> placeOf)
    {
        placeOf = placeOf.first(mesh.positions.size());
        if (std::ranges::all_of(placeOf, [&](std::uint32_t place) { return added[place] == glm::vec3(0); }))
            return;
        // A neighbour's morph may turn the border of a mesh that had no offsets of its own.
        const std::span<glm::vec3> deltas = positionDeltasOf(mesh, target);
        for (std::size_t vertex = 0; vertex < deltas.size(); ++vertex)
            deltas[vertex] += added[placeOf[vertex]];
    }

    const Relief& m_relief;
    const MeshGroup& m_group;
    std::size_t m_firstFace;
    std::span<FineMesh> m_fine;
    std::vector<const Mesh*> m_meshes;
    std::vector<std::size_t> m_firstVertex;
    /// As they were before.
    Buffer<glm::vec3> m_positions;
    Groups m_places;
    Buffer<VertexOrigin> m_origins;
    /// For each place, the vertex that decides its offset.
    Buffer<std::uint32_t> m_chosen;
    std::vector<bool> m_staysPut;
    Buffer<std::uint32_t> m_faceOfTriangle;
};

} // namespace

ReliefReport reportOn(const Relief& relief, std::span<const FineMesh> meshes)
{
    const ReliefLayout& layout = relief.layout;
    const auto isNowhere = [&](const FaceMask& mask) {
        for (std::size_t face = 0; face < relief.surface.size(); ++face) {
            if (mask.activeFaces()[face] && !relief.isBase(face))
                return false;
        }
        return true;
    };
    const auto lost =
        std::ranges::find_if(layout.stamps, [&](const PlacedStamp& stamp) { return isNowhere(*stamp.mask); });
    ReliefReport report{.loweredShare = layout.loweredShare,
                        .lacksFaces = layout.pattern && isNowhere(*layout.pattern),
                        .lostStamp = lost == layout.stamps.end() ? 0 : std::size_t(lost - layout.stamps.begin()) + 1};
    for (const FineMesh& fine : meshes) {
        report.crossedTriangles += fine.crossed;
        report.unmoved.insert(report.unmoved.end(), fine.unmoved.begin(), fine.unmoved.end());
    }
    return report;
}

void displace(const Relief& relief, MadeBy madeBy, std::span<FineMesh> meshes, const JobControl& job)
{
    const BaseFaces& faces = relief.surface.faces;
    std::size_t firstFace = 0;
    for (const MeshGroup& group : faces.groups) {
        std::size_t endFace = firstFace;
        for (const Mesh* mesh : group.meshes)
            endFace += mesh->triangles.size();
        GroupDisplacer(relief, group, firstFace, meshes.first(group.meshes.size()))
            .run(madeBy, subJob(job, double(firstFace) / double(faces.size()), double(endFace) / double(faces.size())));
        meshes = meshes.subspan(group.meshes.size());
        firstFace = endFace;
    }
}

} // namespace tessera::inline subdivision
