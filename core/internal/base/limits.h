#pragma once

#include <cstdint>
#include <string>

namespace tessera::inline base {

inline constexpr std::size_t maxBones = 4096;
/// Of one animation.
inline constexpr std::size_t maxFrames = 100'000;

/// Three corners each, numbered in 32 bits.
inline constexpr std::uint64_t addressableTriangles = 1'400'000'000;

/// Throws LimitError if `triangles` passes `maxTriangles` or what 32-bit indices can address.
/// `subject` starts the message: "Level 12".
void requireTriangles(double triangles, std::uint64_t maxTriangles, const std::string& subject);

/// The same for work that is only partly counted.
void requireTrianglesSoFar(double triangles, std::uint64_t maxTriangles, const std::string& subject);

/// The same for a budget. Throws OptionError if the input has more triangles already.
void requireBudget(std::uint64_t input, std::uint64_t budget, std::uint64_t maxTriangles);

} // namespace tessera::inline base
