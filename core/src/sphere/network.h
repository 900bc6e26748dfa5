#pragma once

#include <tessera/sphere.h>

namespace tessera {

/// The faces of a sphere of radius 1, in double precision, and how they meet. A side has the number of its first corner
/// in `faces.corners`.
struct Network {
    static constexpr std::uint32_t none = UINT32_MAX;

    Buffer<glm::dvec3> points;
    Polygons faces;
    /// For each side: the same edge in the face across it, or `none` at a rim; and its own face.
    Buffer<std::uint32_t> twins;
    Buffer<std::uint32_t> faceOf;

    /// Works out those two.
    void connect(const JobControl& job);
    [[nodiscard]] std::uint32_t next(std::uint32_t side) const;
    [[nodiscard]] const glm::dvec3& startOf(std::uint32_t side) const { return points[faces.corners[side]]; }
    [[nodiscard]] const glm::dvec3& endOf(std::uint32_t side) const { return startOf(next(side)); }
};

/// With the skew, the dual, the dome and the fit.
Network makeNetwork(const SphereOptions& options, const JobControl& job);

/// Of triangles whose corners are equally far from the centre. Throws OptionError if they are not convex.
Network dualOf(const Network& triangles, const JobControl& job);

/// The faces above the ring that is nearest to that height.
Network cutAt(const Network& whole, double height, const JobControl& job);

/// With radial normals. Its polygons are fans from their first corners.
Mesh meshOf(const Network& network, double radius, bool hasPolygons);

} // namespace tessera
