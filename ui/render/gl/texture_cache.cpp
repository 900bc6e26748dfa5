#include "render/gl/texture_cache.h"

#include "frame/color.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

RgbaImage halved(const RgbaImage& image, bool isLinear)
{
    std::array<float, 256> linear{};
    for (std::size_t value = 0; value < linear.size(); ++value)
        linear[value] = isLinear ? float(value) / 255 : toLinear(float(value) / 255);
    return generateImage<glm::u8vec4>((image.size + 1) / 2, [&](const glm::ivec2& texel) {
        glm::vec4 mean(0);
        for (int corner = 0; corner < 4; ++corner) {
            const glm::u8vec4 pixel =
                image.at(glm::min(2 * texel + glm::ivec2(corner % 2, corner / 2), image.size - 1));
            mean += glm::vec4(linear[pixel.r], linear[pixel.g], linear[pixel.b], float(pixel.a) / 255) / 4.0F;
        }
        return glm::round((isLinear ? mean : glm::vec4(toSrgb(mean.r), toSrgb(mean.g), toSrgb(mean.b), mean.a)) *
                          255.0F);
    });
}

bool fits(const RgbaImage& image)
{
    // The proxy also knows limits on the total size.
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, image.size.x, image.size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 nullptr);
    GLint width = 0;
    glGetTexLevelParameteriv(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    return width > 0;
}

GlTexture makeTexture(const LoadedImage& original, std::vector<std::string>& notices)
{
    RgbaImage image = original.colors;
    while (!fits(image) && image.all().size() > 1)
        image = halved(image, original.isLinear);
    if (image != original.colors) {
        notices.push_back(fmt::format("{}: {}×{} is more than the graphics card takes, so it is shown at {}×{}.",
                                      original.path, original.size.x, original.size.y, image.size.x, image.size.y));
    }

    GlTexture texture;
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexImage2D(GL_TEXTURE_2D, 0, original.isLinear ? GL_RGBA8 : GL_SRGB8_ALPHA8, image.size.x, image.size.y, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.get());
    glGenerateMipmap(GL_TEXTURE_2D);
    requireNoGlError("the texture");
    return texture;
}

} // namespace

const GlSampler& TextureCache::samplerFor(const TextureMap& mapping)
{
    constexpr GLint wrapModes[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    const auto [entry, isNew] = m_samplers.try_emplace({mapping.wrapU, mapping.wrapV, mapping.isPixelated});
    if (const GLuint sampler = entry->second.name(); isNew) {
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrapModes[int(mapping.wrapU)]);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrapModes[int(mapping.wrapV)]);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, mapping.isPixelated ? GL_NEAREST : GL_LINEAR);
    }
    return entry->second;
}

void TextureCache::bind(int unit, const ImageRef& image, const TextureMap& mapping, std::vector<std::string>& notices)
{
    glActiveTexture(GLenum(GL_TEXTURE0 + unit));
    bindTexture(unit, m_textures.get(image, [&] { return makeTexture(*image, notices); }));
    glBindSampler(GLuint(unit), samplerFor(mapping).name());
}

} // namespace tessera::ui
