// The surface is unrolled outwards from the stamp's centre, by carrying a pair of axes from vertex to vertex (Schmidt,
// Grimm and Wyvill, "Interactive decal compositing with discrete exponential maps", 2006). That keeps every length on a
// plane, a cylinder or a cone, and the distances from the centre on a ball.

#include "subdivide/relief/placed_stamp.h"

#include "base/bilinear.h"
#include "base/parallel.h"
#include "mesh/normals.h"
#include "subdivide/relief/displacement.h"

#include <map>
#include <queue>

namespace tessera::inline subdivision {
namespace {

/// A point with its place in the stamp's plane, and that plane's axes as they have been carried to it.
struct Anchor {
    glm::dvec3 position;
    glm::dvec3 normal;
    glm::dvec3 right;
    glm::dvec2 place;

    [[nodiscard]] Anchor carriedTo(const glm::dvec3& to, const glm::dvec3& itsNormal) const
    {
        const auto rightAt = [&](const glm::dvec3& other) {
            return unitOrZero(right - (normal + other) *
                                          (glm::dot(right, other) / std::max(1 + glm::dot(normal, other), 1e-3)));
        };
        // A chord lies in the plane that touches the surface half way along it.
        const glm::dvec3 halfway = unitOrZero(normal + itsNormal);
        const glm::dvec3 chord = to - position;
        const glm::dvec2 step(glm::dot(chord, rightAt(halfway)),
                              glm::dot(chord, glm::cross(rightAt(halfway), halfway)));
        return {to, itsNormal, rightAt(itsNormal),
                place + step * (glm::length(chord) / std::max(glm::length(step), 1e-30))};
    }
};

/// On the region that shows most from above: over the model's middle, or if that is a hole, where it has most room.
std::optional<FaceSample> placeOnTop(const SmoothRegions& regions, const JobControl& job)
{
    const RestSurface& surface = regions.surface;
    const auto seenAt = [&](const glm::dvec2& share) -> std::optional<FaceSample> {
        const glm::vec3 from = glm::mix(surface.bounds().low, surface.bounds().high, glm::dvec3(share.x, 1.5, share.y));
        const auto hit =
            regions.tree().firstHit({from + glm::vec3(0, 0.1, 0), {0, -1, 0}, 0, 2}, TriangleTree::Sides::Both);
        if (!hit || hit->triangle >= surface.size())
            return std::nullopt;
        const glm::dvec3 position = regions.tree().cornersOf(hit->triangle) * glm::dvec3(hit->weights);
        return FaceSample{hit->triangle, closestOnTriangle(position, surface[hit->triangle].corners).weights, 0};
    };
    constexpr int side = 33;
    std::map<std::uint32_t, std::vector<FaceSample>> seen;
    for (int cell = 0; cell < side * side; ++cell) {
        if (const auto sample = seenAt((glm::dvec2(glm::ivec2(cell % side, cell / side)) + 0.5) / double(side)))
            seen[regions.regionOf(sample->face)].push_back(*sample);
    }
    // A wall without thickness shows nothing from above.
    if (seen.empty())
        return regions.nearestTo(glm::inverse(surface.frame()) * glm::dvec4(0, 0, 0, 1));
    const auto widest = std::ranges::max_element(seen, {}, [](const auto& entry) { return entry.second.size(); });
    if (const auto middle = seenAt(glm::dvec2(0.5)); middle && regions.regionOf(middle->face) == widest->first)
        return middle;
    const auto roomAt = [&](const FaceSample& sample) {
        checkpoint(job, 0);
        const auto isOther = [&](std::uint32_t face) {
            return face >= surface.size() || regions.regionOf(face) != widest->first;
        };
        return regions.tree()
            .nearest(regions.positionOf(sample.face, sample.weights), 0, 0, isOther, usualStampSize)
            .distance;
    };
    return std::ranges::max(widest->second, {}, roomAt);
}

/// So that what surrounds the picture is level, and 0: a dark logo on white is raised as a white one on black is.
HeightMap withLevelGround(const HeightMap& map)
{
    double border = 0;
    for (int x = 0; x < map.size.x; ++x)
        border += (map.at({x, 0}) + map.at({x, map.size.y - 1})) / (4.0 * map.size.x);
    for (int y = 0; y < map.size.y; ++y)
        border += (map.at({0, y}) + map.at({map.size.x - 1, y})) / (4.0 * map.size.y);
    const glm::dvec2 range = rangeOf(map);
    if (range.y - range.x < 0.1 * range.y || border < (range.x + range.y) / 2)
        return map;
    return transformImage<float>(map, [&](float value) { return range.y - value; });
}

/// Where the surface has met itself again or is curved too much, a face no longer has its shape.
bool keepsShape(const glm::dmat3& corners, const glm::dmat3x2& places)
{
    for (int k = 0; k < 3; ++k) {
        const double length = glm::distance(corners[k], corners[(k + 1) % 3]);
        if (std::abs(glm::distance(places[k], places[(k + 1) % 3]) - length) > 0.6 * length + 1e-4)
            return false;
    }
    return true;
}

} // namespace

glm::dvec3 rightOn(const glm::dvec3& normal, double degrees)
{
    const glm::dvec3 up = std::abs(normal.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, normal.y > 0 ? -1 : 1);
    const glm::dvec3 right = unitOrZero(glm::cross(up, normal));
    return right * std::cos(glm::radians(degrees)) + glm::cross(normal, right) * std::sin(glm::radians(degrees));
}

PlacedStamp::PlacedStamp(const SmoothRegions& regions, const Stamp& stamp, double margin, double finestTexel,
                         const JobControl& job)
    : m_regions(regions)
{
    constexpr double mostTexels = 1024;
    const RestSurface& surface = regions.surface;
    const glm::dvec2 size = stamp.map.size;
    const double width = stamp.size ? *stamp.size / surface.unit() : usualStampSize;
    const double shrinkage = std::max({1.0, finestTexel * size.x / width, std::max(size.x, size.y) / mostTexels});
    m_map = withLevelGround(shrunk(stamp.map, glm::max(glm::round(size / shrinkage), glm::min(size, 2.0))));
    m_texel = width / m_map.size.x;
    m_margin = margin / m_texel;
    m_centre = stamp.at ? regions.nearestTo(*stamp.at) : placeOnTop(regions, job);
    if (m_centre)
        unfold(*m_centre, stamp.degrees, job);
}

void PlacedStamp::unfold(const FaceSample& centre, double degrees, const JobControl& job)
{
    const RestSurface& surface = m_regions.surface;
    const glm::dvec3 normal = surface.normalAt(centre.face, centre.weights);
    const Anchor origin{m_regions.positionOf(centre.face, centre.weights), normal, rightOn(normal, degrees), {0, 0}};
    // Well past the corners, so that it gets round holes and slots.
    const double reach = (0.7 * glm::length(glm::dvec2(m_map.size)) + 2 * m_margin) * m_texel;
    // Within a smooth region, a place is one vertex.
    std::map<std::array<float, 3>, Anchor> anchors;
    const auto keyOf = [](const glm::vec3& at) { return std::array{at.x, at.y, at.z}; };
    std::priority_queue<std::pair<double, std::uint32_t>, std::vector<std::pair<double, std::uint32_t>>, std::greater<>>
        pending;
    std::vector<bool> isMet(surface.size());
    isMet[centre.face] = true;
    for (pending.emplace(0, centre.face); !pending.empty();) {
        checkpoint(job, 0);
        const std::uint32_t face = pending.top().second;
        pending.pop();
        const RestSurface::Face& own = surface[face];
        std::vector<Anchor> known;
        for (int k = 0; k < 3; ++k) {
            if (const auto found = anchors.find(keyOf(own.corners[k])); found != anchors.end())
                known.push_back(found->second);
        }
        if (known.empty())
            known = {origin};
        glm::dmat3x2 places;
        for (int k = 0; k < 3; ++k) {
            Anchor mean{own.corners[k], own.normals[k], glm::dvec3(0), glm::dvec2(0)};
            double total = 0;
            for (const Anchor& from : known) {
                const Anchor carried = from.carriedTo(mean.position, mean.normal);
                const double weight =
                    1 / (glm::dot(from.position - mean.position, from.position - mean.position) + 1e-18);
                mean.right += carried.right * weight;
                mean.place += carried.place * weight;
                total += weight;
            }
            mean.right = unitOrZero(mean.right);
            mean.place /= total;
            places[k] = anchors.try_emplace(keyOf(own.corners[k]), mean).first->second.place;
        }
        if (!keepsShape(own.corners, places))
            continue;
        const glm::dvec2 middle = glm::dvec2(m_map.size - 1) / 2.0;
        m_places[face] = {places[0] / m_texel + middle, places[1] / m_texel + middle, places[2] / m_texel + middle};
        for (int k = 0; k < 3; ++k) {
            const auto next = std::uint32_t(surface.around(3 * std::size_t(face) + std::size_t(k)) / 3);
            const glm::dvec3 end(places[(k + 1) % 3], 0);
            const double distance = closestOnTriangle(glm::dvec3(0), {glm::dvec3(places[k], 0), end, end}).distance;
            if (own.isSmooth[k] && distance < reach && !isMet[next]) {
                isMet[next] = true;
                pending.emplace(distance, next);
            }
        }
    }
}

ChosenFaces PlacedStamp::faces() const
{
    ChosenFaces chosen{std::vector<bool>(m_regions.surface.size())};
    for (const auto& [face, places] : m_places)
        chosen.isChosen[face] = true;
    if (m_centre)
        chosen.picks = {*m_centre};
    return chosen;
}

const glm::dmat3x2* PlacedStamp::placesOn(std::size_t face) const
{
    return mask->activeFaces()[face] ? &m_places.at(std::uint32_t(face)) : nullptr;
}

bool PlacedStamp::reaches(const SubTriangle& subTriangle) const
{
    const glm::dmat3x2* places = placesOn(subTriangle.face);
    if (!places)
        return false;
    const glm::dmat3x2 at = *places * glm::dmat3(cornerWeightsOf(subTriangle));
    return glm::all(glm::lessThan(glm::min(glm::min(at[0], at[1]), at[2]), glm::dvec2(m_map.size) + m_margin)) &&
           glm::all(glm::greaterThan(glm::max(glm::max(at[0], at[1]), at[2]), glm::dvec2(-1 - m_margin)));
}

double PlacedStamp::sample(const glm::dvec2& place) const
{
    if (!(place.x > -1 && place.y > -1 && place.x < m_map.size.x && place.y < m_map.size.y))
        return 0;
    return filterLinearly(place, [&](int x, int y) {
        return x < 0 || y < 0 || x >= m_map.size.x || y >= m_map.size.y ? 0.0F : m_map.at({x, y});
    });
}

bool PlacedStamp::isRaisedAt(const FaceSample& place) const
{
    const glm::dmat3x2* places = placesOn(place.face);
    return places && sample(*places * place.weights) != 0;
}

PlacedStamp::Value PlacedStamp::at(std::size_t face, const glm::dvec3& weights) const
{
    const glm::dmat3x2* places = placesOn(face);
    if (!places)
        return {};
    const glm::dvec2 place = *places * weights;
    const glm::dvec2 beyond = glm::max(-1.0 - place, place - glm::dvec2(m_map.size));
    const double outside = std::max({beyond.x, beyond.y, 0.0}) / m_margin;
    if (outside >= 1)
        return {};
    const FaceMask::Value masked = mask->at(face, weights);
    return {sample(place) * masked.share(), std::min(1 - outside, masked.chosen)};
}

} // namespace tessera::inline subdivision
