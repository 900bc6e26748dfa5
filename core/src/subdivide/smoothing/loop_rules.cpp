#include "subdivide/smoothing/loop_rules.h"

#include <algorithm>
#include <cassert>
#include <numbers>

namespace tessera::inline subdivision {
namespace {

/// The edges that meet at a vertex, by kind.
struct Valence {
    std::uint32_t smooth = 0;
    std::uint32_t hard = 0;
    std::uint32_t open = 0;
    std::uint32_t nonManifold = 0;
};

Buffer<Valence> countValences(const WeldedSurface& surface, std::span<const std::uint8_t> isCrease)
{
    Buffer<Valence> valences(surface.positions.size(), {});
    for (std::size_t edge = 0; edge < surface.uses.size(); ++edge) {
        const EdgeUse& use = surface.uses[edge];
        if (use.count == 0)
            continue;
        for (const std::uint32_t vertex : endsOf(surface.triangles, use.halfEdges[0])) {
            if (!isCrease[edge])
                ++valences[vertex].smooth;
            else if (use.isInner(surface.triangles))
                ++valences[vertex].hard;
            else if (use.count == 1)
                ++valences[vertex].open;
            else
                ++valences[vertex].nonManifold;
        }
    }
    return valences;
}

VertexMask maskFor(const Valence& valence)
{
    const std::uint32_t creases = valence.hard + valence.open + valence.nonManifold;
    // Where a hard edge ends, in a dart, the vertex is smooth.
    if (creases == 0 || (creases == 1 && valence.hard == 1))
        return {valence.smooth > 0 ? smoothWeight(valence.smooth + valence.hard) : 0, false};
    // One crease passes through if there are two edges of one kind. Any other meeting of creases is a corner.
    const bool passesThrough = creases == 2 && (valence.hard == 2 || valence.open == 2 || valence.nonManifold == 2);
    return {passesThrough ? 0.125F : 0, true};
}

/// For each vertex, a hash of where its neighbours along creases are, in any order.
Buffer<std::uint64_t> hashCreaseNeighbours(const WeldedSurface& surface, const LoopRules& rules)
{
    Buffer<std::uint64_t> hashes(surface.positions.size(), 0);
    for (std::size_t edge = 0; edge < surface.uses.size(); ++edge) {
        const EdgeUse& use = surface.uses[edge];
        if (use.count == 0 || !rules.isCrease[edge])
            continue;
        const auto [start, end] = endsOf(surface.triangles, use.halfEdges[0]);
        hashes[start] += hashOf(surface.positions[end]);
        hashes[end] += hashOf(surface.positions[start]);
    }
    return hashes;
}

/// Parts that follow different bones or morphs are not welded, yet may share a border at rest. It stays shared if
/// its vertices move only where every part has the same neighbours and the same mask.
void pinWherePartsDisagree(const WeldedSurface& surface, LoopRules& rules)
{
    const std::span<VertexMask> masks = rules.vertexMasks;
    const Buffer<std::uint64_t> neighbours = hashCreaseNeighbours(surface, rules);
    // Every vertex that is on no crease is alone.
    const Groups coincident = groupEqual(
        masks.size(), [&](std::size_t vertex) { return hashOf(surface.positions[vertex]); },
        [&](std::size_t a, std::size_t b) {
            return surface.positions[a] == surface.positions[b] && masks[a].isOnCrease && masks[b].isOnCrease;
        });
    std::vector<bool> disagrees(coincident.first.size());
    for (std::size_t vertex = 0; vertex < masks.size(); ++vertex) {
        const std::uint32_t first = coincident.first[coincident.groupOf[vertex]];
        if (neighbours[vertex] != neighbours[first] || masks[vertex].weight != masks[first].weight)
            disagrees[coincident.groupOf[vertex]] = true;
    }
    for (std::size_t vertex = 0; vertex < masks.size(); ++vertex) {
        if (disagrees[coincident.groupOf[vertex]])
            masks[vertex].weight = 0;
    }
}

} // namespace

float smoothWeight(std::uint32_t valence)
{
    assert(valence > 0);
    if (valence == 6)
        return 0.0625F;
    const double root = 0.375 + 0.25 * std::cos(2 * std::numbers::pi / valence);
    return float((0.625 - root * root) / valence);
}

LoopRules::LoopRules(const WeldedSurface& surface, const std::vector<bool>& pinned)
    : vertexMasks(surface.positions.size()), isCrease(surface.uses.size())
{
    assert(pinned.size() == vertexMasks.size());
    for (std::size_t edge = 0; edge < isCrease.size(); ++edge) {
        const float sharpness = surface.sharpnessOf(edge);
        isCrease[edge] = sharpness >= infinitelySharp || !surface.uses[edge].isInner(surface.triangles);
        hasFadingCreases |= sharpness > 0 && !isCrease[edge];
    }
    std::ranges::transform(countValences(surface, isCrease), vertexMasks.begin(), maskFor);
    if (std::ranges::any_of(vertexMasks, &VertexMask::isOnCrease))
        pinWherePartsDisagree(surface, *this);
    for (std::uint32_t vertex = 0; vertex < vertexMasks.size(); ++vertex) {
        const float sharpness = surface.creases.at(vertex, vertex);
        hasFadingCreases |= sharpness > 0 && sharpness < infinitelySharp;
        if (pinned[vertex] || sharpness >= infinitelySharp)
            vertexMasks[vertex].weight = 0;
    }
}

} // namespace tessera::inline subdivision
