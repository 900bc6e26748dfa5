#include "maps/atlas_layout.h"

#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

namespace tessera::inline maps {

double AtlasLayout::forEachTexel(int size, const JobControl& job,
                                 const std::function<void(const TexelSample&, double)>& visit) const
{
    std::vector<MappedMesh> mapped;
    mapped.reserve(meshes.size());
    for (const Mesh* mesh : meshes)
        mapped.push_back({mesh->triangles, joined.firstTriangles[mapped.size()], texCoordsOf(*mesh, 0)});
    const auto areaOf = [&](std::uint32_t triangle) {
        return float(glm::length(areaNormal(joined.positions, joined.triangles[triangle])) / 2);
    };
    return baking::forEachTexel({joined.positions, joined.triangles, areaOf}, mapped, size, job, visit);
}

bool AtlasLayout::canHoldBake(const JobControl& job) const
{
    if (std::ranges::any_of(meshes, [](const Mesh* mesh) { return texCoordsOf(*mesh, 0).empty(); }))
        return false;
    double area = 0;
    for (const glm::uvec3& corners : joined.triangles)
        area += glm::length(areaNormal(joined.positions, corners));
    // A sixteenth of an even share is about a third of the texels each way.
    double starved = 0;
    for (const Mesh* mesh : meshes) {
        const auto texCoords = texCoordsOf(*mesh, 0);
        for (const glm::uvec3& corners : mesh->triangles) {
            const double own = glm::length(areaNormal(mesh->positions, corners));
            const glm::dmat2 sides(texCoords[corners.y] - texCoords[corners.x],
                                   texCoords[corners.z] - texCoords[corners.x]);
            starved += std::abs(glm::determinant(sides)) / 2 >= own / area / 16 ? 0 : own;
        }
    }
    constexpr int trialSize = 512;
    return starved <= 0.1 * area &&
           forEachTexel(trialSize, withoutProgress(job), [](const TexelSample&, double) {}) <= 0.005;
}

std::size_t AtlasLayout::countCharts() const
{
    Buffer<glm::vec2> texCoords;
    for (const Mesh* mesh : meshes)
        std::ranges::copy(texCoordsOf(*mesh, 0), std::back_inserter(texCoords));
    const Groups places = groupEqual(
        texCoords.size(),
        [&](std::size_t vertex) {
            return hashOf({texCoords[vertex], 0});
        },
        [&](std::size_t a, std::size_t b) { return texCoords[a] == texCoords[b]; });
    DisjointSets charts(places.first.size());
    for (const glm::uvec3& corners : joined.triangles) {
        charts.join(places.groupOf[corners.x], places.groupOf[corners.y]);
        charts.join(places.groupOf[corners.x], places.groupOf[corners.z]);
    }
    std::vector<bool> isUsed(places.first.size());
    for (const glm::uvec3& corners : joined.triangles)
        isUsed[charts.leader(places.groupOf[corners.x])] = true;
    return std::size_t(std::ranges::count(isUsed, true));
}

} // namespace tessera::inline maps
