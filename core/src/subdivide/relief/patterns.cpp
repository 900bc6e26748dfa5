#include <tessera/displace.h>

#include <algorithm>
#include <numbers>

namespace tessera {
namespace {

constexpr int patternSide = 512;

// Each of these is given a place in the image, from (0, 0) to (1, 1).

/// From the middle of the nearest of so many cells, which are 1 wide.
glm::dvec2 inCell(const glm::dvec2& place, const glm::dvec2& cells)
{
    return glm::abs(glm::fract(place * cells) - 0.5);
}

/// Domes that meet the ground at a slope that prints without support.
double studsAt(const glm::dvec2& place)
{
    const double radius = glm::length(inCell(place, {8, 8})) / 0.34;
    return std::max(0.0, 1 - radius * radius);
}

/// Diamonds with blunt tips, as two rollers leave them.
double knurlAt(const glm::dvec2& place)
{
    // Every crease runs through texels' centres, where few triangles can follow it.
    const glm::dvec2 away = inCell({place.x + place.y - 1.0 / patternSide, place.x - place.y}, {16, 16});
    return std::min(1.0, (1 - 2 * std::max(away.x, away.y)) * 4 / 3);
}

double bricksAt(const glm::dvec2& place)
{
    const double course = std::floor(place.y * 16);
    const glm::dvec2 toJoint = (0.5 - inCell({place.x + course / 16, place.y}, {8, 16})) * glm::dvec2(2, 1);
    return std::clamp((std::min(toJoint.x, toJoint.y) - 3.0 / 64) * 32 / 3, 0.0, 1.0);
}

double wavesAt(const glm::dvec2& place)
{
    constexpr double turn = 2 * std::numbers::pi;
    return 0.5 + 0.5 * std::sin(turn * 12 * place.y + 2 * std::sin(turn * 4 * place.x));
}

} // namespace

HeightMap makeHeightMap(HeightPattern pattern)
{
    const auto valueAt = pattern == HeightPattern::Studs    ? studsAt
                         : pattern == HeightPattern::Knurl  ? knurlAt
                         : pattern == HeightPattern::Bricks ? bricksAt
                                                            : wavesAt;
    return generateImage<float>(glm::ivec2(patternSide),
                                [&](const glm::dvec2& texel) { return valueAt((texel + 0.5) / double(patternSide)); });
}

} // namespace tessera
