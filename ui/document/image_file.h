#pragma once

#include "frame/image.h"

#include <QImage>

#include <vector>

#include <tessera/formats.h>

namespace tessera::ui {

/// Throws as decodeImage() does.
ImageRef loadImage(const std::string& path, Diagnostics& warnings);

/// The same for a height map, whose values are taken as they are stored, with no colour profile.
ImageRef loadHeights(const std::string& path, Diagnostics& warnings);

/// Elevation if the file holds that, and otherwise as loadHeights().
ImageRef loadElevationOrHeights(const std::string& path, const ReadOptions& options, Diagnostics& warnings,
                                const JobControl& job);

/// The same as readHeightMap() has it.
ImageRef loadRelief(const std::string& path, Diagnostics& warnings);

Image toImage(QImage source);

/// A view of an opaque image's pixels, which must outlive it.
QImage wrapOpaque(Image& image);

/// The same for a picture that was drawn from a frame.
QImage wrapPicture(Image& image, bool transparent);

std::string encodePng(const QImage& image);

} // namespace tessera::ui
