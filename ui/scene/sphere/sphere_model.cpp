// No format can say "this picture, and a plain colour round it". So the triangles that the decal touches get a copy of
// the picture with a margin of that colour, and all others a plain material, where no mipmap can leave a ghost.

#include "scene/sphere/sphere_model.h"

#include "base/attribute_view.h"
#include "scene/shininess.h"

#include <tessera/image_codec.h>

namespace tessera::ui {
namespace {

bool touchesPicture(const std::array<glm::vec2, 3>& uvs)
{
    const glm::vec2 low = glm::min(uvs[0], glm::min(uvs[1], uvs[2]));
    const glm::vec2 high = glm::max(uvs[0], glm::max(uvs[1], uvs[2]));
    if (low.x > 1 || low.y > 1 || high.x < 0 || high.y < 0)
        return false;
    for (std::size_t k = 0; k < 3; ++k) {
        const glm::vec2 edge = uvs[(k + 1) % 3] - uvs[k];
        glm::vec2 inward(-edge.y, edge.x);
        inward *= glm::sign(glm::dot(inward, uvs[(k + 2) % 3] - uvs[k]));
        const glm::vec2 innermostCorner = glm::step(0.0F, inward);
        if (glm::dot(inward, innermostCorner - uvs[k]) < 0)
            return false;
    }
    return true;
}

/// A PNG of the image over the colour, with a margin of the colour on each side.
std::string onBackdrop(const RgbaImage& image, const Color& color, const glm::ivec2& margin)
{
    const glm::vec3 backdrop = toLinear(color);
    return encodePng(generateImage<Color>(image.size + 2 * margin, [&](const glm::ivec2& texel) -> Color {
        const glm::ivec2 within = texel - margin;
        if (glm::any(glm::lessThan(within, glm::ivec2(0))) || glm::any(glm::greaterThanEqual(within, image.size)))
            return color;
        const glm::u8vec4 pixel = image.at(within);
        if (pixel.a == 255)
            return pixel;
        const glm::vec3 mixed = glm::min(toLinear(Color(pixel)) + backdrop * (1 - float(pixel.a) / 255), 1.0F);
        return glm::round(glm::vec3(toSrgb(mixed.r), toSrgb(mixed.g), toSrgb(mixed.b)) * 255.0F);
    }));
}

/// Wide enough for the coarser mipmaps and, where the size allows, for viewers that repeat every texture.
glm::ivec2 marginFor(std::span<const glm::vec2> uvs, const glm::ivec2& size)
{
    glm::vec2 overhang(0);
    for (const glm::vec2& uv : uvs)
        overhang = glm::max(overhang, glm::abs(uv - 0.5F) - 0.5F);
    const int least = std::max(size.x, size.y) / 32 + 2;
    const glm::ivec2 wanted = glm::ivec2(glm::min(overhang, 3.0F) * glm::vec2(size)) + 2;
    return glm::max(glm::min(wanted, (8192 - size) / 2), least);
}

/// Splits the sphere into the part under the decal and the rest, and returns the image's margin.
glm::ivec2 splitAtDecal(Shape& shape, const glm::ivec2& imageSize)
{
    const Mesh whole = std::move(shape.primitives[0].mesh);
    const auto uvs = viewAs<glm::vec2>(whole.find(attribute::texCoord));
    Buffer<glm::uvec3> covered;
    Buffer<glm::uvec3> bare;
    for (const glm::uvec3& triangle : whole.triangles)
        (touchesPicture({uvs[triangle.x], uvs[triangle.y], uvs[triangle.z]}) ? covered : bare).push_back(triangle);
    shape.primitives.clear();
    shape.primitives.push_back({extractTriangles(whole, covered), 0});
    shape.primitives.push_back({extractTriangles(whole, bare), 1});

    const glm::ivec2 margin =
        marginFor(viewAs<glm::vec2>(shape.primitives[0].mesh.find(attribute::texCoord)), imageSize);
    for (Primitive& primitive : shape.primitives) {
        for (glm::vec2& uv : editAs<glm::vec2>(*primitive.mesh.find(attribute::texCoord)))
            uv = (glm::dvec2(uv) * glm::dvec2(imageSize) + glm::dvec2(margin)) / glm::dvec2(imageSize + 2 * margin);
    }
    std::erase_if(shape.primitives, [](const Primitive& primitive) { return primitive.mesh.triangles.empty(); });
    return margin;
}

} // namespace

SphereOptions optionsForFile(SphereOptions options, const std::filesystem::path& path)
{
    options.tangents = requireFormat(path, FileAccess::Write).holds.tangents != Support::None;
    validate(options);
    const double vertexBytes = options.mapping == SphereMapping::None ? 24 : 48;
    requireRoomFor(countTriangles(options) * (12 + vertexBytes / 2), path);
    return options;
}

Diagnostics warnOfCutPolygons(const SphereOptions& options)
{
    if (!options.dual || options.mapping == SphereMapping::None)
        return {};
    return {{DiagnosticCode::OutputLoss,
             "A texture cuts polygons of the dual into triangles. Without one, OBJ and PLY keep them all whole."}};
}

Model makeSphereModel(const SphereOptions& options, const SphereFinish& finish, const JobControl& job)
{
    Model model;
    Shape& shape = model.shapes.emplace_back(Shape{.name = "sphere"});
    shape.primitives.push_back({makeSphere(options, job), finish.color ? 0 : -1});
    if (!finish.color)
        return model;
    const float roughness = roughnessFor(finish.shininess);
    const Material plain{.name = "plain", .color = {toLinear(*finish.color), 1}, .roughness = roughness};
    if (!finish.texture || options.mapping == SphereMapping::None) {
        model.materials = {plain};
        return model;
    }

    const LoadedImage& image = *finish.texture;
    const bool decal = options.mapping == SphereMapping::Decal;
    const glm::ivec2 margin = decal ? splitAtDecal(shape, image.size) : glm::ivec2(0);
    const std::string name = image.path.empty() ? "chart" : std::filesystem::path(image.path).stem().string();
    const bool asItIs = !decal && !image.portableBytes.empty();
    const TextureMap map{
        .image = shareImageFile(name, asItIs ? image.portableBytes : onBackdrop(image.colors, *finish.color, margin)),
        .wrapU = decal ? Wrap::Clamp : Wrap::Repeat,
        .wrapV = Wrap::Clamp};
    model.materials = {{.name = decal ? "decal" : "map", .baseColorMap = map, .roughness = roughness}};
    // Viewers disagree on the colour space of OBJ's colours, but treat two images alike.
    if (decal)
        model.materials.push_back({.name = plain.name,
                                   .baseColorMap = {shareImageFile(plain.name, onBackdrop({}, *finish.color, {2, 2}))},
                                   .roughness = roughness});
    return model;
}

} // namespace tessera::ui
