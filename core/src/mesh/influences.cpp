#include "mesh/influences.h"

#include <algorithm>
#include <cassert>

namespace tessera {

void InfluenceCollector::add(std::uint32_t bone, float weight)
{
    assert(!(weight < 0));
    if (weight == 0)
        return;
    const auto first = m_influences.begin() + std::ptrdiff_t(m_starts.back());
    const auto place = std::ranges::lower_bound(first, m_influences.end(), bone, {}, &Influence::bone);
    if (place != m_influences.end() && place->bone == bone)
        place->weight += weight;
    else
        m_influences.insert(place, {bone, weight});
}

double InfluenceCollector::endVertex(std::uint32_t otherwise)
{
    const auto first = m_influences.begin() + std::ptrdiff_t(m_starts.back());
    double sum = 0;
    for (auto influence = first; influence != m_influences.end(); ++influence)
        sum += influence->weight;
    // Weights that are right but for rounding keep their bits.
    if (std::abs(sum - 1) > 2e-7 || m_influences.end() - first == 1) {
        for (auto influence = first; influence != m_influences.end(); ++influence)
            influence->weight = float(influence->weight / sum);
    }
    const auto vanished = [](const Influence& influence) { return !(influence.weight > 0); };
    m_influences.erase(std::remove_if(first, m_influences.end(), vanished), m_influences.end());
    if (m_influences.size() == m_starts.back())
        m_influences.push_back({otherwise, 1});
    m_starts.push_back(m_influences.size());
    return sum;
}

void InfluenceCollector::moveInto(Mesh& mesh)
{
    const std::size_t vertices = m_starts.size() - 1;
    std::size_t width = 0;
    for (std::size_t vertex = 0; vertex < vertices; ++vertex)
        width = std::max(width, m_starts[vertex + 1] - m_starts[vertex]);
    mesh.influencesPerVertex = width;
    mesh.influences = Buffer<Influence>(vertices * width, {0, 0});
    for (std::size_t vertex = 0; vertex < vertices; ++vertex)
        std::copy(m_influences.data() + m_starts[vertex], m_influences.data() + m_starts[vertex + 1],
                  &mesh.influences[vertex * width]);
    *this = {};
}

void normalizeInfluences(Mesh& mesh)
{
    validate(mesh);
    if (mesh.influences.empty())
        return;
    InfluenceCollector collector;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        for (const Influence& influence :
             std::span(mesh.influences).subspan(vertex * mesh.influencesPerVertex, mesh.influencesPerVertex)) {
            if (influence.weight > 0)
                collector.add(influence.bone, influence.weight);
        }
        collector.endVertex(0);
    }
    collector.moveInto(mesh);
}

} // namespace tessera
