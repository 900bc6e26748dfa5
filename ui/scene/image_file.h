#pragma once

#include "scene/setting.h"

#include <tessera/formats.h>

namespace tessera::ui {

/// Reads a file as a setting with that use needs it. Throws as decodeImage() and readElevation() do.
ImageRef loadImage(const std::string& path, ImageUse use, Diagnostics& warnings, const ReadOptions& options = {},
                   const JobControl& job = {});

/// Whether it is no file, but "text:" and words to draw as a relief.
bool isText(const std::string& path);
/// Whether a setting takes it as such text or as the name of a built-in image, and not as a file.
bool isBuiltIn(const Setting& setting, const std::string& path);
/// Those that loadImage() takes for a PlanetPalette.
const std::vector<std::string>& paletteNames();
/// Throws as drawText() does.
ImageRef textImage(const std::string& words);
/// An item of a setting of Images, which may be such text.
ImageRef loadListed(const std::string& path, ImageUse use, Diagnostics& warnings);

/// A planet's height map as the numbers that it stores, whatever the file says of their scale or place.
ImageRef loadHeights(const std::string& path, Diagnostics& warnings);

/// As LoadedImage::colors has them.
RgbaImage premultiplied(const RgbaImage& image);

} // namespace tessera::ui
