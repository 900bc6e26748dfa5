#pragma once

#include "subdivide/adaptive/measure.h"
#include "subdivide/selection/chosen_faces.h"

namespace tessera::inline subdivision {

/// How much of a relief each point of a surface takes, from 0 to 1. It is continuous, and 0 all over the faces that are
/// not chosen. Any thread may ask.
class FaceMask {
public:
    struct Margins {
        /// How far it takes to rise from 0 to 1. It is above 0.
        double width = 0;
        /// Of the samples that stand for holes and dips.
        double spacing = 0;
        /// With false, it does not fall to 0 at hard edges.
        bool stopsAtEdges = true;
    };
    /// A place at which it may be no higher than that.
    struct Dip {
        FaceSample place;
        double most = 0;
    };
    struct Value {
        /// By the selection, and by hard edges and dips.
        double chosen = 1;
        double allowed = 1;

        [[nodiscard]] double share() const { return std::min(chosen, allowed); }
    };
    enum class Cover { None, Part, Full };

    /// The regions must outlive it.
    FaceMask(const SmoothRegions& regions, const ChosenFaces& chosen, const Margins& margins, const JobControl& job);
    FaceMask(const FaceMask&) = delete;
    FaceMask& operator=(const FaceMask&) = delete;

    void addDips(std::span<const Dip> dips, const JobControl& job);

    [[nodiscard]] Value at(std::size_t face, const glm::dvec3& weights) const;
    /// It may say Part for one that is covered fully, or not at all.
    [[nodiscard]] Cover over(const SubTriangle& subTriangle) const;
    /// For each face: whether it is above 0 anywhere on that, or may be.
    [[nodiscard]] const std::vector<bool>& activeFaces() const { return m_isActive; }
    /// Whether it is 0 all along the half-edge.
    [[nodiscard]] bool stopsAt(std::size_t halfEdge) const;

private:
    /// A segment or a point, around which it is held down, or for a dab that paints, up.
    struct Feature {
        enum class Kind : std::uint8_t { Limit, Border, Paint, Erase };
        Kind kind;
        std::uint32_t region;
        glm::vec3 from;
        glm::vec3 to;
        glm::vec3 normal;
        /// Within this, it has the value `least`.
        float radius = 0;
        float least = 0;

        [[nodiscard]] bool isDab() const { return kind == Kind::Paint || kind == Kind::Erase; }
    };

    [[nodiscard]] bool isHardStop(std::size_t halfEdge) const;
    [[nodiscard]] bool isBorder(std::size_t halfEdge) const;
    void addEdge(std::size_t halfEdge, Feature::Kind kind);
    void addSpot(const FaceSample& place, Feature::Kind kind, double least);
    [[nodiscard]] float reachOf(const Feature& feature) const;
    void index(const JobControl& job);

    const SmoothRegions& m_regions;
    Margins m_margins;
    std::vector<bool> m_isChosen;
    std::vector<bool> m_isActive;
    /// For each face: whether any feature comes near it.
    Buffer<std::uint8_t> m_hasFeatures;
    /// The dabs come first, in their order.
    std::vector<Feature> m_features;
    /// For each feature, a triangle that has the box of all that it reaches.
    Buffer<glm::vec3> m_boxCorners;
    Buffer<glm::uvec3> m_boxes;
    std::optional<TriangleTree> m_tree;
};

} // namespace tessera::inline subdivision
