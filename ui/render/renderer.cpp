#include "render/renderer.h"

#include "render/gl/render_target.h"
#include "render/view_drawer.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::ui {
namespace {

/// Within every driver's limits, and small enough that a poster does not need gigabytes of samples.
constexpr int tileSide = 4096;

/// From the bound framebuffer, in one transfer.
void readTile(const Rect& tile, int width, Buffer<glm::u8vec4>& pixels)
{
    const auto rowAt = [&](int row) { return &pixels[std::size_t(tile.origin.y + row) * width + tile.origin.x]; };
    glPixelStorei(GL_PACK_ROW_LENGTH, width);
    glReadPixels(0, 0, tile.size.x, tile.size.y, GL_RGBA, GL_UNSIGNED_BYTE, rowAt(0));
    // OpenGL counts rows from the bottom.
    for (int row = 0; row < tile.size.y / 2; ++row)
        std::swap_ranges(rowAt(row), rowAt(row) + tile.size.x, rowAt(tile.size.y - 1 - row));
}

} // namespace

class Renderer::Private {
public:
    /// Draws the part `tile` of a frame into the lower left corner of a framebuffer, and leaves that bound.
    void drawTile(const Frame& frame, const Rect& tile, GLuint framebuffer, RenderReport& report)
    {
        const int samples = frame.samples < 2 ? 0 : std::min(frame.samples, glInteger(GL_MAX_SAMPLES));
        const GLuint target =
            samples > 0 ? RenderTarget::atLeast(m_multisampled, tile.size, samples).framebuffer() : framebuffer;
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        const glm::vec4 background = backgroundOf(frame);
        beginPass(Pass::Opaque);
        glClearColor(background.r, background.g, background.b, background.a);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (const View& view : frame.views)
            views.draw(frame, view, tile, target, report);
        glBindVertexArray(0);

        if (target != framebuffer) {
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
            glBlitFramebuffer(0, 0, tile.size.x, tile.size.y, 0, 0, tile.size.x, tile.size.y, GL_COLOR_BUFFER_BIT,
                              GL_NEAREST);
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        }
        requireNoGlError("the picture");
    }

    std::string deviceName = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    ViewDrawer views;
    std::optional<RenderTarget> captured;

private:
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
    m_private->views.dropOrphans();
    m_private->drawTile(frame, {.size = frame.size}, framebuffer, report);
    return report;
}

RenderReport Renderer::capture(const Frame& frame, RgbaImage* picture)
{
    RenderReport report;
    m_private->views.dropOrphans();
    // Without a picture, one pixel is read, which waits for the frame as a clock around this expects.
    const glm::ivec2 size = picture ? frame.size : glm::ivec2(1);
    Buffer<glm::u8vec4> pixels(std::size_t(size.x) * size.y);
    const GLuint framebuffer =
        RenderTarget::atLeast(m_private->captured, glm::min(frame.size, tileSide), 0).framebuffer();
    for (glm::ivec2 origin(0); origin.y < frame.size.y; origin.y += tileSide) {
        for (origin.x = 0; origin.x < frame.size.x; origin.x += tileSide) {
            const Rect tile{origin, glm::min(frame.size - origin, tileSide)};
            m_private->drawTile(frame, tile, framebuffer, report);
            readTile(picture ? tile : Rect(), size.x, pixels);
        }
    }
    if (picture)
        *picture = makeImage(size, std::move(pixels));
    return report;
}

} // namespace tessera::ui
