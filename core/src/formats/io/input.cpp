#include "formats/io/input.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "images/images.h"
#include "images/vtf.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::inline formats {

namespace fs = std::filesystem;

Input::Input(fs::path file, Buffer<char> all, const ReadOptions& readOptions, const JobControl& control)
    : path(std::move(file)), contents(std::move(all)), bytes(contents.data(), contents.size()), options(readOptions),
      job(control), finder(std::make_shared<FileFinder>(path, options))
{
}

Input::Input(const fs::path& file, Input& main)
    : path(file), contents(main.finder->readLarge(file, main.job)), bytes(contents.data(), contents.size()),
      options(main.options), job(withoutProgress(main.job)), finder(main.finder), m_main(main.m_main)
{
}

void Input::fail(std::string_view place, std::string_view cause) const
{
    throw FileError(Diagnostic(
        DiagnosticCode::File, fmt::format("{}: {}{}{}", path.string(), place, place.empty() ? "" : ": ", cause), path));
}

void Input::warn(const std::string& message, DiagnosticCode code)
{
    advise(message, code);
    if (m_main->firstLoss.empty())
        m_main->firstLoss = (m_main == this ? "" : path.filename().string() + ": ") + message;
}

void Input::advise(const std::string& message, DiagnosticCode code)
{
    const std::string line = path.filename().string() + ": " + message;
    if (m_warned.insert(line).second)
        m_main->result.warnings.emplace_back(code, line, path);
}

void Input::countTriangles(std::size_t more)
{
    m_triangles += more;
    if (m_triangles > std::min(options.maxTriangles, addressableTriangles))
        requireTrianglesSoFar(double(m_triangles), options.maxTriangles, path.string());
}

std::optional<fs::path> Input::findFile(std::string_view name, FileFinder::Trust trust)
{
    return finder->find(path, name, trust);
}

Input::FoundImage Input::findImage(std::string_view name)
{
    const auto file = findFile(name, FileFinder::Trust::Checked);
    return file ? readImage(*file) : FoundImage();
}

Input::FoundImage Input::readImage(const fs::path& file)
{
    EncodedImage image{file.filename().string()};
    try {
        image.bytes = finder->read(file);
    } catch (const Error& error) {
        // The message starts with the path.
        const std::string cause = std::string(error.what()).substr(file.string().size() + 2);
        return {.fault = fmt::format("cannot be used ({})", cause.substr(0, cause.find(". ")))};
    }
    // Few programs read Valve's textures, so a Model has them as PNG.
    if (lowerExtension(file) == ".vtf") {
        image = {file.stem().string() + ".png", encodePng(decodeVtf(image.bytes))};
        if (image.bytes.empty())
            return {.fault = "is damaged, or is a kind of VTF that Tessera does not read"};
    }
    if (!identifyImage(image.bytes))
        return {.fault = whyNoImage(image.bytes)};
    return {.image = std::make_shared<const EncodedImage>(std::move(image)), .file = file};
}

std::string excerpt(std::string_view text)
{
    constexpr std::size_t longest = 60;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(
        shown, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
    return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

} // namespace tessera::inline formats
