#pragma once

#include <tessera/mesh.h>

namespace tessera {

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
    /// caller.
    VertexInterpolator(const Mesh& coarse, Mesh& fine, std::size_t vertices, Positions positions);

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

    const Mesh& m_coarse;
    Mesh& m_fine;
    std::vector<Array> m_arrays;
};

/// One bone's weight at each corner of a triangle.
struct BoneWeights {
    std::uint32_t bone;
    glm::dvec3 atCorners;
};

/// In order of bone. Valid until this thread's next call.
std::span<const BoneWeights> mergeBones(const Mesh& mesh, const glm::uvec3& corners);

/// The most bones that the corners of any one triangle follow.
std::size_t mostBonesOnATriangle(const Mesh& mesh);

} // namespace tessera
