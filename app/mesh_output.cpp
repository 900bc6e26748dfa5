#include "mesh_output.h"

#include "base/files.h"
#include "base/text.h"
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
            {.setting = {.name = "flip-winding",
                         .help = "Reverse every triangle, and leave normals alone",
                         .group = "Output"},
             .negatable = true},
            {{.name = "up",
              .help = "Which way is up in the file, if its format does not say; slicers and CAD have z",
              .choices = {"y", "z"},
              .group = "Output",
              .kind = ui::SettingKind::Choice},
             "y"},
            {{.name = "scale",
              .help = "Multiply every length that is written; 1000 turns metres into millimetres",
              .placeholder = "X",
              .range = {1e-12, 1e12},
              .group = "Output",
              .kind = ui::SettingKind::Number},
             "1"},
            {vertexColors, "srgb"}};
}

MeshOutput::MeshOutput(const Arguments& arguments)
    : job(limitsFrom(arguments).threads, arguments.has("quiet")),
      writeOptions{.flipWinding = arguments.get<bool>("flip-winding"),
                   .up = arguments.get<std::string>("up") == "z" ? UpAxis::Z : UpAxis::Y,
                   .scale = arguments.get("scale", 1.0),
                   .vertexColors = arguments.get<std::string>("vertex-colors") == "linear" ? ColorEncoding::Linear
                                                                                           : ColorEncoding::Srgb},
      m_path(arguments.get<std::string>("output"))
{
    if (arguments.has("output")) {
        requireFormat(m_path, FileAccess::Write);
        requireWritable(m_path);
    }
}

void MeshOutput::reportSize(const Model& model, Report& report)
{
    const ModelSummary counts = summarize(model);
    report.fields["triangles"] = counts.triangles;
    report.fields["vertices"] = counts.vertices;
    report.lines.insert(report.lines.begin(),
                        fmt::format("{} triangles, {} vertices", groupDigits(double(counts.triangles)),
                                    groupDigits(double(counts.vertices))));
}

void MeshOutput::finish(const Model& model, Report& report)
{
    reportSize(model, report);
    if (m_path.empty())
        return;
    const WriteReport written =
        report.timed("write", [&] { return writeModel(model, m_path, writeOptions, job.phase("Writing")); });
    for (const std::filesystem::path& file : written.files)
        report.files.push_back(file.string());
    report.warnings.insert(report.warnings.end(), written.warnings.begin(), written.warnings.end());
}

} // namespace tessera::app
