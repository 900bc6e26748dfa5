#include "pipeline/shadow_probe.h"

#include "base/parallel.h"
#include "model/animation.h"
#include "occlusion/sample_points.h"
#include "subdivide/subdivider.h"

#include <algorithm>

namespace tessera::inline pipeline {
namespace {

/// The triangle of a face that a point is in, and where.
SamplePoint sampleOn(const FineMesh& fine, std::uint32_t face, const FacePoint& point)
{
    const auto depthOf = [](const glm::vec3& weights) { return std::min({weights.x, weights.y, weights.z}); };
    SamplePoint samplePoint{fine.faceStarts[face], glm::vec3(-1)};
    for (std::uint32_t triangle = fine.faceStarts[face]; triangle < fine.faceStarts[face + 1]; ++triangle) {
        if (const glm::vec3 weights = weightsWithin(fine.corners[triangle], point);
            depthOf(weights) > depthOf(samplePoint.weights))
            samplePoint = {triangle, weights};
    }
    // A little way in from the edge, where another surface may meet this one.
    samplePoint.weights = glm::mix(glm::max(samplePoint.weights, 0.0F), glm::vec3(1.0F / 3), 0.001F);
    return samplePoint;
}

} // namespace

ShadowProbe::ShadowProbe(const BaseFaces& faces, const SubdivideOptions& subdivision, OcclusionOptions options,
                         int rays, const JobControl& job)
    : m_faces(faces), m_options(std::move(options)), m_rays(rays), m_proxy(faces.model)
{
    makeProxy(subdivision, job);
    m_bakeSet.emplace(m_proxy, m_options, job);
    findInstances();
    setPosedScenes(job);
}

void ShadowProbe::makeProxy(const SubdivideOptions& subdivision, const JobControl& job)
{
    const Scheme scheme = subdivision.scheme;
    const int level = scheme == Scheme::Linear || m_faces.size() > 100'000 ? 0 : m_faces.size() > 10'000 ? 1 : 2;
    for (std::size_t index = 0; index < m_faces.groups.size(); ++index) {
        const MeshGroup& group = m_faces.groups[index];
        const bool bends = scheme == Scheme::Curved;
        std::vector<FineMesh> split = splitGroup(
            group, {.scheme = bends ? scheme : Scheme::Linear, .level = level, .strength = subdivision.strength},
            Corners::Keep, job);
        if (isSmoothing(scheme))
            m_faces.surfaces[index]->shape(split, {}, job);
        std::vector<ProxyMesh>& meshes = m_meshes.emplace_back();
        for (FineMesh& fine : split) {
            const MeshGroup::Member place = group.members[meshes.size()];
            std::swap(m_proxy.shapes[place.shape].primitives[place.primitive].mesh, fine.mesh);
            meshes.push_back({place, {{}, std::move(fine.faceStarts), std::move(fine.corners)}});
        }
    }
}

void ShadowProbe::findInstances()
{
    constexpr std::size_t mostInstances = 8;
    std::vector<std::vector<std::uint32_t>> ofPrimitives(m_bakeSet->firstOfShape.back());
    for (const BakeSet::Member& member : m_bakeSet->members)
        ofPrimitives[member.number].push_back(member.firstTriangle);
    for (std::vector<ProxyMesh>& meshes : m_meshes) {
        for (ProxyMesh& mesh : meshes) {
            const std::vector<std::uint32_t>& all =
                ofPrimitives[m_bakeSet->firstOfShape[mesh.place.shape] + mesh.place.primitive];
            for (std::size_t index = 0; index < all.size(); index += chunkCount(all.size(), mostInstances))
                mesh.firstTriangles.push_back(all[index]);
        }
    }
}

/// A bake in motion wants its triangles where the shadows usually are.
void ShadowProbe::setPosedScenes(const JobControl& job)
{
    if (!m_options.motionTargets || m_proxy.clips.empty()) {
        m_posedScenes.push_back(poseAsAsked(*m_bakeSet, job));
        return;
    }
    constexpr std::size_t poses = 4;
    for (std::size_t pose = 0; pose < poses; ++pose) {
        const std::size_t number = pose * m_proxy.clips.size() / poses;
        const Clip& clip = m_proxy.clips[number];
        m_posedScenes.emplace_back(*m_bakeSet, samplePose(m_proxy, &clip, duration(clip) * double(pose) / poses),
                                   m_bakeSet->groundIn(int(number), job), job);
    }
}

std::optional<float> ShadowProbe::openAt(std::uint32_t face, const FacePoint& point) const
{
    const auto& [group, inGroup] = m_faces[face];
    const ProxyMesh& mesh = m_meshes[group][inGroup.member];
    const SamplePoint own = sampleOn(mesh.fine, inGroup.index, point);
    float sum = 0;
    int seen = 0;
    for (const PosedScene& posedScene : m_posedScenes) {
        for (const std::uint32_t first : mesh.firstTriangles) {
            const SamplePoint samplePoint{first + own.triangle, own.weights};
            if (posedScene.planes[samplePoint.triangle] == glm::vec3(0))
                continue;
            // Every point has the same rays, so most of their noise cancels between neighbours.
            Exposure exposure;
            expose(posedScene, {&samplePoint, 1}, m_rays, 0, {&exposure, 1});
            sum += exposure.isBuried ? 0 : exposure.open;
            seen += exposure.isBuried ? 0 : 1;
        }
    }
    return seen > 0 ? std::optional(sum / float(seen)) : std::nullopt;
}

} // namespace tessera::inline pipeline
