#include "subdivide/quads/polygons_ready.h"

#include "mesh/faces.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "subdivide/quads/join_triangles.h"

namespace tessera::inline subdivision {
namespace {

bool areOnePlace(const Mesh& mesh, std::uint32_t a, std::uint32_t b)
{
    if (mesh.positions[a] != mesh.positions[b] || !std::ranges::equal(influencesOf(mesh, a), influencesOf(mesh, b)))
        return false;
    for (std::size_t target = 0; target < mesh.morphTargets.size(); ++target) {
        if (morphOffset(mesh, target, a) != morphOffset(mesh, target, b))
            return false;
    }
    return true;
}

bool hasCollapsedEdges(const Mesh& mesh)
{
    return std::ranges::any_of(mesh.triangles, [&](const glm::uvec3& corners) {
        return areOnePlace(mesh, corners.x, corners.y) || areOnePlace(mesh, corners.y, corners.z) ||
               areOnePlace(mesh, corners.z, corners.x);
    });
}

/// A quad at a sphere's pole becomes a triangle, and a face that is only a line goes.
void removeCollapsedEdges(Mesh& mesh, const JobControl& job)
{
    const Polygons outlines = outlinesOf(mesh);
    const EdgeValues creases = creasesOf(mesh);
    mesh.triangles = {};
    copyFaceMarks({}, mesh);
    std::vector<std::uint32_t> kept;
    for (std::size_t face = 0; face < outlines.size(); ++face) {
        const std::span<const std::uint32_t> corners = outlines[face];
        kept.clear();
        for (std::size_t k = 0; k < corners.size(); ++k) {
            if (!areOnePlace(mesh, corners[k], corners[(k + 1) % corners.size()]))
                kept.push_back(corners[k]);
        }
        if (kept.size() >= 3)
            addFace(mesh, kept, job);
    }
    addCreases(mesh, creases, identityMap(mesh.positions.size()));
}

} // namespace

ReadyPolygons readyPolygons(const Model& model, std::span<const MeshGroup> groups, const SubdivideOptions& options,
                            const JobControl& job)
{
    ReadyPolygons ready;
    if (options.scheme != Scheme::CatmullClark)
        return ready;
    std::vector<bool> joins;
    for (const Shape& shape : model.shapes)
        joins.push_back(options.joinsTriangles &&
                        std::ranges::none_of(shape.primitives, hasPolygons, &Primitive::mesh));
    for (const MeshGroup& group : groups) {
        for (const auto& [shape, primitive] : group.members) {
            const bool isCollapsedAnywhere = hasCollapsedEdges(model.shapes[shape].primitives[primitive].mesh);
            if (!isCollapsedAnywhere && !joins[shape])
                continue;
            Mesh& mesh =
                (ready.model ? *ready.model : ready.model.emplace(model)).shapes[shape].primitives[primitive].mesh;
            if (isCollapsedAnywhere)
                removeCollapsedEdges(mesh, job);
            if (joins[shape])
                ready.pairedTriangles += joinTriangles(mesh, options.creaseAngle, job);
        }
    }
    return ready;
}

} // namespace tessera::inline subdivision
