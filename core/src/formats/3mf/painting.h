#pragma once

#include "formats/3mf/model_part.h"
#include "mesh/triangle_tree.h"

namespace tessera::threemf {

/// One kind of a slicer's painting on a mesh, such as its supports or its colours, which can be carried to other
/// triangles in the same place.
class Painting {
public:
    /// `texts` are by the number of a triangle, from `first` on. The tree of the mesh must outlive it.
    Painting(const TriangleTree& mesh, std::size_t triangles, const PaintedTriangles& texts, std::size_t first);

    /// False if a text was not as the slicers write them. Such a triangle is taken to be unpainted.
    [[nodiscard]] bool isWhole() const { return m_isWhole; }

    /// The text for a triangle near the mesh, or none if it is unpainted. Outlines are kept to
    /// within about `finest`. Any thread may call it.
    [[nodiscard]] std::string textFor(const glm::dmat3& corners, double finest) const;

private:
    /// A triangle of one state, or one that is cut at the middles of some sides.
    struct Node {
        /// The slicers' first digit for it.
        int code = 0;
        /// For a leaf, its index in m_states. Otherwise its first child, which the others follow.
        std::uint32_t index = 0;
    };

    bool parse(std::uint32_t node, std::string_view& digits, int depth);
    [[nodiscard]] std::uint32_t stateAt(const glm::dvec3& point, std::uint32_t& guess) const;
    /// Adds the digits in the order in which they are read. Returns the state if it has one all over.
    std::optional<std::uint32_t> encode(const glm::dmat3& corners, double finest, int depth, std::uint32_t& guess,
                                        std::string& digits) const;

    const TriangleTree& m_mesh;
    /// The first are the mesh's triangles.
    std::vector<Node> m_nodes;
    /// The digits of each kind of leaf, whatever they mean. The first is for no paint.
    std::vector<std::string> m_states = {"0"};
    bool m_isWhole = true;
};

} // namespace tessera::threemf
