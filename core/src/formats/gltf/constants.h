#pragma once

#include <algorithm>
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

/// Whether an extension leaves meshes alone, so that it can pass through unread. Quantised data is read, and written as
/// floats. What these refer to by number is in the table of references.cpp.
inline bool passesThrough(std::string_view extension)
{
    constexpr std::string_view starts[] = {"KHR_materials_",
                                           "KHR_texture_",
                                           "EXT_texture_",
                                           "MSFT_texture_",
                                           "KHR_lights_",
                                           "EXT_lights_",
                                           "KHR_mesh_quantization",
                                           "EXT_mesh_gpu_instancing",
                                           "KHR_animation_pointer",
                                           "KHR_node_",
                                           "KHR_xmp"};
    return std::ranges::any_of(starts, [&](std::string_view start) { return extension.starts_with(start); });
}

/// An image that is neither PNG nor JPEG is named by an extension of the texture.
struct ImageExtension {
    std::string_view mimeType;
    const char* name;
};
inline constexpr ImageExtension imageExtensions[] = {{"image/webp", "EXT_texture_webp"},
                                                     {"image/avif", "EXT_texture_avif"},
                                                     {"image/ktx2", "KHR_texture_basisu"},
                                                     {"image/vnd-ms.dds", "MSFT_texture_dds"}};

inline constexpr std::uint32_t glbMagic = 0x46546c67;
inline constexpr std::uint32_t jsonChunk = 0x4e4f534a;
inline constexpr std::uint32_t binaryChunk = 0x004e4942;

inline constexpr const char* instancingExtension = "EXT_mesh_gpu_instancing";
inline constexpr const char* pointerExtension = "KHR_animation_pointer";

} // namespace tessera::gltf
