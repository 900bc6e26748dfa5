#include "subdivide/curved/prepare_curves.h"

#include "base/attribute_view.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "subdivide/curved/delaunay_facets.h"
#include "subdivide/curved/shape_normals.h"
#include "subdivide/kept_shading.h"

namespace tessera::inline subdivision {
namespace {

/// Nothing if it is shaded so already. Its first corner is `first` among the group's.
std::optional<Mesh> withShading(const Mesh& mesh, const ShapeNormals& shape, std::size_t first)
{
    // A normal that is this near stays, with its bits.
    constexpr float unseen = 1e-3F;
    const auto given = viewAs<glm::vec3>(mesh.find(attribute::normal));
    if (given.empty() || keepsShading(mesh))
        return std::nullopt;
    Buffer<glm::vec3> normals(3 * mesh.triangles.size());
    bool changes = false;
    for (std::size_t corner = 0; corner < normals.size(); ++corner) {
        const glm::vec3& own = given[startOf(mesh.triangles, corner)];
        const bool differs =
            shape.shades[first + corner] && glm::distance(own, shape.ofCorners[first + corner]) > unseen;
        normals[corner] = differs ? shape.ofCorners[first + corner] : own;
        changes |= differs;
    }
    if (!changes)
        return std::nullopt;
    Mesh shaded = mesh;
    setAtCorners(shaded, attribute::normal, {&normals[0].x, 3 * normals.size()});
    squareTangents(shaded);
    return shaded;
}

} // namespace

void prepareCurves(PreparedModel& prepared, const SubdivideOptions& options, const HasGuessedNormals& hasGuessedNormals,
                   const JobControl& job)
{
    std::vector<MeshGroup>& groups = prepared.parts.groups;
    const auto findNormals = [&](const MeshGroup& group) {
        bool makesAnew = true;
        for (std::size_t member = 0; member < group.meshes.size(); ++member)
            makesAnew &= !hasNormals(group.meshes[member]) || hasGuessedNormals(group.members[member]);
        return ShapeNormals(group.meshes, makesAnew || options.creaseAngle, options.creaseAngle, job);
    };
    std::vector<ShapeNormals> shapes;
    std::ranges::transform(groups, std::back_inserter(shapes), findNormals);

    std::vector<bool> isFlipped(groups.size());
    std::size_t nextFace = 0;
    const auto takeFaces = [&](std::size_t group, std::size_t member) {
        const std::size_t first = member == 0 ? 0 : nextFace;
        nextFace = first + groups[group].meshes[member]->triangles.size();
        return first;
    };
    prepared.changeMeshes([&](std::size_t group, std::size_t member) {
        const Mesh& mesh = *groups[group].meshes[member];
        std::optional<Mesh> flipped = withDelaunayFacets(
            mesh, std::span(shapes[group].curvedFacets).subspan(takeFaces(group, member), mesh.triangles.size()), job);
        isFlipped[group] = isFlipped[group] || flipped;
        return flipped;
    });
    for (std::size_t group = 0; group < groups.size(); ++group) {
        if (isFlipped[group])
            shapes[group] = findNormals(groups[group]);
    }
    prepared.changeMeshes([&](std::size_t group, std::size_t member) {
        return withShading(*groups[group].meshes[member], shapes[group], 3 * takeFaces(group, member));
    });
    for (std::size_t group = 0; group < groups.size(); ++group)
        groups[group].shapeNormals = std::move(shapes[group].ofCorners);
}

} // namespace tessera::inline subdivision
