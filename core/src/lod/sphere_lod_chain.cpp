#include <tessera/lod.h>

#include "base/parallel.h"
#include "sphere/construction.h"

#include <tessera/error.h>

namespace tessera {

SphereLodChain makeSphereLodChain(SphereOptions options, int topLevel, const JobControl& job)
{
    if (topLevel < 0 || topLevel > 30)
        throw OptionError("The top level must be from 0 to 30.");
    options = {.base = options.base,
               .method = options.method,
               .frequency = 1 << topLevel,
               .fit = options.fit,
               .maxTriangles = options.maxTriangles};
    validate(options);

    SphereLodChain chain;
    double coarseScale = 1;
    for (int level = 0; level <= topLevel; ++level) {
        options.frequency = 1 << level;
        const JobControl step = level == topLevel ? job : withoutProgress(job);
        auto lod = std::make_shared<SphereLod>(SphereLod{.mesh = makeSphere(options, subJob(step, 0, 0.6))});
        lod->mesh.attributes.clear(); // a sphere's normal is its position
        lod->coarsePositions.resize(lod->mesh.positions.size());

        const auto construction = makeNestedConstruction(options, withoutProgress(job));
        if (level > 0) {
            construction->writeCoarsePositions(coarseScale, lod->coarsePositions, subJob(step, 0.6, 1));
        } else {
            for (std::size_t vertex = 0; vertex < lod->coarsePositions.size(); ++vertex)
                lod->coarsePositions[vertex] = {lod->mesh.positions[vertex], 1};
        }
        const TriangleExtremes extremes = construction->measure(withoutProgress(job));
        coarseScale = extremes.scale(options);
        chain.errors.push_back(extremes.quality(options).maxError);
        chain.levels.push_back(std::move(lod));
    }
    return chain;
}

} // namespace tessera
