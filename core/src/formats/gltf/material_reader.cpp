#include "base/material_maps.h"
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

class MaterialReader {
public:
    explicit MaterialReader(ReadContext& context) : m_context(context), m_root(context.root) {}

    Material read(const JsonCursor& entry)
    {
        Material material{entry["name"].text()};
        readBaseColor(entry, material);
        readFactors(entry, material);
        for (const MapPlace& place : mapPlaces) {
            const JsonCursor owner = place.extension ? entry["extensions"][place.extension]
                                     : place.owner   ? entry[place.owner]
                                                     : entry;
            if (owner[place.key])
                material.*place.map = readMap(owner[place.key]);
        }
        if (material.image < 0)
            takeMappingOfOtherMaps(material);
        return material;
    }

private:
    void readBaseColor(const JsonCursor& entry, Material& material)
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

        const JsonCursor use = older ? older["diffuseTexture"] : surface["baseColorTexture"];
        if (!use)
            return;
        const auto [mapping, image] = readTexture(use);
        setBaseMapping(material, mapping);
        if (image < 0)
            return;
        std::vector<EncodedImage>& images = m_context.model.images;
        const auto [place, isNew] = m_baseColors.try_emplace(image, int(images.size()));
        material.image = place->second;
        if (isNew) {
            images.push_back(copyOfImage(image));
            m_context.source.baseColorImages.push_back(image);
        }
    }

    static void readFactors(const JsonCursor& entry, Material& material)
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
    static void takeMappingOfOtherMaps(Material& material)
    {
        for (const auto member : materialMaps) {
            const TextureMap& map = material.*member;
            if (material.uvTransform == glm::mat3(1) && map.uvTransform != glm::mat3(1)) {
                material.texCoordSet = map.texCoordSet;
                material.uvTransform = map.uvTransform;
            }
        }
    }

    TextureMap readMap(const JsonCursor& use)
    {
        auto [map, image] = readTexture(use);
        if (image >= 0) {
            std::shared_ptr<const EncodedImage>& shared = m_context.source.mapImages[image];
            map.image = shared ? shared : shared = std::make_shared<const EncodedImage>(copyOfImage(image));
        }
        return map;
    }

    /// How it is laid on, and its image's index in the tree, or −1 if that is missing.
    [[nodiscard]] std::pair<TextureMap, int> readTexture(const JsonCursor& use) const
    {
        TextureMap mapping = readCoordinates(use);
        const JsonCursor texture = m_root["textures"].at(use["index"].index(m_root["textures"]));
        if (texture["sampler"]) {
            const JsonCursor sampler = m_root["samplers"].at(texture["sampler"].index(m_root["samplers"]));
            mapping.wrapU = readWrap(sampler["wrapS"]);
            mapping.wrapV = readWrap(sampler["wrapT"]);
            mapping.isPixelated = sampler["magFilter"].countOr(0) == nearestFilter;
        }
        int image = texture["source"].indexOrNone(m_root["images"]);
        for (const ImageExtension& other : imageExtensions)
            image = image >= 0 ? image : texture["extensions"][other.name]["source"].indexOrNone(m_root["images"]);
        return {mapping, image < 0 || m_context.source.images[image].empty() ? -1 : image};
    }

    [[nodiscard]] EncodedImage copyOfImage(int image) const
    {
        return {m_root["images"].at(image)["name"].text(), std::string(m_context.source.images[image])};
    }

    ReadContext& m_context;
    const JsonCursor& m_root;
    /// From an image of the tree to the model's.
    std::map<int, int> m_baseColors;
};

} // namespace

void readMaterials(ReadContext& context)
{
    MaterialReader reader(context);
    for (const JsonCursor& entry : context.root["materials"].items())
        context.model.materials.push_back(reader.read(entry));
}

} // namespace tessera::gltf
