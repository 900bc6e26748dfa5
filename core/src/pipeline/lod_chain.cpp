#include <tessera/lod_chain.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "measure/deviation.h"
#include "model/bounds.h"
#include "model/counts.h"
#include "pipeline/plan.h"

#include <tessera/inspect.h>
#include <tessera/pose.h>

#include <fmt/format.h>

#include <set>
#include <utility>

namespace tessera {
namespace {

constexpr std::size_t quickMoments = 512;

void requireValid(const LodChainOptions& options)
{
    const std::size_t count = options.budgets.size() < 2 ? std::size_t(options.levels) : options.budgets.size();
    if (count < 2 || count > mostLevels)
        throw OptionError(fmt::format("A chain has from 2 to {} levels.", mostLevels));
    if (!(options.pixelError > 0 && std::isfinite(options.pixelError)))
        throw OptionError("The option pixelError must be above 0.");
    if (options.refining.fitsLimits)
        throw OptionError("A chain goes by its budgets, and cannot be fitted to an engine's limits.");
}

RefineOptions unchanged(RefineOptions options)
{
    const SubdivideOptions& given = options.subdivision;
    options.subdivision = {.level = 0,
                           .maxTriangles = given.maxTriangles,
                           .only = given.only,
                           .except = given.except,
                           .selection = given.selection};
    options.simplification.reset();
    return options;
}

RefineOptions unbaked(RefineOptions options)
{
    options.mapSize = std::nullopt;
    options.unwraps = std::nullopt;
    options.occlusion = std::nullopt;
    options.fineModel = nullptr;
    return options;
}

Distance errorOfLevel(const Model& finest, const Model& level, std::size_t moments, const JobControl& job)
{
    Distance error = compareInPoses(finest, level, moments, addressableTriangles, job).posed;
    // The choices of a group lie in the same place, and would hide each other's errors if they were shown at once.
    const std::vector<BodyGroup> groups = bodyGroups(finest);
    const auto hasChoice = [&](std::size_t choice) {
        return std::ranges::any_of(groups, [&](const BodyGroup& group) { return choice < group.choices.size(); });
    };
    for (std::size_t choice = 1; hasChoice(choice); ++choice) {
        std::array models = {finest, level};
        for (Model& model : models) {
            for (const BodyGroup& group : groups) {
                for (std::size_t index = 0; index < group.choices.size(); ++index) {
                    if (const int node = group.choices[index].node; node >= 0)
                        model.nodes[node].visible = index == choice;
                }
            }
        }
        if (countShownMeshes(models[0]).triangles > 0)
            error = std::ranges::max(
                error, compareInPoses(models[0], models[1], moments, addressableTriangles, withoutProgress(job)).posed,
                {}, &Distance::max);
    }
    return error;
}

class ChainMaker {
public:
    ChainMaker(const Model& input, const LodChainOptions& options)
        : m_input(input), m_options(options.refining), m_triangles(trianglesToChain(input, m_options)),
          m_sharesBake(m_options.mapSize || m_options.occlusion || m_options.unwraps == true),
          m_isQuick(options.isQuick)
    {
    }

    [[nodiscard]] std::uint64_t triangles() const { return m_triangles; }

    /// How many no level can be without, as they are left out or locked.
    [[nodiscard]] std::uint64_t trianglesThatStay(const JobControl& job) const
    {
        RefineOptions options = unbaked(simplifyingTo(1));
        SimplifyOptions& fewer = *options.simplification;
        if (fewer.only.empty() && fewer.except.empty() && !fewer.locksBorders &&
            options.subdivision.selection == Selection())
            return 0;
        fewer.maxError = 10 * longestSide(m_input);
        fewer.isFast = true;
        return std::min(m_triangles,
                        trianglesToChain(refine(m_input, options, job).model, {.destination = options.destination}));
    }

    /// The budgets fall.
    void make(std::span<const std::uint64_t> budgets, const JobControl& job)
    {
        const auto partFor = [&](std::size_t from, std::size_t to) {
            return subJob(job, double(from) / double(budgets.size()), double(to) / double(budgets.size()));
        };
        const auto above =
            std::size_t(std::ranges::count_if(budgets.first(m_sharesBake ? 1 : budgets.size()),
                                              [&](std::uint64_t budget) { return budget > m_triangles; }));
        chain.levels = refinedTo(budgets.first(above), partFor(0, above));
        chain.levels.resize(budgets.size());
        chain.measures.resize(budgets.size());
        for (std::size_t level = 1; level < above; ++level)
            measure(level, withoutProgress(job));
        for (std::size_t level = above; level < budgets.size(); ++level)
            remake(level, budgets[level], partFor(level, level + 1));
    }

    void remake(std::size_t level, std::uint64_t budget, const JobControl& job)
    {
        if (level == 0) {
            chain.levels[0] = fromInput(budget, job);
            return;
        }
        // From the very next finer level, the errors would add up to much more.
        const std::size_t finer = m_isQuick && level > 2 ? level - 2 : 0;
        const bool takesLevel =
            m_sharesBake || (finer > 0 && summarize(chain.levels[finer].model).triangles < m_triangles);
        chain.levels[level] =
            takesLevel ? fromLevel(finer, budget, subJob(job, 0, 0.7)) : fromInput(budget, subJob(job, 0, 0.7));
        measure(level, subJob(job, 0.7, 1));
    }

    LodChain chain;

private:
    void measure(std::size_t level, const JobControl& job)
    {
        chain.measures[level].error = errorOfLevel(chain.levels[0].model, chain.levels[level].model,
                                                   m_isQuick ? quickMoments : usualMoments, job);
    }

    [[nodiscard]] RefineOptions simplifyingTo(std::uint64_t budget) const
    {
        RefineOptions options = unchanged(m_options);
        const SimplifyOptions asked = m_options.simplification.value_or(SimplifyOptions());
        options.simplification = {.budget = budget,
                                  .isFast = asked.isFast,
                                  .locksBorders = asked.locksBorders,
                                  .only = std::exchange(options.subdivision.only, {}),
                                  .except = std::exchange(options.subdivision.except, {}),
                                  .measuresError = false};
        return options;
    }

    [[nodiscard]] RefineResult fromInput(std::uint64_t budget, const JobControl& job) const
    {
        return budget <= m_triangles ? refine(m_input, simplifyingTo(budget), job)
                                     : std::move(refinedTo({&budget, 1}, job)[0]);
    }

    [[nodiscard]] std::vector<RefineResult> refinedTo(std::span<const std::uint64_t> budgets,
                                                      const JobControl& job) const
    {
        if (m_options.mapSize && !budgets.empty())
            throw OptionError("Baked maps stand in for added triangles, so no budget may be above the model's own.");
        RefineOptions options = m_options;
        options.simplification.reset();
        options.subdivision.maxEdge.reset();
        options.subdivision.maxError.reset();
        return refineChain(m_input, options, budgets, job);
    }

    [[nodiscard]] RefineResult fromLevel(std::size_t level, std::uint64_t budget, const JobControl& job) const
    {
        const Model& finer = chain.levels[level].model;
        RefineOptions options = unbaked(simplifyingTo(budget));
        // A bake merges and renames the chosen parts, so the others are named anew.
        SimplifyOptions& fewer = *options.simplification;
        const std::vector<bool> isChosen =
            chooseParts(m_input, std::exchange(fewer.only, {}), std::exchange(fewer.except, {}));
        const std::vector<Part> before = listParts(m_input);
        const auto placeOf = [](const Part& part) { return std::pair(part.shape, part.primitive); };
        for (const Part& part : listParts(finer)) {
            if (!isChosen[std::size_t(std::ranges::lower_bound(before, placeOf(part), {}, placeOf) - before.begin())])
                fewer.except.push_back(part.pattern);
        }
        return refine(finer, options, job);
    }

    const Model& m_input;
    const RefineOptions& m_options;
    std::uint64_t m_triangles;
    bool m_sharesBake;
    bool m_isQuick;
};

/// The finest, and then about a third each time, but no fewer than make a shape.
std::vector<std::uint64_t> usualBudgets(std::uint64_t triangles, std::uint64_t staying, int levels)
{
    staying = staying < triangles ? staying : 0;
    const auto all = double(triangles - staying);
    const double fewest = std::max(all / std::pow(3, levels - 1), std::min(all / 4, 100.0));
    std::vector<std::uint64_t> budgets;
    budgets.reserve(std::size_t(levels));
    for (int level = 0; level < levels; ++level)
        budgets.push_back(staying + std::uint64_t(std::max(
                                        1.0, std::round(all * std::pow(fewest / all, double(level) / (levels - 1))))));
    return budgets;
}

/// Makes a level between the first coarse one and the last again, if its error is far from the even one.
void evenOutErrors(ChainMaker& maker, std::vector<std::uint64_t> budgets, const JobControl& job)
{
    const std::size_t last = budgets.size() - 1;
    const auto errorOf = [&](std::size_t level) {
        // Planes may lose many triangles for no error at all.
        return std::log(std::max(maker.chain.measures[level].error.max,
                                 maker.chain.measures[last].error.max / std::pow(5, last - 1)));
    };
    for (std::size_t level = 2; level < last && maker.chain.measures[last].error.max > 0; ++level) {
        const double wanted = std::lerp(errorOf(1), errorOf(last), double(level - 1) / double(last - 1));
        const std::size_t other = errorOf(level) < wanted ? level + 1 : level - 1;
        const double share = (wanted - errorOf(level)) / (errorOf(other) - errorOf(level));
        if (std::abs(wanted - errorOf(level)) < std::log(1.25) || !(share > 0))
            continue;
        budgets[level] = std::uint64_t(double(budgets[level]) *
                                       std::pow(double(budgets[other]) / double(budgets[level]), std::min(share, 0.7)));
        maker.remake(level, budgets[level], job);
    }
}

double heightOf(const Model& model)
{
    Box box;
    const Model atRest = posed(model, poseAt(model));
    for (const Shape& shape : atRest.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            for (const glm::vec3& position : primitive.mesh.positions)
                box.add(position);
        }
    }
    return box.size().y > 1e-3 * box.longestSide() ? box.size().y : box.longestSide();
}

void setScreenHeights(LodChain& chain, double pixelError)
{
    chain.height = heightOf(chain.levels[0].model);
    double most = HUGE_VAL;
    for (LodChain::Measure& measure : chain.measures) {
        // A coarser level never comes in before a finer one.
        most = measure.error.max > 0 ? std::min(most, pixelError * chain.height / measure.error.max) : most;
        measure.screenHeight = most;
    }
}

} // namespace

std::uint64_t trianglesToChain(const Model& model, const RefineOptions& options)
{
    if (countLevels(model) > 1)
        return trianglesToChain(atLevel(model, 0), options);
    return Plan(model, unchanged(options)).trianglesCounted();
}

LodChain makeLodChain(const Model& model, const LodChainOptions& options, const JobControl& job)
{
    requireValid(options);
    const std::optional<Model> finest = countLevels(model) > 1 ? std::optional(atLevel(model, 0)) : std::nullopt;
    ChainMaker maker(finest ? *finest : model, options);
    if (countShownMeshes(model).triangles == 0)
        throw OptionError("The model shows no triangle, so it has no levels of detail.");
    const bool choosesBudgets = options.budgets.size() < 2;
    std::vector<std::uint64_t> budgets =
        choosesBudgets ? usualBudgets(options.budgets.empty() ? maker.triangles() : options.budgets[0],
                                      maker.trianglesThatStay(withoutProgress(job)), options.levels)
                       : options.budgets;
    std::ranges::sort(budgets, std::greater());
    maker.make(budgets, job);
    if (choosesBudgets)
        evenOutErrors(maker, budgets, withoutProgress(job));
    setScreenHeights(maker.chain, options.pixelError);
    return std::move(maker.chain);
}

LodChain splitLevels(const Model& model, double pixelError, const JobControl& job)
{
    requireValid({.pixelError = pixelError});
    // A file may skip numbers.
    std::set<int> numbers = {0};
    for (const Node& node : model.nodes)
        numbers.insert(node.lod ? node.lod->level : 0);
    LodChain chain;
    for (const int number : numbers) {
        const auto done = double(chain.levels.size());
        chain.levels.push_back({atLevel(model, number)});
        const JobControl part = subJob(job, done / double(numbers.size()), (done + 1) / double(numbers.size()));
        chain.measures.push_back(
            {number == 0 ? Distance()
                         : errorOfLevel(chain.levels[0].model, chain.levels.back().model, quickMoments, part)});
    }
    setScreenHeights(chain, pixelError);
    return chain;
}

} // namespace tessera
