#include "planet_files/atlas.h"

#include "base/parallel.h"
#include "images/images.h"
#include "planet_files/pictures.h"

namespace tessera::planet {

Model bakeMaterials(const SheetLayout& layout, int piece, const Atlas& atlas, const JobControl& job,
                    std::span<float> toCoast)
{
    std::array<Buffer<glm::u8vec3>, 3> pictures;
    pictures.fill(Buffer<glm::u8vec3>(std::size_t(atlas.size().x) * atlas.size().y));
    const int sheets = atlas.cells.x * atlas.cells.y;
    for (int index = 0; index < sheets; ++index) {
        const int sheet = piece + index;
        const auto put = [&, corner = atlas.cornerOf(sheet)](const glm::ivec2& pixel, const Look& look) {
            const std::size_t texel = std::size_t(corner.y + pixel.y) * atlas.size().x + corner.x + pixel.x;
            pictures[0][texel] = look.color;
            pictures[1][texel] = look.normal;
            pictures[2][texel] = {255, look.roughness, 0};
            if (!toCoast.empty())
                toCoast[texel] = look.toCoast;
        };
        paintMap(layout.terrain, gridOfSheet(layout, sheet, glm::ivec2(atlas.side), atlas.gutter),
                 subJob(job, 0.7 * index / sheets, 0.7 * (index + 1) / sheets), put);
    }
    std::array<TextureMap, 3> maps;
    const auto encode = [&](std::size_t map) {
        const Image<glm::u8vec3> picture = makeImage(atlas.size(), std::move(pictures[map]));
        // A quadtree's tiles are streamed by the thousand, and as JPEG they take a quarter of the bytes.
        maps[map] = {.image = shareImageFile(std::array{"color", "normal", "roughness"}[map] + layout.suffixOf(piece),
                                             layout.tile ? encodeJpeg(picture) : encodePng(picture)),
                     .wrapU = Wrap::Clamp,
                     .wrapV = Wrap::Clamp};
    };
    parallelForEach(maps.size(), subJob(job, 0.7, 1), encode, 1);

    const Material land{.name = "land" + layout.suffixOf(piece),
                        .baseColorMap = maps[0],
                        .roughness = 1,
                        .metalRoughnessMap = maps[2],
                        .normalMap = maps[1],
                        .isDoubleSided = false};
    Model model{.materials = {land, land}};
    model.materials[1].name = "sea" + layout.suffixOf(piece);
    return model;
}

} // namespace tessera::planet
