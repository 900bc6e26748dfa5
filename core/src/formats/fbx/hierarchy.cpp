// A node that does not inherit its parent's whole transform has the world matrix U · T(P t) · R · S · I, where U is the
// parent's without its scale P, and I is the scale that the node does inherit. Below the parent's glTF node that is
// T(t) · P⁻¹ · R · S · I. An even P commutes with R, and any other needs a node of its own.

#include "formats/fbx/hierarchy.h"

#include "base/parallel.h"
#include "model/hierarchy.h"

namespace tessera::fbx {
namespace {

using Inheritance = SceneNode::Inheritance;

bool isEven(const glm::dvec3& scale)
{
    return std::abs(scale.x - scale.y) + std::abs(scale.x - scale.z) <= 1e-5 * std::abs(scale.x);
}

/// Too small to see, but it can be undone.
glm::dvec3 withoutZeros(const glm::dvec3& scale)
{
    constexpr double least = 1e-6;
    return glm::mix(scale, glm::dvec3(least), glm::lessThan(glm::abs(scale), glm::dvec3(least)));
}

bool scalesUnevenly(const SceneNode& node, const Take& take)
{
    const Track* track = take.find(*node.object, NodeTransform::names[NodeTransform::Scaling]);
    if (!track)
        return false;
    std::vector<const Curve*> curves;
    track->addMovingCurves(curves);
    std::vector<double> times = {take.range.x, take.range.y};
    for (const Curve* curve : curves)
        curve->addKeyTimes(take.range, times);
    std::ranges::sort(times);
    const NodeTransform animated = node.transform.in(take);
    const auto isUneven = [&](double time) { return !isEven(animated.partAt(NodeTransform::Scaling, time)); };
    // Tangents may differ where the keys do not.
    return isUneven(times.back()) || std::ranges::adjacent_find(times, [&](double from, double to) {
                                         return isUneven(from) || isUneven(std::lerp(from, to, 0.3));
                                     }) != times.end();
}

/// From the file's axes and its unit, which it gives in centimetres, to Y up and metres.
glm::dmat4 rootMatrix(const Object& settings)
{
    const std::string axes[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    glm::dmat3 turn(0);
    for (int row = 0; row < 3; ++row)
        turn[int(std::clamp(settings.number(axes[row], row), 0.0, 2.0))][row] =
            settings.number(axes[row] + "Sign", 1) < 0 ? -1 : 1;
    const double unit = settings.number("UnitScaleFactor", 1);
    return {(glm::determinant(turn) != 0 ? turn : glm::dmat3(1)) * (unit > 0 ? unit : 1) / 100.0};
}

const Object* parentOf(const Object& model)
{
    const auto isParent = [](const Object::Connection& target) {
        return target.property.empty() && target.object->is("Model");
    };
    const auto found = std::ranges::find_if(model.targets, isParent);
    return found == model.targets.end() ? nullptr : found->object;
}

bool isInHiddenLayer(const Object& model)
{
    return std::ranges::any_of(model.targets, [](const Object::Connection& target) {
        return target.object->is("CollectionExclusive", "DisplayLayer") && target.object->number("Show", 1) == 0;
    });
}

} // namespace

Hierarchy::Hierarchy(Document& document, const std::deque<Take>& takes)
{
    for (const Object& object : document.objects) {
        if (object.is("Model") && !parentOf(object))
            add(object, -1, false, takes);
    }
    std::vector<int> depths(nodes.size(), 1);
    for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
        checkpoint(withoutProgress(document.input.job), 0);
        if (depths[parent] > 4096)
            document.passLimit("4,096 nodes below each other");
        const Object& object = *nodes[parent].object;
        for (const Object* child : object.sourcesOf("Model")) {
            if (parentOf(*child) != &object || m_indices.contains(child))
                continue;
            add(*child, int(parent),
                nodes[parent].isCoarserLevel || (object.is("Model", "LodGroup") && nodes[parent].hasChildren), takes);
            depths.push_back(depths[parent] + 1);
        }
    }
    for (const Object& object : document.objects) {
        if (object.is("Model") && !find(object))
            object.fail("this node is in or below a cycle of parents");
    }

    std::vector<Node>& made = document.input.result.model.nodes;
    setLocalMatrix(made.emplace_back(Node{document.input.path.stem().string()}), rootMatrix(document.settings));
    for (SceneNode& node : nodes) {
        int parent = node.parent < 0 ? 0 : nodes[node.parent].node;
        if (node.parent >= 0 && node.inheritance != Inheritance::Whole && nodes[node.parent].scalesUnevenly)
            node.compensator = int(made.size());
        const auto append = [&](std::string name, const Transform& transform) {
            if (!Document::isUsable(glm::length(transform.translation) + glm::length(transform.scale)))
                node.object->fail("its position or its scale is beyond 1e30");
            made.push_back({std::move(name), parent, transform.translation, transform.rotation, transform.scale});
            return parent = int(made.size()) - 1;
        };
        const auto [own, ofCompensator] = NodeEvaluator(*this, node, nullptr).at(0);
        if (node.compensator >= 0)
            append(node.object->name + "_compensation", ofCompensator);
        node.node = append(node.object->name, own);
    }
}

void Hierarchy::add(const Object& object, int parent, bool isCoarserLevel, const std::deque<Take>& takes)
{
    const double type = object.number("InheritType", 1);
    SceneNode node{.object = &object,
                   .transform = NodeTransform(object),
                   .inheritance = parent >= 0 && (type == 0 || type == 2) ? Inheritance(int(type)) : Inheritance::Whole,
                   .parent = parent,
                   .isShown =
                       object.number("Visibility", 1) != 0 && object.number("Show", 1) != 0 && !isInHiddenLayer(object),
                   .isCoarserLevel = isCoarserLevel};
    node.restScale = node.transform.partAt(NodeTransform::Scaling, 0);
    node.scalesUnevenly =
        !isEven(node.restScale) || std::ranges::any_of(takes, std::bind_front(scalesUnevenly, std::cref(node)));
    if (parent >= 0) {
        SceneNode& above = nodes[parent];
        above.hasChildren = true;
        above.isCompensated |= node.inheritance == Inheritance::WithoutParentScale ||
                               (node.inheritance == Inheritance::ScaleByAxis && above.scalesUnevenly);
        node.isShown &= above.isShown || object.number("Visibility Inheritance", 1) == 0;
        node.scaledBy = node.inheritance == Inheritance::ScaleByAxis ? parent
                        : node.inheritance == Inheritance::Whole     ? -1
                                                                     : above.scaledBy;
    }
    if (node.scaledBy >= 0) {
        node.restScale *= withoutZeros(nodes[node.scaledBy].restScale);
        node.scalesUnevenly |= nodes[node.scaledBy].scalesUnevenly;
    }
    m_indices[&object] = int(nodes.size());
    nodes.push_back(node);
}

const SceneNode* Hierarchy::find(const Object& object) const
{
    const auto found = m_indices.find(&object);
    return found == m_indices.end() ? nullptr : &nodes[found->second];
}

NodeEvaluator::ScaleProduct::ScaleProduct(const Hierarchy& hierarchy, int first, const Take* take)
{
    if (first >= 0 && !take)
        fixed = withoutZeros(hierarchy.nodes[first].restScale);
    for (int index = take ? first : -1; index >= 0; index = hierarchy.nodes[index].scaledBy) {
        if (const NodeTransform transform = hierarchy.nodes[index].transform.in(*take);
            transform.tracks[NodeTransform::Scaling])
            animated.push_back(transform);
        else
            fixed *= withoutZeros(transform.partAt(NodeTransform::Scaling, 0));
    }
}

glm::dvec3 NodeEvaluator::ScaleProduct::at(double time) const
{
    glm::dvec3 product = fixed;
    for (const NodeTransform& transform : animated)
        product *= withoutZeros(transform.partAt(NodeTransform::Scaling, time));
    return product;
}

NodeEvaluator::NodeEvaluator(const Hierarchy& hierarchy, const SceneNode& node, const Take* take)
    : own(take ? node.transform.in(*take) : node.transform), m_node(node),
      m_compensates(node.compensator >= 0 || node.inheritance == Inheritance::WithoutParentScale),
      m_ofParent(hierarchy, m_compensates ? node.parent : -1, take),
      m_inherited(hierarchy, m_compensates ? node.scaledBy : -1, take)
{
}

std::array<Transform, 2> NodeEvaluator::at(double time) const
{
    Transform local = own.at(time);
    local.scale = (m_node.isCompensated ? withoutZeros(local.scale) : local.scale) * m_inherited.at(time);
    const glm::dvec3 undoing = 1.0 / m_ofParent.at(time);
    if (m_node.compensator < 0)
        return {Transform{local.translation, local.rotation, local.scale * undoing}};
    return {Transform{.rotation = local.rotation, .scale = local.scale},
            Transform{.translation = local.translation, .scale = undoing}};
}

std::vector<const Track*> NodeEvaluator::tracks() const
{
    std::vector<const Track*> found;
    std::ranges::copy_if(own.tracks, std::back_inserter(found), std::identity());
    for (const ScaleProduct* product : {&m_ofParent, &m_inherited}) {
        for (const NodeTransform& transform : product->animated)
            found.push_back(transform.tracks[NodeTransform::Scaling]);
    }
    return found;
}

} // namespace tessera::fbx
