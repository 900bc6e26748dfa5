#pragma once

#include <tessera/formats.h>

#include <filesystem>

// Link with Tessera::formats.

namespace tessera::inline base {

/// Whether a file is a PNG or a TIFF that can be read as an image, whatever it says of scale or place.
bool isUnsignedImage(const std::filesystem::path& path);

/// Throws FileError if an image says that it shows anything but the whole globe from 180° west.
void requireWorldMap(const std::filesystem::path& path, const ReadOptions& options, const JobControl& job);

} // namespace tessera::inline base
