#pragma once

#include "frame/annotations.h"

#include <QPainter>

namespace tessera::ui {

inline constexpr QColor annotationText(0xee, 0xf1, 0xf6);

/// Paints over a picture of `size` logical pixels. Needs a QGuiApplication, for its fonts.
void paintAnnotations(QPainter& painter, const QSizeF& size, const Annotations& annotations);

/// The dark plate that keeps text readable on any picture.
void paintPlate(QPainter& painter, const QRectF& rect);

/// The same over a whole picture, scaled if that is large or very small.
void paintAnnotations(QImage& picture, const Annotations& annotations);

} // namespace tessera::ui
