#pragma once

#include "frame/annotations.h"
#include "scene/sphere/measured_sphere.h"

#include <span>

namespace tessera::ui {

/// "Icosahedron, great-circle".
std::string constructionName(const SphereOptions& options);

/// Error against triangles for every construction, with the limit that none can pass, and these spheres marked.
Plot errorPlot(std::span<const MeasuredSphere> marked);

} // namespace tessera::ui
