#pragma once

#include "formats/format_table.h"

namespace tessera {

/// The engine that a model written in this format is for: the one asked for, or else, for an engine's format, the one
/// that the model suits.
std::optional<Engine> engineFor(const Model& model, const FormatRow& row, std::optional<Engine> asked);

/// How many influences a vertex may keep unless the user says otherwise. `input` is the model before subdivision.
std::size_t defaultInfluenceLimit(const Model& input, const FormatRow& row, std::optional<Engine> asked);

struct EngineLoad {
    double triangles = 0;
    double vertices = 0;
    std::size_t bones = 0;
    std::size_t influences = 0;
};

/// Each limit that is passed, as in "80,000 triangles pass Source's limit of 65,536".
std::vector<std::string> passedLimits(Engine engine, const EngineLoad& load);

} // namespace tessera
