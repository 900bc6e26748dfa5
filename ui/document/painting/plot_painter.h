#pragma once

#include "document/painting/annotation_painter.h"

namespace tessera::ui {

void paintPlot(QPainter& painter, const QRectF& area, const Plot& plot, const AnnotationColors& colors);

} // namespace tessera::ui
