#include "formats/gltf/material_names.h"
#include "formats/gltf/writing/texture_writer.h"

#include <algorithm>

namespace tessera::gltf {
namespace {

/// Writes one material into its entry.
class MaterialWriter {
public:
    MaterialWriter(WriteContext& context, TextureWriter& textures, std::size_t index, bool canBeTextured)
        : m_context(context), m_textures(textures), m_tree(context.draft.tree),
          m_material(context.model.materials[index]),
          m_before(asRead(context.edits.original.materials, context.edits.materials, index)),
          m_asRead(m_before ? *m_before : plain), m_entry(m_tree["materials"][index]),
          m_isGlossy(m_entry.contains("extensions") && m_entry["extensions"].contains(specularGlossinessExtension)),
          m_canBeTextured(canBeTextured)
    {
    }

    void write()
    {
        updateName(m_entry, m_material, m_before);
        if (!m_before || m_material.metalness != m_asRead.metalness)
            m_entry["pbrMetallicRoughness"]["metallicFactor"] =
                m_material.metalness > 0 ? Json(std::min(m_material.metalness, 1.0F)) : Json(0);
        if (!m_before || m_material.roughness != m_asRead.roughness)
            writeRoughness();
        const bool changesAlpha =
            !m_before || m_material.color.a != m_asRead.color.a || m_material.imageHasAlpha != m_asRead.imageHasAlpha ||
            m_material.alphaCutoff != m_asRead.alphaCutoff || m_material.blendsAlpha != m_asRead.blendsAlpha;
        if (changesAlpha || m_material.color != m_asRead.color)
            writeColor(changesAlpha);
        if (changesAlpha)
            writeAlphaMode();
        if (m_material.transmission != m_asRead.transmission)
            extension(transmissionExtension)["transmissionFactor"] = std::clamp(m_material.transmission, 0.0F, 1.0F);
        updateMap(m_isGlossy ? MapPlace{&Material::baseColorMap, "diffuseTexture", nullptr, specularGlossinessExtension}
                             : MapPlace{&Material::baseColorMap, "baseColorTexture", "pbrMetallicRoughness"});
        for (const MapPlace& place : mapPlaces)
            updateMap(place);
        updateFinish();
    }

private:
    static Json& asObject(Json& owner) { return owner.is_object() ? owner : owner = Json::object(); }

    Json& extension(const char* name)
    {
        declare(m_tree["extensionsUsed"], name);
        return asObject(asObject(m_entry["extensions"])[name]);
    }

    /// What holds the base colour and its texture, as the reader has it.
    Json& surface()
    {
        return asObject(m_isGlossy ? m_entry["extensions"][specularGlossinessExtension]
                                   : m_entry["pbrMetallicRoughness"]);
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
        if (m_material.color.a < 1 || (m_material.imageHasAlpha && m_material.blendsAlpha && !m_material.alphaCutoff))
            m_entry["alphaMode"] = "BLEND";
        else if (!m_material.imageHasAlpha)
            m_entry.erase("alphaMode");
        else if (m_material.alphaCutoff || m_asRead.blendsAlpha || m_entry.value("alphaMode", "") != "BLEND")
            m_entry["alphaMode"] = "MASK";
        if (m_entry.value("alphaMode", "") != "MASK")
            m_entry.erase("alphaCutoff");
        else if (m_material.alphaCutoff)
            m_entry["alphaCutoff"] = std::max(*m_material.alphaCutoff, 0.0F);
    }

    /// Sets or removes `owner[key]`. `before` is null if the texture is new, or has another image.
    void writeTexture(Json& owner, const char* key, const TextureWriter::Written& image, const TextureMap& mapping,
                      const TextureMap* before)
    {
        if (image.index >= 0 && !m_canBeTextured)
            m_context.output.warn(fmt::format(
                "the texture of {} is not applied, because a mesh has no texture coordinates.", m_material.name));
        if (image.index < 0 || !m_canBeTextured) {
            owner.erase(key);
            return;
        }
        Json use = owner.value(key, Json::object());
        if (!before || mapping.wrapU != before->wrapU || mapping.wrapV != before->wrapV ||
            mapping.isPixelated != before->isPixelated)
            m_textures.setTexture(use, mapping, before ? TextureWriter::Written() : image);
        if (!before || mapping.texCoordSet != before->texCoordSet || mapping.uvTransform != before->uvTransform)
            m_textures.setCoordinates(use, mapping, m_material.name);
        owner[key] = std::move(use);
    }

    void updateMap(const MapPlace& place)
    {
        const TextureMap& map = m_material.*place.map;
        const TextureMap& before = m_asRead.*place.map;
        if (map == before || (!map.image && !before.image))
            return;
        Json& owner = place.extension ? extension(place.extension)
                      : place.owner   ? asObject(m_entry[place.owner])
                                      : m_entry;
        writeTexture(owner, place.key, m_textures.imageOf(map), map, map.image == before.image ? &before : nullptr);
    }

    void updateFinish()
    {
        const Material& before = m_asRead;
        if (m_entry.contains("normalTexture") && m_material.normalScale != before.normalScale)
            m_entry["normalTexture"]["scale"] = m_material.normalScale;
        if (m_entry.contains("occlusionTexture") && m_material.occlusionStrength != before.occlusionStrength)
            m_entry["occlusionTexture"]["strength"] = std::clamp(m_material.occlusionStrength, 0.0F, 1.0F);
        if (m_material.emission != before.emission)
            writeEmission();
        if (m_material.specular != before.specular) {
            const glm::vec3 color = glm::max(m_material.specular, 0.0F);
            extension(specularExtension).erase("specularFactor");
            extension(specularExtension)["specularColorFactor"] = numbers(&color.r, 3);
        }
        if (m_material.isDoubleSided.value_or(false) != before.isDoubleSided.value_or(false))
            m_entry["doubleSided"] = m_material.isDoubleSided.value_or(false);
        if (m_material.isUnlit && !before.isUnlit)
            extension(unlitExtension);
        if (!m_material.isUnlit && before.isUnlit)
            eraseExtension(m_entry, unlitExtension);
    }

    /// The factor holds no more than 1.
    void writeEmission()
    {
        const glm::vec3 emission = glm::max(m_material.emission, 0.0F);
        const float strength = std::max({emission.r, emission.g, emission.b, 1.0F});
        const glm::vec3 factor = emission / strength;
        m_entry["emissiveFactor"] = numbers(&factor.r, 3);
        if (strength > 1)
            extension(emissiveStrengthExtension)["emissiveStrength"] = strength;
        else
            eraseExtension(m_entry, emissiveStrengthExtension);
    }

    WriteContext& m_context;
    TextureWriter& m_textures;
    Json& m_tree;
    const Material& m_material;
    static inline const Material plain;
    /// Null for a new material, which is compared with a plain one.
    const Material* m_before;
    const Material& m_asRead;
    Json& m_entry;
    bool m_isGlossy;
    bool m_canBeTextured;
};

} // namespace

void writeMaterials(WriteContext& context)
{
    const Model& model = context.model;
    TextureWriter textures(context);
    std::vector<bool> canBeTextured(model.materials.size(), true);
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            if (primitive.material >= 0 && !primitive.mesh.triangles.empty() &&
                !primitive.mesh.find(attribute::texCoord))
                canBeTextured[primitive.material] = false;
        }
    }
    for (std::size_t index = 0; index < model.materials.size(); ++index)
        MaterialWriter(context, textures, index, canBeTextured[index]).write();
    writeBakedOcclusion(context, textures);
}

} // namespace tessera::gltf
