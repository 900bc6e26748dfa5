#pragma once

#include <tessera/buffer.h>

#include <glm/gtc/type_precision.hpp>

#include <memory>
#include <string>

namespace tessera {

/// A grid of pixels, row by row from the top left. Copies share their pixels, and only copies are equal.
template <class Pixel>
struct Image {
    glm::ivec2 size{0};
    /// Null for no image.
    std::shared_ptr<const Pixel[]> pixels;

    /// Returns every pixel in turn.
    [[nodiscard]] std::span<const Pixel> all() const { return {pixels.get(), std::size_t(size.x) * size.y}; }
    /// Returns the pixel in that column and row, which must be within the image.
    [[nodiscard]] const Pixel& at(const glm::ivec2& place) const
    {
        return pixels[std::ptrdiff_t(place.y) * size.x + place.x];
    }

    bool operator==(const Image&) const = default;
};

/// Eight bits each of red, green, blue and alpha. The colour is not multiplied by alpha unless that is said.
using RgbaImage = Image<glm::u8vec4>;

/// Returns an image that owns the pixels, of which there must be `size.x` × `size.y`.
template <class Pixel>
[[nodiscard]] Image<Pixel> makeImage(const glm::ivec2& size, Buffer<Pixel> pixels)
{
    const auto owner = std::make_shared<const Buffer<Pixel>>(std::move(pixels));
    return {size, {owner, owner->data()}};
}

/// Returns an image in which each pixel is what `pixelAt` gives for its column and row.
template <class Pixel, class Function>
[[nodiscard]] Image<Pixel> generateImage(const glm::ivec2& size, const Function& pixelAt)
{
    Buffer<Pixel> pixels(std::size_t(size.x) * size.y);
    Pixel* next = pixels.data();
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x)
            *next++ = Pixel(pixelAt(glm::ivec2(x, y)));
    }
    return makeImage(size, std::move(pixels));
}

/// Returns an image in which each pixel is what `convert` gives for that of `image`.
template <class Pixel, class From, class Function>
[[nodiscard]] Image<Pixel> transformImage(const Image<From>& image, const Function& convert)
{
    return generateImage<Pixel>(image.size, [&](const glm::ivec2& place) { return convert(image.at(place)); });
}

/// An image file as it is stored.
struct EncodedImage {
    std::string name;
    std::string bytes;
};

using SharedImageFile = std::shared_ptr<const EncodedImage>;

/// Returns an image file that the maps of several materials can share.
[[nodiscard]] inline SharedImageFile shareImageFile(std::string name, std::string bytes)
{
    return std::make_shared<const EncodedImage>(EncodedImage{std::move(name), std::move(bytes)});
}

} // namespace tessera
