#include "images/pixels.h"

#include "base/image_type.h"

#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>

namespace tessera {
namespace {

/// `load` is one of stb's.
template <class Number>
Samples loadSamples(std::string_view bytes, Number* (*load)(const stbi_uc*, int, int*, int*, int*, int), float largest)
{
    Samples image;
    const std::unique_ptr<Number, decltype(&stbi_image_free)> decoded(
        load(reinterpret_cast<const stbi_uc*>(bytes.data()), int(bytes.size()), &image.width, &image.height,
             &image.channels, 0),
        stbi_image_free);
    image.values.resize(decoded ? std::size_t(image.width) * image.height * image.channels : 0);
    for (std::size_t index = 0; index < image.values.size(); ++index)
        image.values[index] = float(decoded.get()[index]) / largest;
    return image;
}

} // namespace

Samples samplesOf(const Pixels& image)
{
    Samples samples{image.width, image.height, image.channels, {image.bytes.begin(), image.bytes.end()}};
    for (float& value : samples.values)
        value /= 255;
    return samples;
}

Samples decodeSamples(std::string_view bytes)
{
    const std::string_view extension = imageTypeBySignature(bytes).extension;
    if (extension == ".tif")
        return decodeTiffSamples(bytes);
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = bytes.size() <= INT_MAX ? int(bytes.size()) : 0;
    if (Pixels image;
        !stbi_info_from_memory(data, size, &image.width, &image.height, &image.channels) || image.isTooLarge())
        return {};
    if (stbi_is_hdr_from_memory(data, size))
        return loadSamples(bytes, stbi_loadf_from_memory, 1);
    // Some releases of stb leave the bytes of a 16-bit PNM in the wrong order, so only these are trusted.
    if (stbi_is_16_bit_from_memory(data, size))
        return extension == ".png" || extension == ".psd" ? loadSamples(bytes, stbi_load_16_from_memory, 65535)
                                                          : Samples();
    return loadSamples(bytes, stbi_load_from_memory, 255);
}

Pixels decodeImage(std::string_view bytes)
{
    if (imageTypeBySignature(bytes).extension == std::string_view(".tif"))
        return decodeTiff(bytes);
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = bytes.size() <= INT_MAX ? int(bytes.size()) : 0;
    Pixels image;
    if (!stbi_info_from_memory(data, size, &image.width, &image.height, &image.channels) || image.width <= 0 ||
        image.height <= 0 || image.isTooLarge())
        return image;
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> decoded(
        stbi_load_from_memory(data, size, &image.width, &image.height, &image.channels, 0), stbi_image_free);
    if (decoded)
        image.bytes.assign(decoded.get(), decoded.get() + std::size_t(image.width) * image.height * image.channels);
    return image;
}

std::string encodePng(const Pixels& image)
{
    std::string png;
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), std::size_t(size));
    };
    if (!image.bytes.empty())
        stbi_write_png_to_func(append, &png, image.width, image.height, image.channels, image.bytes.data(), 0);
    return png;
}

Pixels toRgba(const Pixels& image)
{
    Pixels rgba{image.width, image.height, 4};
    rgba.bytes.reserve(std::size_t{4} * image.width * image.height);
    for (std::size_t first = 0; first < image.bytes.size(); first += image.channels) {
        for (int channel = 0; channel < 3; ++channel)
            rgba.bytes.push_back(image.bytes[first + (image.channels < 3 ? 0 : channel)]);
        rgba.bytes.push_back(image.channels % 2 == 0 ? image.bytes[first + image.channels - 1] : 255);
    }
    return rgba;
}

Pixels resized(const Pixels& image, int width, int height, Content content)
{
    if (image.width == width && image.height == height)
        return image;
    Pixels result{width, height, 4, std::vector<std::uint8_t>(std::size_t{4} * width * height)};
    if (!stbir_resize_uint8_generic(image.bytes.data(), image.width, image.height, 0, result.bytes.data(), width,
                                    height, 0, 4, 3, 0, STBIR_EDGE_WRAP, STBIR_FILTER_DEFAULT,
                                    content == Content::Colors ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR,
                                    nullptr))
        throw std::bad_alloc();
    return result;
}

bool hasTransparency(const Pixels& image)
{
    for (std::size_t at = image.channels - 1; image.channels % 2 == 0 && at < image.bytes.size();
         at += image.channels) {
        if (image.bytes[at] < 255)
            return true;
    }
    return false;
}

} // namespace tessera
