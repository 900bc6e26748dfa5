#include <tessera/displace.h>

#include <algorithm>
#include <array>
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

/// Straight, as on the cap of a bottle.
double ribsAt(const glm::dvec2& place)
{
    return std::min(1.0, (1 - 2 * inCell({place.x - 0.5 / patternSide, 0}, {16, 1}).x) * 4 / 3);
}

/// From 0 to 1, for a cell of a grid that repeats after so many.
double randomAt(const glm::dvec2& cell, const glm::dvec2& cells, std::uint32_t seed)
{
    const glm::uvec2 wrapped = glm::mod(cell, cells);
    std::uint32_t bits = wrapped.x * 0x9E3779B1U ^ (wrapped.y + 1) * 0x85EBCA77U ^ seed * 0xC2B2AE3DU;
    for (const std::uint32_t factor : {0x7FEB352DU, 0x846CA68BU})
        bits = (bits ^ bits >> 15) * factor;
    return (bits ^ bits >> 16) / 4294967296.0;
}

/// Value noise, from 0 to 1.
double noiseAt(const glm::dvec2& place, const glm::dvec2& cells, std::uint32_t seed)
{
    const glm::dvec2 cell = glm::floor(place * cells);
    const glm::dvec2 along = glm::smoothstep(0.0, 1.0, place * cells - cell);
    const auto rowAt = [&](double y) {
        return glm::mix(randomAt(cell + glm::dvec2(0, y), cells, seed), randomAt(cell + glm::dvec2(1, y), cells, seed),
                        along.x);
    };
    return glm::mix(rowAt(0), rowAt(1), along.y);
}

/// Growth rings that a plank cuts at a slant. They run upright.
double woodAt(const glm::dvec2& place)
{
    const double ring = glm::fract(12 * place.x + 3.2 * noiseAt(place, {4, 2}, 1) + 0.35 * noiseAt(place, {16, 6}, 2));
    return glm::smoothstep(0.0, 0.7, ring) - glm::smoothstep(0.72, 1.0, ring);
}

/// In cells: how far it is to the border of its Voronoi cell. Every other row is shifted by half.
double toBorderOfCell(const glm::dvec2& place, const glm::dvec2& cells, double jitter)
{
    const glm::dvec2 point = place * cells;
    const glm::dvec2 shape(1, cells.x / cells.y);
    std::vector<glm::dvec2> centres;
    for (int y = -2; y <= 2; ++y) {
        for (int x = -2; x <= 2; ++x) {
            const glm::dvec2 cell = glm::floor(point) + glm::dvec2(x, y);
            const glm::dvec2 off(randomAt(cell, cells, 3) - 0.5, randomAt(cell, cells, 4) - 0.5);
            centres.push_back((cell + glm::dvec2(glm::fract(cell.y / 2), 0.5) + off * jitter - point) * shape);
        }
    }
    const glm::dvec2 own =
        std::ranges::min(centres, {}, [](const glm::dvec2& centre) { return glm::dot(centre, centre); });
    double distance = 1;
    for (const glm::dvec2& other : centres) {
        if (other != own)
            distance = std::min(distance, glm::dot((own + other) / 2.0, glm::normalize(other - own)));
    }
    return distance;
}

double hexagonsAt(const glm::dvec2& place)
{
    return std::clamp((toBorderOfCell(place, {7, 8}, 0) - 0.03) / 0.1, 0.0, 1.0);
}

double cobblesAt(const glm::dvec2& place)
{
    const double inside = std::clamp((toBorderOfCell(place, {8, 8}, 0.7) - 0.02) / 0.24, 0.0, 1.0);
    return inside * (2 - inside);
}

double leatherAt(const glm::dvec2& place)
{
    const glm::dvec2 wobble(noiseAt(place, {24, 24}, 5), noiseAt(place, {24, 24}, 6));
    return glm::smoothstep(0.0, 0.2, toBorderOfCell(place + wobble / 60.0, {16, 18}, 0.9)) *
           (0.7 + 0.3 * noiseAt(place, {12, 12}, 7));
}

/// Each row lies over the one below it, as on a fish.
double scalesAt(const glm::dvec2& place)
{
    for (int above = -1; above <= 1; ++above) {
        const double row = std::floor(place.y * 16) + above;
        const glm::dvec2 away(inCell({place.x + row / 16, 0}, {8, 1}).x * 2, place.y * 16 - row);
        if (const double radius = glm::length(away); radius < 1)
            return std::min(0.25 + 0.95 * radius, (1 - radius) * 5);
    }
    return 0;
}

double weaveAt(const glm::dvec2& place)
{
    const auto strandAt = [](double across, double along, double turn) {
        const double side = glm::fract(across) - 0.5;
        const double lift = 0.65 + 0.35 * std::sin(std::numbers::pi * (along + std::floor(across) + turn));
        return lift * std::clamp((0.44 - std::abs(side)) / 0.12, 0.0, 1.0);
    };
    return std::max(strandAt(place.x * 10, place.y * 10, 0), strandAt(place.y * 10, place.x * 10, 1));
}

double dimplesAt(const glm::dvec2& place)
{
    const double row = std::floor(place.y * 12);
    const double radius = glm::length(inCell({place.x + row / 24, place.y}, {12, 12})) / 0.44;
    return std::min(1.0, radius * radius);
}

/// Lozenges at right angles to each other, as on a steel floor.
double treadAt(const glm::dvec2& place)
{
    const glm::dvec2 cell = glm::floor(place * 8.0);
    const glm::dvec2 in = (place * 8.0 - cell - 0.5) * glm::dvec2(1, glm::fract((cell.x + cell.y) / 2) > 0 ? 1 : -1);
    const double along = (in.x + in.y) / 0.85;
    return std::clamp((0.24 * (1 - along * along) - std::abs(in.x - in.y)) / 0.13, 0.0, 1.0);
}

double sandAt(const glm::dvec2& place)
{
    return std::clamp(1.1 * noiseAt(place, {24, 24}, 8) + 0.4 * noiseAt(place + 0.01, {40, 40}, 9) - 0.25, 0.0, 1.0);
}

} // namespace

HeightMap makeHeightMap(HeightPattern pattern)
{
    constexpr std::array patterns = {studsAt,  knurlAt, bricksAt,  wavesAt,   ribsAt,    woodAt,  hexagonsAt,
                                     scalesAt, weaveAt, cobblesAt, leatherAt, dimplesAt, treadAt, sandAt};
    const auto valueAt = patterns.at(std::size_t(pattern));
    return generateImage<float>(glm::ivec2(patternSide),
                                [&](const glm::dvec2& texel) { return valueAt((texel + 0.5) / double(patternSide)); });
}

} // namespace tessera
