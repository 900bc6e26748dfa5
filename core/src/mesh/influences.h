#pragma once

#include <tessera/mesh.h>

namespace tessera {

/// Gathers influences as files give them, vertex by vertex, into the form that Mesh wants.
class InfluenceCollector {
public:
    /// To the current vertex. The weight is not negative.
    void add(std::uint32_t bone, float weight);

    /// Scales the weights to sum to 1, and returns what they summed to. A vertex with none follows `otherwise`.
    double endVertex(std::uint32_t otherwise);

    void moveInto(Mesh& mesh);

private:
    std::vector<Influence> m_influences;
    std::vector<std::size_t> m_starts{0};
};

} // namespace tessera
