#include "subdivide/quads/polygons_ready.h"

#include "mesh/faces.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "subdivide/options.h"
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

bool isConvex(const Mesh& mesh, std::span<const std::uint32_t> outline, const glm::dvec3& area)
{
    for (std::size_t k = 0; k < outline.size(); ++k) {
        const glm::uvec3 ear(outline[k], outline[(k + 1) % outline.size()], outline[(k + 2) % outline.size()]);
        if (glm::dot(areaNormal(mesh.positions, ear), area) < 0)
            return false;
    }
    return true;
}

/// A level would leave the triangles of a polygon that has a notch, or a corner further than that from its mean plane.
void triangulateWarpedPolygons(Mesh& mesh, double allowed)
{
    if (!hasPolygons(mesh))
        return;
    Buffer<std::uint32_t> sizes;
    std::span<const glm::uvec3> rest = mesh.triangles;
    const Polygons outlines = outlinesOf(mesh);
    for (std::size_t polygon = 0; polygon < outlines.size(); ++polygon) {
        const auto size = std::uint32_t(outlines[polygon].size());
        const std::span<const glm::uvec3> triangles = rest.first(size - 2);
        rest = rest.subspan(size - 2);
        glm::dvec3 area(0);
        for (const glm::uvec3& triangle : triangles)
            area += areaNormal(mesh.positions, triangle);
        double lowest = HUGE_VAL;
        double highest = -HUGE_VAL;
        for (std::size_t corner = 0; corner < 3 * triangles.size(); ++corner) {
            const double height = glm::dot(unitOrZero(area), glm::dvec3(mesh.positions[startOf(triangles, corner)]));
            lowest = std::min(lowest, height);
            highest = std::max(highest, height);
        }
        if ((highest - lowest) / 2 <= allowed && isConvex(mesh, outlines[polygon], area))
            sizes.push_back(size);
        else
            sizes.resize(sizes.size() + triangles.size(), 3);
    }
    mesh.polygonSizes = std::move(sizes);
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
            if (!isCollapsedAnywhere && !joins[shape] && !options.maxDeviation)
                continue;
            Mesh& mesh =
                (ready.model ? *ready.model : ready.model.emplace(model)).shapes[shape].primitives[primitive].mesh;
            if (isCollapsedAnywhere)
                removeCollapsedEdges(mesh, job);
            if (joins[shape])
                ready.pairedTriangles += joinTriangles(mesh, options.creaseAngle, job);
            if (!options.maxDeviation)
                continue;
            const std::size_t before = mesh.polygonSizes.size();
            triangulateWarpedPolygons(mesh, warpShare * *options.maxDeviation /
                                                std::max({group.scale.x, group.scale.y, group.scale.z}));
            ready.pairedTriangles -= joins[shape] ? 2 * (mesh.polygonSizes.size() - before) : 0;
        }
    }
    return ready;
}

} // namespace tessera::inline subdivision
