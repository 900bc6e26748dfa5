#pragma once

#include "measure/placed_surface.h"
#include "mesh/triangle_tree.h"
#include "subdivide/curved/patches.h"

namespace tessera::inline subdivision {

/// Knows what lies close over or under each patch, at rest and where its shape is largest. Any thread may ask.
class Clearance {
public:
    /// The model and the patches must outlive it. `strength` multiplies every patch.
    Clearance(const Model& model, const Patches& patches, double strength, const JobControl& job);

    /// The share of its present bulge that a face has room for.
    [[nodiscard]] double roomFor(std::size_t face) const;

private:
    class Probe;
    static constexpr std::uint32_t none = UINT32_MAX;

    /// For a triangle of the placed surface. It is flat in a part that is left untouched.
    [[nodiscard]] PnTriangle placedPatch(std::uint32_t triangle) const;
    [[nodiscard]] std::size_t memberOf(std::uint32_t triangle) const;
    /// Hidden parts are alternatives to those that show, so they are not in each other's way.
    [[nodiscard]] bool showTogether(std::size_t member, std::size_t other) const;

    struct Member {
        Deformation deformation;
        /// Among the patches.
        std::uint32_t firstFace = none;
        bool isShown = true;
    };

    const Patches& m_patches;
    double m_strength;
    PlacedSurface m_surface;
    TriangleTree m_tree;
    double m_rounding;
    /// For each of the placed surface's.
    std::vector<Member> m_members;
    /// For each mesh of the patches, its first triangle in the placed surface.
    std::vector<std::uint32_t> m_firstTriangles;
};

} // namespace tessera::inline subdivision
