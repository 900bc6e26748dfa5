#pragma once

#include "bake/ray_scene.h"
#include "model/hierarchy.h"
#include "occlusion/opacity.h"

#include <tessera/occlusion.h>

namespace tessera::inline occlusion {

/// The meshes that take part in a bake, and all about them that is the same in every pose.
/// Their vertices and triangles are numbered end to end.
class BakeSet {
public:
    /// One appearance of a primitive.
    struct Member {
        Placement placement;
        const Primitive* primitive;
        /// Among all the primitives of all shapes.
        std::size_t number;
        std::uint32_t firstVertex;
        std::uint32_t firstTriangle;
        /// Members shade each other if they have the same. They are numbered from 0.
        std::uint32_t scope = 0;
    };

    /// The model and the options are valid, and outlive it. Hidden nodes and ignored parts are left out.
    BakeSet(const Model& baked, const OcclusionOptions& chosen, const JobControl& job);

    [[nodiscard]] const Member& memberOf(std::uint32_t triangle) const;

    /// For each primitive, the mean over its members of a value for each vertex. Empty for one that has no member.
    [[nodiscard]] std::vector<Buffer<float>> meanOfMembers(std::span<const float> values) const;

    /// The height of the ground for one of the clips. It is nothing without a ground, and in the bind pose, which
    /// stands on its own lowest point.
    [[nodiscard]] std::optional<double> groundIn(int clip, const JobControl& job) const;

    const Model& model;
    const OcclusionOptions& options;
    const Opacities opacities;
    const RayDevice device;
    std::vector<Member> members;
    /// For each shape, the number of its first primitive, and then the count of all.
    std::vector<std::size_t> firstOfShape;
    std::uint32_t vertexCount = 0;
    std::uint32_t triangleCount = 0;
    std::uint32_t scopeCount = 1;

private:
    void giveEachPartAScope();
};

} // namespace tessera::inline occlusion
