#pragma once

#include <epoxy/gl.h>

#include <span>
#include <utility>

namespace tessera::ui {

/// Owns one OpenGL object of the context that is current.
template <class Kind>
class GlObject {
public:
    GlObject() { Kind::create(&m_name); }
    ~GlObject() { Kind::destroy(&m_name); }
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

struct BufferKind {
    static void create(GLuint* name) { glGenBuffers(1, name); }
    static void destroy(const GLuint* name) { glDeleteBuffers(1, name); }
};
struct VertexArrayKind {
    static void create(GLuint* name) { glGenVertexArrays(1, name); }
    static void destroy(const GLuint* name) { glDeleteVertexArrays(1, name); }
};
struct TextureKind {
    static void create(GLuint* name) { glGenTextures(1, name); }
    static void destroy(const GLuint* name) { glDeleteTextures(1, name); }
};
struct FramebufferKind {
    static void create(GLuint* name) { glGenFramebuffers(1, name); }
    static void destroy(const GLuint* name) { glDeleteFramebuffers(1, name); }
};
struct RenderbufferKind {
    static void create(GLuint* name) { glGenRenderbuffers(1, name); }
    static void destroy(const GLuint* name) { glDeleteRenderbuffers(1, name); }
};
struct SamplerKind {
    static void create(GLuint* name) { glGenSamplers(1, name); }
    static void destroy(const GLuint* name) { glDeleteSamplers(1, name); }
};
struct QueryKind {
    static void create(GLuint* name) { glGenQueries(1, name); }
    static void destroy(const GLuint* name) { glDeleteQueries(1, name); }
};
struct ProgramKind {
    static void create(GLuint* name) { *name = glCreateProgram(); }
    static void destroy(const GLuint* name) { glDeleteProgram(*name); }
};

using GlBuffer = GlObject<BufferKind>;
using GlVertexArray = GlObject<VertexArrayKind>;
using GlTexture = GlObject<TextureKind>;
using GlFramebuffer = GlObject<FramebufferKind>;
using GlRenderbuffer = GlObject<RenderbufferKind>;
using GlSampler = GlObject<SamplerKind>;
using GlQuery = GlObject<QueryKind>;
using GlProgram = GlObject<ProgramKind>;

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
