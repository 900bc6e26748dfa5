#pragma once

#include "planet/camera.h"
#include "planet/patches/patch_cache.h"

#include <future>

namespace tessera::planet {

/// Six quadtrees whose leaves are one closed mesh after every call.
///
/// A split starts at the parent's exact shape and morphs from there, and a merge first morphs back. A node is split
/// only while its four neighbours exist and all five have finished morphing. That keeps neighbours within one level,
/// and the vertices that a morph starts from still.
///
/// Most of a tree that is built from nothing is never drawn, so it is built as drafts, and only what shows is finished.
class Quadtree {
public:
    /// With a texture density of 0, patches are only measured.
    Quadtree(std::shared_ptr<const Terrain> terrain, const PlanetStreamOptions& options);
    Quadtree(const Quadtree&) = delete;
    Quadtree& operator=(const Quadtree&) = delete;

    /// One frame's work, without waiting: morphs move by `morphStep`, and a few patches are asked for and put in.
    /// Returns whether the mesh has settled for this camera.
    bool update(const PlanetCamera& camera, float morphStep, const Post& post)
    {
        const bool settled = advance(camera, morphStep, 24, false, post);
        return finishWhatShows(camera, 24, post) && settled;
    }

    /// Does it all now.
    /// For a camera that sees everything, throws LimitError once the mesh passes the most triangles.
    void settle(const PlanetCamera& camera, const JobControl& job);

    [[nodiscard]] std::vector<PlacedPatch> leaves() const;
    /// Calls visit(patch, morph) for leaves and for all above them.
    void forEachPatch(const std::function<void(const TerrainPatch&, float)>& visit) const;
    [[nodiscard]] const Terrain& terrain() const { return *m_terrain; }

    /// How many times the camera's error is in force: above 1 while the cap binds.
    [[nodiscard]] double relaxation() const { return m_relaxation; }
    [[nodiscard]] std::size_t bytes() const { return m_cache.bytes() + 6 * largestPatchBytes(m_terrain->options); }
    /// Splits and merges so far.
    [[nodiscard]] std::uint64_t changes() const { return m_changes; }

private:
    struct Node {
        std::shared_ptr<const TerrainPatch> patch;
        Node* parent = nullptr;
        /// Of the same level; null where the tree is coarser.
        std::array<Node*, 4> neighbours{};
        std::unique_ptr<std::array<Node, 4>> children;
        /// Of its children.
        float morph = 0;
        double need = 0;
        bool wanted = false;
        /// It was last planned as a leaf that is in view or nearly so, and that nearer ground does not hide.
        bool shows = false;
        /// While a task finishes its patch. The task holds it weakly, so dropping it cancels that.
        std::shared_ptr<std::packaged_task<TerrainPatch()>> task;
        std::future<TerrainPatch> finished;

        /// How far its own vertices have morphed.
        [[nodiscard]] float ownMorph() const { return parent ? parent->morph : 1; }
    };

    bool advance(const PlanetCamera& camera, float morphStep, std::size_t budget, bool asDrafts, const Post& post);
    /// Every node, parents first, with its need and whether it should be split. What lies beside the view gets
    /// `besideShare` of its detail.
    std::vector<Node*> plan(const PlanetCamera& camera, double besideShare);
    /// Takes in the patches that have been finished, and starts on more. Returns whether all that shows is finished.
    bool finishWhatShows(const PlanetCamera& camera, std::size_t budget, const Post& post);
    /// Gives up the tasks that have been posted, which may never be run.
    void dropPending();
    /// Parents first.
    std::vector<Node*> allNodes();
    /// In their order. Returns whether the cache is too full to take them all.
    bool splitOrRequest(std::span<Node* const> waiting, std::size_t budget, bool asDrafts, const Post& post);
    /// Depth first.
    static void forEachNode(std::span<const Node> nodes, const auto& visit);
    static void want(Node& node, double need);
    static bool canSplit(const Node& node);
    static bool canUnmorph(const Node& node);
    void split(Node& node, const PatchCache::Quad& quad);
    void merge(Node& node);

    std::shared_ptr<const Terrain> m_terrain;
    PatchCache m_cache;
    std::array<Node, 6> m_roots;
    double m_relaxation = 1;
    /// Where the eye was when the cache was last full.
    glm::dvec3 m_tightAt{0};
    std::uint64_t m_changes = 0;
    std::size_t m_leafCount = 6;
};

} // namespace tessera::planet
