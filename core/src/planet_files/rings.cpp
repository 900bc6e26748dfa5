#include "planet_files/rings.h"

#include "base/globe.h"

#include <algorithm>
#include <numbers>

namespace tessera::planet {

RingedBall::RingedBall(int steps) : step(std::numbers::pi / steps)
{
    for (int ring = 0; ring <= steps; ++ring) {
        const auto count = ring % steps == 0 ? 1 : std::uint32_t(std::ceil(2 * steps * std::sin(ring * step)));
        rings.push_back({std::uint32_t(directions.size()), count});
        for (std::uint32_t point = 0; point < count; ++point)
            directions.push_back(directionOf({90 - 180.0 * ring / steps, 360.0 * point / count}));
    }
}

void RingedBall::forEachNear(const glm::dvec3& direction, double angle,
                             const std::function<void(std::uint32_t)>& visit) const
{
    const glm::dvec2 place = glm::radians(placeOf(direction));
    const double fromNorth = std::numbers::pi / 2 - place.x;
    const double turn = 2 * std::numbers::pi;
    const bool holdsPole = angle >= std::numbers::pi / 2 - std::abs(place.x);
    const double halfWidth = holdsPole ? 0.5 : std::asin(std::min(std::sin(angle) / std::cos(place.x), 1.0)) / turn;
    const int last = std::min(int((fromNorth + angle) / step), int(rings.size()) - 1);
    for (int ring = std::max(int(std::ceil((fromNorth - angle) / step)), 0); ring <= last; ++ring) {
        const auto [first, count] = rings[ring];
        const auto west = std::uint32_t(std::ceil((place.y / turn + 1 - halfWidth) * count));
        const auto east = std::uint32_t((place.y / turn + 1 + halfWidth) * count);
        for (std::uint32_t point = west; point <= east; ++point)
            visit(first + point % count);
    }
}

void joinRings(Mesh& mesh, const Ring& upper, const Ring& lower)
{
    // Like a zip: whichever side lags takes the next step.
    const auto at = [](const Ring& ring, std::uint64_t step) { return ring.first + std::uint32_t(step % ring.count); };
    for (std::uint64_t above = 0, below = 0; above + below < upper.count + lower.count;) {
        const bool isUppersTurn = (2 * above + 1) * lower.count < (2 * below + 1) * upper.count;
        if ((isUppersTurn ? upper : lower).count > 1)
            mesh.triangles.push_back(
                {at(upper, above), at(lower, below), isUppersTurn ? at(upper, above + 1) : at(lower, below + 1)});
        ++(isUppersTurn ? above : below);
    }
}

} // namespace tessera::planet
