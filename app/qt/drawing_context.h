#pragma once

#include "report.h"

#include <memory>

namespace tessera::app {

/// Makes an OpenGL 3.3 context current for as long as the result lives, and opens no window. It is EGL's, which needs
/// no display, or else the window system's, as on Windows and macOS. Throws Error if there is neither.
std::shared_ptr<void> makeDrawingContext(const Report& report);

} // namespace tessera::app
