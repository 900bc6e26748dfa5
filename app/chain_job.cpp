#include "chain_job.h"

#include "base/text.h"
#include "mesh_output.h"

#include <tessera/inspect.h>

#include <fmt/format.h>

namespace tessera::app {

LodChainOptions chainOptionsFrom(const Arguments& arguments, const ModelSettings& read, RefineOptions refining)
{
    const ui::MeshSettings& settings = read.settings;
    if (arguments.has("budget") && arguments.has("levels"))
        throw OptionError("--levels cannot be combined with --budget, which gives the levels itself.");
    LodChainOptions options{.refining = std::move(refining)};
    options.refining.simplification = settings.simplification;
    if (!arguments.has("scheme") && !read.isSaved)
        options.refining.subdivision.scheme = Scheme::Curved;
    options.levels = int(arguments.get("levels", double(options.levels)));
    options.pixelError = arguments.get("pixel-error", options.pixelError);
    if (arguments.has("budget")) {
        const ui::Value budgets =
            ui::resolvePercentages(*settings.table().find("budget"), arguments.all("budget").back(),
                                   double(trianglesToChain(settings.model->model, options.refining)));
        std::ranges::copy(std::get<ui::Counts>(budgets), std::back_inserter(options.budgets));
    } else if (read.savedBudgets.size() > 1 && !arguments.has("levels")) {
        options.budgets.assign(read.savedBudgets.begin(), read.savedBudgets.end());
    }
    return options;
}

std::optional<LodLayout> layoutFrom(const Arguments& arguments, const std::filesystem::path& output)
{
    const FileFormat* format = findFormat(output);
    const bool isGltf = !format || format->name == "glTF";
    const std::string layout = arguments.get<std::string>("lod-layout", isGltf ? "msft" : "files");
    if (format && format->isScript)
        throw OptionError("The levels would write the script's files over each other. Name an SMD file, or a glTF.");
    if (!isGltf && layout != "files")
        throw OptionError(fmt::format(
            "{} cannot hold several levels in one file. Write glTF, or leave out --lod-layout.", format->name));
    return layout == "files" ? std::nullopt : std::optional(layout == "msft" ? LodLayout::Msft : LodLayout::Nodes);
}

void reportLodChain(const LodChain& chain, std::span<const WriteReport> written, double size, Report& report)
{
    const bool hasOwnFiles = written.size() > 1;
    for (std::size_t level = 0; level < chain.levels.size(); ++level) {
        const ModelSummary counts = summarize(chain.levels[level].model);
        const std::uint64_t triangles = hasOwnFiles ? written[level].triangles : counts.triangles;
        const std::uint64_t vertices = hasOwnFiles ? written[level].vertices : counts.vertices;
        const auto& [error, screenHeight] = chain.measures[level];
        nlohmann::ordered_json fields = {{"triangles", triangles},
                                         {"vertices", vertices},
                                         {"max_error", error.max},
                                         {"rms_error", error.rms},
                                         {"screen_height", nullptr}};
        std::string line = fmt::format("LOD{}: {} triangles", level, groupDigits(double(triangles)));
        if (std::isfinite(screenHeight)) {
            fields["screen_height"] = screenHeight;
            line += fmt::format(", error {}, below {} px high", lengthWithShare(error.max, size),
                                groupDigits(std::floor(screenHeight)));
        }
        if (hasOwnFiles)
            fields["file"] = written[level].files[0].string();
        if (level == 0) {
            report.fields["triangles"] = triangles;
            report.fields["vertices"] = vertices;
        }
        report.fields["lods"].push_back(fields);
        report.lines.push_back(std::move(line));
    }
}

} // namespace tessera::app
