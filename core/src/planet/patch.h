#pragma once

#include "planet/terrain.h"
#include "planet/tile.h"

namespace tessera::planet {

/// A position as a whole number of units and a remainder. Unlike an offset from a patch's own origin, it is the same in
/// every patch that has the vertex, so no pinhole opens between them.
struct PatchVertex {
    glm::i16vec4 whole;
    glm::vec3 remainder;
    /// To its place on the triangles of the level above.
    glm::vec3 toCoarse;
};

/// The metres in a unit of PatchVertex.
double vertexUnit(const PlanetOptions& options);

/// In metres.
struct OrientedBox {
    glm::dvec3 centre{0};
    glm::dmat3 axes{1};
    glm::dvec3 halfSize{0};

    [[nodiscard]] double distanceTo(const glm::dvec3& point) const
    {
        return glm::length(glm::max(glm::abs((point - centre) * axes) - halfSize, 0.0));
    }
};

/// One tile of terrain, ready to be drawn.
struct TerrainPatch {
    TerrainTile tile;
    /// Rows of `patchSide`. Where a face ends early, its last row and column are repeated.
    Buffer<PatchVertex> vertices;

    /// Of each of two square pictures, whose corner texels lie on the patch's corners.
    int textureSide = 0;
    /// First the land's colour, with the texels to the coast in alpha: 128 on it, and 32 to a texel.
    /// Then the normal less the up vector, 127 to a unit from 128, with the water's depth in alpha.
    Buffer<glm::u8vec4> texels;

    /// Holds the triangles at any morph. The last axis is up.
    OrientedBox bounds;
    /// These are in metres: how near to the planet's centre and how far from it the triangles come, how far they
    /// may lie from the true surface, and the longest side of a square.
    double lowest = 0;
    double highest = 0;
    double error = 0;
    double cellSize = 0;

    [[nodiscard]] std::size_t bytes() const
    {
        return sizeof(TerrainPatch) + vertices.size() * sizeof(PatchVertex) + texels.size() * sizeof(texels[0]);
    }
};

inline constexpr int densestTexture = 4;
inline constexpr std::size_t largestPatchBytes =
    sizeof(TerrainPatch) + sizeof(PatchVertex) * patchSide * patchSide +
    8 * (densestTexture * patchCells + 1) * (densestTexture * patchCells + 1);

/// The texture gets as many texels to a square as will show, but at most `density`; with 0 it is only measured.
TerrainPatch makePatch(const Terrain& terrain, const TerrainTile& tile, int density);

/// A patch as it stands in the mesh at one moment.
struct PlacedPatch {
    std::shared_ptr<const TerrainPatch> patch;
    /// The patch above it, while `morph` is below 1.
    std::shared_ptr<const TerrainPatch> parent;
    /// As for patchTriangles().
    int stitch = 0;
    /// 0 gives the shape of the level above, and 1 its own.
    float morph = 1;
    /// For the vertices on each edge, which a neighbour shares.
    glm::vec4 edgeMorph{1};

    /// In units. terrain.vert does the same.
    [[nodiscard]] glm::dvec3 position(int vertex) const;
};

/// How far from the centre the triangles lie in a direction, in units; 0 if the patches are elsewhere.
double drawnRadius(std::span<const PlacedPatch> patches, const glm::dvec3& direction);

} // namespace tessera::planet
