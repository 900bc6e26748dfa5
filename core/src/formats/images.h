#pragma once

#include "base/image_type.h"

#include <optional>
#include <string>

namespace tessera {

/// By the bytes alone. Nothing unless they decode as an image; formats that need a glTF extension (WebP, KTX2, DDS)
/// are known by their signatures.
std::optional<ImageType> identifyImage(std::string_view bytes);

/// The same picture as a PNG; empty if it cannot be decoded.
std::string convertToPng(std::string_view bytes);

} // namespace tessera
