#include "base/text.h"
#include "formats/gltf/compression.h"
#include "formats/gltf/material_names.h"
#include "formats/gltf/read_context.h"
#include "formats/gltf/references.h"
#include "images/images.h"

#include <algorithm>
#include <set>

namespace tessera::gltf {
namespace {

using Indices = std::set<std::size_t>;

constexpr const char* pointsAndLines = "points and lines";

/// Who uses which accessors.
struct Uses {
    explicit Uses(const JsonCursor& root) : m_accessors(root["accessors"])
    {
        for (const JsonCursor& mesh : root["meshes"].items()) {
            for (const JsonCursor& primitive : mesh["primitives"].items()) {
                Indices& user = isSurface(primitive) ? triangles : others;
                add(user, primitive["indices"]);
                addMembers(user, primitive["attributes"]);
                for (const JsonCursor& target : primitive["targets"].items()) {
                    addMembers(user, target);
                    addMembers(targets, target);
                }
            }
        }
        for (const JsonCursor& node : root["nodes"].items())
            addMembers(others, node["extensions"][instancingExtension]["attributes"]);
        for (const JsonCursor& skin : root["skins"].items())
            rig.push_back(skin["inverseBindMatrices"]);
        for (const JsonCursor& animation : root["animations"].items()) {
            for (const JsonCursor& sampler : animation["samplers"].items())
                rig.insert(rig.end(), {sampler["input"], sampler["output"]});
        }
        for (const JsonCursor& reference : rig)
            add(others, reference);
    }

    Indices triangles;
    Indices others;
    Indices targets;
    std::vector<JsonCursor> rig;

private:
    void add(Indices& user, const JsonCursor& reference)
    {
        if (reference)
            user.insert(reference.index(m_accessors));
    }
    void addMembers(Indices& user, const JsonCursor& object)
    {
        for (const std::string& name : object.keys())
            add(user, object[name.c_str()]);
    }

    JsonCursor m_accessors;
};

void addViewsOf(const JsonCursor& root, std::size_t index, Indices& views)
{
    const JsonCursor accessor = root["accessors"].at(index);
    for (const JsonCursor& owner : {accessor, accessor["sparse"]["indices"], accessor["sparse"]["values"]}) {
        if (owner["bufferView"])
            views.insert(owner["bufferView"].index(root["bufferViews"]));
    }
}

/// Keys and bind matrices may not lie in views made for vertices, though old exporters put them there.
Indices findMisplaced(const JsonCursor& root, const Uses& uses)
{
    Indices misplaced;
    for (const JsonCursor& reference : uses.rig) {
        const JsonCursor index = reference ? root["accessors"].at(reference.count())["bufferView"] : reference;
        const JsonCursor view = index ? root["bufferViews"].at(index.index(root["bufferViews"])) : index;
        if (view["byteStride"] || view["target"])
            misplaced.insert(reference.count());
    }
    return misplaced;
}

/// Takes an extension off the file's lists of those that it uses and requires.
void undeclare(Json& tree, const std::string& extension)
{
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
        if (!tree.contains(key))
            continue;
        std::erase(tree[key].get_ref<Json::array_t&>(), extension);
        if (tree[key].empty())
            tree.erase(key);
    }
}

/// Whether an extension of a primitive refers to its vertices or triangles by number.
bool indexesGeometry(const std::string& name, const JsonCursor& extension)
{
    constexpr std::string_view known[] = {"CESIUM_primitive_outline",           "EXT_mesh_manifold",
                                          "EXT_mesh_primitive_edge_visibility", "FB_ngon_encoding",
                                          "NV_displacement_micromap",           "NV_opacity_micromap"};
    const auto isVertexNumber = [](const JsonCursor& ids) { return !ids["attribute"] && !ids["texture"]; };
    return std::ranges::count(known, name) > 0 ||
           (name == "EXT_mesh_features" && std::ranges::any_of(extension["featureIds"].items(), isVertexNumber));
}

/// Removes the extensions that would still describe the coarse mesh. Returns the views that held compressed copies.
Indices dropStaleExtensions(ReadContext& context, Json& tree)
{
    const JsonCursor& root = context.root;
    Indices views;
    std::set<std::string> dropped;
    std::set<std::string> kept;
    for (std::size_t mesh = 0; mesh < root["meshes"].size(); ++mesh) {
        const JsonCursor primitives = root["meshes"].at(mesh)["primitives"];
        for (std::size_t index = 0; index < primitives.size(); ++index) {
            const JsonCursor extensions = primitives.at(index)["extensions"];
            for (const std::string& name : extensions.keys()) {
                const bool isStale = name == dracoExtension || (isSurface(primitives.at(index)) &&
                                                                indexesGeometry(name, extensions[name.c_str()]));
                (isStale ? dropped : kept).insert(name);
                if (name == dracoExtension)
                    views.insert(extensions[dracoExtension]["bufferView"].index(root["bufferViews"]));
                if (isStale)
                    eraseExtension(tree["meshes"][mesh]["primitives"][index], name.c_str());
            }
        }
    }
    for (const JsonCursor& used : root["extensionsUsed"].items()) {
        if (isCompression(used.text()))
            dropped.insert(used.text());
    }
    for (const std::string& name : dropped) {
        for (const char* array : {"bufferViews", "buffers"}) {
            for (std::size_t owner = 0; tree.contains(array) && owner < tree[array].size(); ++owner)
                eraseExtension(tree[array][owner], name.c_str());
        }
        if (!kept.contains(name))
            undeclare(tree, name);
        if (isCompression(name))
            context.input.advise(fmt::format("it uses {}; whatever is written is uncompressed.", name));
        else
            context.input.warn(fmt::format("{} is left out, as it refers to vertices by their old numbers.", name));
    }
    return views;
}

/// If not, an accessor or a view that looks unused may be an extension's.
bool areAllReferencesKnown(const Json& tree)
{
    return std::ranges::all_of(tree.value("extensionsUsed", Json::array()),
                               [](const std::string& name) { return hasKnownReferences(name); });
}

void stripSurfaces(const JsonCursor& root, Json& tree)
{
    for (std::size_t mesh = 0; mesh < root["meshes"].size(); ++mesh) {
        const JsonCursor primitives = root["meshes"].at(mesh)["primitives"];
        for (std::size_t index = 0; index < primitives.size(); ++index) {
            if (!isSurface(primitives.at(index)))
                continue;
            for (const char* geometry : {"attributes", "indices", "targets"})
                tree["meshes"][mesh]["primitives"][index].erase(geometry);
        }
    }
}

bool holdsKey(const Json& value, const char* key)
{
    return value.contains(key) || (value.is_structured() &&
                                   std::ranges::any_of(value, [&](const Json& inner) { return holdsKey(inner, key); }));
}

void noteBeyondModel(ReadContext& context)
{
    const JsonCursor& root = context.root;
    const auto note = [&](bool present, const std::string& what) {
        if (present && std::ranges::count(context.source.beyondModel, what) == 0)
            context.source.beyondModel.push_back(what);
    };
    for (const JsonCursor& mesh : root["meshes"].items())
        note(!std::ranges::all_of(mesh["primitives"].items(), isSurface), pointsAndLines);
    std::set<std::string> properties;
    for (const JsonCursor& material : root["materials"].items()) {
        for (const JsonCursor& owner : {material, material["pbrMetallicRoughness"]})
            std::ranges::copy(owner.keys(), std::inserter(properties, properties.end()));
        std::vector<std::string>& beyond = context.source.beyondMaterials.emplace_back();
        for (const std::string& extension : material["extensions"].keys()) {
            if (std::ranges::count(extensionsInMaterial, extension) == 0)
                beyond.push_back(extension);
        }
        if (root["extensions"]["VRM"])
            beyond.emplace_back("VRM's toon shading");
    }
    for (const char* kept :
         {"name", "pbrMetallicRoughness", "baseColorFactor", "baseColorTexture", "metallicFactor", "roughnessFactor",
          "emissiveFactor", "doubleSided", "alphaMode", "alphaCutoff", "extras", "extensions"})
        properties.erase(kept);
    for (const MapPlace& place : mapPlaces)
        properties.erase(place.key);
    note(!properties.empty(), fmt::format("the materials' {}", listNames({properties.begin(), properties.end()})));
    note(root["cameras"].size() > 0, "cameras");
    note(bool(root["asset"]["copyright"]), "the copyright notice");
    note(holdsKey(context.container.tree, "extras"), "extras");
    for (const std::string& extension : context.source.draft.tree.value("extensionsUsed", std::vector<std::string>()))
        note(extension != instancingExtension, fmt::format("the extension {}", extension));
}

} // namespace

void keepSource(ReadContext& context)
{
    const JsonCursor& root = context.root;
    Draft& draft = context.source.draft;
    draft.tree = context.container.tree;
    for (const std::string_view view : context.container.views)
        draft.views.push_back(ViewData::borrowing(view));
    if (root["buffers"].size() > 0) {
        // All data goes into one buffer.
        draft.tree["buffers"] = Json::array({draft.tree["buffers"][0]});
        draft.tree["buffers"][0].erase("uri");
    }

    const Uses uses(root);
    context.source.hasSparseTargets = std::ranges::any_of(
        uses.targets, [&](std::size_t index) { return bool(root["accessors"].at(index)["sparse"]); });
    const Indices misplaced = findMisplaced(root, uses);
    Indices freed = dropStaleExtensions(context, draft.tree);
    const bool dropsUnused = areAllReferencesKnown(draft.tree);
    for (std::size_t view = 0; dropsUnused && view < draft.views.size(); ++view)
        freed.insert(view);
    stripSurfaces(root, draft.tree);
    Indices needed;
    for (std::size_t index = 0; index < root["accessors"].size(); ++index) {
        const bool discarded = (dropsUnused || uses.triangles.contains(index)) && !uses.others.contains(index);
        addViewsOf(root, index, discarded || misplaced.contains(index) ? freed : needed);
        if (discarded)
            draft.discardedAccessors.push_back(index);
    }
    for (const JsonCursor& image : root["images"].items())
        needed.insert(image["bufferView"].countOr(SIZE_MAX));
    std::ranges::set_difference(freed, needed, std::back_inserter(draft.discardedViews));

    for (const std::size_t index : misplaced) {
        const Json number = index;
        Json& accessor = draft.tree["accessors"][index];
        accessor["bufferView"] = draft.addView(
            ViewData::owning(std::string(context.accessors.get({context.input, &number, "accessors"}, 1, 16).bytes)));
        accessor.erase("byteOffset");
        accessor.erase("sparse");
    }
    for (std::size_t index = 0; index < root["images"].size(); ++index) {
        const std::string_view bytes = context.source.images[index];
        if (Json& image = draft.tree["images"][index]; !bytes.empty() && image.erase("uri") > 0)
            image.update({{"bufferView", draft.addView(ViewData::borrowing(bytes))},
                          {"mimeType", imageTypeBySignature(bytes).mimeType}});
    }
    noteBeyondModel(context);
    context.source.mayHoldLengths = draft.tree.contains("extensionsUsed") || root["cameras"].size() > 0 ||
                                    std::ranges::count(context.source.beyondModel, pointsAndLines) > 0;
}

} // namespace tessera::gltf
