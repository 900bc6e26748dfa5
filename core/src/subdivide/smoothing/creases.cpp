#include "subdivide/smoothing/creases.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/faces.h"
#include "mesh/normals.h"
#include "mesh/twin_faces.h"
#include "mesh/vertices.h"
#include "subdivide/options.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

void replaceNormals(Mesh& mesh, const glm::vec3* corners)
{
    std::erase_if(mesh.attributes, [](const Attribute& old) { return old.name == attribute::normal; });
    mesh = withCornerNormals(mesh, {corners, 3 * mesh.triangles.size()});
    squareTangents(mesh);
}

/// For each triangle of the group: its own, or that of its polygon.
Buffer<glm::vec3> normalsOfFaces(const MeshGroup& group, bool ofPolygons)
{
    Buffer<glm::vec3> normals;
    for (const Mesh* mesh : group.meshes) {
        const bool isMarked = ofPolygons && hasPolygons(*mesh);
        std::span<const glm::uvec3> rest = mesh->triangles;
        for (std::size_t face = 0; !rest.empty(); ++face) {
            const std::size_t count = isMarked ? mesh->polygonSizes[face] - 2 : 1;
            glm::dvec3 area(0);
            for (const glm::uvec3& triangle : rest.first(count))
                area += areaNormal(mesh->positions, triangle);
            normals.resize(normals.size() + count, area == glm::dvec3(0) ? area : glm::normalize(area));
            rest = rest.subspan(count);
        }
    }
    return normals;
}

void markFolds(const MeshGroup& group, const SubdivideOptions& options, WeldedSurface& whole)
{
    Buffer<glm::vec3> normals = normalsOfFaces(group, options.scheme == Scheme::CatmullClark);
    const std::optional<SingleSidedSurface> single = mergeTwinFaces(whole);
    // The first of some twins stands for them.
    for (std::size_t face = 0, next = 0; single && face < normals.size(); ++face) {
        if (single->faceOf[face] == next)
            normals[next++] = normals[face];
    }
    const WeldedSurface& surface = single ? single->surface : whole;
    const std::vector<bool> isFold = findFolds(surface, normals, *options.creaseAngle);
    for (std::size_t edge = 0; edge < isFold.size(); ++edge) {
        if (const std::size_t halfEdge = surface.edges.first[edge]; isFold[edge])
            whole.creases.raise(endsOf(surface.triangles, halfEdge),
                                float(std::min<double>(options.creaseSharpness, infinitelySharp)));
    }
}

/// `meshes` are copies of the group's.
void creaseGroup(const MeshGroup& group, std::span<Mesh* const> meshes, const SubdivideOptions& options,
                 const JobControl& job)
{
    WeldedSurface surface(group.meshes);
    const double creaseAngle = isSmoothing(options.scheme) ? 180 : *options.creaseAngle;
    if (isSmoothing(options.scheme)) {
        surface.takeCreases(group.meshes);
        if (options.creaseAngle)
            markFolds(group, options, surface);
        for (std::size_t member = 0; member < meshes.size(); ++member)
            addCreases(*meshes[member], surface.creases,
                       std::span(surface.places.groupOf).subspan(surface.firstVertex[member]));
    }
    const Buffer<glm::vec3> normals = guessCornerNormals(surface, creaseAngle);
    for (std::size_t member = 0; member < meshes.size(); ++member) {
        if (meshes[member]->find(attribute::normal))
            replaceNormals(*meshes[member], &normals[3 * surface.firstFace[member]]);
    }
    for (std::size_t target = 0; target < mostMorphTargets(group.meshes); ++target) {
        checkpoint(job, 0);
        if (std::ranges::none_of(meshes, [&](Mesh* mesh) { return findDeltas(*mesh, target, attribute::normal); }))
            continue;
        Buffer<glm::vec3> morphed = surface.morphOffsets(group.meshes, target);
        std::ranges::transform(morphed, surface.positions, morphed.begin(), std::plus());
        Buffer<glm::vec3> turns = guessCornerNormals(surface, creaseAngle, morphed);
        std::ranges::transform(turns, normals, turns.begin(), std::minus());
        for (std::size_t member = 0; member < meshes.size(); ++member) {
            Mesh& mesh = *meshes[member];
            Attribute* deltas = findDeltas(mesh, target, attribute::normal);
            for (std::size_t corner = 0; deltas && corner < 3 * mesh.triangles.size(); ++corner)
                editAs<glm::vec3>(*deltas)[startOf(mesh.triangles, corner)] =
                    turns[3 * surface.firstFace[member] + corner];
        }
    }
    // A flat-shaded mesh has a vertex for each corner, and most of them are now alike.
    for (Mesh* mesh : meshes) {
        if (mesh->find(attribute::normal))
            *mesh = mergeEqualVertices(*mesh, job);
    }
}

} // namespace

bool anyHasCreases(std::span<const MeshGroup> groups)
{
    const auto isCreased = [](const Mesh* mesh) { return hasCreases(*mesh); };
    return std::ranges::any_of(groups,
                               [&](const MeshGroup& group) { return std::ranges::any_of(group.meshes, isCreased); });
}

Model withCreases(const Model& model, std::span<const MeshGroup> groups, const SubdivideOptions& options,
                  const JobControl& job)
{
    Model creased = model;
    for (const MeshGroup& group : groups) {
        checkpoint(job, 0);
        std::vector<Mesh*> meshes;
        meshes.reserve(group.members.size());
        for (const auto& [shape, primitive] : group.members)
            meshes.push_back(&creased.shapes[shape].primitives[primitive].mesh);
        creaseGroup(group, meshes, options, job);
    }
    return creased;
}

} // namespace tessera::inline subdivision
