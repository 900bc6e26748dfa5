#include "formats/engine.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::inline formats {

std::optional<Engine> engineFor(const Model& model, const FormatRow& row, std::optional<Engine> asked)
{
    return asked || !row.usualEngine ? asked : row.usualEngine(model);
}

const char* nameOf(Engine engine)
{
    return engine == Engine::Source ? "Source" : "GoldSrc";
}

const EngineLimits& limitsOf(Engine engine)
{
    static constexpr EngineLimits source{.load = {65536, 65535, HUGE_VAL, 10000, 32768},
                                         .safeVertices = 21845,
                                         .bones = 127,
                                         .materials = 32,
                                         .influences = 3,
                                         .leastWeight = 0.05F,
                                         .boneName = 127,
                                         // The line must be under 64 bytes, with its end.
                                         .materialName = 61,
                                         .sequenceName = 127};
    static constexpr EngineLimits goldSrc{.load = {20000, 2048, 2048, HUGE_VAL, HUGE_VAL},
                                          .safeVertices = 2048,
                                          .bones = 127,
                                          .materials = 100,
                                          .influences = 1,
                                          .boneName = 31,
                                          .materialName = 61,
                                          .sequenceName = 31};
    return engine == Engine::Source ? source : goldSrc;
}

std::array<Tally, 5> talliesOf(const EngineLoad& load, const EngineLoad& limits)
{
    return {{{"triangles", load.triangles, limits.triangles},
             {"vertices", load.vertices, limits.vertices},
             {"normals", load.normals, limits.normals},
             {"flexed vertices", load.flexedVertices, limits.flexedVertices},
             {"vertices of one material", load.materialVertices, limits.materialVertices}}};
}

Tally tightestOf(const EngineLoad& load, const EngineLoad& limits)
{
    return std::ranges::max(talliesOf(load, limits), {}, [](const Tally& tally) { return tally.count / tally.limit; });
}

std::string describePassed(Engine engine, const Tally& tally, const std::string& subModel)
{
    return fmt::format("{} {}{} pass {}'s limit of {}", groupDigits(tally.count), tally.what,
                       subModel.empty() ? "" : " in " + subModel, nameOf(engine), groupDigits(tally.limit));
}

} // namespace tessera::inline formats
