#pragma once

#include <cstdint>
#include <string_view>

namespace tessera::gltf {

enum ComponentType { Int8 = 5120, UInt8 = 5121, Int16 = 5122, UInt16 = 5123, UInt32 = 5125, Float = 5126 };
enum ViewTarget { NoTarget = 0, VertexData = 34962, IndexData = 34963 };
enum Mode { Triangles = 4, TriangleStrip = 5, TriangleFan = 6 };

/// In the order of Wrap, Channel::Property and Channel::Interpolation.
inline constexpr int wrapModes[] = {10497, 33071, 33648};
inline constexpr std::string_view channelPaths[] = {"translation", "rotation", "scale", "weights"};
inline constexpr std::string_view interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};

inline constexpr std::uint32_t glbMagic = 0x46546c67;
inline constexpr std::uint32_t jsonChunk = 0x4e4f534a;
inline constexpr std::uint32_t binaryChunk = 0x004e4942;

} // namespace tessera::gltf
