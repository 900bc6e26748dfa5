#pragma once

#include "subdivide/adaptive/shape_error.h"
#include "subdivide/relief/texel_scan.h"

namespace tessera::inline subdivision {

/// The distance between a flat triangle and the displaced surface: that of the relief, plus that of what it stands on.
class ReliefError final : public Measure {
public:
    /// Both must outlive it. Throws LimitError if the image is laid on too finely to be measured.
    ReliefError(const Relief& relief, const ShapeError& shape, std::optional<double> maxError, const JobControl& job);

    [[nodiscard]] TriangleError estimate(const SubTriangle& subTriangle, float enough) const override;
    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle) const override;
    [[nodiscard]] bool isSampled() const override { return true; }
    [[nodiscard]] double mostPartsOf(const SubTriangle& subTriangle) const override;

    /// The relief's share alone. See TexelScanner::scan().
    [[nodiscard]] TriangleError ofRelief(const SubTriangle& subTriangle, int glance = 0) const;

private:
    [[nodiscard]] bool hasShapeError(std::size_t face) const;
    [[nodiscard]] TriangleError betweenTexels(const SubTriangle& subTriangle) const;
    [[nodiscard]] TriangleError ofDrift(const SubTriangle& subTriangle) const;
    [[nodiscard]] TriangleError sum(const SubTriangle& subTriangle, const TriangleError& relief,
                                    const TriangleError& shape) const;

    const Relief& m_relief;
    const ShapeError& m_shape;
    TexelScanner m_scanner;
    /// An error above this will be split whatever else the sub-triangle holds.
    double m_surelyTooLarge;
    double m_noise;
};

} // namespace tessera::inline subdivision
