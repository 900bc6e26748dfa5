#include "render/planet/terrain_drawer.h"

#include "frame/strokes.h"

#include <algorithm>
#include <random>

namespace tessera::ui {
namespace {

constexpr int grainSide = 256;
/// More new patches than a flight brings into one frame.
constexpr std::size_t mostPassing = 100;

/// Bumps that tile, for detail finer than a patch's texture: their slope in red and green, and their height in blue.
std::vector<glm::u8vec4> makeGrain()
{
    std::minstd_rand engine(1);
    std::vector<glm::vec3> sums(grainSide * grainSide, glm::vec3(0));
    for (const int cells : {11, 23, 47, 97}) {
        std::vector<float> knots(std::size_t(cells * cells));
        std::ranges::generate(knots, [&] { return float(engine() % 2001) / 1000 - 1; });
        for (int texel = 0; texel < grainSide * grainSide; ++texel) {
            const glm::vec2 place = glm::vec2(texel % grainSide, texel / grainSide) * float(cells) / float(grainSide);
            const glm::vec2 along = glm::fract(place);
            const glm::vec2 eased = along * along * (3.0F - 2.0F * along);
            const auto knot = [&](int x, int y) {
                return knots[(int(place.x) + x) % cells + (int(place.y) + y) % cells * cells];
            };
            const glm::vec2 rows =
                glm::mix(glm::vec2(knot(0, 0), knot(0, 1)), glm::vec2(knot(1, 0), knot(1, 1)), eased.x);
            const glm::vec2 rise(glm::mix(knot(1, 0) - knot(0, 0), knot(1, 1) - knot(0, 1), eased.y), rows.y - rows.x);
            sums[texel] += glm::vec3(rise * 4.0F * along * (1.0F - along), glm::mix(rows.x, rows.y, eased.y) * 1.3F) *
                           std::pow(float(cells) / 97, 0.3F);
        }
    }
    std::vector<glm::u8vec4> texels(sums.size());
    std::ranges::transform(sums, texels.begin(), [](const glm::vec3& sum) {
        return glm::u8vec4(glm::clamp(128.0F + 45.0F * sum, 0.0F, 255.0F), 255);
    });
    return texels;
}

/// Each has a shader of its own, which leaves out what its patches do not need.
struct PatchKind {
    bool isBlended;
    bool isDry;
    bool isNearCover;

    bool operator==(const PatchKind&) const = default;
};

PatchKind kindOf(const PlacedPatch& placed, const TerrainItem& item, const CoverShadows* shadows)
{
    const OrientedBox& box = placed.patch->bounds;
    const double away = glm::distance(box.centre, item.light.eye) - glm::length(box.halfSize) - item.altitude;
    return {placed.parent != nullptr, placed.patch->isDry && (!placed.parent || placed.parent->isDry),
            shadows && away < 2.5 * shadows->reachOf(CoverShadows::cascades - 1)};
}

const Program& useTerrain(const PassContext& context, const TerrainItem& item, PatchKind kind, AirMaps& maps)
{
    const SurfaceStyle& style = item.style;
    ProgramRecipe recipe{.vertex = "terrain.vert",
                         .fragment = {"terrain_material.glsl", "terrain_lighting.glsl", "terrain.frag"}};
    recipe.defineIf(kind.isBlended, "BLENDED");
    recipe.defineIf(kind.isDry, "DRY");
    recipe.defineIf(kind.isNearCover, "COVER_SHADOWS");
    recipe.defineIf(item.coloring == TerrainItem::Coloring::Natural || item.coloring == TerrainItem::Coloring::Map,
                    "PAINTED");
    recipe.defineIf(item.coloring == TerrainItem::Coloring::Map, "MAPPED");
    recipe.defineIf(style.shading == Shading::Flat, "FLAT");
    recipe.defineIf(style.shading == Shading::Wireframe, "WIREFRAME");
    recipe.defineIf(style.hasWires(), "WIRES");
    recipe.defineIf(item.patches[0].patch->hasRoughness, "ROUGHNESS");
    recipe.defineIf(item.hasShadows, "SHADOWS");
    const Program& program = useAirAndClouds(context, recipe, item.light, maps);

    const glm::dvec3 eye = item.light.eye / item.light.unit;
    // An eye too far for whole numbers is also too far for the remainder to matter.
    const glm::ivec3 whole = glm::clamp(eye, -1e9, 1e9);
    program.set("eyeWhole", whole);
    program.set("eyeRemainder", glm::vec3(eye - glm::dvec3(whole)));
    program.set("radiiPerUnit", float(item.light.unit / item.light.radius));
    const Camera& camera = context.view.camera;
    program.set("nearPlane", float(camera.nearPlane / item.light.unit));
    program.set("depthScale", logDepthScale(camera));
    program.set("shininess", style.shininess);
    program.set("wireReach", style.lineWidth ? (strokeWidth(context.frame, style) + 1) / 2 : 1.0F);
    program.set("shallowWater", item.shallowWater);
    program.set("deepWater", item.deepWater);
    program.set("clock", item.light.clock);
    program.set("parentTexture", ParentTextureUnit);
    program.set("grainTexture", GrainUnit);
    program.set("ownHorizons", OwnHorizonsUnit);
    program.set("parentHorizons", ParentHorizonsUnit);
    return program;
}

/// The first layer of a patch's horizons that those bearings need, and their number, which divides that of all.
glm::ivec2 layersFor(const glm::vec4& bearings)
{
    constexpr int few = 4;
    // With some to spare, for the corners of its children.
    const int first = int(std::floor(std::min({bearings.x, bearings.y, bearings.z, bearings.w}) - 0.25F));
    const int last = int(std::ceil(std::max({bearings.x, bearings.y, bearings.z, bearings.w}) + 0.25F));
    return last - first < few ? glm::ivec2((first + horizonBearings) % horizonBearings, few)
                              : glm::ivec2(0, horizonBearings);
}

void uploadHorizons(const TerrainPatch& patch, const glm::ivec2& layers)
{
    constexpr std::size_t layerSize = std::size_t{patchSide} * patchSide;
    Buffer<glm::u8vec2> ring(layers.y * layerSize);
    for (int layer = layers.x; layer < layers.x + layers.y; ++layer)
        std::copy_n(&patch.horizons[layer % horizonBearings * layerSize], layerSize,
                    &ring[layer % layers.y * layerSize]);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 2);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RG8, patchSide, patchSide, layers.y, 0, GL_RG, GL_UNSIGNED_BYTE, ring.data());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    filterAndClamp(GL_TEXTURE_3D);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_R, GL_REPEAT);
    requireNoGlError("the terrain's shadows");
}

void drawPart(const ThinnedPatches::Part& part)
{
    glDrawElementsBaseVertex(GL_TRIANGLES, GLsizei(3 * part.triangles), GL_UNSIGNED_SHORT,
                             bufferOffset(part.firstTriangle * sizeof(glm::u16vec3)), GLint(part.firstVertex));
}

} // namespace

TerrainDrawer::Shared::Shared()
{
    Buffer<glm::u16vec3> all;
    for (int stitch = 0; stitch < 16; ++stitch) {
        firstByte[stitch] = std::span(all).size_bytes();
        std::ranges::copy(patchTriangles(stitch), std::back_inserter(all));
    }
    upload(indices, GL_ARRAY_BUFFER, all);
    bindTexture(GrainUnit, grain);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, grainSide, grainSide, 0, GL_RGBA, GL_UNSIGNED_BYTE, makeGrain().data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    constexpr std::array<std::uint8_t, 2> open = {0, 255};
    bindTexture(OwnHorizonsUnit, openHorizons, GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RG8, 1, 1, 1, 0, GL_RG, GL_UNSIGNED_BYTE, open.data());
    filterAndClamp(GL_TEXTURE_3D);
}

TerrainDrawer::Vertices::Vertices(const GlBuffer& indices)
{
    glBindVertexArray(vertexArray.name());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.name());
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
    for (const GLuint location : {0, 1, 2})
        glEnableVertexAttribArray(location);
    glVertexAttribIPointer(0, 4, GL_SHORT, sizeof(PatchVertex), nullptr);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(PatchVertex),
                          bufferOffset(offsetof(PatchVertex, remainder)));
    glVertexAttribPointer(2, 3, GL_FLOAT, GL_FALSE, sizeof(PatchVertex), bufferOffset(offsetof(PatchVertex, toCoarse)));
}

void TerrainDrawer::bindTextures(const std::shared_ptr<const TerrainPatch>& patch, const glm::vec4& sunBearings,
                                 int paintUnit, int horizonsUnit)
{
    // A picture draws each patch once, so copies are kept only from the second time.
    bool isFirstTime = false;
    std::optional<Textures>& kept = m_textures.get(patch, [&] {
        isFirstTime = true;
        return std::optional<Textures>();
    });
    const auto make = [&] {
        Textures made;
        bindTexture(paintUnit, made.paint);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, patch->textureSide, 2 * patch->textureSide, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, patch->texels.data());
        filterAndClamp(GL_TEXTURE_2D);
        requireNoGlError("the terrain");
        return made;
    };
    Textures& textures = isFirstTime ? m_passing.emplace_back(make()) : kept ? *kept : kept.emplace(make());
    bindTexture(paintUnit, textures.paint);
    bindTexture(horizonsUnit, patch->horizons.empty() ? m_shared->openHorizons : textures.horizons, GL_TEXTURE_3D);
    if (const glm::ivec2 layers = layersFor(sunBearings); !patch->horizons.empty() && layers != textures.layers) {
        uploadHorizons(*patch, layers);
        textures.layers = layers;
    }
}

void TerrainDrawer::setPatch(const Program& program, const TerrainItem& item, const PlacedPatch& placed)
{
    const TerrainPatch& patch = *placed.patch;
    if (placed.parent) {
        bindTextures(placed.parent, placed.parent->tile.bearingsOf(item.light.sun), ParentTextureUnit,
                     ParentHorizonsUnit);
        program.set("inParent", glm::vec3(patch.tile.x % 2, patch.tile.y % 2, placed.parent->textureSide));
    }
    const glm::vec4 sunBearings = patch.tile.bearingsOf(item.light.sun);
    bindTextures(placed.patch, sunBearings, OwnTextureUnit, OwnHorizonsUnit);
    if (item.hasShadows)
        program.set("sunBearings", sunBearings);
    program.set("textureSide", float(patch.textureSide));
    program.set("morph", placed.morph);
    program.set("edgeMorph", placed.edgeMorph);
    program.set("patchAxes", glm::mat3(patch.bounds.axes));
    const double cell = item.light.radius / double(patch.tile.resolution) * (2 - placed.morph);
    program.set("nearness", float(glm::smoothstep(4.0, 15.0, std::log2(item.mountainSize / cell))));
    program.set("color", glm::vec3(item.coloring == TerrainItem::Coloring::Depth ? levelColor(patch.tile.level())
                                                                                 : item.style.color) /
                             255.0F);
}

void TerrainDrawer::drawWhole(const PlacedPatch& placed)
{
    const Vertices& vertices = m_vertices.get(placed.patch, [&] {
        Vertices made(m_shared->indices);
        upload(made.buffer, GL_ARRAY_BUFFER, placed.patch->vertices);
        requireNoGlError("the terrain");
        return made;
    });
    glBindVertexArray(vertices.vertexArray.name());
    glDrawElements(GL_TRIANGLES, GLsizei(3 * patchTriangles(placed.stitch).size()), GL_UNSIGNED_SHORT,
                   bufferOffset(m_shared->firstByte[placed.stitch]));
}

void TerrainDrawer::draw(const PassContext& context, const TerrainItem& item, AirMaps& maps)
{
    if (!m_shared)
        m_shared.emplace();
    bindTexture(GrainUnit, m_shared->grain);
    const bool hasCover = item.cover && !item.cover->empty();
    if (hasCover && !m_cover)
        m_cover.emplace();
    const CoverShadows* shadows = hasCover ? m_cover->castShadows(context, item, maps) : nullptr;
    if (item.thinned) {
        glBindVertexArray(m_shared->thinned.vertexArray.name());
        upload(m_shared->thinned.buffer, GL_ARRAY_BUFFER, item.thinned->vertices, GL_STREAM_DRAW);
        upload(m_shared->thinnedIndices, GL_ELEMENT_ARRAY_BUFFER, item.thinned->triangles, GL_STREAM_DRAW);
    }
    for (int bits = 0; bits < 8; ++bits) {
        const PatchKind kind{(bits & 1) != 0, (bits & 2) == 0, (bits & 4) == 0};
        const Program* program = nullptr;
        for (std::size_t index = 0; index < item.patches.size(); ++index) {
            const PlacedPatch& placed = item.patches[index];
            if (kindOf(placed, item, shadows) != kind)
                continue;
            if (!program) {
                program = &useTerrain(context, item, kind, maps);
                if (kind.isNearCover)
                    shadows->setUniforms(*program, item.light.unit);
            }
            setPatch(*program, item, placed);
            if (item.thinned)
                drawPart(item.thinned->parts[index]);
            else
                drawWhole(placed);
            ++context.report.drawCalls;
            if (m_passing.size() >= mostPassing) {
                // The driver holds on to them, and to the triangles, until it has drawn them.
                glFinish();
                m_passing.clear();
            }
        }
    }
    m_passing.clear();
    if (hasCover)
        m_cover->draw(context, item, shadows, maps);
    glActiveTexture(GL_TEXTURE0);
}

} // namespace tessera::ui
