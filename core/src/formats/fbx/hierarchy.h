#pragma once

#include "formats/fbx/node_transform.h"

namespace tessera::fbx {

/// One of the file's models, which are its nodes.
struct SceneNode {
    /// The property InheritType. Its values are RrSs, RSrs and Rrs in the SDK.
    enum class Inheritance {
        /// The parent's scale applies along the node's own axes.
        ScaleByAxis,
        /// As in glTF.
        Whole,
        /// The parent's scale only moves the node, which is Maya's segment scale compensation.
        WithoutParentScale
    };

    const Object* object;
    NodeTransform transform;
    Inheritance inheritance;
    /// Into Hierarchy::nodes, or −1.
    int parent = -1;
    /// The node whose scale multiplies this one's along its own axes, or −1.
    int scaledBy = -1;
    /// That product.
    glm::dvec3 restScale{1};
    bool isShown = true;
    /// In a LOD group, and not of its finest level.
    bool isCoarserLevel = false;
    bool hasChildren = false;
    /// Whether its scale differs between the axes at any time.
    bool scalesUnevenly = false;
    /// Whether a child undoes its scale, which therefore must not be 0.
    bool isCompensated = false;

    /// Into Model::nodes.
    int node = -1;
    /// A further node above that, which undoes an uneven scale of the parent's; −1 if it needs none.
    int compensator = -1;
};

/// The file's nodes, as glTF nodes below one that converts the axes and the unit.
class Hierarchy {
public:
    /// Adds the nodes to the model. Throws FileError, or LimitError.
    Hierarchy(Document& document, const std::deque<Take>& takes);

    /// Null if the object is no node.
    [[nodiscard]] const SceneNode* find(const Object& object) const;

    /// Parents come first.
    std::vector<SceneNode> nodes;

private:
    void add(const Object& object, int parent, bool isCoarserLevel, const std::deque<Take>& takes);

    std::map<const Object*, int> m_indices;
};

/// The transforms of the glTF nodes that one of the file's becomes, at rest or in one take.
class NodeEvaluator {
public:
    /// `take` may be null. Both must outlive it.
    NodeEvaluator(const Hierarchy& hierarchy, const SceneNode& node, const Take* take);

    /// For SceneNode::node, and for SceneNode::compensator.
    [[nodiscard]] std::array<Transform, 2> at(double time) const;
    /// Those that the result depends on.
    [[nodiscard]] std::vector<const Track*> tracks() const;

    const NodeTransform own;

private:
    /// A product of scales, of which some are animated.
    struct ScaleProduct {
        glm::dvec3 fixed{1};
        std::vector<NodeTransform> animated;

        ScaleProduct(const Hierarchy& hierarchy, int first, const Take* take);
        [[nodiscard]] glm::dvec3 at(double time) const;
    };

    const SceneNode& m_node;
    bool m_compensates;
    ScaleProduct m_ofParent;
    ScaleProduct m_inherited;
};

} // namespace tessera::fbx
