#include "scene/mesh/morph_weights.h"

#include "base/text.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera::ui {

MorphWeights parseMorphWeights(const LoadedModel& input, std::span<const std::string> given)
{
    const auto isTarget = [&](const std::string& name) { return std::ranges::count(input.morphNames, name) > 0; };
    MorphWeights weights;
    for (const std::string& text : given) {
        // A name may have an equals sign of its own.
        const std::size_t equals = isTarget(text) ? std::string::npos : text.rfind('=');
        const std::string name = text.substr(0, equals);
        if (input.morphNames.empty())
            throw OptionError(fmt::format("The model has no morph targets, so none that is called '{}'.", name));
        if (!isTarget(name))
            throw OptionError(
                fmt::format("The model has no morph target '{}'. It has: {}.", name, listNames(input.morphNames)));
        const Setting weight{
            .name = fmt::format("The weight of '{}'", name), .range = morphWeightRange, .kind = SettingKind::Number};
        weights[name] = equals == std::string::npos ? 1 : std::get<double>(parseValue(weight, text.substr(equals + 1)));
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
