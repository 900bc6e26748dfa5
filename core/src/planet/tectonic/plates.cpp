#include "planet/tectonic/plates.h"

#include "planet/tectonic/dice.h"
#include "planet/terrain/ease.h"

#include <array>
#include <cassert>

namespace tessera::planet {
namespace {

constexpr std::size_t mostPlates = 24;

glm::dvec3 randomDirection(Dice& dice)
{
    while (true) {
        const glm::dvec3 point{dice.either(), dice.either(), dice.either()};
        if (const double length = glm::length(point); length > 0.1 && length < 1)
            return point / length;
    }
}

/// Both fall from 1 at 0 to 0 at ±1, the first with a round top and the second with a sharp one.
double bump(double across)
{
    return ease(1.0, 0.0, std::abs(across));
}

double crest(double across)
{
    const double left = std::max(1 - std::abs(across), 0.0);
    return left * (0.6 + 0.4 * ease(0.0, 0.8, left));
}

} // namespace

Plates::Plates(std::uint64_t seed, int count, double widening) : m_widening(widening)
{
    assert(std::size_t(count) <= mostPlates);
    Dice dice{seed};
    while (std::ssize(m_plates) < count) {
        const glm::dvec3 centre = randomDirection(dice);
        if (std::ranges::none_of(m_plates, [&](const Plate& other) { return glm::dot(other.centre, centre) > 0.9; }))
            m_plates.push_back({centre, randomDirection(dice), 1 - 2 * double(m_plates.size()) / (count - 1)});
    }
}

Tectonics Plates::at(const glm::dvec3& direction) const
{
    std::array<double, mostPlates> closeness{};
    for (std::size_t plate = 0; plate < m_plates.size(); ++plate)
        closeness[plate] = glm::dot(direction, m_plates[plate].centre);
    const double closest = std::ranges::max(std::span(closeness).first(m_plates.size()));

    Tectonics sum;
    double weights = 0;
    const double reach = 0.3 * m_widening;
    for (std::size_t upper = 0; upper < m_plates.size(); ++upper) {
        if (closeness[upper] < closest - reach)
            continue;
        const Plate& over = m_plates[upper];
        const double own = ease(0.1, 0.0, closest - closeness[upper]);
        sum.buoyancy += float(own * over.buoyancy);
        weights += own;
        for (std::size_t lower = upper + 1; lower < m_plates.size(); ++lower) {
            // A boundary fades out where a third plate comes between the two.
            const double weight = ease(0.05, 0.0, closest - std::max(closeness[upper], closeness[lower]));
            if (weight == 0 || closeness[lower] < closest - reach)
                continue;
            const Plate& under = m_plates[lower];
            const double apart = glm::distance(under.centre, over.centre);
            const double closing =
                glm::dot(glm::cross(over.spin - under.spin, direction), under.centre - over.centre) / apart;
            const double push = weight * ease(-0.35, 0.45, closing);
            const double pull = weight * ease(-0.4, -0.85, closing);
            // In radians from the boundary, onto the upper plate.
            const double inside = (closeness[upper] - closeness[lower]) / apart / m_widening;
            const auto raise = [](float& feature, double to) { feature = std::max(feature, float(to)); };
            raise(sum.range, push * crest((inside - 0.022) / 0.042));
            raise(sum.plateau, push * ease(0.6, 1.1, closing) * ease(0.0, 0.45, bump((inside - 0.08) / 0.085)));
            raise(sum.arc, push * bump((inside - 0.02) / 0.02));
            raise(sum.trench, push * bump((inside + 0.012) / 0.016));
            raise(sum.rift, pull * bump(inside / 0.015));
            raise(sum.swell, pull * crest(inside / 0.085));
        }
    }
    sum.buoyancy /= float(weights);
    return sum;
}

} // namespace tessera::planet
