#pragma once

#include "planet_files/atlas.h"
#include "planet_files/sheet_mesh.h"

namespace tessera::planet {

/// One piece with normals and vertex colours, and with its sheets joined.
Mesh paintedGround(const SheetLayout& layout, int piece, const SheetMeshes& level, const JobControl& job);

/// One piece with a vertex for each point of its sheets, in their order. Normals and tangents are those of the smooth
/// ball, and all relief is in the map, so one map suits every level.
Mesh texturedGround(const SheetLayout& layout, int piece, const SheetMeshes& level, const Atlas& atlas,
                    const JobControl& job);

/// Adds the same to a model from bakeMaterials(): its land, and apart from that the triangles that are all sea.
void addTexturedGround(Model& model, const SheetLayout& layout, int piece, const SheetMeshes& level, const Atlas& atlas,
                       const JobControl& job);

/// The terrain in each direction, without the octaves above `finest`.
Buffer<Ground> groundAlong(const Terrain& terrain, std::span<const glm::dvec3> directions, const JobControl& job,
                           double finest = HUGE_VAL);

} // namespace tessera::planet
