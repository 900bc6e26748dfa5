#pragma once

#include <optional>
#include <string>

namespace tessera {

struct ImageType {
    const char* extension;
    /// Null for those that glTF does not take.
    const char* mimeType;
};

/// By the bytes alone. Nothing unless they decode as an image; formats that need a glTF extension (WebP, KTX2, DDS)
/// are known by their signatures.
std::optional<ImageType> identifyImage(std::string_view bytes);

/// Trusts that the bytes are an image. TGA has no signature, so it is the last guess.
ImageType imageTypeBySignature(std::string_view bytes);

/// The same picture as a PNG; empty if it cannot be decoded.
std::string convertToPng(std::string_view bytes);

} // namespace tessera
