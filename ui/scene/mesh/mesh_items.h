#pragma once

#include "frame/frame.h"
#include "scene/mesh/baked_occlusion.h"
#include "scene/mesh/error_views.h"
#include "scene/mesh/mesh_settings.h"

namespace tessera::ui {

/// Of open edges, and of non-manifold ones.
inline constexpr std::array faultColors = {rgb(0xffd23c), rgb(0xff3fa4)};

/// One model at one moment.
struct PosedPreview {
    PreviewRef preview;
    /// These four are null if they are not wanted, or not ready for this preview.
    const BakedOcclusion* bake = nullptr;
    const EdgeOverlay* faults = nullptr;
    const ErrorPaint* errors = nullptr;
    const CageOverlay* cage = nullptr;
    /// −1 for the rest pose.
    int clip = -1;
    double seconds = 0;
    /// Into the unit sphere.
    glm::dmat4 framing{1};
};

/// The surfaces, and then the lines that go over them.
std::vector<Item> makeItems(const PosedPreview& shown, const MeshSettings& settings);

} // namespace tessera::ui
