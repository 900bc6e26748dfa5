#include "lod/sphere_ladder.h"

#include "base/parallel.h"
#include "sphere/construction.h"

namespace tessera {

SphereLadder makeSphereLadder(SphereOptions options, int topLevel, const JobControl& job)
{
    options.radius = 1;
    options.mapping = SphereMapping::None;
    options.frequency = 1 << topLevel;
    checkSphereOptions(options);

    SphereLadder ladder;
    double coarseScale = 1;
    for (int level = 0; level <= topLevel; ++level) {
        options.frequency = 1 << level;
        const JobControl step = level == topLevel ? job : unreported(job);
        auto rung = std::make_shared<SphereRung>(SphereRung{.mesh = makeSphere(options, stage(step, 0, 0.6))});
        rung->mesh.attributes.clear(); // a sphere's normal is its position
        rung->coarsePositions.resize(rung->mesh.positions.size());

        const auto construction = makeConstruction(options, unreported(job));
        if (level > 0) {
            construction->writeCoarsePositions(coarseScale, rung->coarsePositions, stage(step, 0.6, 1));
        } else {
            for (std::size_t vertex = 0; vertex < rung->coarsePositions.size(); ++vertex)
                rung->coarsePositions[vertex] = {rung->mesh.positions[vertex], 1};
        }
        const TriangleExtremes extremes = construction->measure(unreported(job));
        coarseScale = extremes.scale(options);
        ladder.errors.push_back(extremes.quality(options).maxError);
        ladder.rungs.push_back(std::move(rung));
    }
    return ladder;
}

} // namespace tessera
