// The figure is a small viking of lofted pieces, who stands in a T, facing +Z.

#include "scene/mesh/sample/sample_model.h"

#include "base/attribute_view.h"
#include "scene/mesh/sample/loft.h"
#include "scene/mesh/sample/sample_clips.h"

#include <tessera/image_codec.h>
#include <tessera/pose.h>

#include <algorithm>
#include <map>

namespace tessera::ui {
namespace sample {
namespace {

enum ShapeIndex { Figure, Helmet, Hammer, Shield };
enum MaterialIndex { Painted, Steel, Brass };
/// Each has a square of the texture.
enum class Paint { Skin, Face, Nose, Eye, Hair, Tunic, Sleeve, Trousers, Leather, Horn, Wood, Boards, Count };

constexpr int squaresPerRow = 4;
constexpr int squareSide = 128;
/// Of a square's side, all round, so that filtering does not reach its neighbours.
constexpr float gutter = 0.0625F;

/// A piece follows `from`, and gives way to `to` between two points.
struct Binding {
    Joint from;
    Joint to = from;
    glm::vec3 start{0};
    glm::vec3 end{1};
};

struct BodyPart {
    Loft loft;
    Binding binding;
    Paint paint = Paint::Skin;
    ShapeIndex shape = Figure;
    MaterialIndex material = Painted;
};

bool isStripe(float along, float stripes, float share)
{
    return glm::fract(along * stripes) < share;
}

/// V counts a loft's rings: on the tunic, which has seven, the third is at 2/6.
Color paintAt(Paint paint, const glm::vec2& uv)
{
    const Color skin = rgb(0xf2b78f);
    const Color cloth = rgb(0x1f7f8c);
    const Color leather = rgb(0x6b3f26);
    const Color cream = rgb(0xf4e9d0);
    switch (paint) {
    case Paint::Face: {
        const float cheek =
            glm::length(glm::vec2(std::abs(uv.x - 0.5F) - 0.125F, uv.y - 0.45F) / glm::vec2(0.06F, 0.09F));
        const bool isHair = std::abs(uv.x - 0.5F) > 0.24F;
        return isHair ? rgb(0xd8601f)
                      : Color(glm::mix(glm::vec3(rgb(0xec8a74)), glm::vec3(skin), glm::smoothstep(0.2F, 1.0F, cheek)));
    }
    case Paint::Nose:
        return rgb(0xee9678);
    case Paint::Eye:
        return glm::length((uv - glm::vec2(0.56F, 0.64F)) / glm::vec2(0.06F, 0.1F)) < 1 ? rgb(0xffffff) : rgb(0x201a26);
    case Paint::Hair:
        return isStripe(uv.x, 16, 0.25F) ? rgb(0xc9541a) : rgb(0xdf6a24);
    case Paint::Tunic:
        if (uv.y < 0.235F + 0.05F * std::abs(glm::fract(uv.x * 12) - 0.5F))
            return cream;
        return uv.y > 0.335F && uv.y < 0.43F ? leather : cloth;
    case Paint::Sleeve:
        return uv.y < 0.4F ? cloth : uv.y < 0.45F ? cream : uv.y < 0.66F ? skin : leather;
    case Paint::Trousers:
        return uv.y > 0.56F ? cream : rgb(0x8a3038);
    case Paint::Leather:
        return leather;
    case Paint::Horn:
        return cream;
    case Paint::Wood:
        return isStripe(uv.x + uv.y * 3, 2, 0.3F) ? leather : rgb(0xb07a45);
    case Paint::Boards:
        return isStripe(uv.x, 4, 0.5F) ? rgb(0xc23b32) : cream;
    default:
        return skin;
    }
}

glm::ivec2 squareOf(Paint paint)
{
    return {int(paint) % squaresPerRow, int(paint) / squaresPerRow};
}

RgbaImage makeTexture()
{
    return generateImage<glm::u8vec4>(glm::ivec2(squaresPerRow * squareSide), [](const glm::ivec2& texel) {
        const glm::ivec2 square = texel / squareSide;
        const glm::vec2 within = glm::fract((glm::vec2(texel) + 0.5F) / float(squareSide));
        const auto paint = Paint(std::min(square.y * squaresPerRow + square.x, int(Paint::Count)));
        return glm::u8vec4(paintAt(paint, (within - gutter) / (1 - 2 * gutter)), 255);
    });
}

/// Those that the right side has too.
std::vector<BodyPart> leftPieces()
{
    const glm::vec3 up(0, 1, 0);
    const Loft arm{{{{0.2, 1.24, 0}},
                    {{0.36, 1.24, 0}, {0.16, 0.16}},
                    {{0.62, 1.24, 0}, {0.125, 0.125}},
                    {{0.74, 1.24, 0}, {0.115, 0.115}},
                    {{0.87, 1.24, 0}, {0.11, 0.11}},
                    {{0.95, 1.24, 0}}},
                   6};
    const Loft leg{{{{0.19, 0.8, 0}},
                    {{0.19, 0.64, 0}, {0.16, 0.17}},
                    {{0.19, 0.42, 0}, {0.125, 0.13}},
                    {{0.19, 0.29, 0}, {0.15, 0.155}},
                    {{0.19, 0.19, 0}, {0.14, 0.145}},
                    {{0.19, 0.12, 0}}},
                   6};
    const Loft boot{{{{0.19, 0.11, -0.17}},
                     {{0.19, 0.11, -0.08}, {0.13, 0.11}},
                     {{0.19, 0.11, 0.18}, {0.15, 0.11}},
                     {{0.19, 0.11, 0.31}}},
                    6,
                    up};
    const Loft moustache{{{{0, 1.56, 0.36}},
                          {{0.1, 1.53, 0.38}, {0.06, 0.055}},
                          {{0.22, 1.49, 0.35}, {0.045, 0.04}},
                          {{0.34, 1.54, 0.29}}},
                         4};
    const Loft brow{{{{0.06, 1.8, 0.335}}, {{0.13, 1.815, 0.315}, {0.028, 0.03}}, {{0.23, 1.785, 0.265}}}, 4};
    const Loft horn{{{{0.22, 1.96, 0}},
                     {{0.33, 2, 0}, {0.1, 0.1}},
                     {{0.49, 2.07, 0}, {0.085, 0.085}},
                     {{0.57, 2.22, 0}, {0.05, 0.05}},
                     {{0.54, 2.36, 0}}},
                    5};
    return {{arm, {LeftArm, LeftForearm, {0.56, 0, 0}, {0.78, 0, 0}}, Paint::Sleeve},
            {ellipsoid({0.98, 1.24, 0}, {0.15, 0.13, 0.14}, 6, 3), {LeftForearm}},
            {leg, {LeftThigh, LeftShin, {0, 0.55, 0}, {0, 0.28, 0}}, Paint::Trousers},
            {boot, {LeftShin}, Paint::Leather},
            {ellipsoid({0.135, 1.71, 0.305}, {0.042, 0.058, 0.035}, 4, 3), {Head}, Paint::Eye},
            {moustache, {Head}, Paint::Hair},
            {brow, {Head}, Paint::Hair},
            {horn, {Head}, Paint::Horn, Helmet}};
}

Joint onTheRight(Joint joint)
{
    return joint < LeftArm ? joint : Joint(joint + RightArm - LeftArm);
}

BodyPart mirrored(BodyPart piece)
{
    const glm::vec3 flip(-1, 1, 1);
    const Binding& left = piece.binding;
    piece.loft.front *= flip;
    for (Loft::Ring& ring : piece.loft.rings)
        ring.centre *= flip;
    piece.binding = {onTheRight(left.from), onTheRight(left.to), left.start * flip, left.end * flip};
    return piece;
}

std::vector<BodyPart> middlePieces()
{
    const glm::vec3 up(0, 1, 0);
    const Loft tunic{{{{0, 0.56, 0}},
                      {{0, 0.58, 0}, {0.41, 0.35}},
                      {{0, 0.76, 0}, {0.43, 0.38}},
                      {{0, 1, 0}, {0.45, 0.4}},
                      {{0, 1.24, 0}, {0.39, 0.32}},
                      {{0, 1.4, 0}, {0.22, 0.2}},
                      {{0, 1.45, 0}}}};
    const Loft beard{{{{0, 1.04, 0.4}},
                      {{0, 1.17, 0.34}, {0.15, 0.1}},
                      {{0, 1.37, 0.2}, {0.32, 0.21}},
                      {{0, 1.53, 0.1}, {0.35, 0.25}},
                      {{0, 1.62, 0.05}}}};
    const Loft buckle{{{{0, 0.83, 0.33}},
                       {{0, 0.83, 0.33}, {0.14, 0.11}},
                       {{0, 0.83, 0.42}, {0.14, 0.11}},
                       {{0, 0.83, 0.44}, {0.1, 0.07}},
                       {{0, 0.83, 0.44}}},
                      4,
                      up,
                      true};
    const Loft dome{{{{0, 1.8, 0}},
                     {{0, 1.86, 0}, {0.35, 0.34}},
                     {{0, 2.01, 0}, {0.315, 0.305}},
                     {{0, 2.13, 0}, {0.18, 0.175}},
                     {{0, 2.17, 0}}}};
    const Loft rim{{{{0, 1.84, 0}},
                    {{0, 1.84, 0}, {0.355, 0.345}},
                    {{0, 1.88, 0}, {0.385, 0.375}},
                    {{0, 1.925, 0}, {0.355, 0.345}},
                    {{0, 1.925, 0}}}};
    const Loft handle{{{{-0.98, 1.24, -0.26}},
                       {{-0.98, 1.24, -0.26}, {0.05, 0.05}},
                       {{-0.98, 1.24, 0.73}, {0.045, 0.045}},
                       {{-0.98, 1.24, 0.73}}},
                      6,
                      up,
                      true};
    const Loft head{{{{-1.23, 1.24, 0.55}},
                     {{-1.23, 1.24, 0.55}, {0.14, 0.14}},
                     {{-1.19, 1.24, 0.55}, {0.19, 0.19}},
                     {{-0.77, 1.24, 0.55}, {0.19, 0.19}},
                     {{-0.73, 1.24, 0.55}, {0.14, 0.14}},
                     {{-0.73, 1.24, 0.55}}},
                    4,
                    up,
                    true};
    const Loft boards{
        {{{0, 1.05, -0.38}}, {{0, 1.05, -0.39}, {0.36, 0.36}}, {{0, 1.05, -0.44}, {0.36, 0.36}}, {{0, 1.05, -0.49}}},
        8,
        up};
    const Binding spine{Hips, Chest, {0, 0.7, 0}, {0, 1.25, 0}};
    return {{tunic, spine, Paint::Tunic},
            {ellipsoid({0, 1.68, 0}, {0.36, 0.34, 0.35}, 8, 5), {Head}, Paint::Face},
            {ellipsoid({0, 1.62, 0.37}, {0.085, 0.075, 0.08}, 6, 3), {Head}, Paint::Nose},
            {beard, {Head, Chest, {0, 1.5, 0}, {0, 0.9, 0}}, Paint::Hair},
            {buckle, spine, {}, Figure, Brass},
            {dome, {Head}, {}, Helmet, Steel},
            {rim, {Head}, {}, Helmet, Brass},
            {handle, {RightForearm}, Paint::Wood, Hammer},
            {head, {RightForearm}, {}, Hammer, Steel},
            {boards, {Chest}, Paint::Boards, Shield},
            {ellipsoid({0, 1.05, -0.48}, {0.1, 0.1, 0.08}, 6, 3), {Chest}, {}, Shield, Brass}};
}

glm::vec3 offsetBy(Morph morph, const BodyPart& piece, const glm::vec3& at)
{
    if (morph == Blink)
        return {0, piece.paint == Paint::Eye ? 0.85F * (1.7F - at.y) : 0, 0};
    const bool isOnBelly = piece.binding.from == Hips && at.z > -0.01F;
    return glm::vec3(0.06F * at.x, 0, 0.12F * at.z) *
           (isOnBelly ? std::max(0.0F, 1 - std::abs(at.y - 0.95F) / 0.4F) : 0);
}

Mesh emptyMesh(ShapeIndex shape)
{
    Mesh mesh;
    mesh.attributes = {{std::string(attribute::normal), 3}, {std::string(attribute::texCoord), 2}};
    mesh.influencesPerVertex = 2;
    for (const char* name : {"breathe", "blink"}) {
        if (shape == Figure)
            mesh.morphTargets.push_back({.deltas = {{std::string(attribute::position), 3}}, .name = name});
    }
    return mesh;
}

template <class Vector>
void appendTo(Attribute& attribute, const Vector& value)
{
    for (int k = 0; k < Vector::length(); ++k)
        attribute.values.push_back(value[k]);
}

void addPiece(const BodyPart& piece, Mesh& mesh)
{
    const Mesh own = makeMesh(piece.loft);
    const Binding& binding = piece.binding;
    const glm::vec3 blend = binding.end - binding.start;
    for (const glm::uvec3& triangle : own.triangles)
        mesh.triangles.push_back(triangle + std::uint32_t(mesh.positions.size()));
    for (std::size_t vertex = 0; vertex < own.positions.size(); ++vertex) {
        const glm::vec3 at = own.positions[vertex];
        mesh.positions.push_back(at);
        const glm::vec2 within = gutter + (1 - 2 * gutter) * viewAs<glm::vec2>(own.find(attribute::texCoord))[vertex];
        appendTo(mesh.attributes[0], viewAs<glm::vec3>(own.find(attribute::normal))[vertex]);
        appendTo(mesh.attributes[1], (glm::vec2(squareOf(piece.paint)) + within) / float(squaresPerRow));
        const float share =
            binding.from == binding.to
                ? 0
                : glm::smoothstep(0.0F, 1.0F, glm::dot(at - binding.start, blend) / glm::dot(blend, blend));
        mesh.influences.push_back({std::uint32_t(binding.from), 1 - share});
        mesh.influences.push_back({std::uint32_t(binding.to), share});
        for (std::size_t morph = 0; morph < mesh.morphTargets.size(); ++morph)
            appendTo(mesh.morphTargets[morph].deltas[0], offsetBy(Morph(morph), piece, at));
    }
}

std::vector<Shape> makeShapes()
{
    std::vector<BodyPart> pieces = middlePieces();
    for (const BodyPart& left : leftPieces())
        pieces.insert(pieces.end(), {left, mirrored(left)});
    std::map<std::pair<ShapeIndex, MaterialIndex>, Mesh> meshes;
    for (const BodyPart& piece : pieces)
        addPiece(piece, meshes.try_emplace({piece.shape, piece.material}, emptyMesh(piece.shape)).first->second);
    std::vector<Shape> shapes = {{"figure"}, {"helmet"}, {"hammer"}, {"shield"}};
    for (auto& [place, mesh] : meshes) {
        normalizeInfluences(mesh);
        shapes[place.first].primitives.push_back({std::move(mesh), place.second});
    }
    return shapes;
}

Model makeFigure()
{
    Model model;
    model.nodes = makeSkeleton();
    Skin& skin = model.skins.emplace_back();
    for (const glm::dmat4& world : poseAt(model).world) {
        skin.joints.push_back(int(skin.joints.size()));
        skin.inverseBindMatrices.push_back(glm::inverse(world));
    }
    model.clips = makeClips(int(model.nodes.size()) + Figure);
    model.shapes = makeShapes();
    for (int shape = 0; shape < int(model.shapes.size()); ++shape)
        model.nodes.push_back({.name = model.shapes[shape].name, .shape = shape, .skin = 0});
    model.materials = {{.name = "paint", .baseColorMap = {shareImageFile("figure", "")}, .roughness = 0.65F},
                       {.name = "steel", .color = {0.62, 0.66, 0.72, 1}, .roughness = 0.3F, .metalness = 1},
                       {.name = "brass", .color = {0.95, 0.66, 0.22, 1}, .roughness = 0.32F, .metalness = 1}};
    return model;
}

} // namespace
} // namespace sample

const ModelRef& sampleModel()
{
    static const ModelRef figure = [] {
        auto loaded = std::make_shared<LoadedModel>(sample::makeFigure());
        loaded->maps.resize(loaded->model.materials.size());
        loaded->maps[sample::Painted][BaseColorMap] = asTexture(sample::makeTexture());
        return loaded;
    }();
    return figure;
}

const ModelRef& encodedSampleModel()
{
    static const ModelRef figure = [] {
        auto loaded = std::make_shared<LoadedModel>(*sampleModel());
        const auto colors = transformImage<Color>(loaded->maps[sample::Painted][BaseColorMap]->colors, std::identity());
        loaded->model.materials[sample::Painted].baseColorMap.image = shareImageFile("figure", encodePng(colors));
        return loaded;
    }();
    return figure;
}

} // namespace tessera::ui
