#include "formats/gltf/writing/texture_writer.h"

#include "formats/gltf/material_names.h"
#include "images/images.h"

#include <algorithm>

namespace tessera::gltf {
namespace {

/// Null for PNG and JPEG, which need none.
const char* extensionFor(std::string_view bytes)
{
    const char* mimeType = imageTypeBySignature(bytes).mimeType;
    const auto* found = std::ranges::find(imageExtensions, mimeType ? mimeType : "", &ImageExtension::mimeType);
    return found == std::end(imageExtensions) ? nullptr : found->name;
}

/// False if glTF cannot take it.
bool setBytes(Draft& draft, Json& entry, const EncodedImage& image)
{
    const auto type = identifyImage(image.bytes);
    const bool asItIs = type && type->mimeType;
    ViewData data = asItIs ? ViewData::borrowing(image.bytes) : ViewData::owning(convertToPng(image.bytes));
    if (data.size == 0)
        return false;
    entry["mimeType"] = asItIs ? type->mimeType : "image/png";
    entry["bufferView"] = draft.addView(std::move(data));
    return true;
}

Json transformEntry(const glm::mat3& uv)
{
    const float turn = uv[0].y == 0 ? 0 : std::atan2(-uv[0].y, uv[0].x);
    const glm::vec2 across(std::cos(turn), -std::sin(turn));
    return {{"offset", numbers(&uv[2].x, 2)},
            {"rotation", turn},
            {"scale", {glm::dot(across, glm::vec2(uv[0])), across.x * uv[1].y - across.y * uv[1].x}}};
}

} // namespace

TextureWriter::TextureWriter(WriteContext& context) : m_context(context), m_tree(context.draft.tree)
{
    for (const auto& [index, image] : context.source.mapImages)
        m_written[image.get()] = {index, extensionFor(image->bytes)};
    for (const auto map : {&Material::baseColorMap, &Material::bakedOcclusionMap}) {
        for (const Material& material : context.model.materials)
            imageOf(material.*map);
    }
}

TextureWriter::Written TextureWriter::imageOf(const TextureMap& map)
{
    if (!map.image)
        return {};
    const auto [known, isNew] = m_written.try_emplace(map.image.get());
    if (!isNew)
        return known->second;
    Json entry = map.image->name.empty() ? Json::object() : Json{{"name", map.image->name}};
    if (!setBytes(m_context.draft, entry, *map.image)) {
        m_context.output.warn(
            fmt::format("the texture {} is left out, because it cannot be converted to PNG.", map.image->name));
        return {};
    }
    m_tree["images"].push_back(std::move(entry));
    return known->second = {int(m_tree["images"].size()) - 1, extensionFor(map.image->bytes)};
}

TextureWriter::Written TextureWriter::addPng(const std::string& name, std::string bytes)
{
    const std::size_t view = m_context.draft.addView(ViewData::owning(std::move(bytes)));
    m_tree["images"].push_back({{"name", name}, {"mimeType", "image/png"}, {"bufferView", view}});
    return {int(m_tree["images"].size()) - 1};
}

void TextureWriter::setTexture(Json& use, const TextureMap& mapping, const Written& newImage)
{
    Json texture = use.contains("index") ? m_tree["textures"][use["index"].get<std::size_t>()] : Json::object();
    Json sampler = texture.contains("sampler") ? m_tree["samplers"][texture["sampler"].get<std::size_t>()]
                                               : Json{{"magFilter", linearFilter}, {"minFilter", trilinearFilter}};
    sampler["wrapS"] = wrapModes[int(mapping.wrapU)];
    sampler["wrapT"] = wrapModes[int(mapping.wrapV)];
    if (mapping.isPixelated != (sampler.value("magFilter", Json()) == nearestFilter))
        sampler["magFilter"] = mapping.isPixelated ? nearestFilter : linearFilter;
    if (newImage.index >= 0) {
        // Its extensions are other encodings of the old image.
        texture.erase("extensions");
        texture.erase("source");
        (newImage.extension ? texture["extensions"][newImage.extension] : texture)["source"] = newImage.index;
    }
    if (newImage.extension) {
        declare(m_tree["extensionsUsed"], newImage.extension);
        declare(m_tree["extensionsRequired"], newImage.extension);
    }
    texture["sampler"] = m_tree["samplers"].size();
    m_tree["samplers"].push_back(std::move(sampler));
    use["index"] = m_tree["textures"].size();
    m_tree["textures"].push_back(std::move(texture));
}

void TextureWriter::setCoordinates(Json& use, const TextureMap& mapping, const std::string& material)
{
    setIndexOrNone(use, "texCoord", mapping.texCoordSet > 0 ? mapping.texCoordSet : -1);
    eraseExtension(use, textureTransformExtension);
    if (mapping.uvTransform == glm::mat3(1))
        return;
    const glm::vec2 across = mapping.uvTransform[0];
    const glm::vec2 down = mapping.uvTransform[1];
    if (std::abs(glm::dot(across, down)) > 1e-4F * glm::length(across) * glm::length(down))
        m_context.output.warn(fmt::format("glTF cannot hold the shear of the texture in '{}'.", material));
    use["extensions"][textureTransformExtension] = transformEntry(mapping.uvTransform);
    declare(m_tree["extensionsUsed"], textureTransformExtension);
}

} // namespace tessera::gltf
