#include "support/surface_distance.h"

#include <tessera/pose.h>

#include <algorithm>
#include <array>

namespace tessera::test {
namespace {

using Corners = std::array<glm::dvec3, 3>;

double distanceTo(const Corners& corners, const glm::dvec3& point)
{
    const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    bool isAbove = normal != glm::dvec3(0);
    double toSides = HUGE_VAL;
    for (int k = 0; k < 3; ++k) {
        const glm::dvec3 side = corners[(k + 1) % 3] - corners[k];
        const glm::dvec3 toPoint = point - corners[k];
        const double along =
            side == glm::dvec3(0) ? 0 : std::clamp(glm::dot(toPoint, side) / glm::dot(side, side), 0.0, 1.0);
        toSides = std::min(toSides, glm::length(toPoint - side * along));
        isAbove = isAbove && glm::dot(glm::cross(side, toPoint), normal) > 0;
    }
    return isAbove ? std::abs(glm::dot(point - corners[0], glm::normalize(normal))) : toSides;
}

/// Boxes around halves of the triangles, numbered as in a heap.
class BoxTree {
public:
    explicit BoxTree(const Mesh& mesh) : m_boxes(4 * mesh.triangles.size())
    {
        for (const glm::uvec3& triangle : mesh.triangles)
            m_triangles.push_back({mesh.positions[triangle.x], mesh.positions[triangle.y], mesh.positions[triangle.z]});
        build(1, m_triangles);
    }

    /// Anything up to `enough` may be returned once the distance is known to be no more.
    double distance(const glm::dvec3& point, double enough)
    {
        double nearest = distanceTo(*m_last, point);
        search(1, m_triangles, point, enough, nearest);
        return nearest;
    }

private:
    struct Box {
        glm::dvec3 low{HUGE_VAL};
        glm::dvec3 high{-HUGE_VAL};
    };

    void build(std::size_t node, std::span<Corners> triangles)
    {
        Box& box = m_boxes[node];
        for (const Corners& corners : triangles) {
            for (const glm::dvec3& corner : corners)
                box = {glm::min(box.low, corner), glm::max(box.high, corner)};
        }
        m_last = triangles.data();
        if (triangles.size() == 1)
            return;
        const glm::dvec3 size = box.high - box.low;
        const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
        const std::size_t half = triangles.size() / 2;
        std::ranges::nth_element(triangles, triangles.begin() + std::ptrdiff_t(half), {},
                                 [&](const Corners& c) { return c[0][axis] + c[1][axis] + c[2][axis]; });
        build(2 * node, triangles.first(half));
        build(2 * node + 1, triangles.subspan(half));
    }

    [[nodiscard]] double distanceToBox(std::size_t node, const glm::dvec3& point) const
    {
        return glm::distance(point, glm::clamp(point, m_boxes[node].low, m_boxes[node].high));
    }

    void search(std::size_t node, std::span<const Corners> triangles, const glm::dvec3& point, double enough,
                double& nearest)
    {
        if (nearest <= enough || distanceToBox(node, point) >= nearest)
            return;
        if (triangles.size() == 1) {
            if (const double distance = distanceTo(triangles[0], point); distance < nearest) {
                nearest = distance;
                m_last = triangles.data();
            }
            return;
        }
        const std::array halves = {triangles.first(triangles.size() / 2), triangles.subspan(triangles.size() / 2)};
        const std::size_t nearer = distanceToBox(2 * node, point) <= distanceToBox(2 * node + 1, point) ? 0 : 1;
        for (const std::size_t half : {nearer, 1 - nearer})
            search(2 * node + half, halves[half], point, enough, nearest);
    }

    std::vector<Corners> m_triangles;
    std::vector<Box> m_boxes;
    /// The next point is likely to be near the same triangle.
    const Corners* m_last = nullptr;
};

} // namespace

double furthestVertex(const Mesh& dense, const Mesh& mesh)
{
    BoxTree tree(mesh);
    std::vector<bool> isUsed(dense.positions.size());
    for (const glm::uvec3& triangle : dense.triangles)
        isUsed[triangle.x] = isUsed[triangle.y] = isUsed[triangle.z] = true;
    double furthest = 0;
    for (std::size_t vertex = 0; vertex < isUsed.size(); ++vertex) {
        if (isUsed[vertex])
            furthest = std::max(furthest, tree.distance(dense.positions[vertex], furthest));
    }
    return furthest;
}

double furthestVertex(const Model& dense, const Model& model, int clip, double seconds)
{
    const auto joined = [&](const Model& refined) {
        Mesh whole;
        for (const Shape& shape : posed(refined, poseAt(refined, clip, seconds)).shapes) {
            for (const Primitive& primitive : shape.primitives) {
                for (const glm::uvec3& triangle : primitive.mesh.triangles)
                    whole.triangles.push_back(triangle + std::uint32_t(whole.positions.size()));
                for (const glm::vec3& position : primitive.mesh.positions)
                    whole.positions.push_back(position);
            }
        }
        return whole;
    };
    return furthestVertex(joined(dense), joined(model));
}

double furthestFromAny(std::span<const glm::vec3> points, std::span<const glm::vec3> others)
{
    float furthest = 0;
    for (const glm::vec3& point : points) {
        float nearest = HUGE_VALF;
        for (const glm::vec3& other : others)
            nearest = std::min(nearest, glm::distance(point, other));
        furthest = std::max(furthest, nearest);
    }
    return furthest;
}

double firstPercentileAngle(const Model& model)
{
    std::vector<double> angles;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const std::span<const glm::vec3> positions = primitive.mesh.positions;
            for (const glm::uvec3& triangle : primitive.mesh.triangles) {
                for (int k = 0; k < 3; ++k) {
                    const glm::dvec3 along = positions[triangle[(k + 1) % 3]] - positions[triangle[k]];
                    const glm::dvec3 back = positions[triangle[(k + 2) % 3]] - positions[triangle[k]];
                    if (const double area = glm::length(glm::cross(along, back)); area > 0)
                        angles.push_back(glm::degrees(std::atan2(area, glm::dot(along, back))));
                }
            }
        }
    }
    const auto percentile = angles.begin() + std::ptrdiff_t(angles.size() / 100);
    std::ranges::nth_element(angles, percentile);
    return *percentile;
}

} // namespace tessera::test
