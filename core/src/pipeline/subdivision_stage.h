#pragma once

#include "pipeline/stage.h"
#include "pipeline/target_steering.h"
#include "subdivide/subdivider.h"

namespace tessera::inline pipeline {

/// Subdivides and displaces. It keeps the refiner's state, so each level of a chain goes on from the one before.
class SubdivisionStage {
public:
    /// The plan and the cleaned model must outlive it. Throws LimitError before allocating.
    SubdivisionStage(const Plan& plan, const Model& cleaned, const JobControl& job);

    /// Replaces the work's model. A budget takes the place of the plan's, and must rise from call to call.
    void run(std::optional<std::uint64_t> budget, Work& work, const JobControl& job);

private:
    const Plan& m_plan;
    std::shared_ptr<TargetSteering> m_steering;
    Subdivider m_subdivider;
};

/// A stage that warns if the error is above what was asked for, or is outweighed by that of the dropped influences.
void warnOfErrors(const Plan& plan, Work& work, const JobControl& job);

} // namespace tessera::inline pipeline
