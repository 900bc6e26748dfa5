#include "base/limits.h"

#include "base/text.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::inline base {

[[noreturn]] static void refuseTriangles(const std::string& cause)
{
    throw LimitError(
        Diagnostic(DiagnosticCode::Limit, cause).withAdvice("Ask for less, or raise {}.", {OptionId::MaxTriangles}));
}

void requireTriangles(double triangles, std::uint64_t maxTriangles, const std::string& subject)
{
    const auto causeFor = [&](double limit) {
        return subject + " needs " + groupDigits(triangles) + " triangles, and the limit is " + groupDigits(limit) +
               ".";
    };
    if (!(triangles <= double(maxTriangles)))
        refuseTriangles(causeFor(double(maxTriangles)));
    if (triangles > addressableTriangles)
        throw LimitError(causeFor(addressableTriangles) + " Indices have 32 bits; ask for less.");
}

void requireTrianglesSoFar(double triangles, std::uint64_t maxTriangles, const std::string& subject)
{
    if (const auto limit = double(std::min(maxTriangles, addressableTriangles)); !(triangles <= limit))
        refuseTriangles(subject + " needs more triangles than the limit of " + groupDigits(limit) + ".");
}

void requireBudget(std::uint64_t input, std::uint64_t budget, std::uint64_t maxTriangles)
{
    if (budget < input)
        throw OptionError(
            "A budget of " + groupDigits(double(budget)) + " is less than the " + groupDigits(double(input)) +
            " triangles that the model has. Subdividing only adds triangles, and simplifying removes them.");
    requireTriangles(double(budget), maxTriangles, "That budget");
}

} // namespace tessera::inline base
