#pragma once

#include "planet/patches/tile.h"
#include "planet/terrain/noise.h"

#include <optional>

// Square cells on the six faces of a cube, of about equal angles. No function of the C library's comes into it, since
// those differ between machines.

namespace tessera::planet {

struct GridCell {
    int face = 0;
    int x = 0;
    int y = 0;

    auto operator<=>(const GridCell&) const = default;
};

struct FacePoint {
    int face = 0;
    /// From 0 to 1.
    glm::dvec2 at{0};

    [[nodiscard]] GridCell cellOf(int side) const
    {
        return {face, std::min(int(at.x * side), side - 1), std::min(int(at.y * side), side - 1)};
    }
};

/// With this, u (1 + bulge − bulge |u|) is close to the arctangent of u over an eighth of a turn.
inline constexpr double faceBulge = 0.3476;

inline FacePoint facePointOf(const glm::dvec3& direction)
{
    // Without a branch or an index, so that a loop over points is vectorised.
    const auto byAxis = [size = glm::dvec3(std::abs(direction.x), std::abs(direction.y), std::abs(direction.z))](
                            double ifX, double ifY, double ifZ) {
        return size.x >= std::max(size.y, size.z) ? ifX : size.y >= size.z ? ifY : ifZ;
    };
    const double shrink = 1 / byAxis(direction.x, direction.y, direction.z);
    const glm::dvec2 flat(byAxis(direction.y, direction.z, direction.x) * shrink,
                          byAxis(direction.z, direction.x, direction.y) * std::abs(shrink));
    return {int(byAxis(0, 2, 4) + (shrink < 0 ? 1.0 : 0.0)),
            0.5 + 0.5 * flat * (1 + faceBulge - faceBulge * glm::dvec2(std::abs(flat.x), std::abs(flat.y)))};
}

inline glm::dvec3 directionAt(const FacePoint& point)
{
    const auto flat = [](double along) {
        constexpr double rise = 1 + faceBulge;
        const double even = 2 * along - 1;
        return 2 * even / (rise + std::sqrt(rise * rise - 4 * faceBulge * std::abs(even)));
    };
    return glm::normalize(onCube(point.face, flat(point.at.x), flat(point.at.y), 1.0));
}

/// Of a point that lies so far across a cell, from 0 to 1.
inline FacePoint pointIn(const GridCell& cell, int side, const glm::dvec2& within = glm::dvec2(0.5))
{
    return {cell.face, (glm::dvec2(cell.x, cell.y) + within) / double(side)};
}

/// Folds a cell that lies past its face's edge onto the next face. Past a corner there is none.
inline std::optional<GridCell> folded(const GridCell& cell, int side)
{
    const bool pastX = cell.x < 0 || cell.x >= side;
    const bool pastY = cell.y < 0 || cell.y >= side;
    if (pastX == pastY)
        return pastX ? std::nullopt : std::optional(cell);
    glm::ivec3 centre = onCube(cell.face, 2 * cell.x + 1 - side, 2 * cell.y + 1 - side, side);
    const int axis = (cell.face / 2 + 1 + pastY) % 3;
    centre[cell.face / 2] -= (cell.face % 2 == 0 ? 1 : -1) * (std::abs(centre[axis]) - side);
    const int sign = centre[axis] > 0 ? 1 : -1;
    return GridCell{2 * axis + (sign < 0), (sign * centre[(axis + 1) % 3] + side) / 2,
                    (centre[(axis + 2) % 3] + side) / 2};
}

/// Calls visit(cell) for the square of `span` cells a side that starts at `first`.
template <class Visit>
void forEachCellFrom(const GridCell& first, int span, int side, const Visit& visit)
{
    const bool isInside = std::min(first.x, first.y) >= 0 && std::max(first.x, first.y) + span <= side;
    for (int y = first.y; y < first.y + span; ++y) {
        for (int x = first.x; x < first.x + span; ++x) {
            if (isInside)
                visit(GridCell{first.face, x, y});
            else if (const std::optional<GridCell> cell = folded({first.face, x, y}, side))
                visit(*cell);
        }
    }
}

/// The places of a block of points.
struct FacePoints {
    explicit FacePoints(const PointBlock& points)
    {
        for (std::size_t at = 0; at < blockSize; ++at) {
            const FacePoint point = facePointOf(pointAt(points, at));
            face[at] = point.face;
            x[at] = point.at.x;
            y[at] = point.at.y;
        }
    }

    /// Calls visit(corner, first, end) for each run of points that are nearest to the same corner of a grid's cells.
    template <class Visit>
    void forEachRun(int side, std::size_t first, std::size_t end, const Visit& visit) const
    {
        std::array<int, blockSize> cornerX;
        std::array<int, blockSize> cornerY;
        for (std::size_t at = first; at < end; ++at) {
            // NOLINTBEGIN(bugprone-incorrect-roundings): they are never negative, and lround would not be vectorised
            cornerX[at] = int(x[at] * side + 0.5);
            cornerY[at] = int(y[at] * side + 0.5);
            // NOLINTEND(bugprone-incorrect-roundings)
        }
        const auto cornerOf = [&](std::size_t at) { return GridCell{face[at], cornerX[at], cornerY[at]}; };
        while (first < end) {
            std::size_t next = first + 1;
            while (next < end && cornerOf(next) == cornerOf(first))
                ++next;
            visit(cornerOf(first), first, next);
            first = next;
        }
    }

    std::array<int, blockSize> face;
    std::array<double, blockSize> x;
    std::array<double, blockSize> y;
};

/// The values of the four cells around a corner, row by row.
template <class Value>
struct CellsAround {
    std::array<Value, 4> values;

    /// `part` runs from 0 to 1 between their middles.
    [[nodiscard]] Value blend(const glm::vec2& part) const
    {
        return (values[0] * (1 - part.x) + values[1] * part.x) * (1 - part.y) +
               (values[2] * (1 - part.x) + values[3] * part.x) * part.y;
    }
};

/// Numbers the cells of a grid.
struct CubeGrid {
    int side = 0;

    [[nodiscard]] std::size_t size() const { return std::size_t{6} * side * side; }
    [[nodiscard]] std::uint32_t indexOf(const GridCell& cell) const
    {
        return std::uint32_t((cell.face * side + cell.y) * side + cell.x);
    }
    [[nodiscard]] std::uint32_t indexAt(const glm::dvec3& direction) const
    {
        return indexOf(facePointOf(direction).cellOf(side));
    }
    [[nodiscard]] GridCell cellOf(std::size_t index) const
    {
        const auto number = int(index);
        return {number / (side * side), number % side, number / side % side};
    }
    [[nodiscard]] glm::dvec3 centreOf(std::size_t index) const { return directionAt(pointIn(cellOf(index), side)); }

    /// Calls visit(index) for a cell and the eight around it, of which there are seven at a corner.
    template <class Visit>
    void forEachAround(std::size_t index, const Visit& visit) const
    {
        const GridCell cell = cellOf(index);
        forEachCellFrom({cell.face, cell.x - 1, cell.y - 1}, 3, side,
                        [&](const GridCell& other) { visit(indexOf(other)); });
    }

    /// Bilinearly between the values of cells, without a step at an edge or a corner.
    template <class Value>
    [[nodiscard]] Value interpolate(std::span<const Value> values, const FacePoint& point) const
    {
        const glm::dvec2 place = point.at * double(side) + 0.5;
        const glm::ivec2 after = place;
        return cellsAround(values, {point.face, after.x, after.y}).blend(place - glm::dvec2(after));
    }

    template <class Value>
    [[nodiscard]] CellsAround<Value> cellsAround(std::span<const Value> values, const GridCell& corner) const
    {
        const bool isInside = std::min(corner.x, corner.y) > 0 && std::max(corner.x, corner.y) < side;
        const auto valueAt = [&](int right, int up) {
            return isInside ? values[indexOf({corner.face, corner.x - 1 + right, corner.y - 1 + up})]
                            : valuePastEdge(values, {corner.face, corner.x - 1, corner.y - 1}, right, up);
        };
        return {{valueAt(0, 0), valueAt(1, 0), valueAt(0, 1), valueAt(1, 1)}};
    }

    /// Of one of the 2×2 cells that start at `first`. That which is missing at a corner has the mean of the others.
    template <class Value>
    [[nodiscard]] Value valuePastEdge(std::span<const Value> values, const GridCell& first, int right, int up) const
    {
        if (const auto cell = folded({first.face, first.x + right, first.y + up}, side))
            return values[indexOf(*cell)];
        Value sum{};
        forEachCellFrom(first, 2, side, [&](const GridCell& cell) { sum = sum + values[indexOf(cell)]; });
        return sum * (1.0F / 3);
    }

    /// Each value becomes the mean of those around it, so many times over.
    void blur(std::vector<float>& values, int passes) const;
    /// The area of each cell, as a share of the sphere's.
    [[nodiscard]] std::vector<float> areas() const;
};

} // namespace tessera::planet
