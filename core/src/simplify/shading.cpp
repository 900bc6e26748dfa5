#include "simplify/shading.h"

#include "base/attribute_view.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"

namespace tessera::inline simplifying {
namespace {

bool isFlatShaded(const Mesh& mesh, std::span<const glm::vec3> normals)
{
    // New normals would have none of these.
    for (std::size_t target = 0; target < mesh.morphTargets.size(); ++target) {
        if (findDeltas(mesh, target, attribute::normal))
            return false;
    }
    double area = 0;
    double facing = 0;
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::vec3& normal = normals[corners.x];
        if (glm::distance(normal, normals[corners.y]) + glm::distance(normal, normals[corners.z]) > 1e-3F)
            return false;
        const glm::dvec3 own = areaNormal(mesh.positions, corners);
        area += glm::length(own);
        facing += glm::dot(own, unitOrZero(glm::dvec3(normal)));
    }
    return facing > 0.99 * area;
}

/// The vertices whose normals are more than 30 degrees from the mean of the faces that share them, each with that mean.
std::vector<std::pair<std::size_t, glm::vec3>> findStrayNormals(const Mesh& mesh, std::span<const glm::vec3> normals)
{
    const Groups shared = groupEqual(
        normals.size(), [&](std::size_t vertex) { return hashOf(normals[vertex], hashOf(mesh.positions[vertex])); },
        [&](std::size_t a, std::size_t b) {
            return mesh.positions[a] == mesh.positions[b] && normals[a] == normals[b];
        });
    Buffer<glm::dvec3> sums(shared.first.size(), glm::dvec3(0));
    for (const glm::uvec3& corners : mesh.triangles) {
        for (int k = 0; k < 3; ++k)
            sums[shared.groupOf[corners[k]]] += areaNormal(mesh.positions, corners);
    }
    std::vector<std::pair<std::size_t, glm::vec3>> stray;
    for (std::size_t vertex = 0; vertex < normals.size(); ++vertex) {
        if (const glm::dvec3& sum = sums[shared.groupOf[vertex]];
            sum != glm::dvec3(0) && angleBetween(sum, normals[vertex]) > glm::radians(30.0))
            stray.emplace_back(vertex, unitOrZero(sum));
    }
    return stray;
}

} // namespace

Shading shadingOf(const Mesh& mesh)
{
    const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    if (normals.empty())
        return Shading::Custom;
    if (isFlatShaded(mesh, normals))
        return Shading::Flat;
    return findStrayNormals(mesh, normals).size() <= normals.size() / 20 ? Shading::Smooth : Shading::Custom;
}

void restoreShading(Mesh& mesh, Shading shading)
{
    if (shading == Shading::Flat) {
        Buffer<glm::vec3> normals;
        for (const glm::vec3& normal : findFaceNormals(mesh.triangles, mesh.positions, {.threads = 1}))
            normals.resize(normals.size() + 3, normal);
        setAtCorners(mesh, attribute::normal, {reinterpret_cast<const float*>(normals.data()), 3 * normals.size()});
    } else if (shading == Shading::Smooth) {
        const std::span<glm::vec3> normals = editAs<glm::vec3>(*mesh.find(attribute::normal));
        for (const auto& [vertex, mean] : findStrayNormals(mesh, normals))
            normals[vertex] = mean;
    }
    repairDirections(mesh);
}

} // namespace tessera::inline simplifying
