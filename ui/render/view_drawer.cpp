#include "render/view_drawer.h"

#include "render/model/model_material.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tessera::ui {
namespace {

/// The projection of a view onto the part of it that lies in `visible`.
glm::dmat4 projectionOnto(const View& view, const Rect& visible)
{
    const Camera& camera = view.camera;
    const double pixel = 2 * camera.nearPlane * std::tan(glm::radians(camera.fov) / 2) / view.rect.size.y;
    const glm::dvec2 low = (glm::dvec2(visible.origin - view.rect.origin) - glm::dvec2(view.rect.size) / 2.0) * pixel;
    const glm::dvec2 high = low + glm::dvec2(visible.size) * pixel;
    return glm::frustum(low.x, high.x, -high.y, -low.y, camera.nearPlane, camera.farPlane);
}

/// Its size is not positive if they do not meet.
Rect overlapOf(const Rect& a, const Rect& b)
{
    const glm::ivec2 low = glm::max(a.origin, b.origin);
    return {low, glm::min(a.origin + a.size, b.origin + b.size) - low};
}

/// Null for an item that strokes no edges. The terrain draws its own.
const SurfaceStyle* strokedStyleOf(const Item& item)
{
    const auto* surface = std::get_if<SurfaceItem>(&item);
    const auto* spheres = std::get_if<SpheresItem>(&item);
    const auto* skinned = std::get_if<SkinnedItem>(&item);
    const SurfaceStyle* style = surface   ? &surface->style
                                : spheres ? &spheres->style
                                : skinned ? &skinned->style
                                          : nullptr;
    return style && style->hasStrokes() ? style : nullptr;
}

bool takesPart(const Item& item, Pass pass)
{
    if (const SurfaceStyle* stroked = strokedStyleOf(item); stroked && isForLines(pass))
        return pass == Pass::Overlay || stroked->dashesHidden;
    if (const auto* skinned = std::get_if<SkinnedItem>(&item))
        return isInPass(*skinned, pass);
    const bool isBackdrop = std::holds_alternative<SkyItem>(item) || std::holds_alternative<GroundItem>(item);
    return pass == (isBackdrop ? Pass::Backdrop : Pass::Opaque);
}

} // namespace

void ViewDrawer::dropOrphans()
{
    m_textures.dropOrphans();
    m_surfaces.dropOrphans();
    m_spheres.dropOrphans();
    m_skinned.dropOrphans();
    m_terrain.dropOrphans();
}

void ViewDrawer::drawPass(const PassContext& context)
{
    std::vector<std::pair<double, const Item*>> byDistance;
    for (const Item& item : context.view.items) {
        if (takesPart(item, context.pass))
            byDistance.emplace_back(
                context.pass == Pass::Transparent ? m_skinned.distanceOf(context, std::get<SkinnedItem>(item)) : 0,
                &item);
    }
    std::ranges::stable_sort(byDistance, std::greater(),
                             [](const auto& entry) { return std::isnan(entry.first) ? 0 : entry.first; });
    for (const auto& entry : byDistance) {
        beginPass(context.pass);
        std::visit([&](const auto& typed) { draw(context, typed); }, *entry.second);
    }
}

void ViewDrawer::castShadows(PassContext context)
{
    ShadowMap& shadows = m_shadows ? *m_shadows : m_shadows.emplace();
    shadows.begin(*context.view.shadows, context);
    drawPass(context);
    for (const Item& item : context.view.items) {
        if (const auto* ground = std::get_if<GroundItem>(&item))
            m_ground.soften(context, *ground, shadows);
    }
}

void ViewDrawer::draw(const Frame& frame, const View& view, const Rect& tile, GLuint framebuffer, RenderReport& report)
{
    const Rect visible = overlapOf(overlapOf(view.rect, view.crop.value_or(view.rect)), tile);
    if (visible.size.x <= 0 || visible.size.y <= 0)
        return;
    PassContext context{m_programs,
                        m_textures,
                        m_studio,
                        report,
                        frame,
                        view,
                        Pass::Opaque,
                        view.camera.view,
                        projectionOnto(view, visible)};
    if (view.shadows)
        castShadows(context);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const glm::ivec2 corner = visible.origin - tile.origin;
    glViewport(corner.x, tile.size.y - corner.y - visible.size.y, visible.size.x, visible.size.y);
    for (const Pass pass : {Pass::Opaque, Pass::Backdrop, Pass::Transparent, Pass::Hidden, Pass::Overlay}) {
        context.pass = pass;
        drawPass(context);
    }
}

} // namespace tessera::ui
