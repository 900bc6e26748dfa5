#pragma once

#include "subdivide/adaptive/lanes.h"
#include "subdivide/surfaces/limit.h"
#include "subdivide/surfaces/loop_rings.h"

namespace tessera::inline subdivision {

/// The exact limit surface of Loop's scheme, where no crease fades.
class LoopLimit final : public Limit {
public:
    /// The surface and the rules must outlive it.
    LoopLimit(const WeldedSurface& surface, const LoopRules& rules, Buffer<glm::vec3> cage, const JobControl& job);

    [[nodiscard]] glm::vec3 offsetAt(std::size_t face, const FacePoint& point) const override;
    [[nodiscard]] glm::dvec3 valueAt(std::size_t face, const FacePoint& point) const override;
    [[nodiscard]] bool isZeroOn(std::size_t face) const override;
    [[nodiscard]] const glm::vec3& cageAt(std::size_t vertex) const override { return m_cage[vertex]; }

private:
    /// The 4 × 4 points of a face's lattice around one cell, by row.
    using Window = std::array<std::array<glm::vec3, 4>, 4>;
    /// The parallelogram from point (i, j) to (i + 1, j + 1) of the lattice of frequency 2^level.
    struct Cell {
        std::size_t face = 0;
        int level = 0;
        glm::ivec2 at{0};

        bool operator==(const Cell&) const = default;
    };

    /// Valid until this thread's next call.
    [[nodiscard]] const Window& windowOf(const Cell& cell) const;
    [[nodiscard]] Window makeWindow(const Cell& cell) const;
    [[nodiscard]] glm::vec3 ringPoint(const Cell& cell, const glm::ivec3& weights, int corner) const;
    [[nodiscard]] glm::vec3 fromFirstCorner(std::size_t face, int corner) const;
    [[nodiscard]] glm::dvec3 valueOnEdge(std::size_t halfEdge, float along) const;
    [[nodiscard]] glm::dvec3 limitOf(std::size_t vertex) const;

    const WeldedSurface& m_surface;
    const LoopRules& m_rules;
    Buffer<glm::vec3> m_cage;
    LoopRings m_rings;
    /// Tells it from every other in the threads' caches.
    std::uint64_t m_serial;
};

} // namespace tessera::inline subdivision
