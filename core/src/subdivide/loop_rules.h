#pragma once

#include "mesh/weld.h"
#include "subdivide/tessellation_grid.h"

namespace tessera {

/// Loop's rules on one surface. Open and non-manifold edges are creases, as in OpenSubdiv with "edge only" boundaries.
class LoopRules {
public:
    LoopRules(const WeldedSurface& surface, const std::vector<bool>& pinned);

    [[nodiscard]] TessellationGrid grid(std::size_t frequency) const
    {
        return {m_surface.triangles, m_surface.edges, m_surface.positions.size(), frequency};
    }

    /// From one value for each vertex, one for each point of grid(frequency).
    /// Those inside collapsed triangles are left uninitialised.
    [[nodiscard]] Buffer<glm::vec3> refine(Buffer<glm::vec3> values, std::size_t frequency,
                                           const JobControl& job) const;

private:
    struct VertexRule {
        std::uint32_t innerEdges = 0;
        std::uint32_t openEdges = 0;
        std::uint32_t otherEdges = 0;
        /// Of each neighbour that counts.
        float weight = 0;

        [[nodiscard]] bool isSmooth() const { return openEdges + otherEdges == 0; }
    };
    struct Step;

    void pinWherePartsMeet();
    void moveVertices(const Step& step) const;
    void splitEdge(const Step& step, std::size_t edge) const;

    const WeldedSurface& m_surface;
    Buffer<VertexRule> m_rules;
    Buffer<std::uint8_t> m_isInner;
};

} // namespace tessera
