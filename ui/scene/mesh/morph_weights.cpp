#include "scene/mesh/morph_weights.h"

#include "base/text.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera::ui {

std::string targetNamedIn(const LoadedModel& input, const std::string& given)
{
    // A name may have an equals sign of its own.
    return std::ranges::count(input.morphNames, given) > 0 ? given : given.substr(0, given.rfind('='));
}

MorphWeights parseMorphWeights(const LoadedModel& input, std::span<const std::string> given)
{
    MorphWeights weights;
    for (const std::string& text : given) {
        const std::string name = targetNamedIn(input, text);
        if (input.morphNames.empty())
            throw OptionError(fmt::format("The model has no morph targets, so none that is called '{}'.", name));
        if (std::ranges::count(input.morphNames, name) == 0)
            throw OptionError(
                fmt::format("The model has no morph target '{}'. It has: {}.", name, listNames(input.morphNames)));
        const Setting weight{
            .name = fmt::format("The weight of '{}'", name), .range = morphWeightRange, .kind = SettingKind::Number};
        weights[name] = name == text ? 1 : std::get<double>(parseValue(weight, text.substr(name.size() + 1)));
    }
    return weights;
}

void applyMorphWeights(const MorphWeights& chosen, const Shape& shape, std::vector<float>& weights)
{
    for (const Primitive& primitive : shape.primitives) {
        const Mesh& mesh = primitive.mesh;
        for (std::size_t target = 0; !chosen.empty() && target < mesh.morphTargets.size(); ++target) {
            if (const auto found = chosen.find(morphNameOf(mesh, target)); found != chosen.end()) {
                weights.resize(std::max(weights.size(), mesh.morphTargets.size()));
                weights[target] = float(found->second);
            }
        }
    }
}

} // namespace tessera::ui
