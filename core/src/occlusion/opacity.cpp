#include "occlusion/opacity.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "model/wrapping.h"

#include <algorithm>

namespace tessera::inline occlusion {

namespace {

/// Null unless the vertices have an alpha that counts.
const Attribute* fadingColorsOf(const Mesh& mesh, const Material& material)
{
    const Attribute* colors = mesh.find(attribute::color);
    return material.imageHasAlpha && colors && colors->components == 4 ? colors : nullptr;
}

} // namespace

Opacities::Opacities(const Model& model, const JobControl& job) : m_model(model)
{
    for (const Material& material : model.materials) {
        const SharedImageFile& file = material.baseColorMap.image;
        if (!material.imageHasAlpha || !file || m_images.contains(file))
            continue;
        checkpoint(withoutProgress(job), 0);
        const RgbaImage image = decodeTexture(file->bytes);
        m_images[file] = hasTransparency(image) ? image : RgbaImage();
    }
}

const RgbaImage* Opacities::alphaOf(const Material& material) const
{
    const auto found = material.imageHasAlpha ? m_images.find(material.baseColorMap.image) : m_images.end();
    return found == m_images.end() || !found->second.pixels ? nullptr : &found->second;
}

bool Opacities::isOpaque(const Primitive& primitive) const
{
    // A shape may have been taken out of its model without its materials.
    if (std::size_t(primitive.material) >= m_model.materials.size())
        return true;
    const Material& material = m_model.materials[primitive.material];
    return !fadingColorsOf(primitive.mesh, material) && material.color.a >= 1 && material.transmission <= 0 &&
           !alphaOf(material) && material.alphaCutoff.value_or(0) <= 1;
}

float Opacities::at(const Primitive& primitive, const glm::uvec3& vertices, const glm::vec3& weights) const
{
    const Material& material = m_model.materials[primitive.material];
    float alpha = 1;
    const RgbaImage* image = alphaOf(material);
    const TextureMap& map = material.baseColorMap;
    if (const auto uvs = image ? texCoordsOf(primitive.mesh, map.texCoordSet) : std::span<const glm::vec2>();
        !uvs.empty()) {
        const glm::vec2 uv = uvs[vertices.x] * weights.x + uvs[vertices.y] * weights.y + uvs[vertices.z] * weights.z;
        const glm::vec2 texel = glm::floor(glm::vec2(map.uvTransform * glm::vec3(uv, 1)) * glm::vec2(image->size));
        alpha = float(image->at(wrapTexel({std::llround(texel.x), std::llround(texel.y)}, image->size, map)).a) / 255;
    }
    if (const Attribute* colors = fadingColorsOf(primitive.mesh, material)) {
        const auto own = viewAs<glm::vec4>(colors);
        alpha *= glm::dot(weights, {own[vertices.x].a, own[vertices.y].a, own[vertices.z].a});
    }
    if (material.alphaCutoff)
        alpha = alpha >= *material.alphaCutoff ? 1 : 0;
    return std::clamp(alpha * material.color.a * (1 - material.transmission), 0.0F, 1.0F);
}

} // namespace tessera::inline occlusion
