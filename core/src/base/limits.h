#pragma once

#include <cstdint>
#include <string>

namespace tessera {

/// "1,234,567", whatever the locale. Counts are doubles so that absurd requests do not overflow.
std::string groupDigits(double count);

/// Throws LimitError if `triangles` passes `maxTriangles` or what 32-bit indices can address.
/// `subject` starts the message: "Level 12".
void requireTriangles(double triangles, std::uint64_t maxTriangles, const std::string& subject);

} // namespace tessera
