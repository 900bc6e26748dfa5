#include "measure/crossings.h"

#include "base/parallel.h"
#include "measure/placed_surface.h"
#include "mesh/normals.h"
#include "mesh/triangle_tree.h"
#include "model/counts.h"
#include "model/validation.h"

#include <tessera/inspect.h>

#include <atomic>

namespace tessera {
namespace {

/// The normal may have any length.
bool isOnBothSides(const glm::dmat3& triangle, const glm::dvec3& origin, const glm::dvec3& normal, double tolerance)
{
    const glm::dvec3 heights = normal * triangle - glm::dot(normal, origin);
    const double reach = std::min(std::max(heights.x, std::max(heights.y, heights.z)),
                                  -std::min(heights.x, std::min(heights.y, heights.z)));
    return reach * std::abs(reach) > tolerance * tolerance * glm::dot(normal, normal);
}

/// Where along a direction a triangle enters and leaves a plane that it is on both sides of.
std::pair<double, double> stretchInPlane(const glm::dmat3& triangle, const glm::dvec3& origin, const glm::dvec3& normal,
                                         const glm::dvec3& along)
{
    const glm::dvec3 heights = normal * triangle - glm::dot(normal, origin);
    const glm::dvec3 places = along * triangle;
    std::pair stretch(HUGE_VAL, -HUGE_VAL);
    for (int k = 0; k < 3; ++k) {
        if (const int next = (k + 1) % 3; (heights[k] < 0) != (heights[next] < 0)) {
            const double place = glm::mix(places[k], places[next], heights[k] / (heights[k] - heights[next]));
            stretch = {std::min(stretch.first, place), std::max(stretch.second, place)};
        }
    }
    return stretch;
}

} // namespace

// Möller, "A Fast Triangle-Triangle Intersection Test", 1997.
bool measuring::trianglesCross(const glm::dmat3& a, const glm::dmat3& b, double tolerance)
{
    const glm::dvec3 areaOfB = glm::cross(b[1] - b[0], b[2] - b[0]);
    if (!isOnBothSides(a, b[0], areaOfB, tolerance))
        return false;
    const glm::dvec3 areaOfA = glm::cross(a[1] - a[0], a[2] - a[0]);
    if (!isOnBothSides(b, a[0], areaOfA, tolerance))
        return false;
    const glm::dvec3 along = glm::cross(unitOrZero(areaOfA), unitOrZero(areaOfB));
    const auto first = stretchInPlane(a, b[0], areaOfB, along);
    const auto second = stretchInPlane(b, a[0], areaOfA, along);
    // The flatter they meet, the less sure it is where.
    return std::min(first.second, second.second) - std::max(first.first, second.first) > tolerance;
}

std::optional<std::uint64_t> countCrossings(const Model& model, const JobControl& job)
{
    validate(model, Validation::Geometry);
    if (countShownMeshes(model).triangles > defaultMaxTriangles)
        return std::nullopt;
    const PlacedSurface surface(model, shownPlacements(model), originNear(model), job);
    const TriangleTree tree(surface.positions, surface.triangles, job);
    const double tolerance = 2 * roundingOf(surface.positions);
    // A heap of triangles in one place would take a time that grows with the square of their number.
    const std::uint64_t mostPairs = 100'000'000 + 200 * std::uint64_t(surface.triangles.size());
    std::atomic<std::uint64_t> pairs = 0;
    std::atomic<std::uint64_t> crossings = 0;
    parallelFor(surface.triangles.size(), 64, job, [&](std::size_t begin, std::size_t end) {
        std::uint64_t tried = 0;
        for (auto triangle = std::uint32_t(begin); triangle < end && pairs + tried <= mostPairs; ++triangle) {
            const glm::dmat3 own = tree.cornersOf(triangle);
            tree.forEachNear(triangle, [&](std::uint32_t other) {
                if (other > triangle) {
                    ++tried;
                    if (trianglesCross(own, tree.cornersOf(other), tolerance))
                        ++crossings;
                }
                return true;
            });
        }
        pairs += tried;
    });
    return pairs > mostPairs ? std::nullopt : std::optional(crossings.load());
}

} // namespace tessera
