#pragma once

#include <filesystem>

namespace tessera::inline images {

/// What the tags of a TIFF file say of it.
enum class TiffKind {
    /// Also for a file that is no TIFF.
    Picture,
    /// A picture with GeoTIFF's or GDAL's tags.
    TaggedPicture,
    /// One channel of whole numbers from 0, with nothing more said of it, or with GeoTIFF's or GDAL's tags.
    Grey,
    TaggedGrey,
    /// Signed or floating-point.
    Numbers
};

/// Loads libtiff. Throws Error if that is not installed.
TiffKind kindOfTiff(const std::filesystem::path& path);

} // namespace tessera::inline images
