#include "formats/gltf/read_context.h"

#include <algorithm>

namespace tessera::gltf {
namespace {

Wrap readWrap(const JsonCursor& entry)
{
    const auto* found = std::ranges::find(wrapModes, int(entry.countOr(0) & 0xffff));
    return found == std::end(wrapModes) ? Wrap::Repeat : Wrap(found - wrapModes);
}

glm::mat3 readUvTransform(const JsonCursor& transform)
{
    std::array<double, 2> offset = {0, 0};
    std::array<double, 2> scale = {1, 1};
    transform["offset"].readNumbers(offset);
    transform["scale"].readNumbers(scale);
    const double cosine = std::cos(transform["rotation"].numberOr(0));
    const double sine = std::sin(transform["rotation"].numberOr(0));
    return glm::dmat3(cosine * scale[0], -sine * scale[0], 0, sine * scale[1], cosine * scale[1], 0, offset[0],
                      offset[1], 1);
}

void readMapping(const JsonCursor& use, Material& material)
{
    const JsonCursor transform = use["extensions"]["KHR_texture_transform"];
    material.texCoordSet = int(transform["texCoord"].countOr(use["texCoord"].countOr(0)) & 0xffff);
    material.uvTransform = readUvTransform(transform);
}

/// Quantised coordinates mean nothing without their transform, which every texture of a material then has.
void readMappingOfOtherTextures(const JsonCursor& entry, Material& material)
{
    for (const JsonCursor& use : {entry["normalTexture"], entry["pbrMetallicRoughness"]["metallicRoughnessTexture"],
                                  entry["emissiveTexture"], entry["occlusionTexture"]}) {
        if (use["extensions"]["KHR_texture_transform"])
            return readMapping(use, material);
    }
}

/// Returns the image's index in the tree, or −1.
int readTexture(const JsonCursor& root, const JsonCursor& use, Material& material)
{
    readMapping(use, material);
    const JsonCursor texture = root["textures"].at(use["index"].index(root["textures"]));
    if (texture["sampler"]) {
        const JsonCursor sampler = root["samplers"].at(texture["sampler"].index(root["samplers"]));
        material.wrapU = readWrap(sampler["wrapS"]);
        material.wrapV = readWrap(sampler["wrapT"]);
    }
    for (const ImageExtension& other : imageExtensions) {
        if (!texture["source"] && texture["extensions"][other.name]["source"])
            return texture["extensions"][other.name]["source"].indexOrNone(root["images"]);
    }
    return texture["source"].indexOrNone(root["images"]);
}

} // namespace

void readMaterials(ReadContext& context)
{
    Model& model = context.model;
    std::map<int, int> taken;
    for (const JsonCursor& entry : context.root["materials"].items()) {
        Material& material = model.materials.emplace_back(Material{entry["name"].text()});
        const JsonCursor surface = entry["pbrMetallicRoughness"];
        const JsonCursor older = entry["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        std::array<double, 4> color = {1, 1, 1, 1};
        (older ? older["diffuseFactor"] : surface["baseColorFactor"]).readNumbers(color);
        const std::string alphaMode = entry["alphaMode"].text();
        material.color = glm::dvec4(color[0], color[1], color[2], alphaMode == "BLEND" ? color[3] : 1);
        material.imageHasAlpha = alphaMode == "BLEND" || alphaMode == "MASK";
        if (alphaMode == "MASK")
            material.alphaCutoff =
                float(std::clamp(entry["alphaCutoff"].numberOr(0.5) / std::max(color[3], 1e-6), 0.0, 2.0));
        material.transmission = float(
            std::clamp(entry["extensions"]["KHR_materials_transmission"]["transmissionFactor"].numberOr(0), 0.0, 1.0));
        material.roughness = float(surface["roughnessFactor"].numberOr(1));

        const JsonCursor use = older ? older["diffuseTexture"] : surface["baseColorTexture"];
        const int image = use ? readTexture(context.root, use, material) : -1;
        if (!use)
            readMappingOfOtherTextures(entry, material);
        if (image < 0 || context.source.images[image].empty())
            continue;
        const auto [place, isNew] = taken.try_emplace(image, int(model.images.size()));
        material.image = place->second;
        if (isNew) {
            model.images.push_back(
                {context.root["images"].at(image)["name"].text(), std::string(context.source.images[image])});
            context.source.baseColorImages.push_back(image);
        }
    }
}

} // namespace tessera::gltf
