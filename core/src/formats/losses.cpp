#include "formats/losses.h"

#include "base/text.h"
#include "formats/flattened_model.h"
#include "formats/shaded_images.h"
#include "formats/source.h"
#include "model/counts.h"
#include "model/hierarchy.h"

#include <algorithm>
#include <set>

namespace tessera::inline formats {
namespace {

template <class Items>
std::vector<std::string> namesOf(const Items& items)
{
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items)
        names.push_back(item.name.empty() ? fmt::format("number {}", names.size()) : item.name);
    return names;
}

std::string describeAttribute(const std::string& name)
{
    const char* meaning = name == attribute::normal            ? "normals"
                          : name == attribute::tangent         ? "tangents"
                          : name == attribute::vertexSharpness ? "vertex creases"
                          : name.starts_with("TEXCOORD_")      ? "texture coordinates"
                          : name.starts_with("COLOR_")         ? "vertex colours"
                                                               : "the attribute";
    return fmt::format("{} ({})", meaning, name);
}

bool holdsAttribute(const FormatCapabilities& holds, const Attribute& attribute, int texCoordSet)
{
    const auto asFarAs = [](Support support, bool isBasic) {
        return support == Support::Full || (support == Support::Partial && isBasic);
    };
    // Where faces carry the normals, losing those at vertices is in the nature of the format, and not worth a warning.
    if (attribute.name == attribute::normal)
        return holds.normals != Support::None;
    if (attribute.name == attribute::tangent)
        return holds.tangents != Support::None;
    if (attribute.name.starts_with("TEXCOORD_"))
        return asFarAs(holds.texCoords, attribute.name == fmt::format("TEXCOORD_{}", texCoordSet));
    if (attribute.name.starts_with("COLOR_"))
        return asFarAs(holds.colors, attribute.name == attribute::color);
    return asFarAs(holds.otherAttributes, isCustomNumber(attribute));
}

std::vector<std::string> lostImages(const Model& model, const FormatRow& row, const FormatCapabilities& holds)
{
    std::set<SharedImageFile> seen;
    std::vector<std::string> lost;
    for (const auto map : {&Material::baseColorMap, &Material::bakedOcclusionMap}) {
        for (const Material& material : model.materials) {
            const SharedImageFile& image = (material.*map).image;
            if (!image || seen.contains(image))
                continue;
            const bool mayBeShaded = row.occlusionMaps == OcclusionMaps::InBaseImage;
            const bool isHeld =
                holds.materials == Support::Full && !(mayBeShaded && map == &Material::bakedOcclusionMap);
            if (!isHeld && !(mayBeShaded && isShadedInBaseImage(material)))
                lost.push_back(image->name.empty() ? fmt::format("number {}", seen.size()) : image->name);
            seen.insert(image);
        }
    }
    return lost;
}

std::vector<std::string> lostFinishes(const Model& model, unsigned held)
{
    std::set<std::string> lost;
    const auto note = [&](bool isPresent, Finish finish, const char* name) {
        if (isPresent && (held & finish) == 0)
            lost.insert(name);
    };
    for (const Material& material : model.materials) {
        note(material.metalness > 0, Metal, "metalness");
        note(material.metalRoughnessMap.image != nullptr, Metal, "roughness maps");
        note(material.normalMap.image != nullptr, NormalMaps, "normal maps");
        note(material.occlusionMap.image != nullptr, OwnOcclusionMaps, "occlusion maps");
        note(material.emission != glm::vec3(0), Glow, "emission");
        note(material.specularMap.image != nullptr, SpecularMaps, "specular maps");
        note(material.isDoubleSided.value_or(false), BackFaces, "double-sidedness");
        note(material.imageHasAlpha, Translucency, "alpha modes");
    }
    return {lost.begin(), lost.end()};
}

bool movesMorphs(const Clip& clip)
{
    return std::ranges::count(clip.channels, Channel::Property::MorphWeights, &Channel::property) > 0;
}

} // namespace

bool isCustomNumber(const Attribute& attribute)
{
    const auto isPlain = [](unsigned char c) { return c > ' ' && c < 127; };
    return attribute.name.size() > 1 && attribute.name[0] == '_' && attribute.components == 1 &&
           std::ranges::all_of(attribute.name, isPlain);
}

bool keepsSource(const Model& model, const FormatRow& row)
{
    return model.source && model.source->format->format.name == row.format.name;
}

bool writesEveryInstance(const Model& model, const FormatRow& row)
{
    // A script that was read keeps its references as they are.
    return row.format.holds.hierarchy != Support::Full && !(row.format.isScript && keepsSource(model, row));
}

void warnOfLosses(const Model& model, const FormatRow& row, Output& output)
{
    const FormatCapabilities holds =
        keepsSource(model, row) ? row.holdsOfItsOwn.value_or(row.format.holds) : row.format.holds;
    const auto lose = [&](const std::string& what) {
        output.warn(fmt::format("{} cannot hold {}.", row.format.name, what));
    };
    std::size_t morphTargets = 0;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            for (const Attribute& attribute : primitive.mesh.attributes) {
                if (!holdsAttribute(holds, attribute, mappedTexCoordSet(model, primitive)))
                    lose(describeAttribute(attribute.name));
            }
            if (hasCreases(primitive.mesh) && !row.holdsCreases)
                lose("crease tags");
        }
        morphTargets += morphTargetCount(shape);
    }
    if (morphTargets > 0 && holds.morphTargets == Support::None)
        lose(fmt::format("morph targets ({}) or their animation", morphTargets));
    if (holds.morphTargets == Support::Partial && std::ranges::any_of(model.clips, movesMorphs))
        lose("the animation of morph targets");
    if (!model.skins.empty() && holds.skins == Support::None)
        lose("bones or skin weights; the mesh is written in its rest pose");
    if (!model.clips.empty() && holds.clips == Support::None)
        lose(fmt::format("animations ({})", listNames(namesOf(model.clips))));
    // A build plate's nodes only say where its parts lie.
    const bool isPlate = model.source && model.source->format->format.isForPrinting;
    if (model.skins.empty() && model.nodes.size() > 1 && !isPlate && holds.hierarchy != Support::Full)
        lose("the node hierarchy; each mesh is written where its nodes place it");
    const std::vector<Placement> placed = placements(model);
    const auto isLevel = [&](const Placement& placement) {
        return placement.node >= 0 && model.nodes[placement.node].lod;
    };
    const auto levels = std::size_t(std::ranges::count_if(placed, isLevel));
    if (writesEveryInstance(model, row) && shownPlacements(model).size() + levels < placed.size())
        lose("meshes that are hidden");
    if (writesEveryInstance(model, row) && levels > 0 && !row.format.isScript)
        lose("levels of detail; the finest is written");
    std::vector<std::string> meshes = namesOf(model.shapes);
    for (const Placement& placement : placed) {
        if (isLevel(placement))
            meshes[placement.shape].clear();
    }
    std::erase(meshes, "");
    if (meshes.size() > 1 && holds.separateShapes == Support::None)
        lose(fmt::format("separate meshes ({}); they are written as one", listNames(meshes)));

    const auto hasColor = [](const Material& material) { return material.color != glm::vec4(1); };
    if (!model.materials.empty() && holds.materials == Support::None)
        lose(fmt::format("materials ({})", listNames(namesOf(model.materials))));
    else if (holds.materials != Support::Full && std::ranges::any_of(model.materials, hasColor))
        lose("the colours of materials");
    if (const auto lost = lostFinishes(model, row.finishes); !lost.empty() && holds.materials != Support::None)
        lose(fmt::format("the materials' {}", listNames(lost)));
    if (const auto lost = lostImages(model, row, holds); !lost.empty())
        lose(fmt::format("textures ({})", listNames(lost)));

    if (model.source && !keepsSource(model, row)) {
        for (const std::string& what : model.source->beyondModel)
            output.warn(fmt::format("converting to {} leaves out {}.", row.format.name, what));
    }
}

} // namespace tessera::inline formats
