#include "formats/gltf/references.h"
#include "formats/gltf/writing/write_context.h"

#include <algorithm>

namespace tessera::gltf {
namespace {

using Entries = std::set<std::size_t>;

const GltfSource& emptySource()
{
    static const GltfSource source = [] {
        GltfSource made;
        made.draft.tree["asset"] = {{"version", "2.0"}, {"generator", "Tessera"}};
        return made;
    }();
    return source;
}

/// Puts an array of the tree in the model's order, with an empty entry for each new item.
void arrange(Json& tree, const char* array, const Matching& matching)
{
    if (matching.isIdentity())
        return;
    Json arranged = Json::array();
    for (const int entry : matching.entryOf)
        arranged.push_back(entry < 0 ? Json::object() : tree[array][entry]);
    tree[array] = std::move(arranged);
}

bool movesEntries(std::span<const int> numbers)
{
    for (std::size_t entry = 0; entry < numbers.size(); ++entry) {
        if (numbers[entry] != int(entry))
            return true;
    }
    return false;
}

/// Follows entries to their new places, and says so where an extension's references cannot be followed.
void renumber(WriteContext& context, const char* array, std::span<const int> numbers)
{
    if (!movesEntries(numbers))
        return;
    Json& tree = context.draft.tree;
    renumberReferences(tree, array, numbers);
    for (const Json& extension : tree.value("extensionsUsed", Json::array())) {
        if (const std::string name = extension; !hasKnownReferences(name, array))
            context.output.warn(fmt::format(
                "the {} have new numbers, and the extension {} may still refer to them by the old ones.", array, name));
    }
}

/// VRM 0 has a list of its own, with an entry for each material in turn.
void arrangeVrmMaterials(WriteContext& context)
{
    const Json::json_pointer place("/extensions/VRM/materialProperties");
    Json& tree = context.draft.tree;
    if (context.edits.materials.isIdentity() || !tree.contains(place) || !tree[place].is_array())
        return;
    Json arranged = Json::array();
    for (const int entry : context.edits.materials.entryOf) {
        Json plain = {{"name", context.model.materials[arranged.size()].name},
                      {"shader", "VRM_USE_GLTFSHADER"},
                      {"renderQueue", -1}};
        for (const char* list : {"floatProperties", "vectorProperties", "textureProperties", "keywordMap", "tagMap"})
            plain[list] = Json::object();
        arranged.push_back(std::size_t(entry) < tree[place].size() ? tree[place][entry] : plain);
    }
    tree[place] = std::move(arranged);
}

void arrangeAsModel(WriteContext& context)
{
    const Edits& edits = context.edits;
    Json& tree = context.draft.tree;
    arrange(tree, "nodes", edits.nodes);
    arrange(tree, "skins", edits.skins);
    arrange(tree, "materials", edits.materials);
    arrangeVrmMaterials(context);
    arrange(tree, "animations", edits.clips);
    renumber(context, "nodes", edits.nodes.itemOf);
    renumber(context, "skins", edits.skins.itemOf);
    renumber(context, "materials", edits.materials.itemOf);

    arrangeMeshes(context);
    std::vector<int> meshNumbers;
    meshNumbers.reserve(edits.shapes.itemOf.size());
    for (const int shape : edits.shapes.itemOf)
        meshNumbers.push_back(shape < 0 ? -1 : context.meshOf[shape]);
    renumber(context, "meshes", meshNumbers);
}

Entries without(const Entries& all, const Entries& some)
{
    Entries rest;
    std::ranges::set_difference(all, some, std::inserter(rest, rest.end()));
    return rest;
}

Entries usedViews(Draft& draft)
{
    Entries views;
    const auto add = [&](const Json& owner) {
        if (owner.contains("bufferView") && owner["bufferView"].is_number())
            views.insert(owner["bufferView"].get<std::size_t>());
    };
    const Entries discarded(draft.discardedAccessors.begin(), draft.discardedAccessors.end());
    for (std::size_t index = 0; index < draft.tree["accessors"].size(); ++index) {
        const Json& accessor = draft.tree["accessors"][index];
        if (discarded.contains(index))
            continue;
        add(accessor);
        for (const Json& part : accessor.value("sparse", Json::object()))
            add(part);
    }
    for (const Json& image : draft.tree["images"])
        add(image);
    return views;
}

/// Each image that was a file, and still has its bytes, becomes one again. Its view is then unused.
void writeImageFiles(WriteContext& context)
{
    std::map<std::pair<std::filesystem::path, std::string_view>, std::string> uris;
    for (Json& image : context.draft.tree["images"]) {
        if (image.contains("uri"))
            continue;
        const std::string_view bytes = context.draft.views[image["bufferView"].get<std::size_t>()].ready;
        const auto file = context.source.imageFiles.find(bytes.data());
        if (file == context.source.imageFiles.end())
            continue;
        const auto& [relative, place] = file->second;
        Output& output = context.output;
        std::string& uri = uris[{place, bytes}];
        if (uri.empty()) {
            const bool stays = output.isOverItself() && hasBytes(output.path().parent_path() / relative, bytes);
            uri = uriOf(stays ? relative : output.shareBelow(place, bytes));
        }
        image["uri"] = uri;
        image.erase("bufferView");
    }
}

/// Notes what the source uses, so that what the edits leave unused can be left out. What it had unused stays, since an
/// extension may need that.
class OrphanRemover {
public:
    explicit OrphanRemover(WriteContext& context)
        : m_context(context), m_textures(referencedEntries(context.draft.tree, "textures")),
          m_samplers(referencedEntries(context.draft.tree, "samplers")),
          m_images(referencedEntries(context.draft.tree, "images")),
          m_accessors(referencedEntries(context.draft.tree, "accessors")), m_views(usedViews(context.draft))
    {
    }

    void run(ImageFiles files)
    {
        Draft& draft = m_context.draft;
        removeUnused("textures", m_textures);
        removeUnused("samplers", m_samplers);
        for (const std::size_t image : m_context.bakedImages) {
            m_images.insert(image);
            m_views.insert(draft.tree["images"][image]["bufferView"].get<std::size_t>());
        }
        removeUnused("images", m_images);
        if (files == ImageFiles::KeepApart)
            writeImageFiles(m_context);
        discard(draft.discardedAccessors, without(m_accessors, referencedEntries(draft.tree, "accessors")),
                draft.tree["accessors"].size());
        discard(draft.discardedViews, without(m_views, usedViews(draft)), draft.views.size());
    }

private:
    void removeUnused(const char* array, const Entries& candidates)
    {
        Json& tree = m_context.draft.tree;
        const Entries unused = without(candidates, referencedEntries(tree, array));
        if (unused.empty() || !tree[array].is_array())
            return;
        Json kept = Json::array();
        std::vector<int> numbers;
        for (Json& entry : tree[array]) {
            numbers.push_back(unused.contains(numbers.size()) ? -1 : int(kept.size()));
            if (numbers.back() >= 0)
                kept.push_back(std::move(entry));
        }
        tree[array] = std::move(kept);
        renumber(m_context, array, numbers);
    }

    static void discard(std::deque<std::size_t>& discarded, const Entries& unused, std::size_t count)
    {
        Entries all(discarded.begin(), discarded.end());
        all.insert(unused.begin(), unused.lower_bound(count));
        discarded.assign(all.begin(), all.end());
    }

    WriteContext& m_context;
    Entries m_textures;
    Entries m_samplers;
    Entries m_images;
    Entries m_accessors;
    Entries m_views;
};

/// glTF allows none, and looking an array up makes a null.
void eraseEmptyArrays(Draft& draft, const Json& source)
{
    if (draft.views.empty() && !source.value("bufferViews", Json()).empty())
        draft.tree.erase("buffers");
    for (auto member = draft.tree.begin(); member != draft.tree.end();) {
        const bool isEmpty = member->is_null() || (member->is_array() && member->empty());
        const bool wasSo = source.contains(member.key()) && source[member.key()] == *member;
        member = isEmpty && !wasSo ? draft.tree.erase(member) : std::next(member);
    }
}

} // namespace

Draft draftFromModel(const Model& model, ImageFiles files, Output& output)
{
    const auto* read = sourceAs<GltfSource>(model);
    const GltfSource& source = read ? *read : emptySource();
    const Edits edits(model, &source);
    Draft draft = source.draft;
    WriteContext context{model, source, edits, draft, output};

    OrphanRemover orphans(context);
    arrangeAsModel(context);
    writeMaterials(context);
    writeNodes(context);
    writeClips(context);
    // Before the geometry, which takes the places that this frees.
    orphans.run(files);
    writeGeometry(context);
    if (context.isReshaped)
        fitNodesToMeshes(context);
    draft.closeGaps();
    eraseEmptyArrays(draft, source.draft.tree);
    return draft;
}

} // namespace tessera::gltf
