#pragma once

#include "model/hierarchy.h"

#include <tessera/job.h>

namespace tessera::inline baking {

struct PartPlace {
    std::size_t shape;
    std::size_t primitive;

    template <class AnyModel>
    [[nodiscard]] auto& in(AnyModel& model) const
    {
        return model.shapes[shape].primitives[primitive];
    }
    auto operator<=>(const PartPlace&) const = default;
};

/// Those that chooseParts() takes, in order.
std::vector<PartPlace> findParts(const Model& model, std::span<const std::string> only = {},
                                 std::span<const std::string> except = {});

/// A plain one if the primitive has none.
const Material& materialOf(const Model& model, const Primitive& primitive);

/// One appearance of a primitive, at rest.
struct PlacedPart {
    PartPlace place;
    Placement placement;
    Mesh mesh;
    /// For each triangle. If it is, its last two corners have changed places.
    std::vector<bool> isMirrored;
};

/// From the world to where the model is around the origin and 1 across.
glm::dmat4 unitFrameOf(const Model& model);

/// Each once, where it is largest, and then moved by `frame`. The places are in order.
std::vector<PlacedPart> placeOnce(const Model& model, std::span<const PartPlace> parts, const glm::dmat4& frame,
                                  const JobControl& job);

/// Every appearance that shows.
std::vector<PlacedPart> placeShown(const Model& model, const glm::dmat4& frame, const JobControl& job);

/// Meshes laid end to end.
struct JoinedMeshes {
    explicit JoinedMeshes(std::span<const Mesh* const> meshes);

    /// The mesh that a triangle came from, and its number there.
    [[nodiscard]] std::pair<std::size_t, std::uint32_t> origin(std::uint32_t triangle) const;

    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    std::vector<std::uint32_t> firstTriangles;
};

template <class Parts>
std::vector<const Mesh*> meshesOf(const Parts& parts)
{
    std::vector<const Mesh*> meshes;
    meshes.reserve(parts.size());
    for (const PlacedPart& part : parts)
        meshes.push_back(&part.mesh);
    return meshes;
}

} // namespace tessera::inline baking
