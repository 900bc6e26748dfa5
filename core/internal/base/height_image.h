#pragma once

#include <tessera/displace.h>
#include <tessera/formats.h>

#include <filesystem>

// Link with Tessera::formats.

namespace tessera {

/// readHeightMap() for a file that is in memory. `name` starts any message.
HeightMap decodeHeightMap(std::string_view bytes, const std::string& name);

/// Whether a file is a PNG or a TIFF that can be read as an image, whatever it says of scale or place.
bool isUnsignedImage(const std::filesystem::path& path);

/// Throws FileError if an image says that it shows anything but the whole globe from 180° west.
void requireWorldMap(const std::filesystem::path& path, const ReadOptions& options, const JobControl& job);

/// Keeps libtiff from printing for those of its users that give it no handlers of their own, as Qt's plug-in does not.
void silenceLibtiff();

} // namespace tessera
