// Edits that lower the largest errors of a surface that is measuring, worst first.

#pragma once

#include "simplify/edited_surface.h"

namespace tessera::inline simplifying {

/// Shares are of at most this many faces, which bounds the time.
inline constexpr std::size_t mostPolished = 10'000;

/// Moves the vertices of that share of the faces, and gives them the weights that fit best.
void moveVertices(EditedSurface& surface, double share, const JobControl& job);

/// Flips edges of that share of the faces.
void flipEdges(EditedSurface& surface, double share, const JobControl& job);

/// Splits an edge of each of the worst faces, until the count is up to `budget`.
void splitEdges(EditedSurface& surface, std::uint64_t budget, const JobControl& job);

/// The error that all but that share of the faces are within.
float errorAtShare(const EditedSurface& surface, double share);

} // namespace tessera::inline simplifying
