#include "mesh_output.h"

#include "base/files.h"
#include "base/text.h"
#include "caller.h"
#include "scene/mesh/mesh_settings.h"

#include <tessera/inspect.h>

#include <fmt/format.h>

namespace tessera::app {

std::vector<Option> MeshOutput::options()
{
    ui::Setting vertexColors = *ui::MeshSettings().table().find("vertex-colors");
    vertexColors.group = "Output";
    return {outputOption("MESH", fmt::format("The file to write: {}. Without it, only report",
                                             listAlternatives(fileFormats(FileAccess::Write), &FileFormat::extension))),
            forceOption(),
            {.setting = {.name = "flip-winding",
                         .help = "Reverse every triangle, and leave normals alone",
                         .group = "Output"},
             .negatable = true},
            {{.name = "up",
              .help = "Which way is up in the file, if its format does not say",
              .choices = {"y", "z"},
              .group = "Output",
              .kind = ui::SettingKind::Choice},
             "that of an OBJ, PLY or STL input; otherwise z for STL and y for the others"},
            {{.name = "scale",
              .help = "Multiply every length that is written; to or from STL, in place of converting the unit",
              .placeholder = "X",
              .range = {1e-12, 1e12},
              .group = "Output",
              .kind = ui::SettingKind::Number},
             "1, or that conversion"},
            {vertexColors, "srgb"}};
}

MeshOutput::MeshOutput(const Arguments& arguments)
    : job(arguments), m_arguments(arguments), m_path(arguments.get<std::string>("output"))
{
    if (arguments.has("output")) {
        requireFormat(m_path, FileAccess::Write);
        requireWritable(m_path);
    }
}

const std::filesystem::path& MeshOutput::destination() const
{
    return m_path.empty() && m_arguments.caller ? m_arguments.caller->destination : m_path;
}

WriteOptions MeshOutput::writeOptions(const Report& report) const
{
    WriteOptions options = replacingRules(m_arguments, report);
    options.flipWinding = m_arguments.get<bool>("flip-winding");
    if (m_arguments.has("up"))
        options.up = m_arguments.get<std::string>("up") == "z" ? UpAxis::Z : UpAxis::Y;
    if (m_arguments.has("scale"))
        options.scale = m_arguments.get<double>("scale");
    if (m_arguments.get<std::string>("vertex-colors") == "linear")
        options.vertexColors = ColorEncoding::Linear;
    return options;
}

void MeshOutput::reportSize(std::uint64_t triangles, std::uint64_t vertices, Report& report)
{
    report.fields["triangles"] = triangles;
    report.fields["vertices"] = vertices;
    report.lines.insert(report.lines.begin(), fmt::format("{} triangles, {} vertices", groupDigits(double(triangles)),
                                                          groupDigits(double(vertices))));
}

void MeshOutput::finish(Model model, Report& report)
{
    WriteReport written;
    if (m_path.empty()) {
        const ModelSummary counts = summarize(model);
        written = {.triangles = counts.triangles, .vertices = counts.vertices};
    } else {
        written = report.timed("write",
                               [&] { return writeModel(model, m_path, writeOptions(report), job.phase("Writing")); });
    }
    reportSize(written.triangles, written.vertices, report);
    for (const std::filesystem::path& file : written.files)
        report.files.push_back(file.string());
    report.warnings.insert(report.warnings.end(), written.warnings.begin(), written.warnings.end());
    std::vector<Model> levels;
    levels.push_back(std::move(model));
    keep(std::move(levels));
}

void MeshOutput::keep(std::vector<Model> levels) const
{
    if (!m_arguments.caller)
        return;
    const auto chain = std::make_shared<LodChain>();
    for (Model& level : levels)
        chain->levels.push_back({std::move(level)});
    m_arguments.caller->outcome.made = chain;
}

} // namespace tessera::app
