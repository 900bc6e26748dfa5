#include "planet/tectonic/sketch.h"

#include "base/globe.h"
#include "base/parallel.h"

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
        const glm::ivec4 corner = image.at({0, 0});
        constexpr int steps = 64;
        int sea = 0;
        for (int step = 0; step < steps * steps; ++step) {
            const glm::ivec4 color =
                image.at((glm::dvec2(step % steps, step / steps) + 0.5) / double(steps) * glm::dvec2(image.size));
            m_isCutOut = m_isCutOut || color.a < 128;
            sea += meaningOf(color) == Painted::Sea ? 1 : 0;
        }
        if (sea < steps * steps / 100 && isGrey(corner))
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
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        const glm::dvec2 place = placeOf(grid.centreOf(cell));
        // Bilinear, or a small sketch would give square continents.
        const glm::vec2 at = glm::dvec2(place.y / 360 + 0.5, 0.5 - place.x / 180) * glm::dvec2(image.size) - 0.5;
        for (int corner = 0; corner < 4; ++corner) {
            const glm::ivec2 pixel = glm::ivec2(glm::floor(at)) + glm::ivec2(corner % 2, corner / 2);
            const glm::vec2 weights = 1.0F - glm::abs(at - glm::vec2(pixel));
            const Painted painted = legend.meaningOf(image.at(glm::clamp(pixel, glm::ivec2(0), image.size - 1)));
            land[cell] += painted != Painted::Sea ? weights.x * weights.y : 0;
            mountains[cell] += painted == Painted::Mountains ? weights.x * weights.y : 0;
        }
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
