#pragma once

#include "document/scene_recorder.h"

namespace tessera::ui {

/// An SVG file. A sphere's edges and flat faces, and all words and plots, are shapes. What else there is goes beneath
/// them as a picture, with a warning. Needs a QGuiApplication. Throws LimitError if there are too many shapes.
std::string encodeFigure(const Frame& frame, const Capture& capture, Diagnostics& warnings);

} // namespace tessera::ui
