#include "formats/smd/triangle_writer.h"

#include "formats/engine.h"
#include "formats/flattened_model.h"
#include "formats/smd/skeleton.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <algorithm>

namespace tessera::smd {
namespace {

constexpr std::int64_t wholeWeight = 1'000'000;

struct Link {
    int bone;
    /// In millionths.
    std::int64_t weight;
};

/// Rounds to six decimals so that the sum is exactly 1. The heaviest comes first.
void roundLinks(std::span<const Influence> influences, const std::vector<int>& bones, std::vector<Link>& links)
{
    links.clear();
    for (const Influence& influence : influences) {
        if (const std::int64_t weight = std::llround(double(influence.weight) * wholeWeight); weight > 0)
            links.push_back({bones[influence.bone], weight});
    }
    if (links.empty())
        links.push_back({bones[0], wholeWeight});
    std::ranges::sort(
        links, [](const Link& a, const Link& b) { return std::tie(b.weight, a.bone) < std::tie(a.weight, b.bone); });
    links[0].weight = wholeWeight;
    for (std::size_t k = 1; k < links.size(); ++k)
        links[0].weight -= links[k].weight;
}

void putLinks(Stream& out, const std::vector<Link>& links)
{
    out.print(" {}", links.size());
    for (const Link& link : links)
        out.print(" {} {}.{:06}", link.bone, link.weight / wholeWeight, link.weight % wholeWeight);
}

void putUv(Stream& out, const Attribute* uvs, std::size_t vertex)
{
    const glm::vec4 uv = valueOr(uvs, vertex, {0, 1, 0, 0});
    out.putNumber(uv.x);
    out.putRounded(1.0 - uv.y, 7);
}

} // namespace

void TriangleWriter::write(const Mesh& mesh, const std::string& material, const std::vector<int>& bones, bool isSkinned)
{
    const Attribute* normals = mesh.find(attribute::normal);
    std::vector<const Attribute*> uvSets = {mesh.find(attribute::texCoord)};
    while (m_layout.hasExtraUvs && mesh.find(fmt::format("TEXCOORD_{}", uvSets.size())))
        uvSets.push_back(mesh.find(fmt::format("TEXCOORD_{}", uvSets.size())));
    const std::string nameLine = material + "\r\n";
    std::vector<Link> links;
    for (const glm::uvec3& triangle : mesh.triangles) {
        m_out.put(nameLine);
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t vertex = m_output.wound(triangle)[m_layout.isReversed ? (3 - k) % 3 : k];
            roundLinks(isSkinned ? influencesOf(mesh, vertex) : std::span<const Influence>(), bones, links);
            m_leastWeight = std::min(m_leastWeight, double(links.back().weight) / wholeWeight);
            m_out.print("{}", links[0].bone);
            m_out.putNumbers(toZUp(mesh.positions[vertex]));
            m_out.putNumbers(toZUp(valueOr(normals, vertex, {})));
            putUv(m_out, uvSets[0], vertex);
            if (m_layout.hasLinkLists || m_layout.hasExtraUvs)
                putLinks(m_out, links);
            if (m_layout.hasExtraUvs)
                m_out.print(" {}", 2 * (uvSets.size() - 1));
            for (std::size_t set = 1; set < uvSets.size(); ++set)
                putUv(m_out, uvSets[set], vertex);
            m_out.put("\r\n");
        }
        m_output.step(m_triangles);
    }
}

void TriangleWriter::warnOfTinyWeights(Engine engine) const
{
    if (float(m_leastWeight) < limitsOf(engine).leastWeight)
        m_output.warn("some weights are under 0.05, and Source's compiler drops those.");
}

Mesh withNormals(Mesh mesh)
{
    return mesh.triangles.empty() || mesh.find(attribute::normal) ? std::move(mesh) : withGuessedNormals(mesh);
}

} // namespace tessera::smd
