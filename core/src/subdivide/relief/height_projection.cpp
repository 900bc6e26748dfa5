#include "subdivide/relief/height_projection.h"

#include "base/bilinear.h"
#include "base/globe.h"
#include "subdivide/relief/displacement.h"

#include <algorithm>
#include <bit>

namespace tessera::inline subdivision {
namespace {

/// A planar chart counts where it faces the surface this much as squarely as the best one: from 39° to 51°.
constexpr double blendThreshold = 0.8;

/// Each planar chart's right and down, so that an image reads rightly from outside.
constexpr std::array<std::array<glm::dvec3, 2>, 6> planarAxes = {{{{{0, 0, -1}, {0, -1, 0}}},
                                                                  {{{0, 0, 1}, {0, -1, 0}}},
                                                                  {{{1, 0, 0}, {0, 0, 1}}},
                                                                  {{{1, 0, 0}, {0, 0, -1}}},
                                                                  {{{1, 0, 0}, {0, -1, 0}}},
                                                                  {{{-1, 0, 0}, {0, -1, 0}}}}};

glm::dvec2 inPlane(int chart, const glm::dvec3& vector)
{
    return {glm::dot(planarAxes[chart][0], vector), glm::dot(planarAxes[chart][1], vector)};
}

double distanceFromUpright(const glm::dvec3& vector)
{
    return glm::length(glm::dvec2(vector.x, vector.z));
}

glm::dmat2 texCoordSidesOf(const RestSurface::Face& face)
{
    const glm::dmat3x2 at = face.texCoords;
    return {at[1] - at[0], at[2] - at[0]};
}

} // namespace

HeightProjection::HeightProjection(const RestSurface& surface, const Displacement& displacement)
    : m_surface(surface), m_map(displacement.map.pixels ? displacement.map : makeImage<float>({1, 1}, {0})),
      m_mapping(displacement.mapping)
{
    std::optional<double> tile;
    if (displacement.tile)
        tile = *displacement.tile / surface.unit();
    m_axis = m_mapping == HeightMapping::Cylindrical
                 ? findRoundAxis(surface)
                 : RoundAxis{.centre = (surface.bounds().low + surface.bounds().high) / 2.0};
    lay(tile);
    // By a power of 2, so that the repeats of a pattern stay alike.
    if (const double halvings = std::floor(std::log2(finestTexelOf(displacement) / surface.unit() / m_usualTexelSize));
        halvings >= 1) {
        m_map = shrunk(m_map, glm::max(glm::round(glm::dvec2(m_map.size) / std::exp2(halvings)), 1.0));
        lay(tile);
    }
    for (std::size_t face = 0; face < surface.size(); ++face)
        m_onlyCharts.push_back(std::uint8_t(findOnlyChart(face)));
}

void HeightProjection::lay(std::optional<double> tile)
{
    if (m_mapping == HeightMapping::Cylindrical || m_mapping == HeightMapping::Spherical)
        layRound(tile);
    else
        layPlanar(tile.value_or(std::max(m_surface.bounds().longestSide(), 1e-6)));
    if (m_mapping == HeightMapping::Uv)
        layTexCoords(tile);
}

int HeightProjection::findOnlyChart(std::size_t face) const
{
    if (usesTexCoords(face))
        return Uv;
    if (m_mapping == HeightMapping::Spherical)
        return Round;
    // Over a face that turns little, the normals at its corners tell.
    const RestSurface::Face& own = m_surface[face];
    Charts charts;
    for (int k = 0; k < 3; ++k) {
        if (glm::dot(own.normals[k], own.normals[(k + 1) % 3]) < nearCosine || glm::length(own.normalBulges[k]) > 0.02F)
            return NoChart;
        charts |= chartsNear(own.normals[k]);
    }
    return charts.count() == 1 ? std::countr_zero(charts.to_ulong()) : NoChart;
}

glm::dvec3 HeightProjection::turnedSize() const
{
    return glm::abs(m_axis.turn * m_surface.bounds().size());
}

/// If a whole number of tiles fits, none is cut.
HeightProjection::ChartTransform HeightProjection::centred(const glm::dvec2& extent, const glm::dvec2& tile) const
{
    const glm::dvec2 size = m_map.size;
    const glm::dvec2 tiles = extent / tile;
    return {size / tile, size * glm::max(glm::round(tiles), 1.0) / 2.0 - 0.5,
            glm::greaterThan(tiles, glm::dvec2(1.0001))};
}

void HeightProjection::layPlanar(double tile)
{
    m_usualTexelSize = tile / m_map.size.x;
    for (int chart = FirstPlanar; chart < Round; ++chart)
        m_layouts[chart] = centred(glm::abs(inPlane(chart, turnedSize())), glm::dvec2(m_map.size) * m_usualTexelSize);
}

/// Its coordinates are lengths on the mean radius. The image's middle is at the front.
void HeightProjection::layRound(std::optional<double> tile)
{
    const bool isSphere = m_mapping == HeightMapping::Spherical;
    // The outer wall of a tube counts for more than the inner.
    double weighted = 0;
    double total = 0;
    for (std::size_t corner = 0; corner < 3 * m_surface.size(); ++corner) {
        const RestPoint restPoint = m_surface.at(corner / 3, weightsAlong(corner, 0));
        const glm::dvec3 kept = isSphere ? glm::dvec3(1) : glm::dvec3(1, 0, 1);
        const glm::dvec3 outward = m_axis.turn * (restPoint.position - m_axis.centre) * kept;
        const double weight =
            m_surface[corner / 3].area * std::max(glm::dot(outward, m_axis.turn * restPoint.normal), 1e-9);
        weighted += weight * glm::length(outward);
        total += weight;
    }
    m_radius = weighted > 0 ? weighted / total : 1;
    const double round = glm::radians(360.0) * m_radius;
    const double repeats = tile ? std::max(1.0, std::round(round / *tile)) : 1;
    const double along = isSphere ? round / 2 : turnedSize().y;
    const double tall = isSphere && !tile ? along : tile.value_or(round) * m_map.size.y / m_map.size.x;
    m_layouts[Round] = centred({0, along}, {round / repeats, tall});
    m_layouts[Round].repeats.x = true;
    if (isSphere)
        m_layouts[Round].shift.y = m_map.size.y / 2.0 - 0.5;
    m_circumference = repeats * m_map.size.x;
    layPlanar(round / repeats);
}

void HeightProjection::layTexCoords(std::optional<double> tile)
{
    double area = 0;
    double areaInImage = 0;
    Box used;
    for (std::size_t index = 0; index < m_surface.size(); ++index) {
        const RestSurface::Face& face = m_surface[index];
        if (!face.hasTexCoords)
            continue;
        area += face.area;
        areaInImage += std::abs(glm::determinant(texCoordSidesOf(face))) / 2;
        for (int k = 0; k < 3; ++k)
            used.add({face.texCoords[k], 0});
    }
    const glm::dvec2 size = m_map.size;
    double repeats = 1;
    if (area > 0 && areaInImage > 0) {
        const double texel = std::sqrt(area / (areaInImage * size.x * size.y));
        repeats = tile ? texel * size.x / *tile : 1;
        m_usualTexelSize = texel / repeats;
    }
    const glm::dvec2 furthest = glm::max(0.5 - used.low * repeats, used.high * repeats - 0.5);
    m_layouts[Uv] = {size * repeats, glm::dvec2(-0.5), glm::greaterThan(furthest, glm::dvec2(0.5001))};
}

glm::dvec2 HeightProjection::placeIn(int chart, const RestPoint& restPoint) const
{
    glm::dvec2 own = restPoint.texCoord;
    if (chart != Uv) {
        const glm::dvec3 position = m_axis.turn * (restPoint.position - m_axis.centre);
        if (chart != Round) {
            own = inPlane(chart, position);
        } else if (m_mapping == HeightMapping::Cylindrical) {
            own = {std::atan2(position.x, position.z) * m_radius, -position.y};
        } else {
            const glm::dvec2 place = glm::radians(placeOf(position)) * m_radius;
            own = {place.y, -place.x};
        }
    }
    return own * m_layouts[chart].scale + m_layouts[chart].shift;
}

double HeightProjection::narrowingAt(const glm::dvec3& position) const
{
    return distanceFromUpright(m_axis.turn * (position - m_axis.centre)) / m_radius;
}

glm::dvec2 HeightProjection::texelSize(std::size_t face, int chart) const
{
    if (chart != Uv)
        return 1.0 / m_layouts[chart].scale;
    const glm::dmat2 inImage = texCoordSidesOf(m_surface[face]);
    if (glm::determinant(inImage) == 0)
        return glm::dvec2(HUGE_VAL);
    const glm::dmat3 at = m_surface[face].corners;
    const glm::dmat2x3 steps = glm::dmat2x3(at[1] - at[0], at[2] - at[0]) * glm::inverse(inImage);
    return glm::dvec2(glm::length(steps[0]), glm::length(steps[1])) / m_layouts[Uv].scale;
}

HeightProjection::Shares HeightProjection::sharesAt(const glm::dvec3& normal, double threshold) const
{
    Shares shares{};
    const glm::dvec3 turned = m_axis.turn * normal;
    const bool isRound = m_mapping == HeightMapping::Cylindrical;
    // The ends of a cylinder start at 63°, so that a chamfer goes with the wall.
    const glm::dvec3 facing =
        isRound ? glm::dvec3(distanceFromUpright(turned), std::abs(turned.y) / 2, 0) : glm::abs(turned);
    const glm::dvec3 excess = glm::max(facing - threshold * std::max({facing.x, facing.y, facing.z}), 0.0);
    for (int axis = 0; axis < 3; ++axis)
        shares[isRound && axis == 0 ? Round : 2 * axis + (turned[axis] < 0 ? 1 : 0)] = excess[axis] * excess[axis];
    return shares;
}

HeightProjection::Charts HeightProjection::chartsNear(const glm::dvec3& normal) const
{
    const Shares shares = sharesAt(normal, 0.85 * blendThreshold);
    Charts charts;
    for (std::size_t chart = 0; chart < charts.size(); ++chart)
        charts[chart] = shares[chart] > 0;
    return charts;
}

/// All columns meet on the axis, so within a texel of it they give way to the one at the front.
double HeightProjection::sampleRound(const glm::dvec2& place, const glm::dvec3& position) const
{
    const double texels = narrowingAt(position) * m_radius / m_usualTexelSize;
    const double value = sample(Round, place);
    return texels >= 1 ? value : glm::mix(sample(Round, {m_layouts[Round].shift.x, place.y}), value, texels);
}

double HeightProjection::valueAt(std::size_t face, const RestPoint& restPoint, const Place& known) const
{
    const auto valueIn = [&](int chart) {
        const glm::dvec2 place = chart == known.chart ? known.at : placeIn(chart, restPoint);
        return chart == Round ? sampleRound(place, restPoint.position) : sample(chart, place);
    };
    if (const int only = m_onlyCharts[face]; only != NoChart)
        return valueIn(only);
    const Shares shares = sharesAt(restPoint.normal, blendThreshold);
    double sum = 0;
    double total = 0;
    for (int chart = 0; chart < ChartCount; ++chart) {
        if (shares[chart] == 0)
            continue;
        sum += shares[chart] * valueIn(chart);
        total += shares[chart];
    }
    return total > 0 ? sum / total : 0;
}

double HeightProjection::sample(int chart, glm::dvec2 place) const
{
    const glm::ivec2 size = m_map.size;
    if (place.x >= 0 && place.y >= 0 && place.x < size.x - 1 && place.y < size.y - 1)
        return filterLinearly(place, [&](int x, int y) { return m_map.at({x, y}); });
    // Far enough out, a place would not fit an int.
    constexpr double far = 1 << 30;
    for (int axis = 0; axis < 2; ++axis) {
        if (!(std::abs(place[axis]) < far))
            place[axis] = std::isfinite(place[axis]) ? std::fmod(place[axis], m_map.size[axis]) : 0;
    }
    return filterLinearly(place, [&](int x, int y) { return runAt(chart, x, y)[0]; });
}

} // namespace tessera::inline subdivision
