#include "formats/gltf/levels.h"

#include "model/levels.h"

#include <map>

namespace tessera::gltf {
namespace {

constexpr const char* lodExtension = "MSFT_lod";
/// For the finest and then each level, the least share of the screen's area at which it is drawn.
constexpr const char* coverageKey = "MSFT_screencoverage";
/// NodeLod::pixels, on a level in either layout.
constexpr const char* pixelsKey = "lod_pixels";
constexpr double pixelsOfScreen = 1920 * 1080;

std::size_t rootOf(std::span<const Node> nodes, std::size_t node)
{
    while (nodes[node].parent >= 0)
        node = std::size_t(nodes[node].parent);
    return node;
}

void makeLevel(Model& model, std::size_t node, const NodeLod& lod)
{
    Node& level = model.nodes[node];
    level.lod = lod;
    level.parent = model.nodes[lod.finest].parent;
    level.visible = false;
}

void readExtension(ReadContext& context)
{
    const JsonCursor entries = context.root["nodes"];
    std::vector<Node>& nodes = context.model.nodes;
    for (std::size_t finest = 0; finest < nodes.size(); ++finest) {
        const JsonCursor ids = entries.at(finest)["extensions"][lodExtension]["ids"];
        const Json extras = entries.at(finest).value().value("extras", Json());
        const Json coverage = extras.is_object() ? extras.value(coverageKey, Json()) : Json();
        for (std::size_t index = 0; index < ids.size() && !nodes[finest].lod; ++index) {
            // One that is placed in its own right, or has levels of its own, stays as it is.
            const std::size_t node = ids.at(index).countOr(SIZE_MAX);
            if (node >= nodes.size() || nodes[node].parent >= 0 || nodes[node].lod ||
                entries.at(node)["extensions"][lodExtension] || node == rootOf(nodes, finest))
                continue;
            const bool isGiven =
                coverage.is_array() && index < coverage.size() && coverage[index].is_number() && coverage[index] > 0;
            makeLevel(context.model, node,
                      {int(finest), int(index) + 1,
                       isGiven ? std::sqrt(std::min(coverage[index].get<double>(), 1e6) * pixelsOfScreen) : 0});
        }
    }
}

void readSiblings(Model& model)
{
    std::map<std::pair<int, std::string>, int> finest;
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        const Node& own = model.nodes[node];
        if (const auto [stem, level] = splitLevelName(own.name); level == 0 && own.shape >= 0 && !own.lod)
            finest.emplace(std::pair(own.parent, stem), int(node));
    }
    std::vector<bool> hasLevels(model.nodes.size());
    for (const Node& node : model.nodes) {
        if (node.lod)
            hasLevels[node.lod->finest] = true;
    }
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        const Node& own = model.nodes[node];
        const auto [stem, level] = splitLevelName(own.name);
        if (const auto found = finest.find({own.parent, stem});
            level > 0 && found != finest.end() && own.shape >= 0 && !own.lod && !hasLevels[node])
            makeLevel(model, node, {found->second, level, 0, LodLayout::Nodes});
    }
}

void detach(Json& tree, const std::set<std::size_t>& nodes)
{
    const auto eraseFrom = [&](Json& owner, const char* key) {
        const auto isLevel = [&](const Json& listed) {
            return listed.is_number_integer() && nodes.contains(listed.get<std::size_t>());
        };
        if (owner.contains(key) && owner[key].is_array() &&
            std::erase_if(owner[key].get_ref<Json::array_t&>(), isLevel) > 0 && owner[key].empty())
            owner.erase(key);
    };
    for (Json& node : tree["nodes"])
        eraseFrom(node, "children");
    for (Json& scene : tree["scenes"])
        eraseFrom(scene, "nodes");
}

void setExtra(Json& entry, const char* key, Json value)
{
    if (!entry.contains("extras") || entry["extras"].is_object())
        entry["extras"][key] = std::move(value);
}

void writeExtension(WriteContext& context, int finest, const std::map<int, std::size_t>& levels)
{
    Json ids = Json::array();
    Json coverage = Json::array();
    double most = 1;
    for (const auto& [level, node] : levels) {
        ids.push_back(node);
        const double pixels = context.model.nodes[node].lod->pixels;
        coverage.push_back(most = std::min(most, pixels * pixels / pixelsOfScreen));
    }
    coverage.push_back(0);
    Json& entry = context.draft.tree["nodes"][finest];
    entry["extensions"][lodExtension]["ids"] = std::move(ids);
    setExtra(entry, coverageKey, std::move(coverage));
    declare(context.draft.tree["extensionsUsed"], lodExtension);
}

} // namespace

void readLevels(ReadContext& context)
{
    readExtension(context);
    readSiblings(context.model);
    for (std::size_t node = 0; node < context.model.nodes.size(); ++node) {
        const Json extras =
            context.model.nodes[node].lod ? context.root["nodes"].at(node).value().value("extras", Json()) : Json();
        if (extras.is_object() && extras.value(pixelsKey, Json()).is_number())
            context.model.nodes[node].lod->pixels = extras[pixelsKey];
    }
}

void writeLevels(WriteContext& context)
{
    const Edits& edits = context.edits;
    Json& tree = context.draft.tree;
    std::set<int> changed;
    for (std::size_t entry = 0; entry < edits.original.nodes.size(); ++entry) {
        const std::optional<NodeLod>& was = edits.original.nodes[entry].lod;
        if (const int node = edits.nodes.itemOf[entry]; was && (node < 0 || !context.model.nodes[node].lod))
            changed.insert(edits.nodes.itemOf[was->finest]);
    }
    changed.erase(-1);
    std::map<int, std::map<int, std::size_t>> byExtension;
    std::set<std::size_t> outside;
    for (std::size_t node = 0; node < context.model.nodes.size(); ++node) {
        const std::optional<NodeLod>& lod = context.model.nodes[node].lod;
        if (!lod)
            continue;
        if (const Node* before = asRead(edits.original.nodes, edits.nodes, node); !before || before->lod != lod) {
            changed.insert(lod->finest);
            setExtra(tree["nodes"][node], pixelsKey, lod->pixels);
        }
        if (lod->layout != LodLayout::Nodes) {
            byExtension[lod->finest][lod->level] = node;
            outside.insert(node);
        }
    }
    for (const int finest : changed) {
        eraseExtension(tree["nodes"][finest], lodExtension);
        if (byExtension.contains(finest))
            writeExtension(context, finest, byExtension[finest]);
    }
    if (!outside.empty())
        detach(tree, outside);
}

} // namespace tessera::gltf
