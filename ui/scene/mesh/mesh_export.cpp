#include "scene/mesh/mesh_export.h"

#include <tessera/error.h>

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

} // namespace tessera::ui
