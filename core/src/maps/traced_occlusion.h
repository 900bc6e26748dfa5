#pragma once

#include "maps/atlas_baker.h"
#include "occlusion/posed_scene.h"

namespace tessera::inline maps {

/// A fine model's ambient occlusion, for the texels of a coarse one.
class OcclusionTracer {
public:
    /// Both are valid, and must outlive it.
    OcclusionTracer(const Model& fine, const OcclusionOptions& options, const JobControl& job);

    /// The sources are as for bakeAtlas().
    [[nodiscard]] SharedImageFile trace(const AtlasLayout& layout, std::span<const TexelSource> sources, int size,
                                        const std::string& name, const JobControl& job) const;

private:
    BakeSet m_set;
    /// None if every part is hidden or ignored.
    std::optional<PosedScene> m_scene;
    /// By the part, its node and its instance: the number of its first triangle in that.
    std::map<std::tuple<const Primitive*, int, int>, std::uint32_t> m_firstTriangles;
};

} // namespace tessera::inline maps
