#pragma once

#include "scene/loaded_model.h"

#include <map>

namespace tessera::ui {

/// By the name of the target. Each takes the place of the weight that the model or its clip has.
using MorphWeights = std::map<std::string, double>;

inline constexpr Range morphWeightRange{-10, 10};

/// The NAME in "NAME=WEIGHT" or "NAME", whether or not the model has such a target.
std::string targetNamedIn(const LoadedModel& input, const std::string& given);

/// From "NAME=WEIGHT", or "NAME" for 1. The last for a name counts. Throws OptionError.
MorphWeights parseMorphWeights(const LoadedModel& input, std::span<const std::string> given);

void applyMorphWeights(const MorphWeights& chosen, const Shape& shape, std::vector<float>& weights);

} // namespace tessera::ui
