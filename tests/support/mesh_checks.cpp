#include "support/mesh_checks.h"

#include <algorithm>
#include <map>
#include <set>

namespace tessera::test {

Topology topologyByIndex(std::span<const glm::uvec3> triangles, std::size_t vertices)
{
    std::map<std::pair<unsigned, unsigned>, glm::ivec2> edges; // uses upward and downward
    std::set<unsigned> used;
    for (const glm::uvec3& triangle : triangles) {
        for (int k = 0; k < 3; ++k) {
            const unsigned from = triangle[k];
            const unsigned to = triangle[(k + 1) % 3];
            used.insert(from);
            if (from != to)
                ++edges.try_emplace(std::minmax(from, to), 0).first->second[from < to];
        }
    }
    Topology topology{.unusedVertices = vertices - used.size(),
                      .eulerCharacteristic = std::ssize(used) - std::ssize(edges) + std::ssize(triangles)};
    for (const auto& [edge, uses] : edges) {
        topology.openEdges += uses.x + uses.y == 1;
        topology.nonManifoldEdges += uses.x + uses.y > 2;
        topology.miswoundEdges += uses.x + uses.y == 2 && uses.x != 1;
    }
    return topology;
}

Topology topologyByPosition(std::span<const glm::uvec3> triangles, std::span<const glm::vec3> positions)
{
    std::map<std::array<float, 3>, unsigned> places;
    std::vector<glm::uvec3> joined(triangles.begin(), triangles.end());
    for (glm::uvec3& triangle : joined) {
        for (int k = 0; k < 3; ++k) {
            const glm::vec3 position = positions[triangle[k]];
            triangle[k] =
                places.try_emplace({position.x, position.y, position.z}, unsigned(places.size())).first->second;
        }
    }
    return topologyByIndex(joined, places.size());
}

Triangle cornersOf(const Mesh& mesh, const glm::uvec3& triangle)
{
    return {mesh.positions[triangle.x], mesh.positions[triangle.y], mesh.positions[triangle.z]};
}

glm::dvec3 areaVector(const Triangle& triangle)
{
    return glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]) / 2.0;
}

double distanceToOrigin(const Triangle& triangle)
{
    const glm::dvec3 normal = areaVector(triangle);
    bool footInside = glm::length(normal) > 1e-14;
    double toEdges = HUGE_VAL;
    for (std::size_t k = 0; k < 3; ++k) {
        const glm::dvec3 edge = triangle[(k + 1) % 3] - triangle[k];
        footInside = footInside && glm::dot(glm::cross(edge, -triangle[k]), normal) >= 0;
        const double along = glm::dot(-triangle[k], edge) / std::max(glm::dot(edge, edge), 1e-300);
        toEdges = std::min(toEdges, glm::length(triangle[k] + edge * std::clamp(along, 0.0, 1.0)));
    }
    return footInside ? std::abs(glm::dot(triangle[0], glm::normalize(normal))) : toEdges;
}

std::vector<EncodedImage> baseImagesOf(const Model& model)
{
    std::set<SharedImageFile> seen = {nullptr};
    std::vector<EncodedImage> images;
    for (const Material& material : model.materials) {
        if (seen.insert(material.baseColorMap.image).second)
            images.push_back(*material.baseColorMap.image);
    }
    return images;
}

} // namespace tessera::test
