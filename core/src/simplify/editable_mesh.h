#pragma once

#include <tessera/buffer.h>

#include <glm/glm.hpp>

#include <cstdint>

namespace tessera::inline simplifying {

using Index = std::uint32_t;
inline constexpr Index noIndex = UINT32_MAX;

struct EditVertex {
    /// In the world at rest, scaled so that the model is about 1 across.
    glm::vec3 position;
    /// The input's vertex whose weights and morph offsets it has.
    Index source;
};

struct EditFace {
    glm::uvec3 vertices;
    /// A wedge is the attributes that some corners of one vertex share (Hoppe, "Efficient Implementation of Progressive
    /// Meshes", 1998).
    glm::uvec3 wedges;
    /// The mesh that it belongs to, or noIndex once it is removed.
    Index member;

    /// −1 if it lacks that vertex.
    [[nodiscard]] int cornerOf(Index vertex) const
    {
        // A branch would often be mispredicted.
        return int(vertices.x == vertex) + 2 * int(vertices.y == vertex) + 3 * int(vertices.z == vertex) - 1;
    }
};

/// A collapse, split, flip or move, as the faces that it takes away and those that it puts in their place.
struct Edit {
    std::vector<Index> removed;
    /// The first take the numbers of the first removed ones.
    std::vector<EditFace> added;
    /// The vertex that it places, if any. For a split it is newVertex.
    Index vertex = noIndex;
    EditVertex placed{};
    /// The vertex that a collapse does away with.
    Index gone = noIndex;
    /// Wedges of that one, each with the wedge of `vertex` that takes its place.
    std::vector<glm::uvec2> merged;

    static constexpr Index newVertex = noIndex - 1;
};

/// Triangles of any topology, in which each vertex has a list of its corners.
class EditableMesh {
public:
    /// Call once `vertices` and `faces` are filled.
    void linkCorners();

    /// Drops what has been removed, and keeps the order of the rest. Returns each vertex's old number.
    Buffer<Index> compact();

    /// Adds the faces around a vertex. Returns false, and ends early, once the list has more than `most`.
    bool gatherFaces(Index vertex, std::vector<Index>& found, std::size_t most) const;

    /// As it is before the edit, or with one as it will be.
    [[nodiscard]] glm::mat3 cornersOf(const EditFace& face, const Edit* edit = nullptr) const
    {
        const auto at = [&](Index vertex) -> const glm::vec3& {
            return (edit && vertex == edit->vertex ? edit->placed : vertices[vertex]).position;
        };
        return {at(face.vertices.x), at(face.vertices.y), at(face.vertices.z)};
    }

    /// Where a wedge of the placed vertex takes its values from: the nearest point of the old faces that had it.
    struct WedgeOrigin {
        Index wedge;
        glm::uvec3 wedges;
        glm::vec3 weights;
        Index member;
    };
    void locateWedges(const Edit& edit, std::vector<WedgeOrigin>& origins) const;
    [[nodiscard]] float valueOf(Index wedge, std::size_t slot) const { return wedgeValues[wedge * stride + slot]; }
    [[nodiscard]] float valueAt(const glm::uvec3& wedges, const glm::vec3& weights, std::size_t slot) const
    {
        // From the first, so that equal values keep their bits.
        const float first = valueOf(wedges.x, slot);
        return weights.y == 1   ? valueOf(wedges.y, slot)
               : weights.z == 1 ? valueOf(wedges.z, slot)
                                : first + weights.y * (valueOf(wedges.y, slot) - first) +
                                      weights.z * (valueOf(wedges.z, slot) - first);
    }

    /// Added faces that get no removed face's number go at the end.
    void apply(const Edit& edit);

    Buffer<EditVertex> vertices;
    Buffer<EditFace> faces;
    /// `stride` for each wedge.
    Buffer<float> wedgeValues;
    std::size_t stride = 0;
    /// For each member, the slots that hold ids, which are never blended.
    std::vector<std::vector<std::size_t>> idSlots;

private:
    void link(Index corner);
    void unlink(Index corner);
    void placeVertex(const Edit& edit, std::vector<WedgeOrigin>& origins);

    Buffer<Index> m_firstCorner;
    /// For corner k of face f, at 3f + k: the one before and the one after it at its vertex.
    Buffer<glm::uvec2> m_links;
};

} // namespace tessera::inline simplifying
