#include "formats/shaded_images.h"

#include "base/os.h"
#include "base/text.h"
#include "images/images.h"
#include "images/pixels.h"

namespace tessera {
namespace {

std::string swatchOf(const glm::vec3& color)
{
    Pixels swatch{1, 1, 3};
    for (int channel = 0; channel < 3; ++channel)
        swatch.bytes.push_back(std::uint8_t(std::lround(255 * toSrgb(glm::clamp(color[channel], 0.0F, 1.0F)))));
    return encodePng(swatch);
}

} // namespace

const std::string* ShadedImages::fileOf(int material)
{
    if (material < 0 || !isShadedInBaseImage(m_model.materials[material]))
        return nullptr;
    const Material& shaded = m_model.materials[material];
    const auto [found, isNew] =
        m_files.try_emplace({shaded.image < 0 ? -1 - material : shaded.image, shaded.occlusionImage});
    if (isNew)
        found->second = write(shaded);
    return found->second.empty() ? nullptr : &found->second;
}

std::string ShadedImages::write(const Material& material)
{
    const EncodedImage base =
        material.image < 0 ? EncodedImage{material.name, swatchOf(material.color)} : m_model.images[material.image];
    const std::string png =
        withOcclusion(base.bytes, m_model.images[material.occlusionImage].bytes, m_output.sideJob());
    if (png.empty()) {
        m_output.warn(fmt::format("the texture {} cannot be decoded, so it gets no occlusion.", singleLine(base.name)));
        return {};
    }
    const std::string stem = os::pathOf(base.name).stem().string();
    return m_output.copyBeside(stem.empty() ? "_ao" : "_" + stem + "_ao", ".png", png);
}

} // namespace tessera
