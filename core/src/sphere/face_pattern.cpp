#include "sphere/face_pattern.h"

#include "base/parallel.h"
#include "sphere/polyhedron.h"

#include <numbers>

namespace tessera::inline spheres {
namespace {

constexpr std::size_t rowsPerChunk = 32;

glm::dvec3 alongArc(const glm::dvec3& from, const glm::dvec3& to, double fraction)
{
    const glm::dvec3 across = to - from * glm::dot(from, to);
    const double angle = fraction * std::atan2(glm::length(across), glm::dot(from, to));
    return from * std::cos(angle) + glm::normalize(across) * std::sin(angle);
}

/// Goes equally far from `apex` towards both other corners, then along the arc between those two points.
glm::dvec3 fromCorner(const glm::dvec3& apex, const glm::dvec3& left, const glm::dvec3& right,
                      const glm::dvec3& weights)
{
    const double descent = weights[1] + weights[2];
    if (descent == 0)
        return apex;
    return alongArc(alongArc(apex, left, descent), alongArc(apex, right, descent), weights[2] / descent);
}

std::array<glm::dvec3, 3> cornersOfFirstFace(SphereBase base)
{
    const Polyhedron& solid = polyhedron(base);
    const auto [a, b, c] = solid.faces[0].corners;
    return {solid.corners[a], solid.corners[b], solid.corners[c]};
}

} // namespace

glm::dvec3 pointOfFirstFace(const SphereOptions& options, const glm::dvec3& w)
{
    const auto [a, b, c] = cornersOfFirstFace(options.base);
    const glm::dvec3 flat = a * w[0] + b * w[1] + c * w[2];
    if (options.method == SphereMethod::OnePass)
        return glm::normalize(flat);
    if (options.base == SphereBase::Cube)
        return glm::normalize(glm::dvec3(glm::tan(glm::dvec2(flat) / flat.z * (std::numbers::pi / 4)), 1));
    return glm::normalize(fromCorner(a, b, c, w) + fromCorner(b, c, a, {w[1], w[2], w[0]}) +
                          fromCorner(c, a, b, {w[2], w[0], w[1]}));
}

FacePattern::FacePattern(const SphereOptions& options, const JobControl& job)
{
    const auto n = std::size_t(options.frequency);
    m_points.resize((n + 1) * (n + 2) / 2);

    if (options.method == SphereMethod::Recursive) {
        const auto [a, b, c] = cornersOfFirstFace(options.base);
        point(0, 0) = a;
        point(n, 0) = b;
        point(n, n) = c;
        halveAndLift(n, job);
        return;
    }

    const auto fillRow = [&](std::size_t row) {
        for (std::size_t column = 0; column <= row; ++column)
            point(row, column) = pointOfFirstFace(options, glm::dvec3(n - row, row - column, column) / double(n));
    };
    parallelForEach(n + 1, job, fillRow, rowsPerChunk);
}

void FacePattern::halveAndLift(std::size_t frequency, const JobControl& job)
{
    for (std::size_t step = frequency / 2; step > 0; step /= 2) {
        const auto fillRow = [&](std::size_t index) {
            const std::size_t row = index * step;
            const bool oldRow = index % 2 == 0;
            for (std::size_t column = oldRow ? step : 0; column <= row; column += oldRow ? 2 * step : step) {
                const GridParents parents = gridParents(row, column, step);
                point(row, column) =
                    glm::normalize(at(parents.rowA, parents.columnA) + at(parents.rowB, parents.columnB));
            }
        };
        parallelForEach(frequency / step + 1, step == 1 ? job : withoutProgress(job), fillRow, 4 * rowsPerChunk);
    }
}

} // namespace tessera::inline spheres
