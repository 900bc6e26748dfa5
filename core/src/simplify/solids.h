#pragma once

#include "simplify/input_surface.h"

namespace tessera::inline simplifying {

/// For each vertex: whether its connected piece is closed, and passes through no closed piece, itself included.
Buffer<std::uint8_t> findSolids(const InputSurface& input, const JobControl& job);

} // namespace tessera::inline simplifying
