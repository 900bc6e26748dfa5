#include "base/limits.h"

#include "base/text.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {

void requireTriangles(double triangles, std::uint64_t maxTriangles, const std::string& subject)
{
    const auto refuse = [&](double limit, const char* advice) {
        throw LimitError(subject + " needs " + groupDigits(triangles) + " triangles, and the limit is " +
                         groupDigits(limit) + ". " + advice);
    };
    if (!(triangles <= double(maxTriangles)))
        refuse(double(maxTriangles), "Ask for less, or raise the option maxTriangles.");
    if (triangles > addressableTriangles)
        refuse(addressableTriangles, "Indices have 32 bits; ask for less.");
}

void requireTrianglesSoFar(double triangles, std::uint64_t maxTriangles, const std::string& subject)
{
    if (const auto limit = double(std::min(maxTriangles, addressableTriangles)); !(triangles <= limit)) {
        throw LimitError(subject + " needs more triangles than the limit of " + groupDigits(limit) +
                         ". Ask for less, or raise the option maxTriangles.");
    }
}

void requireBudget(std::uint64_t input, std::uint64_t budget, std::uint64_t maxTriangles)
{
    if (budget < input)
        throw OptionError("A budget of " + groupDigits(double(budget)) + " is less than the " +
                          groupDigits(double(input)) + " triangles that the model has. Tessera only adds triangles.");
    requireTriangles(double(budget), maxTriangles, "That budget");
}

} // namespace tessera
