#include "base/text.h"
#include "commands.h"
#include "scene/mesh/mesh_settings.h"
#include "scene_flags.h"
#include "terminal.h"

#include <tessera/compare.h>
#include <tessera/formats.h>
#include <tessera/inspect.h>

#include <fmt/format.h>

namespace tessera::app {

static ui::Setting failAboveSetting()
{
    return {.name = "fail-above",
            .help = "End with exit status 1 if they are further apart than this in any pose",
            .placeholder = "LENGTH",
            .range = {0, 1e30},
            .hundredPercent = [](const ui::Settings&) { return 1.0; },
            .group = "Output",
            .kind = ui::SettingKind::Number};
}

bool runCompare(const Words& words, Report& report)
{
    ui::MeshSettings settings;
    Usage usage{.name = "tessera compare",
                .synopsis = "A B [options]",
                .summary = "Measures how far the surfaces of two models are apart: at rest, through the clips that "
                           "both have, and at each morph target. Lengths are in the units of A, and a percentage is of "
                           "its longest side.",
                .options = {{failAboveSetting(), "none"}},
                .mostFiles = 2,
                .examples = {"tessera compare hero.glb hero_fine.glb",
                             "tessera compare part.stl smooth.stl --fail-above 0.5% --json"}};
    addSettingOptions(usage, settings, {"texture-path", "confine"});
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    if (arguments->files().size() < 2)
        throw OptionError("tessera compare needs two models. Usage: tessera compare A B");
    const ui::JobContext limits = limitsFrom(*arguments);
    TerminalJob job(*arguments);
    const auto read = [&](const std::string& path) {
        ui::ModelRef loaded = report.timed("read", [&] {
            return modelToConvert(*arguments, path, readOptionsFrom(*arguments, settings), job.phase("Reading"),
                                  report.warnings);
        });
        report.noteInputs(loaded->inputs);
        return loaded;
    };
    const ui::ModelRef reference = read(arguments->files()[0]);
    const Model& first = reference->model;
    Model second = read(arguments->files()[1])->model;
    matchUnitsAndAxes(second, first);
    const Comparison found =
        report.timed("compute", [&] { return compare(first, second, job.phase("Measuring"), limits.maxTriangles); });
    std::ranges::copy(found.warnings, std::back_inserter(report.warnings));

    const double size = reference->longestSide;
    const ModelSummary counts = summarize(second);
    report.fields["triangles"] = counts.triangles;
    report.fields["vertices"] = counts.vertices;
    const auto add = [&](const char* field, const std::string& label, const Distance& distance) {
        report.fields[field] = {{"max", distance.max}, {"rms", distance.rms}};
        if (!label.empty())
            report.lines.push_back(fmt::format("{}: at most {}, root mean square {:.3g}", label,
                                               lengthWithShare(distance.max, size), distance.rms));
    };
    add("rest", "At rest", found.rest);
    add("posed", found.poses > 1 ? fmt::format("In {} poses", groupDigits(double(found.poses))) : "", found.posed);
    report.fields["poses"] = found.poses;
    if (!found.worstPose.empty()) {
        report.fields["worst_pose"] = found.worstPose;
        report.lines.push_back("Furthest in " + found.worstPose);
    }
    if (arguments->has("fail-above")) {
        const double limit =
            std::get<double>(ui::resolvePercentages(failAboveSetting(), arguments->all("fail-above").back(), size));
        report.failed = found.posed.max > limit;
        if (report.failed)
            report.warnings.emplace_back(
                DiagnosticCode::ErrorNotReached,
                fmt::format("The models are {:.4g} apart, which is above the {:.4g} allowed.", found.posed.max, limit));
    }
    return true;
}

} // namespace tessera::app
