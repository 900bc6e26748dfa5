#pragma once

#include "mesh/closest_point.h"
#include "mesh/four_floats.h"

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <array>
#include <bit>
#include <optional>

namespace tessera::inline meshes {

/// A bounding volume hierarchy, which finds the triangle nearest to a point, those near a box and the first on a
/// segment. Any thread may ask.
class TriangleTree {
public:
    /// What it is to be quick at.
    enum class Use {
        ManyQueries,
        /// Triangles in a row stay together if they lie near each other, as a level's do. That is quicker to build.
        FewQueries,
    };

    /// Both lists must outlive it.
    TriangleTree(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles, const JobControl& job,
                 Use use = Use::ManyQueries);

    /// Takes other positions for the same vertices, which is several times quicker than building anew.
    void refit(std::span<const glm::vec3> positions, const JobControl& job);

    [[nodiscard]] glm::dmat3 cornersOf(std::uint32_t triangle) const
    {
        const glm::uvec3& corners = m_triangles[triangle];
        return {m_positions[corners.x], m_positions[corners.y], m_positions[corners.z]};
    }

    struct Nearest : ClosestPoint {
        std::uint32_t triangle = 0;
    };
    using Filter = std::function<bool(std::uint32_t triangle)>;
    /// There must be a triangle. The nearer `guess` is, the quicker. The search ends at one that is within `enough`.
    /// Only those count that a filter admits and that are nearer than `within`, which is the distance if none does.
    [[nodiscard]] Nearest nearest(const glm::dvec3& point, std::uint32_t guess = 0, double enough = 0,
                                  const Filter& admits = {}, double within = HUGE_VAL) const;

    /// The points origin + t × direction, for t between two finite numbers.
    struct Segment {
        glm::vec3 origin;
        glm::vec3 direction;
        float from;
        float to;
    };
    struct Hit {
        std::uint32_t triangle;
        /// Its t.
        float along;
        glm::vec3 weights;
    };
    /// With Front, a segment passes through the triangles that it meets from behind.
    enum class Sides { Both, Front };
    [[nodiscard]] std::optional<Hit> firstHit(Segment segment, Sides sides) const;
    [[nodiscard]] std::optional<Hit> hitOn(std::uint32_t triangle, const Segment& segment, Sides sides) const;

    /// Calls visit(triangle) for each triangle whose box meets that one, until it returns false.
    template <class Visit>
    void forEachInBox(const glm::vec3& low, const glm::vec3& high, const Visit& visit) const
    {
        if (!m_nodes.empty())
            visitBelow(0, {low, high}, visit);
    }

    /// The same for the box of one of its own triangles, which is visited too.
    template <class Visit>
    void forEachNear(std::uint32_t triangle, const Visit& visit) const
    {
        const Bounds bounds = boundsOf(triangle);
        forEachInBox(bounds.low, bounds.high, visit);
    }

private:
    struct Bounds {
        glm::vec3 low{HUGE_VALF};
        glm::vec3 high{-HUGE_VALF};

        void add(const Bounds& other)
        {
            low = glm::min(low, other.low);
            high = glm::max(high, other.high);
        }
        [[nodiscard]] bool meets(const Bounds& other) const
        {
            return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z && other.low.x <= high.x &&
                   other.low.y <= high.y && other.low.z <= high.z;
        }
        [[nodiscard]] double squaredDistanceTo(const glm::dvec3& point) const
        {
            const glm::dvec3 outside = glm::max(glm::max(glm::dvec3(low) - point, point - glm::dvec3(high)), 0.0);
            return glm::dot(outside, outside);
        }
    };
    /// The boxes of up to four children, axis by axis. A child is a later node, or a run that starts at a triangle.
    struct Node {
        std::array<Four, 3> low;
        std::array<Four, 3> high;
        std::array<std::uint32_t, 4> children;
        std::uint8_t count;
        std::array<bool, 4> isRun;

        /// A bit for each child for which a comparison holds.
        [[nodiscard]] unsigned slotsWhere(const decltype(Four() < 0)& holds) const
        {
            return ((holds[0] & 1) | (holds[1] & 2) | (holds[2] & 4) | (holds[3] & 8)) & ((1U << count) - 1);
        }
        void setBounds(int child, const Bounds& bounds);
        [[nodiscard]] Bounds wholeBounds() const;
    };
    struct Search;
    struct Trace;
    struct Run {
        std::uint32_t mortonCode;
        std::uint32_t firstTriangle;
    };

    [[nodiscard]] Bounds boundsOf(std::uint32_t triangle) const
    {
        const glm::uvec3& corners = m_triangles[triangle];
        const glm::vec3& a = m_positions[corners.x];
        const glm::vec3& b = m_positions[corners.y];
        const glm::vec3& c = m_positions[corners.z];
        return {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
    }

    [[nodiscard]] std::uint32_t endOfRun(std::uint32_t first) const
    {
        return std::uint32_t(std::min<std::size_t>(first + m_run, m_triangles.size()));
    }

    template <class Visit>
    bool visitBelow(std::uint32_t index, const Bounds& wanted, const Visit& visit) const
    {
        const Node& node = m_nodes[index];
        const auto meets = (node.low[0] <= wanted.high.x) & (node.high[0] >= wanted.low.x) &
                           (node.low[1] <= wanted.high.y) & (node.high[1] >= wanted.low.y) &
                           (node.low[2] <= wanted.high.z) & (node.high[2] >= wanted.low.z);
        for (unsigned left = node.slotsWhere(meets); left != 0; left &= left - 1) {
            const int slot = std::countr_zero(left);
            const std::uint32_t child = node.children[slot];
            if (!node.isRun[slot] && !visitBelow(child, wanted, visit))
                return false;
            for (std::uint32_t triangle = child; node.isRun[slot] && triangle < endOfRun(child); ++triangle) {
                if ((m_run == 1 || boundsOf(triangle).meets(wanted)) && !visit(triangle))
                    return false;
            }
        }
        return true;
    }

    [[nodiscard]] std::uint32_t longestCompactRun() const;
    void sortAlongMortonCurve(std::span<Run> runs, const JobControl& job) const;
    [[nodiscard]] std::size_t halve(std::span<Run> runs, bool& maySortAgain, const JobControl& job) const;
    std::uint32_t addNode(std::span<Run> runs, bool maySortAgain, const JobControl& job);
    void searchBelow(std::uint32_t index, Search& search) const;
    void traceBelow(std::uint32_t index, Trace& trace) const;

    std::span<const glm::vec3> m_positions;
    std::span<const glm::uvec3> m_triangles;
    /// How many triangles in a row stay together.
    std::uint32_t m_run;
    Buffer<Node> m_nodes;
};

} // namespace tessera::inline meshes
