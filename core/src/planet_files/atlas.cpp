#include "planet_files/atlas.h"

#include "base/parallel.h"
#include "planet_files/pictures.h"

namespace tessera::planet {

Model bakeMaterials(const SheetLayout& layout, int piece, const Atlas& atlas, const JobControl& job)
{
    std::array<Pixels, 3> pictures;
    pictures.fill(blankPicture(atlas.size()));
    const int sheets = atlas.cells.x * atlas.cells.y;
    for (int index = 0; index < sheets; ++index) {
        const int sheet = piece + index;
        const auto put = [&, corner = atlas.cornerOf(sheet)](const glm::ivec2& pixel, const Look& look) {
            putPixel(pictures[0], corner + pixel, look.color);
            putPixel(pictures[1], corner + pixel, look.normal);
            putPixel(pictures[2], corner + pixel, {255, look.roughness, 0});
        };
        paintMap(layout.terrain, gridOfSheet(layout, sheet, glm::ivec2(atlas.side), atlas.gutter),
                 subJob(job, 0.7 * index / sheets, 0.7 * (index + 1) / sheets), put);
    }
    std::array<EncodedImage, 3> images;
    const auto encode = [&](std::size_t map) {
        images[map] = {std::array{"color", "normal", "roughness"}[map] + layout.suffixOf(piece),
                       encodePng(pictures[map])};
    };
    parallelForEach(images.size(), subJob(job, 0.7, 1), encode, 1);

    const auto mapOf = [](EncodedImage& image) {
        return TextureMap{.image = std::make_shared<const EncodedImage>(std::move(image)),
                          .wrapU = Wrap::Clamp,
                          .wrapV = Wrap::Clamp};
    };
    const Material land{.name = "land" + layout.suffixOf(piece),
                        .image = 0,
                        .wrapU = Wrap::Clamp,
                        .wrapV = Wrap::Clamp,
                        .roughness = 1,
                        .metalRoughnessMap = mapOf(images[2]),
                        .normalMap = mapOf(images[1]),
                        .isDoubleSided = false};
    Model model{.materials = {land, land}, .images = {std::move(images[0])}};
    model.materials[1].name = "sea" + layout.suffixOf(piece);
    return model;
}

} // namespace tessera::planet
