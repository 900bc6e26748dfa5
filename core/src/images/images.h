#pragma once

#include "base/image_type.h"

#include <tessera/image_codec.h>
#include <tessera/job.h>

#include <optional>

namespace tessera::inline images {

/// By the bytes alone. Nothing unless they decode as an image; formats that only glTF's extensions take (AVIF, KTX2,
/// DDS) are known by their signatures.
std::optional<ImageType> identifyImage(std::string_view bytes);

/// For bytes that identifyImage() does not take: "is damaged, or is no image".
std::string whyNoImage(std::string_view bytes);

/// It has no pixels if the bytes cannot be decoded.
RgbaImage decodeTexture(std::string_view bytes);

/// The same picture as a PNG; empty if it cannot be decoded.
std::string convertToPng(std::string_view bytes);

/// With its colours at full resolution, so that it also suits a normal map.
std::string encodeJpeg(const Image<glm::u8vec3>& image);

bool hasTransparency(const RgbaImage& image);

enum class Content { Colors, Normals };

/// Of a picture that repeats. Colours are filtered in linear light.
RgbaImage resized(const RgbaImage& image, const glm::ivec2& size, Content content = Content::Colors);

/// A PNG of one picture with another as its opacity: that one's alpha if it has any, and otherwise its brightness.
/// With no `color` it is white. Empty if either cannot be decoded.
std::string withOpacityMap(std::string_view color, std::string_view opacity);

/// A PNG of one picture times the red of another, in linear light, as large as the larger.
/// With no `color` it is white. Empty if either cannot be decoded.
std::string withOcclusion(std::string_view color, std::string_view occlusion, const JobControl& job);

/// The size of an image that is made of two. Nothing if either has no pixels, or it would be too large.
std::optional<glm::ivec2> sizeForBoth(const RgbaImage& a, const RgbaImage& b);

/// Whether much of what shows of it is partly clear, as glass or smoke is and a cut-out leaf is not.
bool hasSoftAlpha(std::string_view bytes);

/// A PNG of a grey picture's slopes as a normal map. Empty if it has colour, and so is taken to be one already, or
/// cannot be decoded.
std::string normalsOfHeights(std::string_view bytes);

/// A PNG with the first channel of one picture in green and of another in blue. Either may be empty, for white.
/// Empty if one cannot be decoded.
std::string packGreenAndBlue(std::string_view green, std::string_view blue, bool invertsGreen);

/// A grey PNG of one channel of a picture, times a factor; empty if it cannot be decoded.
std::string channelOf(std::string_view bytes, int channel, float factor);

} // namespace tessera::inline images
