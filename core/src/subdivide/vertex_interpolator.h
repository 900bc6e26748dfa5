#pragma once

#include <tessera/mesh.h>

namespace tessera::inline subdivision {

class PolygonDomains;

/// Consecutive new vertices on one old triangle.
struct VertexRun {
    std::size_t face;
    /// Barycentric, one for each vertex.
    std::span<const glm::vec3> weights;
    std::size_t firstVertex;
};

/// Gives a fine mesh everything that its vertices inherit from a coarse one, by linear interpolation.
/// Sums are taken in doubles, so a point on an edge gets the same bits from every triangle that has the edge.
class VertexInterpolator {
public:
    enum class Positions { Blend, BlendOnlyMorphs, Leave };

    /// Sizes the fine mesh's arrays and copies the old vertices. Positions that it does not blend are left to the
    /// caller. With `polygons`, which must outlive it, values are interpolated over those and not over triangles.
    VertexInterpolator(const Mesh& coarse, Mesh& fine, std::size_t vertices, Positions positions,
                       const PolygonDomains* polygons = nullptr);

    /// May be called from several threads.
    void fill(const VertexRun& run) const;

private:
    struct Array {
        enum class Kind { Plain, Normal, Tangent, Discrete };
        const float* coarse;
        float* fine;
        std::size_t components;
        Kind kind;
    };

    void add(const Array& array);
    void fillInfluences(const VertexRun& run) const;
    void fillOnPolygon(const VertexRun& run) const;

    const Mesh& m_coarse;
    Mesh& m_fine;
    const PolygonDomains* m_polygons;
    std::vector<Array> m_arrays;
};

/// One bone's weight at each corner of a triangle.
struct BoneWeights {
    std::uint32_t bone;
    glm::dvec3 atCorners;
};

/// In order of bone. Valid until this thread's next call.
std::span<const BoneWeights> mergeBones(const Mesh& mesh, const glm::uvec3& corners);

/// Each bone that any of the vertices follows, with its mean weight, in order of bone.
std::vector<Influence> meanInfluencesOf(const Mesh& mesh, std::span<const std::uint32_t> vertices);

/// The most bones that the corners of any one triangle follow.
std::size_t mostBonesOnATriangle(const Mesh& mesh);

} // namespace tessera::inline subdivision
