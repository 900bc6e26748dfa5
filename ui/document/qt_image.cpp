#include "document/qt_image.h"

#include "scene/image_file.h"

#include <QBuffer>

namespace tessera::ui {

QImage toQImage(const RgbaImage& picture, bool transparent)
{
    if (!picture.pixels)
        return {};
    return {&picture.pixels[0].r,
            picture.size.x,
            picture.size.y,
            transparent ? QImage::Format_RGBA8888_Premultiplied : QImage::Format_RGBX8888,
            [](void* owner) { delete static_cast<RgbaImage*>(owner); },
            new RgbaImage(picture)};
}

ImageRef asTexture(const QImage& image)
{
    const QImage rgba = image.convertToFormat(QImage::Format_RGBA8888);
    if (rgba.isNull())
        throw std::bad_alloc();
    const std::span pixels(reinterpret_cast<const glm::u8vec4*>(rgba.constBits()), rgba.sizeInBytes() / 4);
    return asTexture(premultiplied(makeImage({rgba.width(), rgba.height()}, Buffer<glm::u8vec4>(pixels))));
}

std::string encodePng(const QImage& image)
{
    QBuffer encoded;
    if (!image.save(&encoded, "PNG"))
        throw std::bad_alloc();
    return encoded.data().toStdString();
}

} // namespace tessera::ui
