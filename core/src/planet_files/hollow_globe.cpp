#include "base/parallel.h"
#include "planet/terrain/paint.h"
#include "planet_files/ground_mesh.h"
#include "planet_files/rings.h"
#include "planet_files/solids.h"

#include <fmt/format.h>

#include <numbers>

namespace tessera::planet {
namespace {

/// One side of the wall.
struct Shell {
    RingedBall ball;
    /// For each of its points.
    std::vector<double> radii;

    [[nodiscard]] Buffer<glm::vec3> positions() const
    {
        Buffer<glm::vec3> all(radii.size());
        for (std::size_t point = 0; point < radii.size(); ++point)
            all[point] = ball.directions[point] * radii[point];
        return all;
    }
};

Shell outerShell(const Terrain& terrain, int resolution, const PlanetPrint& print, const JobControl& job)
{
    Shell shell{RingedBall(2 * resolution)};
    for (const Ground& ground : groundAlong(terrain, shell.ball.directions, job, terrain.finestFor(shell.ball.step)))
        shell.radii.push_back(terrain.radiusOf(ground.height));
    const glm::dvec3 size = boundsOf(shell.positions()).size();
    const double largest = std::max({size.x, size.z, print.opening > 0 ? 0 : size.y});
    for (double& radius : shell.radii)
        radius *= print.diameter / largest;
    return shell;
}

/// As far out as each point can lie with a ball of that radius around it inside the outer shell: morphological erosion.
/// So the wall is that thick across a slope too, and not only towards the centre.
Shell innerShell(const Shell& outer, int steps, double wall, const JobControl& job)
{
    Shell inner{RingedBall(steps)};
    inner.radii.resize(inner.ball.directions.size());
    const double least = std::ranges::min(outer.radii);
    const double greatest = std::ranges::max(outer.radii);
    // The ball is widened by this, to hold for the triangles between the points too.
    const double slack = 0.75 * (outer.ball.step + inner.ball.step) * greatest;
    const double sag = outer.ball.step * outer.ball.step * greatest / 4;
    const double reach = std::asin(std::min((wall + slack) / least, 1.0));
    const auto erode = [&](std::size_t point) {
        const glm::dvec3& direction = inner.ball.directions[point];
        double radius = greatest;
        outer.ball.forEachNear(direction, reach, [&](std::uint32_t other) {
            const double cosine = glm::dot(direction, outer.ball.directions[other]);
            const double aside =
                std::max(outer.radii[other] * std::sqrt(std::max(1 - cosine * cosine, 0.0)) - slack, 0.0);
            if (aside < wall)
                radius = std::min(radius, outer.radii[other] * cosine - std::sqrt(wall * wall - aside * aside));
        });
        inner.radii[point] = radius - sag;
    };
    parallelForEach(inner.radii.size(), job, erode, 256);
    return inner;
}

/// From 0 to 1 for each point, with the brightest and the darkest hundredth at the ends.
std::vector<double> darknessOf(const Terrain& terrain, const RingedBall& ball, const JobControl& job)
{
    const Buffer<Ground> ground = groundAlong(terrain, ball.directions, job, 0.4 / ball.step);
    std::vector<double> values(ground.size());
    parallelForEach(values.size(), withoutProgress(job), [&](std::size_t point) {
        const glm::vec3 color =
            linearColor(terrain, paint(terrain, ball.directions[point], ground[point], 0, ball.step));
        values[point] = std::sqrt(glm::dot(color, glm::vec3(0.2126F, 0.7152F, 0.0722F)));
    });
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    const double darkest = sorted[sorted.size() / 100];
    const double brightest = sorted[sorted.size() - 1 - sorted.size() / 100];
    for (double& value : values)
        value = std::clamp((brightest - value) / (brightest - darkest + 1e-9), 0.0, 1.0);
    return values;
}

/// Adds the rings from the north down to the last that is everywhere that far from the axis, and returns that one.
Ring addShell(Mesh& mesh, const Shell& shell, double fromAxis, bool facesOut)
{
    std::size_t last = shell.ball.rings.size() - 1;
    const double least = std::ranges::min(shell.radii);
    while (2 * last > shell.ball.rings.size() && least * std::abs(std::sin(double(last) * shell.ball.step)) < fromAxis)
        --last;
    const auto ringAt = [&, first = std::uint32_t(mesh.positions.size())](std::size_t index) {
        return Ring{first + shell.ball.rings[index].first, shell.ball.rings[index].count};
    };
    const Buffer<glm::vec3> positions = shell.positions();
    std::copy_n(positions.begin(), shell.ball.rings[last].first + shell.ball.rings[last].count,
                std::back_inserter(mesh.positions));
    for (std::size_t ring = 0; ring < last; ++ring)
        joinRings(mesh, ringAt(ring + (facesOut ? 0 : 1)), ringAt(ring + (facesOut ? 1 : 0)));
    return ringAt(last);
}

/// Closes the wall around the hole with a flat foot, on which the globe stands.
void addCollar(Mesh& mesh, const Ring& outer, const Ring& inner, double holeRadius, double wall)
{
    const double innerLowest = boundsOf(std::span(mesh.positions).subspan(inner.first, inner.count)).low.y;
    const double floor = std::min(boundsOf(mesh.positions).low.y - 0.05, innerLowest - wall);
    const auto addBelow = [&](const Ring& ring, std::optional<double> fromAxis) {
        const Ring added{std::uint32_t(mesh.positions.size()), ring.count};
        for (std::uint32_t point = ring.first; point < ring.first + ring.count; ++point) {
            const glm::dvec2 above(mesh.positions[point].x, mesh.positions[point].z);
            const glm::dvec2 place = fromAxis ? glm::normalize(above) * *fromAxis : above;
            mesh.positions.push_back({place.x, floor, place.y});
        }
        return added;
    };
    const Ring foot = addBelow(outer, std::nullopt);
    // The hole is a polygon, whose sides must clear the circle.
    const Ring lip = addBelow(inner, holeRadius / std::cos(std::numbers::pi / inner.count));
    joinRings(mesh, outer, foot);
    joinRings(mesh, foot, lip);
    joinRings(mesh, lip, inner);
}

} // namespace

Mesh hollowGlobe(const Terrain& terrain, int resolution, const PlanetPrint& print, const JobControl& job)
{
    const bool isLithophane = print.lithophane.y > 0;
    const glm::dvec2 wall = isLithophane ? print.lithophane : glm::dvec2(print.wall);
    const Shell outer = outerShell(terrain, resolution, print, subJob(job, 0, 0.3));
    // A plain wall hides detail that is much finer than it is thick.
    const int innerSteps =
        std::min(2 * resolution, isLithophane ? INT_MAX : int(std::max(8 * print.diameter / wall.x, 128.0)));
    Shell inner = innerShell(outer, innerSteps, wall.x, subJob(job, 0.3, 0.8));
    if (isLithophane) {
        const std::vector<double> darkness = darknessOf(terrain, outer.ball, subJob(job, 0.8, 1));
        for (std::size_t point = 0; point < darkness.size(); ++point)
            inner.radii[point] =
                std::min(inner.radii[point], outer.radii[point] - glm::mix(wall.x, wall.y, darkness[point]));
    }
    const double room = 2 * std::ranges::min(inner.radii);
    if (room < 0.1 * print.diameter)
        throw OptionError("That wall leaves no room inside the globe. Give a thinner one, or a larger diameter.");
    if (print.opening > 0.9 * room)
        throw OptionError(fmt::format("The opening of this globe can be {:.3g} mm at most.", 0.899 * room));

    Mesh mesh;
    const double hole = print.opening / 2;
    const double margin = inner.ball.step * print.diameter / 4;
    const Ring outerEnd = addShell(mesh, outer, hole > 0 ? hole + wall.y + margin : 0, true);
    const Ring innerEnd = addShell(mesh, inner, hole, false);
    if (hole > 0)
        addCollar(mesh, outerEnd, innerEnd, hole, wall.y);
    return mesh;
}

} // namespace tessera::planet
