#include "base/files.h"
#include "images/raw_image.h"

#include <tessera/planet_files.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera {

HeightMap readHeightMap(const std::filesystem::path& path, Diagnostics* warnings)
{
    Diagnostics unheard;
    const RawImage raw = requireRaw({path.string(), readFile(path)}, Decoding::Picture, warnings ? *warnings : unheard);
    bool isDark = true;
    bool isOpaque = true;
    HeightMap map = raw.toImage<float>([&](const glm::vec4& pixel) {
        // The weights of Rec. 709, in a form that leaves a grey exactly as it is.
        const float height = (pixel.g + 0.2126F * (pixel.r - pixel.g) + 0.0722F * (pixel.b - pixel.g)) * pixel.a;
        isDark &= height < 0.25F;
        isOpaque &= pixel.a == 1;
        return height;
    });
    // As logos often come: black, or nearly, on nothing.
    if (isDark && !isOpaque)
        map = raw.toImage<float>([](const glm::vec4& pixel) { return pixel.a; });
    // Elevation files mark their holes so, or with the lowest number that there is.
    const auto isHole = [](float value) { return !(std::abs(value) < 1e30F); };
    if (const auto hole = std::ranges::find_if(map.all(), isHole) - map.all().begin(); hole < std::ssize(map.all()))
        throw FileError(fmt::format("{}: the height map has no number at pixel {}, {}. Fill its holes first.",
                                    path.string(), hole % map.size.x, hole / map.size.x));
    return map;
}

Image<std::uint16_t> readPlanetHeights(const std::filesystem::path& path, Diagnostics& warnings)
{
    bool isGrey = true;
    const auto heightOf = [&](const glm::vec4& pixel) {
        const glm::ivec3 color = glm::round(glm::clamp(glm::vec3(pixel), 0.0F, 1.0F) * 65535.0F);
        isGrey &= color.r == color.g && color.g == color.b;
        return (color.r + 2 * color.g + color.b) / 4;
    };
    auto heights =
        requireRaw({path.string(), readFile(path)}, Decoding::Picture, warnings).toImage<std::uint16_t>(heightOf);
    if (!isGrey)
        warnings.emplace_back(DiagnosticCode::InputNotice,
                              path.string() + ": the height map is in colour, so its brightness is taken as height.");
    return heights;
}

} // namespace tessera
