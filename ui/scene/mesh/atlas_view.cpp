#include "scene/mesh/atlas_view.h"

#include "base/attribute_view.h"
#include "base/text.h"

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

namespace tessera::ui {
namespace {

std::shared_ptr<const Mesh> flatMesh(Mesh mesh)
{
    std::ranges::fill(addAttribute<glm::vec3>(mesh, attribute::normal), glm::vec3(0, 0, 1));
    const std::span<glm::vec2> texCoords = addAttribute<glm::vec2>(mesh, attribute::texCoord);
    std::ranges::transform(mesh.positions, texCoords.begin(),
                           [](const glm::vec3& at) { return glm::vec2(at.x + 0.5F, 0.5F - at.y); });
    return std::make_shared<const Mesh>(std::move(mesh));
}

/// Maps of numbers are treated as sRGB too, so that they look as their files do.
MapImages picturesOf(const Preview& preview, int material)
{
    MapImages pictures;
    for (std::size_t slot = 0; slot < MapSlots; ++slot) {
        const bool isTraced = slot == OcclusionMap && preview.tracedOcclusion[material];
        const ImageRef& image = isTraced ? preview.tracedOcclusion[material] : preview.maps[material][slot];
        if (image && (isTraced || mappingOf(preview.refined.model.materials[material], slot).texCoordSet ==
                                      preview.refined.report.atlasSet))
            pictures[slot] = asTexture(image->colors);
    }
    return pictures;
}

/// Null if there is no such map.
ImageRef imageOf(const AtlasOverlay& atlas, const BakedOcclusion* occlusion, AtlasView wanted)
{
    if (wanted == AtlasView::Occlusion && occlusion && occlusion->ofPrimitives[atlas.primitive].image)
        return occlusion->ofPrimitives[atlas.primitive].image;
    constexpr std::array slots = {BaseColorMap, NormalMap, MetalRoughnessMap, OcclusionMap, EmissionMap};
    return wanted == AtlasView::Charts ? nullptr
                                       : atlas.pictures[slots[std::size_t(wanted) - std::size_t(AtlasView::Color)]];
}

} // namespace

AtlasOverlay makeAtlasOverlay(const PreviewRef& preview, const JobControl& job)
{
    const Model& model = preview->refined.model;
    const RefineReport& report = preview->refined.report;
    const auto texCoordsOf = [&](const Primitive& primitive) {
        return viewAs<glm::vec2>(primitive.mesh.find("TEXCOORD_" + std::to_string(report.atlasSet)));
    };
    const auto imagesOf = [&](const Primitive& primitive) {
        const Material none;
        const Material& material = primitive.material < 0 ? none : model.materials[primitive.material];
        return std::pair(material.baseColorMap.image, material.normalMap.image);
    };
    AtlasOverlay atlas{preview};
    const Primitive* largest = nullptr;
    std::size_t number = 0;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            if (!texCoordsOf(primitive).empty() &&
                (!largest || primitive.mesh.triangles.size() > largest->mesh.triangles.size())) {
                largest = &primitive;
                atlas.primitive = number;
            }
            ++number;
        }
    }
    if (!largest)
        return atlas;
    if (largest->material >= 0)
        atlas.pictures = picturesOf(*preview, largest->material);
    Model flat{.shapes = {{.primitives = {{}}}}};
    Mesh& charts = flat.shapes[0].primitives[0].mesh;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            if (texCoordsOf(primitive).empty() ||
                (imagesOf(primitive) != imagesOf(*largest) && (report.bake || !report.atlas)))
                continue;
            for (const glm::uvec3& corners : primitive.mesh.triangles)
                charts.triangles.push_back(corners + std::uint32_t(charts.positions.size()));
            for (const glm::vec2& at : texCoordsOf(primitive))
                charts.positions.push_back(glm::length(at) < 1e6F ? glm::vec3(at.x - 0.5F, 0.5F - at.y, 0)
                                                                  : glm::vec3(0));
        }
    }
    Mesh borders;
    for (const EdgeFaults& faults : findEdgeFaults(flat, job)) {
        for (const glm::uvec2& ends : faults.open)
            addLine(borders, charts.positions[ends.x], charts.positions[ends.y]);
    }
    atlas.borders = std::make_shared<const Mesh>(std::move(borders));
    atlas.charts = flatMesh(std::move(charts));
    return atlas;
}

void addAtlasView(const AtlasOverlay& atlas, const BakedOcclusion* occlusion, AtlasView wanted, const Rect& rect,
                  Frame& frame)
{
    static const std::shared_ptr<const Mesh> square =
        flatMesh({.positions = {{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}},
                  .triangles = {{0, 1, 2}, {0, 2, 3}}});
    // The caption needs room below.
    const double across = std::min(0.94 * rect.size.x, 0.8 * rect.size.y);
    View view{.rect = rect, .camera = {.fov = 20}};
    const double distance = rect.size.y / across / 2 / std::tan(glm::radians(view.camera.fov / 2));
    view.camera.view = glm::translate(glm::dmat4(1), {0, 0.02, -distance});
    view.camera.nearPlane = distance / 2;
    view.camera.farPlane = 2 * distance;

    const ImageRef image = atlas.charts ? imageOf(atlas, occlusion, wanted) : nullptr;
    const auto unlit = [](const Color& color) {
        return Material{.color = {toLinear(color), 1}, .isDoubleSided = true, .isUnlit = true};
    };
    view.items.emplace_back(
        SkinnedItem{.mesh = square, .material = unlit(rgb(image ? 0xffffff : 0x14161b)), .maps = {image}});
    const glm::dmat4 inFront = glm::translate(glm::dmat4(1), {0, 0, 1e-3});
    if (atlas.charts && !image)
        view.items.emplace_back(SkinnedItem{
            .mesh = atlas.charts, .model = inFront, .style = {.wireOverlay = true}, .material = unlit(rgb(0x7f93b5))});
    if (atlas.borders && !atlas.borders->triangles.empty())
        view.items.emplace_back(SkinnedItem{
            .mesh = atlas.borders, .model = inFront, .lines = Lines{rgb(0xffa23c), 1, true, image ? 0.6F : 1}});
    frame.views.push_back(std::move(view));

    constexpr std::array titles = {"",          "UV charts", "Colour", "Normals", "Roughness and metal",
                                   "Occlusion", "Emission"};
    const std::optional<AtlasReport>& made = atlas.preview->refined.report.atlas;
    const std::string detail =
        !atlas.charts                 ? "The model has no UVs"
        : image                       ? fmt::format("{}×{}", image->size.x, image->size.y)
        : wanted != AtlasView::Charts ? "There is no such map"
        : made ? fmt::format("{}, using {:.0f}% of the atlas", groupDigits(double(made->charts)), 100 * made->usedShare)
               : "The model's own";
    frame.annotations.captions.push_back(
        {glm::dvec2(rect.origin.x + rect.size.x / 2.0, rect.size.y) / glm::dvec2(frame.size),
         titles[std::size_t(wanted)], detail});
}

const ImageRef& checkerImage()
{
    static const ImageRef image = asTexture(generateImage<glm::u8vec4>({1024, 1024}, [](const glm::ivec2& at) {
        // The tint tells the charts apart.
        const glm::ivec2 square = at / 32;
        const glm::ivec3 tint(4 * square.x, 4 * square.y, 124 - 2 * (square.x + square.y));
        return glm::ivec4((square.x + square.y) % 2 == 0 ? tint + 20 : tint / 2 + 190, 255);
    }));
    return image;
}

} // namespace tessera::ui
