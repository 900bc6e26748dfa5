#include "maps/baked_material.h"

#include "base/parallel.h"

#include <tessera/image_codec.h>

namespace tessera::inline maps {
namespace {

/// For each channel, by how much its values differ.
template <class Pixel>
auto spreadOf(const Image<Texel>& texels, Pixel Texel::*map)
{
    Pixel least(255);
    Pixel most(0);
    for (const Texel& texel : texels.all()) {
        least = glm::min(least, texel.*map);
        most = glm::max(most, texel.*map);
    }
    return glm::vec<Pixel::length(), int>(most - least);
}

/// By more than about a degree, in more than a speck.
bool bendsNormals(const Image<Texel>& texels)
{
    const auto isBent = [](const Texel& texel) {
        return std::abs(texel.normal.x - 128) + std::abs(texel.normal.y - 128) > 2;
    };
    return std::size_t(std::ranges::count_if(texels.all(), isBent)) > texels.all().size() / 20'000;
}

template <class Pixel, class Stored>
std::string encodeMap(const Image<Texel>& texels, Stored Texel::*map)
{
    return encodePng(transformImage<Pixel>(texels, std::mem_fn(map)));
}

} // namespace

MaterialKind::MaterialKind(const Material& material)
    : blends(material.color.a < 1 || (material.imageHasAlpha && material.blendsAlpha && !material.alphaCutoff)),
      isDoubleSided(material.isDoubleSided.value_or(false)), isUnlit(material.isUnlit),
      transmission(material.transmission)
{
}

Material materialFrom(const BakedAtlas& atlas, bool hasLook, const std::string& name, const JobControl& job)
{
    const Image<Texel>& texels = atlas.texels;
    const Look& any = atlas.anyLook;
    const auto varies = [](const auto& spread) {
        return glm::any(glm::greaterThan(glm::ivec3(spread), glm::ivec3(1)));
    };
    const glm::ivec4 ofColor = hasLook ? spreadOf(texels, &Texel::color) : glm::ivec4(0);
    const glm::ivec3 ofFinish = hasLook ? spreadOf(texels, &Texel::finish) : glm::ivec3(0);
    const bool hasAlpha = ofColor.a > 1;
    const bool hasColor = varies(ofColor) || hasAlpha;
    const bool hasMetal = ofFinish.g > 1 || ofFinish.b > 1;
    const bool hasOcclusion = hasLook && (ofFinish.r > 1 || any.finish.r < 0.99F);
    const bool hasEmission = hasLook && varies(spreadOf(texels, &Texel::emission));

    std::array<SharedImageFile, 4> files;
    const auto encodeFile = [&](std::size_t index) {
        if (index == 0 && bendsNormals(texels))
            files[0] = shareImageFile(name + "_normal", encodeMap<glm::u8vec3>(texels, &Texel::normal));
        if (index == 1 && hasColor)
            files[1] = shareImageFile(name + "_color", hasAlpha ? encodeMap<glm::u8vec4>(texels, &Texel::color)
                                                                : encodeMap<glm::u8vec3>(texels, &Texel::color));
        if (index == 2 && (hasMetal || hasOcclusion))
            files[2] = shareImageFile(name + "_orm", encodeMap<glm::u8vec3>(texels, &Texel::finish));
        if (index == 3 && hasEmission)
            files[3] = shareImageFile(name + "_emission", encodeMap<glm::u8vec3>(texels, &Texel::emission));
    };
    parallelForEach(files.size(), job, encodeFile, 1);
    return {
        .color = {hasColor ? glm::vec3(1) : glm::vec3(any.color), hasAlpha || any.color.a > 0.995F ? 1 : any.color.a},
        .baseColorMap = {files[1]},
        .imageHasAlpha = hasAlpha,
        .roughness = hasMetal ? 1 : any.finish.g,
        .metalness = hasMetal ? 1 : any.finish.b,
        .metalRoughnessMap = {hasMetal ? files[2] : nullptr},
        .normalMap = {files[0]},
        .occlusionMap = {hasOcclusion ? files[2] : nullptr},
        .emission = hasEmission ? glm::vec3(atlas.brightest) : any.emission,
        .emissionMap = {files[3]}};
}

void takeLook(Material& material, const Material& baked)
{
    const bool blends = MaterialKind(material).blends;
    const bool cuts = material.imageHasAlpha && !blends;
    material.color = {glm::vec3(baked.color), blends ? baked.color.a : 1};
    material.imageHasAlpha = baked.imageHasAlpha && (blends || cuts);
    material.blendsAlpha = material.imageHasAlpha && blends;
    material.alphaCutoff = material.imageHasAlpha && cuts ? std::optional(0.5F) : std::nullopt;
    if (cuts && !baked.imageHasAlpha && baked.color.a < 0.5F) {
        // All of it is cut away.
        material.imageHasAlpha = true;
        material.alphaCutoff = 2;
    }
    material.roughness = baked.roughness;
    material.metalness = baked.metalness;
    material.emission = baked.emission;
    material.normalScale = material.occlusionStrength = 1;
    for (const auto map : materialMaps) {
        if (map != &Material::specularMap)
            material.*map = baked.*map;
    }
}

} // namespace tessera::inline maps
