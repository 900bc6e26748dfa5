#include "formats/gltf/write_context.h"
#include "images/images.h"

#include <algorithm>

namespace tessera::gltf {
namespace {

constexpr const char* specularGlossiness = "KHR_materials_pbrSpecularGlossiness";
constexpr const char* transmission = "KHR_materials_transmission";
constexpr const char* textureTransform = "KHR_texture_transform";

/// Null for PNG and JPEG, which need none.
const char* extensionFor(std::string_view mimeType)
{
    const auto* found = std::ranges::find(imageExtensions, mimeType, &ImageExtension::mimeType);
    return found == std::end(imageExtensions) ? nullptr : found->name;
}

const char* extensionForBytes(std::string_view bytes)
{
    const char* mimeType = imageTypeBySignature(bytes).mimeType;
    return mimeType ? extensionFor(mimeType) : nullptr;
}

/// False if glTF cannot take it.
bool setBytes(Draft& draft, Json& entry, const EncodedImage& image)
{
    const auto type = identifyImage(image.bytes);
    const bool asItIs = type && type->mimeType;
    ViewData data = asItIs ? ViewData::borrowing(image.bytes) : ViewData::owning(convertToPng(image.bytes));
    if (data.count == 0)
        return false;
    entry["mimeType"] = asItIs ? type->mimeType : "image/png";
    entry["bufferView"] = draft.addView(std::move(data));
    return true;
}

/// Returns the image's index in the tree, or −1 if it is left out.
int writeImage(WriteContext& context, std::size_t index)
{
    const Edits& edits = context.edits;
    const EncodedImage& image = context.model.images[index];
    const int asReadIndex = edits.images.entryOf[index];
    const bool keepsBytes = edits.keepsBytes(index);
    // New bytes go into the old entry, so that the image's other uses get them too.
    int place = asReadIndex >= 0 && edits.images.itemOf[asReadIndex] == int(index)
                    ? context.source.baseColorImages[asReadIndex]
                    : -1;
    if (place >= 0 && !keepsBytes && extensionForBytes(context.source.images[place]) != extensionForBytes(image.bytes))
        place = -1;

    Json& images = context.draft.tree["images"];
    Json entry = place < 0 ? Json::object() : images[place];
    updateName(entry, image, place < 0 ? nullptr : &edits.original.images[asReadIndex]);
    if ((place < 0 || !keepsBytes) && !setBytes(context.draft, entry, image)) {
        context.output.warn(
            fmt::format("the texture {} is left out, because it cannot be converted to PNG.", image.name));
        return -1;
    }
    place = place < 0 ? int(images.size()) : place;
    images[place] = std::move(entry);
    context.imagesOfModel.insert(place);
    return place;
}

Json transformEntry(const glm::mat3& uv)
{
    const float turn = uv[0].y == 0 ? 0 : std::atan2(-uv[0].y, uv[0].x);
    const glm::vec2 across(std::cos(turn), -std::sin(turn));
    return {{"offset", numbers(&uv[2].x, 2)},
            {"rotation", turn},
            {"scale", {glm::dot(across, glm::vec2(uv[0])), across.x * uv[1].y - across.y * uv[1].x}}};
}

/// Writes one material into its entry.
class MaterialWriter {
public:
    MaterialWriter(WriteContext& context, std::size_t index)
        : m_context(context), m_tree(context.draft.tree), m_material(context.model.materials[index]),
          m_before(asRead(context.edits.original.materials, context.edits.materials, index)),
          m_entry(m_tree["materials"][index]),
          m_isGlossy(m_entry.contains("extensions") && m_entry["extensions"].contains(specularGlossiness))
    {
    }

    /// `image` is in the tree, or −1.
    void write(int image, bool canBeTextured)
    {
        updateName(m_entry, m_material, m_before);
        if (!m_before)
            m_entry["pbrMetallicRoughness"]["metallicFactor"] = 0;
        if (!m_before || m_material.roughness != m_before->roughness)
            writeRoughness();
        const bool changesAlpha = !m_before || m_material.color.a != m_before->color.a ||
                                  m_material.imageHasAlpha != m_before->imageHasAlpha ||
                                  m_material.alphaCutoff != m_before->alphaCutoff;
        if (changesAlpha || m_material.color != m_before->color)
            writeColor(changesAlpha);
        if (changesAlpha)
            writeAlphaMode();
        if (m_material.transmission != (m_before ? m_before->transmission : 0)) {
            m_entry["extensions"][transmission]["transmissionFactor"] = std::clamp(m_material.transmission, 0.0F, 1.0F);
            declare(m_tree["extensionsUsed"], transmission);
        }
        updateTexture(image, canBeTextured);
    }

    /// `image` is in the tree.
    void writeOcclusion(int image)
    {
        if (m_entry.contains("occlusionTexture"))
            m_context.output.warn(
                fmt::format("the bake takes the place of the occlusion map of '{}'.", m_material.name));
        if (m_entry.contains("extensions") && m_entry["extensions"].contains("KHR_materials_unlit"))
            m_context.output.warn(
                fmt::format("the material '{}' is unlit, so players ignore its occlusion map.", m_material.name));
        if (m_tree.contains("extensions") && m_tree["extensions"].contains("KHR_materials_variants"))
            m_context.output.warn("the occlusion map is not given to the materials of other variants.");
        const std::optional<int> set = m_material.occlusionTexCoordSet;
        const Material mapping = set ? Material{.texCoordSet = *set} : m_material;
        Json use = Json::object();
        use["index"] = addTexture(use, mapping, image, m_material.occlusionImage);
        writeCoordinates(use, mapping);
        m_entry["occlusionTexture"] = std::move(use);
    }

private:
    /// What holds the base colour and its texture, as the reader has it.
    Json& surface()
    {
        Json& owner = m_isGlossy ? m_entry["extensions"][specularGlossiness] : m_entry["pbrMetallicRoughness"];
        return owner.is_null() ? owner = Json::object() : owner;
    }

    void writeRoughness()
    {
        const float roughness = std::clamp(m_material.roughness, 0.0F, 1.0F);
        m_entry["pbrMetallicRoughness"]["roughnessFactor"] = roughness;
        if (m_isGlossy)
            surface()["glossinessFactor"] = 1 - roughness;
    }

    void writeColor(bool withAlpha)
    {
        const glm::vec4 color = glm::clamp(m_material.color, 0.0F, 1.0F);
        if (glm::distance(color, m_material.color) > 1e-5F)
            m_context.output.warn(
                fmt::format("glTF cannot hold a colour outside 0 to 1, so that of '{}' is clamped.", m_material.name));
        Json& factor = surface()[m_isGlossy ? "diffuseFactor" : "baseColorFactor"];
        // A mask's own alpha is not in the Material.
        const Json alpha = withAlpha || factor.is_null() ? Json(color.a) : factor[3];
        factor = {color.r, color.g, color.b, alpha};
    }

    void writeAlphaMode()
    {
        if (m_material.color.a < 1)
            m_entry["alphaMode"] = "BLEND";
        else if (!m_material.imageHasAlpha)
            m_entry.erase("alphaMode");
        else if (m_material.alphaCutoff || m_entry.value("alphaMode", "") != "BLEND")
            m_entry["alphaMode"] = "MASK";
        if (m_entry.value("alphaMode", "") != "MASK")
            m_entry.erase("alphaCutoff");
        else if (m_material.alphaCutoff)
            m_entry["alphaCutoff"] = std::max(*m_material.alphaCutoff, 0.0F);
    }

    void updateTexture(int image, bool canBeTextured)
    {
        const int oldImage = m_before && m_before->image >= 0 ? m_context.source.baseColorImages[m_before->image] : -1;
        const bool changesImage = image != oldImage;
        if (!changesImage && (image < 0 || haveSameMapping(m_material, *m_before)))
            return;
        const char* key = m_isGlossy ? "diffuseTexture" : "baseColorTexture";
        if (image >= 0 && !canBeTextured)
            m_context.output.warn(fmt::format(
                "the texture of {} is not applied, because a mesh has no texture coordinates.", m_material.name));
        if (image < 0 || !canBeTextured) {
            surface().erase(key);
            return;
        }
        Json use = surface().value(key, Json::object());
        if (changesImage || m_material.wrapU != m_before->wrapU || m_material.wrapV != m_before->wrapV)
            use["index"] = addTexture(use, m_material, changesImage ? image : -1, m_material.image);
        if (!m_before || m_material.texCoordSet != m_before->texCoordSet ||
            m_material.uvTransform != m_before->uvTransform)
            writeCoordinates(use, m_material);
        surface()[key] = std::move(use);
    }

    /// A changed copy of the one in use, which others may share. With −1, it keeps its image. Otherwise `newImage` is
    /// in the tree what `inModel` is in the model.
    std::size_t addTexture(const Json& use, const Material& mapping, int newImage, int inModel)
    {
        constexpr int linear = 9729;
        constexpr int trilinear = 9987;
        Json texture = use.contains("index") ? m_tree["textures"][use["index"].get<std::size_t>()] : Json::object();
        Json sampler = texture.contains("sampler") ? m_tree["samplers"][texture["sampler"].get<std::size_t>()]
                                                   : Json{{"magFilter", linear}, {"minFilter", trilinear}};
        sampler["wrapS"] = wrapModes[int(mapping.wrapU)];
        sampler["wrapT"] = wrapModes[int(mapping.wrapV)];
        if (newImage >= 0) {
            // Its extensions are other encodings of the old image.
            texture.erase("extensions");
            texture.erase("source");
            setSource(texture, newImage, m_context.model.images[inModel]);
        }
        texture["sampler"] = m_tree["samplers"].size();
        m_tree["samplers"].push_back(std::move(sampler));
        m_tree["textures"].push_back(std::move(texture));
        return m_tree["textures"].size() - 1;
    }

    void setSource(Json& texture, int image, const EncodedImage& encoded)
    {
        const char* extension = extensionForBytes(encoded.bytes);
        if (!extension) {
            texture["source"] = image;
            return;
        }
        texture["extensions"][extension]["source"] = image;
        declare(m_tree["extensionsUsed"], extension);
        declare(m_tree["extensionsRequired"], extension);
    }

    void writeCoordinates(Json& use, const Material& mapping)
    {
        setIndexOrNone(use, "texCoord", mapping.texCoordSet > 0 ? mapping.texCoordSet : -1);
        eraseExtension(use, textureTransform);
        if (mapping.uvTransform == glm::mat3(1))
            return;
        const glm::vec2 across = mapping.uvTransform[0];
        const glm::vec2 down = mapping.uvTransform[1];
        if (std::abs(glm::dot(across, down)) > 1e-4F * glm::length(across) * glm::length(down))
            m_context.output.warn(fmt::format("glTF cannot hold the shear of the texture in '{}'.", m_material.name));
        use["extensions"][textureTransform] = transformEntry(mapping.uvTransform);
        declare(m_tree["extensionsUsed"], textureTransform);
    }

    WriteContext& m_context;
    Json& m_tree;
    const Material& m_material;
    const Material* m_before;
    Json& m_entry;
    bool m_isGlossy;
};

} // namespace

void writeMaterials(WriteContext& context)
{
    const Model& model = context.model;
    std::vector<int> images;
    images.reserve(model.images.size());
    for (std::size_t index = 0; index < model.images.size(); ++index)
        images.push_back(writeImage(context, index));

    std::vector<bool> canBeTextured(model.materials.size(), true);
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            if (primitive.material >= 0 && !primitive.mesh.triangles.empty() &&
                !primitive.mesh.find(attribute::texCoord))
                canBeTextured[primitive.material] = false;
        }
    }
    for (std::size_t index = 0; index < model.materials.size(); ++index) {
        const int image = model.materials[index].image;
        MaterialWriter writer(context, index);
        writer.write(image < 0 ? -1 : images[image], canBeTextured[index]);
        if (const int occlusion = model.materials[index].occlusionImage; occlusion >= 0 && images[occlusion] >= 0)
            writer.writeOcclusion(images[occlusion]);
    }
}

} // namespace tessera::gltf
