#pragma once

#include "formats/engine_load.h"
#include "pipeline/quotas.h"

#include <tessera/pipeline.h>

namespace tessera::inline pipeline {

/// What the engine that a result is for, if any, asks of it.
class EngineTarget {
public:
    /// `row` is the destination's. All three must outlive it. Throws OptionError if there are no limits to fit.
    EngineTarget(const Model& input, const RefineOptions& options, const FormatRow& row);

    /// Whether each vertex will follow one bone.
    [[nodiscard]] bool isRigid() const { return m_influences == 1; }
    /// For RefineOptions::fitsLimits.
    [[nodiscard]] std::optional<Quotas> quotas() const;

    void limitInfluences(Model& model, RefineReport& report, const JobControl& job) const;
    /// Once the meshes are final.
    void checkLimits(const Model& model, RefineReport& report) const;

    /// About how many triangles fit, if that is asked for.
    [[nodiscard]] std::uint64_t expectedFit() const;
    /// Estimated for a result of that size.
    [[nodiscard]] std::vector<std::string> expectPassed(const Forecast& size) const;

private:
    [[nodiscard]] EngineLoad allowanceOf(const SubModel& subModel, const EngineLoad& asGiven) const;
    [[nodiscard]] Diagnostic describeDropped(const Model& model, const InfluenceReport& report) const;

    const Model& m_input;
    const RefineOptions& m_options;
    const FormatRow& m_row;
    /// The one that was asked for, or that the input was for.
    std::optional<Engine> m_intended;
    /// The same, unless the influences that are kept leave only Source.
    std::optional<Engine> m_engine;
    std::size_t m_influences = 0;
    float m_leastWeight = 0;
    std::vector<SubModel> m_subModels;
};

} // namespace tessera::inline pipeline
