#include "base/limits.h"

#include <tessera/error.h>

namespace tessera {

std::string groupDigits(double count)
{
    if (!(count < 1e18))
        return "over 10^18";
    std::string text = std::to_string(std::uint64_t(count));
    for (std::size_t end = text.size(); end > 3; end -= 3)
        text.insert(end - 3, ",");
    return text;
}

void requireTriangles(double triangles, std::uint64_t maxTriangles, const std::string& subject)
{
    const auto refuse = [&](double limit, const char* advice) {
        throw LimitError(subject + " needs " + groupDigits(triangles) + " triangles, and the limit is " +
                         groupDigits(limit) + ". " + advice);
    };
    if (!(triangles <= double(maxTriangles)))
        refuse(double(maxTriangles), "Ask for less, or raise --max-triangles.");
    if (triangles > addressableTriangles)
        refuse(addressableTriangles, "Indices have 32 bits; ask for less.");
}

void requireTrianglesSoFar(double triangles, std::uint64_t maxTriangles, const std::string& subject)
{
    if (const auto limit = double(std::min(maxTriangles, addressableTriangles)); !(triangles <= limit)) {
        throw LimitError(subject + " needs more triangles than the limit of " + groupDigits(limit) +
                         ". Ask for less, or raise --max-triangles.");
    }
}

} // namespace tessera
