// PrusaSlicer, Bambu Studio and Orca keep a triangle's painting as a tree, in hexadecimal digits that are read from the
// last to the first. The low two bits of a node's digit count the sides that are cut, and the high two say which corner
// the cuts go by. Its children follow, the last first. A leaf has its state in the high bits, or if both are set, in
// the digits after it, of which all but the last are F.

#include "formats/3mf/painting.h"

#include <charconv>

namespace tessera::threemf {
namespace {

constexpr std::string_view hexDigits = "0123456789ABCDEF";

int cutSidesOf(int code)
{
    return code & 3;
}

glm::dmat3 childOf(const glm::dmat3& corners, int code, int child)
{
    const int first = cutSidesOf(code) == 3 ? 0 : (code >> 2) % 3;
    const glm::dvec3 a = corners[first];
    const glm::dvec3 b = corners[(first + 1) % 3];
    const glm::dvec3 c = corners[(first + 2) % 3];
    const glm::dvec3 ab = (a + b) / 2.0;
    const glm::dvec3 bc = (b + c) / 2.0;
    const glm::dvec3 ca = (c + a) / 2.0;
    switch (cutSidesOf(code)) {
    case 1:
        return child == 0 ? glm::dmat3(a, b, bc) : glm::dmat3(bc, c, a);
    case 2:
        return child == 0 ? glm::dmat3(a, ab, ca) : child == 1 ? glm::dmat3(ab, b, ca) : glm::dmat3(b, c, ca);
    default:
        return std::array{glm::dmat3(a, ab, ca), glm::dmat3(ab, b, bc), glm::dmat3(bc, c, ca),
                          glm::dmat3(ab, bc, ca)}[child];
    }
}

/// −1 if there is none.
int takeDigit(std::string_view& digits)
{
    int digit = -1;
    if (!digits.empty()) {
        std::from_chars(&digits.back(), &digits.back() + 1, digit, 16);
        digits.remove_suffix(1);
    }
    return digit;
}

} // namespace

Painting::Painting(const TriangleTree& mesh, std::size_t triangles, const PaintedTriangles& texts, std::size_t first)
    : m_mesh(mesh), m_nodes(triangles)
{
    for (auto entry = texts.lower_bound(first); entry != texts.lower_bound(first + triangles); ++entry) {
        const auto root = std::uint32_t(entry->first - first);
        if (std::string_view digits = entry->second; !parse(root, digits, 0) || !digits.empty()) {
            m_nodes[root] = {};
            m_isWhole = false;
        }
    }
}

bool Painting::parse(std::uint32_t node, std::string_view& digits, int depth)
{
    constexpr int deepest = 64;
    const int code = takeDigit(digits);
    if (code < 0 || depth > deepest)
        return false;
    if (cutSidesOf(code) == 0) {
        std::string state(1, hexDigits[code]);
        for (int next = code == 0xC ? 0xF : 0; next == 0xF; state += hexDigits[next]) {
            if ((next = takeDigit(digits)) < 0 || state.size() > deepest)
                return false;
        }
        m_nodes[node] = {0, std::uint32_t(std::ranges::find(m_states, state) - m_states.begin())};
        if (m_nodes[node].index == m_states.size())
            m_states.push_back(state);
        return true;
    }
    const auto children = std::uint32_t(m_nodes.size());
    m_nodes[node] = {code, children};
    m_nodes.resize(m_nodes.size() + std::size_t(cutSidesOf(code)) + 1);
    for (int child = cutSidesOf(code); child >= 0; --child) {
        if (!parse(children + std::uint32_t(child), digits, depth + 1))
            return false;
    }
    return true;
}

std::uint32_t Painting::stateAt(const glm::dvec3& point, std::uint32_t& guess) const
{
    const TriangleTree::Nearest nearest = m_mesh.nearest(point, guess);
    guess = nearest.triangle;
    glm::dvec3 weights = nearest.weights;
    Node node = m_nodes[nearest.triangle];
    while (node.code != 0) {
        // The child that the point is deepest in.
        glm::dvec3 best(-HUGE_VAL);
        int chosen = 0;
        for (int child = 0; child <= cutSidesOf(node.code); ++child) {
            const glm::dvec3 within = glm::inverse(childOf(glm::dmat3(1), node.code, child)) * weights;
            if (std::min({within.x, within.y, within.z}) > std::min({best.x, best.y, best.z})) {
                best = within;
                chosen = child;
            }
        }
        weights = best;
        node = m_nodes[node.index + std::uint32_t(chosen)];
    }
    return node.index;
}

std::optional<std::uint32_t> Painting::encode(const glm::dmat3& corners, double finest, int depth, std::uint32_t& guess,
                                              std::string& digits) const
{
    constexpr int deepest = 20;
    const glm::dvec3 middle = corners * glm::dvec3(1.0 / 3);
    const std::uint32_t state = stateAt(middle, guess);
    const glm::dvec3 lengths(glm::distance(corners[1], corners[2]), glm::distance(corners[2], corners[0]),
                             glm::distance(corners[0], corners[1]));
    const double longest = std::max({lengths.x, lengths.y, lengths.z});
    bool isPlain = true;
    if (longest > finest && depth < deepest) {
        const auto gap = float(2 * m_mesh.nearest(middle, guess).distance + finest / 100);
        const glm::mat3 at = corners;
        m_mesh.forEachInBox(glm::min(glm::min(at[0], at[1]), at[2]) - gap,
                            glm::max(glm::max(at[0], at[1]), at[2]) + gap, [&](std::uint32_t triangle) {
                                isPlain = m_nodes[triangle].code == 0 && m_nodes[triangle].index == state;
                                return isPlain;
                            });
    }
    if (isPlain) {
        digits += m_states[state];
        return state;
    }
    // A sliver is only cut across.
    const int opposite = longest == lengths.x ? 0 : longest == lengths.y ? 1 : 2;
    const int code = std::min({lengths.x, lengths.y, lengths.z}) > 0.3 * longest ? 3 : opposite << 2 | 1;
    const std::size_t start = digits.size();
    digits += hexDigits[code];
    std::optional<std::uint32_t> common;
    for (int child = cutSidesOf(code); child >= 0; --child) {
        const std::optional<std::uint32_t> own =
            encode(childOf(corners, code, child), finest, depth + 1, guess, digits);
        common = child == cutSidesOf(code) || own == common ? own : std::nullopt;
    }
    if (common)
        digits.replace(start, digits.npos, m_states[*common]);
    return common;
}

std::string Painting::textFor(const glm::dmat3& corners, double finest) const
{
    std::string digits;
    std::uint32_t guess = 0;
    return encode(corners, finest, 0, guess, digits) == 0U ? "" : std::string(digits.rbegin(), digits.rend());
}

} // namespace tessera::threemf
