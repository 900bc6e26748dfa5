#include "model/validation.h"

#include "mesh/mesh_faults.h"
#include "model/animation.h"
#include "model/hierarchy.h"

#include <tessera/error.h>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace tessera {
namespace {

/// An item of a model, as in shapes[2].primitives[0]. Its text is made only for a fault.
struct Place {
    const char* array;
    std::size_t index;
    const Place* parent = nullptr;

    [[nodiscard]] std::string text() const
    {
        return (parent ? parent->text() + "." : "") + array + "[" + std::to_string(index) + "]";
    }
};

[[noreturn]] void refuse(const Place& place, const std::string& fault)
{
    throw OptionError("The model is not valid: " + place.text() + "." + fault + ".");
}

void requireIndex(const Place& place, const char* member, int index, std::size_t count)
{
    if (index < 0 || std::size_t(index) >= count)
        refuse(place, member + (" is " + std::to_string(index)) + ", which is out of range");
}

void requireIndexOrNone(const Place& place, const char* member, int index, std::size_t count)
{
    if (index != -1)
        requireIndex(place, member, index, count);
}

bool isFinite(const glm::dmat4& matrix)
{
    return std::ranges::all_of(std::span(glm::value_ptr(matrix), 16),
                               [](double value) { return std::isfinite(value); });
}

void checkShapes(const Model& model, Validation depth)
{
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) {
        const Place parent{"shapes", shape};
        for (std::size_t index = 0; index < model.shapes[shape].primitives.size(); ++index) {
            const Primitive& primitive = model.shapes[shape].primitives[index];
            const Place place{"primitives", index, &parent};
            if (depth == Validation::Whole)
                requireIndexOrNone(place, "material", primitive.material, model.materials.size());
            if (const auto fault = findSizeFault(primitive.mesh))
                refuse(place, "mesh." + *fault);
            if (const auto fault = depth >= Validation::Geometry ? findValueFault(primitive.mesh) : std::nullopt)
                refuse(place, "mesh." + *fault);
            if (const auto fault =
                    depth >= Validation::Conventions ? findConventionFault(primitive.mesh) : std::nullopt)
                refuse(place, "mesh." + *fault);
        }
    }
}

void checkNodes(const Model& model)
{
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        const Place place{"nodes", index};
        requireIndexOrNone(place, "parent", node.parent, model.nodes.size());
        if (node.lod) {
            requireIndex(place, "lod's finest", node.lod->finest, model.nodes.size());
            if (model.nodes[node.lod->finest].lod || node.lod->level < 1 || !std::isfinite(node.lod->pixels))
                refuse(place, "lod must have a level from 1, a finite size, and a finest node that has no lod");
        }
        requireIndexOrNone(place, "shape", node.shape, model.shapes.size());
        requireIndexOrNone(place, "skin", node.skin, model.skins.size());
        if (!isFinite(localMatrix(node)))
            refuse(place, node.matrix ? "matrix is not finite" : "translation, rotation or scale is not finite");
        for (int instance = 0; instance < int(node.instances.size()); ++instance) {
            if (!isFinite(instanceMatrix(model, {.node = int(index), .instance = instance})))
                refuse(place, "instances are not all finite");
        }
    }
    if (const auto node = findCycle(model.nodes))
        refuse({"nodes", *node}, "parent makes the node its own ancestor");
}

void checkSkins(const Model& model, Validation depth)
{
    for (std::size_t index = 0; index < model.skins.size(); ++index) {
        const Skin& skin = model.skins[index];
        const Place place{"skins", index};
        if (depth >= Validation::Conventions && skin.joints.empty())
            refuse(place, "joints is empty");
        for (const int joint : skin.joints)
            requireIndex(place, "joints has a node that", joint, model.nodes.size());
        if (skin.inverseBindMatrices.size() < skin.joints.size())
            refuse(place, "inverseBindMatrices has fewer entries than there are joints");
    }
}

void checkBones(const Model& model)
{
    std::vector<std::size_t> needed(model.shapes.size());
    for (std::size_t shape = 0; shape < needed.size(); ++shape) {
        for (const Primitive& primitive : model.shapes[shape].primitives)
            needed[shape] = std::max(needed[shape], bonesNeeded(primitive.mesh));
    }
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        if (node.shape >= 0 && node.skin >= 0 && needed[node.shape] > model.skins[node.skin].joints.size())
            refuse({"nodes", index}, "skin has no joint for bone " + std::to_string(needed[node.shape] - 1) +
                                         ", which its shape follows");
    }
}

bool hasWholeKeys(const Channel& channel)
{
    const std::size_t parts = channel.interpolation == Channel::Interpolation::CubicSpline ? 3 : 1;
    const std::size_t width = channel.property == Channel::Property::MorphWeights ? valuesPerKey(channel)
                              : channel.property == Channel::Property::Rotation   ? 4
                                                                                  : 3;
    return width > 0 && channel.values.size() == channel.times.size() * parts * width;
}

void checkClips(const Model& model, Validation depth)
{
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        const Place parent{"clips", clip};
        for (std::size_t index = 0; index < model.clips[clip].channels.size(); ++index) {
            const Channel& channel = model.clips[clip].channels[index];
            const Place place{"channels", index, &parent};
            requireIndex(place, "node", channel.node, model.nodes.size());
            if (channel.times.empty())
                refuse(place, "times is empty");
            if (!hasWholeKeys(channel))
                refuse(place, "values does not have the right number of entries for the times");
            if (depth >= Validation::Geometry && !(areFinite(channel.times) && std::ranges::is_sorted(channel.times)))
                refuse(place, "times must be finite, and must not fall");
        }
    }
}

/// No format can hold a number that is not finite.
void checkNumbers(const Model& model)
{
    for (std::size_t index = 0; index < model.materials.size(); ++index) {
        const Material& material = model.materials[index];
        if (!areFinite({&material.color.r, 4}) || !std::isfinite(material.roughness))
            refuse({"materials", index}, "color or roughness is not finite");
        if (!std::isfinite(material.transmission) || !std::isfinite(material.alphaCutoff.value_or(0)))
            refuse({"materials", index}, "transmission or alphaCutoff is not finite");
        if (!areFinite(std::array{material.metalness, material.normalScale, material.occlusionStrength}) ||
            !areFinite({&material.emission.r, 3}) || !areFinite({&material.specular.r, 3}))
            refuse({"materials", index},
                   "metalness, normalScale, occlusionStrength, emission or specular is not finite");
        for (const auto map : materialMaps) {
            if (!areFinite({glm::value_ptr((material.*map).uvTransform), 9}))
                refuse({"materials", index}, "the uvTransform of a map is not finite");
        }
    }
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        if (!areFinite(model.nodes[index].morphWeights))
            refuse({"nodes", index}, "morphWeights is not finite");
    }
    for (std::size_t index = 0; index < model.skins.size(); ++index) {
        if (!std::ranges::all_of(model.skins[index].inverseBindMatrices, isFinite))
            refuse({"skins", index}, "inverseBindMatrices is not finite");
    }
    for (std::size_t index = 0; index < model.clips.size(); ++index) {
        if (!std::ranges::all_of(model.clips[index].channels, areFinite, &Channel::values))
            refuse({"clips", index}, "channels has a value that is not finite");
    }
}

} // namespace

void models::validate(const Model& model, Validation depth)
{
    checkShapes(model, depth);
    checkNodes(model);
    checkSkins(model, depth);
    checkClips(model, depth);
    if (depth >= Validation::Geometry)
        checkBones(model);
    if (depth >= Validation::Conventions)
        checkNumbers(model);
}

void validate(const Model& model)
{
    validate(model, Validation::Whole);
}

} // namespace tessera
