#include "support/random_mesh.h"

#include "base/attribute_view.h"
#include "mesh/influences.h"
#include "mesh/vertices.h"
#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"

#include <tessera/pose.h>
#include <tessera/sphere.h>

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <utility>

namespace tessera::test {
namespace {

constexpr std::uint32_t boneCount = 6;

struct Dice {
    std::mt19937 engine;

    float real() { return std::uniform_real_distribution<float>(-1, 1)(engine); }
    glm::vec3 vector() { return glm::vec3{real(), real(), real()}; }
    std::uint32_t below(std::size_t count) { return std::uint32_t(engine() % count); }
};

void addRig(Mesh& mesh, Dice& dice)
{
    InfluenceCollector collector;
    Attribute deltas{std::string(attribute::position), 3};
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        for (std::uint32_t count = 1 + dice.below(3); count > 0; --count) {
            const std::uint32_t bone = dice.below(boneCount);
            collector.add(bone, 1.3F + dice.real());
        }
        collector.endVertex(0);
        for (int axis = 0; axis < 3; ++axis)
            deltas.values.push_back(0.2F * dice.real());
    }
    collector.moveInto(mesh);
    mesh.morphTargets.push_back({{deltas}});
}

} // namespace

Mesh randomMesh(unsigned seed, bool manifold)
{
    Dice dice{std::mt19937(seed)};
    const std::uint32_t around = 4 + dice.below(3);
    const std::uint32_t across = 3 + dice.below(3);
    Mesh mesh;
    std::vector<glm::vec3> normals;
    for (std::uint32_t vertex = 0; vertex < around * across; ++vertex) {
        const glm::vec2 angle =
            glm::vec2(vertex % around, vertex / around) / glm::vec2(around, across) * glm::two_pi<float>();
        const glm::vec3 spoke(std::cos(angle.x), std::sin(angle.x), 0);
        normals.push_back(spoke * std::cos(angle.y) + glm::vec3(0, 0, std::sin(angle.y)));
        mesh.positions.push_back(2.5F * spoke + normals.back() + 0.15F * dice.vector());
        const auto at = [&](std::uint32_t i, std::uint32_t j) {
            return (vertex + i) % around + (vertex / around + j) % across * around;
        };
        const glm::uvec4 quad(at(0, 0), at(1, 0), at(1, 1), at(0, 1));
        const int turn = int(dice.below(2));
        if (seed % 2 == 0 || vertex > 0)
            mesh.triangles.push_back({quad[turn], quad[turn + 1], quad[turn + 2]});
        mesh.triangles.push_back({quad[turn], quad[turn + 2], quad[(turn + 3) % 4]});
    }
    if (!manifold && seed % 3 > 0) {
        const glm::uvec3 host = mesh.triangles[dice.below(mesh.triangles.size())];
        mesh.triangles.push_back({host.x, host.y, mesh.positions.size()});
        mesh.positions.push_back(4.0F * dice.vector());
        normals.emplace_back(0, 0, 1);
    }
    if (!manifold && seed % 5 == 0) {
        const glm::uvec3 host = mesh.triangles[dice.below(mesh.triangles.size())];
        mesh.triangles.push_back(host);
        mesh.triangles.push_back({host.x, host.x, host.z});
    }
    std::ranges::copy(normals, addAttribute<glm::vec3>(mesh, attribute::normal).begin());
    addRig(mesh, dice);

    // A triangle with corners of its own is a seam all round.
    std::vector<std::uint32_t> kept(mesh.positions.size());
    std::iota(kept.begin(), kept.end(), 0U);
    Buffer<glm::uvec3> triangles = mesh.triangles;
    for (glm::uvec3& triangle : triangles) {
        for (int k = manifold || dice.below(4) > 0 ? 3 : 0; k < 3; ++k)
            kept.push_back(std::exchange(triangle[k], std::uint32_t(kept.size())));
    }
    mesh = gatherVertices(mesh, kept);
    mesh.triangles = triangles;
    for (glm::vec3& normal : editAs<glm::vec3>(mesh.attributes[0]))
        normal = glm::normalize(normal + 0.3F * dice.vector());
    std::ranges::transform(viewAs<glm::vec3>(mesh.find(attribute::normal)),
                           addAttribute<glm::vec4>(mesh, attribute::tangent).begin(), [](const glm::vec3& normal) {
                               return glm::vec4(glm::normalize(glm::cross(normal, glm::vec3(0.1F, 0.2F, 1))), 1);
                           });
    for (glm::vec2& uv : addAttribute<glm::vec2>(mesh, attribute::texCoord))
        uv = dice.vector();
    for (glm::vec3& color : addAttribute<glm::vec3>(mesh, attribute::color))
        color = glm::abs(dice.vector());
    return extractTriangles(mesh, mesh.triangles);
}

Mesh lumpyBall(unsigned seed, int frequency)
{
    Dice dice{std::mt19937(seed)};
    Mesh ball = makeSphere({.base = SphereBase::Icosahedron, .frequency = frequency, .mapping = SphereMapping::None});
    ball.attributes.clear();
    for (glm::vec3& position : ball.positions)
        position = position * glm::vec3(2, 1, 0.7F) + dice.vector() * (0.2F / float(frequency));
    return ball;
}

std::vector<glm::uvec2> edgesFoldingBy(const Mesh& mesh, double degrees)
{
    std::map<std::pair<std::uint32_t, std::uint32_t>, glm::vec3> normalBeside;
    std::vector<glm::uvec2> edges;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const glm::vec3 origin = mesh.positions[triangle.x];
        const glm::vec3 normal =
            glm::normalize(glm::cross(mesh.positions[triangle.y] - origin, mesh.positions[triangle.z] - origin));
        for (int k = 0; k < 3; ++k) {
            const auto [entry, isFirst] = normalBeside.emplace(std::minmax(triangle[k], triangle[(k + 1) % 3]), normal);
            if (!isFirst && glm::dot(entry->second, normal) < std::cos(glm::radians(degrees)))
                edges.emplace_back(triangle[k], triangle[(k + 1) % 3]);
        }
    }
    return edges;
}

Model randomModel(unsigned seed)
{
    Dice dice{std::mt19937(seed)};
    const Mesh mesh = randomMesh(seed);
    const std::span<const glm::uvec3> triangles = mesh.triangles;
    Model model{.shapes = {{"ring",
                            {{extractTriangles(mesh, triangles.first(10)), 0},
                             {extractTriangles(mesh, triangles.subspan(10)), 1}}}},
                .clips = {{"sway"}},
                .materials = {{"red", {1, 0, 0, 1}}, {"plain"}}};
    for (int bone = 0; bone < int(boneCount); ++bone) {
        model.nodes.push_back({"bone " + std::to_string(bone), bone / 2 - (bone == 0 ? 1 : 0), dice.vector()});
        const glm::quat turn = glm::normalize(glm::quat(2, dice.vector()));
        model.clips[0].channels.push_back({.node = bone,
                                           .property = Channel::Property::Rotation,
                                           .times = {0, 1},
                                           .values = {0, 0, 0, 1, turn.x, turn.y, turn.z, turn.w}});
    }
    Skin skin;
    for (const glm::dmat4& world : samplePose(model).world) {
        skin.joints.push_back(int(skin.joints.size()));
        skin.inverseBindMatrices.push_back(glm::inverse(world));
    }
    model.skins = {skin};
    model.nodes.push_back({.name = "ring", .shape = 0, .skin = 0});
    model.clips[0].channels.push_back(
        {.node = boneCount, .property = Channel::Property::MorphWeights, .times = {0, 1}, .values = {0, 1}});
    return model;
}

Mesh posedSurface(const Model& model, double seconds)
{
    const Pose pose = samplePose(model, model.clips.empty() ? nullptr : model.clips.data(), seconds);
    Mesh all;
    for (const Placement& placement : placements(model)) {
        for (const Primitive& primitive : model.shapes[placement.shape].primitives) {
            const Mesh posed = deformed(primitive.mesh, deformationOf(model, placement, pose));
            for (const glm::uvec3& triangle : posed.triangles)
                all.triangles.push_back(triangle + std::uint32_t(all.positions.size()));
            for (const glm::vec3& position : posed.positions)
                all.positions.push_back(position);
        }
    }
    return all;
}

} // namespace tessera::test
