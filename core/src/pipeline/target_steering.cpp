#include "pipeline/target_steering.h"

#include <algorithm>

namespace tessera::inline pipeline {

TargetSteering::TargetSteering(const Plan& plan)
    : m_plan(plan), m_quotas(plan.options.simplification ? std::nullopt : plan.target.quotas())
{
    if (plan.occlusion && plan.occlusion->strength > 0)
        m_shadows = shadowGoalFor(plan.input, plan.options.subdivision, *plan.occlusion);
}

double TargetSteering::tolerance() const
{
    return m_shadows ? m_shadows->tolerance.value_or(0) * m_shadows->weight : 0;
}

const Measure& TargetSteering::prepare(const BaseFaces& faces, const Measure& surface, float noise,
                                       const JobControl& job)
{
    m_faces = &faces;
    const Measure* measure = &surface;
    if (m_shadows) {
        const bool shapeCounts = isAdaptive(m_plan.subdivision) || m_quotas || m_plan.subdivision.displacement;
        m_shadowError = traceShadows(faces, m_plan.options.subdivision, *m_plan.occlusion, job);
        measure = &m_largerError.emplace(shapeCounts ? measure : nullptr, *m_shadowError, float(m_shadows->weight));
    }
    if (m_plan.target.isRigid() && m_rigidError.emplace(faces, *measure, noise).anyJoinsBones())
        return *m_rigidError;
    m_rigidError.reset();
    return *measure;
}

void TargetSteering::restrict(Refiner& refiner) const
{
    for (std::uint32_t face = 0; m_rigidError && face < m_faces->size(); ++face) {
        if (const unsigned sides = m_rigidError->sidesBetweenBones(face); sides != 0)
            refiner.hold(face, sides);
    }
}

bool TargetSteering::boundsSurfaceError() const
{
    return (isAdaptive(m_plan.subdivision) || !m_shadows) && !m_quotas && !m_rigidError;
}

ErrorReport::Stop TargetSteering::run(std::optional<Refiner>& refiner, const Refiner::Goal& goal,
                                      const MakeTrial& makeTrial, const JobControl& job)
{
    if (!m_quotas)
        return refiner->refine(goal, job);
    const auto sharesOf = [&](const Refiner& state) { return m_quotas->sharesUsed(makeTrial(state)); };
    if (goal.maxError > 0)
        return refineWithinQuotas(refiner, *m_faces, goal, m_quotas->scopes, sharesOf, job);
    const ErrorReport::Stop stop = refineWithinQuotas(
        refiner, *m_faces, {m_quotas->leastError, goal.budget, goal.maxTriangles}, m_quotas->scopes, sharesOf, job);
    return stop == ErrorReport::Stop::MaxError ? ErrorReport::Stop::NoErrorLeft : stop;
}

double TargetSteering::conclude(ErrorReport& report, const Refiner& refiner, const Refiner::Goal& goal,
                                const JobControl& job)
{
    double reached = report.maxError;
    if (m_shadows) {
        const Buffer<float> errors = errorsBy(*m_shadowError, refiner, job);
        m_occlusionError = errors.empty() ? 0 : std::ranges::max(errors);
        reached = std::max(reached, *m_occlusionError * m_shadows->weight);
    }
    const bool seemsDone = report.stop == ErrorReport::Stop::MaxError || report.stop == ErrorReport::Stop::NoErrorLeft;
    if (m_rigidError && seemsDone && reached > goal.maxError)
        report.stop = ErrorReport::Stop::Blocked;
    return reached;
}

} // namespace tessera::inline pipeline
