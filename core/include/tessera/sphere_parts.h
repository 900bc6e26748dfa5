#pragma once

#include <tessera/sphere.h>

#include <optional>

namespace tessera {

/// Edges whose lengths agree to a millionth of the radius.
struct StrutType {
    /// The length over the radius.
    double chordFactor = 0;
    std::uint64_t count = 0;
};

/// One face of a dual.
struct Cell {
    /// Where it is nearest to the sphere's centre.
    glm::dvec3 centre{0};
    double area = 0;
    int sides = 0;
    /// Anticlockwise from outside. At a dome's rim there are fewer than sides.
    std::vector<std::uint32_t> neighbours;
};

/// The ring that a dome stands on, in shares of the sphere's height.
struct DomeBase {
    /// From the sphere's top to the ring's mean.
    double depth = 0;
    /// From its lowest vertex to its highest; 0 if it is flat.
    double unevenness = 0;
};

/// What a sphere or a dome is built from. No vertex is counted twice for a texture's sake.
struct SphereParts {
    std::uint64_t vertices = 0;
    std::uint64_t edges = 0;
    std::uint64_t faces = 0;
    /// The shortest first.
    std::vector<StrutType> struts;
    /// Of a dual, in the order of its polygons.
    std::vector<Cell> cells;
    std::optional<DomeBase> base;
};

/// Returns the struts of the sphere or dome that the options describe, and a dual's cells. Throws as makeSphere() does.
[[nodiscard]] SphereParts listSphereParts(const SphereOptions& options, const JobControl& job = {});

struct SphereWithParts {
    Mesh mesh;
    SphereQuality quality;
    SphereParts parts;
};

/// Returns what makeSphere(), measureSphere() and listSphereParts() give, from one construction of the faces, which is
/// most of the work for a dual. Throws as makeSphere() does.
[[nodiscard]] SphereWithParts makeSphereWithParts(const SphereOptions& options, const JobControl& job = {});

} // namespace tessera
