#pragma once

#include "pipeline/shadow_probe.h"
#include "subdivide/adaptive/measure.h"

#include <algorithm>

namespace tessera::inline pipeline {

/// The occlusion over the base faces, traced once, so that the refiner can try many triangles against it for nothing.
/// Each face is halved again and again where the shadow bends, and each cell holds a quadratic patch.
class ShadowField {
public:
    struct Goal {
        /// A cell whose occlusion is this near to linear stays whole.
        float tolerance;
        std::uint64_t mostSplits;
        /// See priorityOf().
        bool favoursLarge;
    };

    struct Sample {
        /// In a buried place, that of the visible surface nearby.
        float open = 1;
        bool isVisible = false;
    };

    /// The faces must outlive it.
    ShadowField(const BaseFaces& faces, const ShadowProbe& probe, const Goal& goal, const JobControl& job);

    [[nodiscard]] Sample at(std::uint32_t face, const FacePoint& point) const;

    /// The furthest that any visible point which was traced within a sub-triangle is from the plane through these
    /// values at its corners. So no small shadow hides in a large sub-triangle.
    [[nodiscard]] float furthestFrom(const SubTriangle& subTriangle, const glm::vec3& atCorners) const;

    /// Of its sides, as fractions of the model's diagonal.
    [[nodiscard]] glm::vec3 lengthsOf(const SubTriangle& subTriangle) const;

    /// How much an error counts in a triangle with these sides. A step in the occlusion would meet no tolerance, so it
    /// falls to 0 in small ones.
    [[nodiscard]] static float weightOf(const glm::vec3& lengths);

    /// A further factor. With no tolerance to meet, an error matters by how much of the surface it covers, or contact
    /// lines would take a whole budget and leave the walls in streaks.
    [[nodiscard]] float priorityOf(const glm::vec3& lengths) const;

private:
    struct Cell {
        SubTriangle subTriangle;
        /// At the corners, and then the middles of the sides.
        std::array<Sample, 6> samples;
        /// The halves follow each other. It is 0 without any.
        std::uint32_t firstHalf = 0;

        [[nodiscard]] FacePoint pointAt(int sample) const;
        void fillBuried(float fallback);
    };

    [[nodiscard]] Cell traceFace(std::uint32_t face, const ShadowProbe& probe) const;
    void split(std::uint32_t index, const ShadowProbe& probe);
    [[nodiscard]] float urgencyOf(const Cell& cell, float tolerance) const;
    [[nodiscard]] float furthestIn(const Cell& cell, const SubTriangle& subTriangle, const glm::vec3& atCorners) const;

    const BaseFaces& m_faces;
    double m_diagonal;
    bool m_favoursLarge;
    /// The first are the whole faces.
    std::vector<Cell> m_cells;
};

} // namespace tessera::inline pipeline
