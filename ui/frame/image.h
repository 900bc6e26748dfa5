#pragma once

#include <tessera/displace.h>
#include <tessera/planet.h>

#include <glm/gtc/type_precision.hpp>

#include <memory>
#include <string>
#include <vector>

namespace tessera::ui {

/// sRGB pixels, top row first. Colour is multiplied by alpha in linear light, so that filtering leaves no fringe.
struct Image {
    glm::ivec2 size{0};
    Buffer<glm::u8vec4> pixels;
    /// The file it came from, in UTF-8; empty if it was generated.
    std::string path;
    /// The file's bytes, if they are a PNG or JPEG that any viewer would show exactly as these pixels.
    std::string portableBytes;
    /// In place of the pixels, for an image that was read as heights.
    Buffer<std::uint16_t> heights;
    /// The same, for one that was read to displace by.
    HeightMap relief;
    /// The same, for a file of true heights.
    ElevationMap elevation;
    /// The files that were read with that one, such as a label's data.
    std::vector<std::string> furtherFiles;
    /// The pixels are plain numbers, such as normals, and no colours.
    bool isLinear = false;

    [[nodiscard]] double aspect() const { return double(size.x) / size.y; }
};

using ImageRef = std::shared_ptr<const Image>;

} // namespace tessera::ui
