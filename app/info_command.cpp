#include "base/text.h"
#include "commands.h"
#include "scene/mesh/mesh_settings.h"
#include "scene/path_texts.h"
#include "scene_flags.h"
#include "terminal.h"

#include <tessera/formats.h>
#include <tessera/inspect.h>
#include <tessera/pose.h>
#include <tessera/subdivide.h>

#include <fmt/format.h>

namespace tessera::app {

static void reportParts(const Model& model, Report& report)
{
    report.fields["parts"] = nlohmann::ordered_json::array();
    const std::vector<Part> parts = listParts(model);
    if (!parts.empty())
        report.lines.emplace_back("Parts, with their triangles and materials:");
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Part& part = parts[index];
        report.fields["parts"].push_back(
            {{"name", part.name}, {"material", part.material}, {"triangles", part.triangles}});
        report.lines.push_back(fmt::format("  #{:<4}{:>11}  {}{}", index + 1, groupDigits(double(part.triangles)),
                                           part.name.empty() ? "unnamed" : part.name,
                                           part.material.empty() ? "" : " (" + part.material + ")"));
    }
}

static void reportBodyGroups(const Model& model, Report& report)
{
    for (const BodyGroup& group : bodyGroups(model)) {
        std::vector<std::string> choices(group.choices.size());
        std::ranges::transform(group.choices, choices.begin(), &BodyGroup::Choice::name);
        report.fields["body_groups"].push_back({{"name", group.name}, {"choices", choices}});
        report.lines.push_back(fmt::format("Body group {}: {}", group.name, listAlternatives(choices)));
    }
}

static void reportSolid(Solid solid, const FileFormat& format, Report& report)
{
    // A print is measured in its file's own axes, as a slicer shows it.
    if (format.isForPrinting)
        std::swap(solid.size.y, solid.size.z);
    report.fields["closed"] = solid.isClosed;
    report.fields["size"] = {solid.size.x, solid.size.y, solid.size.z};
    report.fields["volume"] = solid.isClosed ? nlohmann::ordered_json(solid.volume) : nullptr;
    report.lines.push_back(fmt::format("{:20}{}", "Closed", solid.isClosed ? "yes" : "no"));
    report.lines.push_back(
        fmt::format("{:20}{:.5g} × {:.5g} × {:.5g}", "Size", solid.size.x, solid.size.y, solid.size.z));
    report.lines.push_back(fmt::format(
        "{:20}{}", "Volume",
        !solid.isClosed ? "none, as it is not closed"
                        : fmt::format("{:.6g}{}", solid.volume, solid.volume < 0 ? ": it is inside out" : "")));
}

bool runInfo(const Words& words, Report& report)
{
    ui::MeshSettings settings;
    Usage usage{
        .name = "tessera info",
        .synopsis = "FILE [options]",
        .summary =
            "Counts and measures what a model holds. Edges are counted after joining vertices of equal position and "
            "weights, and welding seams.",
        .mostFiles = 1,
        .examples = {"tessera info hero.glb", "tessera info gun.smd --json"}};
    addSettingOptions(usage, settings, {"weld", "flex", "texture-path", "confine"});
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    if (arguments->files().empty())
        throw OptionError("tessera info needs a model. Usage: tessera info FILE");
    const ui::JobContext limits = limitsFrom(*arguments);
    TerminalJob job(*arguments);
    const ReadResult read = report.timed("read", [&] {
        return readModel(arguments->files()[0], readOptionsFrom(*arguments, settings), job.phase("Reading"));
    });
    report.warnings = read.warnings;
    report.inputs = ui::textsOf(read.inputs);
    std::optional<double> weld;
    if (arguments->has("weld"))
        weld = std::get<double>(ui::resolvePercentages(*settings.table().find("weld"), arguments->all("weld").back(),
                                                       longestSide(read.model)));
    const std::optional<Model> welded =
        report.timed("compute", [&] { return weldSeams(read.model, weld, job.phase("Welding")); });
    const Model& whole = welded ? *welded : read.model;
    const std::optional<Model> finest = countLevels(whole) > 1 ? std::optional(atLevel(whole, 0)) : std::nullopt;
    const Model& model = finest ? *finest : whole;
    const ModelSummary summary = summarize(model);
    std::uint64_t openEdges = 0;
    std::uint64_t nonManifoldEdges = 0;
    for (const EdgeFaults& faults : report.timed("compute", [&] { return findEdgeFaults(model); })) {
        openEdges += faults.open.size();
        nonManifoldEdges += faults.nonManifold.size();
    }

    std::vector<std::string> clips;
    std::vector<std::string> materials;
    for (const Clip& clip : model.clips)
        clips.push_back(fmt::format("{} ({:.2f} s)", clip.name.empty() ? "unnamed" : clip.name, duration(clip)));
    for (const Material& material : model.materials)
        materials.push_back(material.name.empty() ? "unnamed" : material.name);
    const auto add = [&](const char* field, const char* label, std::uint64_t count,
                         const std::vector<std::string>& names = {}) {
        report.fields[field] = count;
        report.lines.push_back(
            fmt::format("{:20}{}{}{}", label, groupDigits(double(count)), names.empty() ? "" : ": ", listNames(names)));
    };
    add("triangles", "Triangles", summary.triangles);
    std::string levels;
    for (int level = 0; finest && level < countLevels(whole); ++level) {
        const std::uint64_t triangles = summarize(atLevel(whole, level)).triangles;
        report.fields["lods"].push_back({{"triangles", triangles}});
        levels += (level == 0 ? "" : " / ") + groupDigits(double(triangles));
    }
    if (finest)
        report.lines.push_back(fmt::format("{:20}{}", "Levels of detail", levels));
    add("vertices", "Vertices", summary.vertices);
    add("materials", "Materials", materials.size(), materials);
    add("bones", "Bones", summary.joints.size());
    add("max_influences", "Most influences", summary.maxInfluences);
    add("animations", "Animations", clips.size(), clips);
    add("morph_targets", "Morph targets", summary.morphTargets);
    add("open_edges", "Open edges", openEdges);
    add("nonmanifold_edges", "Non-manifold edges", nonManifoldEdges);
    if (const auto crossings = report.timed("compute", [&] { return countCrossings(model, job.phase("Checking")); })) {
        add("crossings", "Crossings", *crossings);
    } else {
        report.fields["crossings"] = nullptr;
        report.lines.push_back(
            fmt::format("{:20}{}", "Crossings", "not counted, as too many triangles lie close together"));
    }
    const double longest = longestEdge(model);
    report.fields["longest_edge"] = longest;
    report.lines.push_back(fmt::format("{:20}{:.4g}", "Longest edge", longest));
    reportSolid(report.timed("compute", [&] { return measureSolid(model); }), *findFormat(arguments->files()[0]),
                report);
    reportParts(model, report);
    reportBodyGroups(model, report);
    return true;
}

} // namespace tessera::app
