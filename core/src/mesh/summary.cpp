#include "mesh/summary.h"

#include "mesh/mesh_groups.h"
#include "mesh/weld.h"

#include <algorithm>
#include <set>

namespace tessera {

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
        for (const Primitive& primitive : shape.primitives) {
            const Mesh& mesh = primitive.mesh;
            for (std::size_t vertex = 0; vertex < mesh.positions.size() && most < mesh.influencesPerVertex; ++vertex)
                most = std::max(most, influencesOf(mesh, vertex).size());
        }
    }
    return most;
}

ModelSummary summarize(const Model& model)
{
    ModelSummary summary{
        .counts = countMeshes(model), .bones = jointNodes(model).size(), .maxInfluences = mostInfluences(model)};
    for (const Shape& shape : model.shapes)
        summary.morphTargets += morphTargetCount(shape);
    for (const MeshGroup& group : findMeshGroups(model)) {
        const WeldedSurface surface(group.meshes);
        for (const EdgeUse& use : surface.uses) {
            summary.openEdges += use.count == 1;
            summary.nonManifoldEdges += use.count > 2;
        }
    }
    return summary;
}

} // namespace tessera
