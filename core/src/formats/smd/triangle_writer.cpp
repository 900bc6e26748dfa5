#include "formats/smd/triangle_writer.h"

#include "base/parallel.h"
#include "formats/engine.h"
#include "formats/flattened_model.h"
#include "formats/io/vertex_texts.h"
#include "formats/smd/skeleton.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <algorithm>
#include <functional>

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

void putLinks(Bytes& out, const std::vector<Link>& links)
{
    out.put(" ");
    out.putInteger(links.size());
    for (const Link& link : links) {
        out.put(" ");
        out.putInteger(link.bone);
        out.put(link.weight < wholeWeight ? " 0." : " 1.");
        out.putDigits(link.weight % wholeWeight, 6);
    }
}

void putUv(Bytes& out, const Attribute* uvs, std::size_t vertex)
{
    const glm::vec4 uv = valueOr(uvs, vertex, {0, 1, 0, 0});
    out.putNumber(uv.x);
    out.putRounded(1.0 - uv.y, 7);
}

/// Prints the vertices of one mesh, on one thread.
class VertexPrinter {
public:
    VertexPrinter(const Mesh& mesh, const TriangleWriter::Columns& layout, const std::vector<int>& bones,
                  bool isSkinned)
        : m_mesh(mesh), m_layout(layout), m_bones(bones), m_isSkinned(isSkinned),
          m_normals(mesh.find(attribute::normal)), m_uvSets{mesh.find(attribute::texCoord)}
    {
        while (layout.hasExtraUvs && mesh.find(fmt::format("TEXCOORD_{}", m_uvSets.size())))
            m_uvSets.push_back(mesh.find(fmt::format("TEXCOORD_{}", m_uvSets.size())));
    }

    void print(Bytes& out, std::uint32_t vertex)
    {
        roundLinks(m_isSkinned ? influencesOf(m_mesh, vertex) : std::span<const Influence>(), m_bones, m_links);
        leastWeight = std::min(leastWeight, m_links.back().weight);
        out.putInteger(m_links[0].bone);
        out.putNumbers(toZUp(m_mesh.positions[vertex]));
        out.putNumbers(toZUp(valueOr(m_normals, vertex, {})));
        putUv(out, m_uvSets[0], vertex);
        if (m_layout.hasLinkLists || m_layout.hasExtraUvs)
            putLinks(out, m_links);
        if (m_layout.hasExtraUvs)
            out.print(" {}", 2 * (m_uvSets.size() - 1));
        for (std::size_t set = 1; set < m_uvSets.size(); ++set)
            putUv(out, m_uvSets[set], vertex);
        out.put("\r\n");
    }

    std::int64_t leastWeight = wholeWeight;

private:
    const Mesh& m_mesh;
    const TriangleWriter::Columns& m_layout;
    const std::vector<int>& m_bones;
    bool m_isSkinned;
    const Attribute* m_normals;
    std::vector<const Attribute*> m_uvSets;
    std::vector<Link> m_links;
};

} // namespace

void TriangleWriter::write(const Mesh& mesh, const std::string& material, const std::vector<int>& bones, bool isSkinned)
{
    constexpr std::size_t grain = 2048;
    const std::string nameLine = material + "\r\n";
    std::vector<std::int64_t> leastWeights(chunkCount(mesh.triangles.size(), grain));
    m_output.putRuns(m_out, mesh.triangles.size(), grain, [&](Bytes& out, std::size_t begin, std::size_t end) {
        VertexPrinter printer(mesh, m_layout, bones, isSkinned);
        VertexTexts texts;
        for (std::size_t triangle = begin; triangle < end; ++triangle) {
            out.put(nameLine);
            for (int k = 0; k < 3; ++k)
                texts.put(out, m_output.wound(mesh.triangles[triangle])[m_layout.isReversed ? (3 - k) % 3 : k],
                          std::bind_front(&VertexPrinter::print, &printer));
        }
        leastWeights[begin / grain] = printer.leastWeight;
    });
    for (const std::int64_t weight : leastWeights)
        m_leastWeight = std::min(m_leastWeight, double(weight) / wholeWeight);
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
