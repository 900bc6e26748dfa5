#include "formats/gltf/reading.h"

#include <algorithm>

namespace tessera::gltf {
namespace {

Wrap readWrap(const Entry& entry)
{
    const auto* found = std::ranges::find(wrapModes, int(entry.countOr(0) & 0xffff));
    return found == std::end(wrapModes) ? Wrap::Repeat : Wrap(found - wrapModes);
}

glm::mat3 readUvTransform(const Entry& transform)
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

/// Returns the image's index in the tree, or −1.
int readTexture(const Entry& root, const Entry& use, Material& material)
{
    const Entry transform = use["extensions"]["KHR_texture_transform"];
    material.texCoordSet = int(transform["texCoord"].countOr(use["texCoord"].countOr(0)) & 0xffff);
    material.uvTransform = readUvTransform(transform);
    const Entry texture = root["textures"].at(use["index"].index(root["textures"]));
    if (texture["sampler"]) {
        const Entry sampler = root["samplers"].at(texture["sampler"].index(root["samplers"]));
        material.wrapU = readWrap(sampler["wrapS"]);
        material.wrapV = readWrap(sampler["wrapT"]);
    }
    return (texture["source"] ? texture["source"] : texture["extensions"]["EXT_texture_webp"]["source"])
        .indexOrNone(root["images"]);
}

} // namespace

void readMaterials(Reading& reading)
{
    Model& model = reading.model;
    std::map<int, int> taken;
    for (const Entry& entry : reading.root["materials"].items()) {
        Material& material = model.materials.emplace_back(Material{entry["name"].text()});
        const Entry surface = entry["pbrMetallicRoughness"];
        const Entry older = entry["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        std::array<double, 4> color = {1, 1, 1, 1};
        (older ? older["diffuseFactor"] : surface["baseColorFactor"]).readNumbers(color);
        const std::string alphaMode = entry["alphaMode"].text();
        material.color = glm::dvec4(color[0], color[1], color[2], alphaMode == "BLEND" ? color[3] : 1);
        material.imageHasAlpha = alphaMode == "BLEND" || alphaMode == "MASK";
        material.roughness = float(surface["roughnessFactor"].numberOr(1));

        const Entry use = older ? older["diffuseTexture"] : surface["baseColorTexture"];
        const int image = use ? readTexture(reading.root, use, material) : -1;
        if (image < 0 || reading.source.images[image].empty())
            continue;
        const auto [place, isNew] = taken.try_emplace(image, int(model.images.size()));
        material.image = place->second;
        if (isNew)
            model.images.push_back(
                {reading.root["images"].at(image)["name"].text(), std::string(reading.source.images[image])});
    }
}

} // namespace tessera::gltf
