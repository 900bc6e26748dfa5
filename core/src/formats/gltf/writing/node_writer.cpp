#include "formats/gltf/levels.h"
#include "model/hierarchy.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace tessera::gltf {
namespace {

void updateTransform(Json& entry, const Node& node, const Node& before)
{
    if (haveSameTransform(node, before))
        return;
    entry.erase("matrix");
    if (node.matrix) {
        for (const char* part : {"translation", "rotation", "scale"})
            entry.erase(part);
        entry["matrix"] = numbers(glm::value_ptr(*node.matrix), 16);
        return;
    }
    const Node usual;
    const glm::dquat unit = unitRotation(node);
    const glm::dvec4 turn = glm::clamp(glm::dvec4(unit.x, unit.y, unit.z, unit.w), -1.0, 1.0);
    if (node.translation != before.translation)
        setUnlessDefault(entry, "translation", node.translation == usual.translation, numbers(&node.translation.x, 3));
    if (node.rotation != before.rotation)
        setUnlessDefault(entry, "rotation", node.rotation == usual.rotation, numbers(&turn.x, 4));
    if (node.scale != before.scale)
        setUnlessDefault(entry, "scale", node.scale == usual.scale, numbers(&node.scale.x, 3));
}

void writeInstances(Draft& draft, Json& entry, std::span<const Instance> instances)
{
    eraseExtension(entry, instancingExtension);
    if (instances.empty())
        return;
    std::vector<float> translations;
    std::vector<float> rotations;
    std::vector<float> scales;
    for (const auto& [translation, rotation, scale] : instances) {
        const glm::quat unit = glm::normalize(rotation);
        translations.insert(translations.end(), {translation.x, translation.y, translation.z});
        rotations.insert(rotations.end(), {unit.x, unit.y, unit.z, unit.w});
        scales.insert(scales.end(), {scale.x, scale.y, scale.z});
    }
    entry["extensions"][instancingExtension]["attributes"] = {{"TRANSLATION", draft.addFloats(translations, 3)},
                                                              {"ROTATION", draft.addFloats(rotations, 4)},
                                                              {"SCALE", draft.addFloats(scales, 3)}};
    declare(draft.tree["extensionsUsed"], instancingExtension);
}

void updateNode(WriteContext& context, std::size_t index)
{
    const Edits& edits = context.edits;
    const Node& node = context.model.nodes[index];
    static const Node blank;
    const Node* read = asRead(edits.original.nodes, edits.nodes, index);
    const Node& before = read ? *read : blank;
    Json& entry = context.draft.tree["nodes"][index];
    updateName(entry, node, read);
    updateTransform(entry, node, before);
    if (node.visible != before.visible && !node.lod && !before.lod) {
        entry["extensions"]["KHR_node_visibility"]["visible"] = node.visible;
        declare(context.draft.tree["extensionsUsed"], "KHR_node_visibility");
    }
    if (node.instances != before.instances)
        writeInstances(context.draft, entry, node.instances);

    const bool changesShape = !edits.shapes.refersAlike(node.shape, before.shape);
    const bool changesSkin = !edits.skins.refersAlike(node.skin, before.skin);
    // A node without weights of its own has its mesh's, so they are written out for another mesh.
    const bool changesWeights =
        node.morphWeights != before.morphWeights || (changesShape && (read || !node.morphWeights.empty()));
    if (changesShape)
        setIndexOrNone(entry, "mesh", node.shape < 0 ? -1 : context.meshOf[node.shape]);
    if (changesSkin)
        setIndexOrNone(entry, "skin", node.skin);
    if (changesWeights)
        entry["weights"] = node.morphWeights;
    context.isReshaped |= changesShape || changesSkin || changesWeights;
}

/// Whether a node is the one that was read, and not a copy, under the parent that it had.
bool keepsParent(const Edits& edits, std::size_t node)
{
    const int entry = edits.nodes.entryOf[node];
    return entry >= 0 && edits.nodes.itemOf[entry] == int(node) &&
           edits.nodes.refersAlike(edits.model.nodes[node].parent, edits.original.nodes[entry].parent);
}

/// Removes nodes from a list of them, and the list with the last.
template <class Predicate>
void eraseNodesIf(Json& owner, const char* key, const Predicate& mustGo)
{
    if (!owner.contains(key) || !owner[key].is_array())
        return;
    if (std::erase_if(owner[key].get_ref<Json::array_t&>(), mustGo) > 0 && owner[key].empty())
        owner.erase(key);
}

void updateChildren(WriteContext& context)
{
    const std::vector<Node>& nodes = context.model.nodes;
    Json& entries = context.draft.tree["nodes"];
    for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
        eraseNodesIf(entries[parent], "children", [&](const Json& child) {
            return nodes[child.get<std::size_t>()].parent != int(parent) || !keepsParent(context.edits, child);
        });
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].parent >= 0 && !keepsParent(context.edits, node))
            entries[nodes[node].parent]["children"].push_back(node);
    }
}

/// Null if the file has nodes and no scenes, in which case all nodes are shown.
Json* defaultScene(WriteContext& context)
{
    Json& tree = context.draft.tree;
    if (tree["scenes"].empty()) {
        if (!context.edits.original.nodes.empty())
            return nullptr;
        tree["scenes"].push_back(Json::object());
        tree["scene"] = 0;
    }
    return &tree["scenes"][tree.value("scene", std::size_t{0})];
}

/// A root that has been given a parent leaves its scenes, and a node that has become a root joins the default one.
void updateScenes(WriteContext& context)
{
    const Edits& edits = context.edits;
    const std::vector<Node>& nodes = context.model.nodes;
    const auto hasMoved = [&](const Json& node) {
        return node.is_number_unsigned() && node < nodes.size() && !keepsParent(edits, node);
    };
    if (Json& scenes = context.draft.tree["scenes"]; scenes.is_array()) {
        for (Json& scene : scenes)
            eraseNodesIf(scene, "nodes", hasMoved);
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        const int entry = edits.nodes.entryOf[node];
        const bool wasHidden = entry >= 0 && !context.source.isShown.empty() && !context.source.isShown[entry];
        if (nodes[node].parent >= 0 || keepsParent(edits, node) || wasHidden)
            continue;
        if (Json* scene = defaultScene(context))
            (*scene)["nodes"].push_back(node);
    }
}

/// A Model shows every node that has a shape, and a glTF only those of its default scene. So a node outside that was
/// read without its mesh, and an edit may bring the two into conflict.
void reconcileHiddenNodes(WriteContext& context)
{
    if (context.source.isShown.empty())
        return;
    const std::vector<Node>& nodes = context.model.nodes;
    std::vector<bool> isShown(nodes.size());
    for (const Json& root : defaultScene(context)->value("nodes", Json::array()))
        isShown[root.get<std::size_t>()] = true;
    for (const std::size_t node : parentsFirst(nodes)) {
        isShown[node] = isShown[node] || nodes[node].lod || (nodes[node].parent >= 0 && isShown[nodes[node].parent]);
        if (!isShown[node] && nodes[node].shape >= 0)
            context.output.warn(fmt::format("the node '{}' is outside the default scene, so its mesh will not show.",
                                            nodes[node].name));
        if (isShown[node] && nodes[node].shape < 0 && context.draft.tree["nodes"][node].erase("mesh") > 0) {
            context.isReshaped = true;
            context.output.warn(fmt::format("the node '{}' has come into the default scene without a shape, so the "
                                            "mesh that it had in another is left out.",
                                            nodes[node].name));
        }
    }
}

/// A viewer that does not know KHR_node_visibility would show every choice of a body group at once. So those that are
/// hidden stay in the file, but outside its scene. They are skinned, and take nothing from a parent.
void setAsideHiddenBodies(WriteContext& context)
{
    for (const BodyGroup& group : bodyGroups(context.model)) {
        for (const auto& [name, index] : group.choices) {
            if (index < 0 || context.model.nodes[index].visible || context.model.nodes[index].shape < 0)
                continue;
            const auto isIt = [node = index](const Json& listed) { return listed == node; };
            if (const int parent = context.model.nodes[index].parent; parent >= 0)
                eraseNodesIf(context.draft.tree["nodes"][parent], "children", isIt);
            else
                eraseNodesIf(*defaultScene(context), "nodes", isIt);
        }
    }
}

/// For a model without nodes, in which each shape appears once.
void addNodesForShapes(WriteContext& context)
{
    Json& tree = context.draft.tree;
    for (std::size_t shape = 0; shape < context.model.shapes.size(); ++shape) {
        if (context.meshOf[shape] < 0)
            continue;
        Json entry = {{"mesh", context.meshOf[shape]}};
        updateName<Shape>(entry, context.model.shapes[shape], nullptr);
        if (Json* scene = defaultScene(context))
            (*scene)["nodes"].push_back(tree["nodes"].size());
        tree["nodes"].push_back(std::move(entry));
    }
}

void writeSkin(Draft& draft, Json& entry, const Skin& skin)
{
    std::vector<float> matrices;
    for (glm::mat4 matrix : skin.inverseBindMatrices) {
        for (int column = 0; column < 4; ++column)
            matrix[column].w = column == 3 ? 1 : 0;
        matrices.insert(matrices.end(), glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
    }
    entry["joints"] = skin.joints;
    entry["inverseBindMatrices"] = draft.addFloats(matrices, 16);
}

/// For each node, the root above it.
std::vector<std::size_t> findRoots(std::span<const Node> nodes)
{
    std::vector<std::size_t> roots(nodes.size());
    for (const std::size_t node : parentsFirst(nodes))
        roots[node] = nodes[node].parent < 0 ? node : roots[nodes[node].parent];
    return roots;
}

void updateSkins(WriteContext& context)
{
    const std::vector<std::size_t> roots = findRoots(context.model.nodes);
    const Edits& edits = context.edits;
    bool keepsHierarchy = true;
    for (std::size_t node = 0; node < context.model.nodes.size(); ++node)
        keepsHierarchy &= edits.nodes.entryOf[node] < 0 || keepsParent(edits, node);
    for (std::size_t index = 0; index < context.model.skins.size(); ++index) {
        Json& entry = context.draft.tree["skins"][index];
        const bool isKept = edits.keepsJointsAndMatrices(index);
        if (!isKept)
            writeSkin(context.draft, entry, context.model.skins[index]);
        if (isKept && keepsHierarchy)
            continue;
        // It is a hint that must be above all the joints, which it may no longer be.
        entry.erase("skeleton");
        const std::vector<int>& joints = context.model.skins[index].joints;
        if (std::ranges::any_of(joints, [&](int joint) { return roots[joint] != roots[joints[0]]; }))
            context.output.warn(
                fmt::format("glTF wants one node above all the joints of a skin, and skin {} has none.", index));
    }
}

} // namespace

void writeNodes(WriteContext& context)
{
    for (std::size_t index = 0; index < context.model.nodes.size(); ++index)
        updateNode(context, index);
    updateChildren(context);
    updateScenes(context);
    reconcileHiddenNodes(context);
    setAsideHiddenBodies(context);
    writeLevels(context);
    // A file may be a library of meshes, with no nodes, and stays one.
    const bool wasLibrary = context.source.format && context.edits.original.nodes.empty();
    if (context.model.nodes.empty() && !wasLibrary)
        addNodesForShapes(context);
    updateSkins(context);
}

} // namespace tessera::gltf
