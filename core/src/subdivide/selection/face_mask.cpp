#include "subdivide/selection/face_mask.h"

#include "base/parallel.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

/// Of rounding. Within it an edge counts as met, so that the vertices on it do not move by the least amount.
constexpr float onTheEdge = 2e-6F;

float distanceToSegment(const glm::vec3& point, const glm::vec3& from, const glm::vec3& to)
{
    const glm::vec3 along = to - from;
    const float share =
        std::clamp(glm::dot(point - from, along) / std::max(glm::dot(along, along), 1e-30F), 0.0F, 1.0F);
    return glm::length(point - from - along * share);
}

} // namespace

FaceMask::FaceMask(const SmoothRegions& regions, const ChosenFaces& chosen, const Margins& margins,
                   const JobControl& job)
    : m_regions(regions), m_margins(margins), m_isChosen(chosen.isChosen), m_isActive(chosen.isChosen)
{
    const RestSurface& surface = regions.surface;
    for (const auto& [centre, normal, radius, erases] : chosen.dabs) {
        checkpoint(withoutProgress(job), 0);
        m_features.push_back({erases ? Feature::Kind::Erase : Feature::Kind::Paint, 0, centre, centre, normal, radius});
        const float reach = reachOf(m_features.back());
        const glm::dvec3 middle = centre;
        const auto activate = [&](std::uint32_t face) {
            if (face < surface.size() && !m_isActive[face])
                m_isActive[face] = closestOnTriangle(middle, surface[face].corners).distance < reach;
            return true;
        };
        if (!erases)
            regions.tree().forEachInBox(centre - reach, centre + reach, activate);
    }
    for (std::size_t halfEdge = 0; halfEdge < 3 * surface.size(); ++halfEdge) {
        if (m_isActive[halfEdge / 3] && isHardStop(halfEdge))
            addEdge(halfEdge, Feature::Kind::Limit);
        else if (isBorder(halfEdge))
            addEdge(halfEdge, Feature::Kind::Border);
    }
    for (const FaceSample& hole : chosen.holes)
        addSpot(hole, Feature::Kind::Border, 0);
    index(job);
}

bool FaceMask::isHardStop(std::size_t halfEdge) const
{
    const RestSurface& surface = m_regions.surface;
    return m_margins.stopsAtEdges && (!surface[halfEdge / 3].isSmooth[halfEdge % 3] || surface.faces.isHeld(halfEdge));
}

bool FaceMask::isBorder(std::size_t halfEdge) const
{
    const RestSurface& surface = m_regions.surface;
    bool meetsUnchosen = false;
    for (std::size_t other = surface.around(halfEdge); other != halfEdge; other = surface.around(other))
        meetsUnchosen |= !m_isChosen[other / 3];
    return m_isChosen[halfEdge / 3] && meetsUnchosen;
}

bool FaceMask::stopsAt(std::size_t halfEdge) const
{
    return !m_isActive[halfEdge / 3] || isHardStop(halfEdge);
}

void FaceMask::addEdge(std::size_t halfEdge, Feature::Kind kind)
{
    const std::size_t face = halfEdge / 3;
    const auto pointAt = [&](double along) { return m_regions.positionOf(face, weightsAlong(halfEdge, along)); };
    // A long slanting edge would have a box that holds far more than the edge reaches.
    const int pieces = int(std::clamp(glm::distance(pointAt(0), pointAt(1)) / (4 * m_margins.width), 1.0, 64.0));
    for (int piece = 0; piece < pieces; ++piece)
        m_features.push_back(
            {kind, m_regions.regionOf(face), pointAt(double(piece) / pieces), pointAt(double(piece + 1) / pieces),
             m_regions.surface.normalAt(face, weightsAlong(halfEdge, (piece + 0.5) / pieces)), onTheEdge});
}

void FaceMask::addSpot(const FaceSample& place, Feature::Kind kind, double least)
{
    const glm::vec3 position = m_regions.positionOf(place.face, place.weights);
    m_features.push_back({kind, m_regions.regionOf(place.face), position, position,
                          m_regions.surface.normalAt(place.face, place.weights), float(m_margins.spacing),
                          float(least)});
}

void FaceMask::addDips(std::span<const Dip> dips, const JobControl& job)
{
    for (const Dip& dip : dips)
        addSpot(dip.place, Feature::Kind::Limit, dip.most);
    if (!dips.empty())
        index(job);
}

/// The rim of a dab is half way up its slope.
float FaceMask::reachOf(const Feature& feature) const
{
    return feature.radius + float(m_margins.width) * (feature.isDab() ? 0.5F : 1 - feature.least);
}

void FaceMask::index(const JobControl& job)
{
    m_tree.reset();
    m_boxCorners.clear();
    m_boxes.clear();
    for (const Feature& feature : m_features) {
        m_boxes.push_back(std::uint32_t(m_boxCorners.size()) + glm::uvec3(0, 1, 1));
        m_boxCorners.push_back(glm::min(feature.from, feature.to) - reachOf(feature));
        m_boxCorners.push_back(glm::max(feature.from, feature.to) + reachOf(feature));
    }
    m_tree.emplace(m_boxCorners, m_boxes, withoutProgress(job));
    m_hasFeatures = Buffer<std::uint8_t>(m_isActive.size(), 1);
    const auto lookAround = [&](std::size_t face) {
        m_hasFeatures[face] = over({std::uint32_t(face), faceCorners}) == Cover::Part ? 1 : 0;
    };
    parallelForEach(m_isActive.size(), withoutProgress(job), lookAround, 1024);
}

FaceMask::Value FaceMask::at(std::size_t face, const glm::dvec3& weights) const
{
    Value value{m_isChosen[face] ? 1.0 : 0.0};
    if (m_hasFeatures[face] == 0)
        return value;
    const glm::vec3 point = m_regions.positionOf(face, weights);
    const glm::vec3 normal = m_regions.surface.normalAt(face, weights);
    const std::uint32_t region = m_regions.regionOf(face);
    // In widths from its rim. The back of a thin wall may be in the same region, and counts as further away.
    const auto distanceFrom = [&](const Feature& feature) {
        const float behind =
            feature.kind == Feature::Kind::Limit ? 0 : std::max(0.0F, -0.2F - glm::dot(normal, feature.normal));
        return (distanceToSegment(point, feature.from, feature.to) - feature.radius + 2 * behind * reachOf(feature)) /
               m_margins.width;
    };
    thread_local std::vector<std::uint32_t> storage;
    std::vector<std::uint32_t>& dabs = storage;
    dabs.clear();
    m_tree->forEachInBox(point, point, [&](std::uint32_t index) {
        const Feature& feature = m_features[index];
        if (feature.isDab()) {
            dabs.push_back(index);
        } else if (feature.region == region) {
            double& held = feature.kind == Feature::Kind::Limit ? value.allowed : value.chosen;
            held = std::min(held, feature.least + std::max(distanceFrom(feature), 0.0));
        }
        return true;
    });
    std::ranges::sort(dabs);
    for (const std::uint32_t index : dabs) {
        const double outside = std::clamp(0.5 + distanceFrom(m_features[index]), 0.0, 1.0);
        value.chosen = m_features[index].kind == Feature::Kind::Paint ? std::max(value.chosen, 1 - outside)
                                                                      : std::min(value.chosen, outside);
    }
    return value;
}

FaceMask::Cover FaceMask::over(const SubTriangle& subTriangle) const
{
    const std::uint32_t face = subTriangle.face;
    bool isNear = false;
    if (m_isActive[face] && m_hasFeatures[face] != 0) {
        const glm::mat3 corners = m_regions.surface[face].corners * cornerWeightsOf(subTriangle);
        m_tree->forEachInBox(glm::min(glm::min(corners[0], corners[1]), corners[2]),
                             glm::max(glm::max(corners[0], corners[1]), corners[2]), [&](std::uint32_t index) {
                                 isNear =
                                     m_features[index].isDab() || m_features[index].region == m_regions.regionOf(face);
                                 return !isNear;
                             });
    }
    return isNear ? Cover::Part : m_isChosen[face] ? Cover::Full : Cover::None;
}

} // namespace tessera::inline subdivision
