#include "formats/smd/parser.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/text_reader.h"
#include "mesh/influences.h"
#include "mesh/weld.h"
#include "model/hierarchy.h"

#include <tessera/error.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace tessera::smd {
namespace {

constexpr std::int64_t mostExtraUvs = 8;

/// The corners of one material's triangles.
struct TriangleSoup {
    Mesh mesh{.attributes = {{std::string(attribute::normal), 3}, {std::string(attribute::texCoord), 2}}};
    InfluenceCollector influences;
};

struct SeenLine {
    std::string_view line;
    std::uint32_t soup = 0;
    std::uint32_t vertex = 0;
};

bool isVertexLine(TextReader text)
{
    if (text.word().find_first_not_of("0123456789-") != std::string_view::npos)
        return false;
    for (int field = 0; field < 8; ++field) {
        const std::string_view word = text.word();
        if (word.empty() || (field == 0 && word.find_first_of("0123456789") == word.npos))
            return false;
    }
    return true;
}

class Parser {
public:
    explicit Parser(Input& input) : m_input(input), m_text(input, {"/#;"}) {}

    Parsed run()
    {
        m_text.requireLine("its header");
        if (!m_text.accept("version"))
            m_text.refuse(m_text.word(), "'version 1'");
        const std::int64_t version = m_text.integer("a version");
        if (version < 1 || version > 3)
            m_text.fail(fmt::format("version {} is unknown. Export version 1.", version));
        source().version = int(version);
        while (m_text.nextLine()) {
            if (source().bones.empty() && m_text.accept("nodes"))
                readNodes();
            else if (source().motion.frames == 0 && m_text.accept("skeleton"))
                readFrames();
            else if (m_text.accept("triangles"))
                readTriangles();
            else if (m_text.accept("vertexanimation"))
                m_text.fail("this is a VTA, which holds only flexes. Give it with the option flexes.");
            else
                m_text.refuse(m_text.word(), "one each of nodes, skeleton and triangles");
        }
        if (source().bones.empty() || source().motion.frames == 0)
            m_text.fail(
                "the file ends without its bones and their first frame. It was cut short; export or copy it again.");
        if (m_firstOddSum > 0) {
            m_input.warn(fmt::format("the weights of some vertices do not sum to 1 (first on line {}); they are scaled "
                                     "to, as Source's compiler does.",
                                     m_firstOddSum));
        }
        for (TriangleSoup& soup : m_soups) {
            soup.influences.moveInto(soup.mesh);
            m_parsed.meshes.push_back(mergeEqualVertices(std::exchange(soup.mesh, {})));
        }
        return std::move(m_parsed);
    }

private:
    SmdSource& source() { return m_parsed.source; }

    bool nextInBlock(std::string_view block)
    {
        m_text.requireLine(block);
        return !m_text.accept("end");
    }

    [[noreturn]] void passLimit(std::string_view what) const
    {
        throw LimitError(fmt::format("{}:{}: this passes the limit of {}. Export fewer.", m_input.path.string(),
                                     m_text.line(), what));
    }

    void readNodes()
    {
        std::vector<std::pair<std::int64_t, std::size_t>> parentsAndLines;
        std::vector<Bone>& bones = source().bones;
        while (nextInBlock("its nodes")) {
            if (bones.size() == maxBones)
                passLimit("4,096 bones");
            const std::int64_t id = m_text.integer("a bone's number");
            if (id < 0 || !m_boneOf.emplace(id, std::uint32_t(bones.size())).second)
                m_text.fail(fmt::format("bone number {} is negative or is used twice. Give each bone its own.", id));
            bones.push_back({std::string(m_text.name())});
            parentsAndLines.emplace_back(m_text.integer("a parent's number"), m_text.line());
            m_text.requireEnd();
        }
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            const auto [parent, line] = parentsAndLines[bone];
            if (parent != -1 && !m_boneOf.contains(parent))
                m_text.failAt(
                    line,
                    fmt::format("parent {} is out of range: no bone has that number. Use -1 for a root.", parent));
            bones[bone].parent = parent == -1 ? -1 : int(m_boneOf[parent]);
        }
        if (const auto bone = findCycle(nodesOf(bones)))
            m_text.failAt(
                parentsAndLines[*bone].second,
                fmt::format("{} is in a cycle of parents. Make one of them a root.", excerpt(bones[*bone].name)));
    }

    std::uint32_t readBone()
    {
        const std::int64_t id = m_text.integer("a bone's number");
        const auto found = m_boneOf.find(id);
        if (found == m_boneOf.end())
            m_text.fail(
                fmt::format("bone {} is out of range: the nodes have no such number. Export the file again.", id));
        return found->second;
    }

    void readTime()
    {
        Motion& motion = source().motion;
        const std::int64_t time = m_text.integer("a frame number");
        if (motion.frames == 0)
            motion.firstTime = time;
        const double frame = double(time) - double(motion.firstTime);
        if (frame >= maxFrames || std::abs(double(time)) > INT32_MAX)
            passLimit("100,000 frames");
        if (frame + 1 == double(motion.frames))
            m_input.warn("a frame is given twice; the later poses are used.");
        else if (frame < double(motion.frames))
            m_text.fail(fmt::format("frame {} comes after a later one. Put the frames in order.", time));
        motion.frames = std::size_t(frame) + 1;
    }

    void readFrames()
    {
        Motion& motion = source().motion;
        motion.name = m_input.path.stem().string();
        motion.keys.resize(source().bones.size());
        while (nextInBlock("its skeleton")) {
            if (m_text.accept("time")) {
                readTime();
            } else if (motion.frames == 0) {
                m_text.refuse(m_text.word(), "'time'");
            } else {
                std::vector<Motion::Key>& keys = motion.keys[readBone()];
                if (keys.empty() || keys.back().frame != motion.frames - 1)
                    keys.push_back({motion.frames - 1});
                keys.back().pose = {m_text.vector("a position"), m_text.vector("an angle")};
            }
            m_text.requireEnd();
        }
    }

    /// A material's name may look like a comment or like the block's end. It is a name if a vertex follows.
    std::optional<std::string_view> readMaterial()
    {
        while (m_text.nextLineOrComment()) {
            const bool isComment = m_text.atEnd();
            if (TextReader line = m_text; isComment || (line.accept("end") && line.atEnd())) {
                TextReader ahead = m_text;
                if (ahead.nextLineOrComment() && !ahead.atEnd() && isVertexLine(ahead))
                    return m_text.rest();
                if (isComment)
                    continue;
                return std::nullopt;
            }
            if (isVertexLine(m_text))
                m_text.fail(
                    "expected a material's name, but found a vertex. Each triangle is a name and three vertices.");
            return m_text.rest();
        }
        if (m_soups.empty())
            m_text.requireLine("its triangles");
        m_input.warn("its last 'end' is missing. If the file was cut short, so are its triangles.");
        return std::nullopt;
    }

    void readTriangles()
    {
        std::string_view current;
        TriangleSoup* soup = nullptr;
        while (const auto material = readMaterial()) {
            if (!soup || *material != current) {
                const auto [entry, isNew] = m_soupOf.try_emplace(current = *material, m_soups.size());
                if (isNew)
                    m_parsed.materials.emplace_back(current);
                soup = isNew ? &m_soups.emplace_back() : &m_soups[entry->second];
            }
            m_input.countTriangles(1);
            glm::uvec3 triangle;
            for (int corner = 0; corner < 3; ++corner) {
                m_text.requireLine("a triangle");
                const std::string_view line = TextReader(m_text).rest();
                const auto part = std::uint32_t(soup - m_soups.data());
                SeenLine& seen = m_seen[std::hash<std::string_view>()(line) & (m_seen.size() - 1)];
                if (seen.soup != part || seen.line != line) {
                    seen = {line, part, std::uint32_t(soup->mesh.positions.size())};
                    readVertex(*soup);
                }
                triangle[corner] = seen.vertex;
            }
            soup->mesh.triangles.push_back(triangle);
        }
    }

    void readVertex(TriangleSoup& soup)
    {
        const std::uint32_t leader = readBone();
        soup.mesh.positions.push_back(toYUp(m_text.vector("a coordinate")));
        const glm::vec3 normal = toYUp(m_text.direction("a normal"));
        for (int k = 0; k < 3; ++k)
            soup.mesh.attributes[0].values.push_back(normal[k]);
        readUv(soup.mesh.attributes[1]);

        source().hasLinkLists |= !m_text.atEnd();
        const std::int64_t links = readCount("a count of links", maxBones);
        for (std::int64_t link = 0; link < links; ++link) {
            const std::uint32_t bone = readBone();
            const float weight = m_text.number("a weight");
            if (weight < 0)
                m_text.fail("a weight is negative. Export the file again.");
            soup.influences.add(bone, weight);
        }
        if (std::abs(soup.influences.endVertex(leader) - 1) > 0.01 && links > 0 && m_firstOddSum == 0)
            m_firstOddSum = m_text.line();
        readExtraUvs(soup.mesh);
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
        const std::size_t sets = 1 + countExtraUvSets();
        for (std::size_t set = 1; set < std::max(sets, mesh.attributes.size() - 1); ++set) {
            if (set + 1 == mesh.attributes.size())
                mesh.attributes.push_back({fmt::format("TEXCOORD_{}", set), 2});
            Attribute& uvs = mesh.attributes[set + 1];
            // Vertices without this set are at its origin.
            while (uvs.values.size() < 2 * (mesh.positions.size() - (set < sets ? 1 : 0)))
                uvs.values.push_back(float(uvs.values.size() % 2));
            if (set < sets)
                readUv(uvs);
        }
    }

    Input& m_input;
    TextReader m_text;
    Parsed m_parsed;
    std::unordered_map<std::int64_t, std::uint32_t> m_boneOf;
    std::map<std::string_view, std::size_t> m_soupOf;
    std::vector<TriangleSoup> m_soups;
    /// A vertex is written out again for each of its triangles, so most lines need not be parsed. One that has dropped
    /// out of this table is welded later.
    std::vector<SeenLine> m_seen = std::vector<SeenLine>(8192);

    std::size_t m_firstOddSum = 0;
};

} // namespace

void completeFirstFrame(Input& input, SmdSource& source)
{
    std::vector<std::string> missing;
    for (std::size_t bone = 0; bone < source.bones.size(); ++bone) {
        if (auto& keys = source.motion.keys[bone]; keys.empty() || keys[0].frame > 0) {
            keys.insert(keys.begin(), Motion::Key{0});
            missing.push_back(source.bones[bone].name);
        }
    }
    if (!missing.empty())
        input.warn(
            fmt::format("bones that the first frame leaves out are put at their parents: {}.", listNames(missing)));
}

Parsed parse(Input& input)
{
    return Parser(input).run();
}

} // namespace tessera::smd
