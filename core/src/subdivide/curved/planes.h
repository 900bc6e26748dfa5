#pragma once

#include "subdivide/curved/facets.h"

namespace tessera::inline subdivision {

/// Where a surface is meant to be smooth.
struct SmoothEdges {
    /// The model's own, for each corner: an edge is smooth if they agree at either end. Empty if the angle decides.
    std::span<const glm::vec3> normals;
    /// In degrees. Without normals it is the sharpest fold that is smooth, and with them the sharpest that two polygons
    /// may have and still be part of a curve.
    double creaseAngle = 0;
    /// For a model from a CAD program, without normals: a fold is rounded only as one of an arc of
    /// like folds.
    bool roundsOnlyArcs = false;
    /// Without normals: the sides of a regular prism of seven or more are smooth too.
    bool roundsPrisms = false;
};

/// Tells the planes of a model from the facets that stand for a curve.
struct Planes {
    /// What becomes of a border.
    enum class Joint : std::uint8_t {
        Hard,
        /// It was smooth, but rounding it would bend a plane or a straight profile.
        Hardened,
        Smooth,
        /// Smooth, and the facet is so much narrower than the other that it alone makes the turn.
        Bevel,
    };

    Planes(const Facets& facets, const SmoothEdges& smooth, const JobControl& job);

    /// For each facet.
    Buffer<std::uint8_t> isPlane;
    /// For each border.
    Buffer<Joint> joints;
};

} // namespace tessera::inline subdivision
