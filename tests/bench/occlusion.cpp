#include "bench/contest.h"
#include "bench/subjects.h"
#include "support/plain_occlusion.h"

#include <tessera/occlusion.h>
#include <tessera/subdivide.h>

#include <numeric>

namespace tessera::bench {
namespace {

using Values = std::vector<Buffer<float>>;

void enterEqualRays()
{
    constexpr int rays = 256;
    const auto model = std::make_shared<const Model>(skinnedFigure(82'000));
    const auto meanOf = [](const Buffer<float>& open) {
        return std::accumulate(open.begin(), open.end(), 0.0) / double(open.size());
    };
    enter({"occlusion, equal rays", "single Embree rays from the vertices, one thread", 0,
           keeping([=] { return test::openFractions(traceOcclusion(*model, {rays}, job())); }),
           keeping([=] { return test::bakeAtVertices(*model, rays, HUGE_VAL, {.threads = 1}); }),
           comparing<Values>(
               [=](const Values& a, const Values& b) { return std::abs(meanOf(a[0]) - meanOf(b[0])) < 0.02; }),
           3});
}

/// Rays from the vertices need a finer mesh for the same error. More rays than these hardly lower theirs.
void enterEqualError()
{
    const auto coarse = std::make_shared<const Model>(test::heapOfBalls());
    const auto fine = std::make_shared<const Model>(subdivide(*coarse, {.level = 2}));
    const auto hasLessError = [=](const Values& ours, const Values& peers) {
        return test::errorOverSurface(*coarse, ours) < test::errorOverSurface(*fine, peers);
    };
    enter({"occlusion, equal error", "rays from the vertices, both cores", 3,
           keeping([=] { return test::openFractions(traceOcclusion(*coarse, {64}, job())); }),
           keeping([=] { return test::bakeAtVertices(*fine, 32, HUGE_VAL, job()); }), comparing<Values>(hasLessError),
           5});
}

} // namespace

void enterOcclusion()
{
    enterEqualRays();
    enterEqualError();
}

} // namespace tessera::bench
