#include "formats/occlusion_product.h"

#include "base/bilinear.h"
#include "base/parallel.h"
#include "images/images.h"
#include "mesh/vertices.h"
#include "model/wrapping.h"

namespace tessera::inline formats {
namespace {

float redAt(const RgbaImage& image, const TextureMap& mapping, const glm::dvec2& uv)
{
    const glm::dvec2 place = glm::clamp(uv * glm::dvec2(image.size) - 0.5, -1e9, 1e9);
    return filterLinearly(place, [&](int x, int y) {
        return float(image.at(wrapTexel({x, y}, image.size, mapping)).r) / 255;
    });
}

glm::dmat3x2 cornersIn(const TextureMap& mapping, std::span<const glm::vec2> texCoords, const glm::uvec3& triangle)
{
    const glm::dmat3 given(glm::dvec3(texCoords[triangle.x], 1), glm::dvec3(texCoords[triangle.y], 1),
                           glm::dvec3(texCoords[triangle.z], 1));
    return {glm::dmat3(mapping.uvTransform) * given};
}

/// Calls visit(texel, weights, distance) for each texel in a triangle or in the gutter around it, for one repeat of the
/// image at most. The corners and the distance from the triangle are in texels.
template <class Visit>
void forEachTexelNear(const glm::dmat3x2& corners, const glm::ivec2& size, const Visit& visit)
{
    constexpr double gutter = 4;
    const glm::dmat2 edges(corners[1] - corners[0], corners[2] - corners[0]);
    const glm::dvec2 low = glm::floor(glm::min(glm::min(corners[0], corners[1]), corners[2]) - gutter);
    const glm::dvec2 high = glm::max(glm::max(corners[0], corners[1]), corners[2]) + gutter;
    if (!(std::abs(glm::determinant(edges)) > 0 && glm::length(low) < 1e9))
        return;
    const glm::dmat2 inverse = glm::inverse(edges);
    const glm::ivec2 count = glm::min(high - low, glm::dvec2(size) + 2 * gutter);
    for (int y = 0; y <= count.y; ++y) {
        for (int x = 0; x <= count.x; ++x) {
            const glm::dvec2 texel = low + glm::dvec2(x, y);
            const glm::dvec2 along = inverse * (texel + 0.5 - corners[0]);
            glm::dvec3 weights = glm::max(glm::dvec3(1 - along.x - along.y, along), 0.0);
            weights /= weights.x + weights.y + weights.z;
            if (const double distance = glm::distance(corners * weights, texel + 0.5); distance <= gutter)
                visit(glm::ivec2(texel), weights, float(distance));
        }
    }
}

/// The values of a map that is laid on in another way, for each texel of an image that is laid on as `mapping` says.
std::vector<float> transferMap(const RgbaImage& image, const TextureMap& own, const TextureMap& mapping,
                               const glm::ivec2& size, std::span<const Mesh* const> meshes, const JobControl& job)
{
    std::vector<float> values(std::size_t(size.x) * size.y, 1);
    std::vector<float> nearest(values.size(), HUGE_VALF);
    for (const Mesh* mesh : meshes) {
        const std::span<const glm::vec2> from = texCoordsOf(*mesh, own.texCoordSet);
        const std::span<const glm::vec2> to = texCoordsOf(*mesh, mapping.texCoordSet);
        for (std::size_t index = 0; !from.empty() && !to.empty() && index < mesh->triangles.size(); ++index) {
            checkpoint(job, 0);
            const glm::dmat3x2 source = cornersIn(own, from, mesh->triangles[index]);
            const glm::dmat3x2 target =
                glm::dmat2(size.x, 0, 0, size.y) * cornersIn(mapping, to, mesh->triangles[index]);
            forEachTexelNear(target, size, [&](const glm::ivec2& at, const glm::dvec3& weights, float distance) {
                const std::size_t texel = std::size_t(wrapTexel(at.y, size.y, mapping.wrapV)) * size.x +
                                          wrapTexel(at.x, size.x, mapping.wrapU);
                if (distance < nearest[texel]) {
                    nearest[texel] = distance;
                    values[texel] = redAt(image, own, source * weights);
                }
            });
        }
    }
    return values;
}

} // namespace

std::string multiplyOcclusion(const TextureMap& bake, const Material& material, std::span<const Mesh* const> meshes,
                              const JobControl& job)
{
    const TextureMap& own = material.occlusionMap;
    const RgbaImage baked = decodeTexture(bake.image->bytes);
    const RgbaImage map = decodeTexture(own.image->bytes);
    const auto size = sizeForBoth(baked, map);
    if (!size)
        return {};
    const std::vector<float> transferred =
        own.liesAs(bake) ? std::vector<float>() : transferMap(map, own, bake, *size, meshes, job);
    Buffer<std::uint8_t> product(std::size_t(size->x) * size->y);
    parallelForEach(product.size(), job, [&](std::size_t texel) {
        const glm::dvec2 uv = (glm::dvec2(texel % size->x, texel / size->x) + 0.5) / glm::dvec2(*size);
        const float before = std::lerp(1.0F, transferred.empty() ? redAt(map, own, uv) : transferred[texel],
                                       std::clamp(material.occlusionStrength, 0.0F, 1.0F));
        product[texel] = std::uint8_t(std::lround(255 * before * redAt(baked, bake, uv)));
    });
    return encodePng(makeImage(*size, std::move(product)));
}

} // namespace tessera::inline formats
