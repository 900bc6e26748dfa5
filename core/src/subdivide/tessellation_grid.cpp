#include "subdivide/tessellation_grid.h"

#include "base/parallel.h"

#include <glm/glm.hpp>

#include <cassert>

namespace tessera::inline subdivision {
namespace {

/// A face finer than this is made in blocks of this frequency, so that the tables stay in the cache.
constexpr std::size_t blockFrequency = 32;

using LatticeTriangle = std::array<glm::ivec2, 3>;

/// One of the `count` triangles, a power of 4, that a face of that frequency splits into.
LatticeTriangle descendant(std::size_t frequency, std::size_t index, std::size_t count)
{
    LatticeTriangle corners = {{{0, 0}, {frequency, 0}, {0, frequency}}};
    while ((count /= 4) > 0) {
        const auto [a, b, c] = corners;
        const glm::ivec2 ab = (a + b) / 2;
        const glm::ivec2 bc = (b + c) / 2;
        const glm::ivec2 ac = (a + c) / 2;
        const LatticeTriangle children[] = {{a, ab, ac}, {ab, b, bc}, {ab, bc, ac}, {bc, c, ac}};
        corners = children[index / count % 4];
    }
    return corners;
}

/// The four children of a triangle, by the numbers that a block gives their points: its corners, then its midpoints.
using Family = std::array<std::uint16_t, 6>;

std::vector<Family> familiesOfBlock(std::size_t frequency)
{
    std::vector<Family> families(frequency * frequency / 4);
    const auto numberOf = [&](const glm::ivec2& point) {
        return std::uint16_t(TessellationGrid::rowStart(frequency, point.y) + point.x);
    };
    for (std::size_t index = 0; index < families.size(); ++index) {
        const auto [a, b, c] = descendant(frequency, index, families.size());
        families[index] = {numberOf(a),           numberOf(b),           numberOf(c),
                           numberOf((a + b) / 2), numberOf((b + c) / 2), numberOf((a + c) / 2)};
    }
    return families;
}

glm::uvec3* putFamily(const Family& family, const std::uint32_t* numbers, glm::uvec3* out)
{
    const auto [a, b, c, ab, bc, ac] = std::array{numbers[family[0]], numbers[family[1]], numbers[family[2]],
                                                  numbers[family[3]], numbers[family[4]], numbers[family[5]]};
    *out++ = {a, ab, ac};
    *out++ = {ab, b, bc};
    *out++ = {ab, bc, ac};
    *out++ = {bc, c, ac};
    return out;
}

void numberBlock(const TessellationGrid& grid, std::size_t face, const LatticeTriangle& block, std::uint32_t* numbers)
{
    constexpr int n = blockFrequency;
    const glm::ivec2 across = (block[1] - block[0]) / n;
    const glm::ivec2 upward = (block[2] - block[0]) / n;
    for (int j = 0; j <= n; ++j) {
        for (int i = 0; i + j <= n; ++i) {
            const glm::ivec2 point = block[0] + across * i + upward * j;
            *numbers++ = std::uint32_t(grid.at(face, point.x, point.y));
        }
    }
}

} // namespace

Buffer<glm::uvec3> gridTriangles(const TessellationGrid& grid, const JobControl& job)
{
    assert(std::has_single_bit(grid.frequency) && grid.vertexCount() < UINT32_MAX);
    if (grid.frequency == 1)
        return Buffer<glm::uvec3>(grid.triangles);
    const std::size_t n = std::min(grid.frequency, blockFrequency);
    const std::vector<Family> families = familiesOfBlock(n);
    const std::size_t blocksPerFace = (grid.frequency / n) * (grid.frequency / n);
    const std::size_t blocks = grid.triangles.size() * blocksPerFace;
    Buffer<glm::uvec3> triangles(blocks * n * n);
    parallelFor(blocks, (1 << 17) / (n * n), job, [&](std::size_t begin, std::size_t end) {
        std::uint32_t numbers[(blockFrequency + 1) * (blockFrequency + 2) / 2];
        glm::uvec3* out = triangles.data() + begin * n * n;
        for (std::size_t block = begin; block < end; ++block) {
            if (blocksPerFace == 1)
                grid.forEachPoint(
                    block, [&](std::size_t local, std::size_t vertex) { numbers[local] = std::uint32_t(vertex); });
            else
                numberBlock(grid, block / blocksPerFace,
                            descendant(grid.frequency, block % blocksPerFace, blocksPerFace), numbers);
            for (const Family& family : families)
                out = putFamily(family, numbers, out);
        }
    });
    return triangles;
}

FineMesh withOrigins(Mesh mesh, std::size_t faces, int level, Corners corners)
{
    FineMesh fine{std::move(mesh), Buffer<std::uint32_t>(faces + 1)};
    for (std::size_t face = 0; face <= faces; ++face)
        fine.faceStarts[face] = std::uint32_t(face << 2 * level);
    if (corners == Corners::Drop)
        return fine;
    const std::size_t frequency = std::size_t{1} << level;
    const std::size_t perFace = frequency * frequency;
    fine.corners.resize(faces * perFace);
    for (std::size_t index = 0; faces > 0 && index < perFace; ++index) {
        const LatticeTriangle triangle = descendant(frequency, index, perFace);
        for (int k = 0; k < 3; ++k)
            fine.corners[index][k] = FacePoint(triangle[k]) / float(frequency);
    }
    for (std::size_t face = 1; face < faces; ++face)
        std::copy_n(fine.corners.data(), perFace, &fine.corners[face * perFace]);
    return fine;
}

} // namespace tessera::inline subdivision
