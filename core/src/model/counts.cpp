#include "model/counts.h"

#include "mesh/influences.h"
#include "model/hierarchy.h"

#include <algorithm>
#include <set>

namespace tessera::inline models {

std::size_t morphTargetCount(const Shape& shape)
{
    std::size_t count = 0;
    for (const Primitive& primitive : shape.primitives)
        count = std::max(count, primitive.mesh.morphTargets.size());
    return count;
}

MeshCounts countMeshes(const Model& model)
{
    MeshCounts counts;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            counts.triangles += primitive.mesh.triangles.size();
            counts.vertices += primitive.mesh.positions.size();
        }
    }
    return counts;
}

std::vector<std::string> morphTargetNames(const Shape& shape)
{
    std::vector<std::string> names(morphTargetCount(shape));
    for (const Primitive& primitive : shape.primitives) {
        for (std::size_t target = 0; target < primitive.mesh.morphTargets.size(); ++target) {
            if (names[target].empty())
                names[target] = primitive.mesh.morphTargets[target].name;
        }
    }
    return names;
}

std::vector<int> jointNodes(const Model& model)
{
    std::set<int> joints;
    for (const Skin& skin : model.skins)
        joints.insert(skin.joints.begin(), skin.joints.end());
    return {joints.begin(), joints.end()};
}

std::size_t mostInfluences(const Model& model)
{
    std::size_t most = 0;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives)
            most = std::max(most, mostInfluences(primitive.mesh));
    }
    return most;
}

MeshCounts countShownMeshes(const Model& model)
{
    MeshCounts counts;
    for (const Placement& placement : shownPlacements(model)) {
        for (const Primitive& primitive : model.shapes[placement.shape].primitives) {
            counts.triangles += primitive.mesh.triangles.size();
            counts.vertices += primitive.mesh.positions.size();
        }
    }
    return counts;
}

std::uint64_t countTriangles(const Model& model, std::span<const std::uint64_t> copies)
{
    std::uint64_t triangles = 0;
    for (std::size_t shape = 0; shape < copies.size(); ++shape) {
        for (const Primitive& primitive : model.shapes[shape].primitives)
            triangles += copies[shape] * primitive.mesh.triangles.size();
    }
    return triangles;
}

} // namespace tessera::inline models
