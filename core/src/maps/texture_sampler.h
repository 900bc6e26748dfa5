#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

#include <map>

namespace tessera::inline maps {

enum class Encoding { Srgb, Linear };

/// The nearest 8-bit value.
std::uint8_t encodeSrgb(float linear);

/// An image with its mipmaps, which is filtered in linear light. Any thread may ask.
class Texture {
public:
    /// With `hasAlpha`, what is clear gives no colour.
    Texture(const RgbaImage& image, Encoding encoding, bool hasAlpha, const JobControl& job);

    /// `area` is that of the sample in the unit square, before the mapping's transform.
    [[nodiscard]] glm::vec4 at(const glm::vec2& texCoord, float area, const TextureMap& mapping) const;

private:
    /// With the colour multiplied by alpha.
    [[nodiscard]] glm::vec4 decode(const glm::u8vec4& texel) const;

    std::vector<RgbaImage> m_levels;
    std::array<float, 256> m_decoded{};
    bool m_hasAlpha;
};

/// Decodes each image once for each way in which it is used.
class Textures {
public:
    /// Null if the map has no image. Throws FileError if that cannot be decoded.
    const Texture* find(const TextureMap& map, Encoding encoding, bool hasAlpha, const JobControl& job);

private:
    std::map<std::tuple<SharedImageFile, Encoding, bool>, Texture> m_textures;
};

} // namespace tessera::inline maps
