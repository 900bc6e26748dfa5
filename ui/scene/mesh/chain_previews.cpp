#include "scene/mesh/chain_previews.h"

#include "base/limits.h"

namespace tessera::ui {

ChainPreviews makeChainPreviews(const ChainRequest& request, const JobControl& job)
{
    LodChainOptions options = request.options.value_or(LodChainOptions{
        .refining = {.subdivision = {.level = 0, .maxTriangles = addressableTriangles}, .maxInfluences = SIZE_MAX}});
    options.pixelError = 1;
    options.refining.addsNormals = true;
    const RefineRequest ofLevel{request.input, options.refining};
    LodChain chain = request.options ? makeLodChain(modelToRefine(ofLevel), options, job)
                                     : splitLevels(request.input->model, 1, job);
    ChainPreviews previews{request, {}, chain.measures, chain.height};
    for (RefineResult& level : chain.levels) {
        if (!request.options)
            level = refine(level.model, options.refining, {.stop = job.stop, .threads = job.threads});
        previews.levels.push_back(
            previewOf(ofLevel, std::move(level), previews.levels.empty() ? nullptr : previews.levels[0], job));
    }
    return previews;
}

} // namespace tessera::ui
