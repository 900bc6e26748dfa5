// Source's compiler gives each vertex of the reference the motion of the nearest one in a VTA's first frame. Among
// equally near ones it takes that with the nearest normal, and then the first.

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "formats/smd/vta.h"
#include "mesh/mesh_faults.h"
#include "model/counts.h"

#include <algorithm>

namespace tessera::smd {
namespace {

using FlexVertex = VertexAnimation::Vertex;

/// The compiler matches nothing further away.
constexpr double squaredReach = 0.15;

class VertexMatcher {
public:
    explicit VertexMatcher(std::span<const FlexVertex> vertices) : m_sorted(vertices.begin(), vertices.end())
    {
        std::ranges::sort(m_sorted, {}, depthOfVertex);
    }

    /// Null if none is in reach.
    [[nodiscard]] const FlexVertex* find(const glm::dvec3& position, const glm::vec3& normal) const
    {
        const FlexVertex* best = nullptr;
        std::tuple bestRank(squaredReach, -HUGE_VALF, 0U);
        const auto tryUnlessTooFar = [&](const FlexVertex& vertex) {
            const double gap = depthOfVertex(vertex) - depthOf(position);
            const glm::dvec3 apart = glm::dvec3(vertex.position) - position;
            const std::tuple rank(glm::dot(apart, apart), -glm::dot(normal, vertex.normal), vertex.number);
            if (rank < bestRank) {
                bestRank = rank;
                best = &vertex;
            }
            return gap * gap > std::get<0>(bestRank);
        };
        const auto middle = std::ranges::lower_bound(m_sorted, depthOf(position), {}, depthOfVertex);
        static_cast<void>(std::any_of(middle, m_sorted.end(), tryUnlessTooFar));
        static_cast<void>(std::any_of(std::reverse_iterator(middle), m_sorted.rend(), tryUnlessTooFar));
        return best;
    }

private:
    /// Along a direction that no wall of a model is likely to be square to. Its length is just under 1.
    static double depthOf(const glm::dvec3& position) { return glm::dot(position, glm::dvec3(0.52, 0.71, 0.47)); }
    static double depthOfVertex(const FlexVertex& vertex) { return depthOf(vertex.position); }

    std::vector<FlexVertex> m_sorted;
};

struct Follower {
    std::size_t primitive;
    std::size_t vertex;
};

/// For each vertex of the first frame.
std::vector<std::vector<Follower>> findFollowers(const Input& input, const Shape& shape,
                                                 std::span<const FlexVertex> first, double scale)
{
    const VertexMatcher matcher(first);
    std::vector<std::vector<Follower>> followers(first.size());
    for (std::size_t primitive = 0; primitive < shape.primitives.size(); ++primitive) {
        const Mesh& mesh = shape.primitives[primitive].mesh;
        const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            if (vertex % 1024 == 0)
                checkpoint(input.job, 0);
            if (const FlexVertex* match = matcher.find(mesh.positions[vertex] * float(scale), normals[vertex]))
                followers[match->number].push_back({primitive, vertex});
        }
    }
    return followers;
}

/// A mesh that a flex leaves alone gets no offsets for it.
void setOffsets(Mesh& mesh, std::size_t vertex, const glm::vec3& move, const glm::vec3& turn)
{
    std::vector<Attribute>& deltas = mesh.morphTargets.back().deltas;
    if (deltas.empty()) {
        for (const std::string_view name : {attribute::position, attribute::normal})
            deltas.push_back({std::string(name), 3, Buffer<float>(3 * mesh.positions.size(), 0.0F)});
    }
    editAs<glm::vec3>(deltas[0])[vertex] = move;
    editAs<glm::vec3>(deltas[1])[vertex] = turn;
}

void requireRoomForFlexes(const Input& input, const Shape& shape, std::size_t frames)
{
    double vertices = 0;
    for (const Primitive& primitive : shape.primitives)
        vertices += double(primitive.mesh.positions.size());
    if (vertices * double(frames + morphTargetCount(shape)) > 2e8)
        throw LimitError(input.path.string() +
                         ": the flexes times the vertices pass the limit of 200 million. Export fewer flexes.");
}

} // namespace

void addFlexes(Input& input, Shape& shape, const VertexAnimation& animation, double scale)
{
    requireRoomForFlexes(input, shape, animation.frames.size());
    const std::vector<FlexVertex>& first = animation.frames[0].vertices;
    const std::vector<std::vector<Follower>> followers = findFollowers(input, shape, first, scale);
    if (std::ranges::all_of(followers, &std::vector<Follower>::empty))
        input.warn(fmt::format("none of its vertices lies on {}, so its flexes move nothing, in the compiler too. It "
                               "was made for another mesh, or at another scale.",
                               shape.name));
    for (std::size_t index = 1; index < animation.frames.size(); ++index) {
        checkpoint(input.job, 0);
        const VertexAnimation::Frame& frame = animation.frames[index];
        const std::string name =
            frame.name.empty() ? fmt::format("frame{}", animation.firstTime + std::int64_t(index)) : frame.name;
        for (Primitive& primitive : shape.primitives)
            primitive.mesh.morphTargets.push_back({.name = name});
        for (const FlexVertex& flexed : frame.vertices) {
            const FlexVertex& atRest = first[flexed.number];
            const glm::vec3 move = (flexed.position - atRest.position) / float(scale);
            const bool hasNormals = flexed.normal != glm::vec3(0) && atRest.normal != glm::vec3(0);
            if (!areFinite({&move.x, 3}))
                input.fail("", "a flex moves a vertex out of the range of 32-bit numbers. Export the file again.");
            for (const Follower& follower : followers[flexed.number])
                setOffsets(shape.primitives[follower.primitive].mesh, follower.vertex, move,
                           hasNormals ? flexed.normal - atRest.normal : glm::vec3(0));
        }
    }
}

} // namespace tessera::smd
