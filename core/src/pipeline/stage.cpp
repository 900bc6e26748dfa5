#include "pipeline/stage.h"

#include "base/parallel.h"

namespace tessera {

void runStages(std::span<const Stage> stages, const Plan& plan, Work& work, const JobControl& job)
{
    double total = 0;
    for (const Stage& stage : stages)
        total += stage.weight;
    double done = 0;
    for (const Stage& stage : stages) {
        stage.run(plan, work,
                  stage.weight > 0 ? subJob(job, done / total, (done + stage.weight) / total) : withoutProgress(job));
        done += stage.weight;
    }
}

} // namespace tessera
