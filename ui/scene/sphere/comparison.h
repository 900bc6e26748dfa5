#pragma once

#include "frame/annotations.h"

#include <tessera/sphere.h>

#include <memory>
#include <span>

namespace tessera::ui {

/// A sphere of radius 1 that has been built and measured.
struct MeasuredSphere {
    SphereOptions options;
    std::shared_ptr<const Mesh> mesh;
    SphereQuality quality;
};

/// "Icosahedron, great-circle".
std::string constructionName(const SphereOptions& options);

/// Error against triangles for every construction, with the limit that none can pass, and these spheres marked.
Plot errorPlot(std::span<const MeasuredSphere> marked);

} // namespace tessera::ui
