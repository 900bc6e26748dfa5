#pragma once

#include "formats/io/input.h"

namespace tessera::inline formats {

/// Gives a model that has been read the clips of an animation file, or of those in a folder. The file is read by
/// itself, and only its clips are taken. Throws as readModel() does, and FileError if no clip moves the model.
void addAnimationFile(Input& input, const std::filesystem::path& path);

} // namespace tessera::inline formats
