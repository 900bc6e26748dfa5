#include "formats/shaded_images.h"

#include "base/os.h"
#include "base/text.h"
#include "images/images.h"

namespace tessera::inline formats {
namespace {

std::string swatchOf(const glm::vec3& color)
{
    const auto byteOf = [&](int channel) { return std::lround(255 * toSrgb(glm::clamp(color[channel], 0.0F, 1.0F))); };
    return encodePng(makeImage<glm::u8vec3>({1, 1}, {{byteOf(0), byteOf(1), byteOf(2)}}));
}

} // namespace

const std::string* ShadedImages::fileOf(int material)
{
    if (material < 0 || !isShadedInBaseImage(m_model.materials[material]))
        return nullptr;
    const Material& shaded = m_model.materials[material];
    const SharedImageFile& base = shaded.baseColorMap.image;
    const auto [found, isNew] = m_files.try_emplace({base, shaded.bakedOcclusionMap.image, base ? -1 : material});
    if (isNew)
        found->second = write(shaded);
    return found->second.empty() ? nullptr : &found->second;
}

std::string ShadedImages::write(const Material& material)
{
    const EncodedImage base = material.baseColorMap.image ? *material.baseColorMap.image
                                                          : EncodedImage{material.name, swatchOf(material.color)};
    const std::string png = withOcclusion(base.bytes, material.bakedOcclusionMap.image->bytes, m_output.sideJob());
    if (png.empty()) {
        m_output.warn(fmt::format("the texture {} cannot be decoded, so it gets no occlusion.", singleLine(base.name)));
        return {};
    }
    const std::string stem = os::pathOf(base.name).stem().string();
    return m_output.copyBeside(stem.empty() ? "_ao" : "_" + stem + "_ao", ".png", png);
}

} // namespace tessera::inline formats
