#include "formats/gltf/writing/write_context.h"
#include "model/counts.h"

#include <algorithm>

namespace tessera::gltf {
namespace {

bool isSkinned(const Primitive& primitive)
{
    return primitive.mesh.influencesPerVertex > 0;
}

/// The primitives of all meshes in turn, as they were read and as they are in the tree.
struct SourcePrimitives {
    SourcePrimitives(const Model& original, const Json& meshes)
    {
        for (std::size_t shape = 0; shape < original.shapes.size(); ++shape) {
            for (std::size_t index = 0; index < original.shapes[shape].primitives.size(); ++index) {
                asRead.push_back(&original.shapes[shape].primitives[index]);
                entries.push_back(&meshes.at(shape).at("primitives").at(index));
            }
        }
    }

    std::vector<const Primitive*> asRead;
    std::vector<const Json*> entries;
};

/// Those that have triangles, and points and lines that the source has. `targets` gets the most morph targets of any.
Json makePrimitives(const WriteContext& context, const SourcePrimitives& source, std::size_t shape,
                    std::size_t& targets)
{
    Json made = Json::array();
    for (std::size_t index = 0; index < context.model.shapes[shape].primitives.size(); ++index) {
        const Primitive& primitive = context.model.shapes[shape].primitives[index];
        const int number = context.edits.entryOfPrimitive(shape, index);
        Json entry = number < 0 ? Json::object() : *source.entries[number];
        if (!primitive.mesh.triangles.empty()) {
            for (const char* geometry : {"attributes", "indices", "targets"})
                entry.erase(geometry);
        } else if (!entry.contains("attributes")) {
            continue;
        }
        if (number < 0 || !context.edits.materials.refersAlike(primitive.material, source.asRead[number]->material))
            setIndexOrNone(entry, "material", primitive.material);
        targets = std::max(targets, primitive.mesh.triangles.empty() ? entry.value("targets", Json()).size()
                                                                     : primitive.mesh.morphTargets.size());
        made.push_back(std::move(entry));
    }
    return made;
}

/// Whether a node can place, skin and morph it as it could before.
bool deformsAsBefore(const Shape& shape, const Shape* before)
{
    const auto areAlike = [](const Primitive& a, const Primitive& b) {
        return isSkinned(a) == isSkinned(b) && a.mesh.morphTargets.size() == b.mesh.morphTargets.size();
    };
    return before && std::ranges::equal(shape.primitives, before->primitives, areAlike);
}

void updateMorphTargetNames(Json& entry, const Shape& shape, const Shape* before)
{
    const std::vector<std::string> names = morphTargetNames(shape);
    if ((before && names == morphTargetNames(*before)) || (entry.contains("extras") && !entry["extras"].is_object()))
        return;
    if (!std::ranges::all_of(names, &std::string::empty))
        entry["extras"]["targetNames"] = names;
    else if (entry.contains("extras"))
        entry["extras"].erase("targetNames");
}

/// How many sets of texture coordinates the textures in a material, or in a part of one, need.
std::size_t texCoordSetsOf(const Json& owner)
{
    constexpr std::size_t mostSets = 32;
    std::size_t sets = 0;
    for (const auto& [key, value] : owner.items()) {
        if (!value.is_object() || key == "extras")
            continue;
        const bool isTexture = key.ends_with("Texture");
        const Json set = isTexture || key == "KHR_texture_transform" ? value.value("texCoord", Json(0U)) : Json();
        sets = std::max({sets, texCoordSetsOf(value),
                         set.is_number_integer() && set >= 0 ? std::min(set.get<std::size_t>(), mostSets) + 1 : 0});
    }
    return sets;
}

std::size_t addZeros(Draft& draft, std::size_t vertices, std::size_t components)
{
    return draft.addAccessor(ViewData::owning(std::string(vertices * components * sizeof(float), '\0')), VertexData,
                             Float, components, vertices);
}

/// A primitive must have every set of coordinates that its material's textures use.
void addMissingTexCoords(WriteContext& context, Json& primitive, std::size_t vertices)
{
    if (!primitive.contains("material"))
        return;
    const Json& material = context.draft.tree["materials"][primitive["material"].get<std::size_t>()];
    for (std::size_t set = 0, sets = texCoordSetsOf(material); set < sets; ++set) {
        const std::string name = fmt::format("TEXCOORD_{}", set);
        if (primitive["attributes"].contains(name))
            continue;
        primitive["attributes"][name] = addZeros(context.draft, vertices, 2);
        context.output.warn(fmt::format("a mesh lacks the {} that the textures of '{}' need, so it gets zeros.", name,
                                        material.value("name", "")));
    }
}

/// Cuts the morph weights of a mesh or a node to the number of targets, or fills them up with 0.
void fitWeights(Json& owner, std::size_t targets)
{
    if (targets == 0)
        owner.erase("weights");
    else if (owner.contains("weights") && owner["weights"].is_array())
        owner["weights"].get_ref<Json::array_t&>().resize(targets, 0);
}

/// The primitives of a mesh must have equally many morph targets, and none may be empty.
void addStillTargets(Draft& draft, Json& primitive, std::size_t vertices, std::size_t targets)
{
    std::optional<std::size_t> zeros;
    for (std::size_t target = 0; target < targets; ++target) {
        Json& deltas = primitive["targets"][target];
        if (!deltas.empty())
            continue;
        if (!zeros) {
            zeros = addZeros(draft, vertices, 3);
            draft.addBounds(*zeros, std::array<float, 3>{}, 3);
        }
        deltas = {{attribute::position, *zeros}};
    }
}

/// Those are the primitives that still have the source's geometry.
void padPointsAndLines(Draft& draft, int mesh, std::size_t targets)
{
    for (Json& primitive : draft.tree["meshes"][mesh]["primitives"]) {
        if (!primitive.contains("attributes") || primitive["attributes"].empty())
            continue;
        const Json& accessor = draft.tree["accessors"][primitive["attributes"].front().get<std::size_t>()];
        addStillTargets(draft, primitive, accessor.value("count", std::size_t{0}), targets);
    }
}

bool hasJoints(const Json& primitive)
{
    return primitive.at("attributes").contains("JOINTS_0");
}

void fitSkin(WriteContext& context, Json& node, const Json& mesh)
{
    if (std::ranges::none_of(mesh.at("primitives"), hasJoints))
        node.erase("skin");
    else if (node.contains("skin") && !std::ranges::all_of(mesh.at("primitives"), hasJoints))
        context.output.warn(fmt::format("glTF cannot hold primitives with and without influences in one skinned mesh, "
                                        "as '{}' has. Give those without a shape of their own.",
                                        mesh.value("name", "")));
}

} // namespace

void arrangeMeshes(WriteContext& context)
{
    const Edits& edits = context.edits;
    const Json old = std::move(context.draft.tree["meshes"]);
    const SourcePrimitives source(edits.original, old);
    Json meshes = Json::array();
    for (std::size_t index = 0; index < context.model.shapes.size(); ++index) {
        const Shape& shape = context.model.shapes[index];
        const Shape* before = asRead(edits.original.shapes, edits.shapes, index);
        Json entry = before ? old[edits.shapes.entryOf[index]] : Json::object();
        std::size_t targets = 0;
        entry["primitives"] = makePrimitives(context, source, index, targets);
        context.isReshaped |= !deformsAsBefore(shape, before) || entry["primitives"].size() < shape.primitives.size();
        context.meshOf.push_back(entry["primitives"].empty() ? -1 : int(meshes.size()));
        if (entry["primitives"].empty())
            continue;
        updateName(entry, shape, before);
        updateMorphTargetNames(entry, shape, before);
        context.morphTargetCounts.push_back(targets);
        meshes.push_back(std::move(entry));
    }
    context.isReshaped |= !edits.shapes.isIdentity();
    context.draft.tree["meshes"] = std::move(meshes);
}

std::vector<std::pair<const Primitive*, Json*>> surfacesOf(WriteContext& context, std::size_t shape)
{
    std::vector<std::pair<const Primitive*, Json*>> surfaces;
    if (context.meshOf[shape] < 0)
        return surfaces;
    // The entries that wait for geometry are those without any, and are in the order of their meshes.
    auto entry = context.draft.tree["meshes"][context.meshOf[shape]]["primitives"].begin();
    for (const Primitive& primitive : context.model.shapes[shape].primitives) {
        if (primitive.mesh.triangles.empty())
            continue;
        while (entry->contains("attributes"))
            ++entry;
        surfaces.emplace_back(&primitive, &*entry++);
    }
    return surfaces;
}

void writeGeometry(WriteContext& context)
{
    for (std::size_t shape = 0; shape < context.model.shapes.size(); ++shape) {
        const int mesh = context.meshOf[shape];
        if (mesh < 0)
            continue;
        if (context.isReshaped)
            padPointsAndLines(context.draft, mesh, context.morphTargetCounts[mesh]);
        for (const auto& [primitive, entry] : surfacesOf(context, shape)) {
            setGeometry(context.draft, *entry, primitive->mesh, context.source.hasSparseTargets, context.output);
            addMissingTexCoords(context, *entry, primitive->mesh.positions.size());
            if (context.isReshaped)
                addStillTargets(context.draft, *entry, primitive->mesh.positions.size(),
                                context.morphTargetCounts[mesh]);
        }
    }
}

void fitNodesToMeshes(WriteContext& context)
{
    Json& meshes = context.draft.tree["meshes"];
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh)
        fitWeights(meshes[mesh], context.morphTargetCounts[mesh]);
    for (Json& node : context.draft.tree["nodes"]) {
        if (node.contains("mesh")) {
            const std::size_t mesh = node["mesh"];
            fitWeights(node, context.morphTargetCounts[mesh]);
            fitSkin(context, node, meshes[mesh]);
        } else {
            node.erase("skin");
            node.erase("weights");
            eraseExtension(node, instancingExtension);
        }
    }
}

} // namespace tessera::gltf
