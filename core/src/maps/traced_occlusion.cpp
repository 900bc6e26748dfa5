#include "maps/traced_occlusion.h"

#include "base/parallel.h"
#include "occlusion/texel_accumulator.h"

namespace tessera::inline maps {

OcclusionTracer::OcclusionTracer(const Model& fine, const OcclusionOptions& options, const JobControl& job)
    : m_set(fine, options, job)
{
    if (!m_set.members.empty())
        m_scene.emplace(poseAsAsked(m_set, job));
    for (const BakeSet::Member& member : m_set.members)
        m_firstTriangles[{member.primitive, member.placement.node, member.placement.instance}] = member.firstTriangle;
}

SharedImageFile OcclusionTracer::trace(const AtlasLayout& layout, std::span<const TexelSource> sources, int size,
                                       const std::string& name, const JobControl& job) const
{
    if (!m_scene)
        return nullptr;
    TexelAccumulator accumulator(*m_scene, size);
    layout.forEachTexel(size, job, [&](const TexelSample& texel, double done) {
        const auto [mesh, own] = layout.joined.origin(texel.samplePoint.triangle);
        const Projection& projection = *sources[mesh].ofShape.projection;
        const SamplePoint found =
            projection.find({sources[mesh].ofShape.firstTriangle + own, texel.samplePoint.weights}, {}).point;
        const auto [number, triangle] = projection.fine.joined.origin(found.triangle);
        const PlacedPart& part = projection.fine.parts[number];
        const auto first =
            m_firstTriangles.find({&part.place.in(m_set.model), part.placement.node, part.placement.instance});
        if (first == m_firstTriangles.end())
            return accumulator.addOpen(texel);
        const glm::vec3 weights =
            part.isMirrored[triangle] ? glm::vec3(found.weights.x, found.weights.z, found.weights.y) : found.weights;
        // A little way in from the edge, where another surface may meet this one.
        if (m_scene->areaOf(first->second + triangle) > 0)
            accumulator.add(
                {{first->second + triangle, glm::mix(weights, glm::vec3(1.0F / 3), 0.001F)}, texel.texel, texel.area},
                done, job);
    });
    return encodeOcclusion(makeImage(glm::ivec2(size), accumulator.develop(withoutProgress(job))), name + "_occlusion",
                           float(m_set.options.strength));
}

} // namespace tessera::inline maps
