#include "formats/smd/parser.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/smd/triangle_parser.h"
#include "mesh/weld.h"
#include "model/hierarchy.h"

#include <tessera/error.h>

#include <utility>

namespace tessera::smd {
namespace {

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
        while (m_text.nextLine()) {
            if (m_parsed.source.bones.empty() && m_text.accept("nodes"))
                readNodes();
            else if (m_parsed.source.motion.frames == 0 && m_text.accept("skeleton"))
                readFrames();
            else if (m_text.accept("triangles"))
                readTriangles(m_input, m_text, m_boneOf, m_triangles);
            else if (m_text.accept("vertexanimation"))
                throw FileError(Diagnostic(DiagnosticCode::File,
                                           fmt::format("{}:{}: this is a VTA, which holds only flexes.",
                                                       m_input.path.string(), m_text.lineAt(m_text.place())),
                                           m_input.path)
                                    .withAdvice("Give it with {}.", {OptionId::Flexes}));
            else
                m_text.refuse(m_text.word(), "one each of nodes, skeleton and triangles");
        }
        if (m_parsed.source.bones.empty() || m_parsed.source.motion.frames == 0)
            m_text.fail(
                "the file ends without its bones and their first frame. It was cut short; export or copy it again.");
        if (m_triangles.firstOddSum) {
            m_input.warn(fmt::format("the weights of some vertices do not sum to 1 (first on line {}); they are scaled "
                                     "to, as Source's compiler does.",
                                     m_text.lineAt(m_triangles.firstOddSum)));
        }
        m_parsed.source.hasLinkLists = m_triangles.hasLinkLists;
        m_parsed.materials.assign(m_triangles.materials.begin(), m_triangles.materials.end());
        for (Mesh& mesh : m_triangles.meshes)
            m_parsed.meshes.push_back(mergeEqualVertices(std::exchange(mesh, {}), m_input.job));
        return std::move(m_parsed);
    }

private:
    bool nextInBlock(std::string_view block)
    {
        m_text.requireLine(block);
        return !m_text.accept("end");
    }

    [[noreturn]] void passLimit(std::string_view what) const
    {
        throw LimitError(fmt::format("{}:{}: this passes the limit of {}. Export fewer.", m_input.path.string(),
                                     m_text.lineAt(m_text.place()), what));
    }

    void readNodes()
    {
        std::vector<std::pair<std::int64_t, const char*>> parentsAndLines;
        std::vector<Bone>& bones = m_parsed.source.bones;
        while (nextInBlock("its nodes")) {
            if (bones.size() == maxBones)
                passLimit("4,096 bones");
            const std::int64_t id = m_text.integer("a bone's number");
            if (id < 0 || !m_boneOf.emplace(id, std::uint32_t(bones.size())).second)
                m_text.fail(fmt::format("bone number {} is negative or is used twice. Give each bone its own.", id));
            bones.push_back({std::string(m_text.name())});
            parentsAndLines.emplace_back(m_text.integer("a parent's number"), m_text.place());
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
        m_parsed.source.motion.keys.resize(bones.size());
        if (const auto bone = findCycle(nodesOf(bones)))
            m_text.failAt(
                parentsAndLines[*bone].second,
                fmt::format("{} is in a cycle of parents. Make one of them a root.", excerpt(bones[*bone].name)));
    }

    void readTime()
    {
        Motion& motion = m_parsed.source.motion;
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
        Motion& motion = m_parsed.source.motion;
        motion.name = m_input.path.stem().string();
        while (nextInBlock("its skeleton")) {
            if (m_text.accept("time")) {
                readTime();
            } else if (motion.frames == 0) {
                m_text.refuse(m_text.word(), "'time'");
            } else {
                std::vector<Motion::Key>& keys = motion.keys[readBone(m_text, m_boneOf)];
                if (keys.empty() || keys.back().frame != motion.frames - 1)
                    keys.push_back({motion.frames - 1});
                keys.back().pose = {m_text.vector("a position"), m_text.vector("an angle")};
            }
            m_text.requireEnd();
        }
    }

    Input& m_input;
    TextReader m_text;
    Parsed m_parsed;
    BoneNumbers m_boneOf;
    Triangles m_triangles;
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
