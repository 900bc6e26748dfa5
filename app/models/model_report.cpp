#include "models/model_report.h"

#include "base/text.h"
#include "mesh_output.h"
#include "scene/path_texts.h"

#include <tessera/inspect.h>

#include <fmt/format.h>

namespace tessera::app {
namespace {

/// What ended the refinement, as the field `stopped_by` has it and for people.
std::pair<const char*, const char*> describeStop(ErrorReport::Stop stop)
{
    constexpr std::pair<const char*, const char*> names[] = {
        {"level", ""},
        {"max_error", ": stopped at --max-error"},
        {"budget", ": stopped at --budget"},
        {"no_error_left", ": stopped early, as no error is left"},
        {"blocked", ": stopped, as the worst place cannot be refined"},
        {"engine_limits", ": stopped at the engine's limits"}};
    return names[std::size_t(stop)];
}

nlohmann::ordered_json fieldsOf(const RefineReport& refined)
{
    nlohmann::ordered_json fields = {{"max_influences", refined.influences.maxInfluences},
                                     {"pose_error", refined.influences.poseError}};
    if (refined.error)
        fields["max_error"] = refined.error->maxError;
    if (refined.error && refined.error->stop != ErrorReport::Stop::Done)
        fields["stopped_by"] = describeStop(refined.error->stop).first;
    if (refined.occlusionError)
        fields["ao_error"] = *refined.occlusionError;
    if (refined.occlusionMotionError)
        fields["ao_motion_error"] = *refined.occlusionMotionError;
    // Without triangles that follow the shadows, the only error of the occlusion is that in motion.
    if (refined.occlusionMotionError && !refined.occlusionError)
        fields["ao_error"] = *refined.occlusionMotionError;
    return fields;
}

std::string errorLine(const RefineReport& refined)
{
    const ErrorReport& error = *refined.error;
    if (refined.keptJointsWhole && !refined.occlusionError)
        return fmt::format("{:.3g}, with edges between bones left whole{}", error.maxError,
                           describeStop(error.stop).second);
    if (!refined.occlusionError)
        return fmt::format("{:.3g}{}", error.maxError, describeStop(error.stop).second);
    return fmt::format("{:.3g}, of the occlusion {:.2g}{}", error.maxError, *refined.occlusionError,
                       error.stop == ErrorReport::Stop::MaxError ? ": stopped within the tolerance"
                                                                 : describeStop(error.stop).second);
}

/// Adds to `fields`, and returns the rest of the level's line.
std::string describeLevel(const ModelOutcome& outcome, std::size_t level, double size, nlohmann::ordered_json& fields)
{
    if (outcome.made->measures.empty()) {
        fields.update(fieldsOf(outcome.made->levels[level].report));
        fields["deviation"] = outcome.deviations[level];
        return ", error " + errorLine(outcome.made->levels[level].report);
    }
    const auto& [error, screenHeight] = outcome.made->measures[level];
    fields.update({{"max_error", error.max}, {"rms_error", error.rms}, {"screen_height", nullptr}});
    if (!std::isfinite(screenHeight))
        return {};
    fields["screen_height"] = screenHeight;
    return fmt::format(", error {}, below {} px high", lengthWithShare(error.max, size),
                       groupDigits(std::floor(screenHeight)));
}

void reportLevels(const ModelOutcome& outcome, double size, Report& report)
{
    for (std::size_t level = 0; level < outcome.made->levels.size(); ++level) {
        const auto [triangles, vertices] = outcome.trianglesAndVertices(level);
        nlohmann::ordered_json fields = {{"triangles", triangles}, {"vertices", vertices}};
        report.lines.push_back(fmt::format("LOD{}: {} triangles{}", level, groupDigits(double(triangles)),
                                           describeLevel(outcome, level, size, fields)));
        if (outcome.written.size() > 1)
            fields["file"] = outcome.written[level].files[0].string();
        report.fields["lods"].push_back(fields);
    }
}

void reportSubModels(const RefineReport& refined, const ui::MeshSettings& settings, Report& report)
{
    for (const SubModelUse& use : refined.subModels) {
        report.fields["sub_models"].push_back({{"name", use.name},
                                               {"triangles", use.triangles},
                                               {"tightest", use.tightest},
                                               {"count", use.count},
                                               {"limit", use.limit}});
        if (settings.refining.fitsLimits)
            report.lines.push_back(fmt::format("{}: {} triangles, {} of {} {}", use.name.empty() ? "In all" : use.name,
                                               groupDigits(double(use.triangles)), groupDigits(double(use.count)),
                                               groupDigits(double(use.limit)), use.tightest));
    }
}

void reportResult(const ui::MeshSettings& settings, const RefineResult& finest, bool advisesScheme, Report& report)
{
    const RefineReport& refined = finest.report;
    report.fields.update(fieldsOf(refined));
    if (refined.error && settings.budget.size() <= 1)
        report.lines.push_back("Error " + errorLine(refined));
    if (settings.subdivision.scheme == Scheme::CatmullClark)
        report.fields["paired_triangles"] = refined.pairedTriangles;
    if (refined.pairedTriangles > 0)
        report.lines.push_back(
            fmt::format("Paired {} triangles into quads", groupDigits(double(refined.pairedTriangles))));
    if (refined.occlusionMotionError)
        report.lines.push_back(
            fmt::format("Occlusion in motion: root-mean-square error {:.2g}", *refined.occlusionMotionError));
    report.fields["pose_error_clips"] = finest.model.clips.size();
    const std::string poseError =
        finest.model.clips.empty() ? "" : fmt::format(", pose error {:.3g}", refined.influences.poseError);
    if (refined.influences.maxInfluences > 0)
        report.lines.push_back(fmt::format("Most influences {}{}", refined.influences.maxInfluences, poseError));
    reportSubModels(refined, settings, report);
    if (!refined.simplification && !refined.bake && !refined.atlas && advisesScheme &&
        settings.subdivision.scheme == Scheme::Linear && !settings.ao && !settings.followsError() &&
        !settings.displaces() && (settings.adaptive || settings.subdivision.level > 0))
        report.lines.emplace_back("The shape is as it was. --scheme curved or loop rounds it.");
}

void reportDeviation(double deviation, double size, Report& report)
{
    report.fields["deviation"] = deviation;
    if (deviation > 0)
        report.lines.push_back("Deviation from the input " + lengthWithShare(deviation, size));
}

void reportSimplification(const SimplifyReport& simplified, double size, Report& report)
{
    const Distance error = simplified.error.value_or(Distance());
    report.fields["max_error"] = error.max;
    report.fields["rms_error"] = error.rms;
    report.fields["stopped_by"] = describeStop(simplified.stop).first;
    report.lines.push_back(
        fmt::format("Error {}, root mean square {:.3g}{}", lengthWithShare(error.max, size), error.rms,
                    simplified.stop == ErrorReport::Stop::Blocked ? "" : describeStop(simplified.stop).second));
}

void reportMaps(const RefineReport& refined, Report& report)
{
    if (const std::optional<AtlasReport>& atlas = refined.atlas) {
        report.fields["charts"] = atlas->charts;
        report.fields["atlas_used"] = atlas->usedShare;
        report.lines.push_back(fmt::format(
            "Unwrapped into {} chart{}, which use{} {:.0f}% of the atlas{}", groupDigits(double(atlas->charts)),
            atlas->charts == 1 ? "" : "s", atlas->charts == 1 ? "s" : "", 100 * atlas->usedShare,
            refined.atlasSet > 0 ? fmt::format(", as TEXCOORD_{}", refined.atlasSet) : ""));
    }
    if (const std::optional<BakeReport>& bake = refined.bake) {
        report.fields["unwrapped"] = bake->atlas.has_value();
        report.fields["maps"] = bake->maps;
        report.fields["texels_missed"] = bake->missedShare;
        report.lines.push_back(bake->maps.empty()
                                   ? "No map is written, as none would carry anything"
                                   : fmt::format("Baked {}{}; {:.2f}% of the texels found no surface",
                                                 listNames(bake->maps), bake->atlas ? "" : " by the model's own UVs",
                                                 100 * bake->missedShare));
    }
}

void reportMissingTextures(const ui::LoadedModel& input, const std::filesystem::path& output, Report& report)
{
    report.fields["missing_textures"] = input.missingTextures;
    // In the format that it came from, the model finds its textures by name as it did before.
    if (!output.empty() && findFormat(output) != findFormat(input.path) && !input.missingTextures.empty())
        report.lines.push_back(
            fmt::format("No texture was found beside the model for {}", listNames(input.missingTextures)));
}

} // namespace

void reportOutcome(const ModelOutcome& outcome, const ui::MeshSettings& settings, bool advisesScheme, Report& report)
{
    const RefineReport& finest = outcome.made->levels[0].report;
    const double size = settings.model->longestSide;
    const auto [triangles, vertices] = outcome.trianglesAndVertices(0);
    MeshOutput::reportSize(triangles, vertices, report);
    if (!settings.makesChain) {
        reportResult(settings, outcome.made->levels[0], advisesScheme, report);
        if (finest.simplification)
            reportSimplification(*finest.simplification, size, report);
    }
    if (!outcome.deviations.empty())
        reportDeviation(outcome.deviations[0], size, report);
    reportMaps(finest, report);
    if (finest.chosenError) {
        report.fields["chosen_error"] = *finest.chosenError;
        report.lines.push_back(fmt::format("Chose --max-error {:.3g} to suit the height", *finest.chosenError));
    }
    if (outcome.made->levels.size() > 1)
        reportLevels(outcome, size, report);
    std::ranges::copy(warningsOfChain(outcome.made->levels, outcome.written), std::back_inserter(report.warnings));
    for (const WriteReport& written : outcome.written)
        std::ranges::copy(ui::textsOf(written.files), std::back_inserter(report.files));
    const std::filesystem::path output =
        outcome.written.empty() ? std::filesystem::path() : outcome.written[0].files[0];
    report.countsFiles = outcome.written.size() == 1 && findFormat(output)->isScript;
    reportMissingTextures(*settings.model, output, report);
}

} // namespace tessera::app
