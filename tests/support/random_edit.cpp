#include "support/random_edit.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace tessera::test {
namespace {

void renumberNodes(Model& model, const std::function<int(int)>& numberOf)
{
    for (Node& node : model.nodes)
        node.parent = node.parent < 0 ? -1 : numberOf(node.parent);
    for (Skin& skin : model.skins)
        std::ranges::transform(skin.joints, skin.joints.begin(), numberOf);
    for (Clip& clip : model.clips) {
        for (Channel& channel : clip.channels)
            channel.node = numberOf(channel.node);
    }
}

int afterRemoving(int removed, int index)
{
    return index == removed ? -1 : index > removed ? index - 1 : index;
}

bool isJoint(const Model& model, int node)
{
    return std::ranges::any_of(model.skins,
                               [&](const Skin& skin) { return std::ranges::count(skin.joints, node) > 0; });
}

class Editor {
public:
    Editor(Model& model, std::mt19937& engine) : m_model(model), m_engine(engine) {}

    void editAnything()
    {
        const int kind = below(5);
        if (kind == 0 && !m_model.nodes.empty())
            editNode(below(m_model.nodes.size()));
        else if (kind == 1 && !m_model.materials.empty())
            editMaterial(below(m_model.materials.size()));
        else if (kind == 2 && !m_model.clips.empty())
            editClip(below(m_model.clips.size()));
        else if (kind == 3 && !m_model.shapes.empty())
            editShape(below(m_model.shapes.size()));
        else if (kind == 4)
            editLists();
    }

private:
    int below(std::size_t count) { return int(m_engine() % count); }
    float fraction() { return float(1 + below(7)) / 8; }
    std::string name() { return "new" + std::to_string(below(100000)); }

    void editNode(int index)
    {
        Node& node = m_model.nodes[index];
        const int kind = below(5);
        if (kind == 0) {
            node.name = name();
        } else if (kind == 1) {
            node.matrix.reset();
            node.translation.y = fraction();
        } else if (kind == 2) {
            m_model.nodes.push_back(Node(node));
        } else if (kind == 3 && !isJoint(m_model, index)) {
            removeNode(m_model, index);
        } else if (kind == 4) {
            const int parent = std::exchange(node.parent, int(m_model.nodes.size()));
            m_model.nodes.push_back({.name = name(), .parent = parent, .translation = {1, 0, 0}});
        }
    }

    void editMaterial(int index)
    {
        Material& material = m_model.materials[index];
        const int kind = below(7);
        if (kind == 0)
            material.name = name();
        else if (kind == 1)
            material.color.g = fraction();
        else if (kind == 2)
            material.roughness = fraction();
        else if (kind == 3)
            material.baseColorMap.image = nullptr;
        else if (kind == 4 && material.baseColorMap.image)
            material.baseColorMap.wrapU = material.baseColorMap.wrapV = Wrap::Clamp;
        else if (kind == 5)
            m_model.materials.push_back(Material(material));
        else if (kind == 6)
            removeMaterial(m_model, index);
    }

    void editClip(int index)
    {
        Clip& clip = m_model.clips[index];
        const int kind = below(5);
        if (kind == 0) {
            clip.name = name();
        } else if (kind == 1 && !clip.channels.empty()) {
            for (float& time : clip.channels[below(clip.channels.size())].times)
                time *= 2;
        } else if (kind == 2 && !clip.channels.empty()) {
            clip.channels.erase(clip.channels.begin() + below(clip.channels.size()));
        } else if (kind == 3) {
            m_model.clips.insert(m_model.clips.begin(), Clip(clip));
        } else if (kind == 4) {
            m_model.clips.erase(m_model.clips.begin() + index);
        }
    }

    void editShape(int index)
    {
        Shape& shape = m_model.shapes[index];
        const int kind = below(5);
        if (kind == 0) {
            shape.name = name();
        } else if (kind == 1 && !shape.primitives.empty()) {
            shape.primitives[below(shape.primitives.size())].mesh = {};
        } else if (kind == 2) {
            std::ranges::reverse(shape.primitives);
        } else if (kind == 3) {
            for (Primitive& primitive : shape.primitives)
                primitive.mesh.morphTargets.clear();
        } else if (kind == 4 && !shape.primitives.empty()) {
            shape.primitives.push_back({shape.primitives[0].mesh});
        }
    }

    void editLists()
    {
        const int kind = below(4);
        if (kind == 0) {
            reverseNodes(m_model);
        } else if (kind == 1) {
            std::ranges::reverse(m_model.shapes);
            for (Node& node : m_model.nodes)
                node.shape = node.shape < 0 ? -1 : int(m_model.shapes.size()) - 1 - node.shape;
        } else if (kind == 2) {
            for (Material& material : m_model.materials)
                material.baseColorMap.image = nullptr;
        } else {
            m_model.skins.clear();
            for (Node& node : m_model.nodes)
                node.skin = -1;
        }
    }

    Model& m_model;
    std::mt19937& m_engine;
};

} // namespace

void removeNode(Model& model, int node)
{
    for (Node& other : model.nodes)
        other.parent = other.parent == node ? model.nodes[node].parent : other.parent;
    for (Clip& clip : model.clips)
        std::erase_if(clip.channels, [&](const Channel& channel) { return channel.node == node; });
    model.nodes.erase(model.nodes.begin() + node);
    renumberNodes(model, [&](int index) { return afterRemoving(node, index); });
}

void removeMaterial(Model& model, int material)
{
    model.materials.erase(model.materials.begin() + material);
    for (Shape& shape : model.shapes) {
        for (Primitive& primitive : shape.primitives)
            primitive.material = afterRemoving(material, primitive.material);
    }
}

void reverseNodes(Model& model)
{
    std::ranges::reverse(model.nodes);
    renumberNodes(model, [&](int index) { return int(model.nodes.size()) - 1 - index; });
}

void editAtRandom(Model& model, std::mt19937& engine)
{
    Editor(model, engine).editAnything();
}

} // namespace tessera::test
