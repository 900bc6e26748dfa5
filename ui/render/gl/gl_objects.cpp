#include "render/gl/gl_objects.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera::ui {

void requireNoGlError(const char* what)
{
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR)
        return;
    // A lost context reports errors for ever.
    for (int more = 0; more < 8 && glGetError() != GL_NO_ERROR; ++more) {
    }
    if (error == GL_OUT_OF_MEMORY)
        throw Error(fmt::format("There is not enough video memory for {}. Ask for less.", what));
    throw Error(fmt::format("OpenGL reported error {:#x} for {}.", error, what));
}

GLint glInteger(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

void bindTexture(int unit, const GlTexture& texture, GLenum target)
{
    glActiveTexture(GLenum(GL_TEXTURE0 + unit));
    glBindTexture(target, texture.name());
}

void filterAndClamp(GLenum target, GLint minFilter)
{
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, minFilter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void useFloats(GLuint location, GLint components, GLuint divisor)
{
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, components, GL_FLOAT, GL_FALSE, 0, nullptr);
    glVertexAttribDivisor(location, divisor);
}

} // namespace tessera::ui
