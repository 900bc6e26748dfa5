#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>

namespace tessera {

/// In Tessera::formats. Throws FileError with the file and the line, or LimitError if it is nested more than 128 deep.
nlohmann::json parseJson(std::string_view text, const std::filesystem::path& path);

} // namespace tessera
