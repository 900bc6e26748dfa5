#include "scene/image_file.h"

#include "base/files.h"
#include "base/os.h"
#include "base/planet_images.h"
#include "base/text.h"
#include "scene/path_texts.h"

#include <tessera/error.h>

#include <tessera/image_codec.h>
#include <tessera/planet_files.h>

#include <algorithm>

namespace tessera::ui {
namespace {

constexpr std::string_view textPrefix = "text:";

ImageRef loadColors(const std::string& path, Diagnostics& warnings)
{
    EncodedImage file{path, readFile(os::pathOf(path))};
    const DecodedImage decoded = decodeImage(file, Decoding::Picture);
    std::ranges::copy(decoded.warnings, std::back_inserter(warnings));
    return std::make_shared<const LoadedImage>(LoadedImage{decoded.image.size, premultiplied(decoded.image), path,
                                                           decoded.isPortable ? std::move(file.bytes) : ""});
}

} // namespace

RgbaImage premultiplied(const RgbaImage& image)
{
    if (std::ranges::all_of(image.all(), [](const glm::u8vec4& pixel) { return pixel.a == 255; }))
        return image;
    static const auto table = generateImage<std::uint8_t>({256, 256}, [](const glm::vec2& valueAndAlpha) {
        return std::lround(255 * toSrgb(toLinear(valueAndAlpha.x / 255) * valueAndAlpha.y / 255));
    });
    return transformImage<glm::u8vec4>(image, [](const glm::u8vec4& pixel) {
        const std::uint8_t* scaled = &table.at({0, pixel.a});
        return glm::u8vec4(scaled[pixel.r], scaled[pixel.g], scaled[pixel.b], pixel.a);
    });
}

bool isText(const std::string& path)
{
    return path.starts_with(textPrefix);
}

bool isBuiltIn(const Setting& setting, const std::string& path)
{
    return setting.kind == SettingKind::Images ? isText(path) : std::ranges::count(setting.choices, path) > 0;
}

const std::vector<std::string>& paletteNames()
{
    static const std::vector<std::string> names = {"earth", "autumn", "rust", "violet", "ash"};
    return names;
}

ImageRef textImage(const std::string& words)
{
    const HeightMap relief = drawText(words);
    return std::make_shared<const LoadedImage>(
        LoadedImage{.size = relief.size, .path = std::string(textPrefix) + words, .relief = relief});
}

ImageRef loadListed(const std::string& path, ImageUse use, Diagnostics& warnings)
{
    return isText(path) ? textImage(path.substr(textPrefix.size())) : loadImage(path, use, warnings);
}

ImageRef loadHeights(const std::string& path, Diagnostics& warnings)
{
    const auto heights = readPlanetHeights(os::pathOf(path), warnings);
    return std::make_shared<const LoadedImage>(LoadedImage{.size = heights.size, .path = path, .heights = heights});
}

ImageRef loadImage(const std::string& path, ImageUse use, Diagnostics& warnings, const ReadOptions& options,
                   const JobControl& job)
{
    if (use == ImageUse::Relief) {
        const HeightMap relief = readHeightMap(os::pathOf(path), &warnings);
        return std::make_shared<const LoadedImage>(LoadedImage{.size = relief.size, .path = path, .relief = relief});
    }
    if (use == ImageUse::PlanetPalette) {
        const std::vector<std::string>& names = paletteNames();
        if (const auto name = std::ranges::find(names, path); name != names.end()) {
            const RgbaImage colors = planetPalette(PaletteName(name - names.begin()));
            return std::make_shared<const LoadedImage>(LoadedImage{colors.size, colors, path});
        }
        if (!os::pathOf(path).has_extension())
            throw OptionError(path + ": a palette is an image, or " + listAlternatives(names) + ".");
    }
    if (use == ImageUse::PlanetColors)
        requireWorldMap(os::pathOf(path), options, job);
    if (use != ImageUse::PlanetHeights)
        return loadColors(path, warnings);
    const std::optional<ElevationResult> read = readElevation(path, job, defaultMaxElevationPixels, options);
    if (!read)
        return loadHeights(path, warnings);
    std::ranges::copy(read->warnings, std::back_inserter(warnings));
    return std::make_shared<const LoadedImage>(
        LoadedImage{.size = read->map.metres.size,
                    .path = path,
                    .elevation = read->map,
                    .furtherFiles = textsOf(std::span(read->inputs).subspan(1))});
}

} // namespace tessera::ui
