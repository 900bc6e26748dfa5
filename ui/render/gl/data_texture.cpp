#include "render/gl/data_texture.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::ui {

void DataTexture::store(std::span<const float> values)
{
    constexpr GLint formats[] = {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F};
    constexpr GLenum layouts[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    const GLenum layout = layouts[m_components - 1];
    const std::size_t count = values.size() / m_components;
    if (count == 0)
        return;
    bindTexture(0, m_texture ? *m_texture : m_texture.emplace());
    if (count > m_width * m_height) {
        const auto longest = std::size_t(glInteger(GL_MAX_TEXTURE_SIZE));
        if (count > longest * longest)
            throw Error("The graphics card cannot hold this many weights or morph offsets. Ask for less.");
        const std::size_t width = std::min(count, longest);
        const std::size_t height = (count + width - 1) / width;
        m_width = m_height = 0;
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, formats[m_components - 1], GLsizei(width), GLsizei(height), 0, layout, GL_FLOAT,
                     nullptr);
        requireNoGlError("the mesh");
        m_width = width;
        m_height = height;
    }
    const std::size_t fullRows = count / m_width;
    if (fullRows > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GLsizei(m_width), GLsizei(fullRows), layout, GL_FLOAT, values.data());
    if (count % m_width > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, GLint(fullRows), GLsizei(count % m_width), 1, layout, GL_FLOAT,
                        &values[fullRows * m_width * m_components]);
}

void DataTexture::bind(int unit) const
{
    if (m_texture)
        bindTexture(unit, *m_texture);
}

} // namespace tessera::ui
