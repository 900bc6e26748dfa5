#pragma once

#include <tessera/diagnostic.h>

#include <QImage>

#include <string>
#include <vector>

namespace tessera::ui {

/// Decodes a PNG, JPEG, TIFF, WebP or BMP by its content, or a TGA if `name` says so, and turns it upright.
/// Throws FileError if it is none of those or is cut short, and LimitError, before decoding, if it is too large.
/// Damage that still leaves a picture adds a line to `warnings`.
QImage decodeImage(std::string_view bytes, const std::string& name, Diagnostics& warnings);

} // namespace tessera::ui
