#pragma once

#include "frame/annotations.h"

#include <QPainter>

namespace tessera::ui {

void paintPlot(QPainter& painter, const QRectF& area, const Plot& plot);

} // namespace tessera::ui
