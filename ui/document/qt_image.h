#pragma once

#include "frame/loaded_image.h"

#include <QImage>

namespace tessera::ui {

/// Shares the pixels of a picture that was drawn from a frame, until it is painted on.
QImage toQImage(const RgbaImage& picture, bool transparent = false);

ImageRef asTexture(const QImage& image);

std::string encodePng(const QImage& image);

} // namespace tessera::ui
