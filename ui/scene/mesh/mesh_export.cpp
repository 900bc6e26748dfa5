#include "scene/mesh/mesh_export.h"

#include "base/file_set.h"
#include "base/parallel.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera::ui {

std::vector<RefineResult> refineLevels(const Model& model, const MeshSettings& settings, const RefineOptions& options,
                                       const JobControl& job)
{
    if (settings.budget.size() > 1 && usualFormat(model).isScript &&
        findFormat(options.destination) == &usualFormat(model))
        throw OptionError("Several budgets would write the script's files over each other. Give one for each folder.");
    if (settings.budget.size() > 1)
        return refineChain(model, options, std::vector<std::uint64_t>(settings.budget.begin(), settings.budget.end()),
                           job);
    std::vector<RefineResult> one;
    one.push_back(refine(model, options, job));
    return one;
}

std::vector<WriteReport> writeLevels(std::span<const RefineResult> levels, const std::filesystem::path& path,
                                     const WriteOptions& options, const JobControl& job)
{
    if (levels.size() == 1)
        return {writeModel(levels[0].model, path, options, job)};
    FileSet files(options);
    std::vector<WriteReport> reports;
    const auto count = double(levels.size());
    for (std::size_t level = 0; level < levels.size(); ++level) {
        reports.push_back(addModel(files, levels[level].model, pathOfLevel(path, level), options,
                                   subJob(job, double(level) / count, double(level + 1) / count)));
    }
    files.commit(job);
    if (const std::filesystem::path next = pathOfLevel(path, levels.size()); os::fileId(next)) {
        for (WriteReport& report : reports)
            report.warnings.push_back(next.string() + " is from an earlier, longer chain, and is left as it is.");
    }
    return reports;
}

std::vector<std::string> gatherWarnings(std::span<const RefineResult> levels, std::span<const WriteReport> written)
{
    std::vector<std::vector<std::string>> ofLevels;
    for (const RefineResult& level : levels) {
        ofLevels.push_back(level.report.warnings);
        if (!written.empty())
            std::ranges::copy(written[ofLevels.size() - 1].warnings, std::back_inserter(ofLevels.back()));
    }
    std::vector<std::string> warnings;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        for (const std::string& warning : ofLevels[level]) {
            const auto hasIt = [&](const std::vector<std::string>& list) {
                return std::ranges::count(list, warning) > 0;
            };
            if (!std::ranges::all_of(ofLevels, hasIt))
                warnings.push_back(fmt::format("LOD{}: {}", level, warning));
            else if (level == 0)
                warnings.push_back(warning);
        }
    }
    return warnings;
}

} // namespace tessera::ui
