#include "render/renderer.h"

#include "render/render_target.h"
#include "render/skinned_pass.h"
#include "render/sky_pass.h"
#include "render/spheres_pass.h"
#include "render/surface_pass.h"
#include "render/terrain_pass.h"

#include <tessera/error.h>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tessera::ui {
namespace {

/// Within every driver's limits, and small enough that a poster does not need gigabytes of samples.
constexpr int tileSide = 4096;

const RenderTarget& sized(std::optional<RenderTarget>& target, const glm::ivec2& size, int samples)
{
    if (!target || !target->matches(size, samples)) {
        target.reset();
        target.emplace(size, samples);
    }
    return *target;
}

/// The projection of a view onto the part of it that lies in `visible`.
glm::dmat4 projectionOnto(const View& view, const Rect& visible)
{
    const Camera& camera = view.camera;
    const double pixel = 2 * camera.nearPlane * std::tan(glm::radians(camera.fov) / 2) / view.rect.size.y;
    const glm::dvec2 low = (glm::dvec2(visible.origin - view.rect.origin) - glm::dvec2(view.rect.size) / 2.0) * pixel;
    const glm::dvec2 high = low + glm::dvec2(visible.size) * pixel;
    return glm::frustum(low.x, high.x, -high.y, -low.y, camera.nearPlane, camera.farPlane);
}

} // namespace

class Renderer::Private {
public:
    void dropOrphans()
    {
        m_textures.dropOrphans();
        m_surfaces.dropOrphans();
        m_spheres.dropOrphans();
        m_skinned.dropOrphans();
        m_terrain.dropOrphans();
    }

    /// Draws the part `tile` of a frame into the lower left corner of a framebuffer.
    void drawTile(const Frame& frame, const Rect& tile, GLuint framebuffer, RenderReport& report)
    {
        const int samples = frame.samples < 2 ? 0 : std::min(frame.samples, glInteger(GL_MAX_SAMPLES));
        if (samples == 0)
            m_multisampled.reset();
        const GLuint target = samples > 0 ? sized(m_multisampled, tile.size, samples).framebuffer() : framebuffer;
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        const glm::vec4 background = backgroundOf(frame);
        glClearColor(background.r, background.g, background.b, background.a);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
        glDisable(GL_BLEND);

        for (const View& view : frame.views) {
            const glm::ivec2 low = glm::max(view.rect.origin, tile.origin);
            const glm::ivec2 high = glm::min(view.rect.origin + view.rect.size, tile.origin + tile.size);
            if (high.x <= low.x || high.y <= low.y)
                continue;
            glViewport(low.x - tile.origin.x, tile.origin.y + tile.size.y - high.y, high.x - low.x, high.y - low.y);
            const PassContext context{m_programs, m_textures, report,
                                      frame,      view,       projectionOnto(view, {low, high - low})};
            for (const Item& item : view.items)
                std::visit([&](const auto& typed) { draw(context, typed); }, item);
        }
        glBindVertexArray(0);

        if (target != framebuffer) {
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
            glBlitFramebuffer(0, 0, tile.size.x, tile.size.y, 0, 0, tile.size.x, tile.size.y, GL_COLOR_BUFFER_BIT,
                              GL_NEAREST);
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        }
        glFinish();
        requireNoGlError("the picture");
    }

    std::string deviceName = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    std::optional<RenderTarget> captured;

private:
    void draw(const PassContext& context, const SurfaceItem& item) { m_surfaces.draw(context, item); }
    void draw(const PassContext& context, const SpheresItem& item) { m_spheres.draw(context, item); }
    void draw(const PassContext& context, const SkinnedItem& item) { m_skinned.draw(context, item); }
    void draw(const PassContext& context, const TerrainItem& item) { m_terrain.draw(context, item); }
    void draw(const PassContext& context, const SkyItem& item) { m_sky.draw(context, item); }

    ProgramCache m_programs;
    TextureCache m_textures;
    SurfacePass m_surfaces;
    SpheresPass m_spheres;
    SkinnedPass m_skinned;
    TerrainPass m_terrain;
    SkyPass m_sky;
    std::optional<RenderTarget> m_multisampled;
};

Renderer::Renderer()
{
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 33)
        throw Error(noOpenGlMessage);
    m_private = std::make_unique<Private>();
}

Renderer::~Renderer() = default;

const std::string& Renderer::deviceName() const
{
    return m_private->deviceName;
}

bool isSoftwareRenderer()
{
    const std::string_view deviceName = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    const auto named = [&](const char* name) { return deviceName.find(name) != std::string::npos; };
    return named("llvmpipe") || named("softpipe") || named("SwiftShader") || named("Software");
}

RenderReport Renderer::draw(const Frame& frame, unsigned framebuffer)
{
    RenderReport report;
    m_private->dropOrphans();
    m_private->drawTile(frame, {.size = frame.size}, framebuffer, report);
    return report;
}

RenderReport Renderer::capture(const Frame& frame, Image* picture)
{
    RenderReport report;
    m_private->dropOrphans();
    if (picture)
        *picture = {.size = frame.size, .pixels = Buffer<glm::u8vec4>(std::size_t(frame.size.x) * frame.size.y)};
    const GLuint framebuffer = sized(m_private->captured, glm::min(frame.size, tileSide), 0).framebuffer();
    for (glm::ivec2 origin(0); origin.y < frame.size.y; origin.y += tileSide) {
        for (origin.x = 0; origin.x < frame.size.x; origin.x += tileSide) {
            const Rect tile{origin, glm::min(frame.size - origin, tileSide)};
            m_private->drawTile(frame, tile, framebuffer, report);
            // OpenGL counts rows from the bottom.
            for (int row = 0; picture && row < tile.size.y; ++row) {
                glReadPixels(0, tile.size.y - 1 - row, tile.size.x, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                             &picture->pixels[std::size_t(origin.y + row) * frame.size.x + origin.x]);
            }
        }
    }
    return report;
}

} // namespace tessera::ui
