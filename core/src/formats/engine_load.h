#pragma once

#include "formats/engine.h"
#include "model/hierarchy.h"

namespace tessera::inline formats {

/// What a compiler takes as one reference mesh.
struct SubModel {
    /// Empty if it is the whole model.
    std::string name;
    std::vector<Placement> placements;
    /// Of the lower levels of detail that are compiled into it.
    double lodVertices = 0;
};

/// Each shape of a model from a script, unless the format merges them for an engine; otherwise the whole.
std::vector<SubModel> subModelsOf(const Model& model, const FormatRow& row);

/// GoldSrc's compiler cuts positions to hundredths, which joins some. That is unsafe to count on for a model that may
/// still be scaled up.
enum class NearPositions { Join, StayApart };

/// Counts as the compiler does, with each vertex on its leading bone for GoldSrc.
EngineLoad countLoad(Engine engine, const Model& model, const SubModel& subModel, NearPositions near);

struct EngineCheck {
    /// For each sub-model.
    std::vector<EngineLoad> loads;
    /// Each as describePassed() gives it.
    std::vector<std::string> passedLimits;
    /// Those as sentences, and what to do about them.
    Diagnostics warnings;
};

EngineCheck checkForEngine(Engine engine, const Model& model, std::span<const SubModel> subModels);

/// Those that refining cannot change: the limits of bones and of materials.
std::vector<std::string> passedByRig(Engine engine, const Model& model);

} // namespace tessera::inline formats
