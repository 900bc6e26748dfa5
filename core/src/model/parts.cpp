#include <tessera/inspect.h>

#include "base/text.h"
#include "model/hierarchy.h"
#include "model/validation.h"

#include <tessera/error.h>

#include <algorithm>
#include <map>

namespace tessera {
namespace {

struct NamedPart {
    Part part;
    /// Of its group, its nodes, its shape and its material. None is empty.
    std::vector<std::string> names;
};

std::vector<NamedPart> nameParts(const Model& model)
{
    std::vector<std::vector<std::string>> namesOfShapes(model.shapes.size());
    for (const Placement& placement : placements(model)) {
        if (placement.node >= 0 && placement.instance <= 0)
            namesOfShapes[placement.shape].push_back(model.nodes[placement.node].name);
    }
    std::vector<NamedPart> parts;
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) {
        std::vector<std::string>& ofShape = namesOfShapes[shape];
        ofShape.push_back(model.shapes[shape].name);
        std::erase(ofShape, "");
        for (std::size_t index = 0; index < model.shapes[shape].primitives.size(); ++index) {
            const Primitive& primitive = model.shapes[shape].primitives[index];
            if (primitive.mesh.triangles.empty())
                continue;
            const bool hasMaterial = std::size_t(primitive.material) < model.materials.size();
            const std::string material = hasMaterial ? model.materials[primitive.material].name : "";
            parts.push_back(
                {{shape, index, ofShape.empty() ? "" : ofShape[0], material, primitive.mesh.triangles.size()},
                 ofShape});
            if (!primitive.name.empty()) {
                parts.back().part.name = primitive.name;
                parts.back().names.insert(parts.back().names.begin(), primitive.name);
            }
            if (!material.empty())
                parts.back().names.push_back(material);
        }
    }
    return parts;
}

std::string numberPattern(std::size_t part)
{
    return "#" + std::to_string(part + 1);
}

/// Skips one character of UTF-8.
std::size_t nextCharacter(std::string_view text, std::size_t at)
{
    while (++at < text.size() && (text[at] & 0xc0) == 0x80) {
    }
    return at;
}

/// Only the last star is ever tried again, so the time is at most the product of the lengths.
bool matchesWildcards(std::string_view pattern, std::string_view name)
{
    std::size_t inPattern = 0;
    std::size_t inName = 0;
    std::size_t afterStar = 0;
    std::size_t starTakesUpTo = 0;
    while (inName < name.size()) {
        const bool remains = inPattern < pattern.size();
        if (remains && pattern[inPattern] == '*') {
            afterStar = ++inPattern;
            starTakesUpTo = inName;
        } else if (remains && (pattern[inPattern] == '?' || pattern[inPattern] == name[inName])) {
            inName = pattern[inPattern++] == '?' ? nextCharacter(name, inName) : inName + 1;
        } else if (afterStar > 0) {
            inPattern = afterStar;
            inName = starTakesUpTo = nextCharacter(name, starTakesUpTo);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', inPattern) == std::string_view::npos;
}

/// The parts that have each name, in lower case.
using PartsByName = std::map<std::string, std::vector<std::size_t>>;

PartsByName indexByName(std::span<const NamedPart> parts)
{
    PartsByName index;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (parts[part].names.empty())
            index[""].push_back(part);
        for (const std::string& name : parts[part].names) {
            std::vector<std::size_t>& owners = index[lowerCase(name)];
            if (owners.empty() || owners.back() != part)
                owners.push_back(part);
        }
    }
    return index;
}

std::vector<std::size_t> findMatches(const std::string& pattern, std::size_t parts, const PartsByName& index)
{
    for (std::size_t part = 0; pattern.starts_with('#') && part < parts; ++part) {
        if (pattern == numberPattern(part))
            return {part};
    }
    const std::string lower = lowerCase(pattern);
    std::vector<std::size_t> matches;
    for (const auto& [name, owners] : index) {
        if (matchesWildcards(lower, name))
            matches.insert(matches.end(), owners.begin(), owners.end());
    }
    return matches;
}

[[noreturn]] void refusePattern(const std::string& pattern, std::span<const NamedPart> parts)
{
    constexpr std::size_t mostListed = 200;
    std::vector<std::string> names;
    std::string list;
    for (const NamedPart& part : parts) {
        for (const std::string& name : part.names) {
            if (names.size() <= mostListed && std::ranges::count(names, name) == 0) {
                list += (names.empty() ? "" : ", ") + (names.size() < mostListed ? singleLine(name) : "and more");
                names.push_back(name);
            }
        }
    }
    throw OptionError(
        "No node, mesh or material matches '" + singleLine(pattern) + "'. " +
        (names.empty() ? "The model's parts have no names; #1 is the first." : "The names are: " + list + "."));
}

} // namespace

std::vector<Part> listParts(const Model& model)
{
    validate(model, Validation::Structure);
    const std::vector<NamedPart> named = nameParts(model);
    const PartsByName index = indexByName(named);
    const auto namesOnePart = [&](const std::string& name) {
        return index.at(lowerCase(name)).size() == 1 && name.find_first_of("*?#") == std::string::npos;
    };
    std::vector<Part> parts;
    for (const auto& [part, names] : named) {
        const auto own = std::ranges::find_if(names, namesOnePart);
        parts.push_back(part);
        parts.back().pattern = own == names.end() ? numberPattern(parts.size() - 1) : *own;
    }
    return parts;
}

std::vector<bool> chooseParts(const Model& model, std::span<const std::string> only,
                              std::span<const std::string> except)
{
    validate(model, Validation::Structure);
    const std::vector<NamedPart> parts = nameParts(model);
    const PartsByName index = indexByName(parts);
    std::vector<bool> chosen(parts.size(), only.empty());
    for (const auto& [patterns, choice] : {std::pair(only, true), std::pair(except, false)}) {
        for (const std::string& pattern : patterns) {
            const std::vector<std::size_t> matches = findMatches(pattern, parts.size(), index);
            if (matches.empty())
                refusePattern(pattern, parts);
            for (const std::size_t part : matches)
                chosen[part] = choice;
        }
    }
    return chosen;
}

} // namespace tessera
