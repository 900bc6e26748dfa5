#pragma once

#include <string>
#include <vector>

namespace tessera::ui {

/// The files under resources/shaders.
std::vector<std::string> shaderNames();

/// One stage, from files that follow each other.
std::string shaderText(const std::vector<std::string>& files, const std::vector<std::string>& defines);

} // namespace tessera::ui
