#include "formats/fbx/document.h"

#include "base/parallel.h"

#include <unordered_map>

namespace tessera::fbx {
namespace {

RecordTree parse(const Input& input)
{
    const bool isBinary = input.bytes.starts_with(binarySignature);
    const std::string_view start = input.bytes.substr(0, 65536);
    if (!isBinary && start.find("FBXHeaderExtension") == start.npos && start.find("; FBX ") == start.npos)
        input.fail("", "this is no FBX file. Export it again.");
    RecordTree tree = isBinary                                         ? parseBinary(input)
                      : start.find("FBXHeaderExtension") == start.npos ? RecordTree()
                                                                       : parseText(input);
    if (tree.version < 7000)
        input.fail("",
                   "this is FBX 6 or older, which Tessera does not read. Export it as FBX 2011 or later, or as glTF.");
    return tree;
}

const Record& findProperty(const Record& owner, std::string_view name)
{
    const Record& list = owner["Properties70"];
    // Of two with one name, the later counts.
    const auto found = std::ranges::find(list.children.rbegin(), list.children.rend(), name,
                                         [](const Record& entry) { return entry.text(); });
    return found == list.children.rend() ? list[""] : *found;
}

/// A binary file has the name and then the class, and a text file has them the other way round.
std::string_view withoutClass(std::string_view name, bool isText)
{
    if (!isText)
        return name.substr(0, name.find(std::string_view("\0\1", 2)));
    const std::size_t colons = name.find("::");
    return colons == name.npos ? name : name.substr(colons + 2);
}

} // namespace

std::vector<const Object*> Object::sourcesOf(std::string_view kind, std::string_view subclass) const
{
    std::vector<const Object*> found;
    for (const Connection& source : sources) {
        if (source.property.empty() && source.object->is(kind, subclass))
            found.push_back(source.object);
    }
    return found;
}

const Record& Object::ownProperty(std::string_view property) const
{
    return findProperty(record, property);
}

const Record& Object::property(std::string_view property) const
{
    const Record& own = ownProperty(property);
    return own ? own : findProperty(defaults, property);
}

double Object::number(std::string_view property, double otherwise) const
{
    return vector(property, otherwise).x;
}

glm::dvec3 Object::vector(std::string_view property, double otherwise) const
{
    return valueOf(this->property(property), otherwise);
}

glm::dvec3 Object::valueOf(const Record& property, double otherwise) const
{
    const auto at = [&](std::size_t k) {
        const double number = property.value(firstOfProperty + k).real;
        if (!std::isfinite(number))
            fail(fmt::format("its property {} is not finite", excerpt(property.text())));
        return number;
    };
    const std::size_t count = std::max(property.values.size(), firstOfProperty) - firstOfProperty;
    return count >= 2 ? glm::dvec3(at(0), at(1), at(2)) : glm::dvec3(count > 0 ? at(0) : otherwise);
}

void Object::fail(std::string_view cause) const
{
    input.fail(excerpt(nameOrKind()), fmt::format("{}. Export the file again.", cause));
}

Document::Document(Input& file)
    : input(file), tree(parse(file)), settings{file, tree.root["GlobalSettings"], "GlobalSettings", tree.root[""]},
      m_arrays(file, tree)
{
    const Record& header = tree.root["FBXHeaderExtension"];
    isFromBlender =
        header["Creator"].text().starts_with("Blender") || tree.root["Creator"].text().starts_with("Blender");
    // FBX 8 has a coarser tick, which a file of either version may ask for or decline.
    const Record& definition = header["OtherFlags"]["TCDefinition"];
    if (definition && header["FBXHeaderVersion"].value().integer >= 1004 ? definition.value().integer != 127
                                                                         : tree.version >= 8000)
        ticksPerSecond = 141'120'000;
    readObjects();
}

void Document::readObjects()
{
    if (!tree.root["Objects"] || !tree.root["Connections"])
        input.fail("", "the file ends without its objects and their connections. Export or copy it again.");
    std::map<std::string_view, const Record*> defaults;
    for (const Record& type : tree.root["Definitions"].children)
        defaults.emplace(type.text(), &type["PropertyTemplate"]);
    std::unordered_map<std::int64_t, Object*> byId;
    for (const Record& record : tree.root["Objects"].children) {
        if (objects.size() % 4096 == 0)
            checkpoint(input.job, 0.2);
        const auto ofKind = defaults.find(record.name);
        Object& object = objects.emplace_back(Object{input, record, textOf(withoutClass(record.text(1), tree.isText)),
                                                     ofKind == defaults.end() ? record[""] : *ofKind->second});
        if (!byId.emplace(record.value().integer, &object).second)
            input.warn("some objects have the same id, so they may be connected wrongly.");
    }
    for (const Record& connection : tree.root["Connections"].children) {
        const auto source = byId.find(connection.value(1).integer);
        const auto target = byId.find(connection.value(2).integer);
        // Those that start at a property are of constraints and the like.
        if (source == byId.end() || target == byId.end() || !connection.text().starts_with('O'))
            continue;
        target->second->sources.push_back({source->second, connection.text(3)});
        source->second->targets.push_back({target->second, connection.text(3)});
    }
}

void Document::passLimit(std::string_view limit) const
{
    throw LimitError(
        fmt::format("{}: this passes the limit of {}. Export less at a time.", input.path.string(), limit));
}

void Document::countBytes(double bytes)
{
    if ((m_madeBytes += bytes) > 0x1p32)
        passLimit("4 GiB of skin weights, blend shapes and copies of meshes");
}

std::string Document::textOf(std::string_view stored) const
{
    constexpr std::pair<std::string_view, char> escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    std::string text;
    while (!stored.empty()) {
        const auto* escape =
            std::ranges::find_if(escapes, [&](const auto& entry) { return stored.starts_with(entry.first); });
        const bool isEscape = tree.isText && escape != std::end(escapes);
        text += isEscape ? escape->second : stored[0];
        stored.remove_prefix(isEscape ? escape->first.size() : 1);
    }
    return text;
}

} // namespace tessera::fbx
