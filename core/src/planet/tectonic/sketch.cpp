#include "planet/tectonic/sketch.h"

#include "base/bilinear.h"
#include "base/globe.h"
#include "base/parallel.h"
#include "planet/terrain/globe_map.h"

namespace tessera::planet {
namespace {

enum class Painted : std::uint8_t { Sea, Lowland, Mountains };

bool isBlue(const glm::ivec4& color)
{
    return color.b > color.r + 14 && color.b > color.g - 12;
}

bool isGrey(const glm::ivec4& color)
{
    return std::max({color.r, color.g, color.b}) - std::min({color.r, color.g, color.b}) < 24;
}

/// Tells the sea from the land by the plainest sign that a picture has.
class Legend {
public:
    explicit Legend(const RgbaImage& image)
    {
        constexpr int steps = 64;
        std::vector<glm::ivec4> colors(std::size_t{steps} * steps);
        for (int step = 0; step < steps * steps; ++step)
            colors[step] =
                image.at((glm::dvec2(step % steps, step / steps) + 0.5) / double(steps) * glm::dvec2(image.size));
        m_isCutOut = std::ranges::any_of(colors, [](const glm::ivec4& color) { return color.a < 128; });
        const auto sea =
            std::ranges::count(colors, Painted::Sea, [&](const glm::ivec4& color) { return meaningOf(color); });
        if (const glm::ivec4 corner = image.at({0, 0}); sea < std::ssize(colors) / 100 && isGrey(corner))
            m_canvas = corner;
    }

    [[nodiscard]] Painted meaningOf(const glm::ivec4& color) const
    {
        const bool isCanvas = m_canvas && glm::distance(glm::vec3(color), glm::vec3(*m_canvas)) < 40;
        if (color.a < 128 || isCanvas)
            return Painted::Sea;
        if (std::max({color.r, color.g, color.b}) < 50)
            return m_isCutOut ? Painted::Lowland : Painted::Sea;
        if (isBlue(color))
            return Painted::Sea;
        // White, brown, orange and red, but not sand or yellow.
        return (isGrey(color) ? color.g > 195 : 5 * color.g < 4 * color.r) ? Painted::Mountains : Painted::Lowland;
    }

private:
    /// It has transparent parts, so black is paint.
    bool m_isCutOut = false;
    /// The white or grey that was painted on, if nothing else could be sea.
    std::optional<glm::ivec4> m_canvas;
};

} // namespace

Sketch::Sketch(const RgbaImage& image, const CubeGrid& grid) : land(grid.size()), mountains(grid.size())
{
    const Legend legend(image);
    const GlobeMap<glm::u8vec4> map(generateImage<glm::u8vec4>(image.size, [&](const glm::ivec2& pixel) {
        const Painted painted = legend.meaningOf(image.at(pixel));
        return glm::u8vec4(painted != Painted::Sea ? 255 : 0, painted == Painted::Mountains ? 255 : 0, 0, 0);
    }));
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        // Bilinear, or a small sketch would give square continents.
        const glm::vec2 shares = filterLinearly(map.pixelOf(placeOf(grid.centreOf(cell))),
                                                [&](int x, int y) { return glm::vec2(map.at(x, y)) / 255.0F; });
        land[cell] = shares.x;
        mountains[cell] = shares.y;
    });
    const std::vector<float> areas = grid.areas();
    double high = 0;
    for (std::size_t cell = 0; cell < grid.size(); ++cell) {
        ocean += areas[cell] * (1 - land[cell]);
        high += areas[cell] * mountains[cell];
    }
    // White on black, or one colour on blue, is a map of coasts alone.
    if (high < 1e-4 || high > 0.8 * (1 - ocean))
        mountains.clear();
    const int passes = std::max(grid.side / 32, 1);
    grid.blur(land, passes);
    grid.blur(mountains, passes);
}

} // namespace tessera::planet
