#include "formats/fbx/imported_scene.h"
#include "formats/separate_maps.h"
#include "images/images.h"

#include <cstring>

namespace tessera::fbx {
namespace {

std::string_view bytesOf(const aiMaterialProperty& property)
{
    return {property.mData, property.mDataLength};
}

/// Fills as many as the property has.
void readFloats(const aiMaterialProperty& property, std::span<float> values)
{
    if (property.mType == aiPTI_Float)
        std::memcpy(values.data(), property.mData, std::min<std::size_t>(values.size_bytes(), property.mDataLength));
}

/// Assimp stores its length first, and a zero last.
std::string stringOf(const aiMaterialProperty& property)
{
    return property.mType == aiPTI_String && property.mDataLength >= 5
               ? std::string(bytesOf(property).substr(4, property.mDataLength - 5))
               : "";
}

std::string lastPartOf(std::string_view path)
{
    return std::string(path.substr(path.find_last_of("/\\") + 1));
}

/// One that the file holds is named by its number after a star, or by the path that it once had.
Input::FoundImage findTexture(Input& input, const aiScene& scene, const std::string& name)
{
    for (unsigned index = 0; index < scene.mNumTextures; ++index) {
        const aiTexture& texture = *scene.mTextures[index];
        const std::string file = lastPartOf(textOf(texture.mFilename));
        if (texture.mHeight != 0 || (name != fmt::format("*{}", index) && lastPartOf(name) != file))
            continue;
        std::string bytes(reinterpret_cast<const char*>(texture.pcData), texture.mWidth);
        if (!identifyImage(bytes))
            return {.fault = whyNoImage(bytes)};
        return {shareImageFile(file, std::move(bytes))};
    }
    return input.findImage(name);
}

class MaterialReader {
public:
    MaterialReader(Input& input, const aiScene& scene) : m_input(input), m_scene(scene) {}

    void read(const aiMaterial& imported)
    {
        std::vector<Material>& materials = m_input.result.model.materials;
        Material material;
        std::map<unsigned, TextureMap> maps;
        for (const aiMaterialProperty* property : std::span(imported.mProperties, imported.mNumProperties)) {
            const std::string_view key = textOf(property->mKey);
            if (key == "?mat.name")
                material.name = stringOf(*property);
            else if (key == "$clr.diffuse")
                readFloats(*property, {&material.color.r, 3});
            else if (key == "$clr.emissive")
                readFloats(*property, {&material.emission.r, 3});
            else if (key == "$mat.opacity")
                readFloats(*property, {&material.color.a, 1});
            else if (key == "$tex.file")
                readTexture(*property, maps);
            else if (key == "$tex.uvtrafo" && property->mIndex == 0)
                maps[property->mSemantic].uvTransform = readUvTransform(*property);
        }
        material.color = glm::clamp(material.color, 0.0F, 1.0F);
        material.emission = glm::clamp(material.emission, 0.0F, 1e9F);
        for (const auto& [semantic, map] : maps) {
            if (const auto kind = kindOf(semantic); kind && map.image)
                m_otherMaps.add(int(materials.size()), *kind, map);
            else if (isBaseColor(semantic) && map.image)
                setBaseColor(material, map);
        }
        materials.push_back(std::move(material));
    }

    void finish() { m_otherMaps.applyTo(m_input.result.model.materials); }

private:
    static bool isBaseColor(unsigned semantic)
    {
        return semantic == aiTextureType_DIFFUSE || semantic == aiTextureType_BASE_COLOR;
    }

    static std::optional<SeparateMaps::Kind> kindOf(unsigned semantic)
    {
        using enum SeparateMaps::Kind;
        static const std::map<unsigned, SeparateMaps::Kind> kinds = {{aiTextureType_HEIGHT, Bump},
                                                                     {aiTextureType_NORMALS, Bump},
                                                                     {aiTextureType_NORMAL_CAMERA, Bump},
                                                                     {aiTextureType_EMISSIVE, Emission},
                                                                     {aiTextureType_EMISSION_COLOR, Emission},
                                                                     {aiTextureType_METALNESS, Metalness},
                                                                     {aiTextureType_DIFFUSE_ROUGHNESS, Roughness},
                                                                     {aiTextureType_SPECULAR, Specular}};
        const auto found = kinds.find(semantic);
        return found == kinds.end() ? std::nullopt : std::optional(found->second);
    }

    /// FBX's V runs up the image.
    static glm::mat3 readUvTransform(const aiMaterialProperty& property)
    {
        std::array<float, 4> numbers = {0, 0, 1, 1};
        readFloats(property, numbers);
        const auto [offsetU, offsetV, scaleU, scaleV] = numbers;
        return {scaleU, 0, 0, 0, scaleV, 0, offsetU, 1 - scaleV - offsetV, 1};
    }

    void readTexture(const aiMaterialProperty& property, std::map<unsigned, TextureMap>& maps)
    {
        const std::string name = stringOf(property);
        if (property.mIndex != 0 || !(isBaseColor(property.mSemantic) || kindOf(property.mSemantic))) {
            m_input.warn(fmt::format("the map {} is a layer or of a kind that is not read from FBX.",
                                     excerpt(lastPartOf(name))));
            return;
        }
        const auto [entry, isNew] = m_images.try_emplace(name);
        if (Input::FoundImage found = isNew ? findTexture(m_input, m_scene, name) : Input::FoundImage(); found.image)
            entry->second = found.image;
        else if (isNew)
            m_input.warn(fmt::format("the texture {} {}.", excerpt(lastPartOf(name)), found.cause()), found.code());
        maps[property.mSemantic].image = entry->second;
    }

    static void setBaseColor(Material& material, const TextureMap& map)
    {
        material.baseColorMap = map;
        // In FBX a texture stands in for the colour, and is not multiplied by it.
        material.color = {1, 1, 1, material.color.a};
    }

    Input& m_input;
    const aiScene& m_scene;
    std::map<std::string, SharedImageFile> m_images;
    SeparateMaps m_otherMaps;
};

} // namespace

void readMaterials(Input& input, const aiScene& scene)
{
    MaterialReader reader(input, scene);
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials))
        reader.read(*material);
    reader.finish();
}

} // namespace tessera::fbx
