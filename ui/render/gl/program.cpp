#include "render/gl/program.h"

#include "render/gl/shader_text.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera::ui {
namespace {

template <class GetLog>
[[noreturn]] void fail(const std::string& name, GLuint object, GetLog getLog)
{
    std::string log(2000, '\0');
    GLsizei length = 0;
    getLog(object, GLsizei(log.size()), &length, log.data());
    log.resize(std::size_t(length));
    std::ranges::replace(log, '\n', ' ');
    throw Error(fmt::format("The graphics driver rejected the shader {}: {}", name, log));
}

void attach(GLuint program, GLenum stage, const std::vector<std::string>& files,
            const std::vector<std::string>& defines)
{
    const std::string text = shaderText(files, defines);
    const GLuint shader = glCreateShader(stage);
    const char* characters = text.c_str();
    glShaderSource(shader, 1, &characters, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); // takes effect when the program goes
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled)
        fail(files.front(), shader, glGetShaderInfoLog);
}

} // namespace

Program::Program(const ProgramRecipe& recipe)
{
    attach(m_program.name(), GL_VERTEX_SHADER, {recipe.vertex}, recipe.defines);
    if (!recipe.geometry.empty())
        attach(m_program.name(), GL_GEOMETRY_SHADER, {recipe.geometry}, recipe.defines);
    attach(m_program.name(), GL_FRAGMENT_SHADER, recipe.fragment, recipe.defines);
    glLinkProgram(m_program.name());
    GLint linked = 0;
    glGetProgramiv(m_program.name(), GL_LINK_STATUS, &linked);
    if (!linked)
        fail(recipe.vertex, m_program.name(), glGetProgramInfoLog);
}

const Program& ProgramCache::use(const ProgramRecipe& recipe)
{
    const Program& program = m_programs.try_emplace(recipe, recipe).first->second;
    program.use();
    return program;
}

} // namespace tessera::ui
