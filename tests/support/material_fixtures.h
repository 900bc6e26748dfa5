#pragma once

#include "document/qt_image.h"

#include <tessera/model.h>

namespace tessera::test {

/// From −1 to 1, facing +Z, with an image upright on its first UVs.
inline Mesh uprightSquare(float z = 0)
{
    return {.positions = {{-1, -1, z}, {1, -1, z}, {1, 1, z}, {-1, 1, z}},
            .triangles = {{0, 1, 2}, {0, 2, 3}},
            .attributes = {{"NORMAL", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}},
                           {"TEXCOORD_0", 2, {0, 1, 1, 1, 1, 0, 0, 0}}}};
}

inline QImage halves(QRgb left, QRgb right)
{
    QImage image(16, 16, QImage::Format_ARGB32);
    for (int pixel = 0; pixel < 16 * 16; ++pixel)
        image.setPixel(pixel % 16, pixel / 16, pixel % 16 < 8 ? left : right);
    return image;
}

inline TextureMap mapOf(const QImage& image, const std::string& name = "map")
{
    return {shareImageFile(name, ui::encodePng(image))};
}

inline Model squareOf(Material material, const QImage& baseColor = {})
{
    Model model{.shapes = {{"square", {{uprightSquare(), 0}}}}};
    if (!baseColor.isNull())
        material.baseColorMap.image = mapOf(baseColor, "base").image;
    model.materials.push_back(std::move(material));
    return model;
}

} // namespace tessera::test
