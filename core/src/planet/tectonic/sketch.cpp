#include "planet/tectonic/sketch.h"

#include "base/bilinear.h"
#include "base/globe.h"
#include "base/parallel.h"
#include "planet/terrain/globe_map.h"

#include <numbers>

namespace tessera::planet {
namespace {

enum class Painted : std::uint8_t { Sea, Lowland, Mountains };

bool isClear(const glm::ivec4& color)
{
    return color.a < 128;
}

bool isBlue(const glm::ivec4& color)
{
    return color.b > color.r + 14 && color.b > color.g - 20;
}

bool isGrey(const glm::ivec4& color)
{
    return std::max({color.r, color.g, color.b}) - std::min({color.r, color.g, color.b}) < 24;
}

/// Not dark green or brown, as forests are in photographs.
bool isBlack(const glm::ivec4& color)
{
    return std::max({color.r, color.g, color.b}) < 50 && std::max(color.r, color.g) <= color.b + 8;
}

constexpr int samplesAcross = 64;

glm::ivec4 sampleOf(const RgbaImage& image, int x, int y)
{
    return image.at((glm::dvec2(x, y) + 0.5) / double(samplesAcross) * glm::dvec2(image.size));
}

double shareOfPicture(const RgbaImage& image, const auto& predicate)
{
    int count = 0;
    for (int at = 0; at < samplesAcross * samplesAcross; ++at)
        count += predicate(sampleOf(image, at % samplesAcross, at / samplesAcross)) ? 1 : 0;
    return double(count) / (samplesAcross * samplesAcross);
}

/// The brightness of the white or grey that surrounds most of a drawing, a little inside any frame.
std::optional<int> greyAround(const RgbaImage& image)
{
    constexpr int near = 2;
    constexpr int far = samplesAcross - 1 - near;
    std::vector<int> greys;
    for (int along = near; along < far; ++along) {
        for (const glm::ivec2 at : {glm::ivec2(along, near), {along, far}, {near, along}, {far, along}}) {
            if (const glm::ivec4 color = sampleOf(image, at.x, at.y); isGrey(color) && !isBlack(color))
                greys.push_back(color.g);
        }
    }
    // Ice at both poles makes only half of the way round.
    if (double(greys.size()) < 0.7 * 4 * (far - near))
        return std::nullopt;
    std::ranges::sort(greys);
    return greys[greys.size() / 2];
}

/// Tells the sea from the land by the plainest sign that a picture has.
class Legend {
public:
    explicit Legend(const RgbaImage& image)
        : m_isCutOut(shareOfPicture(image, isClear) > 0.1), m_canvas(greyAround(image))
    {
        const double blank = shareOfPicture(image, [&](const glm::ivec4& color) { return isCanvas(color); });
        // A drawing on a canvas may have lakes, but with more water than this, the white is ice.
        if (shareOfPicture(image, [](const glm::ivec4& color) { return isClear(color) || isBlue(color); }) > blank / 3)
            m_canvas.reset();
    }

    [[nodiscard]] Painted meaningOf(const glm::ivec4& color) const
    {
        if (isClear(color) || isCanvas(color))
            return Painted::Sea;
        if (isBlack(color))
            return m_isCutOut || m_canvas ? Painted::Lowland : Painted::Sea;
        if (isBlue(color))
            return Painted::Sea;
        // White, brown, orange and red, but not sand or yellow.
        return (isGrey(color) ? color.g > 195 : 5 * color.g < 4 * color.r) ? Painted::Mountains : Painted::Lowland;
    }

private:
    /// Paper in a photograph is unevenly lit.
    [[nodiscard]] bool isCanvas(const glm::ivec4& color) const
    {
        return m_canvas && isGrey(color) && std::abs(color.g - *m_canvas) <= *m_canvas / 4;
    }

    /// More than a margin is transparent. Then, as on a canvas, black is paint.
    bool m_isCutOut;
    /// The brightness of the white or grey that was painted on.
    std::optional<int> m_canvas;
};

} // namespace

double seaShareOf(const RgbaImage& sketch)
{
    const Legend legend(sketch);
    double sea = 0;
    double whole = 0;
    for (int y = 0; y < samplesAcross; ++y) {
        const double area = std::sin(std::numbers::pi * (y + 0.5) / samplesAcross);
        for (int x = 0; x < samplesAcross; ++x)
            sea += legend.meaningOf(sampleOf(sketch, x, y)) == Painted::Sea ? area : 0;
        whole += samplesAcross * area;
    }
    return sea / whole;
}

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
