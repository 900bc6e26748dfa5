#include "planet/patches/thinning.h"

#include "base/parallel.h"
#include "planet/camera.h"
#include "planet/patches/bintree.h"

#include <tessera/error.h>

#include <algorithm>
#include <map>
#include <utility>

namespace tessera::planet {
namespace {

/// How far a vertex has risen from the hypotenuse that it cuts. At 0 it is left out.
using Weight = std::uint8_t;
using Weights = std::array<Weight, patchVertices>;
constexpr float fullWeight = 255;

/// The weights that one patch's own errors ask for. They change smoothly with the camera, so nothing pops.
class Demand {
public:
    Demand(const TerrainPatch& patch, const PlanetCamera& camera, const Terrain& terrain)
        : m_patch(patch), m_eye(camera.eye / patch.unit), m_nearest(float(lowestAltitude(terrain))),
          m_sharpness(float(camera.pixelsPerRadian / camera.pixelError * shareInSight(camera, patch, terrain)))
    {
    }

    [[nodiscard]] float at(int vertex) const
    {
        // A vertex starts to rise at this share of the error allowed.
        constexpr float onset = 0.9F;
        const PatchVertex& stored = m_patch.vertices[vertex];
        const VertexError& cost = m_patch.notes->errors[vertex];
        const glm::vec3 fromEye = (glm::dvec3(stored.whole) + glm::dvec3(stored.remainder) - m_eye) * m_patch.unit;
        const float ratio = cost.error * m_sharpness / std::max(glm::length(fromEye) - cost.reach, m_nearest);
        return std::clamp((ratio - onset) / (1 - onset), 0.0F, 1.0F);
    }

private:
    const TerrainPatch& m_patch;
    glm::dvec3 m_eye;
    float m_nearest;
    float m_sharpness;
};

/// Gives a vertex and all its ancestors at least that weight. Returns whether any had less.
bool raiseWeight(Weights& weights, std::span<const Diamond> diamonds, int vertex, Weight weight)
{
    if (vertex < 0 || weights[vertex] >= weight)
        return false;
    weights[vertex] = weight;
    for (const int parent : diamonds[vertex].parents)
        raiseWeight(weights, diamonds, parent, weight);
    return true;
}

/// A patch that has just been split off starts with its parent's weights, and so with its parent's very triangles.
Weights weigh(const PlacedPatch& leaf, const PlanetCamera& camera, const Terrain& terrain)
{
    const TerrainTile& tile = leaf.patch->tile;
    const Demand own(*leaf.patch, camera, terrain);
    const std::optional above = leaf.parent ? std::optional(Demand(*leaf.parent, camera, terrain)) : std::nullopt;
    const glm::ivec2 corner = glm::ivec2(tile.x % 2, tile.y % 2) * (patchCells / 2);
    const auto weightOf = [&](int vertex) {
        const glm::ivec2 at = gridOf(vertex);
        if ((at.x | at.y) % 2 == 1)
            return own.at(vertex) * morphOf(leaf, vertex);
        // Those at the corners of its children must be there before it can be split.
        const float weight = (at.x | at.y) % (patchCells / 2) == 0 ? 1 : own.at(vertex);
        const glm::ivec2 inParent = corner + at / 2;
        return above ? glm::mix(above->at(inParent.x + patchSide * inParent.y), weight, leaf.morph) : weight;
    };

    Weights weights{};
    for (const int vertex : patchCorners)
        weights[vertex] = Weight(fullWeight);
    const auto diamonds = diamondsOf(tile);
    std::array<bool, patchVertices> met{};
    std::array<std::int16_t, patchVertices> waiting{patchMiddle};
    for (int next = 0, count = 1; next < count; ++next) {
        const int vertex = waiting[next];
        if (!raiseWeight(weights, diamonds, vertex, Weight(std::ceil(weightOf(vertex) * fullWeight))))
            continue;
        for (const std::int16_t child : diamonds[vertex].children) {
            if (child >= 0 && !std::exchange(met[child], true))
                waiting[count++] = child;
        }
    }
    return weights;
}

/// The vertices that two leaves share.
struct Seam {
    struct Side {
        std::size_t leaf;
        int first;
        int step;
    };
    std::array<Side, 2> sides;
    int count;
};

/// The number in `other` of a vertex on the border of `tile`. The other is of the same level, or one above.
int vertexIn(const TerrainTile& other, const TerrainTile& tile, int vertex)
{
    const std::int64_t half = tile.resolution;
    const glm::i64vec2 onFace =
        std::int64_t{2} * (glm::i64vec2(tile.x, tile.y) * std::int64_t{patchCells} + glm::i64vec2(gridOf(vertex))) -
        half;
    const glm::i64vec3 point = onCube(tile.face, onFace.x, onFace.y, half);
    const auto along = [&](std::int64_t u, std::int64_t v, std::int64_t tiles) {
        const glm::i64vec3 axis = onCube(other.face, u, v, std::int64_t{0});
        const std::int64_t coordinate = axis.x * point.x + axis.y * point.y + axis.z * point.z;
        return int((coordinate + half) / (2 * half / other.resolution) - tiles * patchCells);
    };
    return along(1, 0, other.x) + patchSide * along(0, 1, other.y);
}

using LeafIndex = std::map<TerrainTile, std::size_t>;

std::vector<Seam> seamsOf(std::span<const PlacedPatch> leaves, const LeafIndex& index)
{
    constexpr int firstOnEdge[] = {0, patchCells, 0, patchVertices - patchSide};
    std::vector<Seam> seams;
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
        const TerrainTile& tile = leaves[leaf].patch->tile;
        for (int edge = 0; edge < 4; ++edge) {
            const int stride = 1 + (leaves[leaf].stitch >> edge & 1);
            const TerrainTile next = neighbourOf(tile, edge);
            const TerrainTile other{next.face, next.resolution / stride, next.x / stride, next.y / stride};
            // A finer neighbour adds the seam itself, and of two equals the later does.
            const auto found = stride == 2 || other < tile ? index.find(other) : index.end();
            if (found == index.end())
                continue;
            const Seam::Side own{leaf, firstOnEdge[edge], stride * (edge < 2 ? patchSide : 1)};
            const int first = vertexIn(other, tile, own.first);
            seams.push_back({{own, {found->second, first, vertexIn(other, tile, own.first + own.step) - first}},
                             patchCells / stride + 1});
        }
    }
    return seams;
}

/// Gives each shared vertex the greater of its two weights, which may raise others in turn.
void closeSeams(std::span<const PlacedPatch> leaves, const std::vector<Seam>& seams, std::vector<Weights>& weights)
{
    std::vector<int> raisedInRound(leaves.size(), 0);
    for (int round = 1; std::ranges::max(raisedInRound) == round - 1; ++round) {
        for (const Seam& seam : seams) {
            const auto& [near, far] = seam.sides;
            if (std::max(raisedInRound[near.leaf], raisedInRound[far.leaf]) < round - 1)
                continue;
            for (int along = 0; along < seam.count; ++along) {
                const Weight own = weights[near.leaf][near.first + along * near.step];
                const Weight other = weights[far.leaf][far.first + along * far.step];
                if (own == other)
                    continue;
                const Seam::Side& lower = own < other ? near : far;
                raiseWeight(weights[lower.leaf], diamondsOf(leaves[lower.leaf].patch->tile),
                            lower.first + along * lower.step, std::max(own, other));
                raisedInRound[lower.leaf] = round;
            }
        }
    }
}

/// Adds one patch's vertices and triangles to the result.
class PartWriter {
public:
    PartWriter(const PlacedPatch& leaf, const Weights& weights, ThinnedPatches& result)
        : m_leaf(leaf), m_weights(weights), m_result(result), m_firstVertex(result.vertices.size())
    {
        m_numbers.fill(unwritten);
    }

    void write()
    {
        const std::size_t firstTriangle = m_result.triangles.size();
        for (const int corner : patchCorners)
            addVertex(corner, m_leaf.position(corner));
        const int turn = diamondsOf(m_leaf.patch->tile)[patchMiddle].ends[0] == 0 ? 1 : 0;
        for (const int apex : {turn, turn + 2})
            addTriangle(patchCorners[apex], patchCorners[(apex + 1) % 4], patchCorners[(apex + 3) % 4]);
        m_result.parts.push_back({m_firstVertex, firstTriangle, m_result.triangles.size() - firstTriangle});
    }

private:
    static constexpr std::uint16_t unwritten = UINT16_MAX;

    void addVertex(int vertex, const glm::dvec3& position)
    {
        const glm::i16vec4& whole = m_leaf.patch->vertices[vertex].whole;
        m_numbers[vertex] = std::uint16_t(m_result.vertices.size() - m_firstVertex);
        m_positions[m_numbers[vertex]] = position;
        m_result.vertices.push_back({whole, position / m_leaf.patch->unit - glm::dvec3(whole), glm::vec3(0)});
    }

    void addTriangle(int apex, int left, int right)
    {
        // Only a square's own diagonal has no vertex at its middle.
        const int middle = (left + right) / 2;
        if ((gridOf(left).x + gridOf(right).x) % 2 == 1 || m_weights[middle] == 0) {
            m_result.triangles.push_back({m_numbers[apex], m_numbers[left], m_numbers[right]});
            return;
        }
        if (m_numbers[middle] == unwritten) {
            const glm::dvec3 full = m_leaf.position(middle);
            const glm::dvec3 flat = (m_positions[m_numbers[left]] + m_positions[m_numbers[right]]) / 2.0;
            addVertex(middle, full + (flat - full) * (1.0 - m_weights[middle] / fullWeight));
        }
        addTriangle(middle, apex, left);
        addTriangle(middle, right, apex);
    }

    const PlacedPatch& m_leaf;
    const Weights& m_weights;
    ThinnedPatches& m_result;
    std::size_t m_firstVertex;
    std::array<std::uint16_t, patchVertices> m_numbers{};
    Buffer<glm::dvec3> m_positions = Buffer<glm::dvec3>(patchVertices);
};

} // namespace

ThinnedPatches thin(std::span<const PlacedPatch> leaves, std::span<const PlacedPatch> wanted,
                    const PlanetCamera& camera, const Terrain& terrain)
{
    // Every leaf is weighed, so that a patch is the same whichever of its neighbours are drawn.
    LeafIndex index;
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
        index.emplace(leaves[leaf].patch->tile, leaf);
    std::vector<Weights> weights(leaves.size());
    const auto weighLeaf = [&](std::size_t leaf) { weights[leaf] = weigh(leaves[leaf], camera, terrain); };
    parallelForEach(leaves.size(), {}, weighLeaf, 32);
    closeSeams(leaves, seamsOf(leaves, index), weights);

    ThinnedPatches result;
    for (const PlacedPatch& placed : wanted) {
        const auto found = placed.patch ? index.find(placed.patch->tile) : index.end();
        if (found == index.end())
            throw OptionError("Only patches that the stream has now can be thinned.");
        PartWriter(leaves[found->second], weights[found->second], result).write();
    }
    return result;
}

} // namespace tessera::planet
