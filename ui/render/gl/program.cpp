#include "render/gl/program.h"

#include "render/gl/shader_text.h"

#include <tessera/error.h>

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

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

void Program::set(const char* name, int value) const
{
    glUniform1i(location(name), value);
}

void Program::set(const char* name, float value) const
{
    glUniform1f(location(name), value);
}

void Program::set(const char* name, std::span<const float> values) const
{
    glUniform1fv(location(name), GLsizei(values.size()), values.data());
}

void Program::set(const char* name, const glm::vec2& value) const
{
    glUniform2fv(location(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, const glm::vec3& value) const
{
    glUniform3fv(location(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, const glm::ivec3& value) const
{
    glUniform3iv(location(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, const glm::vec4& value) const
{
    glUniform4fv(location(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, std::span<const glm::vec3> values) const
{
    glUniform3fv(location(name), GLsizei(values.size()), glm::value_ptr(values[0]));
}

void Program::set(const char* name, const glm::mat3& value) const
{
    glUniformMatrix3fv(location(name), 1, GL_FALSE, glm::value_ptr(value));
}

void Program::set(const char* name, std::span<const glm::mat3> values) const
{
    glUniformMatrix3fv(location(name), GLsizei(values.size()), GL_FALSE, glm::value_ptr(values[0]));
}

void Program::set(const char* name, const glm::mat4& value) const
{
    glUniformMatrix4fv(location(name), 1, GL_FALSE, glm::value_ptr(value));
}

const Program& ProgramCache::use(const ProgramRecipe& recipe)
{
    const Program& program = m_programs.try_emplace(recipe, recipe).first->second;
    program.use();
    return program;
}

} // namespace tessera::ui
