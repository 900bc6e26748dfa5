#include "occlusion/posed_scene.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/grouping.h"
#include "mesh/normals.h"
#include "model/animation.h"
#include "model/bounds.h"
#include "model/deformation.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::inline occlusion {
namespace {

/// A ray that has passed this many see-through surfaces is taken to pass the rest.
constexpr int mostLayers = 64;

glm::vec3 planeOf(const PosedScene& posedScene, const glm::uvec3& triangle, bool isMirrored, float noise)
{
    const glm::dvec3 area = areaNormal(posedScene.positions, triangle);
    const auto& at = posedScene.positions;
    const float size = glm::distance(at[triangle.x], at[triangle.y]) + glm::distance(at[triangle.x], at[triangle.z]);
    if (glm::length(area) <= size * noise)
        return glm::vec3(0);
    const glm::vec3 plane = glm::normalize(area) * (isMirrored ? -1.0 : 1.0);
    const glm::vec3 shading =
        posedScene.normals[triangle.x] + posedScene.normals[triangle.y] + posedScene.normals[triangle.z];
    return glm::dot(plane, shading) < 0 ? -plane : plane;
}

} // namespace

PosedScene::PosedScene(const BakeSet& meshes, const Pose& pose, std::optional<double> ground, const JobControl& job)
    : bakeSet(meshes)
{
    const std::vector<bool> isMirrored = gatherMeshes(pose, withoutProgress(job));
    const float noise = normalise(ground);
    lift = std::max(2e-5F, 4 * noise);
    reach = float(std::min(bakeSet.options.distance.value_or(HUGE_VAL) * scale, double(FLT_MAX)));
    planes.resize(triangles.size());
    parallelForEach(triangles.size(), withoutProgress(job), [&](std::size_t triangle) {
        planes[triangle] = planeOf(*this, triangles[triangle], isMirrored[triangle], noise);
    });
    findTwoSided();
    std::vector<std::array<std::vector<const BakeSet::Member*>, 2>> ofScopes(bakeSet.scopeCount);
    for (const BakeSet::Member& member : bakeSet.members) {
        if (!member.primitive->mesh.triangles.empty())
            ofScopes[member.scope][bakeSet.opacities.isOpaque(*member.primitive) ? 0 : 1].push_back(&member);
    }
    for (const auto& [opaque, seeThrough] : ofScopes)
        m_casters.push_back(
            {makeLayer(opaque, job), seeThrough.empty() ? std::nullopt : std::optional(makeLayer(seeThrough, job))});
}

/// Returns whether the pose mirrors each triangle.
std::vector<bool> PosedScene::gatherMeshes(const Pose& pose, const JobControl& job)
{
    std::vector<bool> isMirrored;
    for (const BakeSet::Member& member : bakeSet.members) {
        checkpoint(job, 0);
        const Mesh& unposed = member.primitive->mesh;
        const Mesh mesh = deformed(unposed, deformationOf(bakeSet.model, member.placement, pose));
        const auto ownNormals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
            triangles.push_back(unposed.triangles[index] + member.firstVertex);
            isMirrored.push_back(mesh.triangles[index] != unposed.triangles[index]);
        }
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            positions.push_back(mesh.positions[vertex]);
            normals.push_back(ownNormals.empty() ? glm::vec3(0) : ownNormals[vertex]);
        }
    }
    return isMirrored;
}

/// Returns how far positions may be off through rounding.
float PosedScene::normalise(std::optional<double> ground)
{
    Box box;
    for (const glm::dvec3 position : positions) {
        if (!std::isfinite(position.x + position.y + position.z))
            throw LimitError("The posed model passes the range of 32-bit numbers. Scale it down.");
        box.add(position);
    }
    if (box.longestSide() == 0)
        return 0;
    scale = 1 / glm::length(box.size());
    const glm::dvec3 middle = (box.low + box.high) / 2.0;
    for (glm::vec3& position : positions)
        position = (glm::dvec3(position) - middle) * scale;
    if (bakeSet.options.ground)
        m_ground = float((std::min(ground.value_or(HUGE_VAL), box.low.y) - middle.y) * scale);
    return float(glm::length(glm::max(-box.low, box.high)) * scale) * FLT_EPSILON;
}

/// Two faces that lie back to back, as a leaf's do, enclose nothing.
void PosedScene::findTwoSided()
{
    const auto hashCorners = [&](std::size_t triangle) {
        const glm::uvec3 corners = triangles[triangle];
        return hashOf(positions[corners.x]) + hashOf(positions[corners.y]) + hashOf(positions[corners.z]);
    };
    const Groups alike = groupEqual(triangles.size(), hashCorners,
                                    [&](std::size_t a, std::size_t b) { return hashCorners(a) == hashCorners(b); });
    m_isTwoSided.resize(triangles.size());
    for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
        const std::uint32_t first = alike.first[alike.groupOf[triangle]];
        if (glm::dot(planes[triangle], planes[first]) < 0)
            m_isTwoSided[triangle] = m_isTwoSided[first] = true;
    }
}

PosedScene::Layer PosedScene::makeLayer(std::span<const BakeSet::Member* const> members, const JobControl& job) const
{
    Buffer<std::uint32_t> numbers;
    Buffer<glm::uvec3> chosen;
    Buffer<glm::vec3> vertices;
    for (const BakeSet::Member* member : members) {
        const Mesh& mesh = member->primitive->mesh;
        for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index) {
            numbers.push_back(member->firstTriangle + index);
            chosen.push_back(mesh.triangles[index] + std::uint32_t(vertices.size()));
        }
        std::copy_n(&positions[member->firstVertex], mesh.positions.size(), std::back_inserter(vertices));
    }
    return {RayScene(bakeSet.device, vertices, chosen, job), std::move(numbers)};
}

float PosedScene::areaOf(std::uint32_t triangle) const
{
    return planes[triangle] == glm::vec3(0) ? 0 : float(glm::length(areaNormal(positions, triangles[triangle])) / 2);
}

float PosedScene::distanceToGround(const glm::vec3& origin, const glm::vec3& direction) const
{
    return m_ground && direction.y < 0 ? std::max(0.0F, (*m_ground - origin.y) / direction.y) : HUGE_VALF;
}

float PosedScene::opacityAt(std::uint32_t triangle, const glm::vec3& weights) const
{
    const BakeSet::Member& member = bakeSet.memberOf(triangle);
    return bakeSet.opacities.at(*member.primitive, triangles[triangle] - member.firstVertex, weights);
}

float PosedScene::passThrough(const Layer& layer, const glm::vec3& origin, const glm::vec3& direction) const
{
    float light = 1;
    float from = 0;
    for (int passed = 0; passed < mostLayers && light > 0; ++passed) {
        const auto hit = layer.scene.firstHit(origin, direction, from, reach);
        if (!hit)
            break;
        light *= 1 - opacityAt(layer.triangles[hit->triangle], hit->weights);
        from = hit->distance + lift;
    }
    return light;
}

void PosedScene::transmit(std::uint32_t scope, RayScene::Packet& packet,
                          std::span<float, RayScene::packetSize> light) const
{
    const auto& [opaque, seeThrough] = m_casters[scope];
    const auto inLane = [](const auto& axes, int lane) {
        return glm::vec3(axes[0][lane], axes[1][lane], axes[2][lane]);
    };
    for (int lane = 0; m_ground && lane < RayScene::packetSize; ++lane) {
        if (distanceToGround(inLane(packet.origins, lane), inLane(packet.directions, lane)) < reach)
            packet.active &= ~(1U << lane);
    }
    const unsigned escaping = opaque.scene.escaping(packet, reach);
    for (int lane = 0; lane < RayScene::packetSize; ++lane) {
        light[lane] = float(escaping >> lane & 1);
        if (seeThrough && light[lane] > 0)
            light[lane] = passThrough(*seeThrough, inLane(packet.origins, lane), inLane(packet.directions, lane));
    }
}

PosedScene::Obstacle PosedScene::obstacleAt(std::uint32_t triangle, float distance, const glm::vec3& direction) const
{
    return {distance, !m_isTwoSided[triangle] && glm::dot(planes[triangle], direction) > 0};
}

std::optional<PosedScene::Obstacle> PosedScene::firstObstacle(std::uint32_t scope, const glm::vec3& origin,
                                                              const glm::vec3& direction, float within) const
{
    const auto& [opaque, seeThrough] = m_casters[scope];
    std::optional<Obstacle> first;
    if (const float distance = distanceToGround(origin, direction); distance < within)
        first = {within = distance, false};
    if (const auto hit = opaque.scene.firstHit(origin, direction, 0, within))
        first = obstacleAt(opaque.triangles[hit->triangle], within = hit->distance, direction);
    float from = 0;
    for (int layer = 0; seeThrough && layer < mostLayers && from < within; ++layer) {
        const auto hit = seeThrough->scene.firstHit(origin, direction, from, within);
        if (!hit)
            break;
        const std::uint32_t triangle = seeThrough->triangles[hit->triangle];
        if (opacityAt(triangle, hit->weights) >= 0.95F)
            return obstacleAt(triangle, hit->distance, direction);
        from = hit->distance + lift;
    }
    return first;
}

PosedScene poseAsAsked(const BakeSet& bakeSet, const JobControl& job)
{
    const int clip = bakeSet.options.clip;
    return {bakeSet,
            clip < 0 ? bindPose(bakeSet.model)
                     : samplePose(bakeSet.model, &bakeSet.model.clips[clip], bakeSet.options.seconds),
            bakeSet.groundIn(clip, job), job};
}

} // namespace tessera::inline occlusion
