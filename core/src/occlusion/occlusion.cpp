#include <tessera/occlusion.h>

#include "base/parallel.h"
#include "base/text.h"
#include "model/validation.h"
#include "occlusion/darkness.h"
#include "occlusion/image_bake.h"
#include "occlusion/motion_bake.h"
#include "occlusion/options.h"
#include "occlusion/vertex_bake.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

std::string nameOfShape(const Model& model, std::size_t shape)
{
    return model.shapes[shape].name.empty() ? fmt::format("number {}", shape) : model.shapes[shape].name;
}

/// Gives vertex values to the primitives that take part and have no image. Returns their shapes' names.
std::vector<std::string> bakeTheRest(const PosedScene& posedScene, Occlusion& occlusion, const JobControl& job)
{
    std::vector<bool> wanted(occlusion.primitives.size());
    std::vector<bool> isNamed(posedScene.bakeSet.model.shapes.size());
    std::vector<std::string> names;
    for (const BakeSet::Member& member : posedScene.bakeSet.members) {
        wanted[member.number] = occlusion.primitives[member.number].image < 0;
        if (wanted[member.number] && !isNamed[member.placement.shape]) {
            isNamed[member.placement.shape] = true;
            names.push_back(nameOfShape(posedScene.bakeSet.model, member.placement.shape));
        }
    }
    if (names.empty())
        return names;
    std::vector<Buffer<float>> open = bakeVertices(posedScene, posedScene.bakeSet.options.rays, job, wanted);
    for (std::size_t number = 0; number < open.size(); ++number) {
        if (wanted[number])
            occlusion.primitives[number].open = std::move(open[number]);
    }
    return names;
}

void bakeStill(const PosedScene& posedScene, Occlusion& occlusion, const JobControl& job)
{
    if (!posedScene.bakeSet.options.textureSize) {
        bakeTheRest(posedScene, occlusion, job);
        return;
    }
    bakeImages(posedScene, occlusion, subJob(job, 0, 0.95));
    if (const std::vector<std::string> names = bakeTheRest(posedScene, occlusion, subJob(job, 0.95, 1)); !names.empty())
        occlusion.warnings.emplace_back(
            DiagnosticCode::Occlusion,
            fmt::format("meshes without texture coordinates can have occlusion only as vertex colours: {}.",
                        listNames(names)));
}

void warnOfInstances(const BakeSet& bakeSet, Diagnostics& warnings)
{
    std::vector<int> timesPlaced(bakeSet.firstOfShape.back());
    std::vector<bool> isNamed(bakeSet.model.shapes.size());
    for (const BakeSet::Member& member : bakeSet.members) {
        if (++timesPlaced[member.number] < 2 || isNamed[member.placement.shape])
            continue;
        isNamed[member.placement.shape] = true;
        warnings.emplace_back(
            DiagnosticCode::Occlusion,
            fmt::format("the mesh '{}' is placed several times and has one set of colours, so it gets "
                        "the mean of their occlusion.",
                        bakeSet.model.shapes[member.placement.shape].name));
    }
}

void warnOfEarlierBake(const BakeSet& bakeSet, Diagnostics& warnings)
{
    const auto movesOcclusion = [](const BakeSet::Member& member) {
        return std::ranges::count(member.primitive->mesh.morphTargets, "occlusion_1", &MorphTarget::name) > 0;
    };
    if (std::ranges::any_of(bakeSet.members, movesOcclusion))
        warnings.emplace_back(DiagnosticCode::Occlusion,
                              "the model already has moving occlusion, so its shadows are doubled. Bake the original.");
}

void warnOfDarkness(const PosedScene& posedScene, Diagnostics& warnings, const JobControl& job)
{
    const std::optional<double> distance = distanceAgainstDarkness(posedScene, job);
    if (!distance)
        return;
    const double step = std::pow(10, std::floor(std::log10(*distance)) - 1);
    const Diagnostic dark(DiagnosticCode::Occlusion,
                          "much of the model is shut in from the sky, as a room is, and bakes nearly black.");
    warnings.push_back(dark.withAdvice(fmt::format("Set {{}} to about {:g}.", std::round(*distance / step) * step),
                                       {OptionId::OcclusionDistance}));
}

} // namespace

Occlusion traceOcclusion(const Model& model, const OcclusionOptions& options, const JobControl& job)
{
    validate(model, options.textureSize ? Validation::Whole : Validation::Geometry);
    validate(options, model);
    checkpoint(job, 0);
    const BakeSet bakeSet(model, options, job);
    Occlusion occlusion;
    occlusion.primitives.resize(bakeSet.firstOfShape.back());
    if (bakeSet.members.empty()) {
        occlusion.warnings.emplace_back(DiagnosticCode::Occlusion,
                                        "every part is hidden or ignored, so no ambient occlusion is baked.");
        return occlusion;
    }
    const PosedScene posedScene = poseAsAsked(bakeSet, job);
    warnOfDarkness(posedScene, occlusion.warnings, job);
    warnOfInstances(bakeSet, occlusion.warnings);
    warnOfEarlierBake(bakeSet, occlusion.warnings);
    if (options.motionTargets && model.clips.empty())
        occlusion.warnings.emplace_back(DiagnosticCode::Occlusion,
                                        "the model has no animation, so its occlusion is baked standing still.");
    if (options.motionTargets && !model.clips.empty())
        bakeMotion(bakeSet, occlusion, job);
    else
        bakeStill(posedScene, occlusion, job);
    return occlusion;
}

void bakeOcclusion(Model& model, const OcclusionOptions& options, const JobControl& job)
{
    applyOcclusion(model, traceOcclusion(model, options, job), options.strength);
}

} // namespace tessera
