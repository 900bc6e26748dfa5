#include "occlusion/opacity.h"

#include "base/attribute_view.h"
#include "base/bilinear.h"
#include "base/parallel.h"
#include "model/wrapping.h"

#include <algorithm>

namespace tessera {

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
        if (!material.imageHasAlpha || std::size_t(material.image) >= model.images.size() ||
            m_images.contains(material.image))
            continue;
        checkpoint(withoutProgress(job), 0);
        Pixels pixels = decodeImage(model.images[material.image].bytes);
        m_images[material.image] = !pixels.bytes.empty() && hasTransparency(pixels) ? std::move(pixels) : Pixels();
    }
}

const Pixels* Opacities::alphaOf(const Material& material) const
{
    const auto found = m_images.find(material.imageHasAlpha ? material.image : -1);
    return found == m_images.end() || found->second.bytes.empty() ? nullptr : &found->second;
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
    const Pixels* image = alphaOf(material);
    if (const auto uvs = image ? texCoordsOf(primitive.mesh, material.texCoordSet) : std::span<const glm::vec2>();
        !uvs.empty()) {
        const glm::vec2 uv = uvs[vertices.x] * weights.x + uvs[vertices.y] * weights.y + uvs[vertices.z] * weights.z;
        const glm::vec2 texel =
            glm::vec2(material.uvTransform * glm::vec3(uv, 1)) * glm::vec2(image->width, image->height);
        const auto x = std::size_t(wrapTexel(std::llround(std::floor(texel.x)), image->width, material.wrapU));
        const auto y = std::size_t(wrapTexel(std::llround(std::floor(texel.y)), image->height, material.wrapV));
        alpha = float(image->bytes[(y * image->width + x + 1) * image->channels - 1]) / 255;
    }
    if (const Attribute* colors = fadingColorsOf(primitive.mesh, material)) {
        const auto own = viewAs<glm::vec4>(colors);
        alpha *= glm::dot(weights, {own[vertices.x].a, own[vertices.y].a, own[vertices.z].a});
    }
    if (material.alphaCutoff)
        alpha = alpha >= *material.alphaCutoff ? 1 : 0;
    return std::clamp(alpha * material.color.a * (1 - material.transmission), 0.0F, 1.0F);
}

} // namespace tessera
