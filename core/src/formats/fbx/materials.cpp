// FBX itself has only Lambert's and Phong's materials. Maya and 3ds Max add the inputs of their physical shaders as
// properties with a prefix, which go first, and Blender keeps its own in Phong's.

#include "formats/fbx/materials.h"

#include "base/text.h"

#include <utility>

namespace tessera::fbx {
namespace {

using Names = std::initializer_list<std::string_view>;

/// One name for all the ways in which shaders spell an input, its map and its switch: "|basecolor" for
/// "3dsMax|Parameters|base_color_map" and for "Maya|baseColor". Standard properties have no bar, and stay as they are.
std::string inputName(std::string_view property)
{
    if (property.find('|') == property.npos)
        return std::string(property);
    std::string name = lowerCase(property.substr(property.rfind('|')));
    std::erase(name, '_');
    if (name.starts_with("|tex"))
        name.erase(1, 3);
    return name.ends_with("map") ? name.substr(0, name.size() - 3) : name;
}

/// A material's values and textures, by inputName().
class Inputs {
public:
    Inputs(const Object& object, TextureReader& textures, std::span<const std::string> uvSets)
        : m_object(object), m_reader(textures), m_uvSets(uvSets)
    {
        for (const Record& property : object.record["Properties70"].children) {
            if (property.values.size() > firstOfProperty &&
                property.value(firstOfProperty).type == Value::Type::Number &&
                (!lowerCase(property.text()).ends_with("map") || property.text().starts_with("Maya|use_"))) {
                const Record*& kept = m_values[inputName(property.text())];
                kept = !kept || kept->text() == property.text() ? &property : kept;
            }
        }
        for (const auto& [source, property] : object.sources) {
            const std::string name = inputName(property);
            const bool isOn = name.starts_with('|') ? number({name + "mapon", "|use" + name.substr(1)}, 1) != 0 : true;
            if ((source->is("Texture") || source->is("LayeredTexture")) && isOn)
                m_textures.emplace(name, source);
        }
    }

    /// The first of them that the material itself has.
    [[nodiscard]] std::optional<glm::vec3> own(Names names) const
    {
        for (const std::string_view name : names) {
            if (const auto found = m_values.find(name); found != m_values.end())
                return glm::clamp(m_object.valueOf(*found->second), 0.0, 1e6);
        }
        return std::nullopt;
    }
    /// Otherwise the file's default for the last.
    [[nodiscard]] glm::vec3 color(Names names, double otherwise) const
    {
        return own(names).value_or(glm::clamp(m_object.vector(names.end()[-1], otherwise), 0.0, 1e6));
    }
    [[nodiscard]] float number(Names names, double otherwise) const
    {
        const glm::vec3 three = color(names, otherwise);
        return three.r == three.g && three.g == three.b ? three.r : (three.r + three.g + three.b) / 3;
    }

    /// Of the first that has a texture.
    TextureMap map(Names names)
    {
        TextureMap found;
        bool hasOne = false;
        for (const std::string_view name : names) {
            const auto texture = m_textures.find(name);
            if (texture != m_textures.end() && !std::exchange(hasOne, true))
                found = m_reader.read(*texture->second, m_uvSets);
            if (texture != m_textures.end())
                m_used.insert(texture->second);
        }
        found.uvTransform = sharedUvTransform() * found.uvTransform;
        return found;
    }

    /// The inputs whose textures nothing has asked for.
    [[nodiscard]] std::vector<std::string> unusedMaps() const
    {
        std::vector<std::string> names;
        for (const auto& [name, texture] : m_textures) {
            // Stingray's shader lists the images that it lights its preview with.
            if (!m_used.contains(texture) && !name.starts_with("|global") && name != "|brdflut")
                names.push_back(name.substr(name.find('|') + 1));
        }
        return names;
    }

private:
    /// Stingray's shader places all of its maps at once.
    [[nodiscard]] glm::mat3 sharedUvTransform() const
    {
        const auto pair = [&](std::string_view name, float otherwise) {
            const Record& given = m_object.ownProperty(name);
            return given ? glm::vec2(m_object.valueOf(given)) : glm::vec2(otherwise);
        };
        const glm::vec2 scale = pair("Maya|uv_scale", 1);
        const glm::vec2 offset = pair("Maya|uv_offset", 0);
        return {scale.x, 0, 0, 0, scale.y, 0, offset.x, 1 - scale.y - offset.y, 1};
    }

    const Object& m_object;
    TextureReader& m_reader;
    std::span<const std::string> m_uvSets;
    std::map<std::string, const Record*, std::less<>> m_values;
    std::map<std::string, const Object*, std::less<>> m_textures;
    std::set<const Object*> m_used;
};

using Maps = std::map<SeparateMaps::Kind, TextureMap>;

float opacityOf(const Inputs& inputs)
{
    if (inputs.own({"|opacity", "Opacity"}))
        return inputs.number({"|opacity", "Opacity"}, 1);
    // Maya has a factor of 1 and the transparency in the colour. Others give the factor alone.
    const float factor = inputs.number({"TransparencyFactor"}, 0);
    return 1 - factor * (inputs.own({"TransparentColor"}) ? inputs.number({"TransparentColor"}, 0)
                         : factor < 1                     ? 1
                                                          : 0);
}

void readMetalAndRoughness(Inputs& inputs, bool isFromBlender, Material& material, Maps& maps)
{
    using enum SeparateMaps::Kind;
    const Names metalness = {"|metalness", "|basemetalness", "|metallic", isFromBlender ? "ReflectionFactor" : ""};
    material.metalness = std::min(inputs.number(metalness, 0), 1.0F);
    maps[Metalness] = inputs.map(metalness);

    const Names roughness = {"|specularroughness", "|roughness", "|glossiness"};
    const Names shininess = {"Shininess", "ShininessExponent"};
    if (inputs.own(roughness)) {
        const bool isGlossiness = inputs.number({"|roughnessinv", "|useglossiness"}, 0) == 1;
        const float value = std::min(inputs.number(roughness, 0), 1.0F);
        material.roughness = isGlossiness ? 1 - value : value;
        maps[isGlossiness ? Glossiness : Roughness] = inputs.map(roughness);
    } else if (isFromBlender || inputs.own(shininess)) {
        const float exponent = inputs.number(shininess, 20);
        material.roughness =
            isFromBlender ? std::max(1 - std::sqrt(exponent) / 10, 0.0F) : roughnessOfShininess(exponent);
    }
    if (!maps[Roughness].image && !maps[Glossiness].image)
        maps[isFromBlender ? Roughness : Glossiness] = inputs.map(shininess);
}

void readEmission(Inputs& inputs, Material& material, Maps& maps)
{
    const Names color = {"|emissioncolor", "|emitcolor", "|emissive", "EmissiveColor"};
    const bool isPhysical = inputs.own({"|emissioncolor", "|emitcolor", "|emissive"}).has_value();
    // A map of the weight stands in for it.
    const float factor = inputs.map({"|emission"}).image ? 1
                         : isPhysical ? inputs.number({"|emissionweight", "|emissiveintensity", "|emission"}, 1)
                                      : inputs.number({"EmissiveFactor"}, 1);
    const TextureMap map = inputs.map({"|emissioncolor", "|emitcolor", "|emissive", "|emission", "EmissiveColor"});
    material.emission = factor * (map.image ? glm::vec3(1) : inputs.color(color, 0));
    if (factor > 0)
        maps[SeparateMaps::Kind::Emission] = map;
}

Material readMaterial(const Object& object, Inputs& inputs, bool isFromBlender, Maps& maps)
{
    using enum SeparateMaps::Kind;
    Material material{.name = object.name, .baseColorMap = inputs.map({"|basecolor", "|color", "DiffuseColor"})};
    const bool isPhysical = inputs.own({"|basecolor"}).has_value();
    // A texture stands in for the colour, and is not multiplied by it.
    const glm::vec3 color =
        (material.baseColorMap.image ? glm::vec3(1) : inputs.color({"|basecolor", "|color", "DiffuseColor"}, 0.8)) *
        (isPhysical ? inputs.number({"|base", "|baseweight"}, 1) : inputs.number({"DiffuseFactor"}, 1));
    maps[Opacity] =
        inputs.map({"|opacity", "|geometryopacity", "|cutout", "|alpha", "TransparentColor", "TransparencyFactor"});
    material.transmission =
        std::min(inputs.number({"|transmissionweight", "|transmission", "|transparency"}, 0), 1.0F) *
        inputs.number({"|enabletransmission"}, 1);
    // A physical shader's glass is repeated in the standard properties, as transparency.
    const float opacity = maps[Opacity].image ? 1
                          : isPhysical        ? inputs.number({"|opacity", "|geometryopacity"}, 1)
                                              : opacityOf(inputs);
    material.color = glm::clamp(glm::vec4(color, opacity), 0.0F, 1.0F);
    readMetalAndRoughness(inputs, isFromBlender, material, maps);
    readEmission(inputs, material, maps);
    maps[Normal] = inputs.map({"|normalcamera", "|geometrynormal", "|normal", "|norm", "NormalMap"});
    maps[Bump] = inputs.map({"|bump", "Bump"});
    if (maps[Normal].image)
        material.normalScale =
            isFromBlender ? inputs.number({"BumpFactor"}, 1)
                          : float(object.number("3dsMax|main|normal", object.number("3dsMax|main|bump_map_amt", 1)));
    maps[Specular] = inputs.map({"|specularcolor", "|reflcolor", "|specular", "SpecularColor", "SpecularFactor"});
    material.occlusionMap = inputs.map({"|ambientocclusion", "|ao"});
    // Only 3ds Max's glTF material has these.
    if (material.occlusionMap.image)
        material.occlusionStrength = std::min(inputs.number({"3dsMax|main|ambientOcclusion"}, 1), 1.0F);
    if (inputs.own({"|doublesided"}))
        material.isDoubleSided = inputs.number({"|doublesided"}, 0) != 0;
    material.isUnlit = inputs.number({"|unlit"}, 0) != 0;
    return material;
}

/// 3ds Max's glTF material says what is otherwise guessed from the image.
void applyAlphaMode(const Object& object, Material& material)
{
    constexpr double opaque = 1;
    constexpr double mask = 2;
    const double mode = object.number("3dsMax|main|alphaMode", 0);
    if (mode == 0 || !material.imageHasAlpha)
        return;
    material.imageHasAlpha = mode != opaque;
    material.blendsAlpha = mode > mask;
    if (mode == mask)
        material.alphaCutoff = std::clamp(float(object.number("3dsMax|main|alphaCutoff", 0.5)), 0.0F, 1.0F);
}

} // namespace

int MaterialReader::read(const Object& object, std::span<const std::string> uvSets)
{
    Inputs inputs(object, m_textures, uvSets);
    Maps maps;
    Material material = readMaterial(object, inputs, m_document.isFromBlender, maps);
    std::vector<int> sets = {material.baseColorMap.texCoordSet, material.occlusionMap.texCoordSet};
    for (const auto& [kind, map] : maps)
        sets.push_back(map.texCoordSet);
    std::vector<Material>& materials = m_document.input.result.model.materials;
    const auto [entry, isNew] = m_indices.try_emplace({&object, sets}, int(materials.size()));
    if (!isNew)
        return entry->second;
    if (const std::vector<std::string> unused = inputs.unusedMaps(); !unused.empty())
        m_document.input.warn(
            fmt::format("these maps of {} are not read from FBX: {}.", excerpt(object.name), listNames(unused)));
    if (maps[SeparateMaps::Kind::Normal].image &&
        inputs.number({"|normalflipgreen"}, 0) + inputs.number({"|normalflipred"}, 0) > 0)
        m_document.input.warn(
            fmt::format("{} flips a channel of its normal map, which is read unflipped.", excerpt(object.name)));
    materials.push_back(std::move(material));
    for (const auto& [kind, map] : maps)
        m_maps.add(entry->second, kind, map);
    return entry->second;
}

void MaterialReader::finish()
{
    m_maps.applyTo(m_document.input);
    for (const auto& [key, index] : m_indices)
        applyAlphaMode(*key.first, m_document.input.result.model.materials[index]);
    if (m_maps.dropsOpacity)
        m_document.input.warn("an opacity map cannot be put into one image with its colour, and is left out.");
    if (m_maps.movesOpacity)
        m_document.input.warn("an opacity map is laid on as its colour is, and not in its own way.");
}

} // namespace tessera::fbx
