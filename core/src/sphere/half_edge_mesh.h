#pragma once

#include <tessera/sphere_parts.h>

namespace tessera::inline spheres {

/// The faces of a sphere of radius 1, in double precision.
struct SphereFaces {
    Buffer<glm::dvec3> points;
    Polygons faces;
};

/// Those faces, and how they meet. A half-edge has the number of its first corner in `faces.corners`.
struct HalfEdgeMesh : SphereFaces {
    static constexpr std::uint32_t none = UINT32_MAX;

    HalfEdgeMesh(SphereFaces sphere, const JobControl& job);

    /// For each half-edge: its twin, or `none` at a rim; and its own face.
    Buffer<std::uint32_t> twins;
    Buffer<std::uint32_t> faceOf;

    [[nodiscard]] std::uint32_t next(std::uint32_t halfEdge) const;
    [[nodiscard]] const glm::dvec3& startOf(std::uint32_t halfEdge) const { return points[faces.corners[halfEdge]]; }
    [[nodiscard]] const glm::dvec3& endOf(std::uint32_t halfEdge) const { return startOf(next(halfEdge)); }
};

/// With the skew, the dual, the dome and the fit.
SphereFaces makeSphereFaces(const SphereOptions& options, const JobControl& job);

/// Of triangles whose corners are equally far from the centre. Throws OptionError if they are not convex.
SphereFaces dualOf(const HalfEdgeMesh& triangles, const JobControl& job);

/// The faces above the ring that is nearest to that height.
SphereFaces cutAt(const HalfEdgeMesh& whole, double height, const JobControl& job);

SphereParts partsOf(const HalfEdgeMesh& sphere, const SphereOptions& options, const JobControl& job);

/// With radial normals. Its polygons are fans from their first corners.
Mesh meshOf(const SphereFaces& sphere, double radius, bool hasPolygons);

} // namespace tessera::inline spheres
