#include "subdivide/curved/delaunay_facets.h"

#include "base/parallel.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <map>
#include <numbers>

namespace tessera::inline subdivision {
namespace {

constexpr std::uint32_t noTwin = UINT32_MAX;

/// Whether the fourth vertex has the values that the first three give by extrapolating.
bool isAffine(const Mesh& mesh, const glm::uvec3& triangle, std::uint32_t fourth)
{
    const glm::dvec3 origin = mesh.positions[triangle.x];
    const glm::dmat3 axes(glm::dvec3(mesh.positions[triangle.y]) - origin,
                          glm::dvec3(mesh.positions[triangle.z]) - origin, areaNormal(mesh.positions, triangle));
    const glm::dvec3 along = glm::inverse(axes) * (glm::dvec3(mesh.positions[fourth]) - origin);
    const auto fits = [&](const Attribute& attribute) {
        for (std::size_t k = 0; k < attribute.components; ++k) {
            const auto from = [&](std::uint32_t vertex) {
                return double(attribute.values[vertex * attribute.components + k]) -
                       attribute.values[triangle.x * attribute.components + k];
            };
            if (!(std::abs(along.x * from(triangle.y) + along.y * from(triangle.z) - from(fourth)) <=
                  1e-3 * (std::abs(from(triangle.y)) + std::abs(from(triangle.z))) + 1e-6))
                return attribute.name == attribute::normal || attribute.name == attribute::tangent;
        }
        return true;
    };
    const auto movesAlike = [&](std::uint32_t vertex) {
        return std::ranges::equal(influencesOf(mesh, vertex), influencesOf(mesh, fourth));
    };
    return movesAlike(triangle.x) && movesAlike(triangle.y) && movesAlike(triangle.z) &&
           std::ranges::all_of(mesh.attributes, fits) &&
           std::ranges::all_of(mesh.morphTargets,
                               [&](const MorphTarget& target) { return std::ranges::all_of(target.deltas, fits); });
}

/// With the edge from A to B, the triangles A B C and B A D would become A D C and B C D.
bool shouldFlip(const Mesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d)
{
    // By a margin, so that the diagonal of a rectangle stays.
    constexpr double margin = 0.02;
    const auto angleAt = [&](std::uint32_t apex) {
        const glm::dvec3 place = mesh.positions[apex];
        return angleBetween(glm::dvec3(mesh.positions[a]) - place, glm::dvec3(mesh.positions[b]) - place);
    };
    if (c == d || angleAt(c) + angleAt(d) < std::numbers::pi + margin)
        return false;
    const glm::dvec3 first = areaNormal(mesh.positions, {a, b, c});
    const glm::dvec3 second = areaNormal(mesh.positions, {b, a, d});
    return glm::dot(areaNormal(mesh.positions, {a, d, c}), first + second) > 0 &&
           glm::dot(areaNormal(mesh.positions, {b, c, d}), first + second) > 0 &&
           (glm::length(first) > glm::length(second) ? isAffine(mesh, {a, b, c}, d) : isAffine(mesh, {b, a, d}, c));
}

/// Only inside the facets that have a sliver.
Buffer<std::uint32_t> findTwins(const Mesh& mesh, std::span<const std::uint32_t> facets)
{
    constexpr double sliverSine = 0.35;
    std::map<std::uint32_t, std::pair<int, bool>> sizesAndSlivers;
    for (std::size_t face = 0; face < facets.size(); ++face) {
        if (facets[face] == UINT32_MAX)
            continue;
        const glm::uvec3 corners = mesh.triangles[face];
        glm::dvec3 lengths;
        for (int k = 0; k < 3; ++k)
            lengths[k] =
                glm::distance(glm::dvec3(mesh.positions[corners[k]]), glm::dvec3(mesh.positions[corners[(k + 1) % 3]]));
        auto& [size, hasSliver] = sizesAndSlivers[facets[face]];
        ++size;
        hasSliver |= glm::length(areaNormal(mesh.positions, corners)) <
                     sliverSine * std::max({lengths.x * lengths.y, lengths.y * lengths.z, lengths.z * lengths.x});
    }
    std::erase_if(sizesAndSlivers, [](const auto& facet) { return facet.second.first < 3 || !facet.second.second; });
    if (sizesAndSlivers.empty())
        return {};
    Buffer<std::uint32_t> twins(3 * facets.size(), noTwin);
    for (const EdgeUse& use : findEdgeUses(mesh.triangles, findEdges(mesh.triangles))) {
        const auto [one, other] = use.halfEdges;
        if (use.isInner(mesh.triangles) && facets[one / 3] == facets[other / 3] &&
            sizesAndSlivers.contains(facets[one / 3])) {
            twins[one] = other;
            twins[other] = one;
        }
    }
    return twins;
}

} // namespace

std::optional<Mesh> withDelaunayFacets(const Mesh& mesh, std::span<const std::uint32_t> facets, const JobControl& job)
{
    Buffer<std::uint32_t> twins = findTwins(mesh, facets);
    std::vector<std::uint32_t> pending;
    for (std::uint32_t halfEdge = 0; halfEdge < twins.size(); ++halfEdge) {
        if (twins[halfEdge] < halfEdge)
            pending.push_back(halfEdge);
    }
    Buffer<glm::uvec3> triangles = pending.empty() ? Buffer<glm::uvec3>() : mesh.triangles;
    const auto link = [&](std::size_t halfEdge, std::uint32_t twin) {
        twins[halfEdge] = twin;
        if (twin != noTwin)
            twins[twin] = std::uint32_t(halfEdge);
        pending.push_back(std::uint32_t(halfEdge));
    };
    // Lawson's flips can take quadratic time, so they are cut short.
    const std::size_t mostFlips = 100 * pending.size();
    std::size_t flips = 0;
    while (!pending.empty() && flips < mostFlips) {
        const std::uint32_t halfEdge = pending.back();
        const std::uint32_t twin = twins[halfEdge];
        pending.pop_back();
        if (twin == noTwin)
            continue;
        const auto [a, b] = endsOf(triangles, halfEdge);
        const std::uint32_t c = startOf(triangles, previousHalfEdge(halfEdge));
        const std::uint32_t d = startOf(triangles, previousHalfEdge(twin));
        if (!shouldFlip(mesh, a, b, c, d))
            continue;
        if (++flips % 4096 == 0)
            checkpoint(job, 0);
        const std::uint32_t beyondBc = twins[nextHalfEdge(halfEdge)];
        const std::uint32_t beyondAd = twins[nextHalfEdge(twin)];
        triangles[halfEdge / 3][int(nextHalfEdge(halfEdge) % 3)] = d;
        triangles[twin / 3][int(nextHalfEdge(twin) % 3)] = c;
        link(halfEdge, beyondAd);
        link(twin, beyondBc);
        link(nextHalfEdge(halfEdge), std::uint32_t(nextHalfEdge(twin)));
        pending.push_back(std::uint32_t(previousHalfEdge(halfEdge)));
        pending.push_back(std::uint32_t(previousHalfEdge(twin)));
    }
    if (flips == 0)
        return std::nullopt;
    Mesh flipped = mesh;
    flipped.triangles = std::move(triangles);
    flipped.polygonSizes = {};
    flipped.sharpness = {};
    return flipped;
}

} // namespace tessera::inline subdivision
