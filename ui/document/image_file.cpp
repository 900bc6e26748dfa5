#include "document/image_file.h"

#include "base/files.h"
#include "base/height_image.h"
#include "base/image_type.h"
#include "document/image_decoder.h"
#include "frame/color.h"

#include <tessera/planet_files.h>

#include <QBuffer>
#include <QColorSpace>
#include <QImageReader>

#include <cstring>

namespace tessera::ui {
namespace {

void premultiplyInLinearLight(std::span<glm::u8vec4> pixels)
{
    static const auto table = [] {
        std::vector<std::array<std::uint8_t, 256>> byAlpha(256);
        for (int alpha = 0; alpha < 256; ++alpha) {
            for (int value = 0; value < 256; ++value)
                byAlpha[alpha][value] =
                    std::uint8_t(std::lround(255 * toSrgb(toLinear(float(value) / 255) * float(alpha) / 255)));
        }
        return byAlpha;
    }();
    for (glm::u8vec4& pixel : pixels) {
        const auto& scaled = table[pixel.a];
        pixel = {scaled[pixel.r], scaled[pixel.g], scaled[pixel.b], pixel.a};
    }
}

/// Viewers of models ignore a texture's orientation and colour profile, and need not read CMYK.
bool isPortable(const std::string& bytes, const QImage& decoded)
{
    QBuffer input;
    input.setData(QByteArray::fromRawData(bytes.data(), qsizetype(bytes.size())));
    const QImageReader reader(&input);
    const bool plainColor = !decoded.colorSpace().isValid() || decoded.colorSpace() == QColorSpace::SRgb;
    const bool adobeJpeg =
        reader.format() == "jpeg" && std::string_view(bytes).substr(0, 65536).find("\xff\xee") != std::string::npos;
    return (reader.format() == "png" || reader.format() == "jpeg") && plainColor && !adobeJpeg &&
           !decoded.hasAlphaChannel() && reader.transformation() == QImageIOHandler::TransformationNone;
}

} // namespace

Image toImage(QImage source)
{
    const bool translucent = source.hasAlphaChannel();
    source.convertTo(QImage::Format_RGBA8888);
    if (source.colorSpace().isValid())
        source.convertToColorSpace(QColorSpace::SRgb);
    if (source.isNull())
        throw std::bad_alloc();
    Image image{.size = {source.width(), source.height()}};
    image.pixels.resize(std::size_t(image.size.x) * image.size.y);
    std::memcpy(static_cast<void*>(image.pixels.data()), source.constBits(), std::span(image.pixels).size_bytes());
    if (translucent)
        premultiplyInLinearLight(image.pixels);
    else
        std::ranges::for_each(image.pixels, [](glm::u8vec4& pixel) { pixel.a = 255; });
    return image;
}

ImageRef loadImage(const std::string& path, Diagnostics& warnings)
{
    std::string bytes = readFile(path);
    QImage decoded = decodeImage(bytes, path, warnings);
    const bool portable = isPortable(bytes, decoded);
    Image image = toImage(std::move(decoded));
    if (portable)
        image.portableBytes = std::move(bytes);
    image.path = path;
    return std::make_shared<const Image>(std::move(image));
}

ImageRef loadHeights(const std::string& path, Diagnostics& warnings)
{
    QImage decoded = decodeImage(readFile(path), path, warnings);
    decoded.setColorSpace({});
    if (!decoded.allGray())
        warnings.emplace_back(DiagnosticCode::InputNotice,
                              path + ": the height map is in colour, so its brightness is taken as height.");
    Image image{.size = {decoded.width(), decoded.height()}, .path = path};
    image.heights.resize(std::size_t(image.size.x) * image.size.y);
    for (int y = 0; y < image.size.y; ++y) {
        // Not Qt's own conversion to grey, which bends the values through a colour space.
        const QImage row = decoded.copy(0, y, image.size.x, 1).convertToFormat(QImage::Format_RGBA64);
        if (row.isNull())
            throw std::bad_alloc();
        const auto* pixels = reinterpret_cast<const QRgba64*>(row.constBits());
        std::transform(pixels, pixels + image.size.x, &image.heights[std::size_t(y) * image.size.x], [](QRgba64 pixel) {
            return std::uint16_t((pixel.red() + 2 * pixel.green() + pixel.blue()) / 4);
        });
    }
    return std::make_shared<const Image>(std::move(image));
}

ImageRef loadElevationOrHeights(const std::string& path, const ReadOptions& options, Diagnostics& warnings,
                                const JobControl& job)
{
    const std::optional<ElevationResult> read = readElevation(path, job, defaultMaxElevationPixels, options);
    if (!read)
        return loadHeights(path, warnings);
    std::ranges::copy(read->warnings, std::back_inserter(warnings));
    return std::make_shared<const Image>(Image{.size = read->map.metres.size,
                                               .path = path,
                                               .elevation = read->map,
                                               .furtherFiles = {read->inputs.begin() + 1, read->inputs.end()}});
}

ImageRef loadRelief(const std::string& path, Diagnostics& warnings)
{
    std::string bytes = readFile(path);
    // The library has no WebP, and does not turn a photograph upright or notice that one of these is cut short.
    const std::string_view type = imageTypeBySignature(bytes).extension;
    if (type == ".webp" || type == ".jpg" || type == ".bmp" || (type == ".tga" && lowerExtension(path) == ".tga"))
        bytes = encodePng(decodeImage(bytes, path, warnings));
    const HeightMap relief = decodeHeightMap(bytes, path);
    return std::make_shared<const Image>(Image{.size = relief.size, .path = path, .relief = relief});
}

QImage wrapOpaque(Image& image)
{
    return {reinterpret_cast<uchar*>(image.pixels.data()), image.size.x, image.size.y, QImage::Format_RGBX8888};
}

QImage wrapPicture(Image& image, bool transparent)
{
    QImage wrapped = wrapOpaque(image);
    if (transparent)
        wrapped.reinterpretAsFormat(QImage::Format_RGBA8888_Premultiplied);
    return wrapped;
}

std::string encodePng(const QImage& image)
{
    QBuffer encoded;
    if (!image.save(&encoded, "PNG"))
        throw std::bad_alloc();
    return encoded.data().toStdString();
}

} // namespace tessera::ui
