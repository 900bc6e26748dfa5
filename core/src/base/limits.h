#pragma once

#include <cstdint>
#include <string>

namespace tessera {

/// "1,234,567", whatever the locale. Counts are doubles so that absurd requests do not overflow.
std::string groupDigits(double count);

/// Three corners each, numbered in 32 bits.
inline constexpr std::uint64_t addressableTriangles = 1'400'000'000;

/// Throws LimitError if `triangles` passes `maxTriangles` or what 32-bit indices can address.
/// `subject` starts the message: "Level 12".
void requireTriangles(double triangles, std::uint64_t maxTriangles, const std::string& subject);

/// The same for work that is only partly counted.
void requireTrianglesSoFar(double triangles, std::uint64_t maxTriangles, const std::string& subject);

} // namespace tessera
