#include "planet/ground_cover.h"

#include "planet/patches/horizons.h"
#include "planet/terrain/biome.h"
#include "planet/terrain/ease.h"

#include <numbers>
#include <random>

namespace tessera::planet {
namespace {

using Kind = GroundCover::Kind;

enum class Storey { Trees, Shrubs, Herbs };

/// In metres. Trees stand on the level whose squares are from this size to twice it.
constexpr double treeSquare = 14;
constexpr double tallestTree = 24;

/// The side of a square at the equator of a face, in metres.
double squareSize(const Terrain& terrain, const TerrainTile& tile)
{
    return terrain.options.radius * std::numbers::pi / 2 / double(tile.resolution);
}

std::optional<Storey> storeyOf(const Terrain& terrain, const TerrainTile& tile)
{
    const double size = squareSize(terrain, tile) / terrain.metre;
    for (const auto& [storey, smallest] :
         {std::pair(Storey::Trees, treeSquare), {Storey::Shrubs, treeSquare / 8}, {Storey::Herbs, treeSquare / 64}}) {
        if (size >= smallest && size < 2 * smallest)
            return storey;
    }
    return std::nullopt;
}

/// Nearer than this, the squares of the level above are too wide, so those of that size show with their cover.
double furthestFor(double square, const PlanetCamera& camera)
{
    return 1.6 * square * camera.pixelsPerRadian / camera.cellPixels;
}

/// One thing that might stand at a place.
struct Candidate {
    Kind kind;
    float chance;
    float metres;
};

std::array<Candidate, 3> candidatesOf(Storey storey, const Biome& biome, const Ground& ground)
{
    const float soil = (1 - biome.sand) * (1 - biome.scree) * (1 - biome.rock) * (1 - biome.snow);
    const float stony =
        (1 - biome.snow) * (1 - biome.sand) * (0.03F + 0.4F * (1 - biome.green) + biome.scree + 0.5F * biome.rock);
    const float clumped = ease(-0.2F, 1.0F, ground.crowns);
    if (storey == Storey::Trees) {
        const float lone = 0.02F * ease(0.0F, 1.0F, ground.woods) * biome.green * (1 - biome.cold);
        const float trees = soil * std::max(biome.forest, lone);
        return {{{Kind::Conifer, trees * biome.conifers, 19},
                 {Kind::Broadleaf, trees * (1 - biome.conifers), 15},
                 // Outcrops, where the rock is at the surface.
                 {Kind::Stone,
                  (1 - biome.snow) * (1 - biome.sand) *
                      (0.003F + (0.1F * biome.rock + 0.02F * biome.scree) * (0.2F + 2 * clumped)),
                  3.2F}}};
    }
    if (storey == Storey::Shrubs)
        return {{{Kind::Shrub, soil * (0.004F + 0.03F * biome.forest + 0.02F * clumped) * (1 - biome.cold), 1.1F},
                 {Kind::Stone, 0.05F * stony * (0.3F + clumped), 0.75F}}};
    const float grass = soil * (0.008F + ease(0.1F, 0.7F, biome.green)) * (0.6F + 0.25F * ground.speckle);
    return {{{Kind::Grass, grass, 0.27F + 0.1F * clumped - 0.1F * biome.cold}, {Kind::Stone, 0.16F * stony, 0.07F}}};
}

glm::vec3 colorOf(Kind kind, const glm::vec3& land, const Biome& biome, const Palette& palette)
{
    const auto ofPalette = [&](glm::vec3 Palette::*swatch, const glm::vec3& usual) {
        return usual * palette.*swatch / Palette().*swatch;
    };
    switch (kind) {
    case Kind::Conifer:
        return ofPalette(&Palette::needles, {0.2F, 0.32F, 0.18F});
    case Kind::Broadleaf:
        return ofPalette(&Palette::leaves, {0.3F, 0.42F, 0.17F});
    case Kind::Shrub:
        return glm::mix(ofPalette(&Palette::steppe, {0.44F, 0.44F, 0.28F}),
                        ofPalette(&Palette::meadow, {0.28F, 0.39F, 0.18F}), biome.green);
    case Kind::Grass:
        return glm::mix(ofPalette(&Palette::steppe, {0.68F, 0.6F, 0.36F}), land * 0.93F, ease(0.1F, 0.5F, biome.green));
    default:
        return glm::mix(land, palette.paleRock * 0.93F, biome.green * (1 - biome.scree)) * 0.97F;
    }
}

glm::dvec3 positionBetween(const TileSamples& samples, const glm::vec2& place)
{
    const glm::ivec2 at = place;
    const glm::dvec2 part = place - glm::vec2(at);
    return glm::mix(glm::mix(samples.position(at.x, at.y), samples.position(at.x + 1, at.y), part.x),
                    glm::mix(samples.position(at.x, at.y + 1), samples.position(at.x + 1, at.y + 1), part.x), part.y);
}

} // namespace

bool bearsCover(const Terrain& terrain, const TerrainTile& tile)
{
    return storeyOf(terrain, tile) && isWeathered(terrain.options.preset) && !terrain.options.colorMap.pixels &&
           tile.cells() == glm::ivec2(patchCells);
}

double tallestCoverAt(const Terrain& terrain, const PlanetCamera& camera, double distance)
{
    return isWeathered(terrain.options.preset) && distance < furthestFor(2 * treeSquare * terrain.metre, camera)
               ? tallestTree * terrain.metre
               : 0;
}

std::vector<Planted> plant(const Terrain& terrain, const TerrainPatch& patch, const TileSamples& samples, int density)
{
    const TerrainTile& tile = patch.tile;
    const Storey storey = storeyOf(terrain, tile).value_or(Storey::Trees);
    std::seed_seq seed{std::int64_t{terrain.options.seed}, std::int64_t{tile.face}, tile.resolution, tile.x, tile.y};
    std::mt19937 engine(seed);
    const auto luck = [&] { return float(engine() >> 8) * 0x1p-24F; };

    std::vector<Planted> planted;
    for (std::size_t slot = 0; slot < mostPlanted; ++slot) {
        constexpr std::size_t across = std::size_t{2} * patchCells;
        const glm::vec2 inGrid =
            (glm::vec2(glm::ivec2(slot % across, slot / across)) + glm::vec2{luck(), luck()}) / 2.0F;
        const glm::ivec2 near = inGrid * float(density) + 0.5F;
        const Ground& ground = samples.ground(near.x, near.y);
        if (ground.height <= terrain.options.seaLevel || ground.toWater < 0)
            continue;
        const Biome biome =
            biomeAt(terrain, samples.direction(near.x, near.y), ground, glm::length(samples.slope(near.x, near.y)));
        const std::array candidates = candidatesOf(storey, biome, ground);
        const float draw = luck();
        const auto found = std::ranges::find_if(candidates, [left = draw](const Candidate& candidate) mutable {
            left -= candidate.chance;
            return left < 0;
        });
        if (found == candidates.end())
            continue;
        const Candidate& chosen = *found;
        const float large = luck();
        const float size =
            chosen.kind == Kind::Stone ? 0.35F + 1.8F * large * large * large * large : 0.65F + 0.6F * large;
        const glm::vec3 tint =
            glm::vec3{0.86F + 0.28F * luck()} + glm::vec3{chosen.kind == Kind::Stone ? 0 : 0.2F * luck() - 0.08F, 0, 0};
        const glm::vec3 color =
            colorOf(chosen.kind, colorOf(biome, terrain, ground, samples.spacing), biome, terrain.palette) * tint;
        // Far off, the few that are left stand for all, or they would be drawn many deep.
        const float allWithin = storey == Storey::Herbs ? 0.17F : 0.45F;
        const glm::ivec2 vertex = inGrid + 0.5F;
        planted.push_back({{positionBetween(samples, inGrid * float(density)) - patch.bounds.centre,
                            chosen.metres * size * float(terrain.metre),
                            glm::u8vec4(glm::min(color, 1.0F) * 255.0F, 255), chosen.kind, std::uint8_t(engine())},
                           std::uint16_t(vertex.x + patchSide * vertex.y),
                           std::uint8_t(255 * allWithin / std::max(luck(), allWithin))});
    }
    planted.shrink_to_fit();
    return planted;
}

void gatherCover(const Terrain& terrain, const TerrainPatch& patch, float morph, const PlanetCamera& camera,
                 const glm::dvec3& sun, std::vector<GroundCover>& seen)
{
    const auto furthest = float(furthestFor(squareSize(terrain, patch.tile), camera));
    const glm::vec3 centre = patch.bounds.centre - camera.eye;
    if (patch.notes->planted.empty() || glm::length(centre) > furthest + glm::length(patch.bounds.halfSize))
        return;
    const glm::mat3 toView = camera.frustum ? camera.frustum->rotation : glm::dmat3(1);
    const glm::vec4 bearings = patch.tile.bearingsOf(sun);
    const auto sunHeight = float(glm::dot(sun, patch.bounds.axes[2]));
    // What stands just out of view may cast its shadow into it.
    const float margin = sunHeight > 0 && !patch.horizons.empty() ? std::clamp(1 / sunHeight, 2.0F, 6.0F) : 2;
    for (const Planted& planted : patch.notes->planted) {
        GroundCover cover = planted.cover;
        cover.fromEye += centre;
        const float reach = furthest * float(planted.reach) / 255;
        const float distance = glm::length(cover.fromEye);
        if (distance >= reach)
            continue;
        const glm::vec3 inView = toView * cover.fromEye;
        if (camera.frustum && glm::any(glm::greaterThan(glm::abs(glm::vec2(inView)) - margin * cover.height,
                                                        -inView.z * glm::vec2(camera.frustum->halfExtent))))
            continue;
        cover.height *= morph * ease(reach, (cover.kind == Kind::Grass ? 0.25F : 0.6F) * reach, distance);
        if (!patch.horizons.empty())
            cover.color.a =
                std::uint8_t(255 * ease(-0.02F, 0.02F, sunHeight - horizonAt(patch, planted.vertex, bearings)));
        seen.push_back(cover);
    }
}

} // namespace tessera::planet
