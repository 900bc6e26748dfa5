#pragma once

#include "model/bounds.h"
#include "subdivide/adaptive/base_faces.h"

#include <tessera/pose.h>

namespace tessera::inline subdivision {

/// A point of the surface before it is displaced.
struct RestPoint {
    glm::dvec3 position{0};
    glm::dvec3 normal{0};
    glm::dvec2 texCoord{0};
};

/// What a relief stands on: the scheme's surface as the nodes place it at rest, with a normal that is continuous but at
/// hard edges. It is centred, turned so that +Y is up, and scaled so that its longest side is about 1.
/// Points of a face are given as the weights of its corners.
class RestSurface {
public:
    /// The faces must outlive it.
    RestSurface(const BaseFaces& base, const SubdivideOptions& options, const JobControl& job);

    struct Face {
        /// Of the flat face.
        glm::mat3 corners{0};
        glm::mat3 normals{0};
        /// How far the normal in the middle of each side is from the mean of those at its ends.
        glm::mat3 normalBulges{0};
        glm::mat3x2 texCoords{0};
        float area = 0;
        bool hasTexCoords = false;
        bool hasOneNormal = false;
        /// Whether the normal goes on across each side.
        std::array<bool, 3> isSmooth{};
    };

    [[nodiscard]] const Face& operator[](std::size_t face) const { return m_faces[face]; }
    [[nodiscard]] std::size_t size() const { return m_faces.size(); }

    [[nodiscard]] RestPoint at(std::size_t face, const glm::dvec3& weights) const;
    /// At three points, a column each, for little more than the cost of one.
    [[nodiscard]] std::array<RestPoint, 3> atEach(std::size_t face, const glm::dmat3& points) const;
    /// As at(), but for a position that is on the flat face.
    [[nodiscard]] RestPoint flatAt(std::size_t face, const glm::dvec3& weights) const;
    [[nodiscard]] glm::dvec3 normalAt(std::size_t face, const glm::dvec3& weights) const;
    /// From the coordinates of the face's mesh to these.
    [[nodiscard]] glm::dmat4 matrixAt(std::size_t face, const glm::dvec3& weights) const;
    /// The face's texture coordinates at a vertex of a mesh that was made from its own.
    [[nodiscard]] std::optional<glm::dvec2> texCoordOf(std::size_t face, const Mesh& mesh, std::size_t vertex) const;

    /// The next of the sides that lie together. They form a ring.
    [[nodiscard]] std::size_t around(std::size_t side) const { return m_around[side]; }
    /// The corner of another side's face that is where this side starts (0) or ends (1). Corner 3f + k starts side 3f +
    /// k.
    [[nodiscard]] std::size_t cornerAcross(std::size_t side, int end, std::size_t other) const;
    [[nodiscard]] double angleAt(std::size_t corner) const;

    [[nodiscard]] bool isCurved() const { return m_isCurved; }
    /// What a length of 1 is in the model.
    [[nodiscard]] double unit() const { return m_unit; }
    [[nodiscard]] const Box& bounds() const { return m_bounds; }
    /// From the model's world to these coordinates.
    [[nodiscard]] const glm::dmat4& frame() const { return m_frame; }

    /// The model without the meshes of the faces.
    [[nodiscard]] Model untouchedParts() const;

    const BaseFaces& faces;

private:
    /// A face's own, before they are averaged with its neighbours'.
    struct OwnNormals {
        glm::mat3 atCorners{0};
        glm::mat3 atMiddles{0};
        /// Those of the shape, in the middle of each side.
        glm::mat3 ofShape{0};
        bool areGiven = false;
    };

    /// Moves surface points from the flat face onto the curved one.
    void bend(std::size_t face, std::span<const glm::dvec3> points, std::span<RestPoint> restPoints) const;
    void placeMeshes(UpAxis up);
    void fillFace(std::size_t face);
    void linkSides();
    [[nodiscard]] const Material* materialOf(std::size_t face) const;
    [[nodiscard]] const Deformation& placementOf(std::size_t face) const;
    [[nodiscard]] glm::mat3 shapeNormalsAt(std::size_t face, const std::array<FacePoint, 3>& points) const;
    [[nodiscard]] OwnNormals ownNormalsOf(std::size_t face, bool takesGiven) const;
    void turnBackFaces(std::span<OwnNormals> own) const;
    [[nodiscard]] bool goesOnAcross(std::size_t side, std::span<const OwnNormals> own, double leastCosine) const;
    void averageNormals(std::span<const OwnNormals> own, double creaseAngle);

    bool m_isCurved;
    double m_unit = 1;
    glm::dmat4 m_frame{1};
    /// For each shape, its first.
    std::vector<Deformation> m_placements;
    Buffer<Face> m_faces;
    Buffer<std::uint32_t> m_around;
    Box m_bounds;
};

/// The middles of a triangle's sides, from its corners.
inline glm::dmat3 middlesOf(const glm::dmat3& corners)
{
    return (corners + glm::dmat3(corners[1], corners[2], corners[0])) / 2.0;
}

/// The weights of a point on a side of a face.
inline glm::dvec3 weightsAlong(std::size_t side, double along)
{
    glm::dvec3 weights(0);
    weights[int(side % 3)] = 1 - along;
    weights[int((side + 1) % 3)] = along;
    return weights;
}

} // namespace tessera::inline subdivision
