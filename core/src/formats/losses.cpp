#include "formats/losses.h"

#include "formats/source.h"
#include "mesh/vertices.h"

#include <algorithm>

namespace tessera {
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
    const char* meaning = name == attribute::normal       ? "normals"
                          : name == attribute::tangent    ? "tangents"
                          : name.starts_with("TEXCOORD_") ? "texture coordinates"
                          : name.starts_with("COLOR_")    ? "vertex colours"
                                                          : "the attribute";
    return fmt::format("{} ({})", meaning, name);
}

} // namespace

void warnOfLosses(const Model& model, const Capacity& capacity, Output& output)
{
    const auto lose = [&](const std::string& what) {
        output.warn(fmt::format("{} cannot hold {}.", capacity.format, what));
    };
    std::size_t morphTargets = 0;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            for (const Attribute& attribute : primitive.mesh.attributes) {
                if (capacity.holdsAttribute && !capacity.holdsAttribute(attribute))
                    lose(describeAttribute(attribute.name));
            }
        }
        morphTargets += morphTargetCount(shape);
    }
    if (morphTargets > 0 && !capacity.morphTargets)
        lose(fmt::format("morph targets ({}) or their animation", morphTargets));
    if (!model.skins.empty() && !capacity.rig)
        lose("bones or skin weights; the mesh is written in its rest pose");
    if (!model.clips.empty() && !capacity.rig)
        lose(fmt::format("animations ({})", listNames(namesOf(model.clips))));
    if (model.skins.empty() && model.nodes.size() > 1 && !capacity.hierarchy)
        lose("the node hierarchy; each mesh is written where its nodes place it");
    if (model.shapes.size() > 1 && !capacity.shapeNames)
        lose(fmt::format("separate meshes ({}); they are written as one", listNames(namesOf(model.shapes))));

    const auto hasColor = [](const Material& material) { return material.color != glm::vec4(1); };
    if (!model.materials.empty() && !capacity.materialNames)
        lose(fmt::format("materials ({})", listNames(namesOf(model.materials))));
    else if (!capacity.materialLooks && std::ranges::any_of(model.materials, hasColor))
        lose("the colours of materials");
    if (!model.images.empty() && !capacity.materialLooks)
        lose(fmt::format("textures ({})", listNames(namesOf(model.images))));

    if (model.source && !capacity.keepsSource) {
        for (const std::string& what : model.source->beyondModel)
            output.warn(fmt::format("converting to {} leaves out {}.", capacity.format, what));
    }
}

} // namespace tessera
