#include "render/model/studio.h"

#include "base/parallel.h"
#include "render/model/studio_room.h"

#include <glm/gtc/constants.hpp>

namespace tessera::ui {
namespace {

constexpr int cubeSide = 256;
constexpr int lastBlur = 5;
constexpr int tableSide = 32;

struct CubeTexel {
    glm::vec3 direction;
    float solidAngle;
    glm::vec3 radiance;
};

/// The room, face by face and row by row as OpenGL lays a cube out.
std::vector<CubeTexel> cubeOfRoom(int side)
{
    std::vector<CubeTexel> texels;
    for (int texel = 0; texel < 6 * side * side; ++texel) {
        const glm::ivec2 at(texel % side, texel / side % side);
        const glm::vec2 p = (glm::vec2(at) + 0.5F) * 2.0F / float(side) - 1.0F;
        const std::array<glm::vec3, 6> onFaces = {
            {{1, -p.y, -p.x}, {-1, -p.y, p.x}, {p.x, 1, p.y}, {p.x, -1, -p.y}, {p.x, -p.y, 1}, {-p.x, -p.y, -1}}};
        const glm::vec3& point = onFaces[texel / (side * side)];
        const float distance = glm::length(point);
        texels.push_back({point / distance, 4 / (float(side * side) * distance * distance * distance),
                          studioRadiance(point / distance)});
    }
    return texels;
}

/// A direction of a GGX microfacet's normal about +Z, from a spiral that spreads `count` of them by their likelihood.
glm::vec3 microfacet(int index, int count, float roughness)
{
    const float share = (float(index) + 0.5F) / float(count);
    const float tangent = roughness * roughness * std::sqrt(share / (1 - share));
    const float angle = 2.39996F * float(index);
    return glm::normalize(glm::vec3(tangent * std::cos(angle), tangent * std::sin(angle), 1));
}

/// The room in a GGX lobe that is seen head on. A narrow lobe is sampled.
glm::vec3 blurNarrowly(const glm::vec3& direction, std::span<const glm::vec3> lobe)
{
    const glm::vec3 across = glm::normalize(glm::cross(direction, {0.01F, 1, 0}));
    const glm::mat3 frame(across, glm::cross(direction, across), direction);
    glm::vec4 sum(0);
    for (const glm::vec3& ray : lobe)
        sum += glm::vec4(studioRadiance(frame * ray), 1) * std::max(ray.z, 0.0F);
    return glm::vec3(sum) / sum.w;
}

/// A wide one would be noisy that way, and is summed over a coarse copy of the room.
glm::vec3 blurWidely(const glm::vec3& direction, float roughness, std::span<const CubeTexel> room)
{
    const float alphaSquared = std::pow(roughness, 4.0F);
    glm::vec4 sum(0);
    for (const CubeTexel& texel : room) {
        const float cosine = std::max(glm::dot(direction, texel.direction), 0.0F);
        const float falloff = (1 + cosine) / 2 * (alphaSquared - 1) + 1;
        sum += glm::vec4(texel.radiance, 1) * (cosine * texel.solidAngle / (falloff * falloff));
    }
    return glm::vec3(sum) / sum.w;
}

std::vector<glm::vec3> prefilteredRoom(int level, std::span<const CubeTexel> coarse)
{
    const float roughness = std::pow(float(level) / lastBlur, 2.0F);
    std::vector<glm::vec3> lobe(level == 2 ? 32 : 0);
    for (std::size_t ray = 0; ray < lobe.size(); ++ray)
        lobe[ray] = glm::reflect(glm::vec3(0, 0, -1), microfacet(int(ray), int(lobe.size()), roughness));
    const std::vector<CubeTexel> cube = cubeOfRoom(cubeSide >> level);
    std::vector<glm::vec3> blurred(cube.size());
    // The first two lobes are narrower than a texel.
    const auto blur = [&](std::size_t texel) {
        blurred[texel] = level < 2    ? cube[texel].radiance
                         : level == 2 ? blurNarrowly(cube[texel].direction, lobe)
                                      : blurWidely(cube[texel].direction, roughness, coarse);
    };
    parallelForEach(cube.size(), {}, blur, 256);
    return blurred;
}

/// Convolved with the cosine, and scaled for the polynomials as the shader has them.
std::array<glm::vec3, 9> harmonicsOf(std::span<const CubeTexel> room)
{
    constexpr float scales[] = {1, 2, 2, 2, 3.75F, 3.75F, 3.75F, 0.9375F, 0.3125F};
    std::array<glm::vec3, 9> sums{};
    for (const auto& [n, solidAngle, radiance] : room) {
        const float polynomials[] = {
            1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.z * n.z, 3 * n.y * n.y - 1};
        for (std::size_t k = 0; k < sums.size(); ++k)
            sums[k] += radiance * (polynomials[k] * scales[k] * solidAngle / (4 * glm::pi<float>()));
    }
    return sums;
}

/// With Smith's height-correlated masking, and Schlick's Fresnel term split into its two parts.
glm::vec2 integrateBrdf(float viewCosine, float roughness)
{
    constexpr int samples = 256;
    const glm::vec3 toEye(std::sqrt(1 - viewCosine * viewCosine), 0, viewCosine);
    const float alphaSquared = std::pow(roughness, 4.0F);
    const auto stretched = [&](float cosine) { return std::sqrt(alphaSquared + (1 - alphaSquared) * cosine * cosine); };
    glm::vec2 sum(0);
    for (int sample = 0; sample < samples; ++sample) {
        const glm::vec3 halfway = microfacet(sample, samples, roughness);
        const float facing = glm::dot(toEye, halfway);
        const float lightCosine = 2 * facing * halfway.z - viewCosine;
        if (lightCosine <= 0)
            continue;
        const float visibility = 0.5F / (lightCosine * stretched(viewCosine) + viewCosine * stretched(lightCosine));
        const float fresnel = std::pow(1 - facing, 5.0F);
        sum += glm::vec2(1 - fresnel, fresnel) * (4 * visibility * lightCosine * facing / halfway.z);
    }
    return sum / std::max(float(samples), sum.x + sum.y);
}

} // namespace

Studio::Studio()
{
    const std::vector<CubeTexel> coarse = cubeOfRoom(20);
    m_harmonics = harmonicsOf(coarse);
    bindTexture(SurroundingsUnit, m_surroundings, GL_TEXTURE_CUBE_MAP);
    for (int level = 0; level <= lastBlur; ++level) {
        const std::vector<glm::vec3> texels = prefilteredRoom(level, coarse);
        for (std::size_t face = 0; face < 6; ++face)
            glTexImage2D(GLenum(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face), level, GL_RGBA16F, cubeSide >> level,
                         cubeSide >> level, 0, GL_RGB, GL_FLOAT, &texels[face * texels.size() / 6]);
    }
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LEVEL, lastBlur);
    filterAndClamp(GL_TEXTURE_CUBE_MAP, GL_LINEAR_MIPMAP_LINEAR);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);

    std::vector<glm::vec2> table;
    for (int row = 0; row < tableSide; ++row) {
        for (int column = 0; column < tableSide; ++column)
            table.push_back(integrateBrdf((float(column) + 0.5F) / tableSide, (float(row) + 0.5F) / tableSide));
    }
    bindTexture(ReflectanceUnit, m_reflectance);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG16, tableSide, tableSide, 0, GL_RG, GL_FLOAT, table.data());
    filterAndClamp(GL_TEXTURE_2D);
    requireNoGlError("the studio's light");
}

void Studio::light(const Program& program, const glm::dmat4& toView) const
{
    bindTexture(SurroundingsUnit, m_surroundings, GL_TEXTURE_CUBE_MAP);
    bindTexture(ReflectanceUnit, m_reflectance);
    program.set("surroundings", SurroundingsUnit);
    program.set("reflectance", ReflectanceUnit);
    program.set("harmonics", m_harmonics);
    program.set("viewToWorld", glm::transpose(glm::mat3(toView)));
    program.set("lastBlur", float(lastBlur));
}

} // namespace tessera::ui
