#include "maps/fine_surface.h"

#include "base/attribute_view.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <tessera/tangents.h>

namespace tessera::inline maps {
namespace {

std::vector<PlacedPart> withNeededTangents(const Model& model, std::vector<PlacedPart> parts)
{
    for (PlacedPart& part : parts) {
        Mesh& mesh = part.mesh;
        const TextureMap& map = materialOf(model, part.place.in(model)).normalMap;
        if (map.image && hasNormals(&mesh) && !mesh.find(attribute::tangent) &&
            !texCoordsOf(mesh, map.texCoordSet).empty())
            addTangents(mesh, map.texCoordSet);
    }
    return parts;
}

float cutAtAHalf(float alpha, float cutoff)
{
    return alpha < cutoff ? 0.5F * alpha / cutoff : 1 - 0.5F * (1 - alpha) / std::max(1 - cutoff, 1e-6F);
}

} // namespace

FineSurface::FineSurface(const Model& model, std::vector<PlacedPart> placed, Textures& textures, const JobControl& job)
    : parts(withNeededTangents(model, std::move(placed))), joined(meshesOf(parts)),
      tree(joined.positions, joined.triangles, job)
{
    for (const PlacedPart& part : parts) {
        const Mesh& mesh = part.mesh;
        const Material& material = materialOf(model, part.place.in(model));
        const auto mapOf = [&](const TextureMap& mapping, Encoding encoding, bool hasAlpha = false) {
            const auto texCoords = texCoordsOf(mesh, mapping.texCoordSet);
            return texCoords.empty() ? Map()
                                     : Map{textures.find(mapping, encoding, hasAlpha, job), &mapping, texCoords};
        };
        m_shaders.push_back(
            {&mesh, &material, viewAs<glm::vec3>(mesh.find(attribute::normal)),
             viewAs<glm::vec4>(mesh.find(attribute::tangent)), mesh.find(attribute::color),
             mapOf(material.baseColorMap, Encoding::Srgb, material.imageHasAlpha),
             mapOf(material.metalRoughnessMap, Encoding::Linear), mapOf(material.normalMap, Encoding::Linear),
             mapOf(material.occlusionMap, Encoding::Linear), mapOf(material.bakedOcclusionMap, Encoding::Linear),
             mapOf(material.emissionMap, Encoding::Srgb)});
    }
}

FineSurface::Sample FineSurface::sampleAt(const SamplePoint& point, float area) const
{
    const auto [part, triangle] = joined.origin(point.triangle);
    return {m_shaders[part], parts[part].mesh.triangles[triangle], point.weights, area};
}

inline glm::vec4 FineSurface::Sample::read(const Map& map) const
{
    if (!map.texture)
        return glm::vec4(1);
    const Buffer<glm::vec3>& positions = shader.mesh->positions;
    const glm::vec3 inSpace =
        glm::cross(positions[corners.y] - positions[corners.x], positions[corners.z] - positions[corners.x]);
    const glm::mat2 inImage(map.texCoords[corners.y] - map.texCoords[corners.x],
                            map.texCoords[corners.z] - map.texCoords[corners.x]);
    return map.texture->at(blend(map.texCoords), area * std::abs(glm::determinant(inImage)) / glm::length(inSpace),
                           *map.mapping);
}

Look FineSurface::lookAt(const SamplePoint& point, float area) const
{
    const Sample sample = sampleAt(point, area);
    const Shader& shader = sample.shader;
    const Material& material = *shader.material;
    glm::vec4 color = material.color * sample.read(shader.color);
    if (shader.colors && shader.colors->components == 3)
        color *= glm::vec4(sample.blend(viewAs<glm::vec3>(shader.colors)), 1);
    if (shader.colors && shader.colors->components == 4)
        color *= sample.blend(viewAs<glm::vec4>(shader.colors));
    color.a = !material.imageHasAlpha ? material.color.a
              : material.alphaCutoff  ? cutAtAHalf(color.a, *material.alphaCutoff)
                                      : color.a;
    const glm::vec4 finish = sample.read(shader.finish);
    const float open = glm::mix(1.0F, sample.read(shader.occlusion).r, material.occlusionStrength) *
                       sample.read(shader.bakedOcclusion).r;
    return {color,
            {open, material.roughness * finish.g, material.metalness * finish.b},
            material.emission * glm::vec3(sample.read(shader.emission))};
}

glm::vec3 FineSurface::normalAt(const SamplePoint& point, float area) const
{
    const Sample sample = sampleAt(point, area);
    const Shader& shader = sample.shader;
    if (shader.normals.empty())
        return unitOrZero(areaNormal(shader.mesh->positions, sample.corners));
    const glm::vec3 normal = sample.blend(shader.normals);
    if (!shader.normal.texture)
        return roughUnitOr(normal, glm::vec3(0));
    const glm::vec4 tangent = sample.blend(shader.tangents);
    const glm::vec3 bent =
        (2.0F * glm::vec3(sample.read(shader.normal)) - 1.0F) * glm::vec3(glm::vec2(shader.material->normalScale), 1);
    return roughUnitOr(
        glm::mat3(tangent, glm::cross(normal, glm::vec3(tangent)) * (tangent.w < 0 ? -1.0F : 1.0F), normal) * bent,
        normal);
}

} // namespace tessera::inline maps
