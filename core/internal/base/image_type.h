#pragma once

#include <string_view>

namespace tessera::inline base {

struct ImageType {
    const char* extension;
    /// Null for those that glTF does not take.
    const char* mimeType;
};

/// Trusts that the bytes are an image. TGA has no signature, so it is the last guess.
ImageType imageTypeBySignature(std::string_view bytes);

} // namespace tessera::inline base
