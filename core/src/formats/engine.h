#pragma once

#include "formats/format_table.h"

#include <array>

namespace tessera::inline formats {

/// The engine that a model written in this format is for: the one asked for, or else, for an engine's format, the one
/// that the model suits.
std::optional<Engine> engineFor(const Model& model, const FormatRow& row, std::optional<Engine> asked);

const char* nameOf(Engine engine);

/// What a compiler counts in each sub-model. What it does not count is 0.
struct EngineLoad {
    double triangles = 0;
    double vertices = 0;
    double normals = 0;
    double flexedVertices = 0;
    /// Of the material that has the most.
    double materialVertices = 0;
};

/// The most that a compiler takes.
struct EngineLimits {
    EngineLoad load;
    /// Above this, Source's compiler is reported to crash, though it has no such limit.
    double safeVertices = 0;
    std::size_t bones = 0;
    std::size_t materials = 0;
    std::size_t influences = 0;
    /// It drops smaller ones.
    float leastWeight = 0;
    /// In bytes.
    std::size_t boneName = 0;
    std::size_t materialName = 0;
    std::size_t sequenceName = 0;
};

const EngineLimits& limitsOf(Engine engine);

/// One count beside its limit.
struct Tally {
    const char* what;
    double count;
    double limit;
};

std::array<Tally, 5> talliesOf(const EngineLoad& load, const EngineLoad& limits);

/// The one that is nearest to its limit, or furthest past it.
Tally tightestOf(const EngineLoad& load, const EngineLoad& limits);

/// "80,000 triangles pass Source's limit of 65,536", with the sub-model's name if it is not empty.
std::string describePassed(Engine engine, const Tally& tally, const std::string& subModel = {});

} // namespace tessera::inline formats
