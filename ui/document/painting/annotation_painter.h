#pragma once

#include "frame/annotations.h"

#include <QPainter>

namespace tessera::ui {

struct AnnotationColors {
    QColor text;
    QColor dimText;
    QColor rule;
    QColor plate;
};

inline constexpr AnnotationColors onDark{
    {0xee, 0xf1, 0xf6}, {0xa9, 0xb1, 0xc0}, {255, 255, 255, 29}, {14, 16, 22, 215}};
inline constexpr AnnotationColors onLight{{0x16, 0x1a, 0x22}, {0x4c, 0x54, 0x62}, {0, 0, 0, 36}, {255, 255, 255, 225}};

/// Paints over a picture of `size` logical pixels. Needs a QGuiApplication, for its fonts.
void paintAnnotations(QPainter& painter, const QSizeF& size, const Annotations& annotations);

/// The plate that keeps text readable on any picture.
void paintPlate(QPainter& painter, const QRectF& rect, const AnnotationColors& colors);

/// The same over a whole picture, scaled if that is large or very small.
void paintAnnotationsToScale(QPainter& painter, const QSize& pixels, const Annotations& annotations);

} // namespace tessera::ui
