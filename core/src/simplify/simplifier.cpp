// Quadrics take a dense mesh down to a few times the budget. From there on, a collapse costs the distance that it
// leaves between the new faces and samples of the input, in the poses that bend it most. At the budget, the worst
// places are polished, and take triangles from the best. The error that is reported is measured apart from all that.

#include "simplify/simplifier.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "model/counts.h"
#include "model/validation.h"
#include "simplify/collapser.h"
#include "simplify/polish.h"
#include "simplify/sweep.h"

namespace tessera {
namespace {

/// In the units of the surface, and of its triangles alone.
struct Goal {
    std::uint64_t budget;
    float maxError;
};

Samples::Scale scaleFor(const EditedSurface& surface, const Goal& goal)
{
    double area = 0;
    for (const EditFace& face : surface.input.mesh.faces) {
        const glm::dmat3 corners = surface.input.mesh.cornersOf(face);
        area += glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    }
    // A budget leaves an error of about a tenth of the spacing. A step of 0.2 or 0.3 in a colour counts as that error.
    const auto spacing = float(std::sqrt(area / double(goal.budget + 1)));
    return spacing < 4 * goal.maxError ? Samples::Scale{spacing, 0.3F * spacing, float(area / 2)}
                                       : Samples::Scale{4 * goal.maxError, 5 * goal.maxError, float(area / 2)};
}

void polish(EditedSurface& surface, Collapser& collapser, const Goal& goal, const JobControl& whole)
{
    // The later rounds gain little, which is worth having only where they are quick.
    const int rounds = surface.count < 1500 ? 10 : 6;
    const JobControl job = withoutProgress(whole);
    for (int round = 0; round < rounds; ++round) {
        checkpoint(whole, double(round) / rounds);
        const double share = round == 0 ? 0.5 : round < 3 ? 0.15 : 0.05;
        surface.negligible = 0.8F * errorAtShare(surface, 0.02);
        flipEdges(surface, share, job);
        moveVertices(surface, share, job);
        if (surface.count <= goal.budget && round + 2 < rounds)
            collapser.collapseTo(goal.budget - std::min<std::uint64_t>(goal.budget, mostPolished) / 40,
                                 std::min(goal.maxError, errorAtShare(surface, 0.02)), job);
        splitEdges(surface, goal.budget, job);
        collapser.collapseTo(goal.budget, goal.maxError, job);
    }
}

/// How many triangles above the budget go by measuring.
std::uint64_t measuredCount(const InputSurface& input, const FittingPoses& poses, std::uint64_t budget)
{
    // Quadrics are blind to looks and poses, so in a model that has those, this many always do.
    constexpr std::uint64_t affordable = 20'000;
    const bool isPlain = poses.size() == 1 && input.mesh.stride <= 3 && input.members.size() == 1 &&
                         !input.members[0].mesh->find(attribute::color) &&
                         !input.members[0].mesh->find(attribute::texCoord);
    return isPlain ? std::min(5 * budget / 2, affordable) : affordable;
}

EditableMesh reduce(const InputSurface& input, const FittingPoses& poses, std::span<const std::uint64_t> copies,
                    Solids& solids, const Goal& goal, bool isFast, const JobControl& job)
{
    // A quadric gives a mean distance, which is well below the largest.
    const Goal ofQuadrics = isFast ? Goal{goal.budget, goal.maxError / 3}
                                   : Goal{goal.budget + measuredCount(input, poses, goal.budget), goal.maxError / 8};
    const double swept = isFast ? 0.8 : 0.15;
    // Against a copy with this many triangles, errors are nearly the same as against the input, and quicker to find.
    const std::uint64_t fineEnough = 400'000 + 40 * goal.budget;
    std::optional<QuadricMesh> fine;
    const auto makeStart = [&] { return fine ? *fine : QuadricMesh(input, poses, copies); };
    if (!isFast && input.mesh.faces.size() > 2 * fineEnough)
        fine.emplace(sweepDown(makeStart, fineEnough, goal.maxError / 40, solids, subJob(job, 0, 0.1)));
    EditedSurface surface(
        sweepDown(makeStart, ofQuadrics.budget, ofQuadrics.maxError, solids, subJob(job, fine ? 0.1 : 0, swept)),
        solids);
    Collapser collapser(surface);
    collapser.removesPiecesEarly = isFast;
    collapser.collapseTo(ofQuadrics.budget, ofQuadrics.maxError, subJob(job, swept, isFast ? 1 : 0.2));
    if (!isFast) {
        surface.startMeasuring(fine ? fine->mesh : input.mesh, scaleFor(surface, goal), withoutProgress(job));
        collapser.collapseTo(goal.budget, goal.maxError, subJob(job, 0.2, 0.7));
    }
    if (surface.count > goal.budget && goal.maxError == HUGE_VALF && !input.onBorders.empty()) {
        collapser.allowTopologyToChange();
        collapser.collapseTo(goal.budget, goal.maxError, withoutProgress(job));
    }
    if (!isFast)
        polish(surface, collapser, goal, subJob(job, 0.7, 1));
    return std::move(surface.mesh);
}

/// The triangles that are not in the surface, and those of it whose vertices are all locked.
std::pair<std::uint64_t, std::uint64_t> countStaying(const InputSurface& input, std::span<const std::uint64_t> copies,
                                                     std::uint64_t all)
{
    std::pair<std::uint64_t, std::uint64_t> staying(all, 0);
    std::vector<bool> isMet(input.members.size());
    for (const EditFace& face : input.mesh.faces) {
        const InputSurface::Member& member = input.members[face.member];
        const std::uint64_t times = copies[member.place.shape];
        staying.first -= isMet[face.member] ? 0 : times * member.mesh->triangles.size();
        isMet[face.member] = true;
        if (input.isLocked[face.vertices.x] && input.isLocked[face.vertices.y] && input.isLocked[face.vertices.z])
            staying.second += times;
    }
    return staying;
}

} // namespace

Simplification simplifying::simplifyValid(const Model& model, const SimplifyOptions& options,
                                          std::span<const std::uint64_t> copies, const JobControl& job,
                                          std::span<const glm::vec3> pinned, double firstShare)
{
    using Stop = ErrorReport::Stop;
    if (options.maxError && !(*options.maxError > 0))
        throw OptionError("The largest error must be more than 0.");
    if (options.share && !(*options.share > 0))
        throw OptionError("The share must be more than 0.");
    const InputSurface input(model, options, pinned, withoutProgress(job));
    const std::uint64_t all = countTriangles(model, copies);
    const auto [untouched, locked] = countStaying(input, copies, all);
    const std::uint64_t staying = untouched + locked;
    const std::uint64_t budget = options.budget ? *options.budget
                                 : options.share
                                     ? std::uint64_t(std::round(std::min(*options.share, 1.0) * double(all)))
                                 : options.maxError ? 0
                                                    : staying + (all - staying) / 2;
    if (all <= budget || input.mesh.faces.empty())
        return {model, {Distance(), all <= budget ? Stop::Budget : Stop::Blocked}};
    if (staying > 0 && budget <= staying && !options.maxError)
        throw OptionError("A budget of " + groupDigits(double(budget)) + " leaves nothing to simplify with, as " +
                          groupDigits(double(staying)) +
                          " triangles must stay. They are in parts that are left out, or between locked vertices.");
    const FittingPoses poses(input, withoutProgress(job));
    Solids solids(input);

    // The samples miss a little of the true error, so a tolerance is tightened until that holds.
    constexpr int mostAttempts = 8;
    Goal goal{budget - std::min(budget, untouched),
              options.maxError ? float(firstShare * *options.maxError / input.size) : HUGE_VALF};
    for (int attempt = 0; attempt < mostAttempts; ++attempt) {
        const JobControl part = attempt == 0 ? job : withoutProgress(job);
        Simplification result{input.modelWith(
            reduce(input, poses, copies, solids, goal, options.isFast, subJob(part, 0, 0.8)), withoutProgress(job))};
        if (countShownMeshes(model).triangles > 0 && (options.measuresError || options.maxError))
            result.report.error = compare(model, result.model, subJob(part, 0.8, 1), addressableTriangles).posed;
        result.report.stop = countTriangles(result.model, copies) <= budget ? Stop::Budget
                             : options.maxError                             ? Stop::MaxError
                                                                            : Stop::Blocked;

        if (!options.maxError || !result.report.error || result.report.error->max <= 1.01 * *options.maxError)
            return result;
        goal.maxError *= float(std::clamp(0.97 * *options.maxError / result.report.error->max, 0.4, 0.95));
    }
    return {model, {Distance(), Stop::Blocked}};
}

Simplification simplify(const Model& model, const SimplifyOptions& options, const JobControl& job)
{
    validate(model);
    return simplifyValid(model, options, std::vector<std::uint64_t>(model.shapes.size(), 1), job);
}

} // namespace tessera
