#include "mesh_output.h"

#include "base/files.h"
#include "base/text.h"

#include <tessera/inspect.h>

#include <fmt/format.h>

namespace tessera::app {

std::vector<Option> MeshOutput::options()
{
    return {outputOption("MESH", fmt::format("The file to write: {}. Without it, only report",
                                             listAlternatives(fileFormats(FileAccess::Write), &FileFormat::extension))),
            {.setting = {.name = "flip-winding",
                         .help = "Reverse every triangle, and leave normals alone",
                         .group = "Output"},
             .negatable = true}};
}

MeshOutput::MeshOutput(const Arguments& arguments)
    : job(limitsFrom(arguments).threads, arguments.has("quiet")), writeOptions{.flipWinding =
                                                                                   arguments.get<bool>("flip-winding")},
      m_path(arguments.get<std::string>("output"))
{
    if (arguments.has("output")) {
        requireFormat(m_path, FileAccess::Write);
        const AtomicFile trial(m_path);
    }
}

void MeshOutput::finish(const Model& model, Report& report)
{
    const ModelSummary counts = summarize(model);
    report.fields["triangles"] = counts.triangles;
    report.fields["vertices"] = counts.vertices;
    report.lines.insert(report.lines.begin(),
                        fmt::format("{} triangles, {} vertices", groupDigits(double(counts.triangles)),
                                    groupDigits(double(counts.vertices))));
    if (m_path.empty())
        return;
    const WriteReport written =
        report.timed("write", [&] { return writeModel(model, m_path, writeOptions, job.phase("Writing")); });
    for (const std::filesystem::path& file : written.files)
        report.files.push_back(file.string());
    report.warnings.insert(report.warnings.end(), written.warnings.begin(), written.warnings.end());
}

} // namespace tessera::app
