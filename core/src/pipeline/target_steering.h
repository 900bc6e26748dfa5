#pragma once

#include "pipeline/larger_error.h"
#include "pipeline/plan.h"
#include "pipeline/rigid_error.h"
#include "pipeline/shadow_error.h"
#include "subdivide/steering.h"

namespace tessera::inline pipeline {

/// Steers the refiner by what the result is for: it follows baked shadows, keeps within an engine's limits, and leaves
/// joints whole where each vertex will follow one bone.
class TargetSteering final : public Steering {
public:
    /// The plan must outlive it.
    explicit TargetSteering(const Plan& plan);

    [[nodiscard]] bool hasGoal() const override { return m_shadows || m_quotas; }
    [[nodiscard]] bool isBounded() const override { return m_quotas.has_value(); }
    [[nodiscard]] bool isSlowToPrepare() const override { return m_shadows.has_value(); }
    [[nodiscard]] double tolerance() const override;
    const Measure& prepare(const BaseFaces& faces, const Measure& surface, float noise, const JobControl& job) override;
    void restrict(Refiner& refiner) const override;
    [[nodiscard]] bool boundsSurfaceError() const override;
    ErrorReport::Stop run(std::optional<Refiner>& refiner, const Refiner::Goal& goal, const MakeTrial& makeTrial,
                          const JobControl& job) override;
    double conclude(ErrorReport& report, const Refiner& refiner, const Refiner::Goal& goal,
                    const JobControl& job) override;

    /// Of the latest result, if triangles followed the shadows.
    [[nodiscard]] std::optional<double> occlusionError() const { return m_occlusionError; }
    [[nodiscard]] bool keepsJointsWhole() const { return m_rigidError.has_value(); }

private:
    const Plan& m_plan;
    std::optional<ShadowGoal> m_shadows;
    std::optional<Quotas> m_quotas;
    const BaseFaces* m_faces = nullptr;
    std::unique_ptr<const Measure> m_shadowError;
    std::optional<LargerError> m_largerError;
    /// Only if some face joins two bones.
    std::optional<RigidError> m_rigidError;
    std::optional<double> m_occlusionError;
};

} // namespace tessera::inline pipeline
