#include "scene/mesh/mesh_views.h"

#include "scene/mesh/mesh_items.h"

namespace tessera::ui {
namespace {

Rect firstRect(const MeshSettings& settings, const glm::ivec2& size)
{
    if (settings.showsChain())
        return {.size = size};
    return {.size = glm::max(
                glm::ivec2(int(size.x * rightOfViews(settings)) / (settings.compare && settings.showsInput() ? 2 : 1),
                           size.y * bottomOfViews(settings)),
                1)};
}

View viewOf(const MeshSettings& settings, const glm::ivec2& size)
{
    View view{.rect = firstRect(settings, size),
              .camera = orbitCamera(settings, meshTarget(settings, size)),
              .lighting = settings.lighting};
    if (settings.ground)
        view.shadows = ShadowVolume{.radius = 1.2}; // the framing has only some vertices, of some poses
    return view;
}

} // namespace

double bottomOfViews(const MeshSettings& settings)
{
    return settings.errorPlot && settings.captions && !settings.showsSelection() ? 0.68 : 1;
}

double rightOfViews(const MeshSettings& settings)
{
    return settings.atlas == AtlasView::None || settings.showsSelection() ? 1 : settings.compare ? 0.6 : 0.5;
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
    View first = viewOf(settings, size);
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

int roomForCaption(const MeshSettings& settings, const glm::ivec2& size)
{
    return settings.captions && settings.lodView == LodView::Row ? size.y / 12 : 0;
}

std::vector<View> layOutLevels(const MeshSettings& settings, const glm::ivec2& size, std::size_t count)
{
    // As many rows as leave the model largest. Most models are taller than wide, so a tie goes to fewer.
    const auto cellFor = [&](int rows) { return glm::max(size / glm::ivec2((int(count) + rows - 1) / rows, rows), 1); };
    const auto sideFor = [&](int rows) { return std::min(1.3 * cellFor(rows).x, 1.0 * cellFor(rows).y); };
    int rows = 1;
    while (sideFor(rows + 1) > sideFor(rows))
        ++rows;
    const int columns = (int(count) + rows - 1) / rows;
    const glm::ivec2 cell = cellFor(rows);
    std::vector<View> views(count, viewOf(settings, {cell.x, std::max(1, cell.y - roomForCaption(settings, size))}));
    for (int index = 0; index < int(count); ++index)
        views[std::size_t(index)].rect.origin = glm::ivec2(index % columns, index / columns) * cell;
    return views;
}

} // namespace tessera::ui
