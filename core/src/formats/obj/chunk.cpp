#include "formats/obj/chunk.h"

#include <algorithm>

namespace tessera::obj {
namespace {

/// Past the end, like every other normal that is not there.
constexpr std::uint32_t missingNormal = INT32_MAX;

std::string_view firstFieldOf(std::string_view line)
{
    return line.substr(0, line.find_first_of(" \t\r\v\f#"));
}

/// Reads no further than the digits. 0 if there are none, or too many.
std::int32_t takeIndex(const char*& at, const char* end)
{
    const bool isNegative = at != end && *at == '-';
    const char* digit = isNegative ? at + 1 : at;
    std::int64_t index = 0;
    const auto isDigit = [&] { return digit != end && unsigned(*digit - '0') < 10; };
    for (; isDigit() && index <= INT32_MAX; ++digit)
        index = 10 * index + (*digit - '0');
    while (isDigit())
        ++digit;
    at = isNegative && digit == at + 1 ? at : digit;
    return index > INT32_MAX ? 0 : std::int32_t(isNegative ? -index : index);
}

/// `line` starts at the corner, here and below.
[[noreturn]] void refuseCorner(const TextReader& text, std::string_view line)
{
    const std::string_view field = firstFieldOf(line);
    text.failAt(field.data(),
                fmt::format("{} holds no index, or one that is out of range. Indices start at 1.", excerpt(field)));
}

class ChunkParser {
public:
    ChunkParser(Chunk& chunk, TextReader& text) : m_chunk(chunk), m_text(text) {}

    void parseLine()
    {
        if (m_text.accept("f"))
            readFace();
        else if (m_text.accept("v"))
            readPosition();
        else if (m_text.accept("vt"))
            readUv();
        else if (m_text.accept("vn"))
            m_chunk.normals.push_back(m_text.direction("a normal"));
        else
            deferStatement();
    }

private:
    void deferStatement()
    {
        m_chunk.runs.push_back({m_text});
        // A tag is read field by field, and so through any continuations.
        if (m_text.word() == "t") {
            while (!m_text.word().empty()) {
            }
        }
        m_text.rest();
    }

    void readPosition()
    {
        m_chunk.positions.push_back(m_text.vector("a coordinate"));
        // One more number is a weight, for curves; three or four are a colour.
        glm::vec4 more(1);
        int count = 0;
        for (; count < 4 && !m_text.atEnd(); ++count)
            more[count] = m_text.number("a colour");
        m_text.requireEnd();
        if (count == 2)
            m_text.fail("a vertex has five numbers. Give it three, or six with a colour.");
        if (count >= 3) {
            m_chunk.colors.resize(m_chunk.positions.size(), glm::vec4(1));
            m_chunk.colors.back() = more;
            m_chunk.colorComponents = std::max(m_chunk.colorComponents, count);
        }
    }

    void readUv()
    {
        const float u = m_text.number("a texture coordinate");
        m_chunk.uvs.push_back({u, 1 - (m_text.atEnd() ? 0 : m_text.real("a texture coordinate"))});
    }

    /// `which` is 0 for a position, 1 for a texture coordinate and 2 for a normal.
    std::uint32_t fromZero(std::int32_t index, int which, std::string_view line)
    {
        if (index > 0) {
            if (index > m_chunk.highest[which].index)
                m_chunk.highest[which] = {index, line};
            return std::uint32_t(index - 1);
        }
        if (index == 0 && which != 2)
            refuseCorner(m_text, line);
        if (index == 0)
            return missingNormal;
        const std::size_t counts[] = {m_chunk.positions.size(), m_chunk.uvs.size(), m_chunk.normals.size()};
        const std::int64_t inPiece = std::int64_t(counts[which]) + index;
        if (inPiece < m_chunk.lowest[which].index)
            m_chunk.lowest[which] = {inPiece, line};
        m_chunk.countingBack.push_back(std::uint32_t(3 * m_chunk.corners.size() + which));
        return std::uint32_t(inPiece);
    }

    /// Returns whether it has a texture coordinate, and whether it has a normal.
    std::pair<bool, bool> readCorner()
    {
        const std::string_view line = m_text.ahead();
        const char* at = line.data();
        const char* const end = at + line.size();
        const auto hasEnded = [&] { return at == end || TextReader::isSpace(*at) || *at == '#'; };
        const auto takeSlash = [&] { return at != end && *at == '/' && (++at, !hasEnded()); };
        const std::uint32_t position = fromZero(takeIndex(at, end), 0, line);
        const bool hasUv = takeSlash() && *at != '/';
        const std::uint32_t uv = hasUv ? fromZero(takeIndex(at, end), 1, line) : none;
        const bool hasNormal = takeSlash();
        const std::uint32_t normal = hasNormal ? fromZero(takeIndex(at, end), 2, line) : none;
        if (!hasEnded())
            m_text.refuse(firstFieldOf(line), "a corner such as 1/2/3");
        m_text.skipTo(at);
        // In its place, as a vector that was just put together is slow to copy whole.
        m_chunk.corners.resize(m_chunk.corners.size() + 1);
        m_chunk.corners.end()[-1] = {position, uv, normal};
        return {hasUv, hasNormal};
    }

    void readFace()
    {
        const std::size_t first = m_chunk.corners.size();
        std::size_t uvs = 0;
        bool hasNormals = false;
        while (!m_text.atEnd()) {
            const auto [hasUv, hasNormal] = readCorner();
            uvs += hasUv ? 1 : 0;
            hasNormals |= hasNormal;
        }
        const std::size_t size = m_chunk.corners.size() - first;
        if (size < 3)
            m_text.fail("a face has fewer than three corners. Complete or remove the line.");
        if (uvs != 0 && uvs != size)
            m_text.fail("the corners of this face are not all of one form. Complete the line.");
        addToRun(size, uvs > 0, hasNormals);
    }

    void addToRun(std::size_t size, bool hasUvs, bool hasNormals)
    {
        std::vector<Chunk::Run>& runs = m_chunk.runs;
        if (runs.empty() ||
            (runs.back().faces > 0 && (runs.back().hasUvs != hasUvs || runs.back().hasNormals != hasNormals)))
            runs.emplace_back();
        Chunk::Run& run = runs.back();
        run.hasUvs = hasUvs;
        run.hasNormals = hasNormals;
        ++run.faces;
        run.corners += size;
        m_chunk.faceSizes.push_back(std::uint32_t(size));
    }

    Chunk& m_chunk;
    TextReader& m_text;
};

} // namespace

void Chunk::parse(TextReader text, const char* end)
{
    // The arrays keep their room for the next chunk.
    positions.clear();
    uvs.clear();
    normals.clear();
    colors.clear();
    corners.clear();
    faceSizes.clear();
    runs.clear();
    countingBack.clear();
    highest = lowest = {};
    ChunkParser parser(*this, text);
    while (text.remainder().data() < end && text.nextLineOrComment() && text.place() < end) {
        if (!text.atEnd())
            parser.parseLine();
    }
}

void Chunk::resolve(const glm::uvec3& before, const TextReader& text)
{
    for (int which = 0; which < 2; ++which) {
        if (before[which] + lowest[which].index < 0)
            refuseCorner(text, lowest[which].line);
    }
    for (const std::uint32_t slot : countingBack) {
        if (slot / 3 == corners.size())
            break; // that of a fault
        std::uint32_t& index = corners[slot / 3][int(slot % 3)];
        const std::int64_t fromStart = std::int64_t(before[int(slot % 3)]) + std::int32_t(index);
        index = fromStart < 0 ? missingNormal : std::uint32_t(fromStart);
    }
}

} // namespace tessera::obj
