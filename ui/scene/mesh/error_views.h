#pragma once

#include "frame/annotations.h"
#include "scene/mesh/preview.h"

namespace tessera::ui {

struct ErrorPaintRequest {
    PreviewRef preview;
    /// To paint its measured error: the one at the top of the heat map. Without it, its deviation is painted.
    std::optional<double> largestError;
    /// For a deviation: the top of the heat map, in place of its own largest.
    std::optional<double> largestDeviation;

    bool operator==(const ErrorPaintRequest&) const = default;
};

struct ErrorPaint {
    PreviewRef preview;
    bool isOfDeviation = false;
    /// At the top of the heat map.
    double largest = 0;
    /// For each primitive, a copy whose triangles have vertices of their own, coloured by their errors.
    std::vector<std::shared_ptr<const Mesh>> meshes;
};

ErrorPaint paintErrors(const ErrorPaintRequest& request, const JobControl& job);

/// Triangles and errors.
struct ErrorCurves {
    std::vector<glm::dvec2> uniform;
    std::vector<glm::dvec2> adaptive;
    /// In place of those two, for a request that simplifies.
    std::vector<glm::dvec2> simplified;
};

/// The request without what the curves do not depend on, so that a slider can move along them.
RefineRequest forErrorCurves(const RefineRequest& request);

ErrorCurves measureErrorCurves(const RefineRequest& request, const JobControl& job);

/// With a dot for the result on show. Nothing if there is no error to plot.
std::optional<Plot> plotErrors(const ErrorCurves& curves, const Preview& shown);

} // namespace tessera::ui
