#include "subdivide/curved/curved_morphs.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/vertices.h"
#include "subdivide/curved/curved.h"

namespace tessera::inline subdivision {
namespace {

/// Only what the curved surface depends on.
Mesh shapeAtFullWeight(const Mesh& mesh, std::size_t target)
{
    Mesh morphed{.positions = mesh.positions,
                 .triangles = mesh.triangles,
                 .influences = mesh.influences,
                 .influencesPerVertex = mesh.influencesPerVertex};
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
        morphed.positions[vertex] += morphOffset(mesh, target, vertex);
    const Attribute* normals = mesh.find(attribute::normal);
    if (!normals)
        return morphed;
    const std::span<glm::vec3> turned = editAs<glm::vec3>(morphed.attributes.emplace_back(*normals));
    const auto turns = viewAs<glm::vec3>(findDeltas(mesh, target, attribute::normal));
    for (std::size_t vertex = 0; vertex < turns.size(); ++vertex) {
        if (turns[vertex] != glm::vec3(0))
            turned[vertex] = unitOr(turned[vertex] + turns[vertex], turned[vertex]);
    }
    return morphed;
}

struct SurfacePoint {
    glm::vec3 position;
    glm::vec3 normal;
};

/// Reads single points of a group's curved surface.
class SurfaceSampler {
public:
    SurfaceSampler(const MeshGroup& group, const SubdivideOptions& options) : surface(group, options) {}

    SurfacePoint at(std::size_t member, std::size_t face, const glm::vec3& weights)
    {
        const std::span<glm::vec3> normals = editAs<glm::vec3>(m_vertex.attributes[0]);
        normals[0] = glm::vec3(0);
        surface.bend(member, {face, {&weights, 1}, 0}, m_vertex);
        return {m_vertex.positions[0], normals[0]};
    }

    const CurvedSurface surface;

private:
    Mesh m_vertex{.positions = {glm::vec3(0)}, .attributes = {{std::string(attribute::normal), 3, {0, 0, 0}}}};
};

void curveTarget(SurfaceSampler& rest, SurfaceSampler& morphed, std::size_t member, std::size_t target, FineMesh& fine)
{
    for (std::size_t face = 0; face + 1 < fine.faceStarts.size(); ++face) {
        const PnTriangle before = rest.surface.pnTriangle(member, face);
        const PnTriangle after = morphed.surface.pnTriangle(member, face);
        if (before.corners == after.corners && before.edges == after.edges)
            continue;
        const std::span<glm::vec3> offsets = positionDeltasOf(fine.mesh, target);
        Attribute* turns = fine.mesh.morphTargets[target].find(attribute::normal);
        for (std::size_t corner = 3 * std::size_t(fine.faceStarts[face]);
             corner < 3 * std::size_t(fine.faceStarts[face + 1]); ++corner) {
            const FacePoint& point = fine.corners[corner / 3][corner % 3];
            if (cornerUnder(point) >= 0)
                continue;
            const SurfacePoint from = rest.at(member, face, weightsOf(point));
            const SurfacePoint to = morphed.at(member, face, weightsOf(point));
            const std::uint32_t vertex = startOf(fine.mesh.triangles, corner);
            offsets[vertex] = to.position - from.position;
            if (turns)
                editAs<glm::vec3>(*turns)[vertex] = to.normal - from.normal;
        }
    }
}

} // namespace

void curveMorphs(const MeshGroup& group, const SubdivideOptions& options, std::span<FineMesh> fine,
                 const JobControl& job)
{
    const std::size_t targets = mostMorphTargets(group.meshes);
    if (targets == 0)
        return;
    // Both go by the meshes' own normals, since only those have offsets.
    MeshGroup unmoved = group;
    unmoved.shapeNormals = {};
    SurfaceSampler rest(unmoved, options);
    for (std::size_t target = 0; target < targets; ++target) {
        checkpoint(job, double(target) / double(targets));
        std::vector<Mesh> meshes;
        meshes.reserve(group.meshes.size());
        MeshGroup moved{.scale = group.scale, .pinned = group.pinned, .edgeStrengths = group.edgeStrengths};
        for (const Mesh* mesh : group.meshes)
            moved.meshes.push_back(&meshes.emplace_back(shapeAtFullWeight(*mesh, target)));
        SurfaceSampler morphed(moved, options);
        for (std::size_t member = 0; member < fine.size(); ++member) {
            if (target < fine[member].mesh.morphTargets.size())
                curveTarget(rest, morphed, member, target, fine[member]);
        }
    }
}

} // namespace tessera::inline subdivision
