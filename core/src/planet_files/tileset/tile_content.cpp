#include "planet_files/tileset/tile_content.h"

#include "mesh/triangle_tree.h"
#include "planet/patches/tile_samples.h"
#include "planet_files/ground_mesh.h"
#include "planet_files/tileset/cover_models.h"
#include "planet_files/tileset/shore.h"

#include <bit>
#include <map>

namespace tessera::planet {
namespace {

/// The points of the grid, and the middles of the edges, miss the worst places by up to about these factors.
constexpr double gridMargin = 1.25;
constexpr double edgeMargin = 1.1;

double reliefInMetres(const Terrain& terrain)
{
    return terrain.options.relief * terrain.options.radius;
}

/// The coarsest level whose tiles can lie across one edge of a tile.
int coarsestAcross(const TerrainTile& tile, int edge)
{
    const auto line = std::uint64_t((edge < 2 ? tile.x : tile.y) + edge % 2);
    return std::max(tile.level() - std::countr_zero(line), 0);
}

/// Far enough down to meet the coarsest neighbour that a viewer could show, on slopes of up to 5 to 1.
double skirtDepth(const Terrain& terrain, const TileTree& tree, const TerrainTile& tile, int edge)
{
    const double texel = tree.texelAt(coarsestAcross(tile, edge));
    const double drop = std::min(2.5 * std::max(terrain.given.exaggeration, 1.0) * texel, 2 * reliefInMetres(terrain));
    return std::min(drop + 2 * errorInTexels * texel, terrain.options.radius / 3);
}

/// A wall that hangs from each edge on the border. It has the texels and the light of its top, so it does not stand
/// out.
Mesh skirtOf(const Mesh& whole, const SheetMesh& sheet, const SheetLayout& layout, const glm::dvec4& depths)
{
    Mesh skirt = extractTriangles(whole, {});
    std::map<std::pair<std::uint32_t, double>, std::uint32_t> copies;
    const auto lowered = [&](std::uint32_t vertex, double depth) {
        const auto [entry, isNew] = copies.try_emplace({vertex, depth}, std::uint32_t(skirt.positions.size()));
        if (!isNew)
            return entry->second;
        const glm::vec3 top = whole.positions[vertex];
        skirt.positions.push_back(
            depth == 0 ? top : glm::vec3(layout.position(0, sheet.points[vertex], layout.heightOf(top) - depth)));
        for (std::size_t index = 0; index < whole.attributes.size(); ++index) {
            const Attribute& attribute = whole.attributes[index];
            std::ranges::copy(std::span(attribute.values).subspan(vertex * attribute.components, attribute.components),
                              std::back_inserter(skirt.attributes[index].values));
        }
        return entry->second;
    };
    for (const glm::uvec3& triangle : sheet.triangles) {
        for (int side = 0; side < 3; ++side) {
            const glm::uvec2 ends(triangle[side], triangle[(side + 1) % 3]);
            for (int edge = 0; edge < 4; ++edge) {
                const double border = edge % 2 == 0 ? -1 : 1;
                if (sheet.points[ends.x][edge / 2] != border || sheet.points[ends.y][edge / 2] != border)
                    continue;
                const std::array corners = {lowered(ends.y, 0), lowered(ends.x, 0), lowered(ends.x, depths[edge]),
                                            lowered(ends.y, depths[edge])};
                skirt.triangles.push_back({corners[0], corners[1], corners[2]});
                skirt.triangles.push_back({corners[0], corners[2], corners[3]});
            }
        }
    }
    return skirt;
}

/// How far the valleys that a coarse grid leaves out may move the height, in metres.
double leftOutOf(const SheetLayout& layout, int steps)
{
    const double spacing = layout.span().x / steps;
    if (layout.terrain.finestFor(spacing) == HUGE_VAL)
        return 0;
    constexpr int probes = 48;
    const TileSamples samples(layout.terrain, glm::ivec2(probes + 1), spacing, {}, [&](int x, int y) {
        return layout.direction(0, {stepAcross(x, probes), stepAcross(y, probes)});
    });
    float most = 0;
    for (int probe = 0; probe < (probes + 1) * (probes + 1); ++probe)
        most = std::max(most, samples.ground(probe % (probes + 1), probe / (probes + 1)).leftOut);
    return most * reliefInMetres(layout.terrain);
}

/// How far the middles of a mesh's edges lie from the ground, which the grid that it was made on has not seen.
double errorAtEdges(const SheetLayout& layout, const SheetMeshes& level, const JobControl& job)
{
    const Terrain& terrain = layout.terrain;
    const SheetMesh& sheet = *level.sheets[0];
    const double finest = terrain.finestFor(layout.span().x / level.steps);
    std::vector<glm::dvec3> directions(sheet.points.size());
    std::ranges::transform(sheet.points, directions.begin(),
                           [&](const glm::dvec2& point) { return layout.direction(0, point); });
    const Buffer<Ground> atVertices = groundAlong(terrain, directions, job, finest);
    const auto positionOf = [&](std::uint32_t vertex) {
        return directions[vertex] * terrain.radiusOf(atVertices[vertex].height);
    };
    std::vector<glm::dvec3> middles;
    std::vector<double> radii;
    for (const glm::uvec3& triangle : sheet.triangles) {
        for (int side = 0; side < 3; ++side) {
            if (triangle[side] > triangle[(side + 1) % 3])
                continue;
            const glm::dvec3 middle = (positionOf(triangle[side]) + positionOf(triangle[(side + 1) % 3])) / 2.0;
            middles.push_back(middle / radii.emplace_back(glm::length(middle)));
        }
    }
    const Buffer<Ground> atMiddles = groundAlong(terrain, middles, job, finest);
    double worst = 0;
    for (std::size_t edge = 0; edge < radii.size(); ++edge)
        worst = std::max(worst, std::abs(radii[edge] - terrain.radiusOf(atMiddles[edge].height)));
    return worst;
}

/// Its error includes all that the grid may have missed.
SheetMeshes triangulate(const SheetLayout& layout, Shore& shore, int side, double maxError, const JobControl& job)
{
    // Where the maps leave out valleys, those count as error anyway, and finding them would be slow.
    const bool leavesOutDetail = layout.terrain.finestFor(layout.span().x / side) < HUGE_VAL;
    int steps = std::max(leavesOutDetail ? side : 2 * side, 64);
    const double leftOut = leftOutOf(layout, steps);
    const double goal = std::max(maxError - leftOut, maxError / 4);
    std::optional<HeightError> heights(std::in_place, layout, steps, job);
    SheetMeshes level;
    double error = HUGE_VAL;
    // Only a cliff needs another try, and only a sheer one a finer grid.
    for (int attempt = 0; attempt < 5 && error > goal; ++attempt) {
        if (attempt >= 2 && leftOut == 0 && steps < 2048)
            heights.emplace(layout, steps *= 2, job);
        const double onGrid = goal / gridMargin * (attempt == 0 ? 1 : 0.7);
        shore.include(*heights, onGrid);
        level = sheetsWithin(onGrid, layout, shore, steps, job);
        error = std::max(gridMargin * level.maxError.value_or(0), edgeMargin * errorAtEdges(layout, level, job));
    }
    level.maxError = error + leftOut;
    return level;
}

/// Adds the land, the water and the skirt of a square, with maps of `side` texels. Returns the first two as one mesh.
Mesh addGround(TileContent& content, const SheetLayout& layout, const TileTree& tree, int side, double maxError,
               const JobControl& job)
{
    const Terrain& terrain = layout.terrain;
    const Atlas atlas(false, side);
    Buffer<float> toCoast(std::size_t(side) * side);
    const Model baked = bakeMaterials(layout, 0, atlas, job, toCoast);
    Shore shore(toCoast, side, layout.span().x * terrain.options.radius / (side - 1));
    const SheetMeshes level = triangulate(layout, shore, side, maxError, job);
    content.error = std::max(content.error, level.maxError.value_or(0));

    Mesh whole = texturedGround(layout, 0, level, atlas, job);
    glm::dvec4 depths;
    for (int edge = 0; edge < 4; ++edge)
        depths[edge] = skirtDepth(terrain, tree, *layout.tile, edge);
    Model& model = content.model;
    const auto add = [&](const char* name, Mesh mesh) {
        if (mesh.triangles.empty())
            return;
        model.materials.emplace_back(baked.materials[0]).name = name;
        model.nodes.push_back({.name = name, .shape = int(model.shapes.size())});
        model.shapes.push_back({name, {{std::move(mesh), int(model.materials.size()) - 1}}});
    };
    auto [land, water] = shore.split(whole, level.sheets[0]->points);
    add("land", std::move(land));
    add("water", std::move(water));
    add("skirt", skirtOf(whole, *level.sheets[0], layout, depths));
    return whole;
}

/// Moves each foot up or down onto the triangles, or a rock would float where those lie below the true ground.
void standOn(const Mesh& ground, double error, const MeshFrame& frame, std::span<StandingCover> standing,
             const JobControl& job)
{
    const TriangleTree triangles(ground.positions, ground.triangles, job);
    const auto reach = float(4 * error + 1e-3);
    for (auto& [direction, radius, cover] : standing) {
        const TriangleTree::Segment plumb{(direction * radius - frame.origin) * frame.axes, -direction * frame.axes,
                                          -reach, reach};
        if (const auto hit = triangles.firstHit(plumb, TriangleTree::Sides::Both))
            radius -= hit->along;
    }
}

} // namespace

MeshFrame frameOf(const Terrain& terrain, const TileTree::Place& place)
{
    if (!place)
        return {glm::dvec3(0), {0, 0, 1, 0, 1, 0, -1, 0, 0}};
    const glm::dmat3 ball = SheetLayout(terrain, *place, {}).frameOnPlanet(0, {0, 0});
    return {ball[2] * terrain.radiusAt(ball[2]), {ball[0], ball[2], -ball[1]}};
}

TileContent makeContent(const Terrain& terrain, const TileTree& tree, const TileTree::Place& place,
                        const JobControl& job)
{
    const MeshFrame frame = frameOf(terrain, place);
    const int side = tree.options().tileSize;
    TileContent content;
    if (!place) {
        for (const TerrainTile& face : tree.childrenOf(place))
            addGround(content, {terrain, face, frame}, tree, side / 2, errorInTexels * tree.texelAt(-1), job);
        return content;
    }
    const double maxError = errorInTexels * tree.texelAt(place->level());
    const Mesh ground = addGround(content, {terrain, *place, frame}, tree, side, maxError, job);

    std::vector<StandingCover> standing;
    for (const int level : coverLevelsOf(terrain)) {
        if (carriesCover(tree, level) && place->level() >= std::min(level, tree.depth()))
            std::ranges::copy(coverWithin(terrain, *place, level), std::back_inserter(standing));
    }
    if (!standing.empty())
        standOn(ground, content.error, frame, standing, job);
    addCover(content.model, standing, frame);
    return content;
}

} // namespace tessera::planet
