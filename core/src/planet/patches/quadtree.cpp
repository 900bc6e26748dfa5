#include "planet/patches/quadtree.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "planet/patches/skyline.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tessera::planet {
namespace {

/// A node merges only once it would do with this much to spare.
constexpr double hysteresis = 0.8;
/// With a full cache, the error grows by this. The mesh then needs about half the patches.
constexpr double relaxationStep = 1.4;
/// What lies beside the view keeps this much of its detail, for when the camera turns.
constexpr double spareShare = 0.15;
/// What is hidden keeps this much, as does all that is out of sight of a camera that will not turn.
constexpr double leastShare = 0.05;

} // namespace

Quadtree::Quadtree(std::shared_ptr<const Terrain> terrain, const PlanetStreamOptions& options)
    : m_terrain(std::move(terrain)),
      m_cache(m_terrain, options.textureDensity, options.maxBytes - 6 * largestPatchBytes(m_terrain->options))
{
    assert(options.maxBytes > 6 * largestPatchBytes(m_terrain->options));
    const auto makeRoot = [&](std::size_t face) {
        m_roots[face].patch =
            std::make_shared<const TerrainPatch>(draftPatch(*m_terrain, {int(face)}, options.textureDensity));
    };
    parallelForEach(m_roots.size(), {}, makeRoot, 1);
    for (int face = 0; face < 6; ++face) {
        for (int edge = 0; edge < 4; ++edge)
            m_roots[face].neighbours[edge] = &m_roots[neighbourOf(TerrainTile{face}, edge).face];
    }
}

std::vector<Quadtree::Node*> Quadtree::allNodes()
{
    std::vector<Node*> nodes;
    nodes.reserve(2 * m_leafCount);
    for (Node& root : m_roots)
        nodes.push_back(&root);
    for (std::size_t next = 0; next < nodes.size(); ++next) {
        Node& node = *nodes[next];
        for (int quadrant = 0; node.children && quadrant < 4; ++quadrant)
            nodes.push_back(&(*node.children)[quadrant]);
    }
    return nodes;
}

std::vector<Quadtree::Node*> Quadtree::plan(const PlanetCamera& camera, double besideShare)
{
    std::vector<Node*> nodes = allNodes();
    std::vector<Node*> inView;
    for (Node* node : nodes) {
        const bool finest = m_terrain->options.radius / double(node->patch->tile.resolution) < m_terrain->finestDetail;
        const bool isInView = sees(camera, *node->patch, *m_terrain, true);
        node->need =
            finest ? 0 : errorRatio(camera, *node->patch, *m_terrain) * (isInView ? 1 : besideShare) / m_relaxation;
        node->wanted = false;
        node->shows = isInView && !node->children;
        if (node->shows)
            inView.push_back(node);
    }
    // Being hidden only holds splits back: a merge could uncover what had called for it.
    if (camera.frustum && m_roots[0].patch->notes) {
        std::vector<const TerrainPatch*> patches(inView.size());
        std::ranges::transform(inView, patches.begin(), [](const Node* node) { return node->patch.get(); });
        const std::vector<bool> hidden = findHidden(patches, camera, *m_terrain, true);
        for (std::size_t index = 0; index < hidden.size(); ++index) {
            inView[index]->shows = !hidden[index];
            inView[index]->need *= hidden[index] ? leastShare : 1;
        }
    }
    for (Node* node : nodes) {
        if (node->need > (node->children ? hysteresis : 1))
            want(*node, node->need);
    }
    return nodes;
}

bool Quadtree::finishWhatShows(const PlanetCamera& camera, std::size_t budget, const Post& post)
{
    if (!m_roots[0].patch->notes)
        return true;
    const std::vector<Node*> nodes = allNodes();
    std::size_t running = 0;
    for (Node* node : nodes) {
        if (node->task && node->finished.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            node->task = nullptr;
            const std::size_t reserved = bytesToFinish(*m_terrain, *node->patch);
            node->patch = std::make_shared<const TerrainPatch>(node->finished.get());
            if (node->parent)
                m_cache.replace(node->parent->patch->tile, node->patch, reserved);
        }
        running += node->task ? 1 : 0;
    }
    bool isDone = true;
    const auto finishOf = [](const Node* node) { return node ? node->patch->notes->finish : Finish::Full; };
    const auto require = [&](Node* node, Finish finish) {
        if (finishOf(node) >= finish)
            return;
        isDone = false;
        for (; finishOf(node->parent) == Finish::Draft; node = node->parent)
            finish = Finish::Shaded;
        if (node->task || running >= budget ||
            (node->parent && !m_cache.reserve(bytesToFinish(*m_terrain, *node->patch))))
            return;
        ++running;
        node->task = std::make_shared<std::packaged_task<TerrainPatch()>>(
            [terrain = m_terrain, patch = node->patch, finish, parent = node->parent ? node->parent->patch : nullptr] {
                return finishPatch(*terrain, *patch, finish, parent.get());
            });
        node->finished = node->task->get_future();
        post([wanted = std::weak_ptr(node->task)] {
            if (const auto task = wanted.lock())
                (*task)();
        });
    };
    for (Node* leaf : nodes) {
        if (leaf->shows && !leaf->children) {
            require(leaf, Finish::Full);
            // Its texture is blended with its parent's.
            require(leaf->parent, leaf->ownMorph() < 1 ? Finish::Full : Finish::Draft);
        }
    }
    // Nothing could be started, so the cache is full.
    if (!isDone && running == 0 && m_cache.building() == 0 &&
        std::ranges::all_of(nodes, [](const Node* node) { return !node->children || node->wanted; })) {
        m_relaxation *= relaxationStep;
        m_tightAt = camera.eye;
    }
    return isDone;
}

/// Also wants what the split rests on: the parents of the node and of its neighbours.
void Quadtree::want(Node& node, double need)
{
    node.need = std::max(node.need, need);
    if (std::exchange(node.wanted, true) || !node.parent)
        return;
    want(*node.parent, need);
    for (int edge = 0; edge < 4; ++edge)
        want(node.neighbours[edge] ? *node.neighbours[edge]->parent : *node.parent->neighbours[edge], need);
}

bool Quadtree::canSplit(const Node& node)
{
    // The neighbours include two siblings, which morph as the node does.
    return std::ranges::all_of(node.neighbours, [](const Node* other) { return other && other->ownMorph() == 1; });
}

bool Quadtree::canUnmorph(const Node& node)
{
    return std::ranges::none_of(*node.children, [](const Node& child) {
        return std::ranges::any_of(child.neighbours, [](const Node* other) { return other && other->children; });
    });
}

void Quadtree::split(Node& node, const PatchCache::Quad& quad)
{
    assert(!node.children && canSplit(node));
    node.children = std::make_unique<std::array<Node, 4>>();
    node.morph = 0;
    for (int quadrant = 0; quadrant < 4; ++quadrant)
        (*node.children)[quadrant] = {quad[quadrant], &node};
    const auto link = [](Node& from, Node& to) {
        for (int edge = 0; edge < 4; ++edge) {
            if (neighbourOf(from.patch->tile, edge) == to.patch->tile)
                from.neighbours[edge] = &to;
        }
    };
    for (Node* uncle : {&node, node.neighbours[0], node.neighbours[1], node.neighbours[2], node.neighbours[3]}) {
        for (int pair = 0; uncle->children && pair < 16; ++pair) {
            link((*node.children)[pair % 4], (*uncle->children)[pair / 4]);
            link((*uncle->children)[pair / 4], (*node.children)[pair % 4]);
        }
    }
    m_leafCount += 3;
    ++m_changes;
}

void Quadtree::merge(Node& node)
{
    assert(node.children && node.morph == 0);
    for (Node& child : *node.children) {
        assert(!child.children);
        for (Node* other : child.neighbours) {
            if (other)
                std::ranges::replace(other->neighbours, &child, nullptr);
        }
    }
    node.children.reset();
    m_leafCount -= 3;
    ++m_changes;
}

bool Quadtree::splitOrRequest(std::span<Node* const> waiting, std::size_t budget, bool asDrafts, const Post& post)
{
    bool full = false;
    std::size_t splits = 0;
    for (Node* node : waiting) {
        const TerrainTile& tile = node->patch->tile;
        if (const PatchCache::Quad* quad = m_cache.find(tile); quad && splits < budget && canSplit(*node)) {
            split(*node, *quad);
            ++splits;
        } else if (!m_cache.has(tile) && !full && m_cache.building() < budget) {
            full = !m_cache.request(node->patch, asDrafts || !node->shows, post);
        }
    }
    return full;
}

bool Quadtree::advance(const PlanetCamera& camera, float morphStep, std::size_t budget, bool asDrafts, const Post& post)
{
    m_cache.beginRound();
    std::vector<Node*> waiting;
    std::vector<Node*> parents;
    // A mesh that is waited for is wanted for this view alone.
    for (Node* node : plan(camera, asDrafts ? leastShare : spareShare)) {
        if (node->task && node->parent)
            m_cache.hold(bytesToFinish(*m_terrain, *node->patch));
        if (node->children || node->wanted) {
            m_cache.keep(node->patch->tile);
            (node->children ? parents : waiting).push_back(node);
        }
    }
    // From nothing, near ground comes first, since it may turn out to hide what lies behind it.
    if (asDrafts && camera.frustum)
        std::ranges::stable_sort(waiting, {},
                                 [&](const Node* node) { return distanceTo(node->patch->bounds, camera.eye); });
    else
        std::ranges::stable_sort(waiting, std::greater(), &Node::need);
    // Before the morphs move on, so that a split starts from exactly what was last drawn.
    const bool full = splitOrRequest(waiting, budget, asDrafts, post);

    bool growing = false;
    bool shrinking = false;
    for (Node* node : parents) {
        growing |= node->wanted && node->morph < 1;
        shrinking |= !node->wanted;
        if (node->wanted)
            node->morph = std::min(node->morph + morphStep, 1.0F);
        else if (node->morph == 0)
            merge(*node);
        else if (canUnmorph(*node))
            node->morph = std::max(node->morph - morphStep, 0.0F);
    }

    const bool quiet = waiting.empty() && !growing && !shrinking;
    if (full && !shrinking && m_cache.building() == 0) {
        m_relaxation *= relaxationStep;
    } else if (quiet && m_relaxation > 1 && m_cache.shareInUse() < 0.5 && camera.eye != m_tightAt) {
        m_relaxation = std::max(m_relaxation / 1.1, 1.0);
        return false;
    }
    // Trying again from the same place would fill the cache again, for ever.
    if (full)
        m_tightAt = camera.eye;
    return quiet;
}

void Quadtree::dropPending()
{
    m_cache.dropPending();
    for (Node* node : allNodes())
        node->task = nullptr;
}

void Quadtree::settle(const PlanetCamera& camera, const JobControl& job)
try {
    dropPending();
    std::vector<std::function<void()>> tasks;
    const Post post = [&](std::function<void()> task) { tasks.push_back(std::move(task)); };
    const auto runTasks = [&] {
        // The end is not known, so this only ever nears it.
        checkpoint(job, double(m_leafCount) / double(m_leafCount + 600));
        if (!camera.frustum)
            requireTrianglesSoFar(double(m_leafCount) * (2 * patchCells - 2) * patchCells,
                                  m_terrain->options.maxTriangles, "That pixel error");
        parallelForEach(
            tasks.size(), withoutProgress(job), [&](std::size_t task) { tasks[task](); }, 1);
        tasks.clear();
    };
    for (bool isFinished = false; !isFinished;) {
        while (!advance(camera, 1, camera.frustum ? 12 : 256, true, post))
            runTasks();
        // Nothing is started if the cache is full, and then the mesh has to give way.
        while (!(isFinished = finishWhatShows(camera, 256, post)) && !tasks.empty())
            runTasks();
    }
} catch (...) {
    dropPending();
    throw;
}

void Quadtree::forEachNode(std::span<const Node> nodes, const auto& visit)
{
    for (const Node& node : nodes) {
        visit(node);
        if (node.children)
            forEachNode(*node.children, visit);
    }
}

void Quadtree::forEachPatch(const std::function<void(const TerrainPatch&, float)>& visit) const
{
    forEachNode(m_roots, [&](const Node& node) { visit(*node.patch, node.ownMorph()); });
}

std::vector<PlacedPatch> Quadtree::leaves() const
{
    std::vector<PlacedPatch> placed;
    placed.reserve(m_leafCount);
    forEachNode(m_roots, [&](const Node& node) {
        if (node.children)
            return;
        PlacedPatch& leaf = placed.emplace_back(
            PlacedPatch{node.patch, node.ownMorph() < 1 ? node.parent->patch : nullptr, 0, node.ownMorph()});
        for (int edge = 0; edge < 4; ++edge) {
            leaf.stitch |= node.neighbours[edge] ? 0 : 1 << edge;
            leaf.edgeMorph[edge] = node.neighbours[edge] ? std::min(leaf.morph, node.neighbours[edge]->ownMorph()) : 0;
        }
    });
    return placed;
}

} // namespace tessera::planet
