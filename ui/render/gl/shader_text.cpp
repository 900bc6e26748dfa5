#include "render/gl/shader_text.h"

#include "shader_sources.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

/// The shader's text with each `#include "name"` line replaced, which GLSL cannot do itself.
std::string source(const std::string& name)
{
    std::string text(shaderSources().at(name));
    const std::string directive = "#include \"";
    for (std::size_t start = 0; (start = text.find(directive)) != text.npos;) {
        const std::size_t first = start + directive.size();
        const std::size_t quote = text.find('"', first);
        text.replace(start, quote + 1 - start, source(text.substr(first, quote - first)));
    }
    return text;
}

} // namespace

std::vector<std::string> shaderNames()
{
    std::vector<std::string> names;
    for (const auto& [name, text] : shaderSources())
        names.push_back(name);
    return names;
}

std::string shaderText(const std::vector<std::string>& files, const std::vector<std::string>& defines)
{
    std::string text = "#version 330 core\n";
    for (const std::string& define : defines)
        text += fmt::format("#define {}\n", define);
    for (const std::string& file : files)
        text += source(file);
    return text;
}

} // namespace tessera::ui
