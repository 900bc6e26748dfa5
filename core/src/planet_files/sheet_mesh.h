#pragma once

#include "planet_files/sheet_layout.h"
#include "subdivide/adaptive/measure.h"

namespace tessera::planet {

/// Triangles on one sheet of a SheetLayout. Neighbours have the same points along the edge between them.
struct SheetMesh {
    Buffer<glm::dvec2> points;
    Buffer<glm::uvec3> triangles;
};

/// One level of detail.
struct SheetMeshes {
    /// For each sheet.
    std::vector<std::shared_ptr<const SheetMesh>> sheets;
    std::optional<double> maxError;
    /// Of the grid that it was made on, across a sheet.
    int steps = 1;
};

SheetMeshes uniformSheets(const SheetLayout& layout, int resolution);

/// For each budget, of which the largest is first: triangles where the height would be most wrong without them.
/// Each edge on the border of a sheet counts as `perBorderEdge` more.
std::vector<SheetMeshes> adaptiveSheets(const SheetLayout& layout, std::span<const std::uint64_t> budgets,
                                        std::uint64_t perBorderEdge, const JobControl& job);

/// As few triangles as keep a measure within an error. Its grid has so many steps across a sheet.
SheetMeshes sheetsWithin(double maxError, const SheetLayout& layout, const Measure& measure, int steps,
                         const JobControl& job);

} // namespace tessera::planet
