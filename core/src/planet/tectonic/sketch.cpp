#include "planet/tectonic/sketch.h"

#include "base/globe.h"
#include "base/parallel.h"

namespace tessera::planet {
namespace {

enum class Painted : std::uint8_t { Sea, Lowland, Mountains };

Painted meaningOf(const glm::ivec4& color)
{
    const int brightest = std::max({color.r, color.g, color.b});
    const int darkest = std::min({color.r, color.g, color.b});
    const bool isGrey = brightest - darkest < 24;
    if (color.a < 128 || brightest < 50 || (!isGrey && color.b > color.r && color.b > color.g - 12))
        return Painted::Sea;
    // Brown, orange and red, but not sand or yellow.
    return (isGrey ? darkest > 195 : 5 * color.g < 4 * color.r) ? Painted::Mountains : Painted::Lowland;
}

} // namespace

Sketch::Sketch(const RgbaImage& image, const CubeGrid& grid) : land(grid.size()), mountains(grid.size())
{
    parallelForEach(grid.size(), {}, [&](std::size_t cell) {
        const glm::dvec2 place = placeOf(grid.centreOf(cell));
        const glm::ivec2 pixel = glm::dvec2(place.y / 360 + 0.5, 0.5 - place.x / 180) * glm::dvec2(image.size);
        const Painted painted = meaningOf(image.at(glm::clamp(pixel, glm::ivec2(0), image.size - 1)));
        land[cell] = painted != Painted::Sea;
        mountains[cell] = painted == Painted::Mountains;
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
