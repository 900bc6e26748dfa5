#include "formats/gltf/material_names.h"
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

TextureMap readCoordinates(const JsonCursor& use)
{
    const JsonCursor transform = use["extensions"][textureTransformExtension];
    return {.texCoordSet = int(transform["texCoord"].countOr(use["texCoord"].countOr(0)) & 0xffff),
            .uvTransform = readUvTransform(transform)};
}

/// A factor that is missing is `usual`.
float readFactor(const JsonCursor& entry, double usual, double least, double most)
{
    return float(std::clamp(entry.numberOr(usual), least, most));
}

glm::vec3 readColor(const JsonCursor& entry, double usual)
{
    std::array<double, 3> color = {usual, usual, usual};
    entry.readNumbers(color);
    return glm::clamp(glm::dvec3(color[0], color[1], color[2]), 0.0, 1e9);
}

/// It has no image if that is missing.
TextureMap readMap(ReadContext& context, const JsonCursor& use)
{
    const JsonCursor& root = context.root;
    TextureMap mapping = readCoordinates(use);
    const JsonCursor texture = root["textures"].at(use["index"].index(root["textures"]));
    if (texture["sampler"]) {
        const JsonCursor sampler = root["samplers"].at(texture["sampler"].index(root["samplers"]));
        mapping.wrapU = readWrap(sampler["wrapS"]);
        mapping.wrapV = readWrap(sampler["wrapT"]);
        mapping.isPixelated = sampler["magFilter"].countOr(0) == nearestFilter;
    }
    int image = texture["source"].indexOrNone(root["images"]);
    for (const ImageExtension& other : imageExtensions)
        image = image >= 0 ? image : texture["extensions"][other.name]["source"].indexOrNone(root["images"]);
    if (image < 0 || context.source.images[image].empty())
        return mapping;
    SharedImageFile& shared = context.source.mapImages[image];
    if (!shared)
        shared = shareImageFile(root["images"].at(image)["name"].text(), std::string(context.source.images[image]));
    mapping.image = shared;
    return mapping;
}

void readBaseColor(ReadContext& context, const JsonCursor& entry, Material& material)
{
    const JsonCursor surface = entry["pbrMetallicRoughness"];
    const JsonCursor older = entry["extensions"][specularGlossinessExtension];
    std::array<double, 4> color = {1, 1, 1, 1};
    (older ? older["diffuseFactor"] : surface["baseColorFactor"]).readNumbers(color);
    const std::string alphaMode = entry["alphaMode"].text();
    material.blendsAlpha = alphaMode == "BLEND";
    material.color = glm::dvec4(color[0], color[1], color[2], material.blendsAlpha ? color[3] : 1);
    material.imageHasAlpha = material.blendsAlpha || alphaMode == "MASK";
    if (alphaMode == "MASK")
        material.alphaCutoff =
            float(std::clamp(entry["alphaCutoff"].numberOr(0.5) / std::max(color[3], 1e-6), 0.0, 2.0));

    if (const JsonCursor use = older ? older["diffuseTexture"] : surface["baseColorTexture"])
        material.baseColorMap = readMap(context, use);
}

void readFactors(const JsonCursor& entry, Material& material)
{
    const JsonCursor surface = entry["pbrMetallicRoughness"];
    const JsonCursor extensions = entry["extensions"];
    const JsonCursor older = extensions[specularGlossinessExtension];
    material.roughness =
        older ? 1 - readFactor(older["glossinessFactor"], 1, 0, 1) : float(surface["roughnessFactor"].numberOr(1));
    material.metalness = older ? 0 : readFactor(surface["metallicFactor"], 1, 0, 1);
    material.transmission = readFactor(extensions[transmissionExtension]["transmissionFactor"], 0, 0, 1);
    material.normalScale = readFactor(entry["normalTexture"]["scale"], 1, -1e9, 1e9);
    material.occlusionStrength = readFactor(entry["occlusionTexture"]["strength"], 1, 0, 1);
    material.emission = readColor(entry["emissiveFactor"], 0) *
                        readFactor(extensions[emissiveStrengthExtension]["emissiveStrength"], 1, 0, 1e9);
    material.specular = readColor(extensions[specularExtension]["specularColorFactor"], 1) *
                        readFactor(extensions[specularExtension]["specularFactor"], 1, 0, 1);
    material.isDoubleSided = entry["doubleSided"].isTrue();
    material.isUnlit = bool(extensions[unlitExtension]);
}

/// Quantised coordinates mean nothing without their transform, which every texture of a material then has.
void takeMappingOfOtherMaps(Material& material)
{
    for (const auto member : materialMaps) {
        const TextureMap& map = material.*member;
        if (TextureMap& base = material.baseColorMap;
            base.uvTransform == glm::mat3(1) && map.uvTransform != glm::mat3(1)) {
            base.texCoordSet = map.texCoordSet;
            base.uvTransform = map.uvTransform;
        }
    }
}

Material readMaterial(ReadContext& context, const JsonCursor& entry)
{
    Material material{entry["name"].text()};
    readBaseColor(context, entry, material);
    readFactors(entry, material);
    for (const MapPlace& place : mapPlaces) {
        const JsonCursor owner = place.extension ? entry["extensions"][place.extension]
                                 : place.owner   ? entry[place.owner]
                                                 : entry;
        if (owner[place.key])
            material.*place.map = readMap(context, owner[place.key]);
    }
    if (!material.baseColorMap.image)
        takeMappingOfOtherMaps(material);
    return material;
}

} // namespace

void readMaterials(ReadContext& context)
{
    for (const JsonCursor& entry : context.root["materials"].items())
        context.model.materials.push_back(readMaterial(context, entry));
}

} // namespace tessera::gltf
