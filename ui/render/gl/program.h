#pragma once

#include "render/gl/gl_objects.h"

#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <map>
#include <string>
#include <vector>

namespace tessera::ui {

/// Names shaders under resources/shaders. Features are switched by macros, not uniforms, because a software renderer
/// pays for both sides of every branch.
struct ProgramRecipe {
    std::string vertex;
    std::string geometry;
    /// These follow each other.
    std::vector<std::string> fragment;
    std::vector<std::string> defines;

    void defineIf(bool condition, const char* name)
    {
        if (condition)
            defines.emplace_back(name);
    }

    auto operator<=>(const ProgramRecipe&) const = default;
};

class Program {
public:
    explicit Program(const ProgramRecipe& recipe);

    void use() const { glUseProgram(m_program.name()); }

    // The program must be in use. A uniform that its features leave out is ignored.
    void set(const char* name, int value) const { glUniform1i(location(name), value); }
    void set(const char* name, float value) const { glUniform1f(location(name), value); }
    void set(const char* name, std::span<const float> values) const
    {
        glUniform1fv(location(name), GLsizei(values.size()), values.data());
    }
    void set(const char* name, const glm::vec2& value) const { glUniform2fv(location(name), 1, glm::value_ptr(value)); }
    void set(const char* name, const glm::vec3& value) const { glUniform3fv(location(name), 1, glm::value_ptr(value)); }
    void set(const char* name, const glm::ivec3& value) const
    {
        glUniform3iv(location(name), 1, glm::value_ptr(value));
    }
    void set(const char* name, const glm::vec4& value) const { glUniform4fv(location(name), 1, glm::value_ptr(value)); }
    void set(const char* name, std::span<const glm::vec3> values) const
    {
        glUniform3fv(location(name), GLsizei(values.size()), glm::value_ptr(values[0]));
    }
    void set(const char* name, const glm::mat3& value) const
    {
        glUniformMatrix3fv(location(name), 1, GL_FALSE, glm::value_ptr(value));
    }
    void set(const char* name, std::span<const glm::mat3> values) const
    {
        glUniformMatrix3fv(location(name), GLsizei(values.size()), GL_FALSE, glm::value_ptr(values[0]));
    }
    void set(const char* name, const glm::mat4& value) const
    {
        glUniformMatrix4fv(location(name), 1, GL_FALSE, glm::value_ptr(value));
    }

private:
    [[nodiscard]] GLint location(const char* name) const { return glGetUniformLocation(m_program.name(), name); }

    GlProgram m_program;
};

class ProgramCache {
public:
    const Program& use(const ProgramRecipe& recipe);

private:
    std::map<ProgramRecipe, Program> m_programs;
};

} // namespace tessera::ui
