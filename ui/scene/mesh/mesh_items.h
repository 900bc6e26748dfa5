#pragma once

#include "frame/frame.h"
#include "scene/mesh/atlas_view.h"
#include "scene/mesh/baked_occlusion.h"
#include "scene/mesh/error_views.h"
#include "scene/mesh/framing.h"
#include "scene/mesh/mesh_settings.h"
#include "scene/orbit_camera.h"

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
    Framing framing;
};

/// How far the ground goes from under the middle of the unit sphere.
inline constexpr double groundRadius = 2.4;

/// Gives an item the look of its primitive, as far as the settings show that.
void applyMaterial(SkinnedItem& item, const Primitive& primitive, const Preview& preview, const Settings& settings,
                   Lighting lighting);

/// The surfaces, the lines that go over them, and then the ground.
std::vector<Item> makeItems(const PosedPreview& shown, const MeshSettings& settings);

struct SurfaceHit {
    /// Along the ray.
    double distance = 0;
    std::size_t shape = 0;
    std::size_t primitive = 0;
    glm::dvec3 normal{0};
};

/// Where a ray first meets those surfaces.
std::optional<SurfaceHit> hitSurface(const PosedPreview& shown, const MeshSettings& settings, const Ray& ray);

} // namespace tessera::ui
