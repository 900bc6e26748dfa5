#include "models/model_outcome.h"

#include <tessera/inspect.h>

namespace tessera::app {

std::pair<std::uint64_t, std::uint64_t> ModelOutcome::trianglesAndVertices(std::size_t level) const
{
    if (written.size() == made->levels.size())
        return {written[level].triangles, written[level].vertices};
    const ModelSummary counts = summarize(made->levels[level].model);
    return {counts.triangles, counts.vertices};
}

double ModelOutcome::distanceOf(std::size_t level) const
{
    const std::optional<SimplifyReport>& simplified = made->levels[level].report.simplification;
    return !made->measures.empty() ? made->measures[level].error.max
           : !deviations.empty()   ? deviations[level]
                                   : simplified.value_or(SimplifyReport()).error.value_or(Distance()).max;
}

} // namespace tessera::app
