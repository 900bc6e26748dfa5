#include "formats/input.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/images.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {

namespace fs = std::filesystem;

Input::Input(fs::path file, std::string contents, const ReadOptions& readOptions, const JobControl& control)
    : path(std::move(file)), bytes(std::move(contents)), options(readOptions), job(control)
{
}

void Input::fail(std::string_view place, std::string_view cause) const
{
    throw FileError(fmt::format("{}: {}{}{}", path.string(), place, place.empty() ? "" : ": ", cause));
}

void Input::warn(const std::string& message)
{
    const std::string line = path.filename().string() + ": " + message;
    if (std::ranges::find(result.warnings, line) == result.warnings.end())
        result.warnings.push_back(line);
}

void Input::countTriangles(std::size_t more)
{
    m_triangles += more;
    if (m_triangles > std::min(options.maxTriangles, addressableTriangles))
        requireTrianglesSoFar(double(m_triangles), options.maxTriangles, path.string());
}

fs::path Input::inAnyCase(const fs::path& folder, const fs::path& name)
{
    std::error_code ignored;
    if (fs::exists(folder / name, ignored))
        return folder / name;
    const auto [listing, isNew] = m_folders.try_emplace(folder);
    for (const auto& entry :
         isNew ? fs::directory_iterator(folder.empty() ? "." : folder, ignored) : fs::directory_iterator()) {
        fs::path& first = listing->second[lowerCase(entry.path().filename().string())];
        first = first.empty() ? entry.path() : std::min(first, entry.path());
    }
    const auto found = listing->second.find(lowerCase(name.string()));
    return found == listing->second.end() ? folder / name : found->second;
}

std::optional<fs::path> Input::findFile(std::string_view name)
{
    std::string portable(name);
    std::ranges::replace(portable, '\\', '/');
    fs::path file = path.parent_path();
    // Two slashes would name another machine on Windows.
    for (const fs::path& part : portable.starts_with("//") || portable.size() > 4096 ? fs::path() : fs::path(portable))
        file = inAnyCase(file, part);
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
        file = inAnyCase(path.parent_path(), fs::path(portable).filename());
    return fs::is_regular_file(file, ignored) ? std::optional(companions.emplace_back(file)) : std::nullopt;
}

std::optional<EncodedImage> Input::findImage(std::string_view name)
{
    const auto file = findFile(name);
    if (!file)
        return std::nullopt;
    try {
        EncodedImage image{file->filename().string(), readFile(*file)};
        return identifyImage(image.bytes) ? std::optional(std::move(image)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt; // the caller names what is missing
    }
}

std::string excerpt(std::string_view text)
{
    constexpr std::size_t longest = 60;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(
        shown, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
    return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

} // namespace tessera
