#include "base/text.h"
#include "formats/gltf/read_context.h"
#include "formats/images.h"

#include <algorithm>
#include <set>

namespace tessera::gltf {
namespace {

using Indices = std::set<std::size_t>;

/// Who uses which accessors.
struct Uses {
    explicit Uses(const JsonCursor& root) : m_accessors(root["accessors"])
    {
        for (const JsonCursor& mesh : root["meshes"].items()) {
            for (const JsonCursor& primitive : mesh["primitives"].items()) {
                Indices& user = isSurface(primitive) ? triangles : others;
                add(user, primitive["indices"]);
                addMembers(user, primitive["attributes"]);
                for (const JsonCursor& target : primitive["targets"].items())
                    addMembers(user, target);
            }
        }
        for (const JsonCursor& node : root["nodes"].items())
            addMembers(others, node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]);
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

/// An optional compressed copy would still hold the coarse mesh. Returns the views that held it.
Indices dropCompression(ReadContext& context, Json& tree)
{
    Indices views;
    constexpr const char* draco = "KHR_draco_mesh_compression";
    for (std::size_t mesh = 0; mesh < context.root["meshes"].size(); ++mesh) {
        const JsonCursor primitives = context.root["meshes"].at(mesh)["primitives"];
        for (std::size_t index = 0; index < primitives.size(); ++index) {
            const JsonCursor primitive = primitives.at(index);
            if (const JsonCursor copy = primitive["extensions"][draco]) {
                if (!context.root["accessors"].at(primitive["attributes"]["POSITION"].count())["bufferView"])
                    context.input.fail("meshes",
                                       fmt::format("Tessera cannot honour '{}'. Export the file without it.", draco));
                views.insert(copy["bufferView"].index(context.root["bufferViews"]));
                eraseExtension(tree["meshes"][mesh]["primitives"][index], draco);
            }
        }
    }
    const std::vector<JsonCursor> used = context.root["extensionsUsed"].items();
    for (std::size_t index = used.size(); index-- > 0;) {
        const std::string name = used[index].text();
        if (name != draco && !name.ends_with("_meshopt_compression"))
            continue;
        for (const char* array : {"bufferViews", "buffers"}) {
            for (std::size_t owner = 0; owner < context.root[array].size(); ++owner)
                eraseExtension(tree[array][owner], name.c_str());
        }
        tree["extensionsUsed"].erase(index);
        context.input.warn(fmt::format("its optional {} data is left out; the uncompressed data is used.", name));
    }
    if (tree.contains("extensionsUsed") && tree["extensionsUsed"].empty())
        tree.erase("extensionsUsed");
    return views;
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
        note(!std::ranges::all_of(mesh["primitives"].items(), isSurface), "points and lines");
    std::set<std::string> properties;
    for (const JsonCursor& material : root["materials"].items()) {
        for (const JsonCursor& owner : {material, material["pbrMetallicRoughness"]}) {
            for (const std::string& key : owner.keys())
                properties.insert(key);
        }
        if (material["pbrMetallicRoughness"]["metallicFactor"].numberOr(1) > 0)
            properties.insert("metalness");
    }
    for (const char* kept : {"name", "pbrMetallicRoughness", "baseColorFactor", "baseColorTexture", "metallicFactor",
                             "roughnessFactor", "extras", "extensions"})
        properties.erase(kept);
    note(!properties.empty(), fmt::format("the materials' {}", listNames({properties.begin(), properties.end()})));
    note(root["cameras"].size() > 0, "cameras");
    note(bool(root["asset"]["copyright"]), "the copyright notice");
    note(holdsKey(context.container.tree, "extras"), "extras");
    for (const JsonCursor& extension : root["extensionsUsed"].items())
        note(true, fmt::format("the extension {}", extension.text()));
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
    const Indices misplaced = findMisplaced(root, uses);
    Indices freed = dropCompression(context, draft.tree);
    stripSurfaces(root, draft.tree);
    Indices needed;
    for (std::size_t index = 0; index < root["accessors"].size(); ++index) {
        const bool discarded = uses.triangles.contains(index) && !uses.others.contains(index);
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
        accessor["bufferView"] =
            draft.addView(ViewData::owning(context.accessors.get({context.input, &number, "accessors"}, 1, 16).bytes));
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
}

} // namespace tessera::gltf
