#pragma once

#include "render/render_thread.h"

#include <QImage>
#include <QWidget>

namespace tessera::ui {

/// Where the render thread's pictures are put on show, stretched to fill it.
class Screen {
public:
    virtual ~Screen() = default;

    [[nodiscard]] virtual QWidget& widget() = 0;
    /// Returns what the next frame must wait for.
    virtual Fence present(RenderThread::Drawn drawn) = 0;
    /// What is on show, in device pixels.
    [[nodiscard]] virtual QImage picture() = 0;
};

/// The parent owns it. One for pixels uses no OpenGL, which on a software renderer would wait for the frame in hand.
Screen* makeScreen(RenderThread::Delivery delivery, QWidget* parent);

} // namespace tessera::ui
