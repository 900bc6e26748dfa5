#include <tessera/formats.h>

#include "base/text.h"
#include "formats/edits.h"
#include "formats/io/input.h"

#include <algorithm>

namespace tessera {
namespace {

/// A name goes before a number.
std::size_t findChoice(const BodyGroup& group, const std::string& wanted)
{
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < group.choices.size(); ++index) {
        if (lowerCase(group.choices[index].name) == lowerCase(wanted))
            return index;
        found = std::to_string(index) == wanted ? index : found;
    }
    if (!found)
        throw OptionError(fmt::format("The body group {} has no choice {}. Give {}, or a number from 0.", group.name,
                                      excerpt(wanted), listAlternatives(group.choices, &BodyGroup::Choice::name)));
    return *found;
}

} // namespace

std::vector<BodyGroup> bodyGroups(const Model& model)
{
    if (!model.source || model.source->bodyGroups.empty())
        return {};
    const Edits edits(model, model.source.get());
    std::vector<BodyGroup> groups = model.source->bodyGroups;
    for (BodyGroup& group : groups) {
        for (BodyGroup::Choice& choice : group.choices)
            choice.node = choice.node < 0 ? -1 : edits.nodes.itemOf[choice.node];
    }
    return groups;
}

std::vector<std::optional<std::size_t>> chooseBodies(std::span<const BodyGroup> groups,
                                                     std::span<const std::string> wanted)
{
    std::vector<std::optional<std::size_t>> chosen(groups.size());
    for (const std::string& pair : wanted) {
        if (groups.empty())
            throw OptionError("The model has no body groups to choose from.");
        const std::size_t equals = pair.find('=');
        const auto isNamed = [&](const BodyGroup& group) {
            return lowerCase(group.name) == lowerCase(pair.substr(0, equals));
        };
        const auto group = std::ranges::find_if(groups, isNamed);
        if (equals == pair.npos || group == groups.end())
            throw OptionError(fmt::format("{} is not GROUP=CHOICE for a body group of the model. Name {}.",
                                          excerpt(pair), listAlternatives(groups, &BodyGroup::name)));
        chosen[std::size_t(group - groups.begin())] = findChoice(*group, pair.substr(equals + 1));
    }
    return chosen;
}

} // namespace tessera
