#pragma once

#include "frame/frame.h"

#include <memory>

namespace tessera::ui {

inline constexpr const char* noOpenGlMessage =
    "Tessera needs OpenGL 3.3, which this system does not offer. Install or update the graphics driver; Mesa draws "
    "without a graphics card (on Debian and Ubuntu: libgl1-mesa-dri and libegl-mesa0).";

/// Whether the current context draws without a graphics card.
bool isSoftwareRenderer();

struct RenderReport {
    int drawCalls = 0;
    /// Things to tell the user, each given once.
    std::vector<std::string> notices;
};

/// Draws frames with the OpenGL context that is current, which must be so for every call and for destruction.
/// This header names no OpenGL type, because libepoxy's headers and Qt's cannot meet in one file.
class Renderer {
public:
    /// Throws Error if the context is older than OpenGL 3.3.
    Renderer();
    ~Renderer();

    [[nodiscard]] const std::string& deviceName() const;

    /// Draws into the lower left corner of a framebuffer that has a depth buffer. It does not wait for the GPU.
    RenderReport draw(const Frame& frame, unsigned framebuffer);

    /// The same, into a buffer of the renderer's own, tile by tile if it is large, and waits. `picture` may be null.
    RenderReport capture(const Frame& frame, RgbaImage* picture);

private:
    class Private;
    std::unique_ptr<Private> m_private;
};

} // namespace tessera::ui
