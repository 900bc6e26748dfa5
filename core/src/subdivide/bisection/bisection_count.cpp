#include "subdivide/bisection/bisection_count.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <map>

namespace tessera::inline subdivision {
namespace {

/// Counts the pieces of a triangle from the squares of its edges, in units of the limit.
class PieceCounter {
public:
    explicit PieceCounter(double enough) : m_enough(enough) {}

    double count(double a, double b, double longest)
    {
        if (a > longest)
            std::swap(a, longest);
        if (b > longest)
            std::swap(b, longest);
        if (!(longest > 1))
            return 1;
        // The longest edge alone needs more pieces than that.
        if (longest > m_enough * m_enough)
            return std::sqrt(longest);
        // Bisection makes few different shapes, so the large ones are worth remembering.
        if (longest < 64)
            return countHalves(a, b, longest);
        double& known = m_known[{float(std::min(a, b)), float(std::max(a, b)), float(longest)}];
        if (known == 0) {
            const double foot = (longest + a - b) / (2 * std::sqrt(longest));
            const double height = std::max(0.0, a - foot * foot);
            known = isSliver(longest, height, 1) ? estimateSliver(a, b, longest, height) : countHalves(a, b, longest);
        }
        return known;
    }

private:
    /// It is cut into nearly right-angled pieces, whose heights rise evenly from nothing to its own.
    double estimateSliver(double a, double b, double longest, double height)
    {
        const double step = std::max(height, 1.0);
        const auto segments = [&](double edge) {
            return edge > step ? std::exp2(std::ceil(std::log2(edge / step) / 2)) : 1;
        };
        const double base = longest / (segments(longest) * segments(longest));
        constexpr int samples = 4;
        double each = 0;
        for (int sample = 0; sample < samples; ++sample) {
            const double rise = height * std::pow((sample + 0.5) / samples, 2);
            each += count(base, rise, base + rise) / samples;
        }
        return std::round(each * (segments(a) + segments(b) + segments(longest) - 2));
    }

    double countHalves(double a, double b, double longest)
    {
        const double median = std::max(0.0, (a + b) / 2 - longest / 4); // by Apollonius's theorem
        const double first = count(a, median, longest / 4);
        return first > m_enough ? first : first + count(b, median, longest / 4);
    }

    double m_enough;
    std::map<std::array<float, 3>, double> m_known;
};

} // namespace

double countAfterSplitting(const Mesh& mesh, const EdgeLimit& limit, double enough)
{
    assert(limit.length > 0);
    const auto edge = [&](std::uint32_t start, std::uint32_t end) {
        return limit.squaredLengthOf(mesh.positions[start], mesh.positions[end]) / (limit.length * limit.length);
    };
    double total = 0;
    for (const glm::uvec3& triangle : mesh.triangles) {
        total += PieceCounter(enough).count(edge(triangle.x, triangle.y), edge(triangle.y, triangle.z),
                                            edge(triangle.z, triangle.x));
        if (total > enough)
            break;
    }
    return total;
}

} // namespace tessera::inline subdivision
