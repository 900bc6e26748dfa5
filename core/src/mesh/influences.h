#pragma once

#include <tessera/mesh.h>

namespace tessera::inline meshes {

/// Puts one vertex's influences, as a file gives them, into the form that Mesh wants: in order, scaled to sum to 1, and
/// then {0, 0}. Weights that are not above 0 are dropped, and a vertex with none follows `otherwise`. Returns what they
/// summed to.
double tidyInfluences(std::span<Influence> influences, std::uint32_t otherwise);

/// Gives each vertex that many places. Those that it loses must be empty.
void setInfluencesPerVertex(Mesh& mesh, std::size_t places);

/// The most that any one vertex has.
std::size_t mostInfluences(const Mesh& mesh);

/// Takes away the places that no vertex uses.
void trimInfluences(Mesh& mesh);

/// Gathers influences as files give them, vertex by vertex, into the form that Mesh wants.
class InfluenceCollector {
public:
    void reserve(std::size_t vertices, std::size_t influences)
    {
        m_starts.reserve(vertices + 1);
        m_influences.reserve(influences + vertices + 1);
    }

    /// To the current vertex. The weight is not negative.
    void add(std::uint32_t bone, float weight) { m_influences.push_back({bone, weight}); }

    /// As tidyInfluences() does.
    double endVertex(std::uint32_t otherwise);

    void moveInto(Mesh& mesh);

private:
    std::vector<Influence> m_influences;
    std::vector<std::size_t> m_starts{0};
};

} // namespace tessera::inline meshes
