// What lib3mf 1 gets wrong about the ZIP archive round a 3MF is put right here, through libzip.

#pragma once

#include <string>

namespace tessera {

/// An archive that no longer names any thumbnail. lib3mf refuses a file whose thumbnail is missing, and slicers write
/// such files when they have no display to draw one on. One that cannot be opened is returned as it is.
std::string withoutThumbnails(const std::string& archive);

/// The same compressed bytes, in an archive that has ZIP64 records only if it needs them, and dates that exist.
/// lib3mf always writes ZIP64, in which Assimp finds no mesh.
std::string repacked(const std::string& archive);

} // namespace tessera
