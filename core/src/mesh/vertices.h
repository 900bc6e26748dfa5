#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <glm/glm.hpp>

#include <cassert>

namespace tessera::inline meshes {

inline std::span<const Influence> influencesOf(const Mesh& mesh, std::size_t vertex)
{
    assert(vertex < mesh.positions.size());
    const Influence* first = mesh.influences.data() + vertex * mesh.influencesPerVertex;
    std::size_t count = mesh.influencesPerVertex;
    while (count > 0 && first[count - 1].weight == 0)
        --count;
    return {first, count};
}

/// How many of a vertex's influences come before one, from the heaviest. Of equal ones the lower bone comes first, so
/// that copies at a seam agree.
inline std::size_t rankByWeight(std::span<const Influence> influences, std::size_t index)
{
    const float weight = influences[index].weight;
    std::size_t rank = 0;
    for (std::size_t other = 0; other < influences.size(); ++other)
        rank += std::size_t(influences[other].weight > weight) +
                (std::size_t(influences[other].weight == weight) & std::size_t(other < index));
    return rank;
}

/// The one that a vertex keeps if it may follow only one: the lowest of the heaviest, or 0 without influences.
inline std::uint32_t leadingBoneOf(const Mesh& mesh, std::size_t vertex)
{
    Influence leading{0, 0};
    for (const Influence& influence : influencesOf(mesh, vertex))
        leading = influence.weight > leading.weight ? influence : leading;
    return leading.bone;
}

/// 0 if the vertex does not follow that bone.
inline float weightAt(const Mesh& mesh, std::size_t vertex, std::uint32_t bone)
{
    for (const Influence& influence : influencesOf(mesh, vertex)) {
        if (influence.bone == bone)
            return influence.weight;
    }
    return 0;
}

/// The unit vector, or `fallback` if there is no direction.
inline glm::vec3 unitOr(const glm::vec3& vector, const glm::vec3& fallback)
{
    const double length = glm::length(glm::dvec3(vector)); // squaring a float can overflow
    return length > 0 && std::isfinite(length) ? glm::vec3(glm::dvec3(vector) / length) : fallback;
}

/// The same to within a bit or two, and several times quicker.
inline glm::vec3 roughUnitOr(const glm::vec3& vector, const glm::vec3& fallback)
{
    const float squared = glm::dot(vector, vector);
    return std::isnormal(squared) ? vector * (1 / std::sqrt(squared)) : unitOr(vector, fallback);
}

/// Empty if the mesh has no such set.
std::span<const glm::vec2> texCoordsOf(const Mesh& mesh, int set);

/// An array of one of the mesh's morph targets. Null if it has no such target or array.
template <class AnyMesh>
auto* findDeltas(AnyMesh& mesh, std::size_t target, std::string_view name)
{
    return target < mesh.morphTargets.size() ? mesh.morphTargets[target].find(name) : nullptr;
}

/// A morph target's offsets. If the mesh lacks them, it is given some that are 0.
std::span<glm::vec3> positionDeltasOf(Mesh& mesh, std::size_t target);

// These two are plain copies, made on every thread.
std::vector<Attribute> copyOf(const std::vector<Attribute>& attributes, const JobControl& job);
Mesh copyOf(const Mesh& mesh, const JobControl& job);

/// A mesh without triangles that has these vertices of another, in this order.
Mesh gatherVertices(const Mesh& mesh, std::span<const std::uint32_t> vertices);

/// Gives one of the mesh's attributes a value for each corner. A vertex whose corners differ is copied to the end.
void setAtCorners(Mesh& mesh, std::string_view name, std::span<const float> values);

/// extractTriangles() without its checks. The first `alwaysKept` vertices stay, used or not.
Mesh withTriangles(const Mesh& mesh, std::span<const glm::uvec3> triangles, std::size_t alwaysKept = 0);

} // namespace tessera::inline meshes
