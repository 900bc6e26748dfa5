// Away from the cage's vertices, Loop's surface is a quartic box spline of twelve points. So a face is subdivided just
// around the wanted point, until the small triangle that holds it touches none of the face's corners (Stam, "Evaluation
// of Loop Subdivision Surfaces", 1998). The lattice reaches one row beyond each edge:
//
//              r   C   r              A, B, C and r are on the rings of the three corners, which LoopRings has.
//            o   r   r   o            Every other point takes the regular rules, from the level before.
//          o   o   o   o   o          Beyond a crease the row is made up by mirroring, with which the regular
//        r   r   o   o   r   r        rules give just what the crease's would.
//          A   r   o   r   B
//            r   o   o   r

#include "subdivide/surfaces/loop_limit.h"

#include <algorithm>
#include <atomic>

namespace tessera::inline subdivision {
namespace {

std::atomic<std::uint64_t> lastSerial = 0;

/// A point of the next level. `at` counts half steps from the window's second row and column.
glm::vec3 regularPoint(const std::array<std::array<glm::vec3, 4>, 4>& window, const glm::ivec2& at)
{
    const auto point = [&](int across, int up) { return window[(at.y + 2) / 2 + up][(at.x + 2) / 2 + across]; };
    if (at.x % 2 == 0 && at.y % 2 == 0)
        return evenPoint(point(0, 0),
                         point(-1, 0) + point(1, 0) + point(0, -1) + point(0, 1) + point(-1, 1) + point(1, -1));
    if (at.y % 2 == 0)
        return oddPoint(point(0, 0) + point(1, 0), point(0, 1) + point(1, -1));
    if (at.x % 2 == 0)
        return oddPoint(point(0, 0) + point(0, 1), point(1, 0) + point(-1, 1));
    return oddPoint(point(1, 0) + point(0, 1), point(0, 0) + point(1, 1));
}

// Twelve times the box spline's weights. In each, `u` is the barycentric weight of the first corner named.

/// Of a corner.
float cornerWeight(float u, float v, float w)
{
    const float sum = v + w;
    const float product = v * w;
    return u * (u * (u * (6 * u + 24 * sum) + 24 * sum * sum + 12 * product) + sum * (8 * sum * sum + 12 * product)) +
           sum * sum * (sum * sum + 2 * product) + 2 * product * product;
}

/// Of the point across the edge between the first two corners.
float oppositeWeight(float u, float v, float w)
{
    const float sum = u + v;
    return sum * sum * (sum * sum + 2 * u * v + 2 * w * sum) + 2 * u * u * v * v;
}

/// Of the point beyond the first corner, straight on from the third.
float wingWeight(float u, float v)
{
    return u * u * u * (u + 2 * v);
}

/// `point(i, j)` gives the lattice in which the triangle is (0, 0), (1, 0), (0, 1).
template <class Lattice>
glm::vec3 boxSpline(const Lattice& point, const glm::vec2& at)
{
    const float a = 1 - at.x - at.y;
    const float b = at.x;
    const float c = at.y;
    return (point(0, 0) * cornerWeight(a, b, c) + point(1, 0) * cornerWeight(b, c, a) +
            point(0, 1) * cornerWeight(c, a, b) + point(1, -1) * oppositeWeight(a, b, c) +
            point(1, 1) * oppositeWeight(b, c, a) + point(-1, 1) * oppositeWeight(c, a, b) +
            point(0, -1) * wingWeight(a, b) + point(-1, 0) * wingWeight(a, c) + point(2, -1) * wingWeight(b, a) +
            point(2, 0) * wingWeight(b, c) + point(-1, 2) * wingWeight(c, a) + point(0, 2) * wingWeight(c, b)) /
           12.0F;
}

} // namespace

LoopLimit::LoopLimit(const WeldedSurface& surface, const LoopRules& rules, Buffer<glm::vec3> cage,
                     const JobControl& job)
    : m_surface(surface), m_rules(rules), m_cage(std::move(cage)), m_rings(surface, rules, m_cage, job),
      m_serial(++lastSerial)
{
}

glm::vec3 LoopLimit::fromFirstCorner(std::size_t face, int corner) const
{
    return m_cage[m_surface.triangles[face][corner]] - m_cage[m_surface.triangles[face].x];
}

glm::vec3 LoopLimit::ringPoint(const Cell& cell, const glm::ivec3& weights, int corner) const
{
    const std::uint32_t vertex = m_surface.triangles[cell.face][corner];
    const glm::vec3 origin = fromFirstCorner(cell.face, corner);
    if (weights[(corner + 1) % 3] == 0 && weights[(corner + 2) % 3] == 0)
        return origin + m_rings.centre(vertex, cell.level);
    const std::size_t halfEdge =
        3 * cell.face + std::size_t(weights[(corner + 1) % 3] == 1 ? corner : (corner + 2) % 3);
    std::size_t edge = m_surface.edges.groupOf[halfEdge];
    if (weights[corner] == 1 << cell.level) {
        const auto [first, second] = m_surface.uses[edge].halfEdges;
        edge = edgeBeside(m_surface, first == halfEdge ? second : first, vertex);
    }
    return origin + m_rings.spoke(vertex, edge, cell.level);
}

LoopLimit::Window LoopLimit::makeWindow(const Cell& cell) const
{
    const int frequency = 1 << cell.level;
    const Window* parent = cell.level > 1 ? &windowOf({cell.face, cell.level - 1, cell.at / 2}) : nullptr;
    Window window{};
    // In rising order of row and column, a mirrored point may come before those that it is made from.
    std::array<std::pair<glm::ivec2, int>, 16> mirrored;
    std::size_t mirroredCount = 0;
    for (int index = 1; index < 15; ++index) {
        const glm::ivec2 local(index % 4, index / 4);
        const glm::ivec2 at = cell.at + local - 1;
        const glm::ivec3 weights(frequency - at.x - at.y, at.x, at.y);
        const int nearest = indexOfLargest(weights);
        const int farthest = indexOfLargest(-weights);
        if (weights[nearest] > frequency || weights[farthest] < -1)
            continue;
        const bool isOutside = weights[farthest] < 0;
        if (isOutside && m_rules.isCrease[m_surface.edges.groupOf[3 * cell.face + std::size_t(farthest + 1) % 3]])
            mirrored[mirroredCount++] = {local, farthest};
        else if (weights[nearest] >= (isOutside ? frequency : frequency - 1))
            window[local.y][local.x] = ringPoint(cell, weights, nearest);
        else
            window[local.y][local.x] = regularPoint(*parent, at - cell.at / 2 * 2);
    }
    // The steps from a point beyond the edge opposite each corner to its two neighbours on that edge.
    constexpr glm::ivec2 toEdge[3][2] = {{{-1, 0}, {0, -1}}, {{1, 0}, {1, -1}}, {{0, 1}, {-1, 1}}};
    for (const auto& [local, corner] : std::span(mirrored).first(mirroredCount)) {
        const glm::ivec2 first = local + toEdge[corner][0];
        const glm::ivec2 second = local + toEdge[corner][1];
        const glm::ivec2 inner = first + second - local;
        window[local.y][local.x] = window[first.y][first.x] + window[second.y][second.x] - window[inner.y][inner.x];
    }
    return window;
}

const LoopLimit::Window& LoopLimit::windowOf(const Cell& cell) const
{
    // The refiner asks for many points near each other.
    struct Entry {
        std::uint64_t serial = 0;
        Cell cell;
        Window window;
    };
    thread_local std::vector<Entry> cache(512);
    const std::uint64_t place =
        std::uint64_t(cell.level) << 32 | std::uint64_t(cell.at.x) << 16 | std::uint64_t(cell.at.y);
    Entry& entry = cache[mixHash(mixHash(m_serial << 32, cell.face), place) % 512];
    if (entry.serial != m_serial || entry.cell != cell)
        entry = {m_serial, cell, makeWindow(cell)};
    return entry.window;
}

glm::vec3 LoopLimit::offsetAt(std::size_t face, const FacePoint& point) const
{
    const glm::vec3 weights = weightsOf(point);
    const int corner = indexOfLargest(weights);
    const float distance = 1 - weights[corner];
    // Nearer a corner than the rings go, the surface is taken to be a cone.
    constexpr float nearest = 1.0F / (1 << LoopRings::levels);
    glm::vec3 apex(0);
    FacePoint outer = point;
    if (distance < nearest) {
        apex = fromFirstCorner(face, corner) + m_rings.limit(m_surface.triangles[face][corner]);
        if (distance <= 0)
            return apex;
        outer = faceCorners[corner] + (point - faceCorners[corner]) * (nearest / distance);
    }
    Cell cell{face, 1};
    while (cell.level < LoopRings::levels && distance * float(1 << cell.level) < 1)
        ++cell.level;
    const int last = (1 << cell.level) - 1;
    const glm::vec2 onLattice = outer * float(1 << cell.level);
    cell.at.x = std::clamp(int(onLattice.x), 0, last);
    cell.at.y = std::clamp(int(onLattice.y), 0, last - cell.at.x);
    const glm::vec2 inCell = onLattice - glm::vec2(cell.at);
    const Window& window = windowOf(cell);
    // A cell's second triangle is its first, turned half round.
    const bool isTurned = inCell.x + inCell.y > 1 && cell.at.x + cell.at.y < last;
    const auto lattice = [&](int i, int j) { return isTurned ? window[2 - j][2 - i] : window[1 + j][1 + i]; };
    const glm::vec3 offset = boxSpline(lattice, isTurned ? 1.0F - inCell : inCell);
    return distance < nearest ? glm::mix(apex, offset, distance / nearest) : offset;
}

glm::dvec3 LoopLimit::limitOf(std::size_t vertex) const
{
    return glm::dvec3(m_cage[vertex]) + glm::dvec3(m_rings.limit(vertex));
}

/// `halfEdge` is of any face, and `along` its fraction from the start.
glm::dvec3 LoopLimit::valueOnEdge(std::size_t halfEdge, float along) const
{
    const auto [start, end] = endsOf(m_surface.triangles, halfEdge);
    const EdgeUse& use = m_surface.uses[m_surface.edges.groupOf[halfEdge]];
    if (use.isInner(m_surface.triangles)) {
        const std::size_t own = use.halfEdges[0];
        const float ownAlong = startOf(m_surface.triangles, own) == start ? along : 1 - along;
        return glm::dvec3(m_cage[m_surface.triangles[own / 3].x]) +
               glm::dvec3(offsetAt(own / 3, glm::mix(faceCorners[own % 3], faceCorners[(own + 1) % 3], ownAlong)));
    }
    // One span of a cubic B-spline, in Bézier form. The sums are symmetric, so its direction changes no bit.
    const auto half = [&](std::uint32_t near, std::uint32_t far, double own, double other) {
        return (limitOf(near) * own + (2.0 * glm::dvec3(m_cage[near]) + glm::dvec3(m_cage[far])) * other) * (own * own);
    };
    return half(start, end, 1.0 - along, along) + half(end, start, along, 1.0 - along);
}

glm::dvec3 LoopLimit::valueAt(std::size_t face, const FacePoint& point) const
{
    const glm::uvec3 corners = m_surface.triangles[face];
    const glm::vec3 weights = weightsOf(point);
    for (int edge = 0; edge < 3; ++edge) {
        // In a collapsed face, equal corners pool their weights.
        const auto weightOf = [&](std::uint32_t vertex) {
            return glm::dot(weights, glm::vec3(glm::equal(corners, glm::uvec3(vertex))));
        };
        const std::uint32_t start = corners[edge];
        const std::uint32_t end = corners[(edge + 1) % 3];
        if (weightOf(start) == 1)
            return limitOf(start);
        if (start != end && weightOf(start) > 0 && weightOf(end) > 0 && 1 - weightOf(start) == weightOf(end))
            return valueOnEdge(3 * face + std::size_t(edge), weightOf(end));
    }
    return glm::dvec3(m_cage[corners.x]) + glm::dvec3(offsetAt(face, point));
}

bool LoopLimit::isZeroOn(std::size_t face) const
{
    const glm::uvec3 corners = m_surface.triangles[face];
    return m_cage[corners.x] == glm::vec3(0) && m_rings.isStill(corners.x) && m_rings.isStill(corners.y) &&
           m_rings.isStill(corners.z);
}

} // namespace tessera::inline subdivision
