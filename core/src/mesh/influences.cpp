#include "mesh/influences.h"

#include "mesh/vertices.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tessera {

double meshes::tidyInfluences(std::span<Influence> influences, std::uint32_t otherwise)
{
    assert(!influences.empty());
    std::size_t count = 0;
    for (const Influence added : influences) {
        if (!(added.weight > 0))
            continue;
        std::size_t place = count;
        while (place > 0 && influences[place - 1].bone > added.bone)
            --place;
        if (place > 0 && influences[place - 1].bone == added.bone) {
            influences[place - 1].weight += added.weight;
            continue;
        }
        for (std::size_t later = count++; later > place; --later)
            influences[later] = influences[later - 1];
        influences[place] = added;
    }
    double sum = 0;
    for (const Influence& influence : influences.first(count))
        sum += influence.weight;
    // Weights that are right but for rounding keep their bits.
    if (std::abs(sum - 1) > 2e-7 || count == 1) {
        std::size_t kept = 0;
        for (const Influence influence : influences.first(count)) {
            influences[kept] = {influence.bone, float(influence.weight / sum)};
            kept += influences[kept].weight > 0 ? 1 : 0;
        }
        count = kept;
    }
    if (count == 0)
        influences[count++] = {otherwise, 1};
    std::ranges::fill(influences.subspan(count), Influence{0, 0});
    return sum;
}

void meshes::setInfluencesPerVertex(Mesh& mesh, std::size_t places)
{
    const std::size_t before = std::exchange(mesh.influencesPerVertex, places);
    if (places == before)
        return;
    Buffer<Influence> moved(mesh.positions.size() * places);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        for (std::size_t place = 0; place < places; ++place)
            moved[vertex * places + place] =
                place < before ? mesh.influences[vertex * before + place] : Influence{0, 0};
    }
    mesh.influences = std::move(moved);
}

std::size_t meshes::mostInfluences(const Mesh& mesh)
{
    std::size_t most = 0;
    for (std::size_t vertex = 0; vertex < mesh.positions.size() && most < mesh.influencesPerVertex; ++vertex)
        most = std::max(most, influencesOf(mesh, vertex).size());
    return most;
}

void meshes::trimInfluences(Mesh& mesh)
{
    setInfluencesPerVertex(mesh, mostInfluences(mesh));
}

double InfluenceCollector::endVertex(std::uint32_t otherwise)
{
    add(0, 0); // room for `otherwise`
    const double sum = tidyInfluences(std::span(m_influences).subspan(m_starts.back()), otherwise);
    while (m_influences.back().weight == 0)
        m_influences.pop_back();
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
    const std::size_t places = mesh.influencesPerVertex;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
        tidyInfluences(std::span(mesh.influences).subspan(vertex * places, places), 0);
    trimInfluences(mesh);
}

} // namespace tessera
