#include "scene/mesh/mesh_export.h"

#include <tessera/error.h>

namespace tessera::ui {

/// A destination may count a mesh once for each copy, which the model's own count does not.
static Counts budgetsFor(const Model& model, const MeshSettings& settings, const RefineOptions& options)
{
    const Setting& budget = *settings.table().find("budget");
    const Value given = settings.asGiven(budget);
    return std::holds_alternative<std::string>(given)
               ? std::get<Counts>(resolvePercentages(budget, given, double(trianglesToChain(model, options))))
               : settings.budget;
}

LodChain makeLevels(const Model& model, const MeshSettings& settings, RefineOptions options, const JobControl& job)
{
    if (settings.makesChain) {
        static_cast<void>(chooseLayout(options.destination, settings.lodLayout));
        return makeLodChain(model, settings.chainOptions(options, budgetsFor(model, settings, options)), job);
    }
    if (const FileFormat* format = findFormat(options.destination);
        settings.budget.size() > 1 && usualFormat(model).isScript && format == &usualFormat(model))
        throw OptionError("Several budgets would write the script's files over each other. Give one for each folder, "
                          "or make levels of detail.");
    if (settings.budget.size() > 1)
        return {refineChain(model, options, std::vector<std::uint64_t>(settings.budget.begin(), settings.budget.end()),
                            job)};
    if (options.simplification &&
        std::holds_alternative<std::string>(settings.asGiven(*settings.table().find("budget")))) {
        options.simplification->share = settings.budget[0] / std::max(1.0, double(settings.input()->summary.triangles));
        options.simplification->budget.reset();
    }
    LodChain one;
    one.levels.push_back(refine(model, options, job));
    return one;
}

std::vector<WriteReport> writeLevels(const LodChain& made, const MeshSettings& settings,
                                     const std::filesystem::path& path, const WriteOptions& options,
                                     const JobControl& job)
{
    return settings.makesChain ? writeLodChain(made, path, settings.lodLayout, settings.writeOptions(options), job)
                               : writeChain(made.levels, path, settings.writeOptions(options), job);
}

} // namespace tessera::ui
