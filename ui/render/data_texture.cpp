#include "render/data_texture.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::ui {

void DataTexture::store(std::span<const float> values, int components)
{
    constexpr GLint formats[] = {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F};
    constexpr GLenum layouts[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    const std::size_t count = values.size() / std::size_t(components);
    const auto longest = std::size_t(glInteger(GL_MAX_TEXTURE_SIZE));
    const std::size_t width = std::clamp<std::size_t>(count, 1, longest);
    const std::size_t fullRows = count / width;
    if (fullRows >= longest)
        throw Error("The graphics card cannot hold this many weights or morph offsets. Ask for less.");

    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, m_texture.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    const GLenum layout = layouts[components - 1];
    glTexImage2D(GL_TEXTURE_2D, 0, formats[components - 1], GLsizei(width), GLsizei(fullRows + 1), 0, layout, GL_FLOAT,
                 nullptr);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GLsizei(width), GLsizei(fullRows), layout, GL_FLOAT, values.data());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, GLint(fullRows), GLsizei(count % width), 1, layout, GL_FLOAT,
                    values.data() + fullRows * width * std::size_t(components));
    requireNoGlError("the mesh");
}

void DataTexture::bind(int unit) const
{
    glActiveTexture(GLenum(GL_TEXTURE0 + unit));
    glBindTexture(GL_TEXTURE_2D, m_texture.name());
    glActiveTexture(GL_TEXTURE0);
}

} // namespace tessera::ui
