#include "formats/smd/triangle_parser.h"

#include "base/buffers.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "formats/smd/skeleton.h"
#include "mesh/grouping.h"
#include "mesh/influences.h"

#include <algorithm>
#include <cstring>

namespace tessera::smd {
namespace {

constexpr std::int64_t mostExtraUvs = 8;

bool isVertexLine(TextReader text)
{
    if (!std::ranges::all_of(text.word(), [](char c) { return (c >= '0' && c <= '9') || c == '-'; }))
        return false;
    for (int field = 0; field < 8; ++field) {
        const std::string_view word = text.word();
        if (word.empty() || (field == 0 && word.find_first_of("0123456789") == word.npos))
            return false;
    }
    return true;
}

bool mayBeEndOrVertex(char first)
{
    return first == 'e' || first == 'E' || first == '-' || (first >= '0' && first <= '9');
}

/// Gives a mesh so many attributes, each with values for so many vertices. Those without a set of texture coordinates
/// are at its origin.
void padUvSets(Mesh& mesh, std::size_t attributes, std::size_t vertices)
{
    while (mesh.attributes.size() < attributes)
        mesh.attributes.push_back({fmt::format("TEXCOORD_{}", mesh.attributes.size() - 1), 2});
    for (Attribute& uvs : std::span(mesh.attributes).subspan(2)) {
        while (uvs.values.size() < 2 * vertices)
            uvs.values.push_back(float(uvs.values.size() % 2));
    }
}

void appendMesh(Mesh& whole, Mesh& part)
{
    const std::size_t attributes = std::max(whole.attributes.size(), part.attributes.size());
    const std::size_t places = std::max(whole.influencesPerVertex, part.influencesPerVertex);
    for (Mesh* mesh : {&whole, &part}) {
        padUvSets(*mesh, attributes, mesh->positions.size());
        setInfluencesPerVertex(*mesh, places);
    }
    for (glm::uvec3& triangle : part.triangles)
        triangle += std::uint32_t(whole.positions.size());
    append(whole.triangles, part.triangles);
    append(whole.positions, part.positions);
    append(whole.influences, part.influences);
    for (std::size_t index = 0; index < attributes; ++index)
        append(whole.attributes[index].values, part.attributes[index].values);
}

/// The start of a line holds the position, which tells most vertices apart.
std::uint64_t hashOfStart(std::string_view line)
{
    std::array<std::uint64_t, 3> words{};
    if (line.size() >= sizeof words)
        std::memcpy(words.data(), line.data(), sizeof words);
    else
        std::memcpy(words.data(), line.data(), line.size());
    return mixHash(mixHash(mixHash(0, words[0]), words[1]), words[2]);
}

/// Some of a block's triangles.
struct Chunk {
    enum class Ending { AtLimit, AtEndLine, AtEndOfFile };

    /// Both are places that TextReader::remainder() starts at.
    const char* start = nullptr;
    std::optional<TextReader> after;
    Ending ending = Ending::AtLimit;
    Triangles triangles;
};

class ChunkParser {
public:
    ChunkParser(const TextReader& text, const BoneNumbers& bones, Triangles& triangles)
        : m_text(text), m_bones(bones), m_triangles(triangles)
    {
    }

    /// Reads the triangles that start before `limit`.
    Chunk::Ending run(const char* limit)
    {
        std::size_t mesh = SIZE_MAX;
        while (m_text.remainder().data() < limit || m_text.remainder().empty()) {
            const std::optional<std::string_view> material = readMaterial();
            if (!material)
                break;
            if (mesh == SIZE_MAX || *material != m_triangles.materials[mesh]) {
                mesh = m_triangles.meshFor(*material);
                m_influences.resize(m_triangles.meshes.size());
            }
            glm::uvec3 triangle;
            for (int corner = 0; corner < 3; ++corner)
                triangle[corner] = readCorner(mesh);
            m_triangles.meshes[mesh].triangles.push_back(triangle);
        }
        for (std::size_t index = 0; index < m_influences.size(); ++index)
            m_influences[index].moveInto(m_triangles.meshes[index]);
        return m_ending;
    }

    [[nodiscard]] const TextReader& text() const { return m_text; }

private:
    struct SeenLine {
        std::string_view line;
        std::uint32_t mesh = 0;
        std::uint32_t vertex = 0;
    };

    /// A material's name may look like a comment or like the block's end. It is a name if a vertex follows.
    std::optional<std::string_view> readMaterial()
    {
        while (m_text.nextLineOrComment()) {
            const bool isComment = m_text.atEnd();
            if (!isComment && !mayBeEndOrVertex(m_text.ahead()[0]))
                return m_text.rest();
            if (TextReader line = m_text; isComment || (line.accept("end") && line.atEnd())) {
                TextReader ahead = m_text;
                if (ahead.nextLineOrComment() && !ahead.atEnd() && isVertexLine(ahead))
                    return m_text.rest();
                if (isComment)
                    continue;
                m_ending = Chunk::Ending::AtEndLine;
                return std::nullopt;
            }
            if (isVertexLine(m_text))
                m_text.fail(
                    "expected a material's name, but found a vertex. Each triangle is a name and three vertices.");
            return m_text.rest();
        }
        m_ending = Chunk::Ending::AtEndOfFile;
        return std::nullopt;
    }

    std::uint32_t readCorner(std::size_t mesh)
    {
        m_text.requireLine("a triangle");
        const std::string_view line(m_text.place(), m_text.remainder().data());
        SeenLine& seen = m_seen[hashOfStart(line) % m_seen.size()];
        if (seen.mesh != mesh || seen.line != line) {
            seen = {line, std::uint32_t(mesh), std::uint32_t(m_triangles.meshes[mesh].positions.size())};
            readVertex(m_triangles.meshes[mesh], m_influences[mesh]);
        }
        return seen.vertex;
    }

    void readVertex(Mesh& mesh, InfluenceCollector& influences)
    {
        const std::uint32_t leader = readBone(m_text, m_bones);
        mesh.positions.push_back(toYUp(m_text.vector("a coordinate")));
        const glm::vec3 normal = toYUp(m_text.direction("a normal"));
        for (int k = 0; k < 3; ++k)
            mesh.attributes[0].values.push_back(normal[k]);
        readUv(mesh.attributes[1]);

        m_triangles.hasLinkLists |= !m_text.atEnd();
        const std::int64_t links = readCount("a count of links", maxBones);
        for (std::int64_t link = 0; link < links; ++link) {
            const std::uint32_t bone = readBone(m_text, m_bones);
            const float weight = m_text.number("a weight");
            if (weight < 0)
                m_text.fail("a weight is negative. Export the file again.");
            influences.add(bone, weight);
        }
        if (std::abs(influences.endVertex(leader) - 1) > 0.01 && links > 0 && !m_triangles.firstOddSum)
            m_triangles.firstOddSum = m_text.place();
        readExtraUvs(mesh);
        m_text.requireEnd();
    }

    /// 0 if the line has ended.
    std::int64_t readCount(std::string_view what, std::int64_t most)
    {
        const std::int64_t count = m_text.atEnd() ? 0 : m_text.integer(what);
        if (count < 0 || count > most)
            m_text.refuse(std::to_string(count), what);
        return count;
    }

    void readUv(Attribute& uvs)
    {
        uvs.values.push_back(m_text.number("a texture coordinate"));
        uvs.values.push_back(float(1 - m_text.real("a texture coordinate")));
    }

    /// Version 3 counts the numbers. Tessera 0.1.0 and some exporters count the sets, which the line's length shows.
    std::size_t countExtraUvSets()
    {
        const std::int64_t count = readCount("a count of further texture coordinates", 2 * mostExtraUvs);
        if (count == 0)
            return 0;
        std::int64_t numbers = 0;
        for (TextReader ahead = m_text; !ahead.word().empty();)
            ++numbers;
        return std::size_t(numbers == 2 * count ? count : (count + 1) / 2);
    }

    void readExtraUvs(Mesh& mesh)
    {
        const std::size_t sets = countExtraUvSets();
        padUvSets(mesh, 2 + sets, mesh.positions.size() - 1);
        for (Attribute& uvs : std::span(mesh.attributes).subspan(2, sets))
            readUv(uvs);
    }

    TextReader m_text;
    const BoneNumbers& m_bones;
    Triangles& m_triangles;
    /// For each mesh.
    std::vector<InfluenceCollector> m_influences;
    Chunk::Ending m_ending = Chunk::Ending::AtLimit;
    /// A vertex is written out again for each of its triangles, so most lines need not be parsed. One that has dropped
    /// out of this table is welded later.
    std::array<SeenLine, 2048> m_seen;
};

/// Where the first triangle after `place` seems to start: after a vertex, where no other vertex follows.
TextReader guessTriangleStart(const TextReader& text, const char* place)
{
    TextReader reader = text.from(place);
    constexpr int mostLines = 8;
    for (int line = 0; line < mostLines && reader.nextLine(); ++line) {
        if (TextReader next = reader; isVertexLine(reader) && next.nextLine() && !isVertexLine(next))
            break;
    }
    return reader;
}

/// Parses chunks from guessed starts, and keeps them for as long as each starts where the last one ended.
/// It keeps at least one.
Chunk::Ending readChunks(Input& input, TextReader& text, const BoneNumbers& bones, Triangles& triangles)
{
    const TextReader first = text.from(text.place());
    const std::string_view all = first.remainder();
    const auto startOf = [&](std::size_t index) {
        return index == 0 ? first : guessTriangleStart(first, all.data() + std::min(index * bytesInAChunk, all.size()));
    };
    const auto parseChunk = [&](std::size_t index, Chunk& chunk) {
        const TextReader start = startOf(index);
        chunk = {start.remainder().data()};
        ChunkParser parser(start, bones, chunk.triangles);
        chunk.ending = parser.run(startOf(index + 1).remainder().data());
        chunk.after = parser.text();
    };
    Chunk::Ending ending = Chunk::Ending::AtLimit;
    const auto takeChunk = [&](std::size_t, Chunk& chunk) {
        if (chunk.start != text.remainder().data())
            return false;
        if (!chunk.after)
            return true; // its fault is thrown next
        for (const Mesh& mesh : chunk.triangles.meshes)
            input.countTriangles(mesh.triangles.size());
        triangles.add(std::move(chunk.triangles));
        text = *chunk.after;
        checkpoint(input.job, 1 - double(text.remainder().size()) / double(input.bytes.size()));
        ending = chunk.ending;
        return ending == Chunk::Ending::AtLimit;
    };
    parallelInOrder<Chunk>(1 + all.size() / bytesInAChunk, input.job, parseChunk, takeChunk);
    return ending;
}

} // namespace

std::uint32_t readBone(TextReader& text, const BoneNumbers& bones)
{
    const std::int64_t id = text.integer("a bone's number");
    const auto found = bones.find(id);
    if (found == bones.end())
        text.fail(fmt::format("bone {} is out of range: the nodes have no such number. Export the file again.", id));
    return found->second;
}

std::size_t Triangles::meshFor(std::string_view material)
{
    const auto [entry, isNew] = meshOfMaterial.try_emplace(material, meshes.size());
    if (isNew) {
        materials.push_back(material);
        meshes.push_back({.attributes = {{std::string(attribute::normal), 3}, {std::string(attribute::texCoord), 2}}});
    }
    return entry->second;
}

void Triangles::add(Triangles&& later)
{
    for (std::size_t index = 0; index < later.meshes.size(); ++index) {
        const std::size_t own = meshFor(later.materials[index]);
        appendMesh(meshes[own], later.meshes[index]);
    }
    hasLinkLists |= later.hasLinkLists;
    firstOddSum = firstOddSum ? firstOddSum : later.firstOddSum;
}

void readTriangles(Input& input, TextReader& text, const BoneNumbers& bones, Triangles& triangles)
{
    Chunk::Ending ending = Chunk::Ending::AtLimit;
    while (ending == Chunk::Ending::AtLimit)
        ending = readChunks(input, text, bones, triangles);
    if (ending == Chunk::Ending::AtEndLine)
        return;
    if (triangles.meshes.empty())
        text.requireLine("its triangles");
    input.warn("its last 'end' is missing. If the file was cut short, so are its triangles.");
}

} // namespace tessera::smd
