#include "scene/mesh/mesh_views.h"

#include "scene/mesh/mesh_items.h"

namespace tessera::ui {
namespace {

Rect firstRect(const MeshSettings& settings, const glm::ivec2& size)
{
    return {.size = glm::max(glm::ivec2(int(size.x * rightOfViews(settings)) / (settings.compare ? 2 : 1),
                                        size.y * bottomOfViews(settings)),
                             1)};
}

} // namespace

double bottomOfViews(const MeshSettings& settings)
{
    return settings.errorPlot && settings.captions ? 0.68 : 1;
}

double rightOfViews(const MeshSettings& settings)
{
    return settings.atlas == AtlasView::None ? 1 : settings.compare ? 0.6 : 0.5;
}

Rect atlasRect(const MeshSettings& settings, const glm::ivec2& size)
{
    const int left = std::min(int(size.x * rightOfViews(settings)), size.x - 1);
    return {{left, 0}, {size.x - left, firstRect(settings, size).size.y}};
}

OrbitTarget meshTarget(const MeshSettings& settings, const glm::ivec2& size)
{
    const double slope = narrowHalfView(settings, firstRect(settings, size).size);
    // The framing leaves out chosen morph weights, so that the view holds still while a slider moves.
    const double reach = !settings.morphs.empty() ? 20 : settings.ground ? groundRadius + 1 : 1.6;
    return {.centre = settings.pivot,
            .distance = std::sqrt(1 + 1 / (slope * slope)) / settings.zoom,
            .reach = reach + glm::length(settings.pivot)};
}

std::vector<View> layOutViews(const MeshSettings& settings, const glm::ivec2& size)
{
    View first{.rect = firstRect(settings, size),
               .camera = orbitCamera(settings, meshTarget(settings, size)),
               .lighting = settings.lighting};
    if (settings.ground)
        first.shadows = ShadowVolume{.radius = 1.2}; // the framing has only some vertices, of some poses
    if (!settings.showsInput())
        return {first};
    View second = first;
    const glm::ivec2 whole = first.rect.size;
    if (settings.compare) {
        second.rect.origin.x = whole.x;
    } else {
        const int line = int(std::lround(*settings.split * whole.x));
        first.crop = Rect{{0, 0}, {line, whole.y}};
        second.crop = Rect{{line, 0}, {whole.x - line, whole.y}};
    }
    return {first, second};
}

} // namespace tessera::ui
