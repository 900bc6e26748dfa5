#pragma once

#include "subdivide/relief/relief.h"

namespace tessera::inline subdivision {

/// Points that are looked at, each way along a chart's rows and columns.
struct Lattice {
    /// With none, it lies in the face's plane.
    int chart = HeightProjection::NoChart;
    /// More than 1 if texels are so large that the slopes between them show.
    glm::dvec2 perTexel{1};
    /// On the surface.
    double step = Relief::longestStep;
};

/// Finds where sub-triangles are furthest from a relief, out of every texel under them and every row or column of
/// texels that they meet on an edge of their face. Any thread may call it.
class TexelScanner {
public:
    /// The relief must outlive it. It can be cancelled by that job.
    TexelScanner(const Relief& relief, const JobControl& job);

    /// The error is in the relief's coordinates. A `glance` of n above 0 looks at only every nth texel each way, and
    /// follows a chart that bends only roughly.
    [[nodiscard]] TriangleError scan(const SubTriangle& subTriangle, int glance) const;

    /// Whether a glance at the sub-triangle is much quicker even if it looks at every texel.
    [[nodiscard]] bool isSlowToScan(const SubTriangle& subTriangle) const;

    /// About how many places that looks at, unless it is a glance.
    [[nodiscard]] double countSamples(const SubTriangle& subTriangle) const;

private:
    struct Face {
        /// If it has only one chart.
        Lattice lattice;
        /// Its corners in that, if it is affine.
        glm::dmat3x2 places{0};
        double samples = 0;
    };

    const Relief& m_relief;
    JobControl m_job;
    Buffer<Face> m_faces;
};

} // namespace tessera::inline subdivision
