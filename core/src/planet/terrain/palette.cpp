#include "planet/terrain/palette.h"

#include <tessera/error.h>

namespace tessera::planet {
namespace {

constexpr std::array swatches = {&Palette::deepWater, &Palette::shallowWater, &Palette::sand,   &Palette::paleSoil,
                                 &Palette::steppe,    &Palette::meadow,       &Palette::leaves, &Palette::tundra,
                                 &Palette::paleRock,  &Palette::snow};

/// In the order of PaletteName.
constexpr std::array<std::array<std::uint32_t, swatches.size()>, 5> namedPalettes = {{
    {0x082454, 0x21808f, 0xd1bf94, 0xb89e70, 0x8f874d, 0x577030, 0x334f24, 0x706e45, 0x8f877d, 0xf0f2fa},
    {0x0a2447, 0x2a7480, 0xd6c096, 0xb39468, 0xa88c48, 0x8c7a30, 0x94461c, 0x805a38, 0x8f857a, 0xf0f2fa},
    {0x10302e, 0x3f7d6a, 0xd9a066, 0xbd7d50, 0xa86840, 0x8f5436, 0x5e3628, 0x875c48, 0xad7050, 0xf5e8dc},
    {0x1a1050, 0x2890a8, 0xd8c0c0, 0xa88898, 0x92648c, 0x70468c, 0x482870, 0x566080, 0x827c92, 0xeaf2ff},
    {0x081420, 0x28505c, 0x5c5854, 0x555049, 0x66644c, 0x506040, 0x2c4030, 0x54564c, 0x605e60, 0xe4e6ea},
}};

} // namespace

Palette paletteOf(const PlanetOptions& options)
{
    const Palette usual;
    Palette palette;
    if (const RgbaImage& strip = options.palette; strip.pixels) {
        for (std::size_t index = 0; index < swatches.size(); ++index) {
            glm::dvec2 place(0.5);
            place[strip.size.y > strip.size.x ? 1 : 0] = (double(index) + 0.5) / swatches.size();
            palette.*swatches[index] = glm::vec3(strip.at(place * glm::dvec2(strip.size))) / 255.0F;
        }
        palette.darkSoil *= palette.paleSoil / usual.paleSoil;
        palette.needles *= palette.leaves / usual.leaves;
        palette.darkRock *= palette.paleRock / usual.paleRock;
    } else if (options.preset == PlanetPreset::Desert) {
        palette.paleSoil = {0.74F, 0.56F, 0.38F};
        palette.darkSoil = {0.52F, 0.34F, 0.24F};
        palette.sand = {0.86F, 0.64F, 0.4F};
        palette.paleRock = {0.76F, 0.56F, 0.41F};
        palette.darkRock = {0.48F, 0.26F, 0.19F};
    }
    return palette;
}

} // namespace tessera::planet

namespace tessera {

RgbaImage planetPalette(PaletteName name)
{
    if (std::size_t(name) >= planet::namedPalettes.size())
        throw OptionError("That is not one of the planet's palettes.");
    return generateImage<glm::u8vec4>({planet::swatches.size(), 1}, [&](const glm::ivec2& place) {
        const std::uint32_t color = planet::namedPalettes[std::size_t(name)][std::size_t(place.x)];
        return glm::u8vec4(color >> 16, color >> 8 & 255, color & 255, 255);
    });
}

} // namespace tessera
