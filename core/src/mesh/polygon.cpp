#include "mesh/polygon.h"

#include "base/parallel.h"
#include "mesh/normals.h"

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <list>

namespace tessera::inline meshes {
namespace {

/// A polygon seen from the side that it is counter-clockwise from.
struct PolygonPlane {
    /// Positive if the triangle is wound as the polygon is.
    [[nodiscard]] double turn(const glm::uvec3& triangle) const
    {
        return glm::dot(areaNormal(positions, triangle), normal);
    }

    std::span<const glm::vec3> positions;
    glm::dvec3 normal{0};
};

/// The corners that do not turn outwards, which are the only ones that can lie in an ear, in a k-d tree.
class ReflexCorners {
public:
    ReflexCorners(const PolygonPlane& plane, std::vector<std::uint32_t> corners)
        : m_plane(plane), m_corners(std::move(corners)), m_boxes(m_corners.size())
    {
        build(0, m_corners.size());
    }

    [[nodiscard]] bool anyLiesIn(const glm::uvec3& ear) const { return search(ear, 0, m_corners.size()); }

private:
    struct Box {
        glm::dvec3 low{DBL_MAX};
        glm::dvec3 high{-DBL_MAX};
    };

    /// The middle of a range holds its median corner and its box.
    void build(std::size_t begin, std::size_t end)
    {
        if (begin == end)
            return;
        const std::size_t middle = (begin + end) / 2;
        const std::span<std::uint32_t> range = std::span(m_corners).subspan(begin, end - begin);
        Box& box = m_boxes[middle];
        for (const std::uint32_t corner : range) {
            const glm::dvec3 position = m_plane.positions[corner];
            box = {glm::min(box.low, position), glm::max(box.high, position)};
        }
        const glm::dvec3 size = box.high - box.low;
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        std::ranges::nth_element(range, range.begin() + std::ptrdiff_t(middle - begin), {},
                                 [&](std::uint32_t corner) { return m_plane.positions[corner][axis]; });
        build(begin, middle);
        build(middle + 1, end);
    }

    [[nodiscard]] bool isWhollyOutside(const Box& box, const glm::uvec3& ear) const
    {
        for (int edge = 0; edge < 3; ++edge) {
            const glm::dvec3 start = m_plane.positions[ear[edge]];
            const glm::dvec3 end = m_plane.positions[ear[(edge + 1) % 3]];
            const glm::dvec3 inwards = glm::cross(m_plane.normal, end - start);
            const glm::dvec3 deepest = glm::max(inwards * (box.low - start), inwards * (box.high - start));
            // The margin leaves to contains() whatever rounding could decide.
            if (deepest.x + deepest.y + deepest.z < -1e-12 * glm::length(deepest))
                return true;
        }
        return false;
    }

    [[nodiscard]] bool contains(const glm::uvec3& ear, std::uint32_t corner) const
    {
        for (int edge = 0; edge < 3; ++edge) {
            if (m_plane.positions[corner] == m_plane.positions[ear[edge]] ||
                m_plane.turn({ear[edge], ear[(edge + 1) % 3], corner}) < 0)
                return false;
        }
        return true;
    }

    [[nodiscard]] bool search(const glm::uvec3& ear, std::size_t begin, std::size_t end) const
    {
        const std::size_t middle = (begin + end) / 2;
        return begin < end && !isWhollyOutside(m_boxes[middle], ear) &&
               (contains(ear, m_corners[middle]) || search(ear, begin, middle) || search(ear, middle + 1, end));
    }

    const PolygonPlane& m_plane;
    std::vector<std::uint32_t> m_corners;
    std::vector<Box> m_boxes;
};

/// Returns the corners that are left: three, or more if the polygon crosses itself and has run out of ears.
std::vector<std::uint32_t> clipEars(std::span<const std::uint32_t> corners, const PolygonPlane& plane,
                                    const ReflexCorners& reflexCorners, Buffer<glm::uvec3>& triangles,
                                    const JobControl& job)
{
    std::list<std::uint32_t> ring(corners.begin(), corners.end());
    auto tip = std::next(ring.begin());
    for (std::size_t misses = 0; ring.size() > 3 && misses < ring.size();) {
        checkpoint(job, 0);
        const auto next = std::next(tip) == ring.end() ? ring.begin() : std::next(tip);
        const glm::uvec3 ear(tip == ring.begin() ? ring.back() : *std::prev(tip), *tip, *next);
        if (plane.turn(ear) > 0 && !reflexCorners.anyLiesIn(ear)) {
            triangles.push_back(ear);
            ring.erase(tip);
            misses = 0;
        } else {
            ++misses;
        }
        tip = next;
    }
    return {ring.begin(), ring.end()};
}

} // namespace

void addFan(std::span<const std::uint32_t> corners, Buffer<glm::uvec3>& triangles)
{
    for (std::size_t k = 2; k < corners.size(); ++k)
        triangles.push_back({corners[0], corners[k - 1], corners[k]});
}

void triangulate(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions,
                 Buffer<glm::uvec3>& triangles, const JobControl& job)
{
    const std::size_t count = corners.size();
    assert(count >= 3);
    if (count == 3)
        return addFan(corners, triangles);
    PolygonPlane plane{positions};
    for (std::size_t k = 2; k < count; ++k)
        plane.normal += areaNormal(positions, {corners[0], corners[k - 1], corners[k]});
    std::vector<std::uint32_t> reflexCorners;
    for (std::size_t k = 0; k < count; ++k) {
        if (plane.turn({corners[(k + count - 1) % count], corners[k], corners[(k + 1) % count]}) <= 0)
            reflexCorners.push_back(corners[k]);
    }
    if (reflexCorners.empty())
        return addFan(corners, triangles);
    addFan(clipEars(corners, plane, ReflexCorners(plane, std::move(reflexCorners)), triangles, withoutProgress(job)),
           triangles);
}

} // namespace tessera::inline meshes
