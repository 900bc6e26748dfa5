#include "formats/engine.h"

#include "base/text.h"
#include "model/counts.h"

#include <fmt/format.h>

namespace tessera {
namespace {

EngineLoad limitsOf(Engine engine)
{
    return engine == Engine::Source ? EngineLoad{65536, 65536, 128, 3} : EngineLoad{20000, 2048, 128, 1};
}

} // namespace

std::optional<Engine> engineFor(const Model& model, const FormatRow& row, std::optional<Engine> asked)
{
    return asked || !row.usualEngine ? asked : row.usualEngine(model);
}

std::size_t defaultInfluenceLimit(const Model& input, const FormatRow& row, std::optional<Engine> asked)
{
    if (const auto engine = engineFor(input, row, asked))
        return limitsOf(*engine).influences;
    return std::max<std::size_t>(4, mostInfluences(input));
}

std::vector<std::string> passedLimits(Engine engine, const EngineLoad& load)
{
    const EngineLoad limits = limitsOf(engine);
    std::vector<std::string> passed;
    const auto compare = [&](auto member, const char* what) {
        if (load.*member > limits.*member) {
            passed.push_back(fmt::format("{} {} pass {}'s limit of {}", groupDigits(double(load.*member)), what,
                                         engine == Engine::Source ? "Source" : "GoldSrc",
                                         groupDigits(double(limits.*member))));
        }
    };
    compare(&EngineLoad::triangles, "triangles");
    compare(&EngineLoad::vertices, "vertices");
    compare(&EngineLoad::bones, "bones");
    compare(&EngineLoad::influences, "influences on a vertex");
    return passed;
}

} // namespace tessera
