#include "pipeline/engine_target.h"

#include "base/text.h"
#include "formats/source.h"
#include "model/bounds.h"
#include "model/counts.h"
#include "model/scaling.h"
#include "subdivide/options.h"
#include "subdivide/skinning/limit_influences.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tessera::inline pipeline {
namespace {

/// The compiler counts in floats and in its bones' axes, so it may find a few more.
constexpr double countingMargin = 4;

double shareOf(const EngineLoad& load, const EngineLoad& allowed)
{
    const Tally tightest = tightestOf(load, allowed);
    return tightest.count / tightest.limit;
}

/// A mesh that has more than is safe shows that its maker's compiler takes more.
EngineLoad usableLimits(Engine engine, const EngineLoad& load)
{
    EngineLoad limits = limitsOf(engine).load;
    limits.vertices = load.vertices <= limitsOf(engine).safeVertices ? limitsOf(engine).safeVertices : limits.vertices;
    return limits;
}

/// How many of some kind of vertex the lower levels of detail may add, if they have as large a share of it.
double lodsShareOf(double vertices, const SubModel& subModel, const EngineLoad& asGiven)
{
    return subModel.lodVertices * vertices / std::max(asGiven.vertices, 1.0);
}

std::vector<std::size_t> shapesOf(const SubModel& subModel)
{
    std::vector<std::size_t> shapes;
    std::ranges::transform(subModel.placements, std::back_inserter(shapes), &Placement::shape);
    std::ranges::sort(shapes);
    return shapes;
}

} // namespace

EngineTarget::EngineTarget(const Model& input, const RefineOptions& options, const FormatRow& row)
    : m_input(input), m_options(options), m_row(row), m_intended(engineFor(input, row, options.engine))
{
    if (!(options.writtenScale >= 1e-12 && options.writtenScale <= 1e12))
        throw OptionError("The option writtenScale must be from 1e-12 to 1e12.");
    if (options.fitsLimits && !m_intended)
        m_intended = usualEngine(input);
    if (options.fitsLimits && !m_intended)
        throw OptionError(
            Diagnostic(DiagnosticCode::InvalidOption, "There are no limits to fit, as the result is for no engine.")
                .withAdvice("Name one with {}.", {OptionId::Engine}));
    // A format without skins gets the rest pose, which all the influences make best.
    m_influences = options.maxInfluences                     ? *options.maxInfluences
                   : m_intended                              ? limitsOf(*m_intended).influences
                   : row.format.holds.skins == Support::None ? SIZE_MAX
                                                             : std::max<std::size_t>(4, mostInfluences(input));
    if (!m_intended)
        return;
    const bool isFixed =
        options.engine || (input.source && input.source->format->format.isScript && row.format.isScript);
    m_engine = isFixed || m_influences == 1 ? *m_intended : Engine::Source;
    // Whoever keeps more influences than it takes has another compiler.
    if (m_influences <= limitsOf(*m_engine).influences)
        m_leastWeight = limitsOf(*m_engine).leastWeight;
    m_subModels = subModelsOf(input, row);
}

EngineLoad EngineTarget::allowanceOf(const SubModel& subModel, const EngineLoad& asGiven) const
{
    EngineLoad allowed = usableLimits(*m_engine, asGiven);
    allowed.vertices = std::max(
        1.0, std::min(allowed.vertices, limitsOf(*m_engine).load.vertices - subModel.lodVertices) - countingMargin);
    allowed.normals -= countingMargin;
    allowed.materialVertices = std::max(
        1.0, allowed.materialVertices - lodsShareOf(asGiven.materialVertices, subModel, asGiven) - countingMargin);
    // Those are shared by all sub-models, and have a quota of their own.
    allowed.flexedVertices = HUGE_VAL;
    return allowed;
}

std::optional<Quotas> EngineTarget::quotas() const
{
    if (!m_options.fitsLimits)
        return std::nullopt;
    Quotas quotas;
    // GoldSrc's compiler cuts positions to 0.01, so a hand that got as many vertices as a body would lose most of them.
    if (m_engine == Engine::GoldSrc)
        quotas.leastError = std::min(0.002 / m_options.writtenScale, 2e-5 * roughBounds(m_input).longestSide());
    std::vector<EngineLoad> allowances;
    // Curving the flexes moves a few vertices that interpolating them does not.
    double flexAllowance = 0.99 * limitsOf(*m_engine).load.flexedVertices;
    for (const SubModel& subModel : m_subModels) {
        const EngineLoad asGiven = countLoad(*m_engine, m_input, subModel, NearPositions::StayApart);
        allowances.push_back(allowanceOf(subModel, asGiven));
        quotas.scopes.push_back({shapesOf(subModel)});
        // The flexes move the lower levels of detail too.
        flexAllowance -= lodsShareOf(asGiven.flexedVertices, subModel, asGiven);
    }
    std::vector<std::size_t> everyShape(m_input.shapes.size());
    std::iota(everyShape.begin(), everyShape.end(), 0);
    quotas.scopes.push_back({everyShape, true});
    quotas.sharesUsed = [=, engine = *m_engine, subModels = m_subModels](const Model& model) {
        std::vector<double> shares;
        double flexed = 0;
        for (const SubModel& subModel : subModels) {
            const EngineLoad load = countLoad(engine, model, subModel, NearPositions::StayApart);
            shares.push_back(shareOf(load, allowances[shares.size()]));
            flexed += load.flexedVertices;
        }
        shares.push_back(flexed / std::max(flexAllowance, 1.0));
        return shares;
    };
    return quotas;
}

Diagnostic EngineTarget::describeDropped(const Model& model, const InfluenceReport& report) const
{
    const SubdivideOptions& subdivision = m_options.subdivision;
    const std::string effect = m_input.clips.empty()
                                   ? "; with no animation, how far that moves the model is not known"
                                   : fmt::format(", which moves the model by at most {:.3g}", report.poseError);
    const bool cutJoints = isRigid() && !m_options.fitsLimits && !isAdaptive(subdivision) &&
                           countMeshes(model).triangles > countMeshes(m_input).triangles;
    const bool isEnginesOwn = m_engine && m_influences == limitsOf(*m_engine).influences;
    const Diagnostic dropped(DiagnosticCode::InfluencesDropped,
                             fmt::format("{} {} more influences than the limit of {}{}; the smallest are dropped{}.",
                                         groupDigits(double(report.changedVertices)),
                                         report.changedVertices == 1 ? "vertex has" : "vertices have", m_influences,
                                         m_leastWeight > 0 ? ", or a weight under Source's least of 0.05" : "",
                                         effect));
    if (cutJoints)
        return dropped.withAdvice("Edges between two bones stay whole with {}, {} or {}.",
                                  {OptionId::FitsLimits, OptionId::Budget, OptionId::MaxError});
    return isEnginesOwn ? dropped : dropped.withAdvice("{} raises the limit.", {OptionId::MaxInfluences});
}

void EngineTarget::limitInfluences(Model& model, RefineReport& report, const JobControl& job) const
{
    report.influences = limitInfluencesOfValid(model, m_influences, m_leastWeight, job);
    if (report.influences.changedVertices > 0)
        report.warnings.push_back(describeDropped(model, report.influences));
    if (m_intended && m_influences > limitsOf(*m_intended).influences && report.influences.maxInfluences > 0)
        report.warnings.emplace_back(
            DiagnosticCode::EngineLimit,
            fmt::format("The limit of {} influences is above {}'s {}, and its compiler drops the rest.", m_influences,
                        nameOf(*m_intended), limitsOf(*m_intended).influences));
}

void EngineTarget::checkLimits(const Model& model, RefineReport& report) const
{
    if (!m_engine)
        return;
    std::optional<Model> scaled;
    if (m_engine == Engine::GoldSrc && m_options.writtenScale != 1)
        scaleLengths(scaled.emplace(model), m_options.writtenScale);
    const EngineCheck check = checkForEngine(*m_engine, scaled ? *scaled : model, m_subModels);
    report.passedLimits = check.passedLimits;
    for (std::size_t index = 0; index < m_subModels.size(); ++index) {
        const EngineLoad& load = check.loads[index];
        const Tally tightest = tightestOf(load, usableLimits(*m_engine, load));
        report.subModels.push_back({m_subModels[index].name, std::uint64_t(load.triangles), tightest.what,
                                    std::uint64_t(tightest.count), std::uint64_t(tightest.limit)});
    }
    // The writer of an engine's own format warns itself, of what it has really written.
    if (m_options.destination.empty() || !m_row.usualEngine)
        report.warnings.insert(report.warnings.end(), check.warnings.begin(), check.warnings.end());
}

std::uint64_t EngineTarget::expectedFit() const
{
    double triangles = 0;
    for (const SubModel& subModel : m_subModels) {
        const EngineLoad load = countLoad(*m_engine, m_input, subModel, NearPositions::StayApart);
        triangles +=
            load.triangles > 0 ? load.triangles / std::min(shareOf(load, allowanceOf(subModel, load)), 1.0) : 0;
    }
    return std::max(std::uint64_t(triangles), countMeshes(m_input).triangles);
}

std::vector<std::string> EngineTarget::expectPassed(const Forecast& size) const
{
    if (!m_engine)
        return {};
    const double growth = size.triangles / double(std::max<std::uint64_t>(countMeshes(m_input).triangles, 1));
    std::vector<std::string> passed;
    for (const SubModel& subModel : m_options.fitsLimits ? std::span<const SubModel>() : m_subModels) {
        const EngineLoad load = countLoad(*m_engine, m_input, subModel, NearPositions::StayApart);
        // Each new vertex makes two triangles.
        const EngineLoad expected{std::round(load.triangles * growth),
                                  std::round(load.vertices + load.triangles * (growth - 1) / 2)};
        for (const Tally& tally : talliesOf(expected, limitsOf(*m_engine).load)) {
            if (tally.count > tally.limit)
                passed.push_back(describePassed(*m_engine, tally, subModel.name));
        }
    }
    std::ranges::copy(passedByRig(*m_engine, m_input), std::back_inserter(passed));
    return passed;
}

} // namespace tessera::inline pipeline
