#pragma once

#include "subdivide/adaptive/shape_error.h"
#include "subdivide/relief/texel_scan.h"

namespace tessera {

/// The distance between a flat triangle and the displaced surface: that of the relief, plus that of what it stands on.
class ReliefError final : public Measure {
public:
    /// Both must outlive it. Throws LimitError if the image is laid on too finely to be measured.
    ReliefError(const Relief& relief, const ShapeError& shape, std::optional<double> maxError, const JobControl& job);

    [[nodiscard]] Verdict estimate(const Piece& piece, float enough) const override;
    [[nodiscard]] Verdict measure(const Piece& piece) const override;
    [[nodiscard]] bool isSampled() const override { return true; }
    [[nodiscard]] double mostPartsOf(const Piece& piece) const override;

    /// The relief's share alone. See TexelScanner::scan().
    [[nodiscard]] Verdict ofRelief(const Piece& piece, int glance = 0) const;

private:
    [[nodiscard]] bool hasShapeError(std::size_t face) const;
    [[nodiscard]] Verdict betweenTexels(const Piece& piece) const;
    [[nodiscard]] Verdict ofDrift(const Piece& piece) const;
    [[nodiscard]] Verdict sum(const Piece& piece, const Verdict& relief, const Verdict& shape) const;

    const Relief& m_relief;
    const ShapeError& m_shape;
    TexelScanner m_scanner;
    /// An error above this will be split whatever else the piece holds.
    double m_surelyTooLarge;
    double m_noise;
};

} // namespace tessera
