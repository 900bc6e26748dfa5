#pragma once

#include <tessera/formats.h>

namespace tessera::inline formats {

/// readModel() for a file whose bytes are at hand.
ReadResult readModelBytes(const std::filesystem::path& path, Buffer<char> bytes, const ReadOptions& options,
                          const JobControl& job);

} // namespace tessera::inline formats
