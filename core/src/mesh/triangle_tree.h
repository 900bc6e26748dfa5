#pragma once

#include "mesh/closest_point.h"

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <array>

namespace tessera::inline meshes {

/// A bounding volume hierarchy, which finds the triangle nearest to a point and those near a box. Any thread may ask.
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
    /// There must be a triangle. The nearer `guess` is, the quicker. The search ends at one that is within `enough`.
    [[nodiscard]] Nearest nearest(const glm::dvec3& point, std::uint32_t guess = 0, double enough = 0) const;

    /// Calls visit(triangle) for each triangle whose box meets that one, until it returns false.
    template <class Visit>
    void forEachInBox(const glm::vec3& low, const glm::vec3& high, const Visit& visit) const
    {
        const Bounds wanted{low, high};
        bool goesOn = true;
        for (std::uint32_t index = 0; goesOn && index < m_nodes.size();) {
            const Node& node = m_nodes[index];
            if (!node.bounds.meets(wanted)) {
                index = node.end;
                continue;
            }
            if (node.end == ++index) {
                forEachInLeaf(index - 1, [&](std::uint32_t triangle) {
                    goesOn = goesOn && (!boundsOf(triangle).meets(wanted) || visit(triangle));
                });
            }
        }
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
    /// Nodes are in depth-first order, so the first child is the next node, and the second is where that one ends.
    struct Node {
        Bounds bounds;
        /// The node after all that are below this one.
        std::uint32_t end;
        /// Into m_runs.
        std::uint32_t firstRun;
    };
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

    template <class Visit>
    void forEachInLeaf(std::uint32_t leaf, const Visit& visit) const
    {
        const std::size_t end = leaf + 1 < m_nodes.size() ? m_nodes[leaf + 1].firstRun : m_runs.size();
        for (std::size_t run = m_nodes[leaf].firstRun; run < end; ++run) {
            const std::uint32_t first = m_runs[run].firstTriangle;
            for (std::uint32_t triangle = first; triangle < std::min<std::size_t>(first + m_run, m_triangles.size());
                 ++triangle)
                visit(triangle);
        }
    }

    [[nodiscard]] std::uint32_t longestCompactRun() const;
    void sortAlongMortonCurve(std::span<Run> runs, const JobControl& job) const;
    void addNodes(std::span<Run> runs, bool maySortAgain, const JobControl& job);
    void search(std::uint32_t node, const glm::dvec3& point, double enough, Nearest& best) const;

    std::span<const glm::vec3> m_positions;
    std::span<const glm::uvec3> m_triangles;
    /// How many triangles in a row stay together.
    std::uint32_t m_run;
    Buffer<Run> m_runs;
    Buffer<Node> m_nodes;
};

} // namespace tessera::inline meshes
