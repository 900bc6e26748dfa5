#include "formats/fbx/imported_scene.h"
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
        return {EncodedImage{file, std::move(bytes)}};
    }
    return input.findImage(name);
}

class MaterialReader {
public:
    MaterialReader(Input& input, const aiScene& scene) : m_input(input), m_scene(scene) {}

    Material read(const aiMaterial& imported)
    {
        Material material;
        for (const aiMaterialProperty* property : std::span(imported.mProperties, imported.mNumProperties)) {
            const std::string_view key = textOf(property->mKey);
            if (key == "?mat.name")
                material.name = stringOf(*property);
            else if (key == "$clr.diffuse")
                readFloats(*property, {&material.color.r, 3});
            else if (key == "$mat.opacity")
                readFloats(*property, {&material.color.a, 1});
            else if (key == "$tex.file")
                readTexture(*property, material);
            else if (key == "$tex.uvtrafo" && isBaseColor(*property))
                material.uvTransform = readUvTransform(*property);
        }
        material.color = glm::clamp(material.color, 0.0F, 1.0F);
        // In FBX a texture stands in for the colour, and is not multiplied by it.
        if (material.image >= 0)
            material.color = {1, 1, 1, material.color.a};
        return material;
    }

private:
    static bool isBaseColor(const aiMaterialProperty& property)
    {
        return property.mIndex == 0 &&
               (property.mSemantic == aiTextureType_DIFFUSE || property.mSemantic == aiTextureType_BASE_COLOR);
    }

    /// FBX's V runs up the image.
    static glm::mat3 readUvTransform(const aiMaterialProperty& property)
    {
        std::array<float, 4> numbers = {0, 0, 1, 1};
        readFloats(property, numbers);
        const auto [offsetU, offsetV, scaleU, scaleV] = numbers;
        return {scaleU, 0, 0, 0, scaleV, 0, offsetU, 1 - scaleV - offsetV, 1};
    }

    void readTexture(const aiMaterialProperty& property, Material& material)
    {
        const std::string name = stringOf(property);
        if (!isBaseColor(property)) {
            m_input.warn("of a material's maps, only the first of its base colour is read from FBX.");
            return;
        }
        std::vector<EncodedImage>& images = m_input.result.model.images;
        const auto [entry, isNew] = m_images.try_emplace(name, -1);
        if (Input::FoundImage found = isNew ? findTexture(m_input, m_scene, name) : Input::FoundImage(); found.image) {
            entry->second = int(images.size());
            images.push_back(std::move(*found.image));
        } else if (isNew) {
            m_input.warn(fmt::format("the texture {} {}.", excerpt(lastPartOf(name)), found.cause()));
        }
        material.image = entry->second;
    }

    Input& m_input;
    const aiScene& m_scene;
    std::map<std::string, int> m_images;
};

} // namespace

void readMaterials(Input& input, const aiScene& scene)
{
    MaterialReader reader(input, scene);
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials))
        input.result.model.materials.push_back(reader.read(*material));
}

} // namespace tessera::fbx
