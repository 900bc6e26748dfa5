#pragma once

#include "unwrap/cut_surface.h"
#include "unwrap/outline.h"

namespace tessera::inline unwrapping {

/// A surface, cut into pieces that lie flat without overlapping themselves. All but very long ones have their true
/// area.
struct Charts {
    Buffer<Index> ofFaces;
    /// For each corner, in the plane of its chart.
    Buffer<glm::dvec2> places;
    std::vector<Outline> outlines;
};

Charts findCharts(const CutSurface& surface, const JobControl& job);

} // namespace tessera::inline unwrapping
