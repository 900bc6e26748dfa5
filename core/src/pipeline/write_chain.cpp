#include <tessera/lod_chain.h>

#include "base/file_set.h"
#include "base/parallel.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera {

std::vector<WriteReport> writeChain(std::span<const RefineResult> levels, const std::filesystem::path& path,
                                    const WriteOptions& options, const JobControl& job)
{
    FileSet files(options);
    if (levels.size() == 1) {
        if (levels[0].report.simplification)
            files.noteLoss("the triangles that simplifying removes are gone for good.");
        else if (levels[0].report.bake)
            files.noteLoss("the baked maps take the place of the model's own.");
        WriteReport report = addOnlyModel(files, levels[0].model, path, options, job);
        files.commit(job);
        return {std::move(report)};
    }
    std::vector<WriteReport> reports;
    const auto count = double(levels.size());
    for (std::size_t level = 0; level < levels.size(); ++level) {
        reports.push_back(addModel(files, levels[level].model, pathOfLevel(path, level), options,
                                   subJob(job, double(level) / count, double(level + 1) / count)));
    }
    files.commit(job);
    if (const std::filesystem::path next = pathOfLevel(path, levels.size()); os::fileId(next)) {
        for (WriteReport& report : reports)
            report.warnings.emplace_back(DiagnosticCode::OutputNotice,
                                         next.string() + " is from an earlier, longer chain, and is left as it is.",
                                         next);
    }
    return reports;
}

LodLayout chooseLayout(const std::filesystem::path& path, std::optional<LodLayout> wanted)
{
    const FileFormat* format = findFormat(path);
    const bool isGltf = !format || format->name == "glTF";
    if (!isGltf && wanted && wanted != LodLayout::Files)
        throw OptionError(fmt::format(
            "{} cannot hold several levels in one file. Write glTF, or choose a file for each level.", format->name));
    return wanted.value_or(isGltf ? LodLayout::Msft : LodLayout::Files);
}

std::vector<WriteReport> writeLodChain(const LodChain& chain, const std::filesystem::path& path,
                                       std::optional<LodLayout> layout, const WriteOptions& options,
                                       const JobControl& job)
{
    const LodLayout chosen = chooseLayout(path, layout);
    if (const FileFormat* format = findFormat(path); chosen == LodLayout::Files && !(format && format->isScript))
        return writeChain(chain.levels, path, options, job);
    const std::array whole = {RefineResult{combineLevels(chain, chosen), chain.levels[0].report}};
    return writeChain(whole, path, options, job);
}

Diagnostics warningsOfChain(std::span<const RefineResult> levels, std::span<const WriteReport> written)
{
    std::vector<Diagnostics> ofLevels;
    for (const RefineResult& level : levels) {
        ofLevels.push_back(level.report.warnings);
        if (!written.empty())
            std::ranges::copy(written[std::min(ofLevels.size(), written.size()) - 1].warnings,
                              std::back_inserter(ofLevels.back()));
    }
    Diagnostics warnings;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        for (const Diagnostic& warning : ofLevels[level]) {
            const auto hasIt = [&](const Diagnostics& list) { return std::ranges::count(list, warning) > 0; };
            if (!std::ranges::all_of(ofLevels, hasIt))
                warnings.push_back(warning.withPrefix(fmt::format("LOD{}: ", level)));
            else if (level == 0)
                warnings.push_back(warning);
        }
    }
    return warnings;
}

} // namespace tessera
