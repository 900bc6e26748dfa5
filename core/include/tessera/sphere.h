#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <glm/glm.hpp>

namespace tessera {

/// The solid that is divided. At frequency n they give 8n², 20n², 4n², 12n² and 16n² − 8n triangles.
enum class SphereBase { Octahedron, Icosahedron, Tetrahedron, Cube, Uv };

/// How points are placed on a face. SphereBase::Uv ignores it.
enum class SphereMethod {
    Recursive,  ///< Halve every edge and lift, level by level. The frequency must be a power of two.
    OnePass,    ///< Divide the flat face evenly and lift once.
    GreatCircle ///< Equal arcs along great circles; on the cube, equal angles.
};

enum class SphereFit {
    Inscribed, ///< Vertices lie on the sphere.
    Balanced   ///< The mesh reaches as far outside the sphere as inside, which halves the error.
};

enum class SphereMapping {
    None,           ///< No texture coordinates; the mesh is closed by index.
    Decal,          ///< Azimuthal equidistant (Milnor, 1969). The picture is 0..1; the rest lies outside that square.
    Equirectangular ///< A world map. U passes 1 in triangles that cross the date line, so let it repeat.
};

/// Where a picture lies on the sphere. Angles are degrees; the north pole is +Y, and 0, 0 is +Z.
struct Decal {
    double latitude = 0;
    double longitude = 0;
    double angle = 60; ///< The arc that the picture's longer side spans, up to 360.
    double aspect = 1; ///< The picture's width over its height.

    bool operator==(const Decal&) const = default;
};

/// Returns the axes for mapping a decal in a shader. The columns are the unit vectors of the picture's right, its top
/// and its centre.
[[nodiscard]] glm::dmat3 decalFrame(const Decal& decal);

/// Returns the arcs that the picture's width and height span, in radians.
[[nodiscard]] glm::dvec2 decalSpan(const Decal& decal);

struct SphereOptions {
    SphereBase base = SphereBase::Octahedron;
    SphereMethod method = SphereMethod::Recursive;
    int frequency = 8; ///< Parts to each edge of the base. Level L is frequency 2^L.
    double radius = 1;
    SphereFit fit = SphereFit::Inscribed;
    SphereMapping mapping = SphereMapping::None;
    Decal decal;
    bool tangents = false; ///< Add exact tangents, if there is a mapping.
    std::uint64_t maxTriangles = defaultMaxTriangles;
    /// From corner to corner of the base is `frequency` steps, a turn of 60° to the left, and this many more: the
    /// geodesic sphere of class II if they are equal, and otherwise of class III. Not for the recursive method.
    int skew = 0;
    /// A flat polygon in place of each vertex: on the icosahedron, a Goldberg polyhedron. Its furthest corners lie on
    /// the sphere, and its error is that of the triangles. This and `skew` need a base of equilateral triangles.
    bool dual = false;
    /// Below 1: only the faces above the ring of vertices that is nearest to this share of the height, from the top.
    double dome = 1;

    bool operator==(const SphereOptions&) const = default;
};

struct SphereQuality {
    double maxError = 0;     ///< The largest distance between mesh and sphere, in the radius's unit.
    double areaRatio = 1;    ///< The largest face over the smallest.
    double edgeRatio = 1;    ///< The longest edge over the shortest.
    double smallestArea = 0; ///< Of a face.
};

/// Throws what makeSphere() would throw for these options, and costs nothing.
void validate(const SphereOptions& options);

/// Returns the triangles of a sphere with that base and frequency, before a mapping adds any. The count is a double, so
/// that an absurd request does not overflow.
[[nodiscard]] double sphereTriangleCount(SphereBase base, double frequency);

/// Returns the triangles of the whole sphere that the options describe, with its skew. A dual's polygons are counted as
/// the triangles that fill them.
[[nodiscard]] double countTriangles(const SphereOptions& options);

/// Builds a triangle mesh that approximates a sphere, with exact normals. It is closed, unless it is a dome.
/// A dual has Mesh::polygonSizes, though a mapping's seam may cut some polygons up.
/// An equirectangular map on a cube or tetrahedron of odd frequency adds a vertex and two triangles at each pole.
/// Throws OptionError, or LimitError, before allocating, if it would exceed `options.maxTriangles`.
[[nodiscard]] Mesh makeSphere(const SphereOptions& options, const JobControl& job = {});

/// Measures the whole sphere's construction in double precision. Only a dual is built for that. The mapping plays no
/// part.
[[nodiscard]] SphereQuality measureSphere(const SphereOptions& options, const JobControl& job = {});

/// Returns the lowest frequency that the method allows whose error is at most `maxError`. It ignores
/// `options.frequency`, and throws as makeSphere() does.
[[nodiscard]] int sphereFrequencyFor(double maxError, const SphereOptions& options, const JobControl& job = {});

} // namespace tessera
