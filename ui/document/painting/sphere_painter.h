#pragma once

#include "frame/frame.h"

#include <QPainter>

namespace tessera::ui {

/// Null unless the view's first item is one sphere at the origin, as in the Sphere scene.
const SurfaceStyle* sphereStyleIn(const View& view);

/// Whether each face is one colour.
bool hasFlatFaces(const SurfaceStyle& style);

/// Paints such a view as shapes, as the renderer would draw it; the faces only if they are flat.
/// Throws LimitError if there are too many.
void paintSphere(QPainter& painter, const Frame& frame, const View& view);

} // namespace tessera::ui
