#include "planet/patches/assembly.h"

#include "base/attribute_view.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "mesh/grouping.h"
#include "planet/patches/quadtree.h"
#include "planet/patches/tile_samples.h"
#include "planet/terrain/paint.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::planet {
namespace {

/// Calls visit(x, y) for each vertex on a tile's border that its triangles use.
template <class Visit>
void forEachOnBorder(const StitchedTile& piece, Visit visit)
{
    const glm::ivec2 last = piece.tile.cells();
    for (int edge = 0; edge < 4; ++edge) {
        const int step = 1 + (piece.stitch >> edge & 1);
        for (int y = 0; edge < 2 && y <= last.y; y += step)
            visit(edge * last.x, y);
        for (int x = step; edge >= 2 && x < last.x; x += step)
            visit(x, (edge - 2) * last.y);
    }
}

/// Border vertices come first, found by their whole coordinates on the cube. Inner ones follow, tile by tile.
struct Numbering {
    explicit Numbering(std::span<const StitchedTile> tiles)
    {
        const std::int64_t finest = std::ranges::max(tiles, {}, [](const StitchedTile& piece) {
                                        return piece.tile.resolution;
                                    }).tile.resolution;
        Buffer<glm::i64vec3> points;
        for (const StitchedTile& piece : tiles) {
            const TerrainTile& tile = piece.tile;
            const std::int64_t scale = 2 * finest / tile.resolution;
            starts.push_back({points.size(), vertices, triangles});
            forEachOnBorder(piece, [&](int x, int y) {
                points.push_back(onCube(tile.face, (tile.x * patchCells + x) * scale - finest,
                                        (tile.y * patchCells + y) * scale - finest, finest));
            });
            vertices += std::size_t((tile.cells().x - 1) * (tile.cells().y - 1));
            triangles += tile.triangleCount(piece.stitch);
        }
        border = groupEqual(
            points.size(),
            [&](std::size_t at) { return mixHash(mixHash(mixHash(0, points[at].x), points[at].y), points[at].z); },
            [&](std::size_t a, std::size_t b) { return points[a] == points[b]; });
        vertices += border.first.size();
    }

    struct Start {
        std::size_t border;
        std::size_t inner;
        std::size_t triangle;
    };
    std::vector<Start> starts;
    Groups border;
    std::size_t vertices = 0;
    std::size_t triangles = 0;
};

} // namespace

std::vector<StitchedTile> uniformTiles(const PlanetOptions& options, int resolution)
{
    if (resolution < 1)
        throw OptionError("The resolution must be 1 or more.");
    requireTriangles(12.0 * resolution * resolution, options.maxTriangles, "Resolution " + std::to_string(resolution));
    const auto across = int(chunkCount(std::size_t(resolution), patchCells));
    std::vector<StitchedTile> tiles;
    tiles.reserve(std::size_t{6} * across * across);
    for (int index = 0; index < 6 * across * across; ++index)
        tiles.push_back({{index / (across * across), resolution, index % across, index / across % across}});
    return tiles;
}

std::vector<StitchedTile> tilesAround(const std::shared_ptr<const Terrain>& terrain, const PlanetViewpoint& viewpoint,
                                      const JobControl& job)
{
    const PlanetCamera camera = cameraAt(*terrain, viewpoint);
    const PlanetStreamOptions measuring{.maxBytes = SIZE_MAX / 2, .textureDensity = 0};
    // Triangles grow nearly as the square of the sharpness, so a blunter view shows at once what is far too much.
    if (const double sharper = camera.pixelsPerRadian / camera.pixelError / 600; sharper > 2) {
        Quadtree probe(terrain, measuring);
        probe.settle({camera.eye, 600}, subJob(job, 0, 0));
        const double leaves = std::max(double(probe.leaves().size()) - 24, 0.0);
        const double fewest = std::max(leaves, 6 * std::pow(terrain->options.radius / glm::length(camera.eye), 2));
        requireTrianglesSoFar(std::floor(0.45 * fewest * sharper * sharper * 2 * patchCells * patchCells),
                              terrain->options.maxTriangles, "That pixel error");
    }

    Quadtree tree(terrain, measuring);
    tree.settle(camera, job);
    std::vector<StitchedTile> tiles;
    double triangles = 0;
    for (const PlacedPatch& leaf : tree.leaves()) {
        tiles.push_back({leaf.patch->tile, leaf.stitch});
        triangles += double(leaf.patch->tile.triangleCount(leaf.stitch));
    }
    requireTriangles(triangles, terrain->options.maxTriangles, "That pixel error");
    return tiles;
}

void assemble(const Terrain& terrain, std::span<const StitchedTile> tiles, PlanetMesh& result, const JobControl& job)
{
    const Numbering numbering(tiles);
    Mesh& mesh = result.mesh = {Buffer<glm::vec3>(numbering.vertices), Buffer<glm::uvec3>(numbering.triangles)};
    const std::span<glm::vec3> normals = addAttribute<glm::vec3>(mesh, attribute::normal);
    const std::span<glm::vec3> colors = addAttribute<glm::vec3>(mesh, attribute::color);
    const glm::dmat3 toLocal = glm::transpose(glm::mat3_cast(result.rotation));
    for (const StitchedTile& piece : tiles)
        result.depth = std::max(result.depth, piece.tile.level());

    parallelForEach(
        tiles.size(), job,
        [&](std::size_t index) {
            const StitchedTile& piece = tiles[index];
            const TileSamples samples(terrain, piece.tile, {.border = 1});
            const auto write = [&](int x, int y, std::size_t vertex) {
                const glm::vec3 slope = samples.slope(x, y);
                mesh.positions[vertex] = toLocal * (samples.position(x, y) - result.origin);
                normals[vertex] = glm::normalize(glm::vec3(toLocal * (samples.direction(x, y) - glm::dvec3(slope))));
                colors[vertex] = linearColor(terrain, paint(terrain, samples.direction(x, y), samples.ground(x, y),
                                                            glm::length(slope), samples.spacing));
            };
            auto [border, inner, triangle] = numbering.starts[index];
            std::array<std::uint32_t, patchSide * patchSide> numbers{};
            numbers.fill(UINT32_MAX);
            forEachOnBorder(piece, [&, next = border](int x, int y) mutable {
                const std::uint32_t vertex = numbers[x + patchSide * y] = numbering.border.groupOf[next];
                if (numbering.border.first[vertex] == next++)
                    write(x, y, vertex);
            });
            inner += numbering.border.first.size();
            const glm::ivec2 last = piece.tile.cells();
            for (int y = 1; y < last.y; ++y) {
                for (int x = 1; x < last.x; ++x)
                    write(x, y, numbers[x + patchSide * y] = std::uint32_t(inner++));
            }
            for (const glm::u16vec3& local : patchTriangles(piece.stitch)) {
                const glm::uvec3 corners(numbers[local.x], numbers[local.y], numbers[local.z]);
                if (std::max({corners.x, corners.y, corners.z}) != UINT32_MAX) // or the face has ended
                    mesh.triangles[triangle++] = corners;
            }
        },
        4);
}

} // namespace tessera::planet
