#pragma once

#include <epoxy/gl.h>

#include <span>
#include <utility>

namespace tessera::ui {

/// Owns one OpenGL object of the context that is current. The functions are taken by reference, because
/// libepoxy's are pointers that change when they are first called.
template <auto& create, auto& destroy>
class GlObject {
public:
    GlObject() { create(1, &m_name); }
    ~GlObject() { destroy(1, &m_name); }
    GlObject(GlObject&& other) noexcept : m_name(std::exchange(other.m_name, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept
    {
        std::swap(m_name, other.m_name);
        return *this;
    }

    [[nodiscard]] GLuint name() const { return m_name; }

private:
    GLuint m_name = 0;
};

inline void createProgram(GLsizei /*count*/, GLuint* name)
{
    *name = glCreateProgram();
}

inline void deleteProgram(GLsizei /*count*/, const GLuint* name)
{
    glDeleteProgram(*name);
}

using GlBuffer = GlObject<glGenBuffers, glDeleteBuffers>;
using GlVertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;
using GlTexture = GlObject<glGenTextures, glDeleteTextures>;
using GlFramebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using GlRenderbuffer = GlObject<glGenRenderbuffers, glDeleteRenderbuffers>;
using GlSampler = GlObject<glGenSamplers, glDeleteSamplers>;
using GlQuery = GlObject<glGenQueries, glDeleteQueries>;
using GlProgram = GlObject<createProgram, deleteProgram>;

/// Throws Error if OpenGL has reported one. `what` names the thing being made: "the mesh".
void requireNoGlError(const char* what);

GLint glInteger(GLenum name);

/// Each use of a texture has a unit of its own. A material's maps take the last.
enum TextureUnit : int {
    InfluencesUnit = 1,
    MorphsUnit,
    BonesUnit,
    MorphWeightsUnit,
    InnerSidesUnit,
    SurroundingsUnit,
    ReflectanceUnit,
    ShadowUnit,
    FirstMapUnit,
};

/// Leaves the unit active.
void bindTexture(int unit, const GlTexture& texture, GLenum target = GL_TEXTURE_2D);

/// For the bound texture: linear filtering, and no repeating.
void filterAndClamp(GLenum target, GLint minFilter = GL_LINEAR);

/// OpenGL takes offsets into buffers as pointers.
inline const void* bufferOffset(std::size_t bytes)
{
    return reinterpret_cast<const void*>(bytes); // NOLINT(performance-no-int-to-ptr)
}

/// Binds the buffer and replaces its contents.
template <class Values>
void upload(const GlBuffer& buffer, GLenum target, const Values& values, GLenum usage = GL_STATIC_DRAW)
{
    glBindBuffer(target, buffer.name());
    glBufferData(target, GLsizeiptr(std::span(values).size_bytes()), values.data(), usage);
}

/// Feeds a shader input with tightly packed floats from the bound array buffer.
void useFloats(GLuint location, GLint components, GLuint divisor = 0);

} // namespace tessera::ui
