#include "planet/patches/bintree.h"

#include <algorithm>

namespace tessera::planet {
namespace {

/// Half the side of the square whose middle, or the middle of whose side, a vertex is.
int halfSideAt(const glm::ivec2& at)
{
    return 1 << std::countr_zero(unsigned(at.x | at.y));
}

bool isMiddleOfSquare(const glm::ivec2& at)
{
    return (at.x & at.y & halfSideAt(at)) != 0;
}

Diamond diamondAt(const glm::ivec2& at, int parity)
{
    const auto number = [&](const glm::ivec2& step) {
        const glm::ivec2 to = at + step;
        return std::int16_t(to == glm::clamp(to, 0, patchCells) && to != at ? to.x + patchSide * to.y : -1);
    };
    const int half = halfSideAt(at);
    const bool flipped = half == patchCells / 2 ? parity == 1 : (at.x + at.y) / (2 * half) % 2 == 0;
    const glm::ivec2 along = isMiddleOfSquare(at) ? glm::ivec2(flipped ? -half : half, half)
                             : (at.x & half) != 0 ? glm::ivec2(half, 0)
                                                  : glm::ivec2(0, half);
    const glm::ivec2 across(-along.y, along.x);
    return {{number(-along), number(along)},
            {number(-across), number(across)},
            {number((along + across) / 2), number((along - across) / 2), number((across - along) / 2),
             number((-along - across) / 2)}};
}

std::array<Diamond, patchVertices> makeDiamonds(int parity)
{
    std::array<Diamond, patchVertices> diamonds{};
    for (int vertex = 0; vertex < patchVertices; ++vertex) {
        if (std::ranges::count(patchCorners, vertex) == 0)
            diamonds[vertex] = diamondAt(gridOf(vertex), parity);
    }
    return diamonds;
}

/// Every vertex but the corners, each before its parents.
std::vector<int> makeFinestFirst()
{
    std::vector<int> order;
    for (int vertex = 0; vertex < patchVertices; ++vertex) {
        if (std::ranges::count(patchCorners, vertex) == 0)
            order.push_back(vertex);
    }
    std::ranges::stable_sort(
        order, {}, [](int vertex) { return 2 * halfSideAt(gridOf(vertex)) + int(isMiddleOfSquare(gridOf(vertex))); });
    return order;
}

/// The true surface at every vertex and square, on a grid of half squares, from the patch's middle.
class HalfGrid {
public:
    HalfGrid(std::span<const glm::dvec3> vertices, std::span<const glm::dvec3> middles) : m_points(side * side / 2 + 1)
    {
        for (int vertex = 0; vertex < patchVertices; ++vertex)
            m_points[indexOf(2 * gridOf(vertex))] = vertices[vertex] - vertices[patchMiddle];
        for (int square = 0; square < patchCells * patchCells; ++square)
            m_points[indexOf(2 * glm::ivec2(square % patchCells, square / patchCells) + 1)] =
                middles[square] - vertices[patchMiddle];
    }

    [[nodiscard]] const glm::vec3& vertex(int number) const { return m_points[offsetOf(number) >> 1]; }

    /// The furthest that a point within a right triangle lies from its plane.
    [[nodiscard]] float furthestFrom(int apex, int left, int right) const
    {
        const glm::vec3 normal = glm::cross(vertex(left) - vertex(apex), vertex(right) - vertex(apex));
        // Along legs that follow the grid, every other point is missing. Along diagonal ones, none is.
        const glm::ivec2 leg = gridOf(left) - gridOf(apex);
        const int steps = 2 * std::max(std::abs(leg.x), std::abs(leg.y));
        const auto stepTo = [&](int corner) {
            return (offsetOf(corner) - offsetOf(apex)) >> std::countr_zero(unsigned(steps));
        };
        const int toLeft = stepTo(left);
        const int toRight = stepTo(right);
        const int stride = leg.x == 0 || leg.y == 0 ? 2 : 1;
        const glm::vec3 origin = vertex(apex);
        float furthest = 0;
        for (int row = 0; row <= steps; ++row) {
            const int start = offsetOf(apex) + row * toLeft;
            for (int column = row & (stride - 1); column <= steps - row; column += stride)
                furthest =
                    std::max(furthest, std::abs(glm::dot(m_points[(start + column * toRight) >> 1] - origin, normal)));
        }
        // In doubles, which the square of an area cannot overflow.
        return float(furthest / glm::length(glm::dvec3(normal)));
    }

private:
    static constexpr int side = 2 * patchCells + 1;

    /// Of a vertex, in a grid that had every point.
    static int offsetOf(int vertex) { return 2 * (vertex + (side - patchSide) * (vertex / patchSide)); }
    static int indexOf(const glm::ivec2& at) { return (at.x + side * at.y) / 2; }

    Buffer<glm::vec3> m_points;
};

} // namespace

std::span<const Diamond, patchVertices> diamondsOf(const TerrainTile& tile)
{
    static const std::array byParity = {makeDiamonds(0), makeDiamonds(1)};
    return byParity[(tile.x + tile.y) % 2];
}

Buffer<VertexError> measureVertices(const TerrainTile& tile, std::span<const glm::dvec3> vertices,
                                    std::span<const glm::dvec3> middles)
{
    // The points miss the worst places. And light and air are worked out at vertices, so no triangle may be huge.
    constexpr float errorMargin = 1.18F;
    constexpr float longestInErrors = 128;
    static const std::vector<int> finestFirst = makeFinestFirst();
    const HalfGrid surface(vertices, middles);
    Buffer<VertexError> errors(patchVertices, {});
    for (const int vertex : finestFirst) {
        const Diamond& diamond = diamondsOf(tile)[vertex];
        const auto [left, right] = diamond.ends;
        VertexError& own = errors[vertex];
        const float hypotenuse = glm::distance(surface.vertex(left), surface.vertex(right));
        own.error = std::max(own.error, hypotenuse / longestInErrors);
        own.reach = std::max(own.reach, hypotenuse / 2);
        for (const int apex : diamond.parents) {
            if (apex >= 0)
                own.error = std::max(own.error, errorMargin * surface.furthestFrom(apex, left, right));
        }
        for (const int parent : diamond.parents) {
            if (parent >= 0)
                errors[parent] = {std::max(errors[parent].error, own.error),
                                  std::max(errors[parent].reach,
                                           own.reach + glm::distance(surface.vertex(parent), surface.vertex(vertex)))};
        }
    }
    return errors;
}

} // namespace tessera::planet
