#pragma once

#include <tessera/displace.h>
#include <tessera/planet.h>

#include <memory>
#include <string>
#include <vector>

namespace tessera::ui {

/// An image as it was opened or generated. It has one of `colors`, `heights`, `relief` and `elevation`.
struct LoadedImage {
    glm::ivec2 size{0};
    /// In sRGB, and multiplied by alpha in linear light, so that filtering leaves no fringe.
    RgbaImage colors;
    /// The file it came from, in UTF-8; empty if it was generated.
    std::string path;
    /// The file's bytes, if any viewer would show them exactly as those colours.
    std::string portableBytes;
    Image<std::uint16_t> heights;
    HeightMap relief;
    ElevationMap elevation;
    /// The files that were read with that one, such as a label's data.
    std::vector<std::string> furtherFiles;
    /// The colours are plain numbers, such as normals.
    bool isLinear = false;

    [[nodiscard]] double aspect() const { return double(size.x) / size.y; }
};

using ImageRef = std::shared_ptr<const LoadedImage>;

inline ImageRef asTexture(const RgbaImage& colors, std::string path = {}, bool isLinear = false)
{
    return std::make_shared<const LoadedImage>(
        LoadedImage{.size = colors.size, .colors = colors, .path = std::move(path), .isLinear = isLinear});
}

} // namespace tessera::ui
