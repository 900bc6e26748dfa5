#include "images/pixels.h"
#include "images/shared_library.h"

#include <tiffio.h>

#include <algorithm>
#include <memory>

namespace tessera {
namespace {

struct Memory {
    std::string_view bytes;
    std::size_t at = 0;
};

tmsize_t readBytes(thandle_t handle, void* into, tmsize_t count)
{
    auto& memory = *static_cast<Memory*>(handle);
    const std::size_t got =
        memory.bytes.copy(static_cast<char*>(into), std::size_t(count), std::min(memory.at, memory.bytes.size()));
    memory.at += got;
    return tmsize_t(got);
}

toff_t seekBytes(thandle_t handle, toff_t offset, int origin)
{
    auto& memory = *static_cast<Memory*>(handle);
    return memory.at = offset + (origin == SEEK_CUR ? memory.at : origin == SEEK_END ? memory.bytes.size() : 0);
}

/// Or libtiff would print to the terminal.
int staySilent(TIFF*, void*, const char*, const char*, va_list)
{
    return 1;
}

TIFF* openTiff(const SharedLibrary& library, Memory& memory)
{
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TESSERA_FUNCTION_OF(library, TIFFOpenOptionsAlloc)(), TESSERA_FUNCTION_OF(library, TIFFOpenOptionsFree));
    TESSERA_FUNCTION_OF(library, TIFFOpenOptionsSetErrorHandlerExtR)(options.get(), staySilent, nullptr);
    TESSERA_FUNCTION_OF(library, TIFFOpenOptionsSetWarningHandlerExtR)(options.get(), staySilent, nullptr);
    const auto writeNothing = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
    const auto closeNothing = [](thandle_t) { return 0; };
    const auto sizeOf = [](thandle_t handle) -> toff_t { return static_cast<Memory*>(handle)->bytes.size(); };
    return TESSERA_FUNCTION_OF(library, TIFFClientOpenExt)("texture", "rm", &memory, readBytes, writeNothing, seekBytes,
                                                           closeNothing, sizeOf, nullptr, nullptr, options.get());
}

} // namespace

Pixels decodeTiff(std::string_view bytes)
{
    static const SharedLibrary library(TESSERA_LIBTIFF, "for TIFF textures");
    Memory memory{bytes};
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(openTiff(library, memory),
                                                           TESSERA_FUNCTION_OF(library, TIFFClose));
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    const auto getField = TESSERA_FUNCTION_OF(library, TIFFGetField);
    if (!tiff || getField(tiff.get(), TIFFTAG_IMAGEWIDTH, &width) == 0 ||
        getField(tiff.get(), TIFFTAG_IMAGELENGTH, &height) == 0)
        return {};
    Pixels pixels{int(std::min<std::uint32_t>(width, INT32_MAX)), int(std::min<std::uint32_t>(height, INT32_MAX)), 4};
    if (pixels.isTooLarge())
        return pixels;
    std::vector<std::uint32_t> packed(std::size_t{width} * height);
    if (TESSERA_FUNCTION_OF(library, TIFFReadRGBAImageOriented)(tiff.get(), width, height, packed.data(),
                                                                ORIENTATION_TOPLEFT, 1) == 0)
        return pixels;
    pixels.bytes.reserve(4 * packed.size());
    for (const std::uint32_t pixel : packed) {
        // libtiff multiplies the colour by alpha, and PNG does not.
        const std::uint32_t alpha = TIFFGetA(pixel);
        for (const std::uint32_t channel : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)})
            pixels.bytes.push_back(std::uint8_t(alpha == 0 ? 0 : std::min(255U, (channel * 255 + alpha / 2) / alpha)));
        pixels.bytes.push_back(std::uint8_t(alpha));
    }
    return pixels;
}

} // namespace tessera
