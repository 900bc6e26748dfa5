#pragma once

#include "occlusion/posed_scene.h"
#include "subdivide/adaptive/base_faces.h"

#include <deque>

namespace tessera::inline pipeline {

/// Traces the occlusion at any point of any base face, before the result exists. It does so on a proxy: the model
/// at a low level, which is near enough to the scheme's surface for a soft shadow. Any thread may call it.
class ShadowProbe {
public:
    ShadowProbe(const BaseFaces& faces, const SubdivideOptions& subdivision, OcclusionOptions options, int rays,
                const JobControl& job);
    ShadowProbe(const ShadowProbe&) = delete;
    ShadowProbe& operator=(const ShadowProbe&) = delete;

    /// How open it is: the mean over a few poses and instances. Nothing if it is buried in all, or takes no part.
    [[nodiscard]] std::optional<float> openAt(std::uint32_t face, const FacePoint& point) const;

    /// Of the box around all that takes part.
    [[nodiscard]] double diagonal() const { return 1 / m_posedScenes.front().scale; }

private:
    struct ProxyMesh {
        MeshGroup::Member place;
        /// Its mesh is in the proxy.
        FineMesh fine;
        /// On a posed scene, for some of its instances.
        std::vector<std::uint32_t> firstTriangles;
    };

    void makeProxy(const SubdivideOptions& subdivision, const JobControl& job);
    void findInstances();
    void setPosedScenes(const JobControl& job);

    const BaseFaces& m_faces;
    OcclusionOptions m_options;
    int m_rays;
    Model m_proxy;
    /// By group and member.
    std::vector<std::vector<ProxyMesh>> m_meshes;
    std::optional<BakeSet> m_bakeSet;
    std::deque<PosedScene> m_posedScenes;
};

} // namespace tessera::inline pipeline
