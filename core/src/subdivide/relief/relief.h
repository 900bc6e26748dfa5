#pragma once

#include "subdivide/adaptive/measure.h"
#include "subdivide/relief/height_projection.h"
#include "subdivide/relief/relief_layout.h"

namespace tessera::inline subdivision {

/// How far, and which way, each point of a surface is displaced. It is continuous, so nothing cracks.
/// All is in the coordinates of the RestSurface. Any thread may call it.
class Relief {
public:
    /// `options` have a valid displacement. The faces must outlive it.
    Relief(const BaseFaces& faces, const SubdivideOptions& options, const JobControl& job);
    Relief(const Relief&) = delete;
    Relief& operator=(const Relief&) = delete;

    [[nodiscard]] RestPoint restPointAt(std::size_t face, const glm::dvec3& weights) const;
    [[nodiscard]] glm::dvec3 offsetAt(std::size_t face, const glm::dvec3& weights, const RestPoint& restPoint,
                                      const HeightProjection::Place& known = {}) const;

    /// Whether all over the sub-triangle the offset is one normal times heightFor() the value of one chart that is
    /// affine.
    [[nodiscard]] bool isPlainOver(const SubTriangle& subTriangle) const;
    /// Whether the point is on a face that has no relief, or on an edge or a floor at which it stops.
    [[nodiscard]] bool isStillAt(std::size_t face, const glm::vec3& weights) const;
    /// Whether any of it may be corrected to meet the offsets of another face.
    [[nodiscard]] bool isNearJoin(const SubTriangle& subTriangle) const;
    [[nodiscard]] double heightFor(double value) const { return m_height * (value - m_mid); }
    /// Between the lowest and the highest that the map can make.
    [[nodiscard]] double depth() const { return m_depth; }
    /// The furthest that it can move a point along its normal.
    [[nodiscard]] double reach() const { return m_reach; }
    /// Whether any face is kept flat for the model to stand on.
    [[nodiscard]] bool hasBase() const;
    [[nodiscard]] bool isBase(std::size_t face) const { return m_joins[face].isBase; }

    /// The surface is looked at in steps no longer than this, however coarse the map is.
    static constexpr double longestStep = 1.0 / 128;

    const RestSurface surface;
    const SmoothRegions regions;
    const ReliefLayout layout;
    const HeightProjection projection;

private:
    static constexpr std::uint32_t noSeam = UINT32_MAX;

    /// What is added to a face's own offsets, so that they meet its neighbours'.
    struct Joins {
        glm::mat3 agreedAtCorners{0};
        /// From its own offsets to those.
        glm::mat3 cornerCorrections{0};
        /// For each half-edge, into m_seamEnds.
        std::array<std::uint32_t, 3> seams{noSeam, noSeam, noSeam};
        /// From each edge to the opposite corner.
        glm::vec3 altitudes{0};
        bool isBase = false;
        bool hasAny = false;
        bool hasRelief = false;
        /// But for those.
        bool isPlain = false;
    };

    class Mitre;

    void findBase(const JobControl& job);
    void agreeOnCorners(const JobControl& job);
    void findSeams(const JobControl& job);
    [[nodiscard]] bool isPlain(std::size_t face) const;
    [[nodiscard]] bool isSeam(std::size_t halfEdge) const;

    [[nodiscard]] glm::dvec3 ownOffset(std::size_t face, const glm::dvec3& weights, const RestPoint& restPoint,
                                       const HeightProjection::Place& known = {}) const;
    void addTo(Mitre& mitre, std::size_t face, const glm::dvec3& weights, double share) const;
    [[nodiscard]] glm::dvec3 agreedOnEdge(std::size_t halfEdge, double along) const;
    [[nodiscard]] glm::dvec3 fadesFromCorners(std::size_t face, const glm::dvec3& weights, double width) const;
    [[nodiscard]] glm::dvec3 cornerCorrection(std::size_t face, const glm::dvec3& weights) const;
    [[nodiscard]] glm::dvec3 seamCorrection(std::size_t halfEdge, const glm::dvec3& weights) const;

    double m_height;
    double m_mid;
    double m_depth = 0;
    double m_reach = 0;
    /// How far corrections spread: those along the normal, and those across it.
    double m_narrow = 0;
    double m_wide = 0;
    /// With a base: its height.
    std::optional<double> m_floor;
    Buffer<Joins> m_joins;
    /// At the start and the end of a half-edge: from what its edge agrees on to what the corner does.
    Buffer<glm::mat2x3> m_seamEnds;
};

} // namespace tessera::inline subdivision
