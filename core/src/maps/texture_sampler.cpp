#include "maps/texture_sampler.h"

#include "base/parallel.h"
#include "base/srgb.h"
#include "model/wrapping.h"

#include <tessera/image_codec.h>

namespace tessera::inline maps {
namespace {

glm::vec4 withoutAlphaFactor(const glm::vec4& color)
{
    // Clear texels count a little, so that they still have a colour.
    return {glm::vec3(color) / (color.a + 1e-3F), color.a};
}

} // namespace

std::uint8_t encodeSrgb(float linear)
{
    constexpr int steps = 16383;
    static const auto table = [] {
        std::array<std::uint8_t, steps + 1> values{};
        for (int step = 0; step <= steps; ++step)
            values[step] = std::uint8_t(std::lround(255 * toSrgb(float(step) / steps)));
        return values;
    }();
    return table[linear > 0 ? int(std::min(linear, 1.0F) * steps + 0.499F) : 0];
}

Texture::Texture(const RgbaImage& image, Encoding encoding, bool hasAlpha, const JobControl& job)
    : m_levels{image}, m_hasAlpha(hasAlpha)
{
    for (int value = 0; value < 256; ++value)
        m_decoded[value] = encoding == Encoding::Srgb ? toLinear(float(value) / 255) : float(value) / 255;
    while (m_levels.back().size != glm::ivec2(1)) {
        const RgbaImage above = m_levels.back();
        const glm::ivec2 size = (above.size + 1) / 2;
        Buffer<glm::u8vec4> pixels(std::size_t(size.x) * size.y);
        parallelForEach(pixels.size(), job, [&](std::size_t pixel) {
            const glm::ivec2 first =
                glm::i64vec2(pixel % size.x, pixel / size.x) * glm::i64vec2(above.size) / glm::i64vec2(size);
            glm::vec4 sum(0);
            for (int k = 0; k < 4; ++k)
                sum += decode(above.at(glm::min(first + glm::ivec2(k % 2, k / 2), above.size - 1)));
            const glm::vec4 mean = withoutAlphaFactor(sum / 4.0F);
            pixels[pixel] = glm::min(mean, 1.0F) * 255.0F + 0.5F;
            for (int k = 0; k < 3 && encoding == Encoding::Srgb; ++k)
                pixels[pixel][k] = encodeSrgb(mean[k]);
        });
        m_levels.push_back(makeImage(size, std::move(pixels)));
    }
}

inline glm::vec4 Texture::decode(const glm::u8vec4& texel) const
{
    const float alpha = m_hasAlpha ? float(texel.a) / 255 : 1;
    return {glm::vec3(m_decoded[texel.r], m_decoded[texel.g], m_decoded[texel.b]) * (alpha + 1e-3F), alpha};
}

glm::vec4 Texture::at(const glm::vec2& texCoord, float area, const TextureMap& mapping) const
{
    const glm::vec2 whole = m_levels[0].size;
    // A bilinear sample takes in about two texels each way.
    float texels = area * std::abs(glm::determinant(glm::mat2(mapping.uvTransform))) * whole.x * whole.y;
    std::size_t level = 0;
    for (; texels > 6 && level + 1 < m_levels.size(); ++level)
        texels /= 4;
    const RgbaImage& image = m_levels[level];
    glm::vec2 place = glm::vec2(mapping.uvTransform * glm::vec3(texCoord, 1)) * glm::vec2(image.size) - 0.5F;
    place = std::abs(place.x) + std::abs(place.y) < 1e15F ? place : glm::vec2(0);
    glm::i64vec2 first(place);
    first -= glm::i64vec2(glm::lessThan(place, glm::vec2(first)));
    glm::vec2 within = place - glm::vec2(first);
    within = mapping.isPixelated && level == 0 ? glm::step(0.5F, within) : within;
    const bool isInside = first.x >= 0 && first.y >= 0 && first.x + 1 < image.size.x && first.y + 1 < image.size.y;
    const glm::ivec2 low = isInside ? glm::ivec2(first) : wrapTexel(first, image.size, mapping);
    const glm::ivec2 high = isInside ? low + 1 : wrapTexel(first + std::int64_t{1}, image.size, mapping);
    const auto rowAt = [&](int y) {
        return glm::mix(decode(image.at({low.x, y})), decode(image.at({high.x, y})), within.x);
    };
    return withoutAlphaFactor(glm::mix(rowAt(low.y), rowAt(high.y), within.y));
}

const Texture* Textures::find(const TextureMap& map, Encoding encoding, bool hasAlpha, const JobControl& job)
{
    if (!map.image)
        return nullptr;
    const std::tuple key(map.image, encoding, hasAlpha);
    if (!m_textures.contains(key)) {
        const EncodedImage named{"The texture '" + map.image->name + "'", map.image->bytes};
        m_textures.try_emplace(key, decodeImage(named, Decoding::Texture).image, encoding, hasAlpha,
                               withoutProgress(job));
    }
    return &m_textures.at(key);
}

} // namespace tessera::inline maps
