#include "formats/io/text_reader.h"
#include "formats/smd/skeleton.h"
#include "formats/smd/vta.h"
#include "mesh/vertices.h"

#include <unordered_map>

namespace tessera::smd {
namespace {

/// The compiler's own limit.
constexpr double mostFlexFrames = 2000;

class VtaParser {
public:
    explicit VtaParser(Input& input) : m_text(input, {"/#;"}) {}

    VertexAnimation run()
    {
        m_text.requireLine("its header");
        if (!m_text.accept("version"))
            m_text.refuse(m_text.word(), "'version 1'");
        while (m_text.nextLine()) {
            if (m_text.accept("nodes"))
                readOutline("its nodes");
            else if (m_text.accept("skeleton"))
                readOutline("its skeleton");
            else if (m_numbers.empty() && m_text.accept("vertexanimation"))
                readVertices();
            else
                m_text.refuse(m_text.word(), "one each of nodes, skeleton and vertexanimation");
        }
        if (m_numbers.empty())
            m_text.fail("the file has no vertexanimation with a first frame, so it holds no flexes. Export it again.");
        return std::move(m_animation);
    }

private:
    /// The bones play no part, but the skeleton says which frames there are.
    void readOutline(std::string_view block)
    {
        for (m_text.requireLine(block); !m_text.accept("end"); m_text.requireLine(block)) {
            if (m_text.accept("time"))
                readTime();
        }
    }

    std::size_t readTime()
    {
        std::vector<VertexAnimation::Frame>& frames = m_animation.frames;
        const std::int64_t time = m_text.integer("a frame number");
        if (frames.empty())
            m_animation.firstTime = time;
        const double frame = double(time) - double(m_animation.firstTime);
        if (frame < 0 || frame >= mostFlexFrames || std::abs(double(time)) > INT32_MAX)
            m_text.fail(fmt::format("frame {} is not among the 2,000 from the first. Export the file again.", time));
        frames.resize(std::max(frames.size(), std::size_t(frame) + 1));
        const std::string_view comment = m_text.rest();
        if (const std::size_t start = comment.find_first_not_of("/#; \t"); start != comment.npos)
            frames[std::size_t(frame)].name = comment.substr(start);
        return std::size_t(frame);
    }

    void readVertices()
    {
        constexpr std::string_view block = "its flexes";
        std::optional<std::size_t> frame;
        for (m_text.requireLine(block); !m_text.accept("end"); m_text.requireLine(block)) {
            if (m_text.accept("time"))
                frame = readTime();
            else if (frame)
                m_animation.frames[*frame].vertices.push_back(readVertex(*frame == 0));
            else
                m_text.refuse(m_text.word(), "'time'");
        }
    }

    VertexAnimation::Vertex readVertex(bool isInFirstFrame)
    {
        const std::int64_t id = m_text.integer("a vertex's number");
        if (isInFirstFrame && !m_numbers.emplace(id, std::uint32_t(m_numbers.size())).second)
            m_text.fail(fmt::format("vertex {} is in the first frame twice. Export the file again.", id));
        const auto number = m_numbers.find(id);
        if (number == m_numbers.end())
            m_text.fail(fmt::format("vertex {} is not in the first frame. Export the file again.", id));
        const glm::vec3 position = toYUp(m_text.vector("a coordinate"));
        const glm::vec3 normal = toYUp(m_text.direction("a normal"));
        m_text.requireEnd();
        return {number->second, position, unitOr(normal, glm::vec3(0))};
    }

    TextReader m_text;
    VertexAnimation m_animation;
    std::unordered_map<std::int64_t, std::uint32_t> m_numbers;
};

} // namespace

VertexAnimation parseVta(Input& input)
{
    return VtaParser(input).run();
}

} // namespace tessera::smd
