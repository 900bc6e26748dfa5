#pragma once

#include "occlusion/bake_set.h"

#include <tessera/pose.h>

namespace tessera::inline occlusion {

/// A bake set in one pose, as one mesh that is 1 across and around the origin. It answers rays, from any thread.
class PosedScene {
public:
    /// What a ray meets first.
    struct Obstacle {
        float distance;
        /// It is seen from behind, as from inside a solid.
        bool isBack;
    };

    /// The bake set must outlive it. `ground` is from BakeSet::groundIn().
    PosedScene(const BakeSet& meshes, const Pose& pose, std::optional<double> ground, const JobControl& job);

    /// The BakeSet::Member::scope of a triangle, whose rays meet only that.
    [[nodiscard]] std::uint32_t scopeOf(std::uint32_t triangle) const
    {
        return bakeSet.scopeCount == 1 ? 0 : bakeSet.memberOf(triangle).scope;
    }

    /// The share of the light that arrives along each active ray, from as far as `reach`.
    void transmit(std::uint32_t scope, RayScene::Packet& packet, std::span<float, RayScene::packetSize> light) const;

    /// The first that stops nearly all the light.
    [[nodiscard]] std::optional<Obstacle> firstObstacle(std::uint32_t scope, const glm::vec3& origin,
                                                        const glm::vec3& direction, float within) const;

    [[nodiscard]] float areaOf(std::uint32_t triangle) const;

    const BakeSet& bakeSet;
    Buffer<glm::vec3> positions;
    /// 0 where a mesh has none.
    Buffer<glm::vec3> normals;
    /// With their corners in the order that the meshes have.
    Buffer<glm::uvec3> triangles;
    /// Each triangle's normal, on the side that its vertices' are on. 0 for a sliver whose plane is only rounding.
    Buffer<glm::vec3> planes;
    /// The posed scene's units in one of the model's.
    double scale = 1;
    /// How far a ray must start from its surface to be clear of rounding.
    float lift = 0;
    /// Anything further away casts no shadow.
    float reach = 0;

private:
    /// Some of the triangles, ready for rays.
    struct Layer {
        RayScene scene;
        Buffer<std::uint32_t> triangles;
    };

    struct Casters {
        Layer opaque;
        /// Glass and cut-outs, if there are any.
        std::optional<Layer> seeThrough;
    };

    std::vector<bool> gatherMeshes(const Pose& pose, const JobControl& job);
    float normalise(std::optional<double> ground);
    void findTwoSided();
    [[nodiscard]] Layer makeLayer(std::span<const BakeSet::Member* const> members, const JobControl& job) const;
    [[nodiscard]] float distanceToGround(const glm::vec3& origin, const glm::vec3& direction) const;
    [[nodiscard]] float opacityAt(std::uint32_t triangle, const glm::vec3& weights) const;
    [[nodiscard]] float passThrough(const Layer& layer, const glm::vec3& origin, const glm::vec3& direction) const;
    [[nodiscard]] Obstacle obstacleAt(std::uint32_t triangle, float distance, const glm::vec3& direction) const;

    std::optional<float> m_ground;
    std::vector<bool> m_isTwoSided;
    /// For each scope.
    std::vector<Casters> m_casters;
};

/// The bake set in the pose that its options name.
PosedScene poseAsAsked(const BakeSet& bakeSet, const JobControl& job);

} // namespace tessera::inline occlusion
