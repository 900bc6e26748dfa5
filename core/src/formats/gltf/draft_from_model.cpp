#include "formats/gltf/draft.h"
#include "formats/images.h"

#include <glm/gtc/type_ptr.hpp>

namespace tessera::gltf {
namespace {

Json named(const std::string& name)
{
    return name.empty() ? Json::object() : Json{{"name", name}};
}

template <class T>
Json numbers(const T* first, std::size_t count)
{
    return std::vector<T>(first, first + count);
}

std::size_t addFloats(Draft& draft, const std::vector<float>& values, std::size_t components)
{
    return draft.addAccessor(ViewData::owning(std::string(ViewData::bytesOf(values))), NoTarget, Float, components,
                             values.size() / components);
}

/// Returns each image's index in the tree, or −1 if glTF cannot take it.
std::vector<int> addImages(Draft& draft, const Model& model, Output& output)
{
    std::vector<int> indices;
    for (const EncodedImage& image : model.images) {
        const auto type = identifyImage(image.bytes);
        const bool asItIs =
            type && (type->extension == std::string_view(".png") || type->extension == std::string_view(".jpg"));
        ViewData data = asItIs ? ViewData::borrowing(image.bytes) : ViewData::owning(convertToPng(image.bytes));
        if (data.count == 0) {
            output.warn(fmt::format("the texture {} is left out, because it cannot be converted to PNG.", image.name));
            indices.push_back(-1);
            continue;
        }
        Json entry = named(image.name);
        entry["mimeType"] = asItIs ? type->mimeType : "image/png";
        entry["bufferView"] = draft.addView(std::move(data));
        indices.push_back(int(draft.tree["images"].size()));
        draft.tree["images"].push_back(entry);
    }
    return indices;
}

void addMaterials(Draft& draft, const Model& model, Output& output)
{
    constexpr int linear = 9729;
    constexpr int trilinear = 9987;
    std::vector<int> images = addImages(draft, model, output);
    std::vector<bool> mappable(model.materials.size(), true);
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            if (primitive.material >= 0 && !primitive.mesh.find(attribute::texCoord))
                mappable[primitive.material] = false;
        }
    }
    for (std::size_t index = 0; index < model.materials.size(); ++index) {
        const Material& material = model.materials[index];
        const glm::vec4 color = glm::clamp(material.color, 0.0F, 1.0F);
        Json entry = named(material.name);
        Json& surface = entry["pbrMetallicRoughness"];
        surface = {
            {"baseColorFactor", numbers(&color.r, 4)}, {"metallicFactor", 0}, {"roughnessFactor", material.roughness}};
        if (material.imageHasAlpha)
            entry["alphaMode"] = "MASK";
        if (material.image >= 0 && !mappable[index]) {
            output.warn(fmt::format("the texture of {} is not applied, because a mesh has no texture coordinates.",
                                    material.name));
        } else if (material.image >= 0 && images[material.image] >= 0) {
            const std::size_t texture = draft.tree["textures"].size();
            draft.tree["samplers"].push_back({{"magFilter", linear},
                                              {"minFilter", trilinear},
                                              {"wrapS", wrapModes[int(material.wrapU)]},
                                              {"wrapT", wrapModes[int(material.wrapV)]}});
            draft.tree["textures"].push_back({{"sampler", texture}, {"source", images[material.image]}});
            surface["baseColorTexture"] = {{"index", texture}};
            if (material.texCoordSet > 0)
                surface["baseColorTexture"]["texCoord"] = material.texCoordSet;
            if (const glm::mat3& uv = material.uvTransform; uv != glm::mat3(1)) {
                const float turn = uv[0].y == 0 ? 0 : std::atan2(-uv[0].y, uv[0].x);
                const glm::vec2 across(std::cos(turn), -std::sin(turn));
                surface["baseColorTexture"]["extensions"]["KHR_texture_transform"] = {
                    {"offset", numbers(&uv[2].x, 2)},
                    {"rotation", turn},
                    {"scale", {glm::dot(across, glm::vec2(uv[0])), across.x * uv[1].y - across.y * uv[1].x}}};
                draft.tree["extensionsUsed"] = Json::array({"KHR_texture_transform"});
            }
        }
        if (color.a < 1)
            entry["alphaMode"] = "BLEND";
        draft.tree["materials"].push_back(entry);
    }
}

Json nodeEntry(const Node& node)
{
    Json entry = named(node.name);
    if (node.matrix)
        entry["matrix"] = numbers(glm::value_ptr(*node.matrix), 16);
    if (!node.matrix && node.translation != glm::dvec3(0))
        entry["translation"] = numbers(&node.translation.x, 3);
    if (!node.matrix && node.rotation != Node().rotation) {
        const glm::dvec4 turn =
            glm::clamp(glm::dvec4(node.rotation.x, node.rotation.y, node.rotation.z, node.rotation.w), -1.0, 1.0);
        entry["rotation"] = numbers(&turn.x, 4);
    }
    if (!node.matrix && node.scale != glm::dvec3(1))
        entry["scale"] = numbers(&node.scale.x, 3);
    if (node.shape >= 0)
        entry["mesh"] = node.shape;
    if (node.skin >= 0)
        entry["skin"] = node.skin;
    if (!node.morphWeights.empty())
        entry["weights"] = node.morphWeights;
    return entry;
}

void addNodes(Draft& draft, const Model& model)
{
    std::vector<Node> nodes = model.nodes;
    for (std::size_t shape = 0; model.nodes.empty() && shape < model.shapes.size(); ++shape)
        nodes.push_back({.name = model.shapes[shape].name, .shape = int(shape)});
    if (nodes.empty())
        return;
    Json& entries = draft.tree["nodes"];
    for (const Node& node : nodes)
        entries.push_back(nodeEntry(node));
    Json roots;
    for (std::size_t index = 0; index < nodes.size(); ++index)
        (nodes[index].parent < 0 ? roots : entries[nodes[index].parent]["children"]).push_back(index);
    draft.tree["scenes"].push_back({{"nodes", roots}});
    draft.tree["scene"] = 0;
}

void addSkin(Draft& draft, const Skin& skin)
{
    std::vector<float> matrices;
    for (glm::mat4 matrix : skin.inverseBindMatrices) {
        for (int column = 0; column < 4; ++column)
            matrix[column].w = column == 3 ? 1 : 0;
        matrices.insert(matrices.end(), glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
    }
    const std::size_t accessor = addFloats(draft, matrices, 16);
    draft.tree["skins"].push_back({{"joints", skin.joints}, {"inverseBindMatrices", accessor}});
}

void addClip(Draft& draft, const Clip& clip)
{
    Json entry = named(clip.name);
    const std::vector<float>* lastTimes = nullptr;
    std::size_t input = 0;
    for (const Channel& channel : clip.channels) {
        if (!lastTimes || *lastTimes != channel.times) {
            input = addFloats(draft, channel.times, 1);
            draft.addBounds(input, channel.times, 1);
        }
        lastTimes = &channel.times;
        const std::size_t components[] = {3, 4, 3, 1};
        entry["channels"].push_back(
            {{"sampler", entry["samplers"].size()},
             {"target", {{"node", channel.node}, {"path", channelPaths[int(channel.property)]}}}});
        entry["samplers"].push_back({{"input", input},
                                     {"output", addFloats(draft, channel.values, components[int(channel.property)])},
                                     {"interpolation", interpolations[int(channel.interpolation)]}});
    }
    if (!clip.channels.empty())
        draft.tree["animations"].push_back(entry);
}

} // namespace

Draft draftFromModel(const Model& model, Output& output)
{
    Draft draft;
    draft.tree["asset"] = {{"version", "2.0"}, {"generator", "Tessera"}};
    addMaterials(draft, model, output);
    addNodes(draft, model);
    for (const Shape& shape : model.shapes) {
        Json entry = named(shape.name);
        for (const Primitive& primitive : shape.primitives)
            entry["primitives"].push_back(primitive.material < 0 ? Json::object()
                                                                 : Json{{"material", primitive.material}});
        draft.tree["meshes"].push_back(entry);
    }
    for (const Skin& skin : model.skins)
        addSkin(draft, skin);
    for (const Clip& clip : model.clips)
        addClip(draft, clip);
    return draft;
}

} // namespace tessera::gltf
