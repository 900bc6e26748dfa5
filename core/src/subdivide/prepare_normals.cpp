#include "subdivide/prepare_normals.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "subdivide/kept_shading.h"

#include <tessera/tangents.h>

namespace tessera::inline subdivision {
namespace {

/// The corners that are at one place and have one normal.
struct NormalFan {
    /// Of the faces' normals, weighted by angle.
    glm::vec3 sum{0};
    float angles = 0;
    /// Between their mean and the face that is furthest from it.
    float spreadCosine = 1;
    /// 0 if they go all the way round.
    std::uint32_t imbalance = 0;

    /// Not where the two sides of a leaf cancel.
    [[nodiscard]] bool isSure() const { return glm::length(sum) > 0.2F * angles; }

    [[nodiscard]] bool contradicts(const glm::vec3& normal) const
    {
        // A normal is bad if it points into the surface, or lies more than 35° outside the faces around it. A fan that
        // is open may go on in another part, so its own faces say less, and 60° is always allowed there.
        const double allowed = std::clamp(std::acos(std::clamp<double>(spreadCosine, -1, 1)) + glm::radians(35.0),
                                          glm::radians(imbalance == 0 ? 0.0 : 60.0), glm::radians(90.1));
        return isSure() && angleBetween(sum, normal) > allowed;
    }
};

struct BadNormals {
    /// For each vertex of a group's meshes laid end to end, its new normal, or 0 if it is good. Empty if all are.
    Buffer<glm::vec3> replacements;
    std::vector<std::size_t> firstVertex;
};

BadNormals findBadNormals(const MeshGroup& group, const JobControl& job)
{
    if (std::ranges::none_of(group.meshes, hasNormals))
        return {};
    const WeldedSurface surface(group.meshes, WeldedSurface::Key::PositionAndInfluences, WeldedSurface::Edges::Skip);
    Buffer<glm::vec3> given(surface.places.groupOf.size(), glm::vec3(0));
    Buffer<std::uint32_t> vertices;
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const Mesh& mesh = *group.meshes[member];
        std::ranges::copy(viewAs<glm::vec3>(mesh.find(attribute::normal)), &given[surface.firstVertex[member]]);
        for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner)
            vertices.push_back(std::uint32_t(surface.firstVertex[member] + startOf(mesh.triangles, corner)));
    }
    const Buffer<std::uint32_t>& places = surface.places.groupOf;
    const Groups alike = groupEqual(
        given.size(), [&](std::size_t vertex) { return mixHash(hashOf(given[vertex]), places[vertex]); },
        [&](std::size_t a, std::size_t b) { return places[a] == places[b] && given[a] == given[b]; }, job);

    const Buffer<glm::vec3> faceNormals = findFaceNormals(surface.triangles, surface.positions, job);
    std::vector<NormalFan> fans(alike.first.size());
    for (std::size_t corner = 0; corner < vertices.size(); ++corner) {
        NormalFan& fan = fans[alike.groupOf[vertices[corner]]];
        const auto angle = float(cornerAngle(surface.positions, surface.triangles, corner));
        fan.sum += faceNormals[corner / 3] * angle;
        fan.angles += faceNormals[corner / 3] == glm::vec3(0) ? 0 : angle;
        fan.imbalance += std::uint32_t(mixHash(1, endOf(surface.triangles, corner)) -
                                       mixHash(1, startOf(surface.triangles, previousHalfEdge(corner))));
    }
    for (std::size_t corner = 0; corner < vertices.size(); ++corner) {
        if (NormalFan& fan = fans[alike.groupOf[vertices[corner]]]; faceNormals[corner / 3] != glm::vec3(0))
            fan.spreadCosine = std::min(fan.spreadCosine, glm::dot(faceNormals[corner / 3], roughUnitOr(fan.sum, {})));
    }
    std::vector<bool> isBad(fans.size());
    for (std::size_t fan = 0; fan < fans.size(); ++fan)
        isBad[fan] = fans[fan].contradicts(given[alike.first[fan]]);
    if (std::ranges::count(isBad, true) == 0)
        return {};

    // Where that many are plainly wrong, the others are too, only by less.
    const auto trustOthers = [&](std::size_t first, std::size_t count) {
        const auto fansOfMesh = std::span(alike.groupOf).subspan(first, count);
        return 20 * std::size_t(std::ranges::count_if(fansOfMesh, [&](std::uint32_t fan) { return isBad[fan]; })) <
               count;
    };
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const std::size_t first = surface.firstVertex[member];
        const std::size_t count = group.meshes[member]->positions.size();
        const bool areTrusted = trustOthers(first, count);
        for (std::size_t vertex = first; !areTrusted && vertex < first + count; ++vertex) {
            if (const std::uint32_t fan = alike.groupOf[vertex];
                fans[fan].isSure() && angleBetween(fans[fan].sum, given[vertex]) > glm::radians(5.0))
                isBad[fan] = true;
        }
    }

    BadNormals bad{Buffer<glm::vec3>(given.size(), glm::vec3(0)), surface.firstVertex};
    const Buffer<glm::vec3> guessed = guessCornerNormals(WeldedSurface(group.meshes), usualCreaseAngle, {}, job);
    std::vector<glm::vec3> sums(fans.size(), glm::vec3(0));
    for (std::size_t corner = 0; corner < vertices.size(); ++corner)
        sums[alike.groupOf[vertices[corner]]] += guessed[corner];
    for (std::size_t vertex = 0; vertex < given.size(); ++vertex) {
        if (const std::uint32_t fan = alike.groupOf[vertex]; isBad[fan])
            bad.replacements[vertex] = unitOr(fans[fan].imbalance == 0 ? fans[fan].sum : sums[fan], given[vertex]);
    }
    return bad;
}

} // namespace

std::uint64_t repairNormals(PreparedModel& prepared, bool sparesFoliage, const JobControl& job)
{
    std::uint64_t repaired = 0;
    BadNormals bad;
    prepared.changeMeshes([&](std::size_t index, std::size_t member) -> std::optional<Mesh> {
        const MeshGroup& group = prepared.parts.groups[index];
        if (member == 0)
            bad = findBadNormals(group, job);
        const auto given = viewAs<glm::vec3>(group.meshes[member]->find(attribute::normal));
        if (bad.replacements.empty() || given.empty())
            return std::nullopt;
        const auto replacements = std::span(bad.replacements).subspan(bad.firstVertex[member], given.size());
        std::size_t count = 0;
        std::size_t inward = 0;
        for (std::size_t vertex = 0; vertex < given.size(); ++vertex) {
            count += replacements[vertex] == glm::vec3(0) ? 0 : 1;
            inward += glm::dot(replacements[vertex], given[vertex]) < -0.5F ? 1 : 0;
        }
        if (count == 0)
            return std::nullopt;
        Mesh mesh = *group.meshes[member];
        const bool pointOneWay =
            glm::length(std::accumulate(given.begin(), given.end(), glm::vec3(0))) > 0.9F * float(given.size());
        const bool isFoliage = pointOneWay || prepared.materialOf(group.members[member]).imageHasAlpha;
        if (sparesFoliage && isFoliage && 2 * count > given.size() && 2 * inward < count)
            keepShading(mesh);
        else
            repaired += count;
        const std::span<glm::vec3> normals = editAs<glm::vec3>(*mesh.find(attribute::normal));
        for (std::size_t vertex = 0; vertex < normals.size(); ++vertex)
            normals[vertex] = replacements[vertex] == glm::vec3(0) ? normals[vertex] : replacements[vertex];
        squareTangents(mesh);
        return mesh;
    });
    return repaired;
}

void keepShadingUnderMaps(PreparedModel& prepared, const HasGuessedNormals& hasGuessedNormals)
{
    prepared.changeMeshes([&](std::size_t index, std::size_t member) -> std::optional<Mesh> {
        const MeshGroup& group = prepared.parts.groups[index];
        const TextureMap map = prepared.materialOf(group.members[member]).normalMap;
        const Mesh& own = *group.meshes[member];
        if (!map.image || !hasNormals(&own) || hasGuessedNormals(group.members[member]) || keepsShading(own) ||
            texCoordsOf(own, map.texCoordSet).empty())
            return std::nullopt;
        Mesh mesh = own;
        // An engine would work out others from the refined mesh.
        if (!mesh.find(attribute::tangent))
            addTangents(mesh, map.texCoordSet);
        keepShading(mesh);
        return mesh;
    });
}

} // namespace tessera::inline subdivision
